"""One step of a lesson at a time: its words, and the controls set as it says."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QFrame, QScrollArea

from explorer.engine.model.view import Display, SavedView
from explorer.engine.teaching.lesson import Lesson, LessonStep
from explorer.engine.teaching.plane import is_plane
from explorer.engine.teaching.playing import clusters_at
from explorer.ui.document import Document
from explorer.ui.state import Revision
from explorer.ui.teaching.side_panel import SidePanel
from explorer.ui.widgets.controls import ShortLabel, button, column, having, holder, label, row

FLAT_SHARE = 0.3
"""The most of the window's height that the words take when the panel lies flat."""


class LessonPanel(SidePanel):
    next_lesson = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.index = 0
        self._flat = False
        self.lesson: Lesson | None = None
        self._following: Path | None = None
        self._awaited: Revision | None = None
        self.title = ShortLabel("muted", fill=True)
        self.count = label(role="muted")
        self.heading = label(role="subtitle", wrap=True)
        self.text = label(wrap=True)
        self.task = having(label(role="notice", wrap=True), margin=7, indent=0)
        for words in (self.text, self.task):
            words.setAlignment(Qt.AlignmentFlag.AlignTop)
            words.setMinimumWidth(1)
        self._words = self.turning(column(self.text, self.task, spacing=12))
        self._column = column(self.heading, self._words, None, spacing=8)
        self.scroller = having(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(holder(self._column))
        self.scroller.installEventFilter(self)
        self.back = button("‹ Back", partial(self.turn, -1), "The step before (Page Up).")
        self.forward = button("", self._go_on, "Go on (Page Down).", "primary")
        self.reset = button("Reset", partial(self.turn, 0), "Set everything as this step had it.", "link")
        self._steering = holder(row(self.back, self.reset, None, self.forward))
        self._top = row(self.count, self.title, self.close_button)
        self._whole = column(self._top, self.scroller, self._steering, margins=(12, 8, 10, 8))
        self.setLayout(self._whole)
        document.changed.connect(self._play)

    @property
    def step(self) -> LessonStep:
        assert self.lesson is not None
        return self.lesson.steps[self.index]

    @property
    def watch(self) -> tuple[str, ...]:
        return self.step.watch if self.lesson else ()

    def start(self, lesson: Lesson, following: Path | None) -> None:
        self.lesson = lesson
        self._following = following
        self.index = 0
        self.turn(0)
        self.forward.setFocus()

    def turn(self, by: int) -> None:
        """Whatever the student has changed, a step starts as its author saw it."""
        if self.lesson is None or not 0 <= self.index + by < len(self.lesson.steps):
            return
        self.index += by
        self._show_words()
        step = self.step
        self._awaited = Revision(step.setup.data, step.setup.spec)
        display = Display(stage="read" if step.raw else "compared", heat=not is_plane(step.setup.data))
        self._document.cutting.end_playback()
        self._document.clustering.open(
            self._awaited, SavedView(display, tab=step.tab, selection=tuple(sorted(step.selection)))
        )

    def lie(self, flat: bool) -> None:
        super().lie(flat)
        self._flat = flat
        (self._top.insertWidget(2, self._steering) if flat else self._whole.addWidget(self._steering))
        self._words.setStretch(0, 2 * flat)
        self._words.setStretch(1, 1 * flat)
        if self.lesson:
            self._show_words()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        self._column.activate()
        most = self.window().height()
        needed = min(self._column.heightForWidth(self.scroller.width() - 12), round(FLAT_SHARE * most))
        self.scroller.setMinimumHeight(needed if self._flat else 0)
        self.scroller.setMaximumHeight(needed if self._flat else self.maximumHeight())

    def _show_words(self) -> None:
        assert self.lesson is not None
        step = self.step
        count = len(self.lesson.steps)
        self.count.setText(f"{self.index + 1}/{count}")
        self.title.say(
            f"{self.lesson.title} · {step.title}" if self._flat and step.title else self.lesson.title
        )
        self.heading.setText(step.title)
        self.heading.setVisible(bool(step.title) and not self._flat)
        self.text.setText(step.text.replace("\n\n", " ") if self._flat else step.text)
        self.task.setText(f"Try this: {step.task}")
        self.task.setVisible(bool(step.task))
        self.back.setEnabled(self.index > 0)
        self.forward.setText(
            "Next ›" if self.index + 1 < count else "Next lesson ›" if self._following else "Finish"
        )
        self.scroller.verticalScrollBar().setValue(0)
        self._fit()

    def _go_on(self) -> None:
        if self.lesson and self.index + 1 < len(self.lesson.steps):
            self.turn(1)
        elif self._following:
            self.next_lesson.emit(self._following)
        else:
            self.closed.emit()

    def _play(self) -> None:
        """Playback can only go to the step's merge once the step's tree is there."""
        analysis = self._document.state.analysis
        if analysis and self._awaited is not None and self._document.state.shown is self._awaited:
            self._awaited = None
            if self.step.merge is not None:
                self._document.cutting.play_to(clusters_at(analysis, self.step.merge))
