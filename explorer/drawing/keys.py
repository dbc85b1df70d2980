"""The colours of clusters, labels and values, and the keys that say what they stand for."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.axes import Axes, round_ticks
from explorer.drawing.painter import CENTRE, SMALL, Painter, blend, gradient
from explorer.drawing.theme import Theme
from explorer.engine.data.dataset import MONTHS, WEEKDAYS
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.strips import Strip

Pixels = NDArray[np.uint32]


@cache
def _packed(colours: tuple[str, ...]) -> Pixels:
    return np.array([QColor(colour).rgba() for colour in colours], np.uint32)


@cache
def _class_colours(theme: Theme) -> Pixels:
    """The theme's, and then each again with the light ones darker and the dark ones lighter."""
    others = (
        blend(each, "black" if QColor(each).lightness() > 140 else "white", 0.42) for each in theme.classes
    )
    return _packed((*theme.classes, *(each.name() for each in others)))


def cluster_colours(theme: Theme, cut: Partition) -> Pixels:
    """By label."""
    palette = _packed(theme.clusters)
    return np.append(_packed((theme.grid,)), palette[colours_of(cut)[1:] % len(palette)])


@cache
def _calendar_colours(theme: Theme) -> dict[str, int]:
    """Months go round from dark to light and back. Working days are alike, and unlike the weekend."""
    kinds = theme.classes
    year = gradient((kinds[0], kinds[2], kinds[1], kinds[3], kinds[0]))[np.arange(12) * 256 // 12]
    week = (
        gradient((theme.grid, theme.faint))[np.arange(5) * 48].tolist()
        + _packed((kinds[6], kinds[8])).tolist()
    )
    return dict(zip((*MONTHS, *WEEKDAYS), year.tolist() + week, strict=True))


def takes_class_colours(strip: Strip) -> bool:
    return not (strip.ramp or {*strip.kinds} <= {*MONTHS} or {*strip.kinds} <= {*WEEKDAYS})


def strip_colours(theme: Theme, strip: Strip, first: int = 0) -> Pixels:
    """By the strip's codes. Its kinds take the colours from the `first` on."""
    if strip.ramp:
        colours = gradient((theme.border, theme.text))
    elif takes_class_colours(strip):
        colours = np.resize(np.roll(_class_colours(theme), -first), len(strip.kinds))
    else:
        by_name = _calendar_colours(theme)
        colours = np.array([by_name[kind] for kind in strip.kinds], np.uint32)
    return np.append(_packed((theme.panel,)), colours)


def paint_cluster_number(painter: Painter, box: QRectF, cut: Partition, label: int) -> None:
    """In the middle of a box that has the cluster's colour."""
    ink = painter.on(painter.theme.cluster(colours_of(cut)[label]))
    size = SMALL if label < 100 else 8
    painter.text(box.adjusted(-20, 0, 20, 0), str(label), ink, CENTRE, size, bold=label < 1000)


def paint_ramp_key(
    painter: Painter, rect: QRectF, colours: Pixels, low: float, high: float, upright: bool = False
) -> None:
    """A bar of colours with round numbers: under it if `rect` is wide (2 em high is enough), or else beside it."""
    thickness = 0.7 * painter.em
    if rect.width() > rect.height() and not upright:
        bar = QRectF(rect.left(), rect.top(), rect.width(), min(thickness, rect.height() - 1.3 * painter.em))
        painter.image(bar, colours[None], smooth=True)
        Axes(bar, (low, high), (0, 1)).x_axis(painter, round_ticks(low, high, bar.width() / (2 * painter.em)))
        return
    bar = QRectF(rect.left(), rect.top(), thickness, rect.height())
    painter.image(bar, colours[::-1, None], smooth=True)
    axes = Axes(bar, (0, 1), (low, high))
    for value, label in round_ticks(low, high, bar.height() / painter.em):
        y = axes.y(value)
        painter.line(bar.right(), y, bar.right() + 3, y, painter.theme.muted)
        box = QRectF(bar.right() + 5, y - painter.em, rect.right() - bar.right() - 5, 2 * painter.em)
        painter.text(box, label, painter.theme.muted, size=SMALL)
