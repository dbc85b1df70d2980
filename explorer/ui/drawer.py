"""The tabs under the main views. Each is built when it is first opened."""

from functools import partial
from importlib import import_module
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QStackedLayout

from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import button, row
from explorer.ui.widgets.view import View


class Tab(NamedTuple):
    title: str
    hint: str
    view: str
    """The class, in the module of `explorer.ui.views` that has the tab's key."""


TABS = {
    "prepare": Tab("Prepare", "Time range, gaps, trends and smoothing, with their effect.", "Prepare"),
    "members": Tab("Members", "Find a series, and see why it is in its cluster.", "Members"),
    "choose_k": Tab("Choose k", "What each rule says about the number of clusters.", "ChooseK"),
    "agreement": Tab("Agreement", "The cut against known classes and other methods.", "Agreement"),
    "alignment": Tab("Alignment", "How warping matches two series.", "Inspector"),
    "map": Tab("Map", "The distances as a matrix and as a map.", "Map"),
    "compare": Tab("Compare", "This result against a pinned one.", "Compare"),
    "sweep": Tab("Sweep", "Try many windows, metrics and linkages at once.", "Sweep"),
    "merges": Tab("Merges", "Watch the tree being built.", "Merges"),
}


class Drawer(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._stack = QStackedLayout(self)
        self._key = ""
        self.views: dict[str, View] = {}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(150)
        self.hide()
        document.changed.connect(self._follow)

    def view(self, key: str) -> View:
        if key not in self.views:
            self.views[key] = getattr(import_module(f"explorer.ui.views.{key}"), TABS[key].view)(
                self._document
            )
            self._stack.addWidget(self.views[key])
        return self.views[key]

    @property
    def current(self) -> tuple[str, View] | None:
        return (TABS[self._key].title, self.views[self._key]) if self._key else None

    def _follow(self) -> None:
        state = self._document.state
        if (key := state.tab if state.tab in TABS else "") != self._key:
            self._key = key
            if key:
                self._stack.setCurrentWidget(self.view(key))
            self.setVisible(bool(key))


class TabRow(View):
    watches = ("tab",)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.buttons: dict[str, QPushButton] = {}
        for key, tab in TABS.items():
            self.buttons[key] = button(tab.title, partial(document.toggle_tab, key), tab.hint, "tab")
            self.buttons[key].setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=2))

    def draw(self, state: State) -> None:
        for key, each in self.buttons.items():
            each.setChecked(key == state.tab)
