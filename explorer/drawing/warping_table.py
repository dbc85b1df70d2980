"""The DTW table with its numbers, part filled, and the two series beside it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, RIGHT, Colour, Painter, blend
from explorer.engine.core.text import number
from explorer.engine.teaching.warping_table import Cell, WarpingTable

CURVES_SHARE = 0.28
"""Of the height."""


@dataclass
class WarpingTableDrawing(Drawing):
    """It starts at the lower left, as the picture of costs on the alignment's page does."""

    table: WarpingTable
    step: int

    def paint(self, painter: Painter, rect: QRectF) -> None:
        rect = rect.adjusted(10, 0, -10, -4)
        border = CURVES_SHARE * rect.height()
        self._curves(painter, QRectF(rect.left(), rect.top(), rect.width(), border))
        rows, columns = self.table.totals.shape
        body = rect.adjusted(0, border + 0.8 * painter.em, 0, 0)
        width = min(body.width() / (columns + 1), 5.5 * painter.em)
        height = min(body.height() / (rows + 1), 3.6 * painter.em)
        left = body.center().x() - (columns - 1) * width / 2
        self._origin = QRectF(left, body.top() + (rows - 1) * height, width, height)
        values = *self.table.a, *self.table.b, *(self.table.totals[cell] for cell in self.table.cells)
        widest = max(painter.width(number(value), 14, True) for value in values)
        size = max(int(min(14, 14 * (width - 6) / widest, height / painter.theme.scale - 2)), 6)
        self._values(painter, size)
        self._cells(painter, size)
        self._band(painter)

    def box(self, cell: Cell) -> QRectF:
        return self._origin.translated(cell[1] * self._origin.width(), -cell[0] * self._origin.height())

    def _curves(self, painter: Painter, rect: QRectF) -> None:
        """One above the other, with a line for each match that is in hand."""
        table = self.table
        theme = painter.theme
        both = np.concatenate([table.a, table.b])
        lift = 1.1 * np.ptp(both) or 1
        names_room = min(max(painter.width(name, 12, True) for name in table.names) + 12, rect.width() / 4)
        times = (0, max(table.totals.shape) - 1)
        axes = Axes(rect.adjusted(names_room, 6, -10, -6), times, padded(both.min(), both.max() + lift))
        x = axes.x(np.arange(times[1] + 1.0))
        upper = axes.y(table.a + lift)
        lower = axes.y(table.b)
        filling = table.filling(self.step)
        matches = [
            (x[i], upper[i], x[j], lower[j]) for i, j in ([filling] if filling else table.traced(self.step))
        ]
        painter.segments(matches, theme.alarm, 1.2, smooth=True)
        for name, y, colour in zip(table.names, (upper, lower), (theme.text, theme.accent), strict=True):
            painter.curve(x[: len(y)], y, colour, 1.5)
            painter.dots(x[: len(y)], y, colour, 5)
            label = QRectF(rect.left(), y[0] - painter.em, names_room - 10, 2 * painter.em)
            painter.text(label, name, colour, RIGHT, 12, True)

    def _values(self, painter: Painter, size: int) -> None:
        for i, value in enumerate(self.table.a.tolist()):
            painter.text(self.box((i, -1)), number(value), painter.theme.text, CENTRE, size, True)
        for j, value in enumerate(self.table.b.tolist()):
            painter.text(self.box((-1, j)), number(value), painter.theme.accent, CENTRE, size, True)

    def _cells(self, painter: Painter, size: int) -> None:
        table = self.table
        theme = painter.theme
        filling = table.filling(self.step)
        traced = table.traced(self.step)
        neighbours = table.neighbours(filling) if filling else []
        grounds: dict[Cell, Colour] = dict.fromkeys(traced, blend(theme.panel, theme.alarm, 0.3))
        grounds |= dict.fromkeys(neighbours, blend(theme.tint, theme.accent, 0.25))
        cheapest = min(neighbours, key=table.totals.__getitem__, default=None)
        for cell in np.ndindex(table.totals.shape):
            painter.outline(self.box((cell[0], cell[1])), theme.border)
        for index, cell in enumerate(table.cells):
            box = self.box(cell)
            painter.fill(
                box.adjusted(1, 1, -1, -1),
                theme.accent if cell == filling else grounds.get(cell, theme.window),
            )
            if index < self.step:
                colour = theme.panel if cell == filling else theme.text
                bold = cell in (filling, cheapest, *traced)
                painter.text(box, number(table.totals[cell]), colour, CENTRE, size, bold)
        if cheapest:
            painter.outline(self.box(cheapest).adjusted(2, 2, -2, -2), theme.accent, 1.5)

    def _band(self, painter: Painter) -> None:
        """A line round the cells that the window allows."""
        band = set(self.table.cells)
        edges = []
        for i, j in band:
            box = self.box((i, j))
            sides = {
                (i + 1, j): (box.topLeft(), box.topRight()),
                (i - 1, j): (box.bottomLeft(), box.bottomRight()),
                (i, j - 1): (box.topLeft(), box.bottomLeft()),
                (i, j + 1): (box.topRight(), box.bottomRight()),
            }
            edges += [edge for beyond, edge in sides.items() if beyond not in band]
        painter.segments([(a.x(), a.y(), b.x(), b.y()) for a, b in edges], painter.theme.muted, 2)

    def hit(self, point: QPointF) -> Hit | None:
        """A filled cell tells its sum, and a click on any goes to its step."""
        for step, cell in enumerate(self.table.cells, start=1):
            if self.box(cell).contains(point):
                return Hit(self.table.caption(step) if step <= self.step else "", value=step)
        return None
