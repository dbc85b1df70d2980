"""The control for each of a step's parameters. Some offer the data's own names and labels."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from explorer.engine.core.params import ChoiceOrCount, Names, Param
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.periods import calendar_times
from explorer.engine.data.statistics import STATISTICS, series_statistics
from explorer.engine.summaries.choices import grouping_labels, names_in, usual_values
from explorer.ui.widgets.controls import Picker, column, having, holder, label, row
from explorer.ui.widgets.editors import Changed, NumberBox, editor_for, show_value

MOST_LISTED = 500
STEPS = "steps"


def field_for(param: Param, value: Any, data: Dataset, changed: Changed) -> QWidget:
    """Showing `value`. The step runs on `data`."""
    special: dict[str, Callable[[], QWidget]] = {
        "group_by": lambda: _label_picker(param, value, data, changed),
        "keep": lambda: ConditionField(value, data, changed),
        "channels": lambda: _ticks(param, value, _channel_names(data), changed),
    }
    if param.key in special:
        return special[param.key]()
    if isinstance(param, Names):
        return NamesField(param, value, data.names, changed)
    if isinstance(param, ChoiceOrCount):
        return _choice_or_count(param, value, changed)
    editor = editor_for(param, changed)
    show_value(editor, value)
    if isinstance(editor, QLineEdit):
        editor.textEdited.connect(changed)
        editor.setPlaceholderText(_end_of_axis(data, param.key))
    return editor


def first_value(param: Param, data: Dataset) -> object:
    """What a new step starts from, so that its preview has something to show."""
    labels = grouping_labels(data)
    usual = {
        "group_by": labels[0] if labels else "",
        "resample": "day",
        "split": "day" if calendar_times(data) is not None else "24",
        "profile": "day",
        "top": min(200, max(len(data) // 2, 2)),
        "detrend": True,
        "difference": 1,
        "smooth": 7,
        "shorten": 50,
    }
    return usual.get(param.key, param.default)


def _end_of_axis(data: Dataset, key: str) -> str:
    if data.series is None or key not in ("start", "end"):
        return ""
    ends = (data.axis.labels[0], data.axis.labels[-1]) if data.axis else ("1", str(data.series.longest))
    return ends[key == "end"]


def _channel_names(data: Dataset) -> Sequence[str]:
    return data.axis.labels if data.kind == "features" and data.axis else data.channels


def _label_picker(param: Param, value: str, data: Dataset, changed: Changed) -> QWidget:
    picker = Picker(changed, param.label, {heading: heading for heading in grouping_labels(data)})
    picker.choose(value)
    return picker


def _choice_or_count(param: ChoiceOrCount, value: str, changed: Changed) -> QWidget:
    count = NumberBox(param.count, changed)
    count.setAccessibleName(param.count.label)

    def pick(key: str) -> None:
        count.setVisible(key == STEPS)
        changed(int(count.value()) if key == STEPS else key)

    picker = Picker(pick, param.label, {**param.options, STEPS: "A number of steps"})
    field = holder(row(picker, count, None))
    picker.choose(STEPS if value.isdigit() else value)
    count.setVisible(value.isdigit())
    show_value(count, int(value) if value.isdigit() else param.count.default)
    return field


def _ticks(param: Param, chosen: Sequence[str], names: Sequence[str], changed: Changed) -> QWidget:
    field = having(QListWidget(), accessibleName=param.label)
    items = [QListWidgetItem(name, field) for name in names]
    for item in items:
        ticked = not chosen or item.text() in chosen
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def report() -> None:
        ticked = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        changed(ticked if len(ticked) < len(items) else None)

    field.itemChanged.connect(report)
    return field


class NamesField(QWidget):
    """A list to type or paste. Names that the data lacks are listed, and passed over."""

    def __init__(self, param: Param, chosen: Sequence[str], names: Sequence[str], changed: Changed) -> None:
        super().__init__()
        self._names = names
        self._changed = changed
        self.text = QPlainTextEdit("\n".join(chosen), tabChangesFocus=True)
        having(self.text, accessibleName=param.label, placeholderText="Paste names, one on each line")
        self.unknown = label(role="error", wrap=True)
        self.setLayout(column(self.text, self.unknown, spacing=2))
        self.unknown.hide()
        self.text.textChanged.connect(self._read)

    def _read(self) -> None:
        found, unknown = names_in(self.text.toPlainText(), self._names)
        self.unknown.setText(f"Not in the data: {listed(unknown, 5)}")
        self.unknown.setVisible(bool(unknown))
        self._changed(found)


class ConditionField(QWidget):
    """Three controls that write a condition, and the condition itself, which can be made longer."""

    def __init__(self, condition: str, data: Dataset, changed: Changed) -> None:
        super().__init__()
        self._data = data
        subjects = {key: STATISTICS[key] for key in series_statistics(data)}
        subjects |= {heading: heading for heading in data.label_columns}
        self.subject = Picker(lambda _: self._offer_values(), "Of each series", subjects)
        signs = {
            ">": "is above",
            ">=": "is at least",
            "<": "is below",
            "<=": "is at most",
            "=": "is",
            "!=": "is not",
        }
        self.comparison = Picker(lambda _: self._write(), "Comparison", signs)
        self.value = having(QComboBox(), editable=True, accessibleName="Value", minimumContentsLength=8)
        self.value.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.text = QLineEdit(condition, placeholderText="max > 20000 and region = Europe")
        self.text.setAccessibleName("Condition")
        self.subject.fix_width(12)
        self.subject.choose("max" if "max" in subjects else next(iter(subjects), None))
        self.setLayout(column(row(self.subject, self.comparison), self.value, self.text))
        self._offer_values()
        self.value.setCurrentText("")
        self.value.currentTextChanged.connect(self._write)
        self.text.textChanged.connect(changed)

    def _offer_values(self) -> None:
        subject = self.subject.currentData()
        values, numeric = usual_values(self._data, subject) if subject else ([], True)
        self.comparison.choose(">" if numeric else "=")
        self.value.clear()
        self.value.addItems(values[:MOST_LISTED])

    def _write(self) -> None:
        if value := self.value.currentText():
            self.text.setText(f"{self.subject.currentData()} {self.comparison.currentData()} {value}")
