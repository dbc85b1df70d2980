"""Every series in a table to search and sort, and why the selected one is where it is."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollBar

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.member_table import ROW, TableDrawing
from explorer.drawing.why import explain
from explorer.engine.core.arrays import NO_ROWS, Ints
from explorer.engine.insight.members import Listing
from explorer.engine.writers.sheets import clipboard_text
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import ShortLabel, button, column, having, row
from explorer.ui.widgets.view import View


class TableCanvas(Canvas):
    """Adds a list's keys and range selection to the table's drawing."""

    resized = Signal()
    copy_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.bar = QScrollBar()
        self._anchor = 0
        self._current = -1
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Members")

    @property
    def rows(self) -> Ints:
        return self.drawing.listing.rows if isinstance(self.drawing, TableDrawing) else NO_ROWS

    def go_to(self, place: int, extend: bool = False) -> None:
        if len(self.rows):
            self._current = place = max(0, min(place, len(self.rows) - 1))
            self._anchor = self._anchor if extend else place
            self.bring_into_view(place)
            self.document.selection.select(self.rows[min(self._anchor, place) : max(self._anchor, place) + 1])

    def bring_into_view(self, place: int) -> None:
        self.bar.setValue(min(max(self.bar.value(), place - self.bar.pageStep() + 1), place))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position())
        if (
            hit
            and len(hit.rows)
            and isinstance(self.drawing, TableDrawing)
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            self.go_to(
                self.drawing.place_at(event.position()),
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if (hit := self.hit(event.position())) and len(hit.rows):
            self.document.selection.reveal(hit.rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = self.bar.pageStep()
        count = len(self.rows)
        steps = {
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Down: 1,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_Home: -count,
            Qt.Key.Key_End: count,
        }
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.document.selection.select(self.rows)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.document.selection.reveal(self.document.state.selection)
        elif event.key() in steps:
            self.go_to(
                self._current + steps[Qt.Key(event.key())],
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class Members(View):
    watches = ("scores", "extras", "selection", "hover", "display", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.search = having(
            QLineEdit(), placeholderText="Find by name", clearButtonEnabled=True, objectName="search"
        )
        self.search.setMaximumWidth(220)
        self.only = QCheckBox("Selected only")
        self.table = TableCanvas(document)
        self._across = having(QScrollBar(Qt.Orientation.Horizontal), pageStep=4)
        self._on_selection = (
            button("Leave out", document.selection.leave_out, "Cluster again without the selected series."),
            button(
                "Cluster only these",
                document.selection.cluster_alone,
                "Build a tree of the selected series alone.",
            ),
        )
        copy = button("Copy", self.copy, "Copy the rows that are listed, for a spreadsheet.")
        header = row(self.search, self.only, None, *self._on_selection, copy, margins=(10, 6, 4, 2))
        self.sentence = ShortLabel("heading", fill=True)
        self.why = Canvas(document)
        left = column(header, row(self.table, self.table.bar, spacing=0), self._across, spacing=0)
        layout = column(left, column(self.sentence, self.why, margins=(10, 4, 4, 2), spacing=2))
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        for signal in (
            self.search.textChanged,
            self.only.toggled,
            self.table.resized,
            self.table.bar.valueChanged,
            self._across.valueChanged,
        ):
            signal.connect(self.redraw)
        self.search.returnPressed.connect(self._jump)
        self.table.chosen.connect(self._sort_by)
        self.table.copy_requested.connect(partial(self.copy, selected=True))
        self._sort = "cluster", False
        self._listing: Listing | None = None
        self._listing_queue, self._why_queue, self._copy_queue = (
            self.queue(),
            self.queue(),
            document.jobs.queue(),
        )

    def draw(self, state: State) -> None:
        cut = state.scored
        selection = state.selection
        if cut is None:
            return
        for widget in self._on_selection:
            widget.setEnabled(len(selection) > 0)
        within = selection if self.only.isChecked() else None
        if self.is_new(
            "listing",
            cut.scores,
            state.extras,
            self._sort,
            self.search.text(),
            within is not None and within.tobytes(),
        ):
            work = partial(Listing.of, cut, *self._sort, self.search.text().strip(), within)
            self._listing_queue.run(lambda _: work(), self._take_listing, finish_running=True)
        if self._listing and self._listing.cut.analysis.data is cut.analysis.data:
            self._show_table(state, self._listing)
        else:
            self.table.display(Hint())
        row = int(selection[0]) if len(selection) == 1 else -1
        if self.is_new("why", cut.scores, row, len(selection), state.display, state.extras):
            if row < 0:
                self._why_queue.cancel()
                count = f"{len(selection):,} series are selected. " if len(selection) else ""
                self._take_why(
                    (
                        "Why is this series here?",
                        Hint(f"{count}Click one series, here or in any view, to see."),
                    )
                )
            else:
                self._why_queue.run(partial(explain, state.display, cut, row), self._take_why)

    def _show_table(self, state: State, listing: Listing) -> None:
        bar = self.table.bar
        page = max(1, int(self.table.height() / round(ROW * state.theme.scale)) - 1)
        bar.setPageStep(page)
        bar.setMaximum(max(0, len(listing.rows) - page))
        self._across.setMaximum(max(0, len(listing.columns) - 6))
        self._across.setVisible(self._across.maximum() > 0)
        if self.is_new("selection", state.selection.tobytes()):
            places = np.flatnonzero(np.isin(listing.rows, state.selection))
            if len(places) and not ((places >= bar.value()) & (places < bar.value() + page)).any():
                bar.setValue(int(places[0]))
        self.table.display(TableDrawing(state, listing, bar.value(), self._across.value(), self._sort))

    def forget(self) -> None:
        super().forget()
        self._listing = None

    def copy(self, selected: bool = False) -> None:
        selection = self.document.state.selection
        if listing := self._listing:
            rows = (
                listing.rows[np.isin(listing.rows, selection)]
                if selected and len(selection)
                else listing.rows
            )
            self._copy_queue.run(
                lambda _: clipboard_text(listing.columns, rows), QGuiApplication.clipboard().setText
            )

    def _jump(self) -> None:
        """Each press goes on to the next match."""
        if cut := self.document.state.scored:
            rows = Listing.of(cut, *self._sort, self.search.text().strip(), None).rows
            if len(rows):
                now = np.flatnonzero(np.isin(rows, self.document.state.selection))
                found = rows[[(now[-1] + 1) % len(rows) if len(now) else 0]]
                self.document.selection.select(found)
                self.document.selection.reveal(found)

    def _sort_by(self, heading: str) -> None:
        self._sort = heading, self._sort == (heading, False)
        self.table.bar.setValue(0)
        self.redraw()

    def _take_listing(self, listing: Listing) -> None:
        self._listing = listing
        self.redraw()

    def _take_why(self, result: tuple[str, Drawing]) -> None:
        self.sentence.say(result[0])
        self.why.display(result[1])
