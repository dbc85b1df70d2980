"""The widget that shows a drawing, and answers the pointer for it."""

import html
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from explorer.drawing.base import Drawing, Hint, Hit
from explorer.drawing.painter import Painter
from explorer.engine.core.arrays import NO_ROWS

if TYPE_CHECKING:
    from explorer.ui.document import Document


def tip(text: str) -> str:
    """Plain text, made safe for a tooltip."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def show_tip(widget: QWidget, event: QMouseEvent, text: str) -> None:
    QToolTip.showText(event.globalPosition().toPoint(), tip(text), widget)


def toggles(event: QMouseEvent) -> bool:
    """Whether a click adds to the selection instead of replacing it."""
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))


def paint_focus(painter: Painter, widget: QWidget) -> None:
    """A ring around the widget, if the keyboard has brought the focus to it."""
    if widget.hasFocus() and widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
        painter.outline(QRectF(widget.rect()).adjusted(1, 1, -1, -1), painter.theme.accent, 2)


class Canvas(QWidget):
    chosen = Signal(object)

    def __init__(self, document: "Document", name: str = "Chart") -> None:
        """`name` is what a screen reader calls it."""
        super().__init__()
        self.setAccessibleName(name)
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
        self.drawing = Hint()
        self._painted = None

    def hit(self, point: QPointF) -> Hit | None:
        if self._painted is not self.drawing:
            self.repaint()
        return self.drawing.hit(point) if self._painted is self.drawing else None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.document.state.theme
        with QPainter(self) as qt_painter:
            qt_painter.fillRect(self.rect(), QColor(theme.panel))
            self.drawing.paint(Painter(qt_painter, theme), QRectF(self.rect()))
        self._painted = self.drawing

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position()) or Hit()
        active = hit.value is not None or len(hit.rows)
        self.setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)
        show_tip(self, event, hit.tip)
        self.document.selection.point_at(hit.rows)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self.hit(event.position())):
            if hit.value is not None:
                self.chosen.emit(hit.value)
            elif len(hit.rows):
                self.document.selection.select(hit.rows, toggles(event))

    def leaveEvent(self, event: QEvent) -> None:
        self.document.selection.point_at(NO_ROWS)
