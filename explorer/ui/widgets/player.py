"""The controls that step through something, by hand or by themselves, and the caption under them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from explorer.ui.widgets.controls import Picker, button, column, having, holder, label, row

READING_MS = 2000
"""How long playing rests on a step at the usual speed."""
SPEEDS = {"0.5": "½×", "1": "1×", "2": "2×", "4": "4×", "8": "8×"}


def one_by_one(step: int) -> tuple[int, float]:
    return step + 1, 1.0


class Player(QWidget):
    """It only asks for steps. Its page answers with `display`."""

    asked = Signal(int)

    def __init__(self, beat: Callable[[int], tuple[int, float]] = one_by_one) -> None:
        """`beat` gives the step that playing goes to from another, and the share of the usual time to rest there."""
        super().__init__()
        self._beat = beat
        self.play = button("Play", self._toggle, "Go through the steps.", "primary")
        self.first = button("Start", partial(self.go, 0), "Before the first step.")
        self.back = having(
            button("‹", partial(self.step, -1), "One step back (Page Up)."), accessibleName="Step back"
        )
        self.forward = button("Step ›", partial(self.step, 1), "One step on (Space or Page Down).")
        self.speed = Picker(self._change_speed, "Speed", SPEEDS)
        self.speed.choose("1")
        self.slider = having(QSlider(Qt.Orientation.Horizontal), accessibleName="Step")
        self.slider.valueChanged.connect(self.go)
        self.count = label(role="muted")
        self.caption = label(wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        buttons = row(self.play, self.first, self.back, self.forward, self.speed, None, spacing=4)
        self.controls = holder(column(buttons, row(self.count, self.slider), spacing=4))
        """A lesson disables them while a question is open."""
        self.setLayout(column(self.controls, self.caption, margins=(10, 6, 10, 0), spacing=4))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self.begun = False
        """Whether Play goes on from here, and not from the start."""

    @property
    def now(self) -> int:
        return self.slider.value()

    def display(self, step: int, last: int, title: str) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(last)
            self.slider.setValue(step)
        metrics = self.fontMetrics()
        self.count.setText(title)
        self.count.setMinimumWidth(metrics.horizontalAdvance(f"Merge {last:,} of {last:,}") + 4)
        self.play.setMinimumWidth(metrics.horizontalAdvance("Pause") + 28)
        self.caption.setMinimumHeight(3 * metrics.lineSpacing())

    def can_step(self, by: int) -> bool:
        return self.controls.isEnabled() and 0 <= self.now + by <= self.slider.maximum()

    def step(self, by: int) -> None:
        if self.can_step(by):
            self.go(self.now + by)

    def go(self, step: int) -> None:
        self.pause()
        self.asked.emit(step)

    def pause(self) -> None:
        self._timer.stop()
        self.play.setText("Play")

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _change_speed(self, _: str) -> None:
        if self._timer.isActive():
            self._advance()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
        elif self.begun and self.can_step(1):
            self._advance()
        else:
            self.asked.emit(0)
            self._rest(0.35)

    def _advance(self) -> None:
        step, share = self._beat(self.now)
        self.go(step)
        if self.can_step(1):
            self._rest(share)

    def _rest(self, share: float) -> None:
        self._timer.start(round(share * READING_MS / float(self.speed.currentData())))
        self.play.setText("Pause")
