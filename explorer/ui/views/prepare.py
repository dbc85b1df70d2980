"""Preparation: its choices, their effect on a few series, and the record of what was done."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from explorer.drawing.base import Drawing, Hint, side_by_side
from explorer.drawing.curves import CurvesDrawing
from explorer.engine.core.cache import Cache
from explorer.engine.core.params import Choice, Names, Param, Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import PREPARATION, Prepared
from explorer.engine.data.steps import params_of
from explorer.engine.insight.wording import by_label
from explorer.engine.model.stages import Stages
from explorer.engine.summaries.preview import before_and_after
from explorer.ui.document import Document
from explorer.ui.state import Revision, State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import add_action, column, having, holder, label, menu_button, row
from explorer.ui.widgets.editors import editor_for, show_value
from explorer.ui.widgets.view import View


class Prepare(View):
    watches = ("spec", "selection", "display", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        form = QGridLayout()
        self.editors: dict[str, QWidget] = {}
        form.setSpacing(6)
        cell = 0
        for param in params_of(PREPARATION).values():
            if not isinstance(param, Names):
                cell = self._add_control(form, param, cell)
        self._channels = menu_button(
            "Channels", self._fill_channels, "Choose the channels or columns that count."
        )
        leave = menu_button(
            "Leave out", self._fill_exclusions, "Leave out the selected series, or bring some back."
        )
        self._controls = controls = having(
            QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame
        )
        page = holder(column(form, row(self._channels, leave, None), None, margins=(10, 8, 8, 4)))
        controls.setWidget(page)
        controls.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self._page = page
        self.canvas = Canvas(document)
        self.record = having(QPlainTextEdit(), readOnly=True, frameShape=QFrame.Shape.NoFrame)
        self.record.setMaximumWidth(250)
        self.record.setAccessibleName("What was done")
        self.setLayout(row(controls, self.canvas, self.record, margins=(0, 0, 4, 0)))
        self._queue = self.queue()

    def _add_control(self, form: QGridLayout, param: Param, cell: int) -> int:
        """Two to a line, and a list of choices on a line of its own. Returns the next free cell."""
        wide = isinstance(param, Choice)
        line, half = divmod(cell + cell % 2 if wide else cell, 2)
        editor = self.editors[param.key] = editor_for(param, partial(self._set, param.key))
        editor.setMaximumWidth(1000 if wide else 110)
        form.addWidget(label(param.label, "muted"), line, 2 * half)
        form.addWidget(editor, line, 2 * half + 1, 1, 3 if wide else 1)
        return 2 * line + half + (2 if wide else 1)

    def _fit_controls(self) -> None:
        self._controls.setFixedWidth(self._page.sizeHint().width() + 14)

    def draw(self, state: State) -> None:
        if state.revision is None or state.data is None:
            return
        QTimer.singleShot(0, self, self._fit_controls)  # Once a new size of type has reached them.
        self.record.setVisible(state.theme.scale == 1)
        self._show_values(state.data, state.revision.spec.preparation)
        self._channels.setText("Columns" if state.data.kind == "features" else "Channels")
        self._channels.setEnabled(len(self._channel_names()) > 1)
        preview = partial(_preview, state, state.revision, self.document.clustering.cache)
        self._queue.run(preview, self._take, lambda error: self.canvas.display(Hint(error.worded(by_label))))

    def _show_values(self, data: Dataset, values: Values) -> None:
        for step in PREPARATION.values():
            for param in step.params:
                if editor := self.editors.get(param.key):
                    show_value(editor, values.get(param.key, param.default))
                    editor.setEnabled(data.kind in step.kinds)
        ends = "", ""
        if data.kind == "series" and data.series:
            ends = (
                (data.axis.labels[0], data.axis.labels[-1]) if data.axis else ("1", str(data.series.longest))
            )
        for key, text in zip(("start", "end"), ends, strict=True):
            having(self.editors[key], placeholderText=text)

    def _take(self, result: tuple[Prepared, Drawing]) -> None:
        notes = [note.naming(300) for note in result[0].notes]
        self.record.setPlainText("\n\n".join(notes) or "Nothing was filled, stretched or left out.")
        self.canvas.display(result[1])

    def _set(self, key: str, value: object) -> None:
        self.document.clustering.configure(**{key: value})

    def _channel_names(self) -> list[str]:
        data = self.document.state.data
        assert data is not None
        return list(data.axis.labels if data.kind == "features" and data.axis else data.channels)

    def _fill_channels(self, menu: QMenu) -> None:
        spec = self.document.state.spec
        names = self._channel_names()
        assert spec is not None
        used = spec.preparation.get("channels") or names
        add_action(menu, "All", partial(self._set, "channels", ()))
        only = menu.addMenu("Only")
        menu.addSeparator()
        for name in names[:200]:
            toggled = tuple(each for each in names if (each in used) != (each == name))
            add_action(menu, name, partial(self._set, "channels", toggled), checked=name in used).setEnabled(
                bool(toggled)
            )
            add_action(only, name, partial(self._set, "channels", (name,)))

    def _fill_exclusions(self, menu: QMenu) -> None:
        state = self.document.state
        assert state.spec is not None
        out = state.spec.preparation.get("exclude", ())
        hint = "Select series in the tree or under Members first."
        add_action(menu, "Leave out the selected series", self.document.selection.leave_out, hint).setEnabled(
            len(state.selection) > 0
        )
        add_action(menu, "Bring all back", partial(self._set, "exclude", ())).setEnabled(bool(out))
        for name in out[:25]:
            add_action(
                menu,
                f"Bring back {name}",
                partial(self._set, "exclude", tuple(each for each in out if each != name)),
            )


def _preview(state: State, revision: Revision, cache: Cache, progress: Progress) -> tuple[Prepared, Drawing]:
    stages = Stages(revision.source, revision.spec, progress, cache)
    data = stages.data
    prepared = stages.prepared
    if prepared.scaled is None:
        return prepared, Hint("A distance matrix has no series to prepare. Objects can still be left out.")
    rows, before, after = before_and_after(data, prepared, state.selection, state.display.channel)
    names = listed([data.names[row] for row in rows])
    colours = range(len(rows))
    first = CurvesDrawing(f"As read: {len(rows)} of {len(data):,} series", before, colours, tip=names)
    second = CurvesDrawing("As compared", after, colours, tip=names)
    return prepared, side_by_side((first, 1), (second, 1))
