"""What a lesson's panel and the sandbox's have in common."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QScrollArea

from explorer.ui.widgets.controls import button, column, having, holder


class SidePanel(QFrame):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        having(self, role="panel")
        self.close_button = button("Close", self.closed.emit, "Close this panel, and keep the data.", "link")
        self.scroller = having(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def arrange(self, top: QBoxLayout, body: QBoxLayout, *bottom: QBoxLayout) -> None:
        """Only the body scrolls."""
        top.addWidget(self.close_button)
        self.scroller.setWidget(holder(body))
        self.setLayout(column(top, self.scroller, *bottom, margins=(12, 8, 10, 8)))
