"""The report with its figures drawn, as a web page or as pages to print."""

from dataclasses import replace

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QFont, QPageSize, QPdfWriter, QTextDocument

from explorer.drawing import figures
from explorer.drawing.kinds import FIGURES
from explorer.drawing.rendering import render
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.view import Zoom
from explorer.engine.writers.report import Illustration, report

SHOWN = "heatmap", "cards", "calendar", "evidence", "silhouettes", "comparison"
FIGURE_DPI = 240


def report_html(cut: Partition, progress: Progress) -> str:
    plain = _for_the_report(cut)
    keys = [*SHOWN, *([] if cut.analysis.prepared.scaled else ["dendrogram"])]
    illustrations = {}
    for kind in (FIGURES[key] for key in keys):
        if not kind.refusal(cut):
            progress.check()
            png = render(*figures.of_cut(plain, kind.key, progress), ".png")
            illustrations[kind.key] = Illustration(png, kind.summary)
    return report(cut, illustrations, progress)


def report_pdf(cut: Partition, progress: Progress) -> bytes:
    document = QTextDocument()
    font = QFont()
    font.setPointSizeF(9)
    document.setDefaultFont(font)
    document.setHtml(report_html(cut, progress))
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(file)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    document.print_(pdf)
    return bytes(file.data().data())


def _for_the_report(cut: Partition) -> Partition:
    """Its figures show the whole tree, at the width of a page. They keep the user's palette and unit."""
    view = cut.extras.view
    own = view.display.figure
    settings = FigureSettings(dpi=FIGURE_DPI, unit=own.unit, palette=own.palette, hide=("caption",))
    return cut.with_extras(view=replace(view, zoom=Zoom(), display=replace(view.display, figure=settings)))
