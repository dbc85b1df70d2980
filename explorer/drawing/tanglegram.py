"""Two trees face to face, with a line between the two places of each series."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, round_ticks
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.branches import Branches
from explorer.drawing.framing import AXIS_TITLE, LINE
from explorer.drawing.painter import CENTRE, LEFT, RIGHT, SMALL, Painter, faded
from explorer.drawing.tree_figure import LEAST_NAME_ROW
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Ints
from explorer.engine.core.text import counted
from explorer.engine.insight.comparison import Comparison
from explorer.engine.insight.second_opinion import Match
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of, partner_colours
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.tree_layout import facing_layouts

MOST_LINES = 250
SMALLEST_ON_SCREEN = 10
SIDE_SHARE = 0.41
NAMES_SHARE = 0.3
"""Of the width: for a tree with its names, and at most for the names."""


@dataclass
class Tanglegram(Drawing):
    state: ViewState
    pinned: Partition
    cut: Partition
    comparison: Comparison
    match: Match

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        rows = self.comparison.rows
        layouts = facing_layouts(self.comparison)
        body = rect.adjusted(10, 1.9 * painter.em, -10, -2 * LINE - 4 if painter.figure else -6)
        n = len(self.comparison.rows)
        size = min(SMALL, int(body.height() / n / theme.scale))
        named = size >= (LEAST_NAME_ROW if painter.figure else SMALLEST_ON_SCREEN) and painter.settings.shows(
            "names"
        )
        names = [self.cut.analysis.data.names[row] for row in rows.tolist()] if named else []
        room = max((painter.width(name, size) + 6 for name in names), default=0)
        room = min(room, NAMES_SHARE * body.width())
        width = SIDE_SHARE * body.width() - room
        left, right = (
            QRectF(x, body.top(), width, body.height()) for x in (body.left(), body.right() - width)
        )
        self._all_axes = all_axes = (
            Axes(left, (layouts[0].top, layouts[0].floor), (n, 0)),
            Axes(right, (layouts[1].floor, layouts[1].top), (n, 0)),
        )
        sides = (self.pinned, partner_colours(self.match, self.cut)), (self.cut, colours_of(self.cut))
        for layout, axes, (cut, colours) in zip(layouts, all_axes, sides, strict=True):
            Branches.of(layout, axes, thin=painter.figure).paint(painter, cut.labels[rows], colours)
            if painter.figure:
                _paint_heights(painter, axes)
        self._paint_titles(painter, QRectF(body.left(), rect.top(), body.width(), 1.8 * painter.em))
        ys = [axes.y(layout.positions[:n]) for layout, axes in zip(layouts, all_axes, strict=True)]
        for leaf, name in enumerate(names):
            painter.text(QRectF(left.right() + 4, ys[0][leaf] - 10, room - 6, 20), name, size=size)
            painter.text(
                QRectF(right.left() - room + 2, ys[1][leaf] - 10, room - 6, 20), name, align=RIGHT, size=size
            )
        ends = np.column_stack(
            np.broadcast_arrays(left.right() + room + 3, ys[0], right.left() - room - 3, ys[1])
        )
        moved = np.isin(rows, self.match.differing)
        step = n // MOST_LINES + 1
        painter.segments(ends[~moved][::step], faded(theme.faint, 0.5), 0, smooth=True)
        painter.segments(ends[moved][::step], faded(theme.alarm, 0.6), 0, smooth=True)
        for marked in (self.state.selection, self.state.hover):
            lines = ends[np.isin(rows, marked)]
            painter.segments(
                lines[:: len(lines) // MOST_LINES + 1], theme.text, 2 if len(lines) <= 10 else 0, smooth=True
            )

    def _paint_titles(self, painter: Painter, rect: QRectF) -> None:
        half = rect.width() / 2 - 6
        pinned = f"Pinned: {_own_settings(self.pinned, self.cut)}"
        now = f"Now: {_own_settings(self.cut, self.pinned)}"
        painter.text(rect.adjusted(0, 0, half - rect.width(), 0), pinned, align=LEFT, size=SMALL, bold=True)
        painter.text(rect.adjusted(rect.width() - half, 0, 0, 0), now, align=RIGHT, size=SMALL, bold=True)

    def hit(self, point: QPointF) -> Hit | None:
        side = int(point.x() > (self._all_axes[0].rect.right() + self._all_axes[1].rect.left()) / 2)
        tree = facing_layouts(self.comparison)[side].tree
        place = self._all_axes[side].y_at(point.y())
        if not 0 <= place < tree.n:
            return None
        rows: Ints = self.comparison.rows[tree.order[[int(place)]]]
        return Hit(
            f"{describe_series(self.cut, int(rows[0]))}\nPinned: cluster {self.pinned.labels[rows[0]]}", rows
        )


def _own_settings(cut: Partition, other: Partition) -> str:
    """Those that the other does not share, and the number of clusters."""
    shared = other.spec.summary.split(", ")
    own = [phrase for phrase in cut.spec.summary.split(", ") if phrase not in shared]
    return ", ".join([*own, counted(cut.k, "cluster")])


def _paint_heights(painter: Painter, axes: Axes) -> None:
    rect = axes.rect.translated(0, 2)
    Axes(rect, axes.x_range, axes.y_range).x_axis(painter, round_ticks(*axes.x_range, 4))
    title = QRectF(rect.left(), rect.bottom() + LINE + 2, rect.width(), LINE)
    painter.text(title, "Height", align=CENTRE, size=AXIS_TITLE)
