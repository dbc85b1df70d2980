"""The dendrogram with all that surrounds it."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.branches import Branches
from explorer.drawing.dendrogram.leaves import Leaves
from explorer.drawing.dendrogram.quality import Quality
from explorer.drawing.dendrogram.regions import Regions, share_out
from explorer.drawing.painter import CENTRE, SMALL, Painter, blend, faded
from explorer.drawing.theme import Theme
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import counted, number
from explorer.engine.model.analysis import Cut, Partition
from explorer.engine.model.criteria import ByNodes, Dynamic
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.tree_layout import TreeLayout, arranged, distinct, layout_of

WITHOUT_HEIGHT = {Dynamic: "dynamic cut", ByNodes: "by hand"}
MOST_TAGS = 12


def line_height(cut: Partition) -> float:
    """Where the line stands. If no height gives the cut, that is at its highest merge, or above the tree."""
    if not isinstance(cut, Cut):
        return layout_of(cut.analysis).top
    return cut.bounds[0] if cut.height is None else cut.height


def is_level(cut: Partition) -> bool:
    return isinstance(cut, Cut) and cut.height is not None


@dataclass
class TreeDrawing(Drawing):
    state: ViewState
    cut: Partition
    leaves: Leaves
    quality: Quality
    grabbed: bool = False
    """Whether the pointer is on the cut line."""
    _regions: dict[Hashable, Regions] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def layout(self) -> TreeLayout:
        return arranged(self.cut.analysis, self.state.display)

    def regions(self, rect: QRectF, theme: Theme) -> Regions:
        """The latest are kept, as one move of the pointer asks for them five times."""
        if (key := (rect.getRect(), theme)) not in self._regions:
            self._regions = {key: share_out(rect, theme, self.cut.analysis, self.state)}
        return self._regions[key]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        state = self.state
        cut = self.cut
        self.at = at = self.regions(rect, painter.theme)
        self._paint_branches(painter)
        self.leaves.paint(painter, at, cut, state)
        if not at.names.width() and not at.upright and 0 < len(state.selection) <= MOST_TAGS:
            self._tag(painter, state.selection, at.rows)
        self._strip = Quality() if state.playback or state.asking else self.quality
        self._strip.paint(painter, at, self.layout.levels, cut.k if is_level(cut) else 0)
        self._paint_axis(painter)
        self.overview = QRectF()
        if state.zoom != Zoom():
            self._paint_overview(painter)
        self._paint_handle(painter)
        self._strip.paint_words(painter, at)

    def _paint_branches(self, painter: Painter) -> None:
        state = self.state
        at = self.at
        theme = painter.theme
        self.branches = Branches.of(self.layout, at.screen_tree, upright=at.upright)
        marked = [
            (self._leaf_marks(rows), strength)
            for rows, strength in ((state.selection, 1.0), (state.hover, 0.6))
            if len(rows)
        ]
        with painter.clipped(at.turn(at.rows)):
            for leaves, strength in marked:
                boxes = self._row_boxes(leaves, at.rows)
                painter.rects(at.turn_rows(boxes), blend(theme.panel, theme.tint, strength))
                boxes[:, ::2] = at.tree.rect.right() + 1, 3
                painter.rects(at.turn_rows(boxes), theme.text)
        with painter.clipped(at.turn(at.tree.rect.adjusted(-1, 0, 2, 0))):
            self._paint_links(painter, self.branches)
            for leaves, strength in () if state.playback else marked:
                self.branches.highlight(painter, leaves, faded(theme.text, 0.6 * strength))

    def _paint_links(self, painter: Painter, branches: Branches) -> None:
        cut = self.cut
        unbuilt = ("below" if cut.analysis.linkage.divisive else "above") if self.state.playback else ""
        branches.paint(
            painter, cut.leaf_labels, colours_of(cut), cut if isinstance(cut, Cut) else None, unbuilt
        )

    def _paint_axis(self, painter: Painter) -> None:
        at = self.at
        em = painter.em
        muted = painter.theme.muted
        room = at.turn(at.axis.adjusted(-8, 0, 8, 0))

        def paint(painter: Painter) -> None:
            if at.upright:
                Axes(at.turn(at.quality), (0, 1), at.tree.x_range[::-1]).y_axis(painter, grid=False)
                painter.upright(QRectF(room.left(), room.top(), em, room.height()), "Height", muted)
            else:
                Axes(at.quality, at.tree.x_range, (0, 1)).x_axis(painter)

        painter.cached(("heights", at.tree.x_range, at.upright), room, paint)

    def _leaf_marks(self, rows: Ints) -> Ints:
        marks = np.zeros(self.cut.analysis.tree.n + 1, np.int64)
        marks[self.cut.analysis.leaves[rows]] = 1
        return marks[:-1]

    def _row_boxes(self, leaves: Ints, rect: QRectF) -> Floats:
        """A box across `rect` for each stretch of marked leaves."""
        runs = self.layout.runs(leaves)
        ends = np.rint(
            np.clip(
                self.at.tree.y(runs[runs[:, 2] == 1, :2].astype(float)), rect.top() - 4, rect.bottom() + 4
            )
        )
        tops, bottoms = ends[distinct(ends)].T
        return np.column_stack(
            np.broadcast_arrays(rect.left(), tops, rect.width(), np.maximum(bottoms - tops, 2))
        )

    def _tag(self, painter: Painter, rows: Ints, area: QRectF) -> None:
        """Name the few selected leaves where there is no room to name them all."""
        analysis = self.cut.analysis
        taken = area.top() - painter.em
        leaves = analysis.leaves_of(rows)
        for leaf in sorted(leaves.tolist(), key=lambda leaf: self.layout.positions[leaf]):
            name = analysis.leaf_names[leaf]
            y = self.at.tree.y(self.layout.positions[leaf])
            width = min(painter.width(name, SMALL) + 10, max(self.at.heat.width(), 8 * painter.em))
            box = QRectF(area.right() - width, y - 0.6 * painter.em, width, 1.2 * painter.em)
            if taken <= box.top() and y <= area.bottom():
                painter.fill(box, painter.theme.text, 3)
                painter.text(box.adjusted(4, 0, -4, 0), name, painter.theme.panel, size=SMALL)
                taken = box.bottom()

    def _paint_overview(self, painter: Painter) -> None:
        at = self.at
        tree = at.tree.rect
        layout = self.layout
        zoom = self.state.zoom
        width = round(min(6 * painter.em, tree.width() / 3))
        box = QRectF(tree.left(), tree.top(), width, round(min(8 * painter.em, tree.height() / 3)))
        painter.fill(at.turn(box), painter.theme.panel)
        self.overview = inner = box.adjusted(3, 3, -3, -3)
        whole = replace(at, tree=Axes(inner, (layout.top, layout.floor), (layout.count, 0))).screen_tree
        with painter.clipped(at.turn(box)):
            self._paint_links(painter, Branches.of(layout, whole, thin=True, upright=at.upright))
        shares = Axes(inner, (0, 1), (1, 0))
        seen = QRectF(
            QPointF(shares.x(zoom.left), shares.y(zoom.top)),
            QPointF(shares.x(zoom.right), shares.y(zoom.bottom)),
        )
        painter.fill(at.turn(seen), faded(painter.theme.accent, 0.15))
        painter.outline(at.turn(seen), painter.theme.text)
        painter.outline(at.turn(box), painter.theme.outline)

    def _paint_handle(self, painter: Painter) -> None:
        """The handle waits at the edge when the line is out of view, so that it can always be reached."""
        at = self.at
        theme = painter.theme
        tree = at.tree.rect
        row = at.handle_row
        x = at.tree.x(line_height(self.cut))
        self.line_x = min(max(x, tree.left()), tree.right())
        beyond = 0 if abs(x - self.line_x) <= 1 else 1 if x > self.line_x else -1
        text = self._handle_text(painter, beyond)
        length = 1.8 * painter.em if at.upright else painter.width(text, 12, True) + 1.6 * painter.em
        left = max(row.left() - 4, min(self.line_x - length / 2, row.right() - length))
        self.handle = at.turn(QRectF(left, row.top(), length, row.height()))
        colour = theme.accent if self.grabbed else theme.text
        if not beyond:
            self._continue_line(painter, colour)
        painter.fill(self.handle, colour, self.handle.height() / 2)
        size = 12 if painter.width(text, 12, True) + 6 < self.handle.width() else 10
        painter.text(self.handle, text, theme.panel, CENTRE, size, bold=True)

    def _handle_text(self, painter: Painter, beyond: int) -> str:
        """`beyond` is −1 or 1 if the line is out of view, towards the root or the leaves."""
        cut = self.cut
        text = counted(cut.k, "cluster")
        if self.at.upright:
            arrow = ("", " ▾", " ▴")[beyond]
            fits = painter.width(text + arrow, 10, True) + 6 < self.at.handle_row.height()
            return (text if fits else f"k = {cut.k}") + arrow
        way = WITHOUT_HEIGHT.get(type(cut.criterion), "no exact height")
        if not self.state.playback:  # There the heights that matter are those of the merges.
            text += f" · height {number(line_height(cut))}" if is_level(cut) else f" · {way}"
        return (text, f"{text} ›", f"‹ {text}")[beyond]

    def _continue_line(self, painter: Painter, colour: str) -> None:
        """Through the quality strip and to the handle. Across the tree, the line is an item of its own."""
        at = self.at
        tree = at.tree.rect
        whole = at.quality.united(at.handle_row)
        for start, end in ((whole.top(), tree.top()), (tree.bottom(), whole.bottom())):
            a = at.turn_point(QPointF(self.line_x, start + painter.theme.weight))
            b = at.turn_point(QPointF(self.line_x, end - painter.theme.weight))
            painter.line(a.x(), a.y(), b.x(), b.y(), colour, 2, dashed=not is_level(self.cut))

    # Points are the screen's.

    def on_line(self, point: QPointF) -> bool:
        turned = self.at.turn_point(point)
        near = abs(turned.x() - self.line_x) <= 7 and self.at.tree.rect.adjusted(-8, -6, 8, 6).contains(
            turned
        )
        return near or self.handle.adjusted(-4, -4, 4, 4).contains(point)

    def on_axis(self, point: QPointF) -> bool:
        at = self.at
        return at.quality.united(at.axis).adjusted(-8, 0, 4, 0).contains(at.turn_point(point))

    def on_overview(self, point: QPointF) -> bool:
        return self.overview.contains(self.at.turn_point(point))

    def node_at(self, point: QPointF) -> int | None:
        axes = self.at.tree
        layout = self.layout
        point = self.at.turn_point(point)
        if not axes.rect.top() <= point.y() < axes.rect.bottom():
            return None
        if point.x() <= axes.rect.right():
            return self.branches.node_at(point.x(), point.y())
        place = min(int(axes.y_at(point.y())), layout.count - 1)
        leaf = int(layout.order[place])
        label = self.cut.leaf_labels[leaf]
        if label and isinstance(self.cut, Cut) and point.x() <= self.at.clusters.right():
            return int(self.cut.nodes[label - 1])
        return layout.collapsed_at(place) or leaf

    def hit(self, point: QPointF) -> Hit | None:
        if self.on_axis(point):
            return self._strip.hit(self.at.turn_point(point))
        if self.on_overview(point) or (node := self.node_at(point)) is None:
            return None
        analysis = self.cut.analysis
        tree = analysis.tree
        rows = analysis.leaf_rows[analysis.tree.leaves(node)]
        if node < tree.n:
            return Hit(describe_series(self.cut, int(rows[0])), rows)
        text = f"{len(rows):,} series, joined at height {number(tree.node_heights[node], 4)}"
        text += " from {:,} and {:,}".format(*tree.sizes[tree.children[node - tree.n]])
        if tree.inversions[node - tree.n]:
            text += "\nAn inversion: the merged centre moved, so this merge lies lower than an earlier one."
        names = ", ".join(analysis.data.names[row][:40] for row in rows[:4])
        return Hit(f"{text}\n{names}{', …' if len(rows) > 4 else ''}", rows)
