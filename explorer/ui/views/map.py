"""The distances themselves: as a matrix in leaf order, and as points on a plane."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from explorer.engine.arrays import Floats, lookup
from explorer.engine.cut import Partition
from explorer.engine.pictures.matrix import matrix_image
from explorer.engine.validity.embedding import plane
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, Drawing, Hint, Hit
from explorer.ui.widgets.controls import row
from explorer.ui.widgets.frame import Frame, number
from explorer.ui.widgets.ink import RIGHT, SMALL, Ink, gradient
from explorer.ui.widgets.scatter import Scatter
from explorer.ui.widgets.view import View


@dataclass
class MatrixDrawing(Drawing):
    state: State
    cut: Partition
    shades: NDArray[np.uint8]
    far: float

    def paint(self, ink: Ink, rect: QRectF) -> None:
        theme, cut, analysis = ink.theme, self.cut, self.cut.analysis
        ink.text(
            QRectF(rect.left() + 10, rect.top(), rect.width() - 12, 1.8 * ink.em),
            "Distances, in leaf order",
            size=12,
            bold=True,
        )
        side = round(max(min(rect.height() - 2.6 * ink.em, rect.width() - 9 * ink.em), 10))
        box = QRectF(round(rect.left() + 3 * ink.em), round(rect.top() + 2 * ink.em), side, side)
        self._frame = frame = Frame(box, (0, analysis.tree.n), (analysis.tree.n, 0))
        colours = gradient((theme.text, theme.accent, theme.tint, theme.panel))
        step = max(1, len(self.shades) // side)
        ink.image(box, colours[self.shades[::step, ::step]])
        for first, end, label in analysis.layout.runs(cut.leaf_labels).tolist() if cut.k <= 200 else ():
            square = QRectF(QPointF(frame.x(first), frame.y(first)), QPointF(frame.x(end), frame.y(end)))
            if label and square.width() >= 2:
                colour = theme.cluster(cut.colours[label])
                ink.outline(square, colour, 2)
                ink.fill(QRectF(box.left() - 9, square.top(), 5, square.height()), colour)
                if square.height() >= 0.9 * ink.em:
                    ink.text(
                        QRectF(box.left() - 52, square.top(), 40, square.height()),
                        str(label),
                        theme.muted,
                        RIGHT,
                        SMALL,
                    )
        for rows, colour in ((self.state.selection, theme.text), (self.state.hover, theme.alarm)):
            places = analysis.tree.starts[analysis.leaves_of(rows)]
            tops = np.unique(np.floor(frame.y(places.astype(float))))
            ink.rects(
                np.column_stack(
                    np.broadcast_arrays(box.right() + 2, tops, 4, max(2, side / analysis.tree.n))
                ),
                colour,
            )
        scale = QRectF(box.right() + 1.2 * ink.em, box.top(), 0.7 * ink.em, min(side, 9 * ink.em))
        ink.image(scale, colours[:, None], smooth=True)
        ink.outline(scale, theme.outline)
        for text, top in (("0", scale.top()), (number(self.far), scale.bottom() - ink.em)):
            ink.text(QRectF(scale.right() + 4, top, 4 * ink.em, ink.em), text, theme.muted, size=SMALL)

    def hit(self, point: QPointF) -> Hit | None:
        frame, analysis = self._frame, self.cut.analysis
        if not frame.rect.contains(point):
            return None
        places = np.array([frame.y_at(point.y()), frame.x_at(point.x())], np.int64)
        leaves = analysis.tree.order[np.minimum(places, analysis.tree.n - 1)]
        first, second = (analysis.leaf_names[leaf] for leaf in leaves)
        distance = lookup(analysis.distances, leaves[:1], leaves[1:])[0, 0]
        return Hit(f"{first}\n{second}\nDistance: {number(distance, 4)}", np.unique(analysis.rows[leaves]))


class Map(View):
    watches = ("scored", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.matrix, self.plane = Canvas(document), Canvas(document)
        layout = row(self.matrix, self.plane, margins=(0, 4, 0, 0), spacing=0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self._image: tuple[NDArray[np.uint8], float] | None = None
        self._points: tuple[Floats, float] | None = None
        self._image_lane, self._points_lane = self.lane(), self.lane()

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("distances", analysis):
            self._image = self._points = None
            self._image_lane.run(lambda _: matrix_image(analysis), self._take_image)
            self._points_lane.run(lambda progress: plane(analysis.distances, progress), self._take_points)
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
