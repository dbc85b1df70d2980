"""One step of a lesson at a time: its words, its question, and the controls set as it says."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from explorer.engine.core.keys import with_native_keys
from explorer.engine.model.analysis import Partition
from explorer.engine.model.view import Display, SavedView
from explorer.engine.summaries.colours import inherited_palette
from explorer.engine.teaching.lesson import Lesson, LessonStep
from explorer.engine.teaching.measures import Setup
from explorer.engine.teaching.plane import is_plane
from explorer.engine.teaching.playing import clusters_at
from explorer.engine.teaching.questions import GIVEN_UP, GoalQuestion, Mark, NumberQuestion, PairQuestion
from explorer.ui.document import Document
from explorer.ui.state import Revision
from explorer.ui.teaching.question_box import QuestionBox, paragraph
from explorer.ui.teaching.record import Record
from explorer.ui.teaching.side_panel import SidePanel
from explorer.ui.widgets.controls import ShortLabel, button, column, label, restyle, row
from explorer.ui.widgets.player import Player

RELEASE_MS = 100
"""How often to look whether a drag has ended."""


class LessonPanel(SidePanel):
    next_lesson = Signal(object)
    arrived = Signal()
    """The step's result is on screen."""

    def __init__(self, document: Document, record: Record) -> None:
        super().__init__()
        self._document = document
        self._record = record
        self._marking = document.jobs.queue()
        self._after_drag = QTimer(self, singleShot=True, interval=RELEASE_MS)
        self._after_drag.timeout.connect(self._notice_goal)
        self.index = 0
        self.lesson: Lesson | None = None
        self.asking = False
        """Whether the step has a question that is still open."""
        self._following: Path | None = None
        self._awaiting = False
        self._merge: int | None = None
        """To play to, once the awaited result is there."""
        self._seen = document.state
        self.title = ShortLabel("muted", fill=True)
        self.count = label(role="muted")
        self.heading = paragraph("subtitle")
        self.text = paragraph()
        self.question = QuestionBox()
        self.question.answered.connect(self._answer)
        self.question.check_requested.connect(partial(self._judge, asked=True))
        self.task = paragraph()
        self.score = paragraph("muted")
        self.back = button("‹ Back", partial(self.turn, -1), "The step before.")
        self.forward = button("", self._go_on, "Go on.")
        self.reset = button("Reset", self._reset, "Start this step again.", "link")
        body = column(self.heading, self.text, self.question, self.task, None, self.score, spacing=10)
        self.arrange(
            row(self.count, self.title), body, row(self.back, self.reset, None, self.forward, spacing=2)
        )
        document.changed.connect(self._follow)

    @property
    def step(self) -> LessonStep:
        assert self.lesson is not None
        return self.lesson.steps[self.index]

    @property
    def predicting(self) -> bool:
        """Whether the student is to answer before changing anything."""
        return self.asking and not isinstance(self.step.question, GoalQuestion)

    @property
    def covered(self) -> bool:
        """Whether only the data may be seen."""
        return self.asking and self.step.question is not None and self.step.question.covered

    @property
    def cell(self) -> int | None:
        """The step of the DTW table to show: once a cell that was asked for is answered, that one."""
        question = self.step.question
        if not self.asking and isinstance(question, NumberQuestion) and question.subject.measure == "cell":
            return int(question.subject.of[-1])
        return self.step.cell

    def start(self, lesson: Lesson, following: Path | None) -> None:
        """Where the student left it."""
        self.lesson = lesson
        self._following = following
        place = self._record.place(lesson.fingerprint)
        self.index = place if 0 <= place < len(lesson.steps) else 0
        self.turn(0)

    def stop(self) -> None:
        self._marking.cancel()
        self._after_drag.stop()
        self.asking = False
        self._awaiting = False

    def turn(self, by: int) -> None:
        """Whatever the student has changed, a step starts as its author saw it. An earlier answer still stands."""
        if self.lesson is None or not 0 <= self.index + by < len(self.lesson.steps):
            return
        self.index += by
        self._record.keep_place(self.lesson.fingerprint, self.index)
        self._reset()
        earlier = self._record.answer(self.lesson.fingerprint, self.index)
        if earlier is not None and self.predicting:
            self._answer(earlier)
        elif self.asking and self._record.is_right(self.lesson.fingerprint, self.index):
            self.asking = False
            self.question.reply.say("You have reached this goal before. Reset sets it again.")
            self._show_words()

    def advance(self, by: int, player: Player | None) -> None:
        """For a clicker, whose one key goes through the answer, the playback, and on to the next step."""
        if self.asking and by > 0:
            self._answer(GIVEN_UP)
        elif player and player.can_step(by) and self._plays_on(player.now + by):
            player.step(by)
        else:
            self.turn(by)

    def _plays_on(self, to: int) -> bool:
        """Playback runs from where the step begins it to where the next takes it up."""
        assert self.lesson is not None
        step = self.step
        for following in self.lesson.steps[self.index + 1 : self.index + 2]:
            if following.setup == step.setup and following.merge is not None and to >= following.merge:
                return False
        return to >= (step.merge or self.cell or 0)

    def _reset(self) -> None:
        step = self.step
        self.stop()
        self._hold_focus()
        self.asking = step.question is not None
        self.question.pose(step.question)
        self._show_words()
        self.scroller.verticalScrollBar().setValue(0)
        self._open(step.setup, step.merge)

    def _hold_focus(self) -> None:
        """Or it would pass from a control that is put away to some button, which Space would then press."""
        if not any(each.hasFocus() for each in (self.back, self.reset, self.forward)):
            self.setFocus()

    def _open(self, setup: Setup, merge: int | None) -> None:
        step = self.step
        self._awaiting = False
        tab = step.tab
        if self.covered:
            tab = "merges" if isinstance(step.question, PairQuestion) else "plane"
        same_names = (
            setup.data.names == step.setup.data.names and setup.spec.reshaping == step.setup.spec.reshaping
        )
        selection = tuple(sorted(step.selection)) if same_names else ()
        display = Display(stage="read" if step.raw else "compared", heat=not is_plane(setup.data))
        self._document.cutting.end_playback()
        self._document.clustering.open(
            Revision(setup.data, setup.spec), SavedView(display, tab=tab, selection=selection)
        )
        self._awaiting = True
        self._merge = merge

    def _show_words(self) -> None:
        assert self.lesson is not None
        step = self.step
        count = len(self.lesson.steps)
        self.count.setText(f"{self.index + 1}/{count}")
        self.title.say(self.lesson.title)
        self.heading.setText(step.title)
        self.heading.setVisible(bool(step.title))
        self.text.setText(with_native_keys(step.text))
        self.question.controls.setVisible(self.asking)
        self.task.setText(f"Try this: {with_native_keys(step.task)}")
        self.task.setVisible(bool(step.task) and not self.asking)
        questions = sum(each.question is not None for each in self.lesson.steps)
        self.score.setText(self._record.score(self.lesson.fingerprint, questions))
        self.back.setEnabled(self.index > 0)
        restyle(self.forward, role="" if self.asking else "primary")
        self.forward.setText(
            "Next ›" if self.index + 1 < count else "Next lesson ›" if self._following else "Finish"
        )

    def _go_on(self) -> None:
        assert self.lesson is not None
        if self.index + 1 < len(self.lesson.steps):
            self.turn(1)
            return
        self._record.keep_place(self.lesson.fingerprint, 0)
        if self._following:
            self.next_lesson.emit(self._following)
        else:
            self.closed.emit()

    def _answer(self, answer: str) -> None:
        if question := self.step.question:
            self._marking.run(
                partial(question.mark, answer),
                partial(self._conclude, answer),
                lambda error: self.question.reply.say(str(error), wrong=True),
            )

    def _notice_goal(self) -> None:
        """What counts is where a drag ends, not what it passes on its way."""
        if self._document.history.in_gesture or self._document.state.outdated:
            self._after_drag.start()
        elif self.asking:
            self._judge(asked=False)

    def _judge(self, asked: bool) -> None:
        """A miss is mentioned only if the student `asked`."""

        def take(mark: Mark) -> None:
            if mark.right and self.asking:
                self._conclude(None, mark)
            elif asked:
                self.question.reply.say(mark.reason, "Not yet", wrong=True)

        question = self.step.question
        if isinstance(question, GoalQuestion) and (cut := self._document.state.cut):
            self._marking.run(partial(question.judge, cut), take)

    def _conclude(self, answer: str | None, mark: Mark) -> None:
        assert self.lesson is not None and self.step.question is not None
        if answer is not None:
            self._hold_focus()
        self.asking = False
        self._record.keep_answer(self.lesson.fingerprint, self.index, answer, mark.right)
        reason = f"{mark.reason}\n\n{self.step.question.because}".strip()
        if answer == GIVEN_UP:
            self.question.reply.say(reason)
        else:
            self.question.reply.judge(reason, mark.right)
        self._show_words()
        QTimer.singleShot(0, self, lambda: self.scroller.ensureWidgetVisible(self.question.reply, 0, 0))
        if mark.setup or mark.merge is not None:
            setup = mark.setup or self.step.setup
            self._open(setup, mark.merge or (self.step.merge if setup == self.step.setup else None))
        else:
            self._document.update()

    def _keep_colours(self, cut: Partition, earlier: Partition | None) -> None:
        """From step to step, the same series keep their colours as far as they can."""
        if earlier and earlier.analysis.data.names == cut.analysis.data.names:
            self._document.update(cut=cut.with_extras(palette=inherited_palette(cut, earlier)))

    def _follow(self) -> None:
        state = self._document.state
        seen = self._seen
        self._seen = state
        if self._awaiting:
            if state.cut and not state.outdated:
                self._awaiting = False
                self._keep_colours(state.cut, seen.cut)
                if self._merge is not None:
                    self._document.cutting.play_to(clusters_at(state.cut.analysis, self._merge))
                self.arrived.emit()
        elif self.asking and state.cut is not seen.cut:
            self._notice_goal()
        elif self.asking and state.selection is not seen.selection:
            self.question.point_at(state.selection.tolist())
