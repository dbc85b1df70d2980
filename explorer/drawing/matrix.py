"""The distance matrix in leaf order, with the clusters outlined."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.cells import MOST_NUMBERED, paint_numbers
from explorer.drawing.keys import paint_cluster_number, paint_ramp_key
from explorer.drawing.painter import RIGHT, SMALL, Painter, gradient
from explorer.drawing.view_state import ViewState
from explorer.engine.core.text import number, one_line
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.tree_layout import layout_of

MOST_OUTLINED = 200
LEAST_NAMED_ROW = 0.68
LONGEST_NAME = 9
BAND = 1.3
KEY_WIDTH = 5
"""These four are in ems."""


@dataclass
class MatrixDrawing(Drawing):
    state: ViewState
    cut: Partition
    shades: NDArray[np.uint8]
    far: float

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        em = painter.em
        n = self.cut.analysis.tree.n
        room = rect.adjusted((BAND + 0.8) * em, 0.6 * em, -KEY_WIDTH * em, -0.6 * em)
        names_width = self._names_width(painter, room)
        side = round(max(min(room.width(), room.height()) - names_width, 10))
        left = room.left() + names_width + (room.width() - names_width - side) / 2
        box = QRectF(round(left), round(room.top()), side, side)
        self._axes = Axes(box, (0, n), (n, 0))
        colours = gradient((theme.text, theme.accent, theme.tint, theme.panel))
        step = 1 if painter.figure else max(1, len(self.shades) // side)
        painter.image(box, colours[self.shades[::step, ::step]])
        if n * n <= MOST_NUMBERED and painter.settings.shows("numbers"):
            order = self.cut.analysis.tree.order
            paint_numbers(
                painter, box, self.cut.analysis.leaf_distances.block(order, order), colours[self.shades]
            )
        self._paint_clusters(painter)
        if names_width:
            self._paint_names(painter, names_width - 4)
        self._paint_marks(painter)
        title = QRectF(box.right() + 0.8 * em, box.top(), (KEY_WIDTH - 0.8) * em, 1.2 * em)
        painter.text(title, "Distance", size=SMALL)
        scale = QRectF(title.left(), title.bottom() + 0.5 * em, title.width(), min(side - 2 * em, 8 * em))
        paint_ramp_key(painter, scale, colours, 0, self.far, upright=True)

    def _names_width(self, painter: Painter, room: QRectF) -> float:
        """Nothing, if the rows would be too thin for names."""
        names = self.cut.analysis.leaf_names
        spare = min(room.width(), room.height()) - len(names) * LEAST_NAMED_ROW * painter.em
        if spare < 3 * painter.em or not painter.settings.shows("names"):
            return 0
        return min(
            max(painter.width(one_line(name), SMALL) for name in names) + 6, LONGEST_NAME * painter.em, spare
        )

    def _paint_clusters(self, painter: Painter) -> None:
        cut = self.cut
        axes = self._axes
        runs = layout_of(cut.analysis).runs(cut.leaf_labels).tolist() if cut.k <= MOST_OUTLINED else []
        for first, end, label in runs:
            square = QRectF(QPointF(axes.x(first), axes.y(first)), QPointF(axes.x(end), axes.y(end)))
            if label and square.width() >= 2:
                colour = painter.theme.cluster(colours_of(cut)[label])
                band = QRectF(
                    axes.rect.left() - BAND * painter.em - 3, square.top(), BAND * painter.em, square.height()
                )
                painter.outline(square, colour, 2)
                painter.fill(band, colour)
                if square.height() >= 0.8 * painter.em:
                    paint_cluster_number(painter, band, cut, label)

    def _paint_names(self, painter: Painter, width: float) -> None:
        analysis = self.cut.analysis
        box = self._axes.rect
        pitch = box.width() / analysis.tree.n
        size = min(SMALL, round(pitch / painter.theme.scale))
        left = box.left() - BAND * painter.em - 6 - width
        for place, leaf in enumerate(analysis.tree.order.tolist()):
            name = analysis.leaf_names[leaf]
            painter.text(QRectF(left, box.top() + place * pitch, width, pitch), name, align=RIGHT, size=size)
            beneath = QRectF(box.left() + place * pitch, box.bottom() + 4, pitch, width)
            painter.upright(beneath, name, align=RIGHT, size=size)

    def _paint_marks(self, painter: Painter) -> None:
        analysis = self.cut.analysis
        box = self._axes.rect
        height = max(2, box.height() / analysis.tree.n)
        for rows, colour in (
            (self.state.selection, painter.theme.text),
            (self.state.hover, painter.theme.alarm),
        ):
            places = analysis.tree.starts[analysis.leaves_of(rows)]
            tops = np.unique(np.floor(self._axes.y(places.astype(float))))
            painter.rects(np.column_stack(np.broadcast_arrays(box.right() + 2, tops, 4, height)), colour)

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
