"""The table behind the vote: each index's pick and its curve."""

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from explorer.drawing.axes import Axes, padded
from explorer.drawing.painter import LEFT, Painter, faded
from explorer.drawing.theme import LIGHT, Theme
from explorer.engine.validity import INDICES
from explorer.engine.validity.assessment import Assessment
from explorer.ui.widgets.canvas import tip

NAME, PICK, CURVE = range(3)
KEYS = list(INDICES)


class IndexTable(QTableWidget):
    chosen = Signal(object)
    """A number of clusters: by a click on a pick or a curve, or by Enter on a row."""

    def __init__(self) -> None:
        super().__init__(len(KEYS), 3)
        self._assessment: Assessment | None = None
        self._theme = LIGHT
        self._k = 0
        self.setAccessibleName("Indices")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalHeaderLabels(["Index", "Picks", "Curve by k"])
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(CURVE, _Curves(self))
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setHighlightSections(False)
        header.setStyleSheet("::section { padding-left: 3px; }")
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(CURVE, QHeaderView.ResizeMode.Stretch)
        self.display(None, LIGHT)
        self.setCurrentCell(0, NAME)

    @property
    def key(self) -> str:
        return KEYS[self.currentRow()]

    @property
    def meaning(self) -> str:
        """Of the chosen index: what it rewards, and any reason for its pick or for abstaining."""
        result = self._assessment.results.get(self.key) if self._assessment else None
        return f"{INDICES[self.key].summary} {result.reason if result else ''}".strip()

    def display(self, assessment: Assessment | None, theme: Theme) -> None:
        self._assessment = assessment
        self._theme = theme
        for row, (key, index) in enumerate(INDICES.items()):
            result = assessment.results.get(key) if assessment else None
            pick = "…" if result is None else f"k = {result.k}" if result.k else "abstains"
            reason = result.reason if result else ""
            about = f"{index.summary}\nFormula: {index.formula}\nPicks {index.picks}.\n{reason}".strip()
            for column, text in enumerate((index.label, pick, "")):
                item = QTableWidgetItem(text)
                item.setToolTip(tip(about if column == NAME else reason or "Click to cut here"))
                self.setItem(row, column, item)
        for column, width in ((NAME, 170), (PICK, 72)):
            self.setColumnWidth(column, round(width * theme.scale))
        self.verticalHeader().setDefaultSectionSize(round(24 * theme.scale))

    def mark(self, k: int) -> None:
        self._k = k
        viewport = self.viewport()
        viewport.update(self.columnViewportPosition(CURVE), 0, self.columnWidth(CURVE), viewport.height())

    def paint_curve(self, qt_painter: QPainter, row: int, cell: QRect) -> None:
        result = self._assessment.results.get(KEYS[row]) if self._assessment else None
        if result is None or np.isnan(values := result.values).all():
            return
        painter = Painter(qt_painter, self._theme)
        axes = _axes(cell, len(values) - 1, padded(np.nanmin(values), np.nanmax(values)))
        with painter.clipped(QRectF(cell)):
            now = QRectF(axes.x(float(self._k)) - 3, cell.top(), 6, cell.height())
            painter.fill(now, faded(painter.theme.accent, 0.2 * (self._k < len(values))))
            x = axes.x(np.arange(len(values), dtype=float))
            y = axes.y(values)
            painter.curve(x, y, painter.theme.muted)
            if result.k and result.k < len(values) and not np.isnan(y[result.k]):
                painter.dots(x[result.k], y[result.k], painter.theme.accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        cell = self.indexAt(event.position().toPoint())
        if event.button() != Qt.MouseButton.LeftButton or self._assessment is None:
            return
        if cell.column() == PICK:
            self._take_pick()
        elif cell.column() == CURVE:
            k = _axes(self.visualRect(cell), self._assessment.k_max).x_at(event.position().x())
            self.chosen.emit(min(max(round(k), 1), self._assessment.k_max))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take_pick()
        else:
            super().keyPressEvent(event)

    def _take_pick(self) -> None:
        if self._assessment and (result := self._assessment.results.get(self.key)) and result.k:
            self.chosen.emit(result.k)


def _axes(cell: QRect, k_max: int, y_range: tuple[float, float] = (0, 1)) -> Axes:
    return Axes(QRectF(cell).adjusted(6, 4, -14, -4), (1, k_max), y_range)


class _Curves(QStyledItemDelegate):
    def __init__(self, table: IndexTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(
        self, qt_painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(qt_painter, option, index)
        self._table.paint_curve(qt_painter, index.row(), option.rect)
