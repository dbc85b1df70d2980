"""The series as points on a plane, coloured by cluster."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import SMALL, Painter
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.matrix import nearest_point
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.tree_layout import distinct

MOST_NAMED = 40
MOST_RINGED = 10
MOST_BADGES = 24


@dataclass
class Scatter(Drawing):
    state: ViewState
    cut: Partition
    points: Floats
    """A row of x and y for each leaf."""
    title: str
    most_named = MOST_NAMED

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        analysis = self.cut.analysis
        line = QRectF(rect.left() + 6, rect.top(), rect.width() - 12, 1.8 * painter.em)
        whole = painter.width(self.title, 12, bold=True) <= line.width()
        painter.text(line, self.title if whole else self.title.partition(",")[0], size=12, bold=True)
        inner = rect.adjusted(
            1.5 * painter.em,
            2.8 * painter.em,
            -(4 if len(self.points) <= MOST_NAMED else 1.5) * painter.em,
            -painter.em,
        )
        low = self.points.min(axis=0)
        high = self.points.max(axis=0)
        sides = np.maximum([inner.width(), inner.height()], 1)
        # One scale for both axes.
        middle = (low + high) / 2
        halves = sides * (((high - low) / sides).max() or 1) / 2
        self.axes = Axes(
            inner,
            (middle[0] - halves[0], middle[0] + halves[0]),
            (middle[1] - halves[1], middle[1] + halves[1]),
        )
        self.x = self.axes.x(self.points[:, 0])
        self.y = self.axes.y(self.points[:, 1])
        size = 9 if len(self.x) <= MOST_NAMED else 6 if len(self.x) <= 400 else 3
        self.underlay(painter)
        self._dots(painter, self._apart(np.arange(len(self.x))), size)
        for rows, mark in ((self.state.selection, theme.text), (self.state.hover, theme.alarm)):
            leaves = self._apart(analysis.leaves_of(rows))
            if len(leaves) <= MOST_RINGED:
                painter.dots(self.x[leaves], self.y[leaves], mark, size + 5)
                self._dots(painter, leaves, size)
            else:
                painter.dots(self.x[leaves], self.y[leaves], mark, size / 2 + 1, len(leaves) <= 400)
        named = len(self.x) <= self.most_named and painter.settings.shows("names")
        self._badges = self._paint_badges(painter) if len(self.x) > MOST_NAMED or not named else []
        if named:
            self._names(painter, rect)

    def _paint_badges(self, painter: Painter) -> list[QRectF]:
        """Each cluster's number, on its medoid, unless that is under another's."""
        cut = self.cut
        boxes: list[QRectF] = []
        for label in range(1, cut.k + 1) if cut.k <= MOST_BADGES else ():
            leaf = cut.analysis.leaves[cut.medoid(label)]
            centre = QPointF(self.x[leaf], self.y[leaf])
            if not any(box.contains(centre) for box in boxes):
                painter.dots(centre.x(), centre.y(), painter.theme.panel, 21)
                boxes.append(painter.badge(centre, str(label), painter.theme.cluster(colours_of(cut)[label])))
        return boxes

    def _dots(self, painter: Painter, leaves: Ints, size: float) -> None:
        """In their clusters' colours."""
        theme = painter.theme
        labels = self.cut.leaf_labels[leaves]
        colours = np.where(labels > 0, colours_of(self.cut)[labels] % len(theme.clusters), -1)
        for colour in np.unique(colours).tolist():
            alike = leaves[colours == colour]
            painter.dots(self.x[alike], self.y[alike], theme.cluster(colour), size, len(self.x) <= 400)

    def underlay(self, painter: Painter) -> None:
        """For whatever is to be drawn beneath the points."""

    def _apart(self, leaves: Ints) -> Ints:
        """One leaf for each two pixels square."""
        return (
            leaves
            if len(leaves) <= 400
            else leaves[distinct(np.column_stack([self.x[leaves], self.y[leaves]]) / 2)]
        )

    def _names(self, painter: Painter, rect: QRectF) -> None:
        """Each name goes on the first side of its point where it covers nothing."""
        points = list(zip(self.x.tolist(), self.y.tolist(), strict=True))
        taken = self._badges + [QRectF(x - 3, y - 3, 6, 6) for x, y in points]
        for (x, y), name in zip(points, self.cut.analysis.leaf_names, strict=True):
            width = min(painter.width(name, SMALL), 9 * painter.em)
            gap = (0.9 if any(badge.contains(x, y) for badge in self._badges) else 0.5) * painter.em
            corners = (
                (x + gap, y - painter.em / 2),
                (x - gap - width, y - painter.em / 2),
                (x - width / 2, y - gap - painter.em),
                (x - width / 2, y + gap),
            )
            for box in (QRectF(*corner, width, painter.em) for corner in corners):
                if rect.contains(box) and not any(box.intersects(other) for other in taken):
                    painter.text(box, name, painter.theme.muted, size=SMALL)
                    taken.append(box)
                    break

    def hit(self, point: QPointF) -> Hit | None:
        if (leaf := nearest_point(self.x, self.y, point.x(), point.y(), 9)) is None:
            return None
        rows = self.cut.analysis.leaf_rows[leaf : leaf + 1]
        return Hit(describe_series(self.cut, int(rows[0])), rows)
