"""The heat map of a figure, with its axis beneath it and any tree of its columns above."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.cells import paint_borders, paint_numbers
from explorer.drawing.column_names import paint_column_axis, upright_height
from explorer.drawing.framing import AXIS_TITLE, LINE
from explorer.drawing.legend import Ramp
from explorer.drawing.painter import CENTRE, Painter, gradient
from explorer.engine.data.dataset import Axis
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.summaries.strips import Heat
from explorer.engine.summaries.tree_layout import TreeLayout

MOST_ROWS = 4000
COLUMN_TREE = 36
"""Its height."""


@dataclass(frozen=True, eq=False)
class HeatPanel:
    heat: Heat
    time_title: str
    value_title: str
    column_tree: Tree | None = None

    @cached_property
    def _curves(self) -> Curves:
        """For their axis, which has its names in the order shown."""
        curves = self.heat.curves
        if not (self.column_tree and curves.axis):
            return curves
        return replace(curves, axis=Axis([curves.axis.labels[at] for at in self.column_tree.order.tolist()]))

    def ramp(self, painter: Painter) -> Ramp:
        return Ramp(self.value_title, gradient(painter.theme.ramp), self.heat.low, self.heat.high)

    @property
    def head(self) -> float:
        """The room needed over the map."""
        return COLUMN_TREE if self.column_tree else 0

    def foot(self, width: float) -> float:
        """The room needed under a map of about this width."""
        return max(upright_height(self._curves, width), LINE) + 4 + LINE * bool(self.time_title)

    def paint(self, painter: Painter, rect: QRectF, places: range, planned_width: float) -> None:
        """`planned_width` is what `foot` was given."""
        columns = self.column_tree.order if self.column_tree else slice(None)
        shades = self.heat.image(places.start, places.stop, min(len(places), MOST_ROWS))[:, columns]
        colours = gradient(painter.theme.ramp)[shades]
        painter.image(rect, colours)
        if painter.settings.shows("grid"):
            paint_borders(painter, rect, len(places), shades.shape[1])
        if painter.settings.shows("numbers"):
            paint_numbers(painter, rect, self.heat.values[places.start : places.stop, columns], colours)
        if self.column_tree:
            _paint_tree(
                painter,
                QRectF(rect.left(), rect.top() - self.head, rect.width(), self.head - 2),
                self.column_tree,
            )
        paint_column_axis(painter, Axes(rect, self.heat.span, (0, 1)), self._curves, planned_width)
        title = QRectF(rect.left(), rect.bottom() + self.foot(planned_width) - LINE, rect.width(), LINE)
        painter.text(title, self.time_title, align=CENTRE, size=AXIS_TITLE)


def _paint_tree(painter: Painter, rect: QRectF, tree: Tree) -> None:
    layout = TreeLayout(tree)
    axes = Axes(rect, (0, tree.n), (0, layout.top))
    ends = layout.links(0, tree.n, 0).ends
    pixels = np.empty_like(ends)
    pixels[:, ::2] = axes.x(ends[:, 1::2])
    pixels[:, 1::2] = axes.y(ends[:, ::2])
    painter.segments(pixels, painter.theme.muted)
