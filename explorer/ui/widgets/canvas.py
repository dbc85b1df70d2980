"""Drawings, and the widget that shows one.

A drawing is not a widget, so the same one is painted on screen and, on a worker and in the print theme,
into figures. It takes every colour from the ink, and may remember its last layout to answer the pointer.
"""

import html
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from explorer.engine.arrays import Ints
from explorer.ui.state import NOTHING
from explorer.ui.widgets.ink import Ink

if TYPE_CHECKING:
    from explorer.ui.document import Document


@dataclass(frozen=True, eq=False)
class Hit:
    """What lies under the pointer."""

    tip: str = ""
    rows: Ints = field(default_factory=lambda: NOTHING)
    """Series that light up everywhere while it is hovered, and that a click selects."""
    value: object = None
    """If there is one, a click sends it through `Canvas.chosen` instead of selecting."""


class Drawing:
    def paint(self, ink: Ink, rect: QRectF) -> None:
        raise NotImplementedError

    def hit(self, point: QPointF) -> Hit | None:
        return None


@dataclass
class Hint(Drawing):
    text: str = ""

    def paint(self, ink: Ink, rect: QRectF) -> None:
        ink.hint(rect, self.text)


@dataclass
class Arranged(Drawing):
    """Several drawings, each in a rectangle given as shares of the whole."""

    parts: Sequence[tuple[Drawing, QRectF]]

    def __copy__(self) -> "Arranged":
        """Each part is copied too, so that painting the copy leaves their remembered layouts alone."""
        return Arranged([(copy(drawing), share) for drawing, share in self.parts])

    def paint(self, ink: Ink, rect: QRectF) -> None:
        self._placed = []
        for drawing, share in self.parts:
            x, y = rect.left() + share.x() * rect.width(), rect.top() + share.y() * rect.height()
            place = QRectF(
                QRectF(x, y, share.width() * rect.width(), share.height() * rect.height()).toRect()
            )
            self._placed.append((drawing, place))
            with ink.clipped(place):
                drawing.paint(ink, place)

    def hit(self, point: QPointF) -> Hit | None:
        return next((drawing.hit(point) for drawing, place in self._placed if place.contains(point)), None)


def side_by_side(*parts: tuple[Drawing, float]) -> Arranged:
    """Drawings in a row, each as wide as its weight."""
    total, left, placed = sum(weight for _, weight in parts), 0.0, []
    for drawing, weight in parts:
        placed.append((drawing, QRectF(left, 0, weight / total, 1)))
        left += weight / total
    return Arranged(placed)


def tip(text: str) -> str:
    """Plain text, made safe for a tooltip."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def show_tip(widget: QWidget, event: QMouseEvent, text: str) -> None:
    QToolTip.showText(event.globalPosition().toPoint(), tip(text), widget)


def toggles(event: QMouseEvent) -> bool:
    """Whether a click adds to the selection instead of replacing it."""
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))


class Canvas(QWidget):
    chosen = Signal(object)

    def __init__(self, document: "Document") -> None:
        super().__init__()
        self.document = document
        self.drawing: Drawing = Hint()
        self._painted: Drawing | None = None
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 40)

    def display(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.update()

    def clear(self) -> None:
        self.drawing, self._painted = Hint(), None

    def hit(self, point: QPointF) -> Hit | None:
        if self._painted is not self.drawing:
            self.repaint()
        return self.drawing.hit(point) if self._painted is self.drawing else None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.document.state.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.panel))
            self.drawing.paint(Ink(painter, theme), QRectF(self.rect()))
        self._painted = self.drawing

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position()) or Hit()
        active = hit.value is not None or len(hit.rows)
        self.setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)
        show_tip(self, event, hit.tip)
        self.document.point_at(hit.rows)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self.hit(event.position())):
            if hit.value is not None:
                self.chosen.emit(hit.value)
            elif len(hit.rows):
                self.document.select(hit.rows, toggles(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.document.point_at(NOTHING)
