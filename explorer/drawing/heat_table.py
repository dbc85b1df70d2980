"""A table of numbers, each on a shade that shows its size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, RIGHT, SMALL, Painter, blend
from explorer.engine.core.arrays import Floats

Heading = str | tuple[int, int]
"""Text, or a cluster's number and its place in the palette."""


@dataclass
class HeatTable(Drawing):
    title: str
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    shades: Floats
    """From 0 to 1."""
    text: Callable[[int, int], str]
    describe: Callable[[int, int], Hit]
    current: tuple[int, int] | None = None

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        painter.text(
            QRectF(rect.left() + 10, rect.top(), rect.width() - 16, 1.8 * painter.em),
            self.title,
            size=12,
            bold=True,
        )
        widest = max(
            (painter.width(each, SMALL) if isinstance(each, str) else 2 * painter.em for each in self.rows),
            default=0,
        )
        body = rect.adjusted(min(widest, rect.width() / 3) + 16, 3.4 * painter.em, -10, -6)
        width = min(body.width() / max(len(self.columns), 1), 7 * painter.em)
        height = min(body.height() / max(len(self.rows), 1), 2.6 * painter.em)
        self._cell = first = QRectF(body.left(), body.top(), width, height)
        for index in range(0, len(self.rows), int(0.9 * painter.em / max(height, 0.1)) + 1):
            box = QRectF(
                rect.left() + 8, first.top() + index * height, first.left() - rect.left() - 14, height
            )
            self._heading(painter, box, self.rows[index], True, height)
        for index in range(0, len(self.columns), int(1.2 * painter.em / max(width, 0.1)) + 1):
            box = QRectF(
                first.left() + index * width, first.top() - 1.6 * painter.em, width, 1.5 * painter.em
            )
            self._heading(painter, box, self.columns[index], False, width)
        painter.fill(
            QRectF(first.left(), first.top(), width * len(self.columns), height * len(self.rows)),
            blend(theme.panel, theme.window, 0.6),
        )
        for line, place in zip(*(each.tolist() for each in (self.shades > 0).nonzero()), strict=True):
            cell = first.translated(place * width, line * height)
            colour = blend(theme.tint, theme.accent, self.shades[line, place])
            painter.fill(cell.adjusted(0, 0, -1, -1) if min(width, height) > 6 else cell, colour)
            if height >= 0.85 * painter.em and painter.width(text := self.text(line, place), SMALL) <= width:
                painter.text(cell, text, painter.on(colour), CENTRE, SMALL)
        if self.current:
            painter.outline(
                first.translated(self.current[1] * width, self.current[0] * height), theme.text, 2
            )

    @staticmethod
    def _heading(painter: Painter, box: QRectF, heading: Heading, beside: bool, room: float) -> None:
        if isinstance(heading, str):
            painter.text(box, heading, painter.theme.muted, RIGHT if beside else CENTRE, SMALL)
            return
        centre = QPointF(box.right() - 0.7 * painter.em, box.center().y()) if beside else box.center()
        if room >= 1.6 * painter.em:
            painter.badge(centre, str(heading[0]), painter.theme.cluster(heading[1]))
        else:
            painter.text(
                QRectF(centre.x() - 20, box.top(), 40, box.height()),
                str(heading[0]),
                painter.theme.muted,
                CENTRE,
                10,
            )

    def hit(self, point: QPointF) -> Hit | None:
        cell = self._cell
        if cell.isEmpty():
            return None
        line = int((point.y() - cell.top()) // cell.height())
        place = int((point.x() - cell.left()) // cell.width())
        return (
            self.describe(line, place)
            if 0 <= line < len(self.rows) and 0 <= place < len(self.columns)
            else None
        )
