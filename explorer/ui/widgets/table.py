"""A table of plain columns, as a Qt item view."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()


class TextColumns(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: list[str] = []
        self.cells: list[Sequence[str]] = []

    def show(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.beginResetModel()
        self.headings = list(columns)
        self.cells = list(columns.values())
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.cells[0]) if self.cells and not parent.isValid() else 0

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.cells)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.cells[index.column()][index.row()] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, way: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown = way == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.headings[section] if shown else None


class TextTableView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.columns = TextColumns()
        self.setModel(self.columns)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
