"""The table's item view, with its selection kept in step with the document's."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.engine.core.arrays import NO_ROWS, Ints
from explorer.engine.summaries.member_table import Clusters, MemberTable
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.views.members.cells import PADDING, Cells
from explorer.ui.views.members.model import MemberModel
from explorer.ui.widgets.controls import having

ROW = 23
WIDEST_COLUMN = 190
"""In pixels of ordinary type."""
MEASURED_ROWS = 60
MOST_RANGES = 100
"""Qt is slow with a selection in more pieces, so then the model alone shades it."""


class Table(QTableView):
    copy_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._following = False
        self._mirrored = True
        self._sized: object = None
        self._selection = NO_ROWS
        self.members = MemberModel()
        self.setModel(self.members)
        having(self, accessibleName="Members", showGrid=False, wordWrap=False, mouseTracking=True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(Cells(self.members))
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        having(self.horizontalHeader(), highlightSections=False, showSortIndicator=True)
        self.horizontalHeader().setSortIndicator(1, Qt.SortOrder.AscendingOrder)
        self.selectionModel().selectionChanged.connect(self._selected)
        self.entered.connect(self._pointed)
        self.activated.connect(lambda: document.selection.reveal(document.state.selection))

    @property
    def rows(self) -> Ints:
        return self.members.table.rows if self.members.table else NO_ROWS

    def display(self, table: MemberTable | None, state: State) -> None:
        self._following = True
        changed = table is not self.members.table
        if changed:
            self.members.take(table)
        if self.members.mark(state):
            self.viewport().update()
        if table:
            self._size(table, state.theme.scale)
        if changed or state.selection is not self._selection:
            self._mirror(np.flatnonzero(np.isin(self.rows, state.selection)), state.selection)
        self._following = False

    def _size(self, table: MemberTable, scale: float) -> None:
        """Only for other data or names, so that columns stay put while the cut moves."""
        if (wanted := (id(table.columns[0]), table.cut.extras.names, scale)) == self._sized:
            return
        self._sized = wanted
        metrics = self.fontMetrics()
        rows = np.linspace(0, len(table.cut.labels) - 1, MEASURED_ROWS).astype(int).tolist()
        self.verticalHeader().setDefaultSectionSize(round(ROW * scale))
        for place, column in enumerate(table.columns):
            widest = max(metrics.horizontalAdvance(column.text(row)) for row in rows)
            widest += 15 if isinstance(column, Clusters) else 0
            width = max(widest, metrics.horizontalAdvance(column.heading)) + 2 * PADDING + 1
            self.setColumnWidth(place, min(width, round(WIDEST_COLUMN * scale)))

    def _mirror(self, places: Ints, selection: Ints) -> None:
        firsts = places[np.diff(places, prepend=-2) > 1]
        lasts = places[np.diff(places, append=len(self.rows) + 1) > 1]
        self._mirrored = len(firsts) <= MOST_RANGES
        if not np.array_equal(places, self._places()):
            ranges = QItemSelection()
            for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True) if self._mirrored else ():
                ranges.select(self.members.index(first, 0), self.members.index(last, 0))
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().select(ranges, flags.ClearAndSelect | flags.Rows)
            if len(places) and selection is not self._selection:
                self._bring_into_view(places)
        self._selection = selection if len(self.rows) else NO_ROWS

    def _bring_into_view(self, places: Ints) -> None:
        bar = self.verticalScrollBar()
        if not ((places >= bar.value()) & (places < bar.value() + bar.pageStep())).any():
            self.updateGeometries()
            bar.setValue(int(places[0]) - 1)

    def _places(self) -> Ints:
        selected = self.selectionModel().selection()
        ranges = [
            np.arange(each.top(), each.bottom() + 1) for each in map(selected.at, range(selected.size()))
        ]
        return np.unique(np.concatenate([NO_ROWS, *ranges]))

    def _selected(self) -> None:
        if not self._following:
            adding = bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
            self._document.selection.select(self.rows[self._places()], toggle=adding and not self._mirrored)

    def _pointed(self, index: QModelIndex) -> None:
        self._document.selection.point_at(self.rows[[index.row()]])

    def leaveEvent(self, event: QEvent) -> None:
        self._document.selection.point_at(NO_ROWS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy_requested.emit()
        elif event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def _sort_by(self, column: int) -> None:
        header = self.horizontalHeader()
        up = Qt.SortOrder.AscendingOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, up)
        header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if again else up)
