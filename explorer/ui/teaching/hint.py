"""A note beside the first cut line that a user sees, to say that it can be dragged."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel

from explorer.ui.shell import Shell
from explorer.ui.widgets.controls import having

SEEN = "cut hint seen"
GAP = 8


class CutHint(QLabel):
    """It floats in the handle's row, lets the pointer through, and goes for good at the first click on the tree."""

    def __init__(self, window: Shell) -> None:
        self._plot = window.workspace.dendrogram.plot
        self._window = window
        super().__init__(self._plot)
        having(self, role="notice", alignment=Qt.AlignmentFlag.AlignCenter)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._wanted = not window.preferences.get(SEEN, False)
        if self._wanted:
            self._plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:  # Painting is what places the handle.
            QTimer.singleShot(0, self, self._place)
        elif event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel):
            self._wanted = False
            watched.removeEventFilter(self)
            self.hide()
        return False

    def _place(self) -> None:
        if not self._wanted or (handle := getattr(self._plot.drawing, "handle", None)) is None:
            return
        on_right = handle.center().x() < self._plot.width() / 2
        self.setText("‹ Drag the line to cut the tree" if on_right else "Drag the line to cut the tree ›")
        self.resize(self.sizeHint().width() + 2 * GAP, round(handle.height()))
        left = round(handle.right() + GAP if on_right else handle.left() - GAP - self.width())
        self.move(left, max(round(handle.center().y() - self.height() / 2), 0))
        calm = not (self._window.files.scratch or self._window.presenting)
        fits = calm and self._plot.rect().contains(self.geometry())
        if fits and self.isHidden():
            self._window.preferences.set(SEEN, True)
        self.setVisible(fits)
