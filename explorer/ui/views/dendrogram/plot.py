"""The widget that shows the dendrogram, and what the pointer and the keys do there."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsView

from explorer.drawing.axes import Axes
from explorer.drawing.base import Hit
from explorer.drawing.dendrogram.tree import TreeDrawing, is_level, line_height
from explorer.drawing.painter import Painter
from explorer.engine.core.arrays import NO_ROWS
from explorer.engine.model.criteria import ByCount, ByHeight
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.tree_layout import layout_of
from explorer.ui.document import Document
from explorer.ui.widgets.canvas import show_tip, toggles

Key = Qt.Key
Cursor = Qt.CursorShape
Modifier = Qt.KeyboardModifier
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}


class TreePlot(pg.GraphicsView):
    menu_requested = Signal(object, object)
    """The node under the pointer or None, and where on the screen."""

    def __init__(self, document: Document) -> None:
        self.drawing: TreeDrawing | None = None
        self._painted: TreeDrawing | None = None
        super().__init__(background=None)
        self.document = document
        self._drag = ""
        self._from = QPointF()
        self._offset = 0.0
        self._placing = False
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, invertX=True, defaultPadding=0)
        self._box.disableAutoRange()
        self.line = pg.InfiniteLine(angle=90, movable=True)
        self.line.setObjectName("cut-line")
        self.line.setParent(self)  # So that `findChild` finds it.
        self.line.sigPositionChanged.connect(self._line_moved)
        self._box.addItem(self.line, ignoreBounds=True)
        self.addItem(self._box)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAccessibleName("Dendrogram")
        self.setMinimumSize(260, 150)

    def display(self, drawing: TreeDrawing | None) -> None:
        self.drawing = drawing
        self.line.setVisible(drawing is not None)
        if drawing is None:
            self._painted = None
        else:
            theme = self.document.state.theme
            at = drawing.regions(QRectF(self.rect()), theme)
            style = Qt.PenStyle.SolidLine if is_level(drawing.cut) else Qt.PenStyle.DashLine
            self._placing = True
            # A margin keeps the line whole at either end of the axis.
            room = at.line_room.adjusted(-3, 0, 3, 0)
            heights = at.tree.x_at(room.right()), at.tree.x_at(room.left())
            if (room, list(heights)) != (self._box.geometry(), self._box.viewRange()[0]):
                self._box.setGeometry(room)
                self._box.setRange(xRange=heights, yRange=(0, 1))
            self.line.setPen(
                pg.mkPen(
                    theme.accent if drawing.grabbed else theme.text,
                    width=2 * theme.weight * self.devicePixelRatioF(),
                    style=style,
                )
            )
            self.line.setValue(line_height(drawing.cut))
            self._placing = False
        self.viewport().update()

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

    def tree_axes(self) -> Axes:
        assert self.drawing is not None
        return self.drawing.regions(QRectF(self.rect()), self.document.state.theme).tree

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        seen = self._seen()
        point = event.position()
        if seen is None or event.button() == Qt.MouseButton.RightButton:
            return
        self._from = point
        self._offset = 0.0
        self._drag = "click"
        mark = seen.quality.mark_at(point) if seen.on_axis(point) else None
        if mark:
            self._drag = ""
            assert isinstance(mark.value, int)
            self.document.cutting.cut_at(ByCount(mark.value))
        elif seen.on_line(point) or seen.on_axis(point):
            self._drag = "cut"
            self.document.history.begin_gesture()
            if seen.on_line(point):
                self._offset = seen.line_x - point.x()
            else:
                self._cut_at(point)
        elif seen.overview.contains(point):
            self._drag = "overview"
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        zoom = self.document.state.zoom
        if self.drawing is None:
            return
        if self._drag == "cut":
            self._cut_at(point)
        elif self._drag == "overview" and self._painted:
            shares = Axes(self._painted.overview, (0, 1), (1, 0))
            width = zoom.right - zoom.left
            height = zoom.bottom - zoom.top
            self._zoom(
                Zoom.at(
                    shares.x_at(point.x()) - width / 2, shares.y_at(point.y()) - height / 2, width, height
                )
            )
        elif self._drag == "pan" or (self._drag == "click" and (point - self._from).manhattanLength() > 4):
            shift = self._from - point
            rect = self.tree_axes().rect
            self._drag = "pan"
            self._from = point
            self.viewport().setCursor(Cursor.ClosedHandCursor)
            self._zoom(zoom.moved(shift.x() / rect.width(), shift.y() / rect.height()))
        elif not self._drag and (seen := self._seen()):
            grabbed = seen.on_line(point)
            hit = Hit() if grabbed else seen.hit(point) or Hit()
            pointing = len(hit.rows) or seen.on_axis(point)
            self.viewport().setCursor(
                Cursor.SplitHCursor
                if grabbed
                else Cursor.PointingHandCursor
                if pointing
                else Cursor.ArrowCursor
            )
            show_tip(self, event, hit.tip)
            self._grab(grabbed)
            self.document.selection.point_at(hit.rows)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = ""
        self.document.history.end_gesture()
        if drag == "click" and (seen := self._seen()):
            self.document.selection.select((seen.hit(event.position()) or Hit()).rows, toggles(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        seen = self._seen()
        if seen is None or seen.on_axis(event.position()) or seen.on_line(event.position()):
            self.mousePressEvent(event)
        else:
            self.zoom_to(seen.node_at(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if seen := self._seen():
            self.menu_requested.emit(seen.node_at(QPointF(event.pos())), event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        self._grab(False)
        self.document.selection.point_at(NO_ROWS)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Both axes; the leaves alone with Shift or over the names; the heights alone with Ctrl or over the axis."""
        if self.drawing is None:
            return
        point = event.position()
        rect = self.tree_axes().rect
        factor = 1.25 ** ((event.angleDelta().y() or event.angleDelta().x()) / 120)
        # A tree has far more detail down its leaves than across.
        across = factor**0.3
        down = factor
        if event.modifiers() & Modifier.ControlModifier or point.y() > rect.bottom():
            across = factor
            down = 1.0
        elif event.modifiers() & Modifier.ShiftModifier or point.x() > rect.right():
            across = 1.0
        shares = Axes(rect, (0, 1), (1, 0))
        zoom = self.document.state.zoom
        if factor < 1 and down != 1 and across != 1 and zoom.bottom - zoom.top > 0.999:
            across = factor
        self.magnify(across, down, min(shares.x_at(point.x()), 1), shares.y_at(point.y()))

    def _grab(self, grabbed: bool) -> None:
        if self.drawing and self.drawing.grabbed != grabbed:
            self.display(replace(self.drawing, grabbed=grabbed))

    def _cut_at(self, point: QPointF) -> None:
        axes = self.tree_axes()
        x = min(max(point.x() + self._offset, axes.rect.left()), axes.rect.right())
        self.document.cutting.cut_at(ByHeight(max(axes.x_at(x), 0.0)))

    def _line_moved(self) -> None:
        if not self._placing:
            self.document.cutting.cut_at(ByHeight(max(float(self.line.value()), 0.0)))

    # Zoom and keys

    def magnify(self, across: float, down: float, x: float = 1.0, y: float = 0.5) -> None:
        if self.drawing:
            self._zoom(self.document.state.zoom.scaled(x, y, across, down, self.drawing.cut.analysis.tree.n))

    def zoom_to(self, node: int | None) -> None:
        """Fill the view with one branch, or with the whole tree."""
        if node is None or self.drawing is None:
            self._zoom(Zoom())
            return
        layout = layout_of(self.drawing.cut.analysis)
        tree = layout.tree
        node = int(tree.parents[node]) if node < tree.n else node
        width = float(min((1.08 * tree.reach[node] - layout.floor) / (layout.top - layout.floor), 1)) or 1.0
        self._zoom(
            Zoom.at(1 - width, float(tree.starts[node] / tree.n), width, float(tree.sizes[node] / tree.n))
        )

    def _zoom(self, zoom: Zoom) -> None:
        self.document.update(zoom=zoom)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state = self.document.state
        arrow = ARROWS.get(Key(event.key()))
        if arrow is None or state.visible is None:
            event.ignore()
        elif event.modifiers() & Modifier.ShiftModifier:
            self._zoom(state.zoom.moved(arrow[0] / 5, arrow[1] / 5))
        else:
            self.document.cutting.step(arrow[0] - arrow[1])
