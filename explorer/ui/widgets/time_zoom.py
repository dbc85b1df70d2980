"""A canvas whose charts can be zoomed in time."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from explorer.drawing.axes import Axes
from explorer.ui.document import Document
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.zooming import ZoomBox, ZoomView

Span = tuple[float, float]
CLOSEST = 1 / 2000
"""The least share of the times that can fill a chart."""
HINT = "Scroll to zoom, drag to pan"


class TimeCanvas(Canvas):
    """Its drawing says where its charts are, with `axes_at`."""

    zoomed = Signal()

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document, name)
        self.span: Span | None = None
        """The times in view, if not all."""
        self.whole: Span | None = None
        self.glass = _Glass(self)
        self.glass.hide()
        self.glass.box.sigRangeChangedManually.connect(self._take_range)

    def allow_zoom(self, whole: Span | None) -> None:
        """Within these times; with None, not at all."""
        if whole != self.whole:
            self.whole = whole
            self.span = None
            self.glass.setVisible(whole is not None and whole[0] < whole[1])

    def _take_range(self) -> None:
        assert self.whole is not None
        first, last = self.glass.box.viewRange()[0]
        everything = last - first > 0.999 * (self.whole[1] - self.whole[0])
        self.span = None if everything else (float(first), float(last))
        self.zoomed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.glass.setGeometry(self.rect())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With Shift, Up and Down zoom, and Left and Right pan."""
        step = self.arrow(event)
        if (
            step is None
            or not self.glass.isVisible()
            or not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            super().keyPressEvent(event)
            return
        self.glass.fit(QRectF(self.rect()))
        self.glass.box.magnify(1.5 ** -step.y(), 1)
        self.glass.box.shift(step.x() / 5, 0)


class _Glass(ZoomView):
    """It lies over the canvas, with its view box on the chart under the pointer, and passes all else through."""

    def __init__(self, canvas: TimeCanvas) -> None:
        super().__init__(ZoomBox())
        self._canvas = canvas
        self.setParent(canvas)
        self.setStyleSheet("background: transparent")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.setMouseEnabled(x=True, y=False)
        self.scene().sigMouseClicked.connect(lambda click: canvas.choose_at(click.scenePos()))

    def fit(self, chart: QRectF) -> None:
        canvas = self._canvas
        assert canvas.whole is not None
        first, last = canvas.whole
        self.box.setLimits(xMin=first, xMax=last, minXRange=CLOSEST * (last - first))
        self.box.place(chart, QRectF(self.rect()), canvas.span or canvas.whole)

    def _fit_at(self, point: QPointF) -> None:
        axes: Axes | None = self._canvas.painted().axes_at(point)
        self.fit(axes.rect if axes else QRectF(self.rect()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._fit_at(event.position())
        super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._fit_at(event.position())
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._canvas.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._canvas.span:
            self._canvas.span = None
            self._canvas.zoomed.emit()
        else:
            self._canvas.mouseDoubleClickEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._canvas.contextMenuEvent(event)
