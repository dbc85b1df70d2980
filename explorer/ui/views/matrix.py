"""The distances as a matrix in leaf order."""

import numpy as np
from numpy.typing import NDArray

from explorer.drawing.matrix import MatrixDrawing
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.summaries.matrix import matrix_image
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.distance_view import DistanceView

Image = tuple[NDArray[np.uint8], float]


class Matrix(DistanceView[Image]):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Matrix of the distances", "Drawing the matrix…")

    def summarise(self, analysis: Analysis, progress: Progress) -> Image:
        return matrix_image(analysis)

    def drawing_of(self, state: State, cut: Partition, summary: Image) -> MatrixDrawing:
        return MatrixDrawing(state, cut, *summary)
