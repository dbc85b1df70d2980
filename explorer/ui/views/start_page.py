"""What the program shows before any data is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QLayout, QScrollArea, QSizePolicy

from explorer.drawing.axes import Axes, padded
from explorer.drawing.painter import SMALL, Painter, faded
from explorer.engine.data.samples import SAMPLES, Sample
from explorer.ui.document import Document
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import button, column, empty, having, holder, label, row


class SampleCard(QAbstractButton):
    def __init__(self, sample: Sample, document: Document) -> None:
        super().__init__()
        having(self, text=sample.label, objectName=f"sample-{sample.key}")
        self._sample = sample
        self._document = document
        self._curves, self._kinds = sample.preview()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(180, round(218 * self._document.state.theme.scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._document.state.theme
        rect = QRectF(self.rect())
        with QPainter(self) as qt_painter:
            painter = Painter(qt_painter, theme)
            painter.fill(rect, theme.accent if self.underMouse() or self.hasFocus() else theme.border, 8)
            painter.fill(rect.adjusted(1, 1, -1, -1), theme.panel, 7)
            inner = rect.adjusted(14, 12, -14, -10)
            plot = QRectF(inner.left(), inner.top(), inner.width(), inner.height() - 7.2 * painter.em)
            axes = Axes(plot, (0, self._curves.shape[1] - 1), padded(self._curves.min(), self._curves.max()))
            x = axes.x(np.arange(self._curves.shape[1], dtype=float))
            for curve, kind in zip(self._curves, self._kinds.tolist(), strict=True):
                painter.curve(x, axes.y(curve), faded(theme.cluster(kind), 0.8))
            line = QRectF(inner.left(), plot.bottom() + 8, inner.width(), 1.5 * painter.em)
            painter.text(line, self._sample.label, size=14, bold=True)
            text = QRectF(line.left(), line.bottom() + 2, line.width(), 3.7 * painter.em)
            painter.text(text, self._sample.summary, theme.muted, Qt.AlignmentFlag.AlignTop, 12, wrap=True)
            line.moveBottom(inner.bottom() + 2)
            painter.text(line, self._sample.credit, theme.muted, size=SMALL)


class StartPage(QScrollArea):
    open_requested = Signal()
    paste_requested = Signal()
    files_chosen = Signal(object)
    sample_chosen = Signal(object)
    lesson_chosen = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        having(self, widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        cards = [SampleCard(sample, document) for sample in SAMPLES.values()]
        for card, sample in zip(cards, SAMPLES.values(), strict=True):
            card.clicked.connect(partial(self.sample_chosen.emit, sample))
        self._recent = column(spacing=2)
        self._lessons = QGridLayout()
        self._lessons.setSpacing(2)
        opening = row(
            button(
                "Open a file…", self.open_requested.emit, "CSV, Excel, UCR and more, as they are.", "primary"
            ),
            button("Paste a table", self.paste_requested.emit, "Cells copied from a spreadsheet."),
            label("  or drop files or a folder anywhere in this window", "muted"),
            None,
        )
        lists = row(
            column(label("Recent", "heading"), self._recent, None),
            column(label("Learn", "heading"), self._lessons, None),
            spacing=14,
        )
        lists.setStretch(0, 1)
        lists.setStretch(1, 3)
        parts = (
            column(
                label("Dendrogram Explorer", "title"),
                label("Group time series by their shape, and choose the cut by eye.", "muted"),
            ),
            opening,
            column(label("Try a sample", "heading"), row(*cards, spacing=14), spacing=8),
            lists,
        )
        page = holder(column(None, *parts, None, margins=(24, 12, 24, 12), spacing=22))
        page.setMaximumWidth(1120)
        self.setWidget(page)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)

    def list_recent(self, recent: Sequence[Sequence[str]]) -> None:
        empty(self._recent)
        for paths in recent[:5]:
            name = self.fontMetrics().elidedText(recent_name(paths), Qt.TextElideMode.ElideMiddle, 175)
            self._link(self._recent, name, "\n".join(paths), partial(self.files_chosen.emit, paths))
        if not recent:
            self._recent.addWidget(label("Files that you open appear here.", "muted", wrap=True))

    def list_lessons(self, lessons: Sequence[tuple[str, str, object]]) -> None:
        """Rows of title, summary, and what `lesson_chosen` sends."""
        rows = -(-len(lessons) // 3)
        for index, (title, summary, lesson) in enumerate(lessons):
            link = button(title, partial(self.lesson_chosen.emit, lesson), summary, "link")
            self._lessons.addWidget(link, index % rows, index // rows, Qt.AlignmentFlag.AlignLeft)

    @staticmethod
    def _link(layout: QLayout, text: str, hint: str, chosen: partial[None]) -> None:
        link = button(text, chosen, role="link")
        link.setToolTip(tip(hint))
        layout.addWidget(link)
        layout.setAlignment(link, Qt.AlignmentFlag.AlignLeft)


def recent_name(paths: Sequence[str]) -> str:
    return Path(paths[0]).name + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
