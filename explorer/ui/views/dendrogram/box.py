"""The tree's view box: its ranges are heights and leaf positions, whichever way the tree stands."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.drawing.dendrogram.regions import Regions
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.tree_layout import TreeLayout
from explorer.ui.widgets.zooming import ZoomBox

FEWEST_LEAVES = 3
LEAST_HEIGHTS = 1e-6
"""As a share of them all."""
HEIGHTS_PACE = 0.3
"""A tree has far more detail along its leaves than along its heights."""


class TreeBox(ZoomBox):
    def __init__(self, claim_drag: Callable[[Any], bool]) -> None:
        """`claim_drag` is offered each drag first, and says whether it has dealt with it."""
        super().__init__()
        self._claim_drag = claim_drag
        self._fitted: object = None

    def fit(self, at: Regions, layout: TreeLayout, whole: QRectF) -> None:
        self._at = at
        self._layout = layout
        if (wanted := (at.tree, at.upright, layout, whole)) == self._fitted:
            return
        self._fitted = wanted
        self._heights, self._leaves = (1, 0) if at.upright else (0, 1)
        heights, leaves = "yx" if at.upright else "xy"
        self.invertX(not at.upright)
        self.invertY(not at.upright)
        self.setLimits(
            **{
                f"{heights}Min": layout.floor,
                f"{heights}Max": layout.top,
                f"min{heights.upper()}Range": LEAST_HEIGHTS * (layout.top - layout.floor),
                f"{leaves}Min": 0,
                f"{leaves}Max": layout.count,
                f"min{leaves.upper()}Range": min(FEWEST_LEAVES, layout.count),
            }
        )
        axes = at.screen_tree
        self.place(axes.rect, whole, axes.x_range, axes.y_range)

    @property
    def zoom(self) -> Zoom:
        layout = self._layout
        low, high = self.viewRange()[self._heights]
        first, last = self.viewRange()[self._leaves]
        span = layout.top - layout.floor
        shares = (
            (layout.top - high) / span,
            (layout.top - low) / span,
            first / layout.count,
            last / layout.count,
        )
        return Zoom(*(min(max(round(float(share), 12), 0.0), 1.0) for share in shares))

    def zoom_by_wheel(self, event: Any, axis: int | None = None, pace: float = 1.0) -> None:
        """Both axes; the leaves alone with Shift or beside the tree; the heights alone with Ctrl or over the axis."""
        point = self._at.turn_point(event.scenePos())
        tree = self._at.tree.rect
        if (
            event.modifiers() & Qt.KeyboardModifier.ControlModifier
            or not tree.top() <= point.y() <= tree.bottom()
        ):
            super().zoom_by_wheel(event, self._heights)
            return
        zoom = self.zoom
        super().zoom_by_wheel(event, self._leaves)
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier and point.x() <= tree.right():
            only_heights_left = event.delta() < 0 and (zoom.top, zoom.bottom) == (0, 1)
            super().zoom_by_wheel(event, self._heights, 1 if only_heights_left else HEIGHTS_PACE)

    def zoom_by_key(self, heights: float, leaves: float) -> None:
        """Magnify about the middle leaf."""
        foot = QPointF(self.viewRange()[self._heights][0], sum(self.viewRange()[self._leaves]) / 2)
        factors = self._at.turn_point(QPointF(heights, leaves))
        self.magnify(factors.x(), factors.y(), self._at.turn_point(foot))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() == Qt.MouseButton.RightButton or self._claim_drag(event):
            event.accept()
        else:
            super().mouseDragEvent(event, axis)
