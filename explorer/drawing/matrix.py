"""The distance matrix in leaf order, with the clusters outlined."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import RIGHT, SMALL, Painter, gradient
from explorer.drawing.view_state import ViewState
from explorer.engine.core.text import number
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.tree_layout import layout_of


@dataclass
class MatrixDrawing(Drawing):
    state: ViewState
    cut: Partition
    shades: NDArray[np.uint8]
    far: float

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        cut = self.cut
        analysis = self.cut.analysis
        painter.text(
            QRectF(rect.left() + 10, rect.top(), rect.width() - 12, 1.8 * painter.em),
            "Distances, in leaf order",
            size=12,
            bold=True,
        )
        side = round(max(min(rect.height() - 2.6 * painter.em, rect.width() - 9 * painter.em), 10))
        box = QRectF(round(rect.left() + 3 * painter.em), round(rect.top() + 2 * painter.em), side, side)
        self._axes = axes = Axes(box, (0, analysis.tree.n), (analysis.tree.n, 0))
        colours = gradient((theme.text, theme.accent, theme.tint, theme.panel))
        step = max(1, len(self.shades) // side)
        painter.image(box, colours[self.shades[::step, ::step]])
        for first, end, label in layout_of(analysis).runs(cut.leaf_labels).tolist() if cut.k <= 200 else ():
            square = QRectF(QPointF(axes.x(first), axes.y(first)), QPointF(axes.x(end), axes.y(end)))
            if label and square.width() >= 2:
                colour = theme.cluster(colours_of(cut)[label])
                painter.outline(square, colour, 2)
                painter.fill(QRectF(box.left() - 9, square.top(), 5, square.height()), colour)
                if square.height() >= 0.9 * painter.em:
                    painter.text(
                        QRectF(box.left() - 52, square.top(), 40, square.height()),
                        str(label),
                        theme.muted,
                        RIGHT,
                        SMALL,
                    )
        for rows, colour in ((self.state.selection, theme.text), (self.state.hover, theme.alarm)):
            places = analysis.tree.starts[analysis.leaves_of(rows)]
            tops = np.unique(np.floor(axes.y(places.astype(float))))
            painter.rects(
                np.column_stack(
                    np.broadcast_arrays(box.right() + 2, tops, 4, max(2, side / analysis.tree.n))
                ),
                colour,
            )
        scale = QRectF(box.right() + 1.2 * painter.em, box.top(), 0.7 * painter.em, min(side, 9 * painter.em))
        painter.image(scale, colours[:, None], smooth=True)
        painter.outline(scale, theme.outline)
        for text, top in (("0", scale.top()), (number(self.far), scale.bottom() - painter.em)):
            painter.text(
                QRectF(scale.right() + 4, top, 4 * painter.em, painter.em), text, theme.muted, size=SMALL
            )

    def hit(self, point: QPointF) -> Hit | None:
        axes = self._axes
        analysis = self.cut.analysis
        if not axes.rect.contains(point):
            return None
        places = np.array([axes.y_at(point.y()), axes.x_at(point.x())], np.int64)
        leaves = analysis.tree.order[np.minimum(places, analysis.tree.n - 1)]
        first, second = (analysis.leaf_names[leaf] for leaf in leaves)
        distance = analysis.leaf_distances.block(leaves[:1], leaves[1:])[0, 0]
        return Hit(
            f"{first}\n{second}\nDistance: {number(distance, 4)}", np.unique(analysis.leaf_rows[leaves])
        )
