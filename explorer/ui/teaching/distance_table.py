"""The lower half of a table of distances, in which a cell can be picked or filled in."""

from collections.abc import Collection
from itertools import combinations

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from explorer.engine.core.text import number
from explorer.engine.hierarchy.playback import Matrix
from explorer.ui.widgets.controls import having

ROW_HEIGHT = 30
PICKING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space


class DistanceTable(QTableWidget):
    """The first cluster needs no row, and the last no column. Signals and methods count clusters, not rows."""

    picked = Signal(int, int)
    typed = Signal(int, int, str)

    def __init__(self, name: str) -> None:
        super().__init__()
        having(self, accessibleName=name, tabKeyNavigation=False, cornerButtonEnabled=False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AllEditTriggers)
        self.setSizeAdjustPolicy(QAbstractItemView.SizeAdjustPolicy.AdjustToContents)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
        self.itemClicked.connect(self._pick)
        self.itemChanged.connect(lambda item: self.typed.emit(item.column(), item.row() + 1, item.text()))

    def cell(self, first: int, second: int) -> QTableWidgetItem:
        item = self.item(max(first, second) - 1, min(first, second))
        assert item is not None
        return item

    def display(self, table: Matrix) -> None:
        names = [text[1:-1] for text in table.labels]
        self.clear()
        self.setRowCount(len(names) - 1)
        self.setColumnCount(len(names) - 1)
        self.setHorizontalHeaderLabels(names[:-1])
        self.setVerticalHeaderLabels(names[1:])
        with QSignalBlocker(self):
            for first, second in combinations(range(len(names)), 2):
                item = QTableWidgetItem(number(table.values[first, second]))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.setItem(second - 1, first, item)
            for row, column in combinations(range(len(names) - 1), 2):
                unused = QTableWidgetItem()
                unused.setFlags(Qt.ItemFlag.NoItemFlags)
                self.setItem(row, column, unused)

    def tint(self, clusters: Collection[int], colour: QColor) -> None:
        """Every distance from these."""
        with QSignalBlocker(self):
            for first, second in combinations(range(self.rowCount() + 1), 2):
                if first in clusters or second in clusters:
                    self.cell(first, second).setBackground(colour)

    def ask(self, pairs: list[tuple[int, int]]) -> None:
        """Empty these cells, and put the cursor in the first."""
        with QSignalBlocker(self):
            for pair in pairs:
                item = self.cell(*pair)
                item.setText("")
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        self.setFocus()
        self.setCurrentItem(self.cell(*pairs[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if item and event.key() in PICKING_KEYS and not item.flags() & Qt.ItemFlag.ItemIsEditable:
            self._pick(item)
        else:
            super().keyPressEvent(event)

    def _pick(self, item: QTableWidgetItem) -> None:
        if item.column() <= item.row():
            self.picked.emit(item.column(), item.row() + 1)
