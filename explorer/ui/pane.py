"""A place beside the tree that shows one page, with the tabs that choose it."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QStackedLayout, QTabBar, QWidget

from explorer.engine.model.analysis import Analysis
from explorer.ui.document import Document
from explorer.ui.pages import HOME, PAGES, VIEWS, Page, build, pages_of
from explorer.ui.widgets.canvas import Canvas, tip
from explorer.ui.widgets.controls import Picker, column, having, holder, row


class Sheet(QWidget):
    """The widgets of one page."""

    def __init__(self, page: Page, document: Document) -> None:
        super().__init__()
        self.body = build(page.widget, document)
        for part in (self.body, *self.body.findChildren(Canvas), *self.body.findChildren(QScrollArea)):
            part.setAccessibleName(part.accessibleName() or page.title)
        self.footer = build(page.footer, document) if page.footer else None
        layout = column(self.body, spacing=0)
        layout.setStretch(0, 1)
        if self.footer:
            layout.addWidget(having(self.footer, role="footer"))
        self.setLayout(layout)


def _tabs(name: str, role: str) -> QTabBar:
    return having(
        QTabBar(),
        accessibleName=name,
        role=role,
        drawBase=False,
        expanding=False,
        usesScrollButtons=False,
        elideMode=Qt.TextElideMode.ElideRight,
    )


class Pane(QFrame):
    def __init__(self, open_page: Callable[[str], None], *buttons: QWidget) -> None:
        super().__init__()
        having(self, role="panel")
        self.key = ""
        """Of the page on show."""
        self._open_page = open_page
        self._analysis: Analysis | None = None
        self._offered: list[str] = []
        self._last_pages: dict[str, str] = {}
        """By view."""
        self.views = _tabs("Views", "views")
        for index, (title, question) in enumerate(VIEWS.items()):
            self.views.addTab(title)
            self.views.setTabToolTip(index, tip(question))
        self.views.currentChanged.connect(lambda index: self.open_view(self.views.tabText(index)))
        self.list = Picker(self.open_view, "View", {view: view for view in VIEWS})
        """In place of the tabs, where they do not fit."""
        self._buttons = buttons
        self.pages = _tabs("Pages", "pages")
        self.pages.currentChanged.connect(lambda index: open_page(self._offered[index]))
        self._page_row = holder(row(self.pages, None, margins=(8, 6, 8, 0)))
        self._stack = QStackedLayout()
        body = holder(self._stack)
        body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._top = having(QFrame(), role="tabs")
        self._top.setLayout(row(self.views, self.list, None, *buttons, margins=(2, 0, 4, 0), spacing=0))
        layout = column(self._top, self._page_row, body, spacing=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.setMinimumSize(380, 120)

    def open_view(self, view: str) -> None:
        """At the page where the user left it. While a lesson hides the tabs, their keys do nothing either."""
        if self._top.isHidden():
            return
        keys = pages_of(view, self._analysis)
        last = self._last_pages.get(view)
        self._open_page(last if last in keys else keys[0])

    def show_tabs(self, shown: bool) -> None:
        """A lesson hides them on a projector, and while a question is open."""
        self._top.setVisible(shown)
        self._offer(self._offered)

    def display(self, key: str, sheet: Sheet, analysis: Analysis | None) -> None:
        view = PAGES[key].view
        self.key = self._last_pages[view] = key
        self._analysis = analysis
        if sheet is not self._stack.currentWidget():
            if self._stack.indexOf(sheet) < 0:
                self._stack.addWidget(sheet)
            self._stack.setCurrentWidget(sheet)
        sheet.setVisible(analysis is not None or key != HOME)
        with QSignalBlocker(self.views):
            self.views.setCurrentIndex(list(VIEWS).index(view))
        self.list.choose(view)
        self._fit_tabs()
        self._offer([each for each in PAGES if each == key or each in pages_of(view, analysis)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        buttons = sum(each.sizeHint().width() for each in self._buttons if not each.isHidden())
        fits = self.views.sizeHint().width() + buttons <= self.width()
        self.views.setVisible(fits)
        self.list.setVisible(not fits)

    def _offer(self, keys: list[str]) -> None:
        with QSignalBlocker(self.pages):
            if keys != self._offered:
                self._offered = keys
                while self.pages.count():
                    self.pages.removeTab(0)
                for key in keys:
                    self.pages.addTab(PAGES[key].title)
            self.pages.setCurrentIndex(keys.index(self.key))
        self._page_row.setVisible(len(keys) > 1 and self._analysis is not None and not self._top.isHidden())
