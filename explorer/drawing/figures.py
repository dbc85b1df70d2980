"""Figures for print. They need no widget and no display, so they are drawn on any thread."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from explorer.drawing.base import Arranged, Drawing
from explorer.drawing.cards import CardsDrawing, summaries_for, with_pictures
from explorer.drawing.dendrogram.leaves import leaves_for
from explorer.drawing.dendrogram.quality import qualities_for
from explorer.drawing.dendrogram.tree import TreeDrawing
from explorer.drawing.k_chart import Charts
from explorer.drawing.k_evidence import rule_charts
from explorer.drawing.painter import SMALL, Painter
from explorer.drawing.silhouettes import SilhouetteDrawing, profile_of
from explorer.drawing.theme import LIGHT
from explorer.drawing.view_state import ViewState
from explorer.engine.core.progress import Progress
from explorer.engine.insight.second_opinion import saved_second_opinion
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.view import Zoom
from explorer.engine.writers.content import Size
from explorer.engine.writers.figure_sizes import (
    MOST_CARDS,
    SHARPNESS,
    figure_size,
    natural_size,
    require_size,
)
from explorer.engine.writers.report import report

LONGEST_PAGE = 14_400
"""In points: the most that PDF readers take."""
MOST_SPARKLINES = 500
"""More would swell the file, and Qt holds the GIL while it finishes one."""


@dataclass
class Captioned(Drawing):
    """A drawing over one line that says where it came from."""

    drawing: Drawing
    caption: str

    @classmethod
    def of(cls, drawing: Drawing, analysis: Analysis) -> "Captioned":
        parts = [analysis.data.title, f"{len(analysis.prepared.rows):,} series", analysis.spec.summary]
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


def _tree(cut: Partition, state: ViewState, progress: Progress) -> Drawing:
    *_, quality = qualities_for(cut.analysis, state.display.curve, progress.quiet())
    return TreeDrawing(state, cut, leaves_for(cut.analysis, state.display), quality)


def _tall(cut: Partition, state: ViewState, progress: Progress) -> Drawing:
    heat = state.display.heat and cut.analysis.tree.n <= MOST_SPARKLINES
    return _tree(cut, replace(state, zoom=Zoom(), display=replace(state.display, heat=heat)), progress)


def _cards(cut: Partition, state: ViewState, progress: Progress, most: int = MOST_CARDS) -> Drawing:
    stability = (
        cut.analysis.evidence.stability(cut.leaf_labels, progress.quiet())
        if state.display.stability and cut.k
        else None
    )
    drawing = CardsDrawing(
        state, cut, summaries_for(cut.analysis, state.display), stability=stability, largest=most
    )
    return with_pictures(drawing, drawing.cards, progress.quiet())


def _silhouettes(cut: Partition, state: ViewState, progress: Progress) -> Drawing:
    return SilhouetteDrawing(state, cut, profile_of(cut))


def _overview(cut: Partition, state: ViewState, progress: Progress) -> Drawing:
    return Arranged(
        [
            (_tree(cut, state, progress), QRectF(0, 0, 0.55, 1)),
            (_cards(cut, state, progress, most=15), QRectF(0.56, 0, 0.44, 0.74)),
            (_silhouettes(cut, state, progress), QRectF(0.56, 0.74, 0.44, 0.26)),
        ]
    )


KINDS: dict[str, Callable[[Partition, ViewState, Progress], Drawing]] = {
    "overview": _overview,
    "dendrogram": _tree,
    "tall": _tall,
    "cards": _cards,
    "silhouettes": _silhouettes,
}


def of_cut(cut: Partition, kind: str, suffix: str, size: Size | None, progress: Progress) -> bytes:
    """A figure of one of the `KINDS`, as the cut's own view has it."""
    leaves = cut.analysis.tree.n
    size = figure_size(kind, suffix, size, leaves=leaves, k=cut.k)
    view = cut.extras.view
    state = ViewState(
        display=view.display,
        zoom=view.zoom,
        selection=np.array(view.selection, np.int64),
        flat=saved_second_opinion(cut, progress),
    )
    drawing = Captioned.of(KINDS[kind](cut, state, progress), cut.analysis)
    return render(drawing, natural_size(kind, leaves=leaves, k=cut.k), suffix, size)


def report_page(cut: Partition, progress: Progress) -> str:
    analysis = cut.analysis
    assessment = None
    images = {"overview": of_cut(cut, "overview", ".png", None, progress)}
    if analysis.tree.n > 2:
        *_, assessment = analysis.evidence.assess(analysis.evidence.usual_k_max, progress)
        images["evidence"] = render(Charts(rule_charts(assessment), cut.k), (1300, 250), ".png")
    return report(cut, assessment, images, progress)


def render(drawing: Drawing, layout: Size, suffix: str, size: Size | None = None) -> bytes:
    """`layout` is the room that the drawing needs. With another `size`, type and lines grow in proportion."""
    width, height = size or (SHARPNESS * layout[0], SHARPNESS * layout[1])
    require_size(suffix, (width, height))
    zoom = min(width / layout[0], height / layout[1])
    room = QRectF(0, 0, width / zoom, height / zoom)
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)

    def paint(device: QPaintDevice, scale: float) -> None:
        with QPainter(device) as qt_painter:
            qt_painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            qt_painter.scale(scale, scale)
            qt_painter.fillRect(room, Qt.GlobalColor.white)
            drawing.paint(Painter(qt_painter, LIGHT, figure=True), room)

    if suffix == ".png":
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
