"""The report with its figures drawn, as a web page or as pages to print."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QEventLoop, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QAbstractTextDocumentLayout, QPalette, QTextCursor, QTextDocument, QTextFormat

from explorer.drawing import figures
from explorer.drawing.base import Drawing
from explorer.drawing.handouts import A4
from explorer.drawing.kinds import FIGURES
from explorer.drawing.painter import RIGHT, SMALL, Painter
from explorer.drawing.rendering import pdf_of, render
from explorer.drawing.theme import LIGHT
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.view import Zoom
from explorer.engine.writers.content import with_figure
from explorer.engine.writers.figure_sizes import TALLEST_MM
from explorer.engine.writers.report import Illustration, report

SHOWN = "verdict", "heatmap", "cards", "calendar", "evidence", "silhouettes", "comparison"
FIGURE_DPI = 240
TYPE_SIZE = 11
MARGIN = 76
AFTER_HEADING = 110
"""A heading with less room than this under it begins the next page."""


def report_html(cut: Partition, progress: Progress) -> str:
    plain = _for_the_report(cut)
    keys = [*SHOWN, *([] if cut.analysis.prepared.scaled else ["dendrogram"])]
    illustrations = {}
    for kind in (FIGURES[key] for key in keys):
        if not kind.refusal(cut) and (kind.key != "verdict" or cut.analysis.verdict(progress).trials):
            progress.check()
            drawing, page = figures.of_cut(plain, kind.key, progress)
            if round(page.millimetres[1]) > TALLEST_MM:
                drawing, page = figures.of_cut(with_figure(plain, height_mm=TALLEST_MM), kind.key, progress)
            png = render(drawing, page, ".png")
            illustrations[kind.key] = Illustration(png, kind.summary)
    return report(cut, illustrations, progress)


def report_pdf(cut: Partition, progress: Progress) -> bytes:
    QEventLoop()  # It readies this thread for the timers of Qt's layout, which would complain.
    document = QTextDocument()
    document.setDefaultFont(LIGHT.font(TYPE_SIZE))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(report_html(cut, progress))
    document.setPageSize(QSizeF(A4[0] - 2 * MARGIN, A4[1] - 2 * MARGIN))
    _keep_headings_with_their_text(document, progress)
    return pdf_of([_Page(document, index) for index in range(document.pageCount())], A4, progress)


def _keep_headings_with_their_text(document: QTextDocument, progress: Progress) -> None:
    height = document.pageSize().height()
    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            progress.check()
            if document.documentLayout().blockBoundingRect(block).top() % height > height - AFTER_HEADING:
                form = block.blockFormat()
                form.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(form)
                document.setPageSize(document.pageSize())  # Without a whole new layout, Qt drops later text.
        block = block.next()


@dataclass
class _Page(Drawing):
    document: QTextDocument
    index: int

    def paint(self, painter: Painter, rect: QRectF) -> None:
        body = self.document.pageSize()
        foot = QRectF(MARGIN, rect.bottom() - MARGIN, body.width(), MARGIN)
        painter.text(foot, str(self.index + 1), painter.theme.faint, RIGHT, SMALL)
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = QRectF(QPointF(0, self.index * body.height()), body)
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
