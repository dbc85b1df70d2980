"""The snapshot that views draw. Every part of it is immutable, so a change shows as a new object."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

from explorer.drawing.theme import LIGHT, Theme
from explorer.drawing.view_state import ViewState
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import NO_EXTRAS, Analysis, Extras, Partition
from explorer.engine.model.linked import StoredTree
from explorer.engine.model.names import ClusterNames
from explorer.engine.model.spec import Spec
from explorer.engine.model.view import SavedView
from explorer.engine.readers import Source
from explorer.engine.validity.silhouette import Scores
from explorer.engine.validity.verdict import Verdict


@dataclass(frozen=True)
class Revision:
    """What the user has decided: one step of undo. It holds no distances."""

    source: Dataset
    spec: Spec = field(default_factory=Spec)
    _: KW_ONLY
    names: ClusterNames = ()
    flipped: tuple[int, ...] = ()
    collapsed: tuple[int, ...] = ()
    """Nodes of its tree, as the display has them while it is shown."""
    origin: Source | None = None
    """Where the source can be read again, with other reading options."""
    stored: StoredTree | None = None
    """The tree that it was opened with, which serves for as long as the spec keeps to it."""

    def has_tree_of(self, other: "Revision") -> bool:
        return self.source is other.source and self.spec.uncut == other.spec.uncut


@dataclass(frozen=True)
class Message:
    text: str
    error: bool = False
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()
    brief: bool = False
    """Whether it goes away by itself."""


@dataclass(frozen=True, eq=False, kw_only=True)
class State(ViewState):
    theme: Theme = LIGHT
    revision: Revision | None = None
    """As last asked for."""
    spec: Spec | None = None
    """Of `revision`, completed. The controls show it."""
    shown: Revision | None = None
    """The one whose result is on screen."""
    outdated: bool = False
    """Whether a later result is on its way."""
    cut: Partition | None = None
    """The one current cut, with its clusters' names and colours, and the pin."""
    scores: Scores | None = None
    """Of `visible`. They change only when its clusters do, and for very deep cuts they come a moment later."""
    verdict: Verdict | None = None
    """On `analysis`, once it is known."""
    held: bool = False
    """Whether the pointer has hold of the tree, so that the next move may come at any moment."""
    flat_refusal: str = ""
    """Why there is no second opinion."""
    tab: str = ""
    """The key of the open page; empty for the first."""
    message: Message | None = None

    @property
    def analysis(self) -> Analysis | None:
        return self.cut.analysis if self.cut else None

    @property
    def extras(self) -> Extras:
        return self.cut.extras if self.cut else NO_EXTRAS

    @property
    def visible(self) -> Partition | None:
        """The cut, or the playback that lies over it."""
        return self.playback or self.cut

    @property
    def scored(self) -> Partition | None:
        """`visible`, once its scores are there."""
        return self.visible if self.scores else None

    @property
    def data(self) -> Dataset | None:
        """What `revision` clusters. Its source stands in until it has been reshaped."""
        return self.data_of(self.revision) if self.revision else None

    def data_of(self, revision: Revision) -> Dataset:
        analysis = self.analysis
        if (
            analysis
            and analysis.source is revision.source
            and analysis.spec.reshaping == revision.spec.reshaping
        ):
            return analysis.data
        return revision.source

    @property
    def channel(self) -> int:
        return self.display.channel_of(self.analysis.prepared) if self.analysis else 0

    def result(self) -> Partition:
        """The cut with the view as it stands, for saving."""
        assert self.cut is not None
        view = SavedView(self.display, self.zoom, self.tab, tuple(self.selection.tolist()))
        return self.cut.with_extras(view=view)
