"""The data, and each step that was done to it. A click on a step changes or removes it."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, one_line
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import PREPARATION
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.steps import Step
from explorer.engine.insight.offers import Offer, offers
from explorer.engine.model.analysis import Analysis
from explorer.engine.readers import describe
from explorer.engine.summaries.steps import Link, links
from explorer.ui.dialogs.steps import StepDialog
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import add_action, button, empty, having, label, menu_button, row
from explorer.ui.widgets.view import View

BETWEEN = 16
"""The pixels from one step to the next."""


class Chip(QPushButton):
    """A button that is shortened when there is no room, and whole on hover."""

    MARGINS = 20
    NARROWEST = 70
    WIDEST = 520

    def __init__(self, text: str, clicked: Callable[[], object], details: str) -> None:
        super().__init__()
        self._whole = one_line(text)
        having(self, role="chip", accessibleName=self._whole, text=self._whole.replace("&", "&&"))
        self.setToolTip(tip(details or text))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._whole) + self.MARGINS + 2
        return QSize(min(width, self.WIDEST), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(self.NARROWEST, self.sizeHint().height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self._whole, Qt.TextElideMode.ElideRight, self.width() - self.MARGINS
        )
        self.setText(shown.replace("&", "&&"))


class StepsLine(View):
    watches = ("analysis", "outdated", "theme")
    import_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.chips: list[Chip] = []
        self.dialog: StepDialog | None = None
        self._line = row(spacing=4)
        self._offers = row()
        self._offered: list[tuple[Offer, QPushButton]] = []
        self.more = menu_button("More", self._fill_offers, "The offers that do not fit on the line.")
        self.more.hide()
        self.add = menu_button("Add a step", self._fill, "Split, combine, choose or smooth the series.")
        self.setLayout(row(self._line, self.add, self._offers, self.more, None))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        analysis = state.analysis
        source = analysis.source if analysis else state.revision.source if state.revision else None
        if source is None or not self.is_new("line", source, analysis):
            return

        def work(_: Progress) -> tuple[str, list[Offer]]:
            return describe(source), offers(analysis.data, analysis.spec) if analysis else []

        self._queue.run(work, lambda found: self._show(source, analysis, *found), finish_running=True)

    def edit(self, step: Step) -> None:
        self.dialog = StepDialog(self.document, step, self)
        self.dialog.open()

    def _show(self, source: Dataset, analysis: Analysis | None, about: str, offered: list[Offer]) -> None:
        line = links(analysis.spec, analysis.data, analysis.notes) if analysis else []
        summary = f"{len(source):,} series" if line or source.notes else about
        summary += f" ({counted(len(source.notes), 'note')})" if source.notes else ""
        details = "\n".join([about, *source.paths])
        self.chips = [Chip(" · ".join(filter(None, [source.title, summary])), self._show_source, details)]
        self.chips += [Chip(link.text, partial(self._open, link), link.details) for link in line]
        empty(self._line)
        for chip in self.chips:
            self._line.addWidget(chip)
            self._line.addWidget(label("›", "muted"))
        remedies = [
            Offer(note.remedy.action, note.text, {note.remedy.keyword.key: note.remedy.keyword.value})
            for link in line
            for note in link.notes
            if note.remedy
        ]
        empty(self._offers)
        self._offered = []
        for offer in {offer.action: offer for offer in (*remedies, *offered)}.values():
            shown = button(offer.action, partial(self._take, offer), offer.reason, "link")
            self._offered.append((offer, shown))
            self._offers.addWidget(shown)
        self._fit_offers()

    def _take(self, offer: Offer) -> None:
        self.document.clustering.configure(**offer.keywords)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit_offers)  # Fitting may itself be what caused this.

    def _fit_offers(self) -> None:
        """After the first, those that do not fit whole go into a menu."""
        steps = sum(part.sizeHint().width() + BETWEEN for part in (*self.chips, self.add))
        room = self.width() - steps
        ends = list(accumulate(link.sizeHint().width() + self._offers.spacing() for _, link in self._offered))
        crowded = len(ends) > 1 and ends[-1] > room
        room -= crowded * self.more.sizeHint().width()
        for end, (_, link) in zip(ends, self._offered, strict=True):
            link.setVisible(end == ends[0] or end <= room)
        self.more.setVisible(crowded)

    def _fill_offers(self, menu: QMenu) -> None:
        for offer, link in self._offered:
            if link.isHidden():
                add_action(menu, offer.action, partial(self._take, offer), offer.reason)

    def _show_source(self) -> None:
        revision = self.document.state.revision
        if revision and revision.origin is not None:
            self.import_requested.emit()
        else:
            self.document.update(tab="prepare")

    def _open(self, link: Link) -> None:
        if link.step:
            self.edit(link.step)
        else:
            self.document.update(tab="prepare")

    def _fill(self, menu: QMenu) -> None:
        data = self.document.state.data
        for title, steps in (("Make other series", RESHAPING), ("Prepare them", PREPARATION)):
            menu.addSection(title)
            for step in steps.values():
                action = add_action(menu, f"{step.label}…", partial(self.edit, step), step.summary)
                action.setEnabled(data is not None and data.kind in step.kinds)
