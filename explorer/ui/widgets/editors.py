"""A control for each kind of registry parameter."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSlider, QWidget

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Choice, Flag, Number, Param, Window, WindowParam
from explorer.engine.core.text import counted, number
from explorer.ui.widgets.canvas import tip
from explorer.ui.widgets.controls import Picker, ShortLabel, having, row

Changed = Callable[[Any], object]
PERCENTS = *range(21), 25, 30, 40, 50, 75, 100
"""The stops of the window's slider. Narrow windows differ most."""


class NumberBox(QDoubleSpinBox):
    def __init__(self, param: Number, changed: Changed) -> None:
        super().__init__()
        having(
            self, keyboardTracking=False, specialValueText=param.zero_means, decimals=0 if param.whole else 3
        )
        self.setRange(param.low, min(param.high, 1e15))
        self.setSingleStep(1 if param.whole else 0.05 if param.high - param.low <= 2 else 0.5)
        self.setValue(param.default)
        self.setMaximumWidth(120)
        self.valueChanged.connect(lambda value: changed(param.parse(value)))

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 9).replace(self.locale().groupSeparator(), "")


class _OtherUnit(ShortLabel):
    """Of one width, so that the slider stays put under the pointer."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("steps, 0.1%"), super().sizeHint().height())


class WindowEditor(QWidget):
    """A slider in percent, a field that also takes steps, and the other unit beside it."""

    grabbed = Signal()
    released = Signal()

    def __init__(self, param: WindowParam, changed: Changed) -> None:
        super().__init__()
        self._param = param
        self._changed = changed
        self._value = param.default
        self.length = 1
        self.slider = having(
            QSlider(Qt.Orientation.Horizontal), maximum=len(PERCENTS) - 1, pageStep=5, accessibleName="Window"
        )
        self.slider.setMinimumWidth(50)
        self.slider.setMaximumWidth(170)
        self.field = having(
            QLineEdit(), accessibleName="Window", objectName="window", alignment=Qt.AlignmentFlag.AlignRight
        )
        self.other_unit = _OtherUnit(role="muted")
        self.setLayout(row(self.slider, self.field, self.other_unit))
        self.slider.valueChanged.connect(lambda stop: changed(f"{PERCENTS[stop]}%"))
        self.slider.sliderPressed.connect(self.grabbed)
        self.slider.sliderReleased.connect(self.released)
        self.field.editingFinished.connect(self._typed)

    def display(self, value: Window) -> None:
        steps = value.radius(self.length)
        percent = value.size if value.percent else 100 * steps / self.length
        with QSignalBlocker(self.slider):
            self.slider.setValue(min(range(len(PERCENTS)), key=lambda stop: abs(PERCENTS[stop] - percent)))
        self._value = value
        self.field.setFixedWidth(self.field.fontMetrics().horizontalAdvance("100%") + 20)
        self.field.setText(str(value))
        self.other_unit.say(counted(steps, "step") if value.percent else f"steps, {number(percent, 2)}%")

    def _typed(self) -> None:
        value: Window | str
        try:
            value = self._param.parse(self.field.text())
        except InputError:
            value = self.field.text()  # Passed on, so that the reason is shown where errors are.
        before = self._value
        self.display(before)
        if value != before:
            self._changed(value)


def editor_for(param: Param, changed: Changed) -> QWidget:
    editor: QWidget
    if isinstance(param, WindowParam):
        editor = WindowEditor(param, changed)
    elif isinstance(param, Number):
        editor = NumberBox(param, changed)
    elif isinstance(param, Choice):
        editor = Picker(changed, param.label, param.options)
    elif isinstance(param, Flag):
        editor = QCheckBox()
        editor.toggled.connect(changed)
    else:
        editor = field = QLineEdit()
        field.editingFinished.connect(lambda: changed(field.text()))
    editor.setToolTip(tip(param.summary))
    editor.setAccessibleName(param.label)
    return editor


def show_value(editor: QWidget, value: Any) -> None:
    """Set an editor made by `editor_for` without it reporting a change."""
    with QSignalBlocker(editor):
        if isinstance(editor, WindowEditor):
            editor.display(value)
        elif isinstance(editor, NumberBox):
            editor.setValue(value)
        elif isinstance(editor, Picker):
            editor.choose(value)
        elif isinstance(editor, QCheckBox):
            editor.setChecked(value)
        elif isinstance(editor, QLineEdit):
            editor.setText(value)
