"""The heat map of a figure, with the time axis or the columns' names beneath it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.framing import AXIS_TITLE, LINE
from explorer.drawing.legend import Ramp
from explorer.drawing.painter import CENTRE, RIGHT, SMALL, Painter, gradient
from explorer.engine.summaries.columns import times_of
from explorer.engine.summaries.strips import Heat
from explorer.engine.summaries.ticks import calendar_marks

MOST_ROWS = 4000
LEAST_NAMED_COLUMN = 7
LEAST_BORDERED = 9
LONGEST_NAME = 110


@dataclass(frozen=True, eq=False)
class HeatPanel:
    heat: Heat
    time_title: str
    value_title: str

    def ramp(self, painter: Painter) -> Ramp:
        return Ramp(self.value_title, gradient(painter.theme.ramp), self.heat.low, self.heat.high)

    def foot(self, painter: Painter, width: float) -> float:
        """The room that the axis needs under a map of about this width."""
        return self._names_height(painter, width) + LINE * bool(self.time_title) + 4

    def _names_height(self, painter: Painter, width: float) -> float:
        """More than a line where the columns have names, and each can have its own if they stand upright."""
        axis = self.heat.curves.axis
        if (
            not axis
            or axis.times is not None
            or calendar_marks(axis)
            or width / len(axis) < LEAST_NAMED_COLUMN
        ):
            return LINE
        longest = max(painter.width(label, SMALL) for label in axis.labels)
        return LINE if longest + 8 < width / len(axis) else min(longest, LONGEST_NAME) + 1

    def paint(self, painter: Painter, rect: QRectF, places: range, planned_width: float) -> None:
        """`planned_width` is what `foot` was given."""
        shades = self.heat.image(places.start, places.stop, min(len(places), MOST_ROWS))
        times = times_of(self.heat.curves)
        painter.image(rect, gradient(painter.theme.ramp)[shades])
        if painter.settings.shows("grid"):
            _paint_borders(painter, rect, len(places), shades.shape[1])
        axes = Axes(rect, self.heat.span, (0, 1))
        height = self._names_height(painter, planned_width)
        if height == LINE or self.heat.curves.axis is None:
            axes.time_axis(painter, self.heat.curves)
        else:
            size = np.clip(int(rect.width() / len(times)), LEAST_NAMED_COLUMN, SMALL)
            for x, label in zip(axes.x(times).tolist(), self.heat.curves.axis.labels, strict=True):
                painter.upright(
                    QRectF(x - LINE, rect.bottom() + 3, 2 * LINE, height), label, align=RIGHT, size=size
                )
        title = QRectF(rect.left(), rect.bottom() + height + 4, rect.width(), LINE)
        painter.text(title, self.time_title, align=CENTRE, size=AXIS_TITLE)


def _paint_borders(painter: Painter, rect: QRectF, rows: int, columns: int) -> None:
    """Between cells that are large enough to be read one by one."""
    if min(rect.height() / rows, rect.width() / columns) >= LEAST_BORDERED:
        level = [(rect.left(), y, rect.right(), y) for y in np.linspace(rect.top(), rect.bottom(), rows + 1)]
        plumb = [
            (x, rect.top(), x, rect.bottom()) for x in np.linspace(rect.left(), rect.right(), columns + 1)
        ]
        painter.segments(level + plumb, painter.theme.panel, 0.5)
