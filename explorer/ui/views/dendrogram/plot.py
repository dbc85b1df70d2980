"""The widget that shows the dendrogram, and what the pointer and the keys do there."""

from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from explorer.drawing.axes import Axes
from explorer.drawing.base import Hit
from explorer.drawing.dendrogram.regions import Regions
from explorer.drawing.dendrogram.tree import TreeDrawing, is_level, line_height
from explorer.drawing.painter import Painter
from explorer.drawing.precedence import PRECEDENCE
from explorer.engine.core.arrays import NO_ROWS
from explorer.engine.model.criteria import ByCount, ByHeight
from explorer.engine.model.view import Zoom
from explorer.ui.document import Document
from explorer.ui.views.dendrogram.box import TreeBox
from explorer.ui.widgets.canvas import ARROWS, paint_focus, show_tip, toggles
from explorer.ui.widgets.zooming import ZoomView

Cursor = Qt.CursorShape
Modifier = Qt.KeyboardModifier


class TreePlot(ZoomView):
    box: TreeBox
    menu_requested = Signal(object, object)
    """The node under the pointer or None, and where on the screen."""

    def __init__(self, document: Document) -> None:
        self.drawing: TreeDrawing | None = None
        self._painted: TreeDrawing | None = None
        super().__init__(TreeBox(self._dragged))
        self.document = document
        self._placing = False
        self._held = ""
        """What a drag began on: the handle, the axis or the overview."""
        self._offset = 0.0
        self._pressed = self._pointer = QPointF()
        self.line = pg.InfiniteLine(angle=90, movable=True)
        self.line.setObjectName("cut-line")
        self.line.setParent(self)  # So that `findChild` finds it.
        self.line.sigPositionChanged.connect(self._line_moved)
        self.box.addItem(self.line, ignoreBounds=True)
        self.box.sigRangeChangedManually.connect(lambda: self._zoom(self.box.zoom))
        self.scene().setClickRadius(6)
        self.scene().sigMouseClicked.connect(self._clicked)
        self.setAccessibleName("Dendrogram")
        self.setAccessibleDescription(
            "Arrow keys move the cut. With Shift they pan, and with Alt they select."
        )
        self.setMinimumSize(240, 150)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def display(self, drawing: TreeDrawing | None) -> None:
        self.drawing = drawing
        self.box.setVisible(drawing is not None)
        if drawing is None:
            self._painted = None
            self._held = ""
        else:
            at = self.regions()
            self._placing = True
            self.box.fit(at, drawing.layout, QRectF(self.rect()))
            self._place_line(drawing, at)
            self._placing = False
        self.viewport().update()

    def _place_line(self, drawing: TreeDrawing, at: Regions) -> None:
        theme = self.document.state.theme
        line = self.line
        if line.angle != (angle := 0 if at.upright else 90):
            line.setAngle(angle)
        pen = pg.mkPen(
            theme.accent if drawing.grabbed else theme.text,
            width=2 * theme.weight * self.devicePixelRatioF(),
            style=Qt.PenStyle.SolidLine if is_level(drawing.cut) else Qt.PenStyle.DashLine,
        )
        if pen != line.pen:
            line.setPen(pen)
            line.setHoverPen(pen)
        height = line_height(drawing.cut)
        line.setPos((0, height) if at.upright else (height, 0))
        line.setVisible(
            line.moving or at.tree.rect.left() - 1 <= at.tree.x(height) <= at.tree.rect.right() + 1
        )

    def drawBackground(self, qt_painter: QPainter, rect: QRectF) -> None:
        state = self.document.state
        qt_painter.fillRect(rect, QColor(state.theme.panel))
        painter = Painter(qt_painter, state.theme)
        if self.drawing:
            self.drawing.paint(painter, QRectF(self.rect()))
        else:
            painter.hint(
                QRectF(self.rect()), "Building the tree…" if state.outdated else "There is no tree yet."
            )
        paint_focus(painter, self)
        self._painted = self.drawing

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.drawing:
            self.display(self.drawing)

    def _seen(self) -> TreeDrawing | None:
        """The drawing, once it knows where its parts are."""
        if self._painted is not self.drawing:
            self.viewport().repaint()
        return self._painted if self._painted is self.drawing else None

    def regions(self) -> Regions:
        assert self.drawing is not None
        return self.drawing.regions(QRectF(self.rect()), self.document.state.theme)

    # The pointer

    def viewportEvent(self, event: QEvent) -> bool:
        with PRECEDENCE:
            return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.document.cutting.hold()
        self._pressed = self._pointer = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.document.cutting.release()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        super().mouseMoveEvent(event)
        if event.buttons() or (seen := self._seen()) is None:
            return
        point = event.position()
        grabbed = seen.on_line(point)
        hit = Hit() if grabbed else seen.hit(point) or Hit()
        if grabbed:
            self.viewport().setCursor(Cursor.SplitVCursor if seen.at.upright else Cursor.SplitHCursor)
        elif len(hit.rows) or seen.on_axis(point):
            self.viewport().setCursor(Cursor.PointingHandCursor)
        else:
            self.viewport().unsetCursor()
        show_tip(self, event, hit.tip)
        self._grab(grabbed)
        self.document.selection.point_at(hit.rows)

    def _clicked(self, click: Any) -> None:
        point = click.scenePos()
        seen = self._seen()
        if seen is None or click.button() != Qt.MouseButton.LeftButton:
            return
        hit = seen.hit(point) or Hit()
        if isinstance(hit.value, int):
            self.document.cutting.cut_at(ByCount(hit.value))
        elif seen.on_axis(point):
            self._cut_at(seen.at.turn_point(point).x())
        elif seen.on_overview(point):
            self._centre_on(point)
        elif not seen.on_line(point):
            self.document.selection.select(hit.rows, toggles(click))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        seen = self._seen()
        point = event.position()
        if seen is None or seen.on_axis(point) or seen.on_line(point):
            self.mousePressEvent(event)
        elif seen.at.turn(seen.at.heat).contains(point):
            self.document.restyle(heat_map=not self.document.state.display.heat_map)
        elif (node := seen.node_at(point)) in seen.layout.collapsed:
            self.document.branches.toggle_collapsed(node)
        else:
            self.zoom_to(node)

    def _dragged(self, drag: Any) -> bool:
        """Whether the drag is one of the handle, along the axis or in the overview, and so no pan."""
        if drag.isStart():
            self._take_hold(drag.buttonDownScenePos())
        if self._held == "overview":
            self._centre_on(drag.scenePos())
        elif self._held:
            self._drag_cut(self.regions().turn_point(drag.scenePos()).x() + self._offset)
        return bool(self._held)

    def _take_hold(self, point: QPointF) -> None:
        self._held = ""
        self._offset = 0.0
        if (seen := self._seen()) is None:
            return
        if seen.on_line(point):
            self._held = "handle"
            self._offset = seen.line_x - seen.at.turn_point(point).x()
        elif seen.on_axis(point):
            self._held = "axis"
        elif seen.on_overview(point):
            self._held = "overview"

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if seen := self._seen():
            keyed = event.reason() == QContextMenuEvent.Reason.Keyboard
            node = self.document.branches.selected if keyed else seen.node_at(QPointF(event.pos()))
            self.document.cutting.release()  # The menu takes the button's release.
            self.menu_requested.emit(node, event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._grab(False)
        self.document.selection.point_at(NO_ROWS)

    def _grab(self, grabbed: bool) -> None:
        if self.drawing and self.drawing.grabbed != grabbed:
            self.display(replace(self.drawing, grabbed=grabbed))

    def _cut_at(self, pixel: float) -> None:
        """At this distance along the heights, or as near as is in view."""
        axes = self.regions().tree
        height = axes.x_at(min(max(pixel, axes.rect.left()), axes.rect.right()))
        self.document.cutting.cut_at(ByHeight(max(height, 0.0)))

    def _drag_cut(self, pixel: float) -> None:
        """A scene rounds the pointer to whole pixels. The rest is added back, for the deep cuts on a fine screen."""
        rounded = QPointF(self._pointer.toPoint() - self._pressed.toPoint())
        rest = self._pointer - self._pressed - rounded
        self._cut_at(pixel + self.regions().turn_point(rest).x())

    def _line_moved(self) -> None:
        if self._placing or self.drawing is None:
            return
        height = float(self.line.value())
        if self.line.moving:
            self._drag_cut(self.regions().tree.x(height))
        else:
            self.document.cutting.cut_at(ByHeight(max(height, 0.0)))

    # Zoom and keys

    def _centre_on(self, point: QPointF) -> None:
        """A point of the overview."""
        if (seen := self._seen()) and not seen.overview.isEmpty():
            zoom = self.document.state.zoom
            shares = Axes(seen.overview, (0, 1), (1, 0))
            point = seen.at.turn_point(point)
            width = zoom.right - zoom.left
            height = zoom.bottom - zoom.top
            left = shares.x_at(point.x()) - width / 2
            self._zoom(Zoom.at(left, shares.y_at(point.y()) - height / 2, width, height))

    def zoom_to(self, node: int | None) -> None:
        """Fill the view with one branch, or with the whole tree."""
        self._zoom(Zoom() if node is None or self.drawing is None else self.drawing.layout.zoom_to(node))

    def _zoom(self, zoom: Zoom) -> None:
        self.document.update(zoom=zoom)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = ARROWS.get(Qt.Key(event.key()))
        if arrow is None or self.drawing is None:
            event.ignore()
            return
        right, down = arrow
        upright = self.drawing.state.display.upright
        if event.modifiers() & Modifier.ShiftModifier:
            self.box.shift(right / 5, down / 5)
        elif event.modifiers() & Modifier.AltModifier:
            self.document.branches.walk(*(arrow[::-1] if upright else arrow))
        else:
            self.document.cutting.step(right + down if upright else right - down)
