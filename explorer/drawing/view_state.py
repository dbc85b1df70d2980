"""What a drawing needs to know of the window, beside the cut that it draws."""

from dataclasses import dataclass, field

from explorer.engine.core.arrays import NO_ROWS, Ints
from explorer.engine.insight.second_opinion import FlatPartition
from explorer.engine.model.analysis import Partition
from explorer.engine.model.view import Display, Zoom


@dataclass(frozen=True, eq=False, kw_only=True)
class ViewState:
    display: Display = field(default_factory=Display)
    zoom: Zoom = field(default_factory=Zoom)
    selection: Ints = field(default_factory=lambda: NO_ROWS)
    """Rows of the data."""
    hover: Ints = field(default_factory=lambda: NO_ROWS)
    flat: FlatPartition | None = None
    """The second opinion."""
    playback: Partition | None = None
    """While the tree is played back, the clusters so far. They are drawn over the cut, which stays as it is."""
    asking: bool = False
    """Whether a lesson waits for an answer, which the recommended cut could give away."""
