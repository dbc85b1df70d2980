"""The views of a result, put together: the settings, the tree, and one or two panes beside it."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from explorer.ui.document import Document
from explorer.ui.pages import HOME, PAGES, page_named
from explorer.ui.pane import Pane, Sheet
from explorer.ui.views.cards import Cards
from explorer.ui.views.dendrogram import Dendrogram
from explorer.ui.views.settings_bar import SettingsBar
from explorer.ui.views.silhouettes import Silhouettes
from explorer.ui.views.status_line import StatusLine
from explorer.ui.views.steps_line import StepsLine
from explorer.ui.widgets.controls import button, column, having, holder, icon_button, row
from explorer.ui.widgets.view import View

TWO_VIEWS_HEIGHT = 780
"""The least height, in pixels, at which a second view is offered."""
ONE_ROW_WIDTH = 1240
"""In a narrower window the settings need their whole row."""


def _split(way: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(way, childrenCollapsible=False, handleWidth=6)
    for index, (widget, _) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, 1)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter


class Workspace(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._sheets: dict[str, Sheet] = {}
        self._arranged: object = None
        self._filled: QWidget | None = None
        self.settings = SettingsBar(document)
        self.steps = StepsLine(document)
        self.status = StatusLine(document)
        self.other_groupings = button(
            "Other groupings",
            partial(document.update, tab="sweep"),
            "See other ways to group the same series.",
        )
        self.dendrogram = having(Dendrogram(document), role="panel")
        self._fill_tree = icon_button("fill", "Fill the window with the tree", self.fill_with_tree)
        self._fill_view = icon_button("fill", "Fill the window with this view", self.fill_with_view)
        self._two = icon_button("two", "Show a second view", self.toggle_second)
        self.dendrogram.header.tools.addWidget(self._fill_tree)
        self.pane = Pane(lambda key: document.update(tab=key), self._two, self._fill_view)
        self.second_pane = Pane(self._open_second)
        self.cards = cast(Cards, self._sheet(HOME).body)
        self.silhouettes = cast(Silhouettes, self._sheet(HOME).footer)
        beside = _split(Qt.Orientation.Vertical, (self.pane, 50), (self.second_pane, 50))
        views = _split(Qt.Orientation.Horizontal, (self.dendrogram, 46), (beside, 54))
        self.splitters = {"beside": beside, "views": views}
        self.stage = row(views)
        """The views, beside which a lesson finds room."""
        self.stage.setStretch(0, 1)
        self._settings_row = row(self.settings, self.other_groupings)
        self._status_row = row(self.steps, self.status)
        self._settings_row.setStretch(0, 1)
        self._status_row.setStretch(0, 1)
        self.bars = holder(column(self._settings_row, self._status_row, spacing=5))
        layout = column(self.bars, self.stage, spacing=5)
        layout.setStretchFactor(self.stage, 1)
        self.setLayout(layout)
        document.changed.connect(self._follow)
        self._follow()

    def page(self, key: str) -> View:
        return self._sheet(key).body

    @property
    def current(self) -> tuple[str, View]:
        """The page on show, with its title."""
        return PAGES[self.pane.key].title, self.page(self.pane.key)

    def fill_with_tree(self) -> None:
        self.fill(None if self._filled is self.dendrogram else self.dendrogram)

    def fill_with_view(self) -> None:
        self.fill(None if self._filled is self.pane else self.pane)

    def fill(self, part: QWidget | None) -> None:
        """Give all the room to the tree or to the pane; with None, share it again."""
        self._filled = part
        self.dendrogram.setVisible(part is not self.pane)
        self.splitters["beside"].setVisible(part is not self.dendrogram)
        self._fill_tree.setChecked(part is self.dendrogram)
        self._fill_view.setChecked(part is self.pane)

    @property
    def filled(self) -> bool:
        return self._filled is not None

    @property
    def _second_key(self) -> str:
        state = self._document.state
        key = state.display.second_page
        return key if key in PAGES and key != page_named(state.tab) else ""

    def toggle_second(self) -> None:
        spare = "members" if self.pane.key == HOME else HOME
        self._open_second("" if self._second_key else spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._two.setVisible(self.height() >= TWO_VIEWS_HEIGHT or bool(self._second_key))
        place = self._settings_row if self.width() >= ONE_ROW_WIDTH else self._status_row
        if place.indexOf(self.other_groupings) < 0:
            place.addWidget(self.other_groupings, alignment=Qt.AlignmentFlag.AlignTop)

    def _sheet(self, key: str) -> Sheet:
        if key not in self._sheets:
            self._sheets[key] = Sheet(PAGES[key], self._document)
        return self._sheets[key]

    def _open_second(self, key: str) -> None:
        if key == self.pane.key:
            self._document.update(tab=self._second_key)
        else:
            self._document.restyle(second_page=key)

    def _follow(self) -> None:
        state = self._document.state
        key = page_named(state.tab)
        if key == state.display.second_page != self.pane.key:  # The panes change places.
            self._document.restyle(second_page=self.pane.key)
            return
        if (wanted := (key, self._second_key, state.analysis, state.theme)) == self._arranged:
            return
        self._arranged = wanted
        if key != self.pane.key and self._filled is self.dendrogram:
            self.fill(None)
        self.other_groupings.setVisible(state.theme.scale == 1)
        self.pane.display(key, self._sheet(key), state.analysis)
        if self._second_key:
            self.second_pane.display(self._second_key, self._sheet(self._second_key), state.analysis)
        self.second_pane.setVisible(bool(self._second_key))
        self._two.setChecked(bool(self._second_key))
