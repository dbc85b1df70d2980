"""The distances themselves: as a matrix in leaf order, and as points on a plane."""

import numpy as np
from numpy.typing import NDArray

from explorer.drawing.base import Hint
from explorer.drawing.matrix import MatrixDrawing
from explorer.drawing.scatter import Scatter
from explorer.engine.core.arrays import Floats
from explorer.engine.summaries.matrix import matrix_image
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
        self.matrix = Canvas(document)
        self.plane = Canvas(document)
        layout = row(self.matrix, self.plane, margins=(0, 4, 0, 0), spacing=0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self._image: tuple[NDArray[np.uint8], float] | None = None
        self._points: tuple[Floats, float] | None = None
        self._image_queue, self._points_queue = self.queue(), self.queue()

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("distances", analysis):
            self._image = self._points = None
            self._image_queue.run(lambda _: matrix_image(analysis), self._take_image)
            self._points_queue.run(
                lambda progress: plane(analysis.leaf_distances, progress), self._take_points
            )
        self.matrix.display(
            MatrixDrawing(state, cut, *self._image) if self._image else Hint("Drawing the matrix…")
        )
        if self._points:
            points, share = self._points
            self.plane.display(
                Scatter(state, cut, points, f"Map of the distances, showing {share:.0%} of their variation")
            )
        else:
            self.plane.display(Hint("Placing the series on a plane…"))

    def _take_image(self, image: tuple[NDArray[np.uint8], float]) -> None:
        self._image = image
        self.redraw()

    def _take_points(self, points: tuple[Floats, float]) -> None:
        self._points = points
        self.redraw()
