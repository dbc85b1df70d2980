"""Two trees face to face, with a line between the two places of each series."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.branches import Branches
from explorer.drawing.painter import LEFT, RIGHT, Painter, faded
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Ints
from explorer.engine.insight.comparison import Comparison
from explorer.engine.insight.second_opinion import Match
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of, partner_colours
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.tree_layout import facing_layouts

MOST_LINES = 250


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
        body = rect.adjusted(10, 1.9 * painter.em, -10, -6)
        n = len(self.comparison.rows)
        width = 0.33 * body.width()
        row_height = body.height() / n
        left, right = (
            QRectF(x, body.top(), width, body.height()) for x in (body.left(), body.right() - width)
        )
        self._all_axes = all_axes = (
            Axes(left, (layouts[0].top, layouts[0].floor), (n, 0)),
            Axes(right, (layouts[1].floor, layouts[1].top), (n, 0)),
        )
        sides = (
            ("Pinned", self.pinned, partner_colours(self.match, self.cut), LEFT),
            ("Now", self.cut, colours_of(self.cut), RIGHT),
        )
        for layout, axes, (word, cut, colours, align) in zip(layouts, all_axes, sides, strict=True):
            title = QRectF(
                body.left() if align == LEFT else body.center().x(),
                rect.top(),
                body.width() / 2,
                1.8 * painter.em,
            )
            painter.text(title, f"{word}: {cut.analysis.spec.summary}", align=align, size=12, bold=True)
            Branches.of(layout, axes).paint(painter, cut.labels[rows], colours)
        ys = [axes.y(layout.positions[:n]) for layout, axes in zip(layouts, all_axes, strict=True)]
        room = 0.1 * body.width() if row_height >= 11 * theme.scale else 0
        for leaf in range(n if room else 0):
            name = self.cut.analysis.data.names[rows[leaf]]
            size = min(12, int(row_height / theme.scale) - 2)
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
