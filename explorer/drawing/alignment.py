"""How warping matches two series, and what it does to their distance."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing
from explorer.drawing.painter import RIGHT, Painter, faded, gradient
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.params import Window
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.insight.pairing import pair_for
from explorer.engine.metrics.alignment import Alignment, align
from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.columns import cropped, part_within, times_of, traces


@dataclass
class AlignmentDrawing(Drawing):
    reason: str
    names: tuple[str, str]
    curves: Curves
    lines: Series
    """The two series, then the lower and upper envelope of each."""
    channel: int
    alignment: Alignment
    metric: str
    """The key of the one in use."""
    span: tuple[float, float] | None = None
    """The times in view, if not all."""

    @classmethod
    def of(
        cls, analysis: Analysis, selection: Ints, window: Window, channel: int, progress: Progress
    ) -> "AlignmentDrawing":
        curves = analysis.prepared.scaled
        assert curves is not None
        a, b, reason = pair_for(analysis, np.intersect1d(selection, analysis.prepared.rows))
        pair = curves.series.take(analysis.prepared.places(np.array([a, b])))
        found = align(pair[0], pair[1], window, progress)
        lines = Series.of([*pair, *found.envelopes[0], *found.envelopes[1]])
        names = analysis.data.names[a], analysis.data.names[b]
        return cls(reason, names, curves, lines, channel, found, analysis.spec.metric)

    @property
    def whole_span(self) -> tuple[float, float]:
        times = times_of(self.curves)
        return float(times[0]), float(times[self.lines.longest - 1])

    def paint(self, painter: Painter, rect: QRectF) -> None:
        rect = rect.adjusted(4, 0, -4, -2)
        side = min(0.36 * rect.width(), 0.6 * rect.height())
        left = rect.adjusted(0, 0, -side - 0.6 * painter.em, 0)
        upper = 0.55 * rect.height()
        self._charts: list[Axes] = []
        times = times_of(self.curves)
        part = part_within(times, self.span or self.whole_span)
        x, y = traces(cropped(self.lines, part), self.channel, times[part])
        self._matches(painter, left.adjusted(0, 0, 0, upper - rect.height()), x, y)
        self._envelopes(painter, left.adjusted(0, upper, 0, 0), x, y)
        self._costs(painter, QRectF(rect.right() - side, rect.top(), side, min(side + 2 * painter.em, upper)))
        numbers = QRectF(rect.right() - side, rect.top() + upper, side, rect.height() - upper)
        self._numbers(painter, numbers.adjusted(6, 0, -0.8 * painter.em, 0))

    def axes_at(self, point: QPointF) -> Axes | None:
        return next((axes for axes in self._charts if axes.rect.contains(point)), None)

    @property
    def _y_range(self) -> tuple[float, float]:
        values = self.lines.values[:, self.channel]
        return float(values.min()), float(values.max())

    def _axes(self, painter: Painter, rect: QRectF, y_range: tuple[float, float], title: str) -> Axes:
        axes = Axes.within(painter, rect, self.span or self.whole_span, padded(*y_range), title)
        axes.time_axis(painter, self.curves)
        self._charts.append(axes)
        return axes

    def _matches(self, painter: Painter, rect: QRectF, x: Floats, y: Floats) -> None:
        theme = painter.theme
        low, high = self._y_range
        lift = 1.05 * (high - low) or 1
        axes = self._axes(painter, rect, (low, high + 1.25 * lift), "Matched points")
        key = QRectF(rect.left() + 6, rect.top() + 1.7 * painter.em, rect.width() - 6, 1.2 * painter.em)
        painter.legend(key, list(zip(self.names, (theme.text, theme.accent), strict=True)))
        times = times_of(self.curves)
        first, last = axes.x_range
        path = self.alignment.path
        path = path[(times[path].max(axis=1) >= first) & (times[path].min(axis=1) <= last)]
        i, j = path[:: int(4 * len(path) / max(axes.rect.width(), 1)) + 1].T
        a = self.lines[0][i, self.channel] + lift
        b = self.lines[1][j, self.channel]
        ends = np.column_stack([axes.x(times[i]), axes.y(a), axes.x(times[j]), axes.y(b)])
        with painter.clipped(axes.rect):
            painter.segments(ends, faded(theme.faint, 0.6), 0, smooth=True)
            painter.curve(axes.x(x), axes.y(y[0] + lift), theme.text, 1.5)
            painter.curve(axes.x(x), axes.y(y[1]), theme.accent, 1.5)

    def _costs(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        found = self.alignment
        rows, columns = self.lines.lengths[:2].tolist()
        axes = Axes.within(painter, rect, (0.5, columns + 0.5), (0.5, rows + 0.5), "Costs")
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

    def _envelopes(self, painter: Painter, rect: QRectF, x: Floats, y: Floats) -> None:
        """What the bound adds up is red: the gap between the envelopes for LB_Hust, or else the part outside one."""
        theme = painter.theme
        both = self.metric == "lb_hust"
        axes = self._axes(
            painter, rect, self._y_range, "Both envelopes" if both else f"Envelope of {self.names[1]}"
        )
        axes.y_axis(painter)
        x = axes.x(x)
        first, second, first_low, first_high, low, high = y
        if not both:
            first_low = first_high = first

        def band(lower: Floats, upper: Floats, colour: QColor) -> None:
            held = ~np.isnan(lower + upper)
            painter.band(x[held], axes.y(lower[held]), axes.y(upper[held]), colour)

        with painter.clipped(axes.rect):
            band(low, high, faded(theme.accent, 0.16))
            band(first_low, first_high, faded(theme.text, 0.12))
            if self.alignment.lb_keogh is not None:
                band(high, np.maximum(first_low, high), faded(theme.alarm, 0.45))
                band(np.minimum(first_high, low), low, faded(theme.alarm, 0.45))
            painter.curve(x, axes.y(second), theme.accent, 0)
            painter.curve(x, axes.y(first), theme.text, 1.3)

    def _numbers(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        found = self.alignment
        values = {
            "Euclidean": found.euclidean,
            "DTW": found.dtw,
            "LB_Keogh": found.lb_keogh,
            "LB_Hust": found.lb_hust,
        }
        title = QRectF(rect.left(), rect.top(), rect.width(), 1.8 * painter.em)
        painter.text(title, "Distances", size=12, bold=True)
        pitch = min(2.8 * painter.em, (rect.height() - 2.4 * painter.em) / 4)
        size = 12 if rect.width() > 9.5 * painter.em else 9
        largest = max(each or 0 for each in values.values()) or 1
        for index, (name, value) in enumerate(values.items()):
            line = QRectF(
                rect.left(), rect.top() + 2.1 * painter.em + index * pitch, rect.width(), 1.3 * painter.em
            )
            in_use = name.lower() == self.metric
            text = "unequal lengths" if value is None else number(value, 4)
            painter.text(line, text, theme.muted, RIGHT, size)
            painter.text(line.adjusted(0, 0, -painter.width(text, size) - 3, 0), name, size=size, bold=in_use)
            bar = QRectF(
                line.left(), line.bottom() + 1, line.width() * (value or 0) / largest, 0.4 * painter.em
            )
            painter.fill(bar, theme.accent if in_use else theme.faint)
