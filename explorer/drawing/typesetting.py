"""A web page set as pages to print, with no long call that holds the GIL."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QBuffer, QEventLoop, QRect, QRectF, QSizeF
from PySide6.QtGui import (
    QImage,
    QPageRanges,
    QPainter,
    QPdfWriter,
    QPyTextObject,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from explorer.drawing.painter import draw_in_bands
from explorer.drawing.theme import LIGHT
from explorer.engine.core.progress import Progress

TYPE_SIZE = 11
AFTER_HEADING = 110
"""A heading with less room than this under it begins the next page."""
FIRST_SECTIONS = 12
"""So many are laid out in search of such a heading, and then twice as many."""
NO_SUCH_PAGE = "1000000"


def typeset(
    html: str, images: Mapping[str, QImage], size: QSizeF, progress: Progress
) -> Iterator[QTextDocument]:
    """`images` go by their URLs. Each page break begins a new document, as Qt would lay an old one out again."""
    QEventLoop()  # It readies this thread for the timers of Qt's layout, which would complain.
    head, _, body = html.partition("<body>")
    sections = re.split("(?=<h[23]>)", body)
    document_of = partial(_document, head, images, size)
    count = FIRST_SECTIONS
    while True:
        progress.check()
        document = document_of(sections[:count])
        if low := _first_low_heading(document):
            yield document_of(sections[:low])
            del sections[:low]
            count = FIRST_SECTIONS
        elif count < len(sections):
            count *= 2
        else:
            yield document
            return


def _document(
    head: str, images: Mapping[str, QImage], size: QSizeF, sections: Sequence[str]
) -> QTextDocument:
    document = QTextDocument()
    document.setLayoutEnabled(False)
    document.setDefaultFont(LIGHT.font(TYPE_SIZE))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    opening, *tables = re.split("(?=<table>)", "".join(sections))
    document.setHtml(f"{head}<body>{opening}")
    cursor = QTextCursor(document)
    for table in tables:  # One at a time, as Qt holds the GIL while it parses.
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertHtml(f"{head}<body>{table}")
    document.setPageSize(size)
    document.documentLayout().registerHandler(
        QTextFormat.ObjectTypes.ImageObject, _Pictures(images, document)
    )
    _lay_out(document)
    return document


def _lay_out(document: QTextDocument) -> None:
    """By printing a page that it does not have: no other call that lays it out lets go of the GIL."""
    document.setLayoutEnabled(True)
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    printer = QPdfWriter(file)
    printer.setPageRanges(QPageRanges.fromString(NO_SUCH_PAGE))
    document.print_(printer)


def _first_low_heading(document: QTextDocument) -> int | None:
    """Its place among the headings."""
    height = document.pageSize().height()
    place = 0
    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            if document.documentLayout().blockBoundingRect(block).top() % height > height - AFTER_HEADING:
                return place
            place += 1
        block = block.next()
    return None


class _Pictures(QPyTextObject):
    """Draws a document's images in bands."""

    def __init__(self, images: Mapping[str, QImage], document: QTextDocument) -> None:
        super().__init__(document)
        self._images = images

    def intrinsicSize(self, document: QTextDocument, position: int, form: QTextFormat) -> QSizeF:
        tag = form.toImageFormat()
        image = self._images[tag.name()]
        return QSizeF(tag.width(), round(tag.width() * image.height() / image.width()))

    def drawObject(
        self,
        qt_painter: QPainter,
        rect: QRectF | QRect,
        document: QTextDocument,
        position: int,
        form: QTextFormat,
    ) -> None:
        if qt_painter.clipBoundingRect().contains(rect.center()):  # Qt also offers it to the page before.
            draw_in_bands(qt_painter, QRectF(rect), self._images[form.toImageFormat().name()])
