"""Starting Qt. Nothing loads it until then, since a server may be unable to."""

import os
import sys
from typing import TYPE_CHECKING

from explorer.engine.core.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def has_display() -> bool:
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def require_display() -> None:
    if not has_display():
        raise InputError(
            "There is no display for a window. `dendrogram-explorer cluster FILE` works without one."
        )


def application(*, offscreen: bool = False) -> "QApplication":
    """The running one, or else a new one. Call it on the main thread.

    Only Linux may lack a display, and on Windows Qt's offscreen platform finds no fonts.
    """
    from PySide6.QtWidgets import QApplication

    if not isinstance(running := QApplication.instance(), QApplication):
        platform = ["-platform", "offscreen"] if offscreen and sys.platform == "linux" else []
        running = QApplication(["dendrogram-explorer", *platform])
        running.setDesktopFileName("dendrogram-explorer")
        running.setApplicationName("Dendrogram Explorer")
        running.setStyle("Fusion")
    return running
