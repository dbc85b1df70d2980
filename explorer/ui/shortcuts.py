"""Keeps the window's shortcuts working while a text field has the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QWidget


class WindowShortcuts(QObject):
    """A field would take Ctrl+Z, Ctrl+E and others for its own text. It keeps only Paste."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit | QAbstractSpinBox) and focused.window() is self._window:
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        keys = QKeySequence(event.keyCombination())
        return (
            bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            and not event.matches(QKeySequence.StandardKey.Paste)
            and any(keys in action.shortcuts() for action in self._window.actions())
        )
