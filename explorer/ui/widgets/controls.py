"""Small ready-made widgets. Text given to them is always plain text."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QIcon, QPainter, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from explorer.engine.core.folders import resource
from explorer.engine.core.registry import Method
from explorer.engine.core.text import one_line
from explorer.ui.widgets.canvas import tip

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | None
"""None is stretchable space."""
FEWEST_LETTERS = 8
"""A label cut shorter than this says nothing, and is left blank."""


def having(widget: W, **properties: object) -> W:
    """The widget, with these Qt properties set."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` is one that the style sheet knows: muted, heading, title or error."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def button(
    text: str, clicked: Callable[[], object] | None = None, hint: str = "", role: str = ""
) -> QPushButton:
    """`role` is one that the style sheet knows: primary, link or menu."""
    widget = QPushButton(text.replace("&", "&&"), autoDefault=False)
    widget.setProperty("role", role)
    widget.setToolTip(tip(hint))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(icon: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    """A small switch that shows one of the icons in the resources."""
    widget = having(QToolButton(), checkable=True, accessibleName=name, toolTip=tip(name))
    widget.setIcon(QIcon(str(resource(f"icons/{icon}.svg"))))
    widget.setIconSize(QSize(14, 14))
    widget.clicked.connect(lambda: clicked())
    return widget


def menu_button(text: str, fill: Callable[[QMenu], None], hint: str) -> QPushButton:
    """A button whose menu is filled afresh each time it opens."""
    widget = button(text, hint=hint, role="menu")
    widget.setMenu(fresh_menu(QMenu(widget), fill))
    return widget


def fresh_menu(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        menu.clear()
        for child in menu.findChildren(QMenu):
            child.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def add_action(
    menu: QMenu, text: str, act: Callable[[], object], hint: str = "", checked: bool | None = None
) -> QAction:
    action = menu.addAction(one_line(text)[:80].replace("&", "&&"))
    action.triggered.connect(lambda: act())
    action.setToolTip(tip(hint))
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    menu.setToolTipsVisible(True)
    return action


def restyle(widget: QWidget, **properties: object) -> None:
    """Set properties that the style sheet looks at."""
    having(widget, **properties).style().unpolish(widget)
    widget.style().polish(widget)
    widget.update()


def row(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margins, spacing)


def column(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margins, spacing)


def _box(
    way: QBoxLayout.Direction, items: Iterable[Item], margins: tuple[int, int, int, int], spacing: int
) -> QBoxLayout:
    box = QBoxLayout(way)
    box.setContentsMargins(*margins)
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item, int(isinstance(item, ShortLabel) and item.fill and way == way.LeftToRight))
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class ShortLabel(QLabel):
    """One line that is shortened when there is no room, and whole on hover. It never widens its window."""

    def __init__(self, role: str = "", fill: bool = False) -> None:
        """With `fill` it takes the spare room, and a change of text costs no new layout."""
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.fill = fill
        self.setProperty("role", role)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored if fill else QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred
        )

    def say(self, text: str, details: str = "") -> None:
        self.setText(one_line(text))
        self.setToolTip(tip(details or text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as qt_painter:
            shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
            if shown == self.text() or len(shown) > FEWEST_LETTERS:
                qt_painter.drawText(self.rect(), self.alignment(), shown)


class Picker(QComboBox):
    """A choice among keys. `picked` is called for the user's choices only."""

    def __init__(
        self, picked: Callable[[str], object], name: str, options: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        having(self, maxVisibleItems=28, accessibleName=name, objectName=name.lower().replace(" ", "-"))
        self._items = QStandardItemModel(self)
        self._filling = False
        self.setModel(self._items)
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores the style sheet.
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.currentIndexChanged.connect(lambda: None if self._filling else picked(self.currentData()))
        self.list(options or {})

    def list(self, options: Mapping[str, str]) -> None:
        self.offer(Method(key=key, label=text, summary="") for key, text in options.items())

    def fix_width(self, letters: int) -> None:
        """Be this wide whatever the longest entry is. The open list still shows each one whole."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)

    def offer(self, methods: Iterable[Method], refusals: Mapping[str, str] | None = None) -> None:
        """List the methods under their families. Those with a refusal are disabled, and give it as the reason."""
        self._filling = True
        families = dict[str, tuple[Method, ...]]()
        self._items.clear()
        for method in methods:
            families[method.family] = *families.get(method.family, ()), method
        for family, members in families.items():
            if family:
                heading = QStandardItem(family.upper())
                font = QFont()
                font.setPixelSize(10)
                font.setBold(True)
                heading.setFont(font)
                heading.setSizeHint(QSize(0, 24))
                heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                self._items.appendRow(heading)
            for method in members:
                item = QStandardItem(one_line(method.label))
                reason = (refusals or {}).get(method.key, "")
                item.setData(method.key, Qt.ItemDataRole.UserRole)
                item.setToolTip(tip(reason or method.summary))
                item.setEnabled(not reason)
                self._items.appendRow(item)
        self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 44))
        self._filling = False

    def choose(self, key: str | None) -> None:
        self._filling = True
        self.setCurrentIndex(self.findData(key))
        self.setToolTip(self.currentData(Qt.ItemDataRole.ToolTipRole) or tip(self.accessibleName()))
        self._filling = False
