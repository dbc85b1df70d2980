"""The report with its figures drawn, as a web page or as pages to print."""

from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPalette,
    QTextDocument,
)

from explorer.drawing import figures
from explorer.drawing.base import Drawing
from explorer.drawing.handouts import A4
from explorer.drawing.kinds import FIGURES, FigureKind
from explorer.drawing.painter import RIGHT, SMALL, Painter
from explorer.drawing.rendering import pdf_of, picture, render
from explorer.drawing.typesetting import typeset
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.view import Zoom
from explorer.engine.writers.content import with_figure
from explorer.engine.writers.figure_sizes import TALLEST_MM, Page
from explorer.engine.writers.report import Illustration, report

SHOWN = "verdict", "heatmap", "cards", "calendar", "evidence", "silhouettes", "comparison"
FIGURE_DPI = 240
MARGIN = 76
BODY = QSizeF(A4[0] - 2 * MARGIN, A4[1] - 2 * MARGIN)


def report_html(cut: Partition, progress: Progress) -> str:
    illustrations = {}
    for kind, drawing, page in _figures(cut, progress):
        png = b64encode(render(drawing, page, ".png")).decode()
        illustrations[kind.key] = Illustration(f"data:image/png;base64,{png}", kind.summary)
    return report(cut, illustrations, progress)


def report_pdf(cut: Partition, progress: Progress) -> bytes:
    images = {kind.key: picture(drawing, page) for kind, drawing, page in _figures(cut, progress)}
    illustrations = {key: Illustration(key, FIGURES[key].summary) for key in images}
    documents = typeset(report(cut, illustrations, progress), images, BODY, progress)
    sheets = [(document, index) for document in documents for index in range(document.pageCount())]
    return pdf_of([_Page(number, *sheet) for number, sheet in enumerate(sheets, 1)], A4, progress)


def _figures(cut: Partition, progress: Progress) -> Iterator[tuple[FigureKind, Drawing, Page]]:
    plain = _for_the_report(cut)
    keys = [*SHOWN, *([] if cut.analysis.prepared.scaled else ["dendrogram"])]
    for kind in (FIGURES[key] for key in keys):
        if not kind.refusal(cut) and (kind.key != "verdict" or cut.analysis.verdict(progress).trials):
            progress.check()
            drawing, page = figures.of_cut(plain, kind.key, progress)
            if round(page.millimetres[1]) > TALLEST_MM:
                drawing, page = figures.of_cut(with_figure(plain, height_mm=TALLEST_MM), kind.key, progress)
            yield kind, drawing, page


@dataclass
class _Page(Drawing):
    number: int
    document: QTextDocument
    index: int

    def paint(self, painter: Painter, rect: QRectF) -> None:
        foot = QRectF(MARGIN, rect.bottom() - MARGIN, BODY.width(), MARGIN)
        painter.text(foot, str(self.number), painter.theme.faint, RIGHT, SMALL)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = QRectF(QPointF(0, self.index * BODY.height()), BODY)
        context.palette = QPalette(Qt.GlobalColor.white)
        painter.qt.translate(MARGIN, MARGIN - context.clip.top())
        with painter.clipped(context.clip):
            self.document.documentLayout().draw(painter.qt, context)


def _for_the_report(cut: Partition) -> Partition:
    """Its figures show the whole tree, at the width of a page. They keep the user's palette and unit."""
    view = cut.extras.view
    own = view.display.figure
    settings = FigureSettings(dpi=FIGURE_DPI, unit=own.unit, palette=own.palette, hide=("caption",))
    return cut.with_extras(view=replace(view, zoom=Zoom(), display=replace(view.display, figure=settings)))
