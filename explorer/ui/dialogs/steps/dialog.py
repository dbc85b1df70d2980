"""One step's controls, beside what they would do."""

from functools import partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QFrame, QPlainTextEdit, QWidget

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.preview import preview
from explorer.drawing.view_state import ViewState
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords, Param, Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape import RESHAPING, reshape
from explorer.engine.data.reshape.labelling import LABEL
from explorer.engine.data.statistics import series_statistics
from explorer.engine.data.steps import Step
from explorer.engine.insight.wording import by_label
from explorer.engine.model.keywords import revised
from explorer.engine.model.stages import Stages
from explorer.engine.summaries.steps import Link, all_steps, links
from explorer.ui.dialogs.steps.fields import field_for, first_value
from explorer.ui.dialogs.steps.matches import LabelTableField
from explorer.ui.document import Document
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import button, column, having, holder, label, row


class StepDialog(QDialog):
    """Nothing changes until Apply, which is offered only for values that work."""

    def __init__(self, document: Document, step: Step, parent: QWidget) -> None:
        super().__init__(parent)
        revision = document.state.revision
        assert revision is not None
        self._document = document
        self._revision = revision
        self._step = step
        self._changes: dict[str, Any] = {}
        self._queue = document.jobs.queue()
        self._given = Values({**revision.spec.reshaping, **revision.spec.preparation})
        self.fields: dict[str, QWidget] = {}
        self._form = QFormLayout(rowWrapPolicy=QFormLayout.RowWrapPolicy.WrapAllRows)
        self.canvas = Canvas(document, "The series before and after the steps")
        self.outcome = label(role="heading", wrap=True)
        self.record = having(QPlainTextEdit(), readOnly=True, frameShape=QFrame.Shape.NoFrame)
        self.record.setAccessibleName("What the steps do")
        self.record.setMaximumHeight(110)
        self.apply = button("Apply", self.accept, role="primary")
        self.apply.setDefault(True)
        self.apply.setEnabled(False)
        self.remove = button("Remove this step" if not step.always else "Use the default", self._remove)
        self._lay_out()
        self.remove.setVisible(step.is_set(self._given))
        self.setWindowTitle(step.label)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.accepted.connect(lambda: document.clustering.configure(**self._changes))
        self.finished.connect(self._stop)
        self._queue.run(self._step_input, self._add_fields, self._refuse)

    def _lay_out(self) -> None:
        layout = column(label(self._step.summary, "muted", wrap=True), self._form, spacing=10)
        layout.setStretch(1, 1)
        controls = holder(layout)
        controls.setFixedWidth(round(340 * self._document.state.theme.scale))
        effect = having(QFrame(), role="panel")
        effect.setLayout(column(self.outcome, self.canvas, self.record, margins=(10, 8, 8, 6)))
        self.canvas.setMinimumHeight(300)
        buttons = row(self.remove, None, button("Cancel", self.reject), self.apply)
        self.setLayout(
            column(row(controls, effect, spacing=12), buttons, margins=(14, 12, 14, 12), spacing=10)
        )
        self.resize(900, 540)

    def _step_input(self, progress: Progress) -> Dataset:
        """The data as the steps before this one leave it."""
        earlier = takewhile(lambda step: step is not self._step, RESHAPING.values())
        keys = {param.key for step in earlier for param in step.params}
        values = Values({key: value for key, value in self._revision.spec.reshaping.items() if key in keys})
        data = reshape(self._revision.source, values, progress)
        series_statistics(data)
        return data

    def _add_fields(self, data: Dataset) -> None:
        if self._step is LABEL:
            self.fields["label_table"] = LabelTableField(self._document, data, self._given, self.change)
            self._form.addRow(self.fields["label_table"])
        else:
            for param in self._step.params:
                self._add_field(param, data)
        self.change()

    def _add_field(self, param: Param, data: Dataset) -> None:
        if param.key not in self._given:
            self._changes[param.key] = first_value(param, data)
        value = self._given.get(param.key, self._changes.get(param.key))
        field = self.fields[param.key] = field_for(
            param, value, data, lambda new: self.change(**{param.key: new})
        )
        self._form.addRow(label(param.label), field)

    def change(self, **changes: Any) -> None:
        self._changes |= changes
        self.apply.setEnabled(False)
        self._queue.run(
            partial(self._effect, dict(self._changes)), lambda effect: self._show(*effect), self._refuse
        )

    def _effect(self, changes: Keywords, progress: Progress) -> tuple[list[Link], Drawing]:
        source = self._revision.source
        stages = Stages(
            source, revised(self._revision.spec, changes), progress, self._document.clustering.cache
        )
        drawing = preview(source, stages.data, stages.prepared, ViewState())
        return links(stages.spec, stages.data, stages.prepared.notes), drawing

    def _show(self, line: list[Link], drawing: Drawing) -> None:
        texts = [f"{len(self._revision.source):,} series", *(link.text for link in line)]
        self.outcome.setText("  ›  ".join(texts))
        notes = [note.naming(40) for link in line if link.step is self._step for note in link.notes]
        self.record.setPlainText("\n".join(notes))
        self.record.setVisible(bool(notes))
        self.canvas.display(drawing)
        self.apply.setEnabled(True)

    def _refuse(self, error: InputError) -> None:
        self.outcome.setText("This cannot be done")
        self.record.hide()
        self.canvas.display(Hint(error.worded(by_label)))

    def _remove(self) -> None:
        """A parameter that another step shares stays for that one."""
        others = {
            param.key
            for step in all_steps().values()
            if step is not self._step and step.is_set(self._given)
            for param in step.params
        }
        self._changes = {param.key: None for param in self._step.params if param.key not in others}
        self.accept()

    def _stop(self) -> None:
        self._queue.cancel()
        if isinstance(field := self.fields.get("label_table"), LabelTableField):
            field.queue.cancel()
