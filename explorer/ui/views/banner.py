"""A message in the window, with what can be done about it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from explorer.ui.document import Document
from explorer.ui.widgets.controls import button, empty, having, label, restyle, row


class Banner(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
        having(self, objectName="message")
        self._document = document
        self._message = document.state.message
        self.text = label(wrap=True)
        self._actions = row()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(100)
        layout = row(
            self.text, self._actions, button("Dismiss", self._dismiss, role="link"), margins=(10, 5, 6, 5)
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=5000)
        self._timer.timeout.connect(self._dismiss)
        document.changed.connect(self._follow)

    def _follow(self) -> None:
        if (message := self._document.state.message) is self._message:
            return
        self._message = message
        empty(self._actions)
        self._timer.start() if message and message.brief else self._timer.stop()
        if message:
            self.text.setText(message.text if len(message.text) < 700 else message.text[:700] + "…")
            restyle(self, role="error" if message.error else "notice")
            for text, act in message.actions:
                self._actions.addWidget(button(text, partial(self._dismiss, act)))
        self.setVisible(message is not None)

    def _dismiss(self, then: Callable[[], object] | None = None) -> None:
        self._document.update(message=None)
        if then:
            then()
