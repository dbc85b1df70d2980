"""The series as points on a plane, as far apart as their distances say."""

from explorer.drawing.base import Hint
from explorer.drawing.scatter import Scatter
from explorer.engine.core.arrays import Floats
from explorer.engine.validity.embedding import plane
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import row
from explorer.ui.widgets.view import View


class Map(View):
    watches = ("scores", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.plane = Canvas(document, "Map of the distances")
        self.setLayout(row(self.plane, margins=(4, 4, 4, 0)))
        self._points: tuple[Floats, float] | None = None
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("distances", analysis):
            self._points = None
            self._queue.run(lambda progress: plane(analysis.leaf_distances, progress), self._take_points)
        if self._points:
            points, share = self._points
            self.plane.display(
                Scatter(state, cut, points, f"Map of the distances, showing {share:.0%} of their variation")
            )
        else:
            self.plane.display(Hint("Placing the series on a plane…"))

    def _take_points(self, points: tuple[Floats, float]) -> None:
        self._points = points
        self.redraw()
