"""The strip under the tree: how good the cut is at each height, and where each rule would cut."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Hit
from explorer.drawing.painter import SMALL, Painter, blend
from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, number, rating
from explorer.engine.model.analysis import Analysis
from explorer.engine.validity import INDICES, RULES
from explorer.engine.validity.statistics import K_LIMIT


@dataclass
class Quality:
    title: str = ""
    values: Floats = field(default_factory=lambda: np.zeros(0))
    """By k."""
    picks: Mapping[str, int] = field(default_factory=dict)
    """By the rule's label."""

    def paint(self, painter: Painter, rect: QRectF, tree: Axes, levels: Floats, k: int) -> None:
        """A cut between `levels[k]` and `levels[k - 1]` gives k clusters."""
        theme = painter.theme
        line = 1.05 * painter.em
        self._edges = edges = np.clip(tree.x(levels), rect.left() - 9, rect.right() + 9)
        self._marks: list[tuple[QRectF, int, str]] = []
        counts = np.flatnonzero(np.isfinite(self.values))
        painter.fill(rect, blend(theme.panel, theme.window, 0.6))
        with painter.clipped(rect):
            if len(counts):
                values = self.values[counts]
                low = min(values.min(), 0)
                high = max(values.max(), 0)
                axes = Axes(rect.adjusted(0, min(2.3 * line, rect.height() / 2), 0, 0), (0, 1), (low, high))
                lefts = edges[counts - 1]
                widths = edges[counts] - edges[counts - 1]
                widths = np.where(widths > 5, widths - 1, np.maximum(widths, 1))
                bars = np.column_stack([lefts, axes.y(values), widths, axes.y(0.0) - axes.y(values)])
                painter.rects(bars, theme.outline)
                painter.rects(bars[counts == k], blend(theme.accent, theme.panel, 0.35))
            value = (
                f": {(rating if 0.01 < abs(self.values[k]) < 1 else number)(self.values[k])}"
                if k in counts
                else ""
            )
            title = QRectF(rect.left() + 5, rect.top() + 1, painter.width(self.title + value, SMALL), line)
            painter.text(title, self.title + value, theme.muted, size=SMALL)
            self._paint_marks(painter, rect, title, line)

    def _paint_marks(self, painter: Painter, rect: QRectF, title: QRectF, line: float) -> None:
        """Rules that agree share one mark. Its label takes the first place that is free, or is left to the tip."""
        taken = [title]
        spots = []
        for k in sorted(set(self.picks.values())):
            x = (self._edges[k - 1] + self._edges[k]) / 2
            if rect.left() <= x <= rect.right():
                spots.append((x, k, [rule for rule, pick in self.picks.items() if pick == k]))
                taken.append(QRectF(x - 5, rect.top() + line + 1, 10, line))
        for (x, k, rules), spot in zip(spots, taken[1:], strict=True):
            top = spot.center().y() - 4
            painter.polygon([x - 4.5, x + 4.5, x], [top, top, top + 8], painter.theme.accent)
            area = spot
            for text in (
                f"k = {k}: {', '.join(rules)}",
                f"k = {k}" + f": {len(rules)} rules" * (len(rules) > 1),
                f"k = {k}",
                str(k),
            ):
                width = painter.width(text, SMALL)
                places = (
                    QRectF(x + 7, spot.top(), width, line),
                    QRectF(x - 7 - width, spot.top(), width, line),
                    QRectF(min(x - width / 2, rect.right() - width - 2), title.top(), width, line),
                )
                free = [
                    p
                    for p in places
                    if rect.contains(p) and not any(p.adjusted(-1, 1, 1, -1).intersects(t) for t in taken)
                ]
                if free:
                    painter.text(free[0], text, painter.theme.accent, size=SMALL)
                    taken.append(free[0].adjusted(-3, 0, 3, 0))
                    area = spot.united(free[0]) if free[0].top() == spot.top() else spot
                    break
            self._marks.append((area.adjusted(-2, -2, 2, 2), k, ", ".join(rules)))

    def mark_at(self, point: QPointF) -> Hit | None:
        for area, k, rules in self._marks:
            if area.contains(point):
                return Hit(f"Click for {counted(k, 'cluster')}, the choice of: {rules}", value=k)
        return None

    def describe(self, x: float) -> str:
        k = int(np.searchsorted(self._edges, x))
        known = k < len(self.values) and np.isfinite(self.values[k])
        return (
            f"{counted(k, 'cluster')}. {self.title}: {number(self.values[k])}"
            if known
            else "Click to cut here"
        )


SILHOUETTE = "Mean silhouette"


def qualities_for(analysis: Analysis, index: str, progress: Progress) -> Iterator[Quality]:
    """The curve with the quick rules first, and then with each slow rule."""
    values = analysis.evidence.curve(index, K_LIMIT, progress) if analysis.tree.n > 2 else Quality().values
    quality = Quality(SILHOUETTE if index == "Silhouette" else INDICES[index].label, values)
    for rule in RULES.values():
        if not rule.quick:
            yield quality
        if (k := analysis.evidence.pick(rule.key, progress)) is not None:
            quality = replace(quality, picks={**quality.picks, rule.label: k})
    yield quality
