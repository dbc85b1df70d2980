"""The snapshot that views draw. Every part of it is immutable, so a change shows as a new object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.analysis import Analysis
from explorer.engine.arrays import Ints
from explorer.engine.cut import Partition, Recipe
from explorer.engine.dataset import Dataset
from explorer.engine.settings import Options, Settings
from explorer.ui.theme import LIGHT, Theme

NOTHING: Ints = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Work:
    """What the user has decided: one step of undo. It holds no distances."""

    data: Dataset
    options: Options = field(default_factory=dict)
    recipe: Recipe = field(default_factory=dict)
    names: Mapping[int, str] = field(default_factory=dict)
    """Of clusters, by `Partition.keys`."""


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


@dataclass(frozen=True)
class Zoom:
    """The part of the tree in view, as shares of the whole: 0 to 1 from root to leaves, and down the leaves."""

    left: float = 0.0
    right: float = 1.0
    top: float = 0.0
    bottom: float = 1.0


@dataclass(frozen=True)
class Message:
    text: str
    error: bool = False
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()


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
    opinion: Partition | None = None
    """A flat method's grouping, to compare with the cut."""
    pinned: Partition | None = None
    """An earlier result, to compare with this one."""
    message: Message | None = None

    def cluster_name(self, cut: Partition, label: int) -> str:
        """The user's name for a cluster, or nothing."""
        return self.names.get(cut.keys[label], "") if self.names else ""
