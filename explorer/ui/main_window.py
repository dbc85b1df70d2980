"""The window: it puts the parts together, and holds no logic of theirs."""

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QLayout, QMainWindow, QStackedLayout

from explorer.drawing.theme import DARK, LIGHT
from explorer.engine.core.folders import resource
from explorer.engine.model.partition import Partition
from explorer.ui.commands import Commands
from explorer.ui.document import Document
from explorer.ui.exports import Exports
from explorer.ui.files import Files
from explorer.ui.preferences import Preferences
from explorer.ui.teaching.menus import Teaching
from explorer.ui.views.banner import Banner
from explorer.ui.views.start_page import StartPage
from explorer.ui.widgets.controls import column, holder
from explorer.ui.workspace import Workspace


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preferences, self.document = Preferences(), Document()
        self.presenting = self._closing = False
        self._apply_theme()
        self.files = Files(self, self.document, self.preferences)
        self.exports = Exports(self, self.document, self.files)
        self.banner, self.start_page, self.workspace = (
            Banner(self.document),
            StartPage(self.document),
            Workspace(self.document),
        )
        self._pages = QStackedLayout()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.body = column(self.banner, self._pages, margins=(8, 4, 8, 5), spacing=5)
        self.body.setStretch(1, 1)
        self.setCentralWidget(holder(self.body))
        self.commands = Commands(self)
        self.teaching = Teaching(self)
        self._connect()
        self._restore_layout()
        self.setWindowIcon(QIcon(str(resource("icons/app.svg"))))
        self.setAcceptDrops(True)
        self.start_page.list_recent(self.preferences.recent)
        self._follow()

    def is_settled(self) -> bool:
        """Whether no job is pending, so that every visible view is current."""
        return not self.document.jobs.busy

    @property
    def cut(self) -> Partition | None:
        """The cut on screen, or as it was when the window closed."""
        return self.document.state.own_cut or self.document.state.cut

    def choose_theme(self, key: str) -> None:
        self.preferences.set("theme", key)
        self._apply_theme()

    def present(self, on: bool) -> None:
        """Full screen, large type and thick lines, with only the views in use."""
        if on != self.presenting:
            self.presenting = on
            for part in (self.menuBar(), self.workspace.footer):
                part.setVisible(not on)
            self._apply_theme()
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _connect(self) -> None:
        page, files, workspace = self.start_page, self.files, self.workspace
        page.open_requested.connect(files.ask_open)
        page.paste_requested.connect(files.paste)
        page.files_chosen.connect(files.open)
        page.sample_chosen.connect(files.open_sample)
        workspace.settings.open_requested.connect(files.ask_open)
        workspace.status.import_requested.connect(files.change_reading)
        files.changed.connect(self._follow)
        self.document.changed.connect(self._follow)
        self.document.opened.connect(lambda: files.scratch or workspace.dendrogram.plot.setFocus())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _follow(self) -> None:
        document, path = self.document, self.files.path
        self._pages.setCurrentIndex(int(document.state.work is not None or document.progress is not None))
        name = path.name if path else document.shown.data.title if document.shown else ""
        self.setWindowTitle(
            " – ".join(filter(None, [name + ("*" if self.files.unsaved else ""), "Dendrogram Explorer"]))
        )

    def _apply_theme(self) -> None:
        chosen, system = self.preferences.get("theme", "system"), QGuiApplication.styleHints().colorScheme()
        theme = DARK if chosen == "dark" or (chosen != "light" and system == Qt.ColorScheme.Dark) else LIGHT
        theme = theme.presented(self.screen().size()) if self.presenting else theme
        theme.apply(self)
        self.document.update(theme=theme)

    def _restore_layout(self) -> None:
        saved = {
            key: QByteArray.fromHex(text.encode()) for key, text in self.preferences.get("layout", {}).items()
        }
        if not self.restoreGeometry(saved.get("window", QByteArray())):
            self.resize(self.screen().availableSize().boundedTo(QSize(1600, 950)))
        for key, splitter in self.workspace.splitters.items():
            splitter.restoreState(saved.get(key, QByteArray()))

    def _remember_layout(self) -> None:
        parts = {key: splitter.saveState() for key, splitter in self.workspace.splitters.items()}
        if not self.presenting and not self.files.scratch:
            self.preferences.set(
                "layout",
                {
                    key: bytes(each.data()).hex()
                    for key, each in (parts | {"window": self.saveGeometry()}).items()
                },
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.jobs.closed:
            return
        if self.document.writing:  # A file that is being written is finished first.
            event.ignore()
            QTimer.singleShot(100, self, self.close)
        elif self.files.unsaved and not self._closing:
            event.ignore()
            self.files.confirm(lambda: QTimer.singleShot(0, self, self.discard_and_close))
        else:
            self._remember_layout()
            self.hide()
            self.document.jobs.close()
            self.files.recovery.discard()
            self._dismantle()
            self.closed.emit()

    def _dismantle(self) -> None:
        """Qt holds on to connected functions unseen by Python, so the data is freed only once the parts are gone."""
        QGuiApplication.styleHints().colorSchemeChanged.disconnect(self._apply_theme)
        for part in (*self.children(), self.document, self.document.jobs):
            if not isinstance(part, QLayout):
                part.deleteLater()

    def discard_and_close(self) -> None:
        self._closing = True
        self.close()
