"""What plots that are zoomed have in common. pyqtgraph's view box turns the pointer's gestures into ranges."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent
from PySide6.QtWidgets import QGraphicsView

pg.setConfigOption("mouseRateLimit", 0)  # Or the last move of a quick drag is dropped.
NOTCH = 120
"""One step of a wheel, as Qt counts."""


class ZoomBox(pg.ViewBox):
    """It answers the pointer anywhere in its view, though its ranges are those of its own rectangle."""

    def __init__(self) -> None:
        self._reach = QRectF()
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()

    def place(self, rect: QRectF, whole: QRectF, x: Sequence[float], y: Sequence[float] = (0, 1)) -> None:
        """Show these ranges in `rect`, which lies in the view's `whole` rectangle."""
        self.prepareGeometryChange()
        self._reach = whole.translated(-rect.topLeft())
        self.setGeometry(rect)
        self.setRange(xRange=sorted(x), yRange=sorted(y))
        self.updateMatrix()

    def boundingRect(self) -> QRectF:
        return self._reach

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        if event.orientation() == Qt.Orientation.Horizontal and not event.modifiers():
            self.shift(-event.delta() / NOTCH / 10, 0)
            event.accept()
        else:
            self.zoom_by_wheel(event)

    def zoom_by_wheel(self, event: Any, axis: int | None = None, pace: float = 1.0) -> None:
        """At a `pace` of 1, a notch magnifies by about a quarter."""
        self.state["wheelScaleFactor"] = -pace / 10
        super().wheelEvent(event, axis)

    def shift(self, right: float, down: float) -> None:
        """Move the view by shares of itself."""
        view = self.viewRect()
        x = right * view.width() * (-1 if self.xInverted() else 1)
        y = down * view.height() * (1 if self.yInverted() else -1)
        self.translateBy(x=x, y=y)
        self.sigRangeChangedManually.emit(self.state["mouseEnabled"])

    def magnify(self, x: float, y: float, centre: Any = None) -> None:
        self.scaleBy((1 / x, 1 / y), centre)
        self.sigRangeChangedManually.emit(self.state["mouseEnabled"])


class ZoomView(pg.GraphicsView):
    def __init__(self, box: ZoomBox) -> None:
        super().__init__(background=None)
        self.box = box
        self.addItem(box)
        self.scene().setMoveDistance(3)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            pinch = 1 + event.value()
            self.box.magnify(pinch, pinch, self.box.mapSceneToView(event.position()))
            return True
        return bool(super().viewportEvent(event))
