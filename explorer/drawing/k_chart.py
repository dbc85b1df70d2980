"""Charts of a value against k, which show the current k and set it on a click."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from explorer.drawing.axes import Axes, Ticks, padded, round_ticks
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import LEFT, SMALL, Painter, blend, faded, picture_of
from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import counted, number

ASPECT = 1.3
"""The width over the height at which a chart reads best."""


@dataclass(frozen=True, eq=False)
class Chart:
    """Arrays are by k."""

    title: str
    quantity: str
    about: str
    values: Floats
    pick: int | None = None
    waiting: bool = False
    reason: str = ""
    """Shown where there are no values."""
    feet: Floats | None = None
    """With these, the values are the tops of bars."""
    errors: Floats | None = None
    bands: Sequence[tuple[float, str]] = ()
    """The floor and name of each, from the top down."""
    details: Mapping[int, str] = field(default_factory=dict)
    whole: bool = False

    def paint(self, painter: Painter, rect: QRectF) -> Axes | None:
        self._paint_heading(painter, rect)
        body = rect.adjusted(0, 2.9 * painter.em, 0, 0)
        ks = np.flatnonzero(np.isfinite(self.values))
        if not len(ks):
            painter.hint(body, "Working…" if self.waiting else self.reason or "Too few series.")
            return None
        values = self.values[ks]
        theme = painter.theme
        spread = 0 if self.errors is None else np.nan_to_num(self.errors[ks])
        lows = values - spread if self.feet is None else self.feet[ks]
        highs = values + spread
        axes = Axes.within(painter, body, (0.4, len(self.values) - 0.4), self._limits(lows, highs))
        x = axes.x(ks.astype(float))
        y = axes.y(values)
        picked = ks == self.pick
        self._paint_bands(painter, axes, x, y)
        most = axes.rect.height() / (2 * painter.em)
        ticks = [(floor, number(floor)) for floor, _ in self.bands if floor > -1]
        axes.y_axis(painter, ticks or round_ticks(*axes.y_range, most, self.whole), grid=not ticks)
        axes.x_axis(painter, _k_ticks(painter, axes))
        if self.feet is not None:
            width = min(max(0.7 * _pitch(axes), 1), 2 * painter.em)
            heights = axes.y(lows) - y
            heights = np.where(heights == 0, 0, np.copysign(np.maximum(np.abs(heights), 1), heights))
            bars = np.column_stack([x - width / 2, y, np.full(len(x), width), heights])
            painter.rects(bars[heights != 0], theme.faint)
            painter.rects(bars[picked], theme.accent)
        else:
            if self.errors is not None:
                painter.segments(np.column_stack([x, axes.y(lows), x, axes.y(highs)]), theme.muted)
                for ends in (axes.y(lows), axes.y(highs)) if _pitch(axes) > 8 else ():
                    painter.segments(np.column_stack([x - 2, ends, x + 2, ends]), theme.muted)
            painter.curve(
                axes.x(np.arange(len(self.values), dtype=float)), axes.y(self.values), theme.muted, 1.4
            )
            if _pitch(axes) > 6 and self.errors is None:
                painter.dots(x, y, theme.muted, 4)
            painter.dots(x[picked], y[picked], theme.accent, 9)
        return axes

    def describe(self, k: int) -> str:
        detail = self.details.get(k, f"{self.quantity.capitalize()}: {number(self.values[k])}")
        return f"{counted(k, 'cluster')}\n{detail}\nClick to cut here"

    def _limits(self, lows: Floats, highs: Floats) -> tuple[float, float]:
        reached = np.concatenate([lows, highs, [0, 1] if self.bands or self.whole else []])
        low, high = padded(float(reached.min()), float(reached.max()))
        grounded = reached.min() == 0 and (self.feet is not None or self.bands)
        return 0 if grounded else low, 1 if self.bands else high

    def _paint_heading(self, painter: Painter, rect: QRectF) -> None:
        line = QRectF(
            rect.left() + 8,
            rect.top() + 0.3 * painter.em,
            rect.width() - 8 - 0.8 * painter.em,
            1.4 * painter.em,
        )
        verdict = "…" if self.waiting else f"k = {self.pick}" if self.pick else "no pick"
        room = painter.width(verdict, 12, True) + 0.6 * painter.em
        width = painter.width(self.title, 12, True)
        stacked = width > line.width() - room  # Then the pick takes the place of the quantity.
        painter.text(line, self.title, size=12, bold=True)
        colour = painter.theme.accent if self.pick else painter.theme.muted
        beside = line.adjusted(width + 0.5 * painter.em, 0, 0, 0)
        under = line.translated(0, 1.2 * painter.em)
        painter.text(under if stacked else beside, verdict, colour, LEFT, 12, bool(self.pick))
        if not stacked:
            painter.text(under, self.quantity, painter.theme.muted, size=SMALL)

    def _paint_bands(self, painter: Painter, axes: Axes, x: Floats, y: Floats) -> None:
        """Each name takes the first corner of its band that the curve through `x` and `y` leaves free."""
        top = axes.rect.top()
        rect = axes.rect
        for place, (floor, name) in enumerate(self.bands):
            bottom = min(axes.y(floor), rect.bottom())
            band = QRectF(rect.left(), top, rect.width(), bottom - top)
            painter.fill(band, blend(painter.theme.panel, painter.theme.faint, 0.24 - 0.07 * place))
            width = painter.width(name, 10)
            height = 0.9 * painter.em
            for left, upper in product((rect.right() - width - 3, rect.left() + 3), (top, bottom - height)):
                curve = np.interp(np.linspace(left, left + width), x, y, np.nan, np.nan)
                if height < band.height() and not (np.abs(curve - upper - height / 2) < height / 2 + 1).any():
                    painter.text(QRectF(left, upper, width, height), name, painter.theme.muted, size=10)
                    break
            top = bottom


def _pitch(axes: Axes) -> float:
    return axes.x(1.0) - axes.x(0.0)


def _k_ticks(painter: Painter, axes: Axes) -> Ticks:
    return round_ticks(*axes.x_range, axes.rect.width() / (1.8 * painter.em), whole=True)


Placed = Sequence[tuple[Chart, QRectF, Axes | None]]


@dataclass(eq=False)
class Charts(Drawing):
    """A grid of charts. Moving `k` repaints only its marks."""

    charts: Sequence[Chart]
    k: int
    _placed: Placed = ()
    _pictures: dict[Hashable, tuple[QImage, Placed]] = field(default_factory=dict)
    """The latest, by its size and theme. Copies with another `k` share it."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        if painter.figure:
            self._paint_charts(painter, rect)
        else:
            self._paint_picture(painter, rect)
        for _, _, axes in self._placed:
            if axes:
                self._mark(painter, axes)

    def hit(self, point: QPointF) -> Hit | None:
        for chart, place, axes in self._placed:
            if not place.contains(point):
                continue
            if axes and point.y() >= axes.rect.top():
                k = min(max(round(axes.x_at(point.x())), 1), len(chart.values) - 1)
                return Hit(chart.describe(k), value=k)
            offer = f"\nClick for {counted(chart.pick, 'cluster')}" if chart.pick else ""
            return Hit(chart.about + offer, value=chart.pick)
        return None

    def _paint_picture(self, painter: Painter, rect: QRectF) -> None:
        sharpness = painter.qt.device().devicePixelRatioF()
        key = rect.getRect(), sharpness, painter.theme
        if (found := self._pictures.get(key)) is None:
            image = picture_of(
                partial(self._paint_charts, rect=rect), rect.toRect(), painter.theme, sharpness
            )
            found = image, self._placed
            self._pictures.clear()
            self._pictures[key] = found
        image, self._placed = found
        painter.qt.drawImage(rect.topLeft(), image)

    def _paint_charts(self, painter: Painter, rect: QRectF) -> None:
        count = len(self.charts)
        shapes = [(rows, count // rows) for rows in range(1, count + 1) if count % rows == 0]
        rows, columns = max(
            shapes, key=lambda shape: min(rect.width() / shape[1], ASPECT * rect.height() / shape[0])
        )
        width = rect.width() // columns
        height = rect.height() // rows
        places = [
            QRectF(rect.left() + i % columns * width, rect.top() + i // columns * height, width, height)
            for i in range(count)
        ]
        self._placed = [
            (chart, place, chart.paint(painter, place))
            for chart, place in zip(self.charts, places, strict=True)
        ]

    def _mark(self, painter: Painter, axes: Axes) -> None:
        rect = axes.rect
        text = str(self.k)
        x = axes.x(float(self.k))
        if x < rect.right():
            width = min(max(_pitch(axes), 3), 2.6 * painter.em)
            painter.fill(
                QRectF(x - width / 2, rect.top(), width, rect.height()), faded(painter.theme.accent, 0.16)
            )
        else:
            text += " ›"
            x = rect.right() - painter.width(text, SMALL, True) / 2
        for tick, label in _k_ticks(painter, axes):  # A label must not peep out from behind the badge.
            at = axes.x(float(tick))
            room = painter.width(label, SMALL) + 4
            if abs(at - x) < (room + painter.width(text, 10, True)) / 2 + 0.4 * painter.em:
                painter.fill(
                    QRectF(at - room / 2 - 2, rect.bottom() + 4, room + 4, 1.1 * painter.em),
                    painter.theme.panel,
                )
        painter.badge(QPointF(x, rect.bottom() + 3 + 0.55 * painter.em), text, painter.theme.text, 10)
