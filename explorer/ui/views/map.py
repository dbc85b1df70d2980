"""The series as points on a plane, as far apart as their distances say."""

from explorer.drawing.scatter import Scatter
from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.validity.embedding import plane
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.distance_view import DistanceView

Placing = tuple[Floats, float]


class Map(DistanceView[Placing]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Map of the distances", "Placing the series on a plane…")

    def summarise(self, analysis: Analysis, progress: Progress) -> Placing:
        return plane(analysis.leaf_distances, progress)

    def drawing_of(self, state: State, cut: Partition, summary: Placing) -> Scatter:
        points, share = summary
        return Scatter(state, cut, points, f"Map of the distances, showing {share:.0%} of their variation")
