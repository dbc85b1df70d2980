"""The dendrogram with all that surrounds it."""

from dataclasses import dataclass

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
from explorer.engine.summaries.tree_layout import distinct, layout_of

WITHOUT_HEIGHT = {Dynamic: "dynamic cut", ByNodes: "by hand"}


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

    def regions(self, rect: QRectF, theme: Theme, figure: bool = False) -> Regions:
        state = self.state
        analysis = self.cut.analysis
        heat = state.display.heat and analysis.prepared.scaled is not None
        return share_out(
            rect,
            theme,
            analysis,
            state.zoom,
            len(state.display.strips_of(analysis.data)) + bool(state.flat),
            heat,
            figure,
        )

    def paint(self, painter: Painter, rect: QRectF) -> None:
        state = self.state
        cut = self.cut
        theme = painter.theme
        analysis = self.cut.analysis
        self.at = at = self.regions(rect, theme, painter.figure)
        self.branches = Branches.of(layout_of(analysis), at.tree)
        marked = [
            (self._leaf_marks(rows), strength)
            for rows, strength in ((state.selection, 1.0), (state.hover, 0.6))
            if len(rows)
        ]
        rows_area = at.tree.rect.united(at.clusters).united(at.heat).united(at.names)
        with painter.clipped(rows_area):
            for leaves, strength in marked:
                boxes = self._row_boxes(leaves, rows_area)
                painter.rects(boxes, blend(theme.panel, theme.tint, strength))
                boxes[:, ::2] = at.tree.rect.right() + 1, 3
                painter.rects(boxes, theme.text)
        with painter.clipped(at.tree.rect.adjusted(-1, 0, 2, 0)):
            ghost = ("below" if analysis.linkage.divisive else "above") if state.playback else ""
            self.branches.paint(
                painter, cut.leaf_labels, colours_of(cut), cut if isinstance(cut, Cut) else None, ghost
            )
            for leaves, strength in marked:
                self.branches.highlight(painter, leaves, faded(theme.text, 0.6 * strength))
        self.leaves.paint(painter, at, cut, state.flat)
        if not at.names.width() and 0 < len(state.selection) <= 12:
            self._tag(painter, state.selection, rows_area)
        self.quality.paint(
            painter, at.quality, at.tree, layout_of(analysis).levels, cut.k if is_level(cut) else 0
        )
        axis = Axes(at.quality, at.tree.x_range, (0, 1))
        painter.cached(("heights", axis.x_range), at.axis.adjusted(-8, 0, 8, 0), axis.x_axis)
        beside_axis = QRectF(at.legend.left(), at.axis.top() + 3, at.legend.width(), 1.1 * painter.em)
        painter.text(beside_axis, "height", theme.muted, size=SMALL)
        self.overview = QRectF()
        if state.zoom != Zoom() and not painter.figure:
            self._paint_overview(painter)
        self._paint_handle(painter)

    def _leaf_marks(self, rows: Ints) -> Ints:
        marks = np.zeros(self.cut.analysis.tree.n + 1, np.int64)
        marks[self.cut.analysis.leaves[rows]] = 1
        return marks[:-1]

    def _row_boxes(self, leaves: Ints, rect: QRectF) -> Floats:
        """A box across `rect` for each stretch of marked leaves."""
        runs = layout_of(self.cut.analysis).runs(leaves)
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
        for leaf in sorted(leaves.tolist(), key=lambda leaf: layout_of(analysis).positions[leaf]):
            name = analysis.leaf_names[leaf]
            y = self.at.tree.y(layout_of(analysis).positions[leaf])
            width = min(painter.width(name, SMALL) + 10, max(self.at.heat.width(), 8 * painter.em))
            box = QRectF(area.right() - width, y - 0.6 * painter.em, width, 1.2 * painter.em)
            if taken <= box.top() and y <= area.bottom():
                painter.fill(box, painter.theme.text, 3)
                painter.text(box.adjusted(4, 0, -4, 0), name, painter.theme.panel, size=SMALL)
                taken = box.bottom()

    def _paint_overview(self, painter: Painter) -> None:
        tree = self.at.tree.rect
        layout = layout_of(self.cut.analysis)
        zoom = self.state.zoom
        box = QRectF(
            tree.left(),
            tree.top(),
            round(min(6 * painter.em, tree.width() / 4)),
            round(min(8 * painter.em, tree.height() / 3)),
        )
        painter.fill(box, painter.theme.panel)
        self.overview = inner = box.adjusted(3, 3, -3, -3)
        whole = Axes(inner, (layout.top, layout.floor), (layout.tree.n, 0))
        with painter.clipped(box):
            Branches.of(layout, whole, thin=True).paint(painter, self.cut.leaf_labels, colours_of(self.cut))
        shares = Axes(inner, (0, 1), (1, 0))
        seen = QRectF(
            QPointF(shares.x(zoom.left), shares.y(zoom.top)),
            QPointF(shares.x(zoom.right), shares.y(zoom.bottom)),
        )
        painter.fill(seen, faded(painter.theme.accent, 0.15))
        painter.outline(seen, painter.theme.text)
        painter.outline(box, painter.theme.outline)

    def _paint_handle(self, painter: Painter) -> None:
        """The handle waits at the edge when the line is out of view, so that it can always be reached."""
        at = self.at
        cut = self.cut
        theme = painter.theme
        height = line_height(cut)
        tree = at.tree.rect
        x = at.tree.x(height)
        way = WITHOUT_HEIGHT.get(type(cut.criterion), "no exact height")
        text = f"{counted(cut.k, 'cluster')} · " + (f"height {number(height)}" if is_level(cut) else way)
        text = f"‹ {text}" if x < tree.left() - 1 else f"{text} ›" if x > tree.right() + 1 else text
        self.line_x = x = min(max(x, tree.left()), tree.right())
        width = painter.width(text, 12, True) + 1.6 * painter.em
        row = at.handle_row
        self.handle = QRectF(
            max(row.left() - 4, min(x - width / 2, row.right() - width)), row.top(), width, row.height()
        )
        colour = theme.accent if self.grabbed else theme.text
        if painter.figure:  # On screen the line is an item of its own.
            painter.line(x, row.bottom(), x, at.quality.bottom(), colour, 1.5, dashed=not is_level(cut))
        painter.fill(self.handle, colour, row.height() / 2)
        painter.text(self.handle, text, theme.panel, CENTRE, 12, bold=True)

    def on_line(self, point: QPointF) -> bool:
        near = abs(point.x() - self.line_x) <= 7 and self.at.tree.rect.adjusted(-8, -12, 8, 0).contains(point)
        return near or self.handle.adjusted(-4, -4, 4, 4).contains(point)

    def on_axis(self, point: QPointF) -> bool:
        return self.at.quality.united(self.at.axis).adjusted(-8, 0, 4, 0).contains(point)

    def node_at(self, point: QPointF) -> int | None:
        at = self.at.tree
        tree = self.cut.analysis.tree
        if not at.rect.top() <= point.y() < at.rect.bottom():
            return None
        if point.x() <= at.rect.right():
            return self.branches.node_at(point.x(), point.y())
        leaf = int(tree.order[min(int(at.y_at(point.y())), tree.n - 1)])
        label = self.cut.leaf_labels[leaf]
        if label and isinstance(self.cut, Cut) and point.x() <= self.at.clusters.right():
            return int(self.cut.nodes[label - 1])
        return leaf

    def hit(self, point: QPointF) -> Hit | None:
        if self.on_axis(point):
            return self.quality.mark_at(point) or Hit(self.quality.describe(point.x()))
        if self.overview.contains(point) or (node := self.node_at(point)) is None:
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
