"""What a lesson's panel and the sandbox's have in common."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QFrame

from explorer.ui.widgets.controls import button, having


class SidePanel(QFrame):
    """It stands beside the views. On a projector or in a narrow window it lies above them."""

    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        having(self, role="panel")
        self.close_button = button("Close", self.closed.emit, "Close this panel, and keep the data.", "link")
        self._turning: list[QBoxLayout] = []

    def turning(self, box: QBoxLayout) -> QBoxLayout:
        """A column that becomes a row when the panel lies."""
        self._turning.append(box)
        return box

    def lie(self, flat: bool) -> None:
        for box in self._turning:
            box.setDirection(QBoxLayout.Direction.LeftToRight if flat else QBoxLayout.Direction.TopToBottom)
