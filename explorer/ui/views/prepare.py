"""Preparation: its choices, their effect on a few series, and the record of what was done."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QMenu, QPlainTextEdit, QScrollArea, QSizePolicy

from explorer.drawing.base import Drawing, Hint, side_by_side
from explorer.drawing.curves import CurvesDrawing
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Names
from explorer.engine.core.text import listed
from explorer.engine.data.prepare.draft import Prepared
from explorer.engine.data.prepare.options import PREPARATION
from explorer.engine.summaries.preview import before_and_after
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import add_action, column, having, holder, label, menu_button, row
from explorer.ui.widgets.editors import editor_for, show_value
from explorer.ui.widgets.view import View

PLACES = {
    "start": (0, 0, 1),
    "end": (0, 2, 1),
    "span": (1, 0, 3),
    "gaps": (2, 0, 3),
    "smooth": (3, 0, 1),
    "shorten": (3, 2, 1),
    "difference": (4, 0, 1),
    "detrend": (4, 2, 1),
}
"""The row, column and width of each control in the form."""


class Prepare(View):
    watches = ("settings", "selection", "display", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        form, self.editors = QGridLayout(), {}
        form.setSpacing(6)
        for param in PREPARATION:
            if not isinstance(param, Names):
                self.editors[param.key] = editor = editor_for(param, partial(self._set, param.key))
                line, place, width = PLACES[param.key]
                editor.setMaximumWidth(110 if width == 1 else 1000)
                form.addWidget(label(param.label, "muted"), line, place)
                form.addWidget(editor, line, place + 1, 1, width)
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
        self.canvas, self.record = (
            Canvas(document),
            having(QPlainTextEdit(), readOnly=True, frameShape=QFrame.Shape.NoFrame),
        )
        self.record.setMaximumWidth(250)
        self.record.setAccessibleName("What was done")
        self.setLayout(row(controls, self.canvas, self.record, margins=(0, 0, 4, 0)))
        self._queue = self.queue()

    def _fit_controls(self) -> None:
        self._controls.setFixedWidth(self._page.sizeHint().width() + 14)

    def draw(self, state: State) -> None:
        work, settings, pipeline = state.work, state.settings, self.document.pipeline
        if work is None or settings is None:
            return
        data = work.data
        QTimer.singleShot(0, self, self._fit_controls)  # Once a new size of type has reached them.
        self.record.setVisible(state.theme.scale == 1)
        for key, editor in self.editors.items():
            show_value(editor, getattr(settings.preparation, key))
            editor.setEnabled(data.kind == "series" or (key == "gaps" and data.kind == "features"))
            if isinstance(editor, QLineEdit) and data.series:
                ends = (
                    (data.axis.labels[0], data.axis.labels[-1])
                    if data.axis
                    else ("1", str(data.series.longest))
                )
                editor.setPlaceholderText(ends[key == "end"] if data.kind == "series" else "")
        self._channels.setText("Columns" if data.kind == "features" else "Channels")
        self._channels.setEnabled(len(self._channel_names()) > 1)

        def preview(progress: Progress) -> tuple[Prepared, Drawing]:
            prepared = pipeline.prepared(data, settings, progress)
            if prepared.scaled is None:
                return prepared, Hint(
                    "A distance matrix has no series to prepare. Objects can still be left out."
                )
            rows, before, after = before_and_after(data, prepared, state.selection, state.display.channel)
            names, colours = listed([data.names[row] for row in rows]), range(len(rows))
            first = CurvesDrawing(f"As read: {len(rows)} of {len(data):,} series", before, colours, tip=names)
            return prepared, side_by_side(
                (first, 1), (CurvesDrawing("As compared", after, colours, tip=names), 1)
            )

        self._queue.run(preview, self._take, lambda error: self.canvas.display(Hint(str(error))))

    def _take(self, result: tuple[Prepared, Drawing]) -> None:
        notes = [note.naming(300) for note in result[0].notes]
        self.record.setPlainText("\n\n".join(notes) or "Nothing was filled, stretched or left out.")
        self.canvas.display(result[1])

    def _set(self, key: str, value: object) -> None:
        settings = self.document.state.settings
        if settings and value != getattr(settings.preparation, key):
            self.document.configure(**{key: value})

    def _channel_names(self) -> list[str]:
        work = self.document.state.work
        assert work is not None
        return list(
            work.data.axis.labels if work.data.kind == "features" and work.data.axis else work.data.channels
        )

    def _fill_channels(self, menu: QMenu) -> None:
        settings, names = self.document.state.settings, self._channel_names()
        assert settings is not None
        used = settings.preparation.channels or names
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
        assert state.settings is not None
        out, hint = state.settings.preparation.exclude, "Select series in the tree or under Members first."
        add_action(menu, "Leave out the selected series", self.document.leave_out_selection, hint).setEnabled(
            len(state.selection) > 0
        )
        add_action(menu, "Bring all back", partial(self._set, "exclude", ())).setEnabled(bool(out))
        for name in out[:25]:
            add_action(
                menu,
                f"Bring back {name}",
                partial(self._set, "exclude", tuple(each for each in out if each != name)),
            )
