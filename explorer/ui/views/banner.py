"""A message, with what can be done about it. It floats over the window's foot, so that nothing moves."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from explorer.ui.document import Document
from explorer.ui.widgets.controls import button, column, empty, having, label, restyle, row

WIDEST = 760
MARGIN = 18


class Banner(QFrame):
    def __init__(self, document: Document, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        over.installEventFilter(self)
        having(self, objectName="message")
        self._document = document
        self._message = document.state.message
        self.text = label(wrap=True)
        self._actions = row()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(100)
        words = row(self.text, button("Dismiss", self._dismiss, role="link"))
        words.setStretch(0, 1)
        self.setLayout(column(words, self._actions, margins=(14, 9, 8, 9)))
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
            self._actions.addStretch(1)
        self.setVisible(message is not None)
        self._place()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room = self._over.size()
        width = min(WIDEST, room.width() - 2 * MARGIN)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - MARGIN, width, height)
        self.raise_()

    def _dismiss(self, then: Callable[[], object] | None = None) -> None:
        self._document.update(message=None)
        if then:
            then()
