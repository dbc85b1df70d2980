"""The axis under a table whose columns have names: each name is given, on end if need be."""

from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.painter import RIGHT, SMALL, Painter, text_width
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.summaries.columns import times_of
from explorer.engine.summaries.ticks import calendar_marks

SMALLEST_TYPE = 7
LONGEST_NAME = 110
GAP = 8


def upright_height(curves: Curves, width: float) -> float:
    """The room that the names need on end. It is 0 for times, and where they fit level or not at all."""
    axis = curves.axis
    if not axis or axis.times is not None or calendar_marks(axis):
        return 0
    pitch = width / len(axis)
    if pitch < SMALLEST_TYPE:
        return 0
    longest = max(text_width(label, _type_size(pitch)) for label in axis.labels)
    return 0 if longest + GAP < pitch else min(longest, LONGEST_NAME) + 2


def _type_size(pitch: float) -> int:
    return min(max(int(pitch), SMALLEST_TYPE), SMALL)


def paint_column_axis(painter: Painter, axes: Axes, curves: Curves, width: float) -> None:
    """`width` is what `upright_height` was given."""
    height = upright_height(curves, width)
    if not (height and curves.axis):
        axes.time_axis(painter, curves)
        return
    axes.x_axis(painter, [])
    size = _type_size(min(width, axes.rect.width()) / len(curves.axis)) / painter.theme.scale
    for x, label in zip(axes.x(times_of(curves)).tolist(), curves.axis.labels, strict=True):
        box = QRectF(x - size, axes.rect.bottom() + 3, 2 * size, height)
        painter.upright(box, label, align=RIGHT, size=size)
