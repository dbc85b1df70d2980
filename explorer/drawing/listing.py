"""A table of words and numbers as a figure: its first rows, for as many as there is room."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from explorer.drawing.base import Drawing
from explorer.drawing.painter import LEFT, RIGHT, SMALL, Painter

MOST_ROWS = 200
"""No page holds more."""
LINE = 1.4
GUTTER = 1.0
WIDEST = 16
"""In ems."""


@dataclass(frozen=True)
class ListedColumn:
    heading: str
    cells: Sequence[str]
    """Of the first rows, up to `MOST_ROWS`."""
    numeric: bool = False


@dataclass
class Listing(Drawing):
    columns: Sequence[ListedColumn]
    length: int
    """Of the whole table."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        """Columns that do not fit are left out, and counted like the rows."""
        line = LINE * painter.em
        count = max(min(int(rect.height() / line) - 2, len(self.columns[0].cells)), 0)
        left = rect.left()
        drawn = 0
        for column in self.columns:
            widths = [painter.width(cell, SMALL) for cell in column.cells[:count]]
            width = min(max([painter.width(column.heading, SMALL, True), *widths]) + 2, WIDEST * painter.em)
            if left + width > rect.right():
                break
            side = RIGHT if column.numeric else LEFT
            for row, text in enumerate([column.heading, *column.cells[:count]]):
                cell = QRectF(left, rect.top() + row * line, width, line)
                painter.text(cell, text, align=side, size=SMALL, bold=row == 0)
            left += width + GUTTER * painter.em
            drawn += 1
        foot = rect.top() + (count + 1) * line
        for y in (rect.top() + line, foot):
            painter.line(rect.left(), y, left - GUTTER * painter.em, y, painter.theme.outline)
        shares = (count, self.length, "rows"), (drawn, len(self.columns), "columns")
        cut_short = [f"{shown:,} of {whole:,} {what}" for shown, whole, what in shares if shown < whole]
        if cut_short:
            note = f"The first {' and '.join(cut_short)}"
            painter.text(QRectF(rect.left(), foot, rect.width(), line), note, painter.theme.muted, size=SMALL)
