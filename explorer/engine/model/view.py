"""How the user has chosen to look at a result. Projects store it, and exports follow it."""

from contextlib import suppress
from dataclasses import astuple, dataclass, field
from typing import Any

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import NO_VALUES, Keywords, Values
from explorer.engine.core.registry import Method, registry
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import Prepared
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.shown import STAGES
from explorer.engine.model.spec import Spec
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.validity import INDICES

TYPICALS = registry(
    Method(key="medoid", label="Medoid", summary="The member that is nearest to all the others."),
    Method(
        key="mean", label="Mean", summary="The mean at each time. It blurs peaks that come early or late."
    ),
    Method(
        key="dba", label="DTW average", summary="The mean after warping (DBA). It keeps shifted peaks whole."
    ),
)


@dataclass(frozen=True)
class Display:
    """What the views show."""

    stage: str = ""
    """At which the series are shown: one of `STAGES`, or nothing for the usual one."""
    overlay: bool = False
    """Whether the typical curves share one chart, in place of the cards."""
    channel: int = 0
    typical: str = "medoid"
    warp: bool = False
    shared_axes: bool = True
    stability: bool = False
    strips: tuple[str, ...] | None = None
    """The annotations beside the leaves; None for the known classes alone."""
    heat: bool = True
    heat_map: bool = False
    """Whether the heat takes most of the tree's room."""
    upright: bool = False
    """Whether the root is on top."""
    flipped: tuple[int, ...] = ()
    collapsed: tuple[int, ...] = ()
    """Nodes of the tree."""
    curve: str = "Silhouette"
    """The index in the strip under the tree."""
    classes: str | None = None
    """The annotation that the cut is held against; None for the data's own class column."""
    second: str = ""
    """The flat method that gives a second opinion."""
    second_values: Values = NO_VALUES
    second_page: str = ""
    """The key of the page that is open under the first, if one is."""
    figure: FigureSettings = field(default_factory=FigureSettings)
    """How figures and the report look."""

    def strips_of(self, data: Dataset) -> tuple[str, ...]:
        """The annotations that are drawn beside the leaves."""
        wanted = (data.class_column,) if self.strips is None else self.strips
        return tuple(heading for heading in wanted if heading and heading in data.annotations)

    def stage_of(self, spec: Spec) -> str:
        """Unless one is chosen, returns are shown as growth, and all else as compared."""
        return self.stage or ("indexed" if spec.scaling == "returns" else "compared")

    def channel_of(self, prepared: Prepared) -> int:
        return min(self.channel, len(prepared.scaled.channels) - 1) if prepared.scaled else 0


@dataclass(frozen=True)
class Zoom:
    """The part of the tree in view, as shares of the whole: 0 to 1 from root to leaves, and down the leaves."""

    left: float = 0.0
    right: float = 1.0
    top: float = 0.0
    bottom: float = 1.0

    @staticmethod
    def at(left: float, top: float, width: float, height: float) -> "Zoom":
        """Of this size, as near to this place as the edges allow."""
        left = min(max(left, 0.0), 1 - width)
        top = min(max(top, 0.0), 1 - height)
        return Zoom(left, min(left + width, 1.0), top, min(top + height, 1.0))


@dataclass(frozen=True)
class SavedView:
    display: Display = Display()
    zoom: Zoom = Zoom()
    tab: str = ""
    selection: tuple[int, ...] = ()

    @property
    def keywords(self) -> dict[str, Any]:
        """Plain JSON values, which `parse_view` reads."""
        return {
            **vars(self.display),
            "second_values": self.display.second_values.keywords,
            "figure": self.display.figure.keywords,
            "zoom": astuple(self.zoom),
            "tab": self.tab,
            "selection": self.selection,
        }


def parse_view(given: Keywords, count: int) -> SavedView:
    """For data of `count` series. An entry that makes no sense is passed over."""
    edges = _list_of(given.get("zoom"), float) or []
    zoomed = len(edges) == 4 and 0 <= edges[0] < edges[1] <= 1 and 0 <= edges[2] < edges[3] <= 1
    rows = {row for row in _list_of(given.get("selection"), int) or () if 0 <= row < count}
    return SavedView(
        display=_parse_display(given),
        zoom=Zoom(*edges) if zoomed else Zoom(),
        tab=str(given.get("tab", "")),
        selection=tuple(sorted(rows)),
    )


def _parse_display(given: Keywords) -> Display:
    kinds = {key: type(usual) for key, usual in vars(Display()).items()} | {"classes": str}
    style = {key: given[key] for key, kind in kinds.items() if key in given and type(given[key]) is kind}
    for key, known in (("typical", {*TYPICALS}), ("curve", {*INDICES}), ("second", {*FLAT_METHODS})):
        if style.get(key) not in known:
            style.pop(key, None)
    if style.get("stage") not in ("", *STAGES):
        style["stage"] = "read" if given.get("raw") is True else "compared"  # Version 1 had only "raw".
    style["figure"] = FigureSettings.stored(given.get("figure"))
    style["channel"] = abs(style.get("channel", 0))
    if (strips := _list_of(given.get("strips"), str)) is not None:
        style["strips"] = tuple(strips)
    for key in ("flipped", "collapsed"):
        style[key] = tuple(_list_of(given.get(key), int) or ())
    if "second" in style and isinstance(values := given.get("second_values"), dict) and values:
        with suppress(InputError):
            style["second_values"] = FLAT_METHODS[style["second"]].values(values)
    return Display(**style)


def _list_of(value: object, kind: type) -> list[Any] | None:
    return value if isinstance(value, list) and all(isinstance(each, kind) for each in value) else None
