"""The views of a result, put together."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from explorer.ui.document import Document
from explorer.ui.drawer import Drawer, TabRow
from explorer.ui.views.cards import Cards
from explorer.ui.views.dendrogram import Dendrogram
from explorer.ui.views.settings_bar import SettingsBar
from explorer.ui.views.silhouettes import Silhouettes
from explorer.ui.views.status_line import StatusLine
from explorer.ui.views.tree_fit import TreeFit
from explorer.ui.widgets.controls import column, holder, row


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
        self.settings = SettingsBar(document)
        self.status = StatusLine(document)
        self.dendrogram = Dendrogram(document)
        self.cards = Cards(document)
        self.silhouettes = Silhouettes(document)
        self.drawer = Drawer(document)
        self.tabs = TabRow(document)
        panels: tuple[QFrame, ...] = self.dendrogram, self.cards, self.silhouettes, self.drawer
        for panel in panels:
            panel.setProperty("role", "panel")
        beside = _split(Qt.Orientation.Vertical, (self.cards, 72), (self.silhouettes, 28))
        views = _split(Qt.Orientation.Horizontal, (self.dendrogram, 54), (beside, 46))
        whole = _split(Qt.Orientation.Vertical, (views, 61), (self.drawer, 39))
        self.splitters = {"beside": beside, "views": views, "whole": whole}
        self.footer = holder(row(self.tabs, TreeFit(document)))
        self.footer.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.stage = row(whole)
        """The views, beside which a lesson finds room."""
        self.stage.setStretch(0, 1)
        layout = column(self.settings, self.status, self.stage, self.footer, spacing=5)
        layout.setStretch(2, 1)
        self.setLayout(layout)
