"""Where the cards go."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

SMALLEST = 165, 120
"""Width and height of a card, in pixels of ordinary type. Cards that would be smaller scroll instead."""
LETTERING = 60
"""The height that a card's heading, names and axis take."""


@dataclass(frozen=True)
class CardGrid:
    rect: QRectF
    count: int
    columns: int
    height: float
    """Of one card."""
    scroll: float

    @classmethod
    def of(
        cls, rect: QRectF, count: int, scale: float, scroll: float = 0, scrolls: bool = True
    ) -> "CardGrid":
        count = max(count, 1)
        most = max(1, int(rect.width() / (SMALLEST[0] * scale))) if scrolls else count

        def roominess(columns: int) -> float:
            chart_height = rect.height() / math.ceil(count / columns) - LETTERING * scale
            return min(rect.width() / columns / 2.2, chart_height)

        columns = max(range(1, min(most, count) + 1), key=roominess)
        rows = math.ceil(count / columns)
        height = max(rect.height() / rows, min(SMALLEST[1] * scale, rect.height()) if scrolls else 1)
        return cls(rect, count, columns, height, min(scroll, max(rows * height - rect.height(), 0)))

    @property
    def overflow(self) -> int:
        return max(0, round(math.ceil(self.count / self.columns) * self.height - self.rect.height()))

    @property
    def visible(self) -> range:
        first = int(self.scroll / self.height)
        last = math.ceil((self.scroll + self.rect.height() - 1) / self.height)
        return range(first * self.columns, min(last * self.columns, self.count))

    def cell(self, index: int) -> QRectF:
        (line, place) = divmod(index, self.columns)
        width = self.rect.width() / self.columns
        top = self.rect.top() + line * self.height - self.scroll
        return QRectF(QRectF(self.rect.left() + place * width, top, width, self.height).toRect())

    def index_at(self, point: QPointF) -> int | None:
        return next((index for index in self.visible if self.cell(index).contains(point)), None)
