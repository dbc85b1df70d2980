"""The series as points on a plane, as far apart as their distances say."""

from explorer.drawing.scatter import Scatter
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.summaries.map import SeriesMap, map_of
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.distance_view import DistanceView


class Map(DistanceView[SeriesMap]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Map of the distances", "Placing the series on a plane…")

    def summarise(self, analysis: Analysis, progress: Progress) -> SeriesMap:
        return map_of(analysis, progress)

    def drawing_of(self, state: State, cut: Partition, summary: SeriesMap) -> Scatter:
        return Scatter(state, cut, *summary)
