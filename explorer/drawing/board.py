"""The data itself, as points or curves."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from explorer.drawing.axes import Axes, Ticks, round_ticks
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.merge_map import SceneMarks
from explorer.drawing.painter import Painter, blend
from explorer.drawing.view_state import ViewState
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.columns import times_of
from explorer.engine.summaries.matrix import nearest_point
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.ticks import axis_ticks
from explorer.engine.teaching import plane
from explorer.engine.teaching.plane import Range
from explorer.engine.teaching.playing import Scene

MOST_NAMED = 15
MOST_THICK = 30
MOST_TICKS = 9
TALLEST = 0.6
"""The most height that curves take, as a share of their width."""


@dataclass
class BoardDrawing(Drawing):
    """The data as last asked for, in the colours of the last result, so that it never trails the pointer."""

    state: ViewState
    cut: Partition | None
    data: Dataset
    extent: tuple[Range, Range]
    scene: Scene | None = None
    """A step of playback, to be drawn among the points."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        names = self.data.names
        rows = plane.rows_of(self.data)
        colours = dict.fromkeys(names, theme.muted)
        if cut := self.cut:
            cluster_colours = map(theme.cluster, colours_of(cut)[cut.labels].tolist())
            colours |= zip(cut.analysis.data.names, cluster_colours, strict=True)
        elif not plane.is_plane(self.data):  # Curves that cross can only be told apart by colour.
            chosen = [names[row] for row in self.state.selection if row < len(names)]
            colours |= {name: theme.cluster(index) for index, name in enumerate(chosen)}
        marked = {names[row] for row in (*self.state.selection, *self.state.hover) if row < len(names)}
        self._reach = 10 * theme.scale
        self.axes = self._axes(painter, rect)
        if plane.is_plane(self.data):
            self.axes.y_axis(painter, round_ticks(*self.axes.y_range, 6))
            self.axes.x_axis(painter, round_ticks(*self.axes.x_range, MOST_TICKS), grid=True)
            self.x = self.axes.x(rows[:, :1])
            self.y = self.axes.y(rows[:, 1:])
            self._points(painter, colours, marked)
        else:
            self.axes.y_axis(painter)
            self.axes.x_axis(painter, self._time_ticks())
            self.y = self.axes.y(rows)
            self.x = np.broadcast_to(self.axes.x(np.arange(rows.shape[1], dtype=float)), rows.shape)
            self._curves(painter, colours, marked)

    def _axes(self, painter: Painter, rect: QRectF) -> Axes:
        across, up = self.extent
        axes = Axes.within(painter, rect.adjusted(4, 0, -4, 0), across, up)
        box = QRectF(axes.rect)
        if plane.is_plane(self.data):
            width = across[1] - across[0]
            height = up[1] - up[0]
            unit = max(min(box.width() / width, box.height() / height), 0)  # One scale for both axes.
            box.setSize(QSizeF(unit * width, unit * height))
        else:
            box.setHeight(min(box.height(), TALLEST * box.width()))
        box.moveCenter(axes.rect.center())
        return replace(axes, rect=box)

    def _time_ticks(self) -> Ticks:
        """The values stand at even steps, whatever their times."""
        assert self.data.series is not None
        curves = Curves(self.data.series, self.data.axis, self.data.channels)
        times = times_of(curves)
        span = times[0], times[-1]
        ticks = axis_ticks(curves, span, MOST_TICKS) or round_ticks(*span, MOST_TICKS, whole=True)
        return [(float(np.searchsorted(times, time)), label) for time, label in ticks]

    def _points(self, painter: Painter, colours: dict[str, str], marked: set[str]) -> None:
        theme = painter.theme
        size = 12 if len(self.data) <= MOST_NAMED else 9
        marks = None
        if self.scene and self.scene.cut.analysis.data is self.data:
            rows = self.scene.cut.analysis.leaf_rows
            marks = SceneMarks(self.scene, self.x[rows, 0], self.y[rows, 0])
            marks.under_points(painter)
        places = list(zip(self.data.names, self.x[:, 0].tolist(), self.y[:, 0].tolist(), strict=True))
        for name, x, y in places:
            painter.dots(
                x, y, theme.text if name in marked else theme.panel, size + (5 if name in marked else 2)
            )
            painter.dots(x, y, colours[name], size)
        if marks:
            marks.over_points(painter)
        if len(places) <= MOST_NAMED:
            self._names(painter, places)

    def _names(self, painter: Painter, places: list[tuple[str, float, float]]) -> None:
        """Each at the first corner of its point that is free."""
        em = painter.em
        gap = 0.66 * em
        taken = [QRectF(x - 6, y - 6, 12, 12) for _, x, y in places]
        for name, x, y in places:
            width = min(painter.width(name), 8 * em)
            corners = product((y - 1.3 * em, y + 0.2 * em), (x + gap, x - gap - width))
            boxes = [QRectF(left, top, width, em) for top, left in corners]
            free = [box for box in boxes if not any(map(box.intersects, taken))]
            if free:
                painter.text(free[0], name)
                taken.append(free[0])

    def _curves(self, painter: Painter, colours: dict[str, str], marked: set[str]) -> None:
        """The marked ones lie on top, and the others pale beside them."""
        curves = zip(self.data.names, self.x, self.y, strict=True)
        for name, x, y in sorted(curves, key=lambda curve: curve[0] in marked):
            paleness = 0.8 if marked and name not in marked else 0
            thick = len(marked if name in marked else self.data) <= MOST_THICK
            painter.curve(x, y, blend(colours[name], painter.theme.panel, paleness), 1.3 if thick else 0)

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
        if found is None:
            return None
        if self.cut is None:
            return Hit(self.data.names[found], np.array([found]))
        current = self.cut.analysis.data is self.data
        return Hit(describe_series(self.cut, found), np.array([found])) if current else None


def plane_figure(cut: Partition) -> Drawing:
    data = cut.analysis.data
    if not plane.is_plane(data):
        raise InputError(f"The plane is for up to {plane.MOST_POINTS:,} points with two coordinates each.")
    return BoardDrawing(ViewState(), cut, data, plane.extent(data))
