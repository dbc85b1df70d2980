"""A table as coloured cells, with borders and numbers where they are large enough to be read one by one."""

import math

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.keys import Pixels
from explorer.drawing.painter import CENTRE, Painter
from explorer.engine.core.arrays import Floats

LEAST_BORDERED = 9
MOST_NUMBERED = 625
NUMBER_SIZE = 9
DIGITS = 3
"""Of the largest number. The others have as many decimals as it has."""


def paint_borders(painter: Painter, rect: QRectF, rows: int, columns: int) -> None:
    if min(rect.height() / rows, rect.width() / columns) >= LEAST_BORDERED:
        level = [(rect.left(), y, rect.right(), y) for y in np.linspace(rect.top(), rect.bottom(), rows + 1)]
        plumb = [
            (x, rect.top(), x, rect.bottom()) for x in np.linspace(rect.left(), rect.right(), columns + 1)
        ]
        painter.segments(level + plumb, painter.theme.panel, 0.5)


def paint_numbers(painter: Painter, rect: QRectF, values: Floats, colours: Pixels) -> None:
    """In all the cells, or in none if any would not fit."""
    rows, columns = values.shape
    first = QRectF(rect.left(), rect.top(), rect.width() / columns, rect.height() / rows)
    if values.size > MOST_NUMBERED or first.height() < NUMBER_SIZE * painter.theme.scale + 1:
        return
    texts = _spelled(values.ravel())
    if max(painter.width(text, NUMBER_SIZE) for text in texts) + 2 > first.width():
        return
    for (row, column), text in zip(np.ndindex(rows, columns), texts, strict=True):
        cell = first.translated(column * first.width(), row * first.height())
        painter.text(cell, text, painter.on(QColor(int(colours[row, column]))), CENTRE, NUMBER_SIZE)


def _spelled(values: Floats) -> list[str]:
    whole = (values == np.rint(values)).all()
    decimals = 0 if whole else max(DIGITS - 1 - math.floor(math.log10(np.abs(values).max())), 0)
    return [f"{value:z.{decimals}f}".replace("-", "−") for value in values.tolist()]
