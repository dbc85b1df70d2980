"""Drawing in a theme's colours, on the screen or into a file, from any thread."""

import atexit
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt import QtCore, internals
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from explorer.drawing.precedence import give_way
from explorer.drawing.theme import Theme
from explorer.engine.core.arrays import Floats
from explorer.engine.core.cache import Cache
from explorer.engine.core.text import one_line, printable
from explorer.engine.model.figure import FigureSettings

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
SMALL = 11
FINEST_IMAGE = 4000
BAND_PIXELS = 150_000
"""Qt holds the GIL while it packs a picture into a file, and packs this many in about 5 ms."""
BAND_OVERLAP = 2
Colour = str | QColor
_ARGB = QColor.NameFormat.HexArgb
_PICTURES = Cache(60_000_000)
atexit.register(_PICTURES.clear)  # Any later, PySide would leave their weak references dangling.
_USUAL = FigureSettings()


def faded(colour: Colour, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def blend(first: Colour, second: Colour, share: float) -> QColor:
    """An opaque colour, `share` of the way from the first to the second."""
    a = QColor(first)
    b = QColor(second)
    parts = (a.redF(), b.redF()), (a.greenF(), b.greenF()), (a.blueF(), b.blueF())
    return QColor.fromRgbF(*(low + (high - low) * share for low, high in parts))


@lru_cache(64)
def gradient(stops: tuple[str, ...]) -> NDArray[np.uint32]:
    """256 opaque ARGB colours through the stops, for `Painter.image`."""
    parts = np.array([QColor(stop).rgba() for stop in stops], np.uint32).view(np.uint8).reshape(-1, 4)
    steps = [np.interp(np.arange(256), np.linspace(0, 255, len(stops)), part) for part in parts.T]
    return np.rint(np.column_stack(steps)).astype(np.uint8).view(np.uint32)[:, 0]


@lru_cache(64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(4096)
def text_width(text: str, pixels: int, bold: bool = False) -> float:
    return QFontMetricsF(_font(pixels, bold)).horizontalAdvance(text)


@lru_cache(512)
def _pen(colour: str, width: float, dashed: bool) -> QPen:
    pen = QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
    if (
        pen.color().alpha() == 255
    ):  # A PDF has a translucent line as its outline, which round joins would swell.
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return pen


@lru_cache(512)
def _uses(key: Hashable) -> Iterator[int]:
    return itertools.count()


class Painter:
    """All coordinates are pixels. Line widths and type sizes grow with the theme's weight and scale."""

    def __init__(
        self, qt_painter: QPainter, theme: Theme, figure: bool = False, settings: FigureSettings = _USUAL
    ) -> None:
        self.qt = qt_painter
        self.theme = theme
        self.figure = figure
        """Whether this goes into a file, where hints and handles have no place."""
        self.settings = settings
        """The titles and parts that the user has chosen for a figure."""
        self.em = 13 * theme.scale
        """The size of ordinary type: the unit for margins."""
        self._clip: QRect | None = None

    @contextmanager
    def clipped(self, rect: QRectF) -> Iterator[None]:
        """Each clip is set whole: QSvgGenerator does not undo a nested one on `restore`."""
        outer = self._clip
        self._clip = rect.toAlignedRect() if outer is None else rect.toAlignedRect() & outer
        self.qt.setClipRect(self._clip)
        try:
            yield
        finally:
            self._clip = outer
            if outer is None:
                self.qt.setClipping(False)
            else:
                self.qt.setClipRect(outer)

    @contextmanager
    def finer(self, times: int, weight: float) -> Iterator["Painter"]:
        """A painter with so many `times` the coordinates, whose lines have this `weight` in ours."""
        before = self.qt.transform()
        self.qt.scale(1 / times, 1 / times)
        theme = replace(self.theme, scale=times * self.theme.scale, weight=times * weight)
        try:
            yield Painter(self.qt, theme, self.figure, self.settings)
        finally:
            self.qt.setTransform(before)

    def cached(self, key: Hashable, rect: QRectF, paint: Callable[["Painter"], object]) -> None:
        """Paint something that depends only on `key`, on the panel's colour. On screen its picture is reused."""
        if self.figure:
            paint(self)
            return
        box = rect.toRect()
        sharpness = self.qt.device().devicePixelRatioF()
        key = key, box.width(), box.height(), sharpness, self.theme
        if next(_uses(key)) and not box.isEmpty():
            picture = partial(picture_of, paint, box, self.theme, sharpness)
            self.qt.drawImage(box.topLeft(), _PICTURES.get(key, picture, QImage.sizeInBytes))
        else:  # Much is seen only once, in a drag or a zoom, and is not worth a picture.
            with self.clipped(QRectF(box)):
                paint(self)

    def width(self, text: str, size: float = 13, bold: bool = False) -> float:
        return text_width(text, round(size * self.theme.scale), bold) + 1

    def text(
        self,
        rect: QRectF,
        text: str,
        colour: Colour = "",
        align: Qt.AlignmentFlag = LEFT,
        size: float = 13,
        bold: bool = False,
        wrap: bool = False,
    ) -> None:
        """Plain text: one line, shortened to fit, unless it may wrap."""
        give_way()
        pixels = round(size * self.theme.scale)
        self.qt.setFont(font := _font(pixels, bold))
        self.qt.setPen(QColor(colour or self.theme.text))
        if wrap:
            self.qt.drawText(rect, align | Qt.TextFlag.TextWordWrap, printable(text))
            return
        text = one_line(text)
        if text_width(text, pixels, bold) > rect.width():
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
        spare = rect.width() - text_width(text, pixels, bold)
        left = rect.left() + (spare if align == RIGHT else spare / 2 if align == CENTRE else 0)
        self.qt.drawText(QPointF(round(left), round(rect.center().y() + 0.36 * pixels)), text)

    def abridged(self, name: str, width: float, size: float) -> str:
        """Shortened in the middle, as names often differ only at their ends."""
        metrics = QFontMetricsF(_font(round(size * self.theme.scale), False))
        return metrics.elidedText(one_line(name), Qt.TextElideMode.ElideMiddle, width)

    def lines(self, items: Sequence[str], joint: str, width: float, size: float = SMALL) -> list[list[str]]:
        """The items shared out among lines of this width, with `joint` between those of a line."""
        lines: list[list[str]] = []
        for item in items:
            if lines and self.width(joint.join([*lines[-1], item]), size) <= width:
                lines[-1].append(item)
            else:
                lines.append([item])
        return lines

    def upright(
        self,
        rect: QRectF,
        text: str,
        colour: Colour = "",
        align: Qt.AlignmentFlag = CENTRE,
        size: float = SMALL,
    ) -> None:
        """One line that reads upwards, so that `LEFT` is the rectangle's foot."""
        before = self.qt.transform()
        self.qt.translate(rect.bottomLeft())
        self.qt.rotate(-90)
        self.text(QRectF(0, 0, rect.height(), rect.width()), text, colour, align, size)
        self.qt.setTransform(before)

    def hint(self, rect: QRectF, text: str) -> None:
        """What a view says when it has nothing to draw."""
        self.text(rect.adjusted(self.em, 0, -self.em, 0), text, self.theme.muted, CENTRE, wrap=True)

    def badge(self, centre: QPointF, text: str, colour: Colour, size: float = SMALL) -> QRectF:
        """A cluster's number on its colour."""
        height = (size + 6) * self.theme.scale
        rect = QRectF(0, 0, max(height, self.width(text, size, True) + height / 2), height)
        rect.moveCenter(centre)
        self.fill(rect, colour, height / 2)
        self.text(rect, text, self.on(colour), CENTRE, size, bold=True)
        return rect

    @staticmethod
    def on(colour: Colour) -> str:
        """Black or white, whichever reads better on the colour."""
        c = QColor(colour)
        return "#10151c" if 0.3 * c.redF() + 0.59 * c.greenF() + 0.11 * c.blueF() > 0.53 else "#ffffff"

    def fill(self, rect: QRectF, colour: Colour, radius: float = 0) -> None:
        self._smooth(radius > 0)
        if radius:
            self.qt.setPen(Qt.PenStyle.NoPen)
            self.qt.setBrush(QColor(colour))
            self.qt.drawRoundedRect(rect, radius, radius)
        else:
            self.qt.fillRect(rect, QColor(colour))

    def outline(self, rect: QRectF, colour: Colour, width: float = 1) -> None:
        x = [rect.left(), rect.right()]
        y = [rect.top(), rect.bottom()]
        self.segments([(x[0], at, x[1], at) for at in y] + [(at, y[0], at, y[1]) for at in x], colour, width)

    def line(
        self,
        x1: float,
        y1: float,
        x2: float,
        y2: float,
        colour: Colour,
        width: float = 1,
        dashed: bool = False,
    ) -> None:
        self._pen(colour, width, smooth=x1 != x2 and y1 != y2, dashed=dashed)
        self.qt.drawLine(QPointF(x1, y1), QPointF(x2, y2))

    def segments(
        self, ends: Floats | Sequence[Sequence[float]], colour: Colour, width: float = 1, smooth: bool = False
    ) -> None:
        """Rows of x1, y1, x2, y2. Separate segments are many times quicker than a wide path."""
        if len(ends):
            self._pen(colour, width, smooth)
            self._batch(self.qt.drawLines, QtCore.QLineF, ends)

    def rects(self, boxes: ArrayLike, colour: Colour) -> None:
        """Rows of x, y, width, height."""
        self._smooth(False)
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(QColor(colour))
        self._batch(self.qt.drawRects, QtCore.QRectF, boxes)

    def curve(self, x: Floats, y: Floats, colour: Colour, width: float = 1) -> None:
        """A line through the points, broken at NaN."""
        if len(x) == 1:
            self.dots(x, y, colour, 3 * width)
        elif (self.figure or not width) and not np.isnan(y).any():
            self._pen(colour, width, smooth=True)
            self.qt.drawPolyline(_polygon(x, y))
        else:
            ends = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]])
            self.segments(ends[~np.isnan(ends[:, 1] + ends[:, 3])], colour, width, smooth=True)

    def curves(self, x: Floats, ys: Floats, colour: Colour, width: float = 1) -> None:
        for y in ys:
            self.curve(x, y, colour, width)

    def band(self, x: Floats, low: Floats, high: Floats, colour: Colour) -> None:
        if len(x):
            self.polygon(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]), colour, self.figure)

    def polygon(self, x: ArrayLike, y: ArrayLike, colour: Colour, smooth: bool = True) -> None:
        self._smooth(smooth)
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(QColor(colour))
        self.qt.drawPolygon(_polygon(np.asarray(x), np.asarray(y)))

    def dots(self, x: ArrayLike, y: ArrayLike, colour: Colour, size: float = 6, round: bool = True) -> None:
        """Squares are much quicker to draw, for dots in their thousands."""
        x = np.atleast_1d(x)
        y = np.atleast_1d(y)
        size = size * self.theme.scale
        if not (round or self.figure):
            sides = np.full(len(x), size)
            self.rects(np.column_stack([x - size / 2, y - size / 2, sides, sides]), colour)
            return
        self._smooth(True)
        self.qt.setPen(Qt.PenStyle.NoPen)
        self.qt.setBrush(QColor(colour))
        for point in zip(x.tolist(), y.tolist(), strict=True):
            self.qt.drawEllipse(QPointF(*point), size / 2, size / 2)

    def image(self, rect: QRectF, pixels: NDArray[np.uint32], smooth: bool = False) -> None:
        """Stretch opaque ARGB pixels, top row first, over the rectangle."""
        pixels = np.ascontiguousarray(pixels)
        rows, columns = pixels.shape
        if self.figure and 1 in pixels.shape and not smooth:
            self._strip(rect, pixels)
            return
        image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
        if self.figure and not smooth:  # Viewers of SVG and PDF would blur the cells.
            image = image.scaled(
                columns * max(1, min(int(2 * rect.width()), FINEST_IMAGE) // columns),
                rows * max(1, min(int(2 * rect.height()), FINEST_IMAGE) // rows),
            )
        self._smooth(False)
        self.qt.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        if self.figure and not isinstance(self.qt.device(), QImage):
            draw_in_bands(self.qt, rect, image)
        else:
            self.qt.drawImage(rect, image)

    def _strip(self, rect: QRectF, pixels: NDArray[np.uint32]) -> None:
        """One row or one column of pixels as rectangles, which stay sharp at any size."""
        edges = np.flatnonzero(np.diff(pixels.ravel(), prepend=0, append=0))
        colours = pixels.ravel()[edges[:-1]]
        along = int(pixels.shape[1] == 1)
        boxes = np.tile(np.array([rect.left(), rect.top(), rect.width(), rect.height()]), (len(colours), 1))
        boxes[:, along] += boxes[:, along + 2] * edges[:-1] / pixels.size
        boxes[:, along + 2] *= np.diff(edges) / pixels.size
        for colour in np.unique(colours).tolist():
            self.rects(boxes[colours == colour], QColor(colour))

    def legend(self, rect: QRectF, entries: Sequence[tuple[str, Colour]]) -> None:
        """Swatches and labels along one line, as many as fit."""
        x = rect.left()
        side = 0.7 * self.em
        for index, (label, colour) in enumerate(entries if self.settings.shows("key") else ()):
            width = min(self.width(one_line(label), SMALL), 14 * self.em)
            more = len(entries) - index
            if x + side + width + (3 * self.em if more > 1 else 4) > rect.right():
                self.text(
                    QRectF(x, rect.top(), 3 * self.em, rect.height()),
                    f"+{more}",
                    self.theme.muted,
                    size=SMALL,
                )
                return
            self.fill(QRectF(x, rect.center().y() - side / 2, side, side), colour)
            self.text(
                QRectF(x + side + 4, rect.top(), width, rect.height()), label, self.theme.muted, size=SMALL
            )
            x += side + width + self.em

    def _smooth(self, on: bool) -> None:
        give_way()
        self.qt.setRenderHint(QPainter.RenderHint.Antialiasing, bool(on))

    def _pen(self, colour: Colour, width: float, smooth: bool, dashed: bool = False) -> None:
        """A width of 0 is a hairline in every theme, for curves that come in dozens."""
        self._smooth(smooth or self.figure)
        width = width * self.theme.weight or (0.7 if self.figure else 0)
        self.qt.setPen(_pen(colour if isinstance(colour, str) else colour.name(_ARGB), width, dashed))

    @staticmethod
    def _batch(draw: Any, kind: type, rows: ArrayLike) -> None:
        rows = np.reshape(rows, (-1, 4))
        if len(rows):
            batch = internals.PrimitiveArray(kind, 4)
            batch.resize(len(rows))
            batch.ndarray()[:] = rows
            draw(*batch.drawargs())


def blank(size: QSize, colour: Colour) -> QImage:
    """The first touch of fresh memory is slow, and Qt's own `fill` would hold the GIL meanwhile."""
    image = QImage(size, QImage.Format.Format_RGB32)
    if not image.isNull():
        np.frombuffer(image.bits(), np.uint32).fill(QColor(colour).rgb())
    return image


def picture_of(paint: Callable[[Painter], object], box: QRect, theme: Theme, sharpness: float) -> QImage:
    """What is painted within `box`, on the panel's colour, for a screen of this pixel ratio."""
    image = blank(box.size() * sharpness, theme.panel)
    image.setDevicePixelRatio(sharpness)
    with QPainter(image) as qt_painter:
        qt_painter.translate(-box.topLeft())
        painter = Painter(qt_painter, theme)
        with painter.clipped(QRectF(box)):
            paint(painter)
    return image


def draw_in_bands(qt_painter: QPainter, rect: QRectF, image: QImage) -> None:
    """Each band runs on under the next, or a viewer that smooths their edges would show seams."""
    row_height = rect.height() / image.height()
    step = max(BAND_PIXELS // image.width(), 1)
    overlap = math.ceil(BAND_OVERLAP / row_height) if row_height > 0 else 0
    for top in range(0, image.height(), step):
        give_way()
        rows = min(step + min(overlap, step), image.height() - top)
        band = QRectF(rect.left(), rect.top() + top * row_height, rect.width(), rows * row_height)
        qt_painter.drawImage(band, image.copy(0, top, image.width(), rows))


def _polygon(x: Floats, y: Floats) -> Any:
    polygon = create_qpolygonf(len(x))
    ndarray_from_qpolygonf(polygon)[:] = np.column_stack([x, y])
    return polygon
