"""The widget that shows a drawing, and answers the pointer for it."""

import html
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from explorer.drawing.base import Drawing, Hint, Hit
from explorer.drawing.painter import Painter, picture_of
from explorer.engine.core.arrays import NO_ROWS

if TYPE_CHECKING:
    from explorer.ui.document import Document

ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
PROBE = 4
LONGEST_STEP = 48
"""In pixels: how finely and how far an arrow key looks for the next part of a drawing."""


def tip(text: str) -> str:
    """Plain text, made safe for a tooltip."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def show_tip(widget: QWidget, event: QMouseEvent, text: str) -> None:
    QToolTip.showText(event.globalPosition().toPoint(), tip(text), widget)


def toggles(event: QMouseEvent | QKeyEvent) -> bool:
    """Whether a click adds to the selection instead of replacing it."""
    return bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))


def paint_focus(painter: Painter, widget: QWidget) -> None:
    """A ring around the widget, if the keyboard has brought the focus to it."""
    if widget.hasFocus() and widget.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange):
        painter.outline(QRectF(widget.rect()).adjusted(1, 1, -1, -1), painter.theme.accent, 2)


class Canvas(QWidget):
    """While the cut is dragged, it is painted on a worker and catches up, so that it never holds up the line."""

    chosen = Signal(object)

    def __init__(self, document: "Document", name: str = "") -> None:
        """`name` is what a screen reader calls it, if not by its page's title."""
        super().__init__()
        self.setAccessibleName(name)
        self.document = document
        self.drawing: Drawing = Hint()
        self._painted: Drawing | None = None
        self._picture: tuple[QRect, QImage] | None = None
        """The part that was in view, as the worker last painted it."""
        self._painting = document.jobs.queue()
        self.cursor_at: QPointF | None = None
        """Where the arrow keys have got to."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 40)

    def display(self, drawing: Drawing) -> None:
        self.drawing = drawing
        if self.document.state.held:
            self._paint_later()
        else:
            self._drop_picture()
            self.update()

    def clear(self) -> None:
        self.drawing = Hint()
        self._painted = None
        self._drop_picture()

    def painted(self) -> Drawing:
        """The drawing, once it knows where its parts are."""
        if self._painted is not self.drawing:
            self._drop_picture()
            self.repaint()
        return self.drawing if self._painted is self.drawing else Hint()

    def hit(self, point: QPointF) -> Hit | None:
        return self.painted().hit(point)

    def _paint_later(self) -> None:
        box = self.visibleRegion().boundingRect()
        if not box.isEmpty():
            paint = partial(copy(self.drawing).paint, rect=QRectF(self.rect()))
            work = partial(picture_of, paint, box, self.document.state.theme, self.devicePixelRatioF())
            self._painting.run(lambda _: (box, work()), self._take_picture, finish_running=True)

    def _take_picture(self, picture: tuple[QRect, QImage]) -> None:
        self._picture = picture
        self.update()

    def _drop_picture(self) -> None:
        self._painting.cancel()
        self._picture = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._painted = None
        self.display(self.drawing)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture and self._picture[0].contains(event.rect()) and self.cursor_at is None:
            box, image = self._picture
            with QPainter(self) as qt_painter:
                qt_painter.drawImage(box.topLeft(), image)
            return
        theme = self.document.state.theme
        with QPainter(self) as qt_painter:
            qt_painter.fillRect(self.rect(), QColor(theme.panel))
            if event.rect() != self.rect():  # As when it is scrolled. A drawing may skip what is out of view.
                qt_painter.setClipRect(event.rect())
            painter = Painter(qt_painter, theme)
            self.drawing.paint(painter, QRectF(self.rect()))
            paint_focus(painter, self)
            if self.cursor_at is not None:
                painter.dots(self.cursor_at.x(), self.cursor_at.y(), theme.panel, 11)
                painter.dots(self.cursor_at.x(), self.cursor_at.y(), theme.accent, 7)
        self._painted = self.drawing

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position()) or Hit()
        active = hit.value is not None or len(hit.rows)
        self.setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)
        show_tip(self, event, hit.tip)
        self.document.selection.point_at(hit.rows)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.choose_at(event.position(), toggles(event))

    def choose_at(self, point: QPointF, toggle: bool = False) -> None:
        if hit := self.hit(point):
            if hit.value is not None:
                self.chosen.emit(hit.value)
            elif len(hit.rows):
                self.document.selection.select(hit.rows, toggle)

    def leaveEvent(self, event: QEvent) -> None:
        self.document.selection.point_at(NO_ROWS)

    @staticmethod
    def arrow(event: QKeyEvent) -> QPointF | None:
        step = ARROWS.get(Qt.Key(event.key()))
        return QPointF(*step) if step else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrow keys move a cursor from one part of the drawing to the next, and Enter clicks."""
        if (step := self.arrow(event)) is not None:
            self._move_cursor(step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.cursor_at is not None:
            self.choose_at(self.cursor_at, toggles(event))
        else:
            event.ignore()

    def _move_cursor(self, step: QPointF) -> None:
        rect = QRectF(self.rect())
        point = rect.center() if self.cursor_at is None else self.cursor_at
        left = hit = self.hit(point) or Hit()
        for _ in range(LONGEST_STEP // PROBE):
            if not rect.contains(point + step * PROBE):
                break
            point = point + step * PROBE
            hit = self.hit(point) or Hit()
            if hit.tip not in ("", left.tip):
                break
        self.cursor_at = point
        self.setAccessibleDescription(hit.tip)
        QToolTip.showText(self.mapToGlobal(point.toPoint()), tip(hit.tip), self)
        self.document.selection.point_at(hit.rows)
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.cursor_at is not None and event.reason() != Qt.FocusReason.PopupFocusReason:
            self.cursor_at = None
            self.document.selection.point_at(NO_ROWS)
