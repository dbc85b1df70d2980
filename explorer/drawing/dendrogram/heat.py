"""The series beside their leaves: as heat with its axis and key, or as small curves where there is room."""

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes, round_ticks
from explorer.drawing.dendrogram.regions import LINE_ROW, NAME_ROW, Regions
from explorer.drawing.keys import paint_ramp_key
from explorer.drawing.painter import RIGHT, SMALL, Painter, gradient
from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import token
from explorer.engine.core.text import number
from explorer.engine.summaries.strips import Heat
from explorer.engine.summaries.ticks import axis_ticks

SHORTEST_AXIS = 3.5
"""In ems."""


def paint_heat(painter: Painter, at: Regions, heat: Heat) -> None:
    last, first = at.tree.y_range
    rect = at.turn(at.heat)

    def paint(painter: Painter) -> None:
        pixels = gradient(painter.theme.ramp)[heat.image(first, last, round(at.heat.height()))]
        painter.image(rect, pixels.T if at.upright else pixels)

    painter.cached((token(heat), first, last, at.upright), rect, paint)


def has_room_for_curves(painter: Painter, at: Regions) -> bool:
    return not at.upright and at.row_height >= LINE_ROW * painter.theme.scale


def paint_curves(painter: Painter, at: Regions, heat: Heat, places: range, colours: Ints) -> None:
    """`colours` are those of the leaves at `places`."""
    lines = heat.sparklines(places.start, places.stop)
    half = at.heat.width() / lines.shape[1] / 2
    x = np.linspace(at.heat.left() + half, at.heat.right() - half, lines.shape[1])
    swing = min(0.8 * at.row_height, 3 * painter.em)
    for place, line, colour in zip(places, lines, colours.tolist(), strict=True):
        painter.curve(x, at.tree.y(place + 0.5) - line * swing, painter.theme.cluster(colour), 0)


def paint_scales(painter: Painter, at: Regions, heat: Heat, keyed: bool) -> None:
    """The times or column names, and if `keyed` the colours' values."""
    em = painter.em
    rect = at.turn(at.heat)
    if at.upright:
        room = QRectF(0, rect.top() - 4, rect.left(), rect.height() + 8)
        height = min(rect.height() - 8, 8 * em)
        key = QRectF(rect.right() + 0.6 * em, rect.top() + 4, min(3.8 * em, height), height)
    else:
        left = rect.left() - 8
        room = QRectF(left, rect.bottom(), rect.width() + 16, at.axis.bottom() - rect.bottom())
        width = min(at.rows.right() - rect.left() - 6, 10 * em)
        key = QRectF(rect.left() + 2, room.bottom() - 2 * em, width, 2 * em)
    keyed = keyed and at.heat.width() >= SHORTEST_AXIS * em

    def paint_axis(painter: Painter) -> None:
        if at.upright:
            _side_labels(painter, rect, heat)
        elif heat.named and rect.width() / heat.values.shape[1] >= NAME_ROW * painter.theme.scale:
            foot = key.top() - 4 if keyed else room.bottom()
            _column_names(painter, QRectF(rect.left(), room.top(), rect.width(), foot - room.top()), heat)
        elif not heat.named and rect.width() >= SHORTEST_AXIS * em:
            _time_axis(painter, Axes(rect, heat.span, (0, 1)), heat)

    def paint_key(painter: Painter) -> None:
        paint_ramp_key(painter, key, gradient(painter.theme.ramp), heat.low, heat.high)

    painter.cached((token(heat), "axis", at.upright, keyed), room, paint_axis)
    if keyed:
        margins = (0, -6, 0, 6) if at.upright else (-8, 0, 8, 0)
        painter.cached((token(heat), "key"), key.adjusted(*margins), paint_key)


def _time_axis(painter: Painter, axes: Axes, heat: Heat) -> None:
    """Plain numbers stand closer than on a chart, or a narrow strip would have only one."""
    if axis_ticks(heat.curves, heat.span, 2) is None:
        widest = painter.width(number(heat.span[1]), SMALL)
        axes.x_axis(
            painter, round_ticks(*heat.span, axes.rect.width() / (widest + 0.5 * painter.em), whole=True)
        )
    else:
        axes.time_axis(painter, heat.curves)


def _column_names(painter: Painter, room: QRectF, heat: Heat) -> None:
    """Level if they all fit, and otherwise on end."""
    assert heat.curves.axis is not None
    names = heat.curves.axis.labels
    pitch = room.width() / len(names)
    if all(painter.width(name, SMALL) + 6 < pitch for name in names):
        ticks = [(place + 0.5, name) for place, name in enumerate(names)]
        Axes(QRectF(room.left(), room.top(), room.width(), 0), (0, len(names)), (0, 1)).x_axis(painter, ticks)
    elif room.height() >= 3 * painter.em:
        for place, name in enumerate(names):
            box = QRectF(room.left() + place * pitch, room.top() + 4, pitch, room.height() - 4)
            painter.upright(box, name, painter.theme.muted, RIGHT)


def _side_labels(painter: Painter, rect: QRectF, heat: Heat) -> None:
    axes = Axes(rect, (0, 1), heat.span[::-1])
    lines = rect.height() / (1 if heat.named else 2) / painter.em
    ticks = axis_ticks(heat.curves, heat.span, max(int(lines), 2))
    for value, label in axes.y_ticks(painter) if ticks is None else ticks:
        y = min(max(axes.y(float(value)), rect.top() + 2), rect.bottom() - 2)
        box = QRectF(4, y - painter.em, rect.left() - 9, 2 * painter.em)
        painter.text(box, label, painter.theme.muted, RIGHT, SMALL)
