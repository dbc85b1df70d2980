"""The snapshot that views draw. Every part of it is immutable, so a change shows as a new object."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, astuple, dataclass, field
from typing import Any

import numpy as np

from explorer.drawing.theme import LIGHT, Theme
from explorer.engine.core.arrays import Ints
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.typical import TYPICALS
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.partition import Partition, Recipe
from explorer.engine.model.spec import Options, Settings
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.readers import Source
from explorer.engine.validity import INDICES
from explorer.engine.writers.contents import Result

NOTHING: Ints = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Work:
    """What the user has decided: one step of undo. It holds no distances."""

    data: Dataset
    options: Options = field(default_factory=dict)
    recipe: Recipe = field(default_factory=dict)
    names: Mapping[int, str] = field(default_factory=dict)
    """Of clusters, by `Partition.keys`."""
    source: Source | None = None
    """Where the data can be read again, with other reading options."""


@dataclass(frozen=True)
class Display:
    """How the result is shown. All plain JSON values."""

    raw: bool = False
    channel: int = 0
    typical: str = "medoid"
    warp: bool = False
    shared_axes: bool = True
    stability: bool = False
    strips: tuple[str, ...] | None = None
    """The annotations beside the leaves; None for the known classes alone."""
    heat: bool = True
    curve: str = "Silhouette"
    """The index in the strip under the tree."""
    classes: str | None = None
    """The annotation that the cut is held against; None for the data's own class column."""
    second: str = ""
    """The flat method that gives a second opinion."""
    second_values: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Zoom:
    """The part of the tree in view, as shares of the whole: 0 to 1 from root to leaves, and down the leaves."""

    left: float = 0.0
    right: float = 1.0
    top: float = 0.0
    bottom: float = 1.0

    def scaled(self, x: float, y: float, across: float, down: float, leaves: int) -> "Zoom":
        """Magnified by the two factors about a point, which is given as shares of what is in view."""
        width = min(max((self.right - self.left) / across, 1e-6), 1.0)
        height = min(max((self.bottom - self.top) / down, min(3 / leaves, 1.0)), 1.0)
        left = self.left + x * (self.right - self.left - width)
        return Zoom.at(left, self.top + y * (self.bottom - self.top - height), width, height)

    def moved(self, x: float, y: float) -> "Zoom":
        """Shifted by shares of what is in view."""
        width, height = self.right - self.left, self.bottom - self.top
        return Zoom.at(self.left + x * width, self.top + y * height, width, height)

    @staticmethod
    def at(left: float, top: float, width: float, height: float) -> "Zoom":
        """Of this size, as near to this place as the edges allow."""
        left, top = min(max(left, 0.0), 1 - width), min(max(top, 0.0), 1 - height)
        return Zoom(left, min(left + width, 1.0), top, min(top + height, 1.0))


@dataclass(frozen=True)
class Message:
    text: str
    error: bool = False
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()
    brief: bool = False
    """Whether it goes away by itself."""


@dataclass(frozen=True, eq=False)
class State:
    theme: Theme = LIGHT
    work: Work | None = None
    """As last asked for, which the controls show."""
    settings: Settings | None = None
    """Of `work`."""
    outdated: bool = False
    """Whether the result below is still that of earlier settings."""
    analysis: Analysis | None = None
    cut: Partition | None = None
    scored: Partition | None = None
    """The cut as a grouping: it changes only when the clusters do, and its silhouettes are ready.

    For very deep cuts of large trees it follows `cut` a moment later.
    """
    names: Mapping[int, str] = field(default_factory=dict)
    selection: Ints = field(default_factory=lambda: NOTHING)
    """Rows of the data set."""
    hover: Ints = field(default_factory=lambda: NOTHING)
    display: Display = Display()
    zoom: Zoom = Zoom()
    growing: bool = False
    """During playback, the tree is drawn only as far as it has been built."""
    own_cut: Partition | None = None
    """During playback, the user's own cut, which comes back afterwards."""
    opinion: Partition | None = None
    """A flat method's grouping, to compare with the cut."""
    pinned: Partition | None = None
    """An earlier result, to compare with this one."""
    tab: str = ""
    """The key of the drawer's open tab."""
    message: Message | None = None

    def result(self) -> Result:
        """What is on screen, for saving."""
        assert self.cut is not None
        view = {
            **asdict(self.display),
            "zoom": list(astuple(self.zoom)),
            "tab": self.tab,
            "selection": self.selection.tolist(),
        }
        return Result(self.own_cut or self.cut, self.names, view, self.opinion)

    @classmethod
    def of(cls, result: Result) -> "State":
        cut, parts = result.cut, cls.parts(result.view, len(result.cut.labels))
        return cls(
            analysis=cut.analysis, cut=cut, scored=cut, names=result.names, opinion=result.opinion, **parts
        )

    @staticmethod
    def parts(view: Mapping[str, Any], count: int) -> dict[str, Any]:
        """The parts of a state that a saved view of `count` series holds. What makes no sense is passed over."""

        def listed(key: str, kind: type) -> list[Any] | None:
            value = view.get(key)
            return (
                list(value)
                if isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)
                else None
            )

        usual, strips, edges = asdict(Display()), listed("strips", str), listed("zoom", float) or []
        types = {key: type(value) for key, value in usual.items()} | {"classes": str}
        style = usual | {key: view[key] for key in usual if key in view and type(view[key]) is types[key]}
        for key, known in (("typical", {*TYPICALS}), ("curve", {*INDICES}), ("second", {*FLAT_METHODS})):
            style[key] = style[key] if style[key] in known else usual[key]
        style["channel"], style["strips"] = abs(style["channel"]), None if strips is None else tuple(strips)
        zoomed = len(edges) == 4 and 0 <= edges[0] < edges[1] <= 1 and 0 <= edges[2] < edges[3] <= 1
        return {
            "display": Display(**style),
            "zoom": Zoom(*edges) if zoomed else Zoom(),
            "tab": str(view.get("tab", "")),
            "selection": np.array(
                sorted({row for row in listed("selection", int) or () if 0 <= row < count}), np.int64
            ),
        }

    @property
    def strips(self) -> tuple[str, ...]:
        """The annotations that are drawn beside the leaves."""
        if self.analysis is None:
            return ()
        data, wanted = self.analysis.data, self.display.strips
        return tuple(
            each
            for each in ((data.class_column,) if wanted is None else wanted)
            if each and each in data.annotations
        )

    @property
    def channel(self) -> int:
        scaled = self.analysis.prepared.scaled if self.analysis else None
        return min(self.display.channel, len(scaled.channels) - 1) if scaled else 0

    def cluster_name(self, cut: Partition, label: int) -> str:
        """The user's name for a cluster, or nothing."""
        return self.names.get(cut.keys[label], "") if self.names else ""

    def cluster_title(self, cut: Partition, label: int) -> str:
        name = self.cluster_name(cut, label)
        return f"cluster {label}" + (f" ({name})" if name else "") if label else "no cluster"

    def describe(self, row: int) -> str:
        """One series, for a tooltip."""
        assert self.scored is not None
        data, label, silhouette = (
            self.scored.analysis.data,
            self.scored.labels[row],
            self.scored.silhouettes[row],
        )
        place = f"In {self.cluster_title(self.scored, label)}"
        place += "" if np.isnan(silhouette) else f", silhouette {silhouette:.2f}"
        notes = [f"{heading}: {cells[row]}" for heading, cells in data.labels.items() if cells[row]]
        return "\n".join([data.names[row], place, *notes[:5]])
