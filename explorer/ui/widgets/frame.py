"""A rectangle with a scale on each side: the plotting area of a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QRectF

from explorer.engine.arrays import Floats
from explorer.ui.widgets.ink import CENTRE, RIGHT, SMALL, Ink

V = TypeVar("V", float, Floats)
Ticks = Sequence[tuple[float, str]]


def number(value: float, digits: int = 3) -> str:
    """Short and readable at any scale: 0.412, 61.2, 1250, 12,500, 3.4M, 1e-16."""
    if math.isnan(value):
        return "–"
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1e12 and digits <= 3:
            return f"{value / size:.{digits}g}{letter}".replace("-", "−")
    text = (
        f"{value:{',' * int(abs(value) >= 10_000)}.0f}"
        if 10**digits - 0.5 <= abs(value) < 1e12
        else f"{value + 0:.{digits}g}"
    )
    return "−" + text[1:] if text[0] == "-" else text


def rating(value: float) -> str:
    """A silhouette, a correlation or the like: always two decimals."""
    return "–" if math.isnan(value) else f"{value:z.2f}".replace("-", "−")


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


@dataclass(frozen=True)
class Frame:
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

    def x_axis(self, ink: Ink, ticks: Ticks | None = None, grid: bool = False, whole: bool = False) -> None:
        """Labels under the frame, in a strip 1.4 em high. Any that would overlap is left out."""
        rect, taken = self.rect, -math.inf
        if ticks is None:
            ticks = round_ticks(*self.x_range, rect.width() / (4.5 * ink.em), whole)
        for x, label in sorted((self.x(float(value)), label) for value, label in ticks):
            width = min(ink.width(label, SMALL), rect.width() / 2)
            left = max(rect.left() - 6, min(x - width / 2, rect.right() + 6 - width))
            if grid:
                ink.line(x, rect.top(), x, rect.bottom(), ink.theme.grid)
            if left > taken + 6:
                ink.line(x, rect.bottom(), x, rect.bottom() + 3, ink.theme.outline)
                ink.text(
                    QRectF(left, rect.bottom() + 3, width, 1.1 * ink.em),
                    label,
                    ink.theme.muted,
                    CENTRE,
                    SMALL,
                )
                taken = left + width
        ink.line(rect.left(), rect.bottom(), rect.right(), rect.bottom(), ink.theme.outline)

    def y_ticks(self, ink: Ink) -> Ticks:
        """Well apart if that still gives two, and otherwise as close as type allows."""
        lines = self.rect.height() / ink.em
        roomy = round_ticks(*self.y_range, lines / 2.2)
        return roomy if len(roomy) > 1 else round_ticks(*self.y_range, lines / 0.95)

    def y_axis(self, ink: Ink, ticks: Ticks | None = None, grid: bool = True) -> None:
        """Labels to the left of the frame, for which `y_room` is enough."""
        rect = self.rect
        for value, label in self.y_ticks(ink) if ticks is None else ticks:
            y = self.y(float(value))
            if grid:
                ink.line(rect.left(), y, rect.right(), y, ink.theme.grid)
            box = QRectF(rect.left() - 4 - 8 * ink.em, y - ink.em, 8 * ink.em, 2 * ink.em)
            ink.text(box, label, ink.theme.muted, RIGHT, SMALL)

    def y_room(self, ink: Ink) -> float:
        return max((ink.width(label, SMALL) for _, label in self.y_ticks(ink)), default=0) + 8

    @classmethod
    def within(
        cls,
        ink: Ink,
        rect: QRectF,
        x_range: tuple[float, float],
        y_range: tuple[float, float],
        title: str = "",
    ) -> "Frame":
        """The frame that leaves room in `rect` for both axes, and for the title, which is drawn."""
        if title:
            ink.text(
                QRectF(rect.left() + 6, rect.top(), rect.width() - 12, 1.8 * ink.em),
                title,
                size=12,
                bold=True,
            )
        inner = rect.adjusted(0, (2.1 if title else 0.6) * ink.em, -0.8 * ink.em, -1.6 * ink.em)
        return cls(inner.adjusted(cls(inner, x_range, y_range).y_room(ink) + 4, 0, 0, 0), x_range, y_range)
