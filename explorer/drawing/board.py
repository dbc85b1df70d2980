"""The data itself, as points or curves."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, round_ticks
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import Painter, blend
from explorer.drawing.view_state import ViewState
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.matrix import nearest_point
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.teaching import plane
from explorer.engine.teaching.plane import Range

MOST_NAMED = 15


@dataclass
class BoardDrawing(Drawing):
    """The data as last asked for, in the colours of the last result, so that it never trails the pointer."""

    state: ViewState
    cut: Partition | None
    data: Dataset
    extent: tuple[Range, Range]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        state = self.state
        rows = plane.rows_of(self.data)
        colours = dict.fromkeys(self.data.names, painter.theme.faint)
        marks: dict[str, str] = {}
        if cut := self.cut:
            names = cut.analysis.data.names
            colours |= zip(
                names, map(painter.theme.cluster, colours_of(cut)[cut.labels].tolist()), strict=True
            )
            marks = {names[each]: painter.theme.text for each in (*state.selection, *state.hover)}
        self._reach = 10 * painter.theme.scale
        self.axes = self._axes(painter, rect)
        self.axes.y_axis(painter, round_ticks(*self.axes.y_range, 6) if plane.is_plane(self.data) else None)
        if plane.is_plane(self.data):
            self.axes.x_axis(painter, round_ticks(*self.axes.x_range, 9), grid=True)
            self.x = self.axes.x(rows[:, :1])
            self.y = self.axes.y(rows[:, 1:])
            self._points(painter, colours, marks)
        else:
            self.y = self.axes.y(rows)
            self.x = np.broadcast_to(self.axes.x(np.arange(rows.shape[1], dtype=float)), rows.shape)
            self._curves(painter, colours, marks)

    def _axes(self, painter: Painter, rect: QRectF) -> Axes:
        across, up = self.extent
        axes = Axes.within(painter, rect.adjusted(4, 0, -4, 0), across, up)
        if not plane.is_plane(self.data):
            return replace(axes, rect=axes.rect.adjusted(0, 0, 0, painter.em))
        width = across[1] - across[0]
        height = up[1] - up[0]
        unit = max(min(axes.rect.width() / width, axes.rect.height() / height), 0)  # One scale for both axes.
        box = QRectF(0, 0, unit * width, unit * height)
        box.moveCenter(axes.rect.center())
        return replace(axes, rect=box)

    def _points(self, painter: Painter, colours: dict[str, str], marks: dict[str, str]) -> None:
        size = 12 if len(self.data) <= MOST_NAMED else 9
        taken = list[QRectF]()
        for name, x, y in zip(self.data.names, self.x[:, 0].tolist(), self.y[:, 0].tolist(), strict=True):
            painter.dots(x, y, marks.get(name, painter.theme.panel), size + (5 if name in marks else 2))
            painter.dots(x, y, colours[name], size)
            taken.append(QRectF(x - 4, y - 4, 8, 8))
        for name, dot in zip(self.data.names, taken.copy(), strict=True):
            corner = dot.center() + QPointF(0.055 * size * painter.em, -1.1 * painter.em)
            box = QRectF(corner.x(), corner.y(), min(painter.width(name, 12), 8 * painter.em), painter.em)
            if len(self.data) <= MOST_NAMED and not any(map(box.intersects, taken)):
                painter.text(box, name, painter.theme.muted, size=12)
                taken.append(box)

    def _curves(self, painter: Painter, colours: dict[str, str], marks: dict[str, str]) -> None:
        curves = zip(self.data.names, self.x, self.y, strict=True)
        for name, x, y in sorted(curves, key=lambda curve: curve[0] in marks):
            colour = (
                blend(colours[name], painter.theme.panel, 0.6)
                if marks and name not in marks
                else colours[name]
            )
            painter.curve(
                x, y, colour, 1.3 if len(self.data) <= 30 or (name in marks and len(marks) <= 30) else 0
            )

    def row_at(self, point: QPointF) -> int | None:
        found = nearest_point(self.x.ravel(), self.y.ravel(), point.x(), point.y(), self._reach)
        return None if found is None else found // self.x.shape[1]

    def place(self, point: QPointF) -> Range:
        """The values under the pointer, kept on the board."""
        across, up = self.extent
        x = self.axes.x_at(point.x())
        y = self.axes.y_at(point.y())
        return min(max(x, across[0]), across[1]), min(max(y, up[0]), up[1])

    def hit(self, point: QPointF) -> Hit | None:
        found = self.row_at(point)
        if found is None or self.cut is None or self.cut.analysis.data is not self.data:
            return None
        return Hit(describe_series(self.cut, found), np.array([found]))
