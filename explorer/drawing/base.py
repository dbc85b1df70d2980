"""What a drawing is, and how several are put together.

A drawing is not a widget, so the same one is painted on screen and, on a worker and in the print theme,
into figures. It takes every colour from the painter, and may remember its last layout to answer the pointer.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.painter import Painter
from explorer.engine.core.arrays import NO_ROWS, Ints


@dataclass(frozen=True, eq=False)
class Hit:
    """What lies under the pointer."""

    tip: str = ""
    rows: Ints = field(default_factory=lambda: NO_ROWS)
    """Series that light up everywhere while it is hovered, and that a click selects."""
    value: object = None
    """If there is one, a click sends it through `Canvas.chosen` instead of selecting."""


class Drawing:
    def paint(self, painter: Painter, rect: QRectF) -> None:
        raise NotImplementedError

    def hit(self, point: QPointF) -> Hit | None:
        return None

    def axes_at(self, point: QPointF) -> Axes | None:
        """Those of a chart that can be zoomed in time."""
        return None


@dataclass
class Hint(Drawing):
    text: str = ""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        painter.hint(rect, self.text)


@dataclass
class Arranged(Drawing):
    """Several drawings, each in a rectangle given as shares of the whole."""

    parts: Sequence[tuple[Drawing, QRectF]]

    def __copy__(self) -> "Arranged":
        """Each part is copied too, so that painting the copy leaves their remembered layouts alone."""
        return Arranged([(copy(drawing), share) for drawing, share in self.parts])

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self._placed = []
        for drawing, share in self.parts:
            x = rect.left() + share.x() * rect.width()
            y = rect.top() + share.y() * rect.height()
            place = QRectF(
                QRectF(x, y, share.width() * rect.width(), share.height() * rect.height()).toRect()
            )
            self._placed.append((drawing, place))
            with painter.clipped(place):
                drawing.paint(painter, place)

    def hit(self, point: QPointF) -> Hit | None:
        return next((drawing.hit(point) for drawing, place in self._placed if place.contains(point)), None)


def side_by_side(*parts: tuple[Drawing, float]) -> Arranged:
    """Drawings in a row, each as wide as its weight."""
    total = sum(weight for _, weight in parts)
    left = 0.0
    placed = []
    for drawing, weight in parts:
        placed.append((drawing, QRectF(left, 0, weight / total, 1)))
        left += weight / total
    return Arranged(placed)
