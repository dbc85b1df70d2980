"""Paints the table's cells. Qt's own delegate asks the model seven questions a cell, too many for a live cut."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from explorer.drawing.painter import Painter
from explorer.ui.views.members.model import MemberModel, alignment
from explorer.ui.widgets.table import Index

PADDING = 8


class Cells(QStyledItemDelegate):
    def __init__(self, model: MemberModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, qt_painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = self._model
        table = model.table
        assert table is not None
        column = table.columns[index.column()]
        row = int(table.rows[index.row()])
        painter = Painter(qt_painter, model.theme)
        cell = QRectF(option.rect)
        if ground := model.ground(row):
            painter.fill(cell, ground)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.outline(cell.adjusted(0, 0, -1, -1), model.theme.accent)
        cell.adjust(PADDING, 0, -PADDING, 0)
        if swatch := model.swatch(table, column, row):
            side = round(0.75 * painter.em)
            painter.fill(QRectF(cell.left(), round(cell.center().y() - side / 2), side, side), swatch)
            cell.adjust(side + 5, 0, 0, 0)
        ink = model.theme.alarm if table.is_alarming(column, row) else ""
        painter.text(cell, model.text(table, column, row), ink, alignment(column), size=12)
