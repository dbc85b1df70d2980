"""Other groupings, one under another: what each groups on, its tree and its typical curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, SMALL, Painter
from explorer.engine.core.text import counted
from explorer.engine.insight.groupings import MOST_GROUPINGS
from explorer.engine.model.spec import Spec
from explorer.engine.summaries.thumbnails import Thumbnail

GAP = 8


@dataclass
class GroupingList(Drawing):
    thumbnails: Sequence[Thumbnail]
    current: Spec

    def paint(self, painter: Painter, rect: QRectF) -> None:
        height = min(rect.height() / MOST_GROUPINGS, 10 * painter.em)
        first = QRectF(rect.left() + GAP, rect.top() + 2, rect.width() - 2 * GAP, height - GAP)
        self._boxes = [first.translated(0, place * height) for place in range(len(self.thumbnails))]
        for thumbnail, box in zip(self.thumbnails, self._boxes, strict=True):
            self._paint_row(painter, box, thumbnail)

    def _paint_row(self, painter: Painter, box: QRectF, thumbnail: Thumbnail) -> None:
        theme = painter.theme
        in_use = thumbnail.spec.same_merges(self.current)
        painter.fill(box, theme.accent if in_use else theme.border, 6)
        painter.fill(box.adjusted(1, 1, -1, -1), theme.tint if in_use else theme.panel, 5)
        inner = box.adjusted(GAP + 2, GAP / 2 + 2, -GAP, -GAP / 2 - 2)
        words = QRectF(
            inner.left(), inner.top(), min(15.5 * painter.em, 0.42 * inner.width()), inner.height()
        )
        rest = inner.adjusted(words.width() + GAP, 0, 0, 0)
        tree = QRectF(
            rest.left(), rest.top(), rest.width() * (0.24 if thumbnail.typical else 1), rest.height()
        )
        _paint_words(painter, words, thumbnail, in_use)
        _paint_tree(painter, tree, thumbnail)
        _paint_curves(painter, rest.adjusted(tree.width() + 2 * GAP, 0, 0, 0), thumbnail)

    def hit(self, point: QPointF) -> Hit | None:
        for thumbnail, box in zip(self.thumbnails, self._boxes, strict=True):
            if box.contains(point):
                tip = f"{thumbnail.aspect.name}: {thumbnail.spec.summary}\nClick to use this grouping"
                return Hit(tip, value=thumbnail.aspect.changes)
        return None


def _paint_words(painter: Painter, rect: QRectF, thumbnail: Thumbnail, in_use: bool) -> None:
    found = " · ".join(filter(None, [counted(thumbnail.k, "cluster"), thumbnail.verdict]))
    lines = [(thumbnail.aspect.meaning, painter.theme.muted), (found, painter.theme.text)]
    if not np.isnan(thumbnail.agreement):
        lines.append((f"Agreement with classes {thumbnail.agreement:z.2f}", painter.theme.text))
    height = min(1.4 * painter.em, rect.height() / (len(lines) + 1))
    line = QRectF(rect.left(), rect.center().y() - height * (len(lines) + 1) / 2, rect.width(), height)
    painter.text(line, thumbnail.aspect.name + (" (in use)" if in_use else ""), bold=True)
    for place, (text, colour) in enumerate(lines, start=1):
        painter.text(line.translated(0, place * height), text, colour, size=SMALL)


def _paint_tree(painter: Painter, rect: QRectF, thumbnail: Thumbnail) -> None:
    """The root is on the left."""
    ends = thumbnail.lines * np.tile([-rect.width(), rect.height()], 2) + np.tile(
        [rect.right(), rect.top()], 2
    )
    for colour in np.unique(thumbnail.line_colours).tolist():
        painter.segments(ends[thumbnail.line_colours == colour], painter.theme.cluster(colour))


def _paint_curves(painter: Painter, rect: QRectF, thumbnail: Thumbnail) -> None:
    """Side by side on one scale, each over its cluster's size."""
    width = rect.width() / max(len(thumbnail.typical), 3)
    height = rect.height() - 1.2 * painter.em
    for place, (colour, size, shares) in enumerate(thumbnail.typical):
        left = rect.left() + place * width
        x = np.linspace(left, left + width - GAP, len(shares))
        painter.curve(x, rect.top() + (1 - shares) * height, painter.theme.cluster(colour), 1.2)
        under = QRectF(left, rect.top() + height, width - GAP, 1.2 * painter.em)
        painter.text(under, f"{size:,}", painter.theme.muted, CENTRE, SMALL)
