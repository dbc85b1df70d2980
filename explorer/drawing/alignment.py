"""How warping matches two series, and what it does to their distance."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing
from explorer.drawing.painter import RIGHT, SMALL, Painter, faded, gradient
from explorer.engine.core.arrays import Ints
from explorer.engine.core.params import Window
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.data.dataset import Series
from explorer.engine.insight.pairing import pair_for
from explorer.engine.metrics.alignment import Alignment, align
from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.columns import time_ticks, times_of
from explorer.engine.summaries.preview import CurveSet


@dataclass
class AlignmentDrawing(Drawing):
    reason: str
    names: tuple[str, str]
    pair: Series
    channel: int
    alignment: Alignment
    curve_set: CurveSet
    """The two series, then the lower and upper envelope of the second."""

    @classmethod
    def of(
        cls, analysis: Analysis, selection: Ints, window: Window, channel: int, progress: Progress
    ) -> "AlignmentDrawing":
        curves = analysis.prepared.scaled
        assert curves is not None
        a, b, reason = pair_for(analysis, np.intersect1d(selection, analysis.prepared.rows))
        pair = curves.series.take(analysis.prepared.places(np.array([a, b])))
        found = align(pair[0], pair[1], window, progress)
        curve_set = CurveSet.of(curves, Series.of([*pair, *found.envelopes[1]]), channel)
        return cls(reason, (analysis.data.names[a], analysis.data.names[b]), pair, channel, found, curve_set)

    def paint(self, painter: Painter, rect: QRectF) -> None:
        numbers = QRectF(rect.right() - 16 * painter.em, rect.top(), 15 * painter.em, rect.height())
        side = min(rect.height() + painter.em, (numbers.left() - rect.left()) / 3)
        rest = numbers.left() - rect.left() - side - painter.em
        self._matches(painter, QRectF(rect.left(), rect.top(), 0.56 * rest, rect.height()))
        self._costs(painter, QRectF(rect.left() + 0.56 * rest, rect.top(), side, rect.height()))
        self._envelope(
            painter, QRectF(rect.left() + 0.56 * rest + side, rect.top(), 0.44 * rest, rect.height())
        )
        self._numbers(painter, numbers)

    def _axes(self, painter: Painter, rect: QRectF, y_range: tuple[float, float], title: str) -> Axes:
        x = self.curve_set.x[~np.isnan(self.curve_set.y).all(axis=0)]
        axes = Axes.within(painter, rect, (x[0], x[-1]), padded(*y_range), title)
        ticks = time_ticks(self.curve_set.curves, axes.rect.width() / (3 * painter.em))
        axes.x_axis(painter, ticks and [tick for tick in ticks if tick[0] <= x[-1]], whole=True)
        return axes

    def _matches(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        curve_set = self.curve_set
        (low, high) = self.curve_set.y_range
        lift = 1.05 * (high - low) or 1
        axes = self._axes(painter, rect, (low, high + lift), "Matched points")
        start = rect.left() + painter.width("Matched points", 12, True) + 1.5 * painter.em
        painter.legend(
            QRectF(start, rect.top(), rect.right() - start, 1.8 * painter.em),
            list(zip(self.names, (theme.text, theme.accent), strict=True)),
        )
        path = self.alignment.path
        times = times_of(curve_set.curves)
        i, j = path[:: int(4 * len(path) / max(axes.rect.width(), 1)) + 1].T
        a = self.pair[0][i, self.channel] + lift
        b = self.pair[1][j, self.channel]
        ends = np.column_stack([axes.x(times[i]), axes.y(a), axes.x(times[j]), axes.y(b)])
        painter.segments(ends, faded(theme.faint, 0.6), 0, smooth=True)
        painter.curve(axes.x(curve_set.x), axes.y(curve_set.y[0] + lift), theme.text, 1.5)
        painter.curve(axes.x(curve_set.x), axes.y(curve_set.y[1]), theme.accent, 1.5)

    def _costs(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        found = self.alignment
        rows, columns = self.pair.lengths.tolist()
        axes = Axes.within(painter, rect, (0.5, columns + 0.5), (0.5, rows + 0.5), "Costs, band and path")
        shades = np.nan_to_num(255 * found.costs / (np.nanmax(found.costs) or 1)).astype(np.uint8)
        pixels = gradient((theme.tint, theme.accent))[shades]
        painter.image(
            axes.rect,
            np.where(np.isnan(found.costs), QColor(theme.panel).rgba(), pixels).astype(np.uint32)[::-1],
        )
        axes.x_axis(painter, whole=True)
        axes.y_axis(painter, grid=False)
        painter.outline(axes.rect, theme.outline)
        path = found.path[:: len(found.path) // 800 + 1].astype(float) + 1
        painter.curve(axes.x(path[:, 1]), axes.y(path[:, 0]), theme.alarm, 1.6)

    def _envelope(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        curve_set = self.curve_set
        axes = self._axes(painter, rect, curve_set.y_range, f"Envelope of {self.names[1]}")
        axes.y_axis(painter)
        held = ~np.isnan(curve_set.y[2])
        x = axes.x(curve_set.x)
        (first, second, low, high) = axes.y(curve_set.y)
        painter.band(x[held], low[held], high[held], faded(theme.accent, 0.16))
        if self.alignment.lb_keogh is not None:  # What LB_Keogh adds up.
            painter.band(x, first, np.clip(first, high, low), faded(theme.alarm, 0.45))
        painter.curve(x, second, theme.accent, 0)
        painter.curve(x, first, theme.text, 1.3)

    def _numbers(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        found = self.alignment
        values = {
            "Euclidean": found.euclidean,
            "DTW": found.dtw,
            "LB_Keogh": found.lb_keogh,
            "LB_Hust": found.lb_hust,
        }
        painter.text(
            QRectF(rect.left(), rect.top(), rect.width(), 1.8 * painter.em),
            f"Distances at radius {found.radius:,}",
            size=12,
            bold=True,
        )
        pitch = min(2.8 * painter.em, (rect.height() - 2.4 * painter.em) / 4)
        largest = max(each or 0 for each in values.values()) or 1
        for index, (name, value) in enumerate(values.items()):
            line = QRectF(
                rect.left(), rect.top() + 2.1 * painter.em + index * pitch, rect.width(), 1.3 * painter.em
            )
            painter.text(line, name, size=12)
            painter.text(
                line,
                "needs equal lengths" if value is None else number(value, 4),
                theme.muted,
                RIGHT,
                SMALL if value is None else 12,
            )
            bar = QRectF(
                line.left(), line.bottom() + 1, line.width() * (value or 0) / largest, 0.4 * painter.em
            )
            painter.fill(bar, theme.accent if name == "DTW" else theme.faint)
