"""The distances as a matrix in leaf order."""

import numpy as np
from numpy.typing import NDArray

from explorer.drawing.base import Hint
from explorer.drawing.matrix import MatrixDrawing
from explorer.engine.summaries.matrix import matrix_image
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import row
from explorer.ui.widgets.view import View


class Matrix(View):
    watches = ("scores", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "Matrix of the distances")
        self.setLayout(row(self.canvas, margins=(4, 4, 4, 0)))
        self._image: tuple[NDArray[np.uint8], float] | None = None
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("distances", analysis):
            self._image = None
            self._queue.run(lambda _: matrix_image(analysis), self._take_image)
        self.canvas.display(
            MatrixDrawing(state, cut, *self._image) if self._image else Hint("Drawing the matrix…")
        )

    def _take_image(self, image: tuple[NDArray[np.uint8], float]) -> None:
        self._image = image
        self.redraw()
