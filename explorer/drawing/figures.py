"""Figures for print. They need no widget and no display, so they are drawn on any thread."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.drawing.base import Arranged, Drawing
from explorer.drawing.cards import CardsDrawing, completed, summaries_for
from explorer.drawing.dendrogram.leaves import leaves_for
from explorer.drawing.dendrogram.quality import qualities_for
from explorer.drawing.dendrogram.tree import TreeDrawing
from explorer.drawing.k_chart import Charts
from explorer.drawing.k_evidence import rule_charts
from explorer.drawing.painter import SMALL, Painter
from explorer.drawing.silhouettes import SilhouetteDrawing, profile_of
from explorer.drawing.theme import LIGHT
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.writers.contents import Result
from explorer.engine.writers.report import report
from explorer.export import Size
from explorer.ui.state import State, Zoom

SHARPNESS = 2
"""Pixels of a PNG for each unit of the layout, unless a size is given."""
LONGEST_SIDE, MOST_PIXELS = 32_000, 150_000_000
LONGEST_PAGE = 14_400
"""In points: the most that PDF readers take."""
MOST_CARDS = 200
MOST_SPARKLINES = 500
"""More would swell the file, and Qt holds the GIL while it finishes one."""


@dataclass
class Captioned(Drawing):
    """A drawing over one line that says where it came from."""

    drawing: Drawing
    caption: str

    @classmethod
    def of(cls, drawing: Drawing, state: State) -> "Captioned":
        assert state.analysis is not None
        analysis = state.analysis
        parts = [analysis.data.title, f"{len(analysis.prepared.rows):,} series", analysis.settings.summary]
        if analysis.approximate:
            parts.insert(0, f"Approximate: a tree of {analysis.tree.n:,} sampled series")
        return cls(drawing, " · ".join(filter(None, parts)))

    def paint(self, painter: Painter, rect: QRectF) -> None:
        body = rect.adjusted(2, 4, -2, -1.7 * painter.em)
        with painter.clipped(body):
            self.drawing.paint(painter, body)
        painter.text(
            QRectF(rect.left() + 12, body.bottom(), rect.width() - 24, 1.4 * painter.em),
            self.caption,
            painter.theme.muted,
            size=SMALL,
        )


def _tree(state: State, progress: Progress) -> Drawing:
    assert state.cut is not None
    *_, quality = qualities_for(state.cut.analysis, state.display.curve, progress.quiet())
    return TreeDrawing(state, state.cut, leaves_for(state, state.cut.analysis), quality)


def _tall(state: State, progress: Progress) -> Drawing:
    assert state.analysis is not None
    heat = state.display.heat and state.analysis.tree.n <= MOST_SPARKLINES
    return _tree(replace(state, zoom=Zoom(), display=replace(state.display, heat=heat)), progress)


def _cards(state: State, progress: Progress, most: int = MOST_CARDS) -> Drawing:
    assert state.cut is not None
    cut = state.cut
    stability = (
        cut.analysis.evidence.stability(cut.leaf_labels, progress.quiet())
        if state.display.stability and cut.k
        else None
    )
    drawing = CardsDrawing(state, cut, summaries_for(state), stability=stability, largest=most)
    return completed(drawing, drawing.cards, progress.quiet())


def _silhouettes(state: State, progress: Progress) -> Drawing:
    assert state.cut is not None
    return SilhouetteDrawing(state, state.cut, profile_of(state.cut))


def _overview(state: State, progress: Progress) -> Drawing:
    return Arranged(
        [
            (_tree(state, progress), QRectF(0, 0, 0.55, 1)),
            (_cards(state, progress, 15), QRectF(0.56, 0, 0.44, 0.74)),
            (_silhouettes(state, progress), QRectF(0.56, 0.74, 0.44, 0.26)),
        ]
    )


def _cards_size(k: int) -> Size:
    columns = max(1, math.ceil(math.sqrt(min(k, MOST_CARDS))))
    width = max(240, 960 // max(columns, 2))
    return columns * width, max(1, math.ceil(min(k, MOST_CARDS) / columns)) * round(0.6 * width) + 30


KINDS: dict[str, tuple[Callable[[State, Progress], Drawing], Callable[[int, int], Size]]] = {
    "overview": (_overview, lambda n, k: (1300, 780)),
    "dendrogram": (_tree, lambda n, k: (900, min(760, 260 + 26 * n))),
    "tall": (
        _tall,
        lambda n, k: (900, 220 + 15 * n),
    ),
    "cards": (_cards, lambda n, k: _cards_size(k)),
    "silhouettes": (_silhouettes, lambda n, k: (800, 320)),
}
"""How each figure is drawn, and its natural size for n leaves and k clusters."""


def of_result(result: Result, kind: str, suffix: str, size: Size | None, progress: Progress) -> bytes:
    make, natural_key = KINDS[kind]
    state, layout = State.of(result), natural_key(result.cut.analysis.tree.n, result.cut.k)
    if kind == "tall":  # Its height is set by the names.
        sharpness = size[0] / layout[0] if size else min(SHARPNESS, max(1, LONGEST_SIDE // layout[1]))
        size = round(layout[0] * sharpness), round(layout[1] * sharpness)
    return render(Captioned.of(make(state, progress), state), layout, suffix, size)


def report_page(result: Result, progress: Progress) -> str:
    analysis, assessment = result.cut.analysis, None
    images = {"overview": of_result(result, "overview", ".png", None, progress)}
    if analysis.tree.n > 2:
        *_, assessment = analysis.evidence.assess(analysis.evidence.usual_k_max, progress)
        images["evidence"] = render(Charts(rule_charts(assessment), result.cut.k), (1300, 250), ".png")
    return report(result, assessment, images, progress)


def render(drawing: Drawing, layout: Size, suffix: str, size: Size | None = None) -> bytes:
    """`layout` is the room that the drawing needs. With another `size`, type and lines grow in proportion."""
    width, height = size or (SHARPNESS * layout[0], SHARPNESS * layout[1])
    if min(width, height) < 100:
        raise InputError(f"A figure must be at least 100 pixels each way, not {width} × {height}.")
    zoom = min(width / layout[0], height / layout[1])
    room, file = QRectF(0, 0, width / zoom, height / zoom), QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as qt_painter:
            qt_painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            qt_painter.scale(scale, scale)
            qt_painter.fillRect(room, Qt.GlobalColor.white)
            drawing.paint(Painter(qt_painter, LIGHT, figure=True), room)

    if suffix == ".png":
        if max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
            raise InputError(f"A PNG of {width:,} × {height:,} pixels is too large. Save it as PDF or SVG.")
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        paint(image, zoom)
        image.save(file, "PNG", 70)  # type: ignore[call-overload]
    elif suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(file)
        svg.setResolution(96)
        svg.setTitle("Dendrogram Explorer")
        svg.setSize(QSize(round(room.width()), round(room.height())))
        svg.setViewBox(room)
        paint(svg, 1)
    else:
        points = min(0.75, LONGEST_PAGE / max(room.width(), room.height()))
        pdf = QPdfWriter(file)
        pdf.setResolution(96)
        pdf.setPageSize(
            QPageSize(
                QSizeF(room.size() * points), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
        )
        pdf.setPageMargins(QMarginsF())
        paint(pdf, points / 0.75)
    return bytes(file.data().data())
