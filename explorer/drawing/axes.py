"""A rectangle with a scale on each side: the plotting area of a chart."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QRectF

from explorer.drawing.painter import CENTRE, RIGHT, SMALL, Painter
from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import number
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.summaries.ticks import axis_ticks

V = TypeVar("V", float, Floats)
Ticks = Sequence[tuple[float, str]]
LABEL_GAP = 6


@lru_cache(256)
def round_ticks(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    """At most about `most` round values between the limits."""
    low, high = min(low, high), max(low, high)
    if not high > low:
        return [(low, number(low))]
    rough = max((high - low) / max(most, 1.5), 1 if whole else 0)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    digits = max(3, math.floor(math.log10(max(abs(low), abs(high)))) - math.floor(math.log10(step)) + 1)
    return [
        (i * step, number(i * step, digits))
        for i in range(math.ceil(low / step), math.floor(high / step) + 1)
    ]


def padded(low: float, high: float, share: float = 0.05) -> tuple[float, float]:
    margin = (high - low) * share or abs(high) * share or 1.0
    return low - margin, high + margin


class _Label(NamedTuple):
    x: float
    box: QRectF
    text: str


def _apart(labels: Sequence[_Label]) -> bool:
    return all(left.box.right() + LABEL_GAP < right.box.left() for left, right in itertools.pairwise(labels))


@dataclass(frozen=True)
class Axes:
    rect: QRectF
    x_range: tuple[float, float]
    """At the left and right edges."""
    y_range: tuple[float, float]
    """At the bottom and top edges."""

    def x(self, value: V) -> V:
        left, right = self.x_range
        return self.rect.left() + (value - left) * (self.rect.width() / ((right - left) or 1))

    def y(self, value: V) -> V:
        bottom, top = self.y_range
        return self.rect.bottom() - (value - bottom) * (self.rect.height() / ((top - bottom) or 1))

    def x_at(self, pixel: float) -> float:
        left, right = self.x_range
        return left + (pixel - self.rect.left()) / max(self.rect.width(), 1) * (right - left)

    def y_at(self, pixel: float) -> float:
        bottom, top = self.y_range
        return bottom + (self.rect.bottom() - pixel) / max(self.rect.height(), 1) * (top - bottom)

    def x_axis(
        self, painter: Painter, ticks: Ticks | None = None, grid: bool = False, whole: bool = False
    ) -> None:
        """Labels under the frame, in a strip 1.4 em high: all of them, or every second, third and so on."""
        rect = self.rect
        if ticks is None:
            ticks = round_ticks(*self.x_range, rect.width() / (4.5 * painter.em), whole)
        labels = self._x_labels(painter, ticks)
        for x, _, _ in labels if grid and painter.settings.shows("grid") else ():
            painter.line(x, rect.top(), x, rect.bottom(), painter.theme.grid)
        stride = next(each for each in itertools.count(1) if _apart(labels[::each]))
        for x, box, label in labels[::stride]:
            painter.line(x, rect.bottom(), x, rect.bottom() + 3, painter.theme.outline)
            painter.text(box, label, painter.theme.muted, CENTRE, SMALL)
        painter.line(rect.left(), rect.bottom(), rect.right(), rect.bottom(), painter.theme.outline)

    def time_axis(self, painter: Painter, curves: Curves) -> None:
        """As `x_axis`, with the series' own dates, times or column names at as many even steps as fit."""
        most = max(2, int(self.rect.width() / (3 * painter.em)))
        ticks = axis_ticks(curves, self.x_range, most)
        while ticks and most > 1 and not _apart(self._x_labels(painter, ticks)):
            most = len(ticks) - 1
            ticks = axis_ticks(curves, self.x_range, most)
        if ticks and curves.axis and curves.axis.times is None and len(ticks) == 1 < len(curves.axis):
            ticks = []  # The name of one column would pass for that of all.
        self.x_axis(painter, ticks, whole=True)

    def _x_labels(self, painter: Painter, ticks: Ticks) -> list[_Label]:
        rect = self.rect
        labels = []
        for x, text in sorted((self.x(float(value)), text) for value, text in ticks):
            width = min(painter.width(text, SMALL), rect.width() / min(len(ticks), 2))
            left = max(rect.left() - 6, min(x - width / 2, rect.right() + 6 - width))
            labels.append(_Label(x, QRectF(left, rect.bottom() + 3, width, 1.1 * painter.em), text))
        return labels

    def y_ticks(self, painter: Painter) -> Ticks:
        """Well apart if that still gives two, and otherwise as close as type allows."""
        lines = self.rect.height() / painter.em
        roomy = round_ticks(*self.y_range, lines / 2.2)
        return roomy if len(roomy) > 1 else round_ticks(*self.y_range, lines / 0.95)

    def y_axis(self, painter: Painter, ticks: Ticks | None = None, grid: bool = True) -> None:
        """Labels to the left of the frame, for which `y_room` is enough."""
        rect = self.rect
        for value, label in self.y_ticks(painter) if ticks is None else ticks:
            y = self.y(float(value))
            if grid and painter.settings.shows("grid"):
                painter.line(rect.left(), y, rect.right(), y, painter.theme.grid)
            box = QRectF(rect.left() - 4 - 8 * painter.em, y - painter.em, 8 * painter.em, 2 * painter.em)
            painter.text(box, label, painter.theme.muted, RIGHT, SMALL)

    def y_room(self, painter: Painter) -> float:
        return max((painter.width(label, SMALL) for _, label in self.y_ticks(painter)), default=0) + 8

    @classmethod
    def within(
        cls,
        painter: Painter,
        rect: QRectF,
        x_range: tuple[float, float],
        y_range: tuple[float, float],
        title: str = "",
    ) -> "Axes":
        """The frame that leaves room in `rect` for both axes, and for the title, which is drawn."""
        if title:
            painter.text(
                QRectF(rect.left() + 6, rect.top(), rect.width() - 12, 1.8 * painter.em),
                title,
                size=12,
                bold=True,
            )
        inner = rect.adjusted(0, (2.1 if title else 0.6) * painter.em, -0.8 * painter.em, -1.6 * painter.em)
        return cls(
            inner.adjusted(cls(inner, x_range, y_range).y_room(painter) + 4, 0, 0, 0), x_range, y_range
        )
