"""The file's raw cells, coloured by role. A click on a column or a row changes its role."""

from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QCursor, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from explorer.drawing.painter import CENTRE, LEFT, RIGHT, SMALL, Painter, blend
from explorer.drawing.theme import Theme
from explorer.engine.core.text import one_line
from explorer.engine.readers import CellError, ColumnRole, Preview
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import add_action, having

ModelIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROLES: dict[ColumnRole, tuple[str, str]] = {
    "name": ("Name", "Tells one series from another."),
    "time": ("Time", "Says when each row was measured."),
    "value": ("Values", "The numbers that are clustered."),
    "class": ("Known class", "Groups that you already know, to compare the clusters with."),
    "label": ("Label", "Kept beside the series, but not clustered."),
}
_HEADINGS_OF_VALUES: dict[str, ColumnRole] = {"rows": "time", "columns": "name", "distances": "name"}


def role_colour(theme: Theme, role: str) -> str:
    place = {"value": 0, "time": 1, "name": 2, "class": 3, "label": 6}.get(role)
    return theme.faint if place is None else theme.cluster(place)


class CellModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme = theme
        self.seen = Preview()
        self._width = 0

    def display(self, seen: Preview) -> None:
        self.beginResetModel()
        self.seen = seen
        self._width = max(map(len, seen.cells), default=0)
        self.endResetModel()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.seen.cells)

    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return self._width

    def text(self, row: int, column: int) -> str:
        cells = self.seen.cells[row]
        return cells[column] if column < len(cells) else ""

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        row = index.row()
        column = index.column()
        seen = self.seen
        theme = self.theme
        if role == Role.DisplayRole:
            return one_line(self.text(row, column))
        if role == Role.ToolTipRole and len(self.text(row, column)) > 10:
            return tip(self.text(row, column)[:1000])
        if not seen.column_roles:
            return None
        heading = seen.row_roles[row] == "heading"
        kind = seen.column_roles[column]
        used = seen.row_roles[row] != "unused" and kind != "unused"
        faulty = isinstance(seen.error, CellError) and (seen.error.row, seen.error.column) == (row, column)
        if heading and kind == "value":
            kind = _HEADINGS_OF_VALUES.get(seen.effective["layout"], kind)
        if role == Role.BackgroundRole and faulty:
            return QColor(theme.alarm)
        if role == Role.BackgroundRole and used:
            return blend(
                theme.panel, role_colour(theme, kind), 0.26 if heading else 0.08 if kind == "value" else 0.14
            )
        if role == Role.ForegroundRole:
            return QColor(theme.panel if faulty else theme.text if used else theme.faint)
        if role == Role.FontRole and heading:
            return theme.font(bold=True)
        if role == Role.TextAlignmentRole:
            return RIGHT if seen.column_roles[column] == "value" and used else LEFT
        return None


class RoleHeader(QHeaderView):
    """A coloured button above each column, which says its role."""

    def __init__(self, model: CellModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionsClickable(True)
        self.setFixedHeight(round(32 * model.theme.scale))

    def paintSection(self, qt_painter: QPainter, rect: QRect, column: int) -> None:
        theme = self._model.theme
        roles = self._model.seen.column_roles
        painter = Painter(qt_painter, theme)
        painter.fill(QRectF(rect), theme.panel)
        if roles:
            chip = QRectF(rect).adjusted(2, 5, -3, -5)
            colour = role_colour(theme, roles[column])
            used = roles[column] in ROLES
            painter.fill(chip, colour if used else theme.window, 4)
            text = ROLES[roles[column]][0] if used else "Not used"
            painter.text(chip, f"{text} ▾", painter.on(colour) if used else theme.muted, CENTRE, SMALL, used)


class CellTable(QTableView):
    changed = Signal(object)
    """The reading options that the user has asked for."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._model = CellModel(theme)
        self.setModel(self._model)
        self.setHorizontalHeader(RoleHeader(self._model))
        having(
            self,
            objectName="cells",
            accessibleName="Cells of the file",
            wordWrap=False,
            tabKeyNavigation=False,
        )
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultSectionSize(round(92 * theme.scale))
        self.verticalHeader().setDefaultSectionSize(round(24 * theme.scale))
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.horizontalHeader().sectionClicked.connect(self._column_clicked)
        self.verticalHeader().sectionClicked.connect(lambda row: self._offer(QCursor.pos(), [], row))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._cell_asked)

    def display(self, seen: Preview) -> None:
        before = self._model.seen
        places = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        self._model.display(seen)
        self.horizontalHeader().setVisible(bool(seen.column_roles))
        self.horizontalHeader().setStretchLastSection(self._model.columnCount() == 1)
        self._fit_columns()
        self.updateGeometries()
        if seen.cells[:1] == before.cells[:1]:
            self.horizontalScrollBar().setValue(places[0])
            self.verticalScrollBar().setValue(places[1])
        if isinstance(seen.error, CellError):
            self.scrollTo(self._model.index(seen.error.row, seen.error.column))

    def _fit_columns(self) -> None:
        """As wide as the data, which titles and notes must not decide."""
        model = self._model
        roles = self._model.seen.row_roles
        rows = [row for row in range(min(model.rowCount(), 60)) if not roles or roles[row] != "unused"]
        least = self.horizontalHeader().defaultSectionSize()
        metrics = self.fontMetrics()
        for column in range(min(model.columnCount(), 60)):
            longest = max((model.text(row, column)[:60] for row in rows), key=len, default="")
            role = model.seen.column_roles[column] if roles else ""
            widest = least + 20 if role in ("value", "unused") else 2 * least
            width = round(1.12 * metrics.horizontalAdvance(longest)) + 14
            self.setColumnWidth(column, min(max(width, least + 20 * (role == "class")), widest))

    def _chosen_columns(self, clicked: int) -> list[int]:
        spans = self.selectionModel().selection()
        chosen = sorted({at for span in spans.toList() for at in range(span.left(), span.right() + 1)})
        return chosen if clicked in chosen else [clicked]

    def _column_clicked(self, column: int) -> None:
        header = self.horizontalHeader()
        corner = QPoint(max(header.sectionViewportPosition(column), 0), header.height())
        self._offer(header.mapToGlobal(corner), self._chosen_columns(column), None)

    def _cell_asked(self, point: QPoint) -> None:
        if (index := self.currentIndex()).isValid():
            self._offer(self.viewport().mapToGlobal(point), self._chosen_columns(index.column()), index.row())

    def _offer(self, place: QPoint, columns: list[int], row: int | None) -> None:
        seen = self._model.seen
        if not seen.column_roles:
            return
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        if columns:
            for role, (text, hint) in ROLES.items():
                has = all(seen.column_roles[at] == role for at in columns)
                add_action(menu, text, partial(self.changed.emit, seen.with_role(columns, role)), hint, has)
            menu.addSeparator()
            only = partial(self.changed.emit, seen.with_values(columns))
            add_action(menu, "Use no other values", only, "Cluster these numbers alone.")
        if row is not None:
            menu.addSeparator()
            for key, text in (
                ("header_row", "The headings are in row {}"),
                ("first_row", "The data begins in row {}"),
                ("last_row", "The data ends with row {}"),
            ):
                options = seen.with_option(key, str(row + 1))
                add_action(menu, text.format(row + 1), partial(self.changed.emit, options))
        menu.popup(place)
