"""How the computation is going."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy

from explorer.engine.core.progress import Progress
from explorer.engine.model.keywords import SUGGESTED_SAMPLE
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import button, holder, label, row
from explorer.ui.widgets.view import View

LONG_SECONDS = 120
"""Past this estimate, a sample is offered."""


class StatusLine(View):
    watches = ("analysis", "outdated")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.stage = label(role="muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setFixedWidth(130)
        sample = partial(document.clustering.configure, sample=SUGGESTED_SAMPLE)
        self._sample = button("Use a sample", sample, "Much quicker, and approximate.", "link")
        self.cancel = button("Cancel", document.cancel, "Stop, and keep the result on screen (Esc).", "link")
        self.running = holder(row(self.stage, self._bar, self._sample, self.cancel))
        self.running.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.running.hide()
        self.setLayout(row(self.running))
        self._watched: Progress | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        self._timer.start()

    def draw(self, state: State) -> None:
        if not state.outdated:
            self._show_progress()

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
