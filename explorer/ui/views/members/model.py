"""A `MemberTable`, as Qt's item views ask for it. A row costs nothing until it is in view."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from explorer.drawing.painter import LEFT, RIGHT
from explorer.drawing.theme import LIGHT
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.member_table import MISFIT, Clusters, Column, MemberTable, Numbers, Words
from explorer.engine.summaries.phrases import describe_series
from explorer.ui.state import State
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.table import NO_PARENT, Index

Role = Qt.ItemDataRole


def alignment(column: Column) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(column, Numbers) else LEFT


class MemberModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: MemberTable | None = None
        self.theme = LIGHT
        self._selected = self._hovered = np.zeros(0, bool)

    def take(self, table: MemberTable | None) -> None:
        if table and self.table and _shape(table) == _shape(self.table):
            self.table = table
            self.dataChanged.emit(self.index(0, 0), self.index(len(table.rows) - 1, len(table.columns) - 1))
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def mark(self, state: State) -> bool:
        """Take the theme, and the series that are selected and pointed at. Say whether any has changed."""
        before = self.theme, self._selected.tobytes(), self._hovered.tobytes()
        every = np.arange(len(self.table.cut.labels) if self.table else 0)
        self.theme = state.theme
        self._selected = np.isin(every, state.selection)
        self._hovered = np.isin(every, state.hover)
        return before != (self.theme, self._selected.tobytes(), self._hovered.tobytes())

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.table.rows) if self.table and not parent.isValid() else 0

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.table.columns) if self.table and not parent.isValid() else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.table is None or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.table.columns[section]
        if role == Role.DisplayRole:
            return column.heading
        if role == Role.ToolTipRole:
            return tip(column.hint)
        return alignment(column) if role == Role.TextAlignmentRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if (table := self.table) is None or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        answer = self.text if role == Role.DisplayRole else self._tip
        return answer(table, table.columns[index.column()], int(table.rows[index.row()]))

    def text(self, table: MemberTable, column: Column, row: int) -> str:
        misfit = isinstance(column, Words) and table.is_alarming(column, row)
        return f"≠ {column.text(row)}" if misfit else column.text(row)

    def swatch(self, table: MemberTable, column: Column, row: int) -> str:
        label = column.cells[row] if isinstance(column, Clusters) else 0
        return self.theme.cluster(colours_of(table.cut)[label]) if label else ""

    def ground(self, row: int) -> str:
        return self.theme.tint if self._selected[row] else self.theme.grid if self._hovered[row] else ""

    def _tip(self, table: MemberTable, column: Column, row: int) -> str:
        misfit = isinstance(column, Words) and table.is_alarming(column, row)
        return tip(MISFIT if misfit else describe_series(table.cut, row))


def _shape(table: MemberTable) -> tuple[int, list[str]]:
    return len(table.rows), [column.heading for column in table.columns]
