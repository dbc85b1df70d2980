"""The strip along the heights: how good the cut is at each, and the one that is recommended."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Hit
from explorer.drawing.dendrogram.regions import Regions
from explorer.drawing.painter import CENTRE, SMALL, Painter, blend
from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, number
from explorer.engine.model.analysis import Analysis
from explorer.engine.validity import INDICES
from explorer.engine.validity.statistics import K_LIMIT


@dataclass
class Quality:
    title: str = ""
    values: Floats = field(default_factory=lambda: np.zeros(0))
    """By k."""
    recommended: int = 0
    reason: str = ""
    doubtful: bool = False
    """Whether no groups were found, so that the cut is only for those who need one."""

    def paint(self, painter: Painter, at: Regions, levels: Floats, k: int) -> None:
        """A cut between `levels[k]` and `levels[k - 1]` gives k clusters."""
        theme = painter.theme
        rect = at.quality
        self._edges = edges = np.clip(at.tree.x(levels), rect.left(), rect.right())
        counts = np.flatnonzero(np.isfinite(self.values))
        if not len(counts):
            return
        painter.fill(at.turn(rect), blend(theme.panel, theme.window, 0.6))
        values = self.values[counts]
        limits = min(values.min(), 0), max(values.max(), 0)
        words = self._words(painter, at).height() + 2
        if at.upright:
            axes = Axes(rect.adjusted(0, 0, 0, -words), (0, 1), limits[::-1])
        else:
            axes = Axes(rect.adjusted(0, words, 0, 0), (0, 1), limits)
        widths = edges[counts] - edges[counts - 1]
        drawn = np.where(widths > 5, widths - 1, np.maximum(widths, widths > 0))
        bars = np.column_stack([edges[counts - 1], axes.y(values), drawn, axes.y(0.0) - axes.y(values)])
        painter.rects(at.turn_rows(bars[widths > 0]), theme.outline)
        painter.rects(at.turn_rows(bars[counts == k]), blend(theme.accent, theme.panel, 0.35))

    def paint_words(self, painter: Painter, at: Regions) -> None:
        """Each on a ground of its own, so that the cut line passes behind it."""
        theme = painter.theme
        row = self._words(painter, at)
        self.mark = self._place_mark(painter, row)
        if self.title:
            self._paint_title(painter, at, row)
        if not self.mark.isEmpty():
            x = self._middle
            y = row.top() if at.upright else row.bottom()
            xs = [x - 4, x + 4, x]
            ys = [y, y, y - 5 if at.upright else y + 5]
            colour = theme.muted if self.doubtful else theme.accent
            painter.polygon(*((ys, xs) if at.upright else (xs, ys)), colour)
            painter.fill(at.turn(self.mark), colour, 3)
            at.write(painter, self.mark, self._advice, theme.panel, CENTRE)

    def _paint_title(self, painter: Painter, at: Regions, row: QRectF) -> None:
        """At whichever end the mark leaves free."""
        theme = painter.theme
        for text in (f"{self.title} by height", self.title):
            width = painter.width(text, SMALL) + 8
            for left in (row.left(), row.right() - width):
                title = QRectF(left, row.top(), width, row.height())
                if width < row.width() and not title.intersects(self.mark):
                    painter.fill(at.turn(title), blend(theme.panel, theme.window, 0.6))
                    at.write(painter, title, text, theme.muted, CENTRE)
                    return

    @property
    def _advice(self) -> str:
        if self.doubtful and self.recommended > 1:
            return f"{self.recommended:,} if you must cut"
        return f"{self.recommended:,} recommended"

    @property
    def _middle(self) -> float:
        return float(self._edges[self.recommended - 1 : self.recommended + 1].mean())

    def _place_mark(self, painter: Painter, row: QRectF) -> QRectF:
        if not self.recommended or not row.left() < self._middle < row.right():
            return QRectF()
        width = painter.width(self._advice, SMALL) + 10
        left = max(min(self._middle - width / 2, row.right() + 4 - width), row.left() - 4)
        return QRectF(round(left), row.top(), round(width), row.height())

    @staticmethod
    def _words(painter: Painter, at: Regions) -> QRectF:
        """The edge of the strip that faces the tree."""
        rect = at.quality
        line = round(1.25 * painter.em)
        return QRectF(rect.left(), rect.bottom() - line if at.upright else rect.top(), rect.width(), line)

    def hit(self, point: QPointF) -> Hit:
        if self.mark.contains(point):
            return Hit(f"{self.reason}\nClick to cut there.", value=self.recommended)
        k = int(np.searchsorted(self._edges, point.x()))
        if k < len(self.values) and np.isfinite(self.values[k]):
            return Hit(f"Click for {counted(k, 'cluster')}.\n{self.title}: {number(self.values[k])}")
        return Hit("Click to cut here.")


def quality_of(analysis: Analysis, index: str, values: Floats) -> Quality:
    advice = analysis.recommendation
    return Quality(INDICES[index].label, values, advice.k, advice.reason)


def quality_for(analysis: Analysis, index: str, progress: Progress) -> Quality:
    values = analysis.evidence.curve(index, K_LIMIT, progress) if analysis.tree.n > 2 else Quality().values
    return quality_of(analysis, index, values)
