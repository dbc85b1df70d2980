"""The table with its search and filter, over the reasons for the selected series."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.listing import MOST_ROWS, ListedColumn, Listing
from explorer.drawing.why import explain
from explorer.engine.core.arrays import NO_ROWS
from explorer.engine.model.analysis import Partition
from explorer.engine.model.unusual import Unusual
from explorer.engine.summaries.member_table import FILTERS, MemberTable, Numbers, Query
from explorer.engine.writers.sheets import clipboard_text
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.views.members.table import Table
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import Picker, ShortLabel, add_action, button, column, having, row
from explorer.ui.widgets.view import View


class Members(View):
    watches = ("scores", "extras", "selection", "hover", "display", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._query = Query()
        self._table: MemberTable | None = None
        self._unusual: Unusual | None = None
        self._table_queue = self.queue()
        self._unusual_queue = self.queue()
        self._jump_queue = self.queue()
        self._why_queue = self.queue()
        self._copy_queue = document.jobs.queue()
        self.search = having(
            QLineEdit(),
            placeholderText="A name, or mean > 5",
            clearButtonEnabled=True,
            objectName="search",
            accessibleName="Find",
        )
        self.search.setMaximumWidth(220)
        self.only = Picker(lambda key: self._ask(only=key), "Which series", FILTERS)
        self.only.fix_width(11)
        self.search.setMinimumWidth(180)
        self.count = ShortLabel("muted", fill=True)
        self.table = Table(document)
        self.sentence = ShortLabel("heading", fill=True)
        self.why = Canvas(document, "The series and its two nearest clusters")
        selection = document.selection
        self._on_selection = (
            button("Leave out", selection.leave_out, "Cluster again without the selected series.", "link"),
            button("Cluster only these", selection.cluster_alone, "Build a tree of them alone.", "link"),
        )
        for widget in self._on_selection:
            widget.hide()
        copy = button("Copy", self.copy, "Copy the rows that are listed, for a spreadsheet.")
        header = row(self.search, self.only, self.count, copy, margins=(10, 6, 8, 2))
        footer = having(QFrame(), role="footer", minimumHeight=140)
        footer.setLayout(
            column(row(self.sentence, *self._on_selection, margins=(10, 6, 6, 0)), self.why, spacing=0)
        )
        layout = column(header, row(self.table, margins=(4, 0, 0, 0)), footer, spacing=0)
        layout.setStretch(1, 7)
        layout.setStretch(2, 3)
        self.setLayout(layout)
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(lambda text: self._ask(search=text.strip()))
        self.search.returnPressed.connect(self._jump)
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.table.copy_requested.connect(partial(self.copy, selected=True))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._offer)
        document.opened.connect(self._reset)

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("unusual", analysis):
            self._unusual = None
            self._unusual_queue.run(lambda progress: analysis.unusual(progress.quiet(1)), self._take_unusual)
        within = state.selection if self._query.only == "selected" else NO_ROWS
        if self.is_new("table", cut.scores, state.extras, self._unusual, self._query, within.tobytes()):
            work = partial(MemberTable.of, cut, self._unusual, self._query, within)
            self._table_queue.run(lambda _: work(), self._take_table, finish_running=True)
        table = self._table if self._table and self._table.cut.analysis.data is analysis.data else None
        self.table.display(table, state)
        listed = len(self.table.rows)
        share = f"{listed:,} of {len(cut.labels):,}" if listed < len(cut.labels) else ""
        self.count.say(table.refusal or share if table else "")
        self._explain(state, cut)

    def _explain(self, state: State, cut: Partition) -> None:
        count = len(state.selection)
        row = int(state.selection[0]) if count == 1 else -1
        if not self.is_new("why", cut.scores, row, count, state.display, state.extras):
            return
        for widget in self._on_selection:
            widget.setVisible(count > 0)
        if count == 1:
            self._why_queue.run(partial(explain, state.display, cut, row), self._take_why)
        else:
            self._why_queue.cancel()
            sentence = f"{count:,} series are selected" if count else "Why is this series here?"
            self._take_why(
                (sentence, Hint("Click one series, here or in any view, to see why it is in its cluster."))
            )

    def figure(self) -> Drawing | None:
        """Why the selected series is where it is, or else the table."""
        table = self._table
        if table is None or len(self.document.state.selection) == 1:
            return super().figure()
        rows = table.rows[:MOST_ROWS].tolist()
        columns = [
            ListedColumn(column.heading, [column.text(row) for row in rows], isinstance(column, Numbers))
            for column in table.columns
        ]
        return Listing(columns, len(table.rows))

    def forget(self) -> None:
        super().forget()
        self._table = self._unusual = None
        self.table.display(None, self.document.state)

    def copy(self, selected: bool = False) -> None:
        selection = self.document.state.selection
        if table := self._table:
            rows = table.rows[np.isin(table.rows, selection)] if selected and len(selection) else table.rows
            self._copy_queue.run(
                lambda _: clipboard_text(table.cells_by_heading(), rows), QGuiApplication.clipboard().setText
            )

    def _jump(self) -> None:
        state = self.document.state
        if cut := state.scored:
            work = partial(MemberTable.of, cut, self._unusual, self._query, state.selection)
            self._jump_queue.run(lambda _: work(), self._select_next)

    def _select_next(self, table: MemberTable) -> None:
        """Each press goes on to the next match."""
        rows = table.rows
        if len(rows) and table.cut.analysis is self.document.state.analysis:
            now = np.flatnonzero(np.isin(rows, self.document.state.selection))
            found = rows[[(now[-1] + 1) % len(rows) if len(now) else 0]]
            self.document.selection.select(found)
            self.document.selection.reveal(found)

    def _offer(self, point: QPoint) -> None:
        index = self.table.indexAt(point)
        table = self.table.members.table
        if table is None or not index.isValid():
            return
        selection = self.document.selection
        column = table.columns[index.column()]
        row = int(table.rows[index.row()])
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(column, Numbers) and column.subject and np.isfinite(value := column.cells[row]):
            for sign, side in ((">", "above"), ("<", "below")):
                find = partial(self.search.setText, f"{column.subject} {sign} {float(value)}")
                add_action(menu, f"List those with {column.subject} {side} {column.text(row)}", find)
            menu.addSeparator()
        add_action(menu, "Select all that are listed", partial(selection.select, table.rows))
        add_action(menu, "Show in the tree", partial(selection.reveal, self.document.state.selection))
        add_action(menu, "Copy the selected rows", partial(self.copy, selected=True))
        menu.popup(self.table.viewport().mapToGlobal(point))

    def _ask(self, **changes: Any) -> None:
        self._query = replace(self._query, **changes)
        self.table.scrollToTop()
        self.redraw()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self._ask(sort=column, descending=order == Qt.SortOrder.DescendingOrder)

    def _reset(self) -> None:
        self.search.clear()
        self.only.setCurrentIndex(0)
        self.table.horizontalHeader().setSortIndicator(Query().sort, Qt.SortOrder.AscendingOrder)

    def _take_table(self, table: MemberTable) -> None:
        self._table = table
        self.redraw()

    def _take_unusual(self, unusual: Unusual) -> None:
        self._unusual = unusual
        self.redraw()

    def _take_why(self, result: tuple[str, Drawing]) -> None:
        self.sentence.say(result[0])
        self.why.display(result[1])
