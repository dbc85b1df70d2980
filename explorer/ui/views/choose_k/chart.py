"""Charts of a value against k, which show the current k and set it on a click."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from explorer.engine.arrays import Floats
from explorer.engine.notes import counted
from explorer.ui.widgets.canvas import Drawing, Hit
from explorer.ui.widgets.frame import Frame, Ticks, number, padded, round_ticks
from explorer.ui.widgets.ink import LEFT, SMALL, Ink, blend, faded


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

    def paint(self, ink: Ink, rect: QRectF) -> Frame | None:
        self._paint_heading(ink, rect)
        body = rect.adjusted(0, 2.9 * ink.em, 0, 0)
        ks = np.flatnonzero(np.isfinite(self.values))
        if not len(ks):
            ink.hint(body, "Working…" if self.waiting else self.reason or "Too few series.")
            return None
        values, theme = self.values[ks], ink.theme
        spread = 0 if self.errors is None else np.nan_to_num(self.errors[ks])
        lows, highs = values - spread if self.feet is None else self.feet[ks], values + spread
        frame = Frame.within(ink, body, (0.4, len(self.values) - 0.4), self._limits(lows, highs))
        x, y, picked = frame.x(ks.astype(float)), frame.y(values), ks == self.pick
        self._paint_bands(ink, frame, x, y)
        most = frame.rect.height() / (2 * ink.em)
        ticks = [(floor, number(floor)) for floor, _ in self.bands if floor > -1]
        frame.y_axis(ink, ticks or round_ticks(*frame.y_range, most, self.whole), grid=not ticks)
        frame.x_axis(ink, _k_ticks(ink, frame))
        if self.feet is not None:
            width, heights = min(max(0.7 * _pitch(frame), 1), 2 * ink.em), frame.y(lows) - y
            heights = np.where(heights == 0, 0, np.copysign(np.maximum(np.abs(heights), 1), heights))
            bars = np.column_stack([x - width / 2, y, np.full(len(x), width), heights])
            ink.rects(bars[heights != 0], theme.faint)
            ink.rects(bars[picked], theme.accent)
        else:
            if self.errors is not None:
                ink.segments(np.column_stack([x, frame.y(lows), x, frame.y(highs)]), theme.muted)
                for ends in (frame.y(lows), frame.y(highs)) if _pitch(frame) > 8 else ():
                    ink.segments(np.column_stack([x - 2, ends, x + 2, ends]), theme.muted)
            ink.curve(
                frame.x(np.arange(len(self.values), dtype=float)), frame.y(self.values), theme.muted, 1.4
            )
            if _pitch(frame) > 6 and self.errors is None:
                ink.dots(x, y, theme.muted, 4)
            ink.dots(x[picked], y[picked], theme.accent, 9)
        return frame

    def describe(self, k: int) -> str:
        detail = self.details.get(k, f"{self.quantity.capitalize()}: {number(self.values[k])}")
        return f"{counted(k, 'cluster')}\n{detail}\nClick to cut here"

    def _limits(self, lows: Floats, highs: Floats) -> tuple[float, float]:
        reached = np.concatenate([lows, highs, [0, 1] if self.bands or self.whole else []])
        low, high = padded(float(reached.min()), float(reached.max()))
        grounded = reached.min() == 0 and (self.feet is not None or self.bands)
        return 0 if grounded else low, 1 if self.bands else high

    def _paint_heading(self, ink: Ink, rect: QRectF) -> None:
        line = QRectF(
            rect.left() + 8, rect.top() + 0.3 * ink.em, rect.width() - 8 - 0.8 * ink.em, 1.4 * ink.em
        )
        verdict = "…" if self.waiting else f"k = {self.pick}" if self.pick else "no pick"
        room = ink.width(verdict, 12, True) + 0.6 * ink.em
        width = ink.width(self.title, 12, True)
        stacked = width > line.width() - room  # Then the pick takes the place of the quantity.
        ink.text(line, self.title, size=12, bold=True)
        colour = ink.theme.accent if self.pick else ink.theme.muted
        beside, under = line.adjusted(width + 0.5 * ink.em, 0, 0, 0), line.translated(0, 1.2 * ink.em)
        ink.text(under if stacked else beside, verdict, colour, LEFT, 12, bool(self.pick))
        if not stacked:
            ink.text(under, self.quantity, ink.theme.muted, size=SMALL)

    def _paint_bands(self, ink: Ink, frame: Frame, x: Floats, y: Floats) -> None:
        """Each name takes the first corner of its band that the curve through `x` and `y` leaves free."""
        top, rect = frame.rect.top(), frame.rect
        for place, (floor, name) in enumerate(self.bands):
            bottom = min(frame.y(floor), rect.bottom())
            band = QRectF(rect.left(), top, rect.width(), bottom - top)
            ink.fill(band, blend(ink.theme.panel, ink.theme.faint, 0.24 - 0.07 * place))
            width, height = ink.width(name, 10), 0.9 * ink.em
            for left, upper in product((rect.right() - width - 3, rect.left() + 3), (top, bottom - height)):
                curve = np.interp(np.linspace(left, left + width), x, y, np.nan, np.nan)
                if height < band.height() and not (np.abs(curve - upper - height / 2) < height / 2 + 1).any():
                    ink.text(QRectF(left, upper, width, height), name, ink.theme.muted, size=10)
                    break
            top = bottom


def _pitch(frame: Frame) -> float:
    return frame.x(1.0) - frame.x(0.0)


def _k_ticks(ink: Ink, frame: Frame) -> Ticks:
    return round_ticks(*frame.x_range, frame.rect.width() / (1.8 * ink.em), whole=True)


@dataclass(eq=False)
class Charts(Drawing):
    """A row of charts, or rows where there is room. Moving `k` repaints only its marks."""

    charts: Sequence[Chart]
    k: int
    _key: object = None
    _picture: QImage = field(default_factory=QImage)
    _placed: Sequence[tuple[Chart, QRectF, Frame | None]] = ()

    def paint(self, ink: Ink, rect: QRectF) -> None:
        if ink.figure:
            placed = self._paint_charts(ink, rect)
        else:
            self._refresh_picture(ink, rect)
            ink.painter.drawImage(QPointF(), self._picture)
            placed = self._placed
        for _, _, frame in placed:
            if frame:
                self._mark(ink, frame)

    def hit(self, point: QPointF) -> Hit | None:
        for chart, place, frame in self._placed:
            if not place.contains(point):
                continue
            if frame and point.y() >= frame.rect.top():
                k = min(max(round(frame.x_at(point.x())), 1), len(chart.values) - 1)
                return Hit(chart.describe(k), value=k)
            offer = f"\nClick for {counted(chart.pick, 'cluster')}" if chart.pick else ""
            return Hit(chart.about + offer, value=chart.pick)
        return None

    def _refresh_picture(self, ink: Ink, rect: QRectF) -> None:
        ratio = ink.painter.device().devicePixelRatioF()
        if self._key != (key := (QRectF(rect), ratio, ink.theme)):
            size = math.ceil(rect.right() * ratio), math.ceil(rect.bottom() * ratio)
            self._key, self._picture = key, QImage(*size, QImage.Format.Format_RGB32)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(QColor(ink.theme.panel))
            with QPainter(self._picture) as painter:
                self._placed = self._paint_charts(Ink(painter, ink.theme), rect)

    def _paint_charts(self, ink: Ink, rect: QRectF) -> Sequence[tuple[Chart, QRectF, Frame | None]]:
        count = len(self.charts)
        rows = 2 if count > 1 and rect.width() / count < 0.7 * rect.height() else 1
        columns = math.ceil(count / rows)
        width, height = rect.width() // columns, rect.height() // rows
        places = [
            QRectF(rect.left() + i % columns * width, rect.top() + i // columns * height, width, height)
            for i in range(count)
        ]
        return [
            (chart, place, chart.paint(ink, place)) for chart, place in zip(self.charts, places, strict=True)
        ]

    def _mark(self, ink: Ink, frame: Frame) -> None:
        rect, text, x = frame.rect, str(self.k), frame.x(float(self.k))
        if x < rect.right():
            width = min(max(_pitch(frame), 3), 2.6 * ink.em)
            ink.fill(QRectF(x - width / 2, rect.top(), width, rect.height()), faded(ink.theme.accent, 0.16))
        else:
            text += " ›"
            x = rect.right() - ink.width(text, SMALL, True) / 2
        for tick, label in _k_ticks(ink, frame):  # A label must not peep out from behind the badge.
            at, room = frame.x(float(tick)), ink.width(label, SMALL) + 4
            if abs(at - x) < (room + ink.width(text, 10, True)) / 2 + 0.4 * ink.em:
                ink.fill(
                    QRectF(at - room / 2 - 2, rect.bottom() + 4, room + 4, 1.1 * ink.em), ink.theme.panel
                )
        ink.badge(QPointF(x, rect.bottom() + 3 + 0.55 * ink.em), text, ink.theme.text, 10)
