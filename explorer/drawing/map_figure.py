"""The map for a paper: with axes, and a marker and an outline for each cluster."""

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.markers import paint_markers
from explorer.drawing.painter import Painter, faded
from explorer.drawing.scatter import Scatter
from explorer.engine.core.arrays import Ints
from explorer.engine.model.palette import PALETTE
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.matrix import hull

PADDING = 10


class MapFigure(Scatter):
    most_named = 150

    def paint(self, painter: Painter, rect: QRectF) -> None:
        super().paint(painter, rect.adjusted(2 * painter.em, 0, 0, -1.5 * painter.em))

    def _names(self, painter: Painter, rect: QRectF) -> None:
        """They keep off the axes and the title."""
        super()._names(painter, self._frame.adjusted(0, 0, rect.right() - self._frame.right(), 0))

    def _dots(self, painter: Painter, leaves: Ints, size: float) -> None:
        labels = self.cut.leaf_labels[leaves]
        for label in np.unique(labels).tolist():
            alike = leaves[labels == label]
            colour = painter.theme.cluster(colours_of(self.cut)[label])
            shape = label - 1 if label else self.cut.k  # Its place in the key.
            paint_markers(painter, self.x[alike], self.y[alike], colour, size, shape)

    def underlay(self, painter: Painter) -> None:
        inner = self.axes
        rect = inner.rect.adjusted(-PADDING, -PADDING, PADDING, PADDING)
        across = inner.x_at(rect.left()), inner.x_at(rect.right())
        frame = Axes(rect, across, (inner.y_at(rect.bottom()), inner.y_at(rect.top())))
        self._frame = rect
        frame.y_axis(painter)
        frame.x_axis(painter, grid=True)
        for label in range(1, self.cut.k + 1) if self.cut.k <= PALETTE else ():
            x, y = hull(self.points[self.cut.leaf_labels == label]).T
            colour = painter.theme.cluster(colours_of(self.cut)[label])
            painter.polygon(inner.x(x), inner.y(y), faded(colour, 0.12))
            painter.curve(inner.x(x), inner.y(y), faded(colour, 0.7), 0)
