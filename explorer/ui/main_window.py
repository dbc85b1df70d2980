"""The whole window: the shell, with the menus and the teaching that act on it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint

from explorer.ui.commands import Commands
from explorer.ui.shell import Shell
from explorer.ui.shortcuts import WindowShortcuts
from explorer.ui.teaching.menus import Teaching


class MainWindow(Shell):
    def __init__(self, new_window: Callable[[], "MainWindow"]) -> None:
        """`new_window` opens another, for a lesson that would take the place of the user's own work."""
        super().__init__()
        self._new_window = new_window
        self.commands = Commands(self)
        WindowShortcuts(self)
        self.teaching = Teaching(self, self.commands, self._free_room)

    def _free_room(self) -> Teaching:
        """This window's if it holds nothing of the user's, and otherwise a new one's."""
        if self.document.state.revision is None or self.files.scratch:
            return self.teaching
        window = self._new_window()
        if not window.isMaximized():  # The user's own window stays in sight behind it.
            window.move(self.pos() + QPoint(32, 32))
        return window.teaching
