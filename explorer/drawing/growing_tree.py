"""A small tree as a textbook draws it, with only the merges or splits made so far."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing
from explorer.drawing.painter import CENTRE, RIGHT, Painter
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import number
from explorer.engine.model.analysis import Analysis

MOST_LABELLED = 15
"""With more leaves, only the latest step has its height written."""
LEAST_PITCH = 6
"""Leaves that stand fewer pixels apart have no room for names."""


@dataclass
class GrowingTree(Drawing):
    analysis: Analysis
    k: int
    """The number of clusters so far."""
    hinting: bool = True
    """Whether the order of the leaves and the end of the axis may hint at the merges to come."""
    named: bool = True
    latest: bool = True
    """Whether the last step stands out."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        tree = self.analysis.tree
        widest = max(painter.width(name, 12) for name in self.analysis.leaf_names)
        pitch = (rect.width() - 4 * painter.em) / tree.n
        named = self.named and pitch >= LEAST_PITCH
        upright = named and widest > pitch
        room = min(widest, rect.height() / 4) if upright else 0
        title = "Height" if self.named else "Draw the tree"
        axes = Axes.within(painter, rect.adjusted(0, 0, 0, -room), (0, tree.n), (0, self._top()), title)
        axes.y_axis(painter)
        order = self._order()
        places = self._places(order)
        if self.analysis.linkage.divisive:
            self._unsplit(painter, axes, places)
        self._taken: list[QRectF] = []
        for node in reversed(self._made()):  # The latest has first claim to room for its label.
            self._link(painter, axes, places, node)
        for leaf in order.tolist() if named else ():
            self._name(painter, axes, leaf, axes.x(float(places[leaf])), room)

    def _top(self) -> float:
        highest = self.analysis.tree.heights.max()
        if not self.hinting:
            highest = max(highest, self.analysis.distances.max())
        return float(1.1 * highest or 1)

    def _made(self) -> range:
        """The nodes to draw, the latest last."""
        tree = self.analysis.tree
        border = 2 * tree.n - self.k
        return range(tree.root, border - 1, -1) if self.analysis.linkage.divisive else range(tree.n, border)

    def _order(self) -> Ints:
        tree = self.analysis.tree
        if self.hinting:
            return tree.order
        clusters = [tree.leaves(node) for node in tree.nodes_at(self.k).tolist()]
        return np.concatenate(sorted(clusters, key=lambda leaves: self.analysis.leaf_rows[leaves].min()))

    def _places(self, order: Ints) -> Floats:
        """Of each node, across."""
        places = (np.argsort(order) + 0.5).tolist()
        for first, second in self.analysis.tree.pairs():
            places.append((places[first] + places[second]) / 2)
        return np.array(places)

    def _link(self, painter: Painter, axes: Axes, places: Floats, node: int) -> None:
        tree = self.analysis.tree
        children = tree.children[node - tree.n]
        left, right = axes.x(places[children]).tolist()
        under_left, under_right = axes.y(tree.node_heights[children]).tolist()
        y = axes.y(float(tree.node_heights[node]))
        latest = self.latest and node == self._made()[-1]
        colour = painter.theme.accent if latest else painter.theme.text
        lines = [(left, under_left, left, y), (left, y, right, y), (right, y, right, under_right)]
        painter.segments(lines, colour, 3 if latest else 2)
        text = number(tree.node_heights[node])
        width = painter.width(text, 11, True)
        start = min((left + right) / 2 + 4, axes.rect.right() - width)
        label = QRectF(start, y - 1.25 * painter.em, width, painter.em)
        if (latest or tree.n <= MOST_LABELLED) and not any(map(label.intersects, self._taken)):
            painter.text(label, text, colour, size=11, bold=latest)
            self._taken.append(label)
        self._taken += [
            QRectF(x1, y1, x2 - x1, y2 - y1).normalized().adjusted(-1, -1, 1, 1) for x1, y1, x2, y2 in lines
        ]

    def _unsplit(self, painter: Painter, axes: Axes, places: Floats) -> None:
        """Each cluster that is still whole is a wedge over its leaves."""
        tree = self.analysis.tree
        for node in tree.nodes_at(self.k).tolist():
            first, last = tree.leaves(node)[[0, -1]]
            heights = np.array([0, tree.node_heights[node], 0])
            painter.polygon(axes.x(places[[first, node, last]]), axes.y(heights), painter.theme.border)

    def _name(self, painter: Painter, axes: Axes, leaf: int, x: float, upright_room: float) -> None:
        name = self.analysis.leaf_names[leaf]
        pitch = axes.rect.width() / self.analysis.tree.n
        size = max(min(12, int(pitch / painter.theme.scale) - 1), 5)
        box = QRectF(x - pitch / 2, axes.rect.bottom() + 4, pitch, upright_room + 1.2 * painter.em)
        if upright_room:
            painter.upright(box, name, align=RIGHT, size=size)
        else:
            painter.text(box, name, align=CENTRE, size=size)
