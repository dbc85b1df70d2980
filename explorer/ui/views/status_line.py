"""What the data is, what was done to it, and how the computation is going."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy

from explorer.engine.core.progress import Progress
from explorer.engine.model.keywords import PRICE_PRESET, SUGGESTED_SAMPLE
from explorer.engine.readers import describe
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import ShortLabel, button, empty, holder, label, row
from explorer.ui.widgets.view import View

LONG_SECONDS = 120
"""Past this estimate, a sample is offered."""


class StatusLine(View):
    watches = ("analysis", "outdated", "theme")
    import_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title = ShortLabel("heading")
        self.summary = ShortLabel("muted")
        self.notes = ShortLabel()
        self.title.setMaximumWidth(260)
        self.title.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._change = button(
            "Change…", self.import_requested.emit, "See how the file is read, and correct it.", "link"
        )
        self._remedies = row()
        self.stage = label(role="muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setFixedWidth(130)
        sample = partial(document.clustering.configure, sample=SUGGESTED_SAMPLE)
        self._sample = button("Use a sample", sample, "Much quicker, and approximate.", "link")
        self.cancel = button("Cancel", document.cancel, "Stop, and keep the result on screen (Esc).", "link")
        self.running = holder(row(self.stage, self._bar, self._sample, self.cancel))
        self.running.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.running.hide()
        self.setLayout(
            row(
                self.title,
                self.summary,
                self._change,
                self.notes,
                self._remedies,
                None,
                self.running,
                margins=(2, 0, 0, 0),
            )
        )
        self._queue = self.queue()
        self._watched: Progress | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._timer.start()

    def draw(self, state: State) -> None:
        self.setMinimumHeight(round(18 * state.theme.scale) + 4)
        analysis = state.analysis
        data = analysis.data if analysis else state.data
        self._change.setVisible(state.revision is not None and state.revision.origin is not None)
        if not state.outdated:
            self._show_progress()
        if data is None or not self.is_new("notes", data, analysis):
            return
        if self.is_new("data", data):
            self.title.say(data.title, "\n".join(data.paths))
            self._queue.run(lambda _: describe(data), self.summary.say, finish_running=True)
        notes = analysis.notes if analysis else ()
        details = "\n\n".join(note.naming(40) for note in notes)
        steps = ", ".join(analysis.spec.step_phrases if analysis else ())
        texts = [*(note.text for note in notes), steps[:1].upper() + steps[1:]]
        self.notes.say(" · ".join(filter(None, texts)), details)
        empty(self._remedies)
        for note in notes:
            if note.remedy:
                keyword = note.remedy.keyword
                apply = partial(self.document.clustering.configure, **{keyword.key: keyword.value})
                self._remedies.addWidget(button(note.remedy.action, apply, note.text, "link"))
        if data.prices and analysis and analysis.spec.scaling != PRICE_PRESET["normalize"]:
            hint = "These look like prices. Returns with Pearson finds the ones that move together."
            self._remedies.addWidget(
                button(
                    "Compare returns",
                    partial(self.document.clustering.configure, **PRICE_PRESET),
                    hint,
                    "link",
                )
            )

    def _show_progress(self) -> None:
        progress = self.document.progress
        state = self.document.state
        lasting = progress is self._watched or state.analysis is None
        self._watched = progress
        self.running.setVisible(progress is not None and lasting)  # Quick runs would only make it flash.
        if progress:
            _, fraction, left = status = progress.status
            text = str(status)
            self.stage.setText(f"The view is outdated. {text}" if state.outdated and state.analysis else text)
            self._bar.setValue(round(1000 * fraction))
            many = (
                state.revision is not None
                and state.revision.source.series
                and len(state.revision.source) > 2 * SUGGESTED_SAMPLE
            )
            self._sample.setVisible(
                bool(many and (left or 0) > LONG_SECONDS and state.spec and not state.spec.sample)
            )
