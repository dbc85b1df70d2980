from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from explorer.drawing.base import Drawing
from explorer.drawing.painter import blank, draw_in_bands
from explorer.drawing.rendering import render
from explorer.engine.writers.figure_sizes import Page

pytestmark = pytest.mark.usefixtures("qapp")
PAGE = Page(500, 700, dpi=96)


class Picture(Drawing):
    def __init__(self, pixels):
        self.pixels = pixels

    def paint(self, painter, rect):
        painter.image(rect, self.pixels)


def pixels_of(image):
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def test_the_bands_of_a_large_picture_put_every_pixel_in_its_place():
    noise = np.random.default_rng(0).integers(0xFF000000, 1 << 32, (700, 500), np.uint32)
    source = QImage(noise.data, 500, 700, QImage.Format.Format_RGB32)
    seen = blank(source.size(), "white")
    with QPainter(seen) as qt_painter:
        draw_in_bands(qt_painter, seen.rect().toRectF(), source)
    assert seen == source


def test_a_viewer_that_smooths_edges_shows_no_seam_between_bands():
    svg = render(Picture(np.full((1400, 1000), 0xFF000000, np.uint32)), PAGE, ".svg")
    assert len(ElementTree.fromstring(svg).findall(".//{*}image")) > 1
    seen = QImage(311, 433, QImage.Format.Format_RGB32)
    seen.fill(0xFFFFFFFF)
    with QPainter(seen) as qt_painter:
        qt_painter.shear(0, 1e-4)  # Or Qt would snap each band to whole pixels.
        QSvgRenderer(svg).render(qt_painter)
    assert (pixels_of(seen)[1:-1, 1:-1] == 0xFF000000).all()
