"""Opening windows, and running them."""

import atexit
import gc
import signal
import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from types import TracebackType
from typing import Any

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer.engine.core.folders import log_failure, log_file
from explorer.engine.core.progress import Progress
from explorer.engine.core.version import VERSION
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.readiness import ready_to_draw
from explorer.qt import application, require_display
from explorer.ui.dialogs.prompts import message_box
from explorer.ui.interpreter import collecting_on_this_thread, owned_by_the_window
from explorer.ui.main_window import MainWindow
from explorer.ui.state import Revision
from explorer.ui.warm_up import warm_up

_windows: list[MainWindow] = []
"""Kept alive while they are open, whether or not the caller holds them."""
_while_open = ExitStack()
atexit.register(_while_open.close)


def new_window() -> MainWindow:
    if QApplication.instance() is None:
        require_display()
    application()
    if not _windows:
        _while_open.enter_context(collecting_on_this_thread())
    window = MainWindow(new_window)
    _windows.append(window)
    window.closed.connect(_closed)
    window.show()
    return window


def _closed() -> None:
    _windows[:] = [each for each in _windows if not each.document.jobs.closed]
    if not _windows:
        _while_open.close()


def show(result: Partition | Dataset | None, block: bool | None) -> MainWindow:
    window = new_window()
    if isinstance(result, Partition):
        window.files.adopt(ready_to_draw(result, Progress()))
    elif result is not None:
        window.files.start(Revision(result))
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if block or (block is None and shell is None):
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        with owned_by_the_window():
            loop.exec()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    elif shell is not None and not getattr(shell, "active_eventloop", None):
        shell.enable_gui("qt")
    return window


class FinderFiles(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        window = _windows[-1] if _windows else new_window()
        window.files.open([event.file()])
        return True


def main(paths: Sequence[str], options: Mapping[str, Any]) -> int:
    gc.disable()
    window = new_window()
    _while_open.callback(application().exit)
    gc.freeze()  # What exists now lasts as long as the program, and would only lengthen each collection.
    sys.excepthook = report_fault
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "darwin":
        application().installEventFilter(FinderFiles(application()))
    if paths:
        window.files.open(paths, options)
    window.offer_recovery()
    QTimer.singleShot(30, window, lambda: warm_up(window.document))
    with owned_by_the_window():
        return application().exec()


def report_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Show an unexpected exception, and go on running."""
    details = "".join(traceback.format_exception(kind, error, trace))
    log_failure(f"Dendrogram Explorer {VERSION}\n{details}")
    if sys.stderr:
        sys.stderr.write(details)
    QTimer.singleShot(0, application(), lambda: _show_fault(details))  # Never from inside a paint.


def _show_fault(details: str) -> None:
    if not any(each.objectName() == "fault" and each.isVisible() for each in QApplication.topLevelWidgets()):
        parent = next(iter(_windows), None)
        box = message_box(
            parent,
            "Something went wrong inside the program.",
            f"Your work is still here. To help get it fixed, send this file:\n{log_file()}",
        )
        box.setObjectName("fault")
        box.setDetailedText(details)
        box.addButton(QMessageBox.StandardButton.Close)
        box.addButton("Copy the details", QMessageBox.ButtonRole.ActionRole).clicked.connect(
            lambda: QApplication.clipboard().setText(details)
        )
        box.addButton("Show the file", QMessageBox.ButtonRole.ActionRole).clicked.connect(
            lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file().parent))
        )
        box.setWindowModality(Qt.WindowModality.NonModal)
        box.show()
