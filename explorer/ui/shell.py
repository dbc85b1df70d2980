"""The window without its menus: it puts the parts together, and holds no logic of theirs."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QLayout, QMainWindow, QStackedLayout

from explorer.drawing.theme import DARK, LIGHT
from explorer.engine.core.folders import resource
from explorer.engine.model.analysis import Partition
from explorer.ui.document import Document
from explorer.ui.exports import Exports
from explorer.ui.files import Files
from explorer.ui.preferences import Preferences
from explorer.ui.styling import apply_theme
from explorer.ui.views.banner import Banner
from explorer.ui.views.recovery_bar import RecoveryBar
from explorer.ui.views.start_page import StartPage
from explorer.ui.widgets.controls import column, holder
from explorer.ui.workspace import Workspace

USUAL_SIZE = QSize(1600, 950)
SCREEN_SHARE = 0.9
"""The most that a new window takes, which leaves room for its frame."""
SMALL_SCREEN = 760
"""A window that would be less high than this opens maximised."""


class Shell(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.document = Document()
        self.presenting = self._closing = False
        self._apply_theme()
        self.files = Files(self, self.document, self.preferences)
        self.exports = Exports(self, self.document, self.files)
        self.start_page = StartPage(self.document)
        self.workspace = Workspace(self.document)
        self.recovery_bar = RecoveryBar()
        self._pages = QStackedLayout()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.body = column(self.recovery_bar, self._pages, margins=(8, 4, 8, 8), spacing=5)
        self.body.setStretch(1, 1)
        centre = holder(self.body)
        self.setCentralWidget(centre)
        self.banner = Banner(self.document, centre)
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
        return self.document.state.result() if self.document.state.cut else None

    def offer_recovery(self) -> None:
        self.recovery_bar.refresh()

    def choose_theme(self, key: str) -> None:
        self.preferences.set("theme", key)
        self._apply_theme()

    def present(self, on: bool) -> None:
        """Full screen, large type and thick lines, with only the views in use."""
        if on != self.presenting:
            self.presenting = on
            self.menuBar().setVisible(not on)
            self._apply_theme()
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _connect(self) -> None:
        page = self.start_page
        files = self.files
        workspace = self.workspace
        page.open_requested.connect(files.ask_open)
        page.paste_requested.connect(files.paste)
        page.files_chosen.connect(files.open)
        page.sample_chosen.connect(files.open_sample)
        workspace.settings.open_requested.connect(files.ask_open)
        workspace.steps.import_requested.connect(files.change_reading)
        self.recovery_bar.recover_requested.connect(files.recover)
        files.recovered.connect(self.offer_recovery)
        files.changed.connect(self._follow)
        self.document.changed.connect(self._follow)
        self.document.opened.connect(lambda: files.scratch or workspace.dendrogram.plot.setFocus())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _follow(self) -> None:
        document = self.document
        path = self.files.path
        self._pages.setCurrentIndex(int(document.state.revision is not None or document.progress is not None))
        name = path.name if path else document.state.shown.source.title if document.state.shown else ""
        self.setWindowTitle(
            " – ".join(filter(None, [name + ("*" if self.files.unsaved else ""), "Dendrogram Explorer"]))
        )

    def _apply_theme(self) -> None:
        chosen = self.preferences.theme
        system = QGuiApplication.styleHints().colorScheme()
        theme = DARK if chosen == "dark" or (chosen != "light" and system == Qt.ColorScheme.Dark) else LIGHT
        theme = theme.presented(self.screen().size()) if self.presenting else theme
        apply_theme(theme, self)
        self.document.update(theme=theme)

    def _restore_layout(self) -> None:
        saved = self.preferences.layout
        if not self.restoreGeometry(saved.get("window", QByteArray())):
            room = self.screen().availableSize() * SCREEN_SHARE
            self.resize(room.boundedTo(USUAL_SIZE))
            if room.height() < SMALL_SCREEN:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for key, splitter in self.workspace.splitters.items():
            splitter.restoreState(saved.get(key, QByteArray()))

    def _remember_layout(self) -> None:
        parts = {key: splitter.saveState() for key, splitter in self.workspace.splitters.items()}
        if not self.presenting and not self.files.scratch:
            self.preferences.layout = parts | {"window": self.saveGeometry()}

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.jobs.closed:
            return
        if self.document.transfers.writing:  # A file that is being written is finished first.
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
        parts: list[QObject] = [*self.children(), self.document, self.document.jobs]
        for part in parts:
            if not isinstance(part, QLayout):
                part.deleteLater()

    def discard_and_close(self) -> None:
        self._closing = True
        self.close()
