"""A figure's key: at its side where there is room, and otherwise beneath it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.keys import Pixels, cluster_colours, paint_ramp_key
from explorer.drawing.markers import paint_markers
from explorer.drawing.painter import SMALL, Painter
from explorer.drawing.theme import Theme
from explorer.engine.model.analysis import Partition

LINE = 14
SWATCH = 9
GAP = 10
PALEST = 225
"""A swatch that is lighter is outlined."""
RAMP_LENGTH = 70
WIDEST_ENTRY = 215
LONGEST_NAME = 20
MOST_ENTRIES = 24
FEWEST_ENTRIES = 8
MOST_LINES = 3
"""Of each block of a key that lies beneath."""
NARROW = 520
SIDE_SHARE = 0.28
"""Unless the figure is narrow, a key that takes no more of its width stands at its side."""


@dataclass(frozen=True)
class Swatches:
    title: str
    entries: Sequence[tuple[str, int | None]]
    """Text and colour."""
    shaped: bool = False
    """Whether they stand for points, each with the marker of its place in the list."""

    def first(self, count: int) -> Sequence[tuple[str, int | None]]:
        """So many entries, of which the last counts those that are left out."""
        if len(self.entries) <= count:
            return self.entries
        return [*self.entries[: count - 1], (f"{len(self.entries) - count + 1:,} more", None)]


@dataclass(frozen=True, eq=False)
class Ramp:
    title: str
    colours: Pixels
    low: float
    high: float


Block = Swatches | Ramp


def cluster_swatches(theme: Theme, cut: Partition) -> Swatches:
    colours = cluster_colours(theme, cut).tolist()
    entries = [
        (
            f"{label} {_short(cut.cluster_names[label])}".strip() + f" (n = {cut.sizes[label]:,})",
            colours[label],
        )
        for label in range(1, cut.k + 1)
    ]
    if unassigned := int((cut.leaf_labels == 0).sum()):
        entries.append((f"none (n = {unassigned:,})", colours[0]))
    return Swatches("Cluster", entries)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def paint_legend(painter: Painter, rect: QRectF, blocks: Sequence[Block]) -> QRectF:
    """Paint the key within `rect`, if the figure has one, and give the room that is left."""
    if not (blocks and painter.settings.shows("key")):
        return rect
    columns = _columns(blocks, rect.height())
    indent = min(max(painter.width(block.title, SMALL, True) for block in blocks), rect.width() / 4) + GAP
    rows = [_Row.of(painter, block, rect.width() - indent) for block in blocks]
    share_beside = sum(_column_width(painter, column) for column in columns) / rect.width()
    share_beneath = sum(row.height for row in rows) / max(rect.height(), 1)
    if share_beside <= max(share_beneath, SIDE_SHARE * (rect.width() >= NARROW)):
        return _paint_beside(painter, rect, columns)
    return _paint_beneath(painter, rect, rows, indent)


def _height(blocks: Sequence[Block]) -> float:
    bodies = (RAMP_LENGTH + 6 if isinstance(b, Ramp) else LINE * len(b.first(MOST_ENTRIES)) for b in blocks)
    return sum(LINE + body + GAP for body in bodies)


def _columns(blocks: Sequence[Block], height: float) -> list[list[Block]]:
    most = max(1, min(int(height / LINE) - 2, MOST_ENTRIES))
    columns: list[list[Block]] = [[]]
    for block in blocks:
        short = replace(block, entries=block.first(most)) if isinstance(block, Swatches) else block
        if columns[-1] and _height([*columns[-1], short]) > height + GAP:
            columns.append([])
        columns[-1].append(short)
    return columns


def _column_width(painter: Painter, column: Sequence[Block]) -> float:
    return max(_width(painter, block) for block in column) + GAP


def _paint_beside(painter: Painter, rect: QRectF, columns: Sequence[Sequence[Block]]) -> QRectF:
    widths = [_column_width(painter, column) for column in columns]
    left = rect.right() - sum(widths) + GAP
    for column, width in zip(columns, widths, strict=True):
        top = rect.top() + 4
        for block in column:
            painter.text(QRectF(left, top, width, LINE), block.title, size=SMALL, bold=True)
            if isinstance(block, Ramp):
                bar = QRectF(left, top + LINE + 6, width, RAMP_LENGTH)
                paint_ramp_key(painter, bar, block.colours, block.low, block.high, upright=True)
            else:
                for index in range(len(block.entries)):
                    _paint_entry(painter, left, top + (index + 1) * LINE, block, index)
            top += _height([block])
        left += width
    return rect.adjusted(0, 0, -sum(widths), 0)


@dataclass(frozen=True)
class _Row:
    """A block as it lies beneath a figure, with its entries in columns."""

    block: Block
    height: float
    pitch: float = 0
    across: int = 1

    @classmethod
    def of(cls, painter: Painter, block: Block, width: float) -> "_Row":
        if isinstance(block, Ramp):
            return cls(block, 2 * LINE + 4)
        pitch = _width(painter, Swatches("", block.first(MOST_ENTRIES))) + GAP
        across = max(1, int((width + GAP) / pitch))
        entries = block.first(max(across * MOST_LINES, FEWEST_ENTRIES))
        return cls(
            replace(block, entries=entries), LINE * math.ceil(len(entries) / across) + 4, pitch, across
        )


def _paint_beneath(painter: Painter, rect: QRectF, rows: Sequence[_Row], indent: float) -> QRectF:
    left = rect.left() + indent
    top = rect.bottom()
    for row in reversed(rows):
        top -= row.height
        block = row.block
        painter.text(QRectF(rect.left(), top, indent - 4, LINE), block.title, size=SMALL, bold=True)
        if isinstance(block, Ramp):
            bar = QRectF(left, top + 3, min(2 * RAMP_LENGTH, rect.right() - left - GAP), 2 * LINE)
            paint_ramp_key(painter, bar, block.colours, block.low, block.high)
            continue
        for index in range(len(block.entries)):
            line, place = divmod(index, row.across)
            _paint_entry(painter, left + place * row.pitch, top + line * LINE, block, index)
    return QRectF(rect.left(), rect.top(), rect.width(), top - GAP / 2 - rect.top())


def _width(painter: Painter, block: Block) -> float:
    texts = ["−0.0000"] if isinstance(block, Ramp) else [text for text, _ in block.entries]
    widest = SWATCH + 4 + max((painter.width(text, SMALL) for text in texts), default=0)
    return min(max(widest, painter.width(block.title, SMALL, True)), WIDEST_ENTRY)


def _paint_entry(painter: Painter, left: float, top: float, block: Swatches, index: int) -> None:
    text, colour = block.entries[index]
    swatch = QRectF(left, top + (LINE - SWATCH) / 2, SWATCH, SWATCH)
    if colour is not None and block.shaped:
        paint_markers(painter, swatch.center().x(), swatch.center().y(), QColor(colour), SWATCH - 1, index)
    elif colour is not None:
        painter.fill(swatch, QColor(colour))
        if QColor(colour).lightness() > PALEST:
            painter.outline(swatch, painter.theme.outline, 0.5)
    painter.text(QRectF(left + SWATCH + 4, top, WIDEST_ENTRY - SWATCH - 4, LINE), text, size=SMALL)
