"""The most unusual series, each drawn over its nearest neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import SMALL, Painter
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.outliers import Outlier

LEAST_WIDTH = 16
LEAST_HEIGHT = 9
"""Of one chart, in ems."""
CAPTION = "The most unusual series, each over its nearest neighbours in grey."


@dataclass
class OutliersDrawing(Drawing):
    cut: Partition
    outliers: Sequence[Outlier]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        em = painter.em
        if not painter.figure:
            painter.text(
                QRectF(rect.left() + 8, rect.top(), rect.width() - 16, 2 * em),
                CAPTION,
                painter.theme.muted,
                size=12,
            )
            rect = rect.adjusted(0, 2 * em, 0, 0)
        across = min(max(int(rect.width() / (LEAST_WIDTH * em)), 1), 4)
        down = min(max(int(rect.height() / (LEAST_HEIGHT * em)), 1), -(-len(self.outliers) // across))
        width = rect.width() / across
        height = rect.height() / down
        self._places: list[tuple[Outlier, QRectF]] = []
        for place, outlier in enumerate(self.outliers[: across * down]):
            box = QRectF(
                rect.left() + place % across * width, rect.top() + place // across * height, width, height
            )
            self._places.append((outlier, box))
            self._paint_one(painter, box, place + 1, outlier)

    def hit(self, point: QPointF) -> Hit | None:
        found = [outlier for outlier, box in self._places if box.contains(point)]
        return Hit(f"{found[0].name}\n{found[0].about}", np.array([found[0].row])) if found else None

    def _paint_one(self, painter: Painter, rect: QRectF, rank: int, outlier: Outlier) -> None:
        em = painter.em
        line = QRectF(rect.left() + 8, rect.top(), rect.width() - 16, 1.4 * em)
        painter.text(line, f"{rank}.  {outlier.name}", size=12, bold=True)
        painter.text(line.translated(0, 1.2 * em), outlier.about, painter.theme.muted, size=SMALL)
        if (shown := outlier.curves) is None:
            return
        axes = Axes.within(
            painter, rect.adjusted(0, 2.3 * em, 0, 0), (shown.x[0], shown.x[-1]), padded(*shown.y_range)
        )
        axes.y_axis(painter, grid=False)
        axes.time_axis(painter, shown.curves)
        painter.curves(axes.x(shown.x), axes.y(shown.y[:-1]), painter.theme.outline)
        colour = painter.theme.cluster(colours_of(self.cut)[self.cut.labels[outlier.row]])
        painter.curve(axes.x(shown.x), axes.y(shown.y[-1]), colour, 1.8)
