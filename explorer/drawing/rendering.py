"""Drawings as PNG, SVG and PDF. They need no widget and no display, so they are made on any thread."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import Shiboken

from explorer.drawing.base import Drawing
from explorer.drawing.painter import Painter, blank
from explorer.drawing.theme import for_print
from explorer.engine.core.progress import Progress
from explorer.engine.writers.content import Size
from explorer.engine.writers.figure_sizes import INCH_MM, Page

LONGEST_PDF_MM = 5080
"""The most that PDF readers take."""
PDF_DPI = 1200
_FONT = re.compile(rb'(<(?:g|text) [^>]*?font-family=")([^"]*)')
"""Qt names only this system's font, which another may lack."""
TALLEST_PREVIEW = 1.6
"""As a multiple of the width."""


def render(drawing: Drawing, page: Page, suffix: str) -> bytes:
    page.require_fit(suffix)
    if suffix == ".pdf":
        return _pdf([drawing], page, Progress())
    file = _buffer()
    if suffix == ".png":
        picture(drawing, page).save(file, "PNG", 70)  # type: ignore[call-overload]
        return bytes(file.data().data())
    _write_svg(file, drawing, page)
    return _FONT.sub(rb"\1'\2', sans-serif", file.data().data())


def pdf_of(drawings: Sequence[Drawing], layout: Size, progress: Progress) -> bytes:
    """A page for each drawing. `layout` is their size at 96 units to the inch, so A4 is 794 × 1123."""
    return _pdf(drawings, Page(*layout), progress)


def picture(drawing: Drawing, page: Page) -> QImage:
    image = blank(QSize(*page.pixels), "white")
    with QPainter(image) as qt_painter:
        _paint(qt_painter, drawing, page, image.width() / page.width)
    dots_per_metre = round(1000 * page.dpi / INCH_MM)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def preview(drawing: Drawing, page: Page, room: QSize) -> QImage:
    """As large as fits the room. Of a very tall figure, only the top."""
    shown = min(page.height, TALLEST_PREVIEW * page.width)
    scale = min(room.width() / page.width, room.height() / shown)
    image = blank(QSize(max(round(scale * page.width), 1), max(round(scale * shown), 1)), "white")
    with QPainter(image) as qt_painter:
        _paint(qt_painter, drawing, page, scale)
    return image


def _write_svg(file: QBuffer, drawing: Drawing, page: Page) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(file)
    svg.setResolution(round(INCH_MM / page.unit_mm))
    svg.setTitle("Dendrogram Explorer")
    scale = svg.resolution() * page.unit_mm / INCH_MM
    svg.setSize(QSize(round(page.width * scale), round(page.height * scale)))
    svg.setViewBox(QRectF(0, 0, page.width, page.height))
    with QPainter(svg) as qt_painter:
        _paint(qt_painter, drawing, page, 1)


def _pdf(drawings: Sequence[Drawing], page: Page, progress: Progress) -> bytes:
    unit_mm = min(page.unit_mm, LONGEST_PDF_MM / max(page.width, page.height))
    size = QSizeF(page.width * unit_mm, page.height * unit_mm)
    file = _buffer()
    pdf = QPdfWriter(file)
    pdf.setResolution(PDF_DPI)
    pdf.setTitle(page.settings.title)
    pdf.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    qt_painter = QPainter(pdf)
    try:
        for done, drawing in enumerate(drawings):
            progress.update(done / len(drawings))
            if done:
                pdf.newPage()
            _paint(qt_painter, drawing, page, unit_mm * PDF_DPI / INCH_MM)
    finally:
        Shiboken.delete(qt_painter)  # Unlike `end`, this lets go of the GIL while the last page is packed.
    return bytes(file.data().data())


def _paint(qt_painter: QPainter, drawing: Drawing, page: Page, scale: float) -> None:
    room = QRectF(0, 0, page.width, page.height)
    qt_painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    qt_painter.resetTransform()
    qt_painter.scale(scale, scale)
    qt_painter.fillRect(room, Qt.GlobalColor.white)
    theme = for_print(page.settings.palette)
    drawing.paint(Painter(qt_painter, theme, figure=True, settings=page.settings), room)


def _buffer() -> QBuffer:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    return file
