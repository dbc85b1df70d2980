"""A lesson's question: its words, the means to answer it, and the reply."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QPushButton, QSizePolicy, QWidget

from explorer.engine.teaching.questions import (
    GIVEN_UP,
    ChoiceQuestion,
    GoalQuestion,
    NumberQuestion,
    PairQuestion,
    Question,
)
from explorer.ui.widgets.controls import Picker, button, column, empty, having, holder, label, restyle, row


def paragraph(role: str = "", text: str = "") -> QLabel:
    words = having(label(text, role, wrap=True), indent=0)
    words.setAlignment(Qt.AlignmentFlag.AlignTop)
    words.setMinimumWidth(1)
    return words


class Reply(QFrame):
    """What is said to an answer: a word or two on whether it is right, and why."""

    def __init__(self) -> None:
        super().__init__()
        having(self, accessibleName="Reply", visible=False)
        self.opening = paragraph("heading")
        self.reason = paragraph()
        self.setLayout(column(self.opening, self.reason, margins=(8, 6, 8, 7), spacing=2))

    def say(self, reason: str, opening: str = "", wrong: bool = False) -> None:
        self.opening.setText(opening)
        self.opening.setVisible(bool(opening))
        self.reason.setText(reason)
        self.setVisible(bool(reason))
        restyle(self, role="error" if wrong else "notice")

    def judge(self, reason: str, right: bool) -> None:
        self.say(reason, "Right" if right else "Not quite", wrong=not right)


class QuestionBox(QWidget):
    answered = Signal(str)
    check_requested = Signal()
    """For a goal, whose answer is what is on screen."""

    def __init__(self) -> None:
        super().__init__()
        self._question: Question | None = None
        self.ask = paragraph("heading")
        self.choices: dict[str, QPushButton] = {}
        self._choice_column = column(spacing=4)
        self.field = having(QLineEdit(), accessibleName="Your answer", placeholderText="A number")
        self.field.returnPressed.connect(self._check)
        self.pickers = [Picker(lambda _: None, name) for name in ("First cluster", "Second cluster")]
        for picker in self.pickers:
            picker.fix_width(3)
        self.check = button("Check", self._check, role="primary")
        self.give_up = button("Show me", partial(self.answered.emit, GIVEN_UP), "See the answer.", "link")
        self._how_to_pick = paragraph("muted", "Click both on the plane, or their distance in the table.")
        entry = row(self.field, *self.pickers)
        buttons = row(self.check, None, self.give_up)
        self.controls = holder(column(self._how_to_pick, self._choice_column, entry, buttons))
        self.reply = Reply()
        self.setLayout(column(self.ask, self.controls, self.reply, spacing=8))

    def pose(self, question: Question | None) -> None:
        self._question = question
        self.setVisible(question is not None)
        self.ask.setText(question.ask if question else "")
        self.reply.say("")
        self.field.clear()
        self.field.setVisible(isinstance(question, NumberQuestion))
        self.check.setVisible(not isinstance(question, ChoiceQuestion))
        empty(self._choice_column)
        choices = question.choices if isinstance(question, ChoiceQuestion) else ()
        self.choices = {choice.says: self._choice(choice.says) for choice in choices}
        labels = question.table.labels if isinstance(question, PairQuestion) else []
        self._how_to_pick.setVisible(bool(labels))
        for picker in self.pickers:
            picker.setVisible(bool(labels))
            picker.list({str(index): text[1:-1] for index, text in enumerate(labels)})
            picker.choose(None)

    def point_at(self, rows: list[int]) -> None:
        """A click on a point names one cluster of a pair, and a click on a cell of the table names both."""
        if not isinstance(self._question, PairQuestion):
            return
        first, second = self.pickers
        clusters = [str(index) for index in self._question.clusters_of(rows)]
        if len(clusters) == 1 and first.currentData() in (None, clusters[0]):
            first.choose(clusters[0])
        elif 1 <= len(clusters) <= 2:
            first.choose(clusters[0] if len(clusters) == 2 else first.currentData())
            second.choose(clusters[-1])
            self._check()

    def _choice(self, text: str) -> QPushButton:
        """Its words are a label, as a button's own do not wrap."""
        choice = having(button("", partial(self.answered.emit, text)), accessibleName=text)
        choice.setLayout(column(paragraph(text=text), margins=(10, 5, 10, 5)))
        choice.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._choice_column.addWidget(choice)
        return choice

    def _check(self) -> None:
        if isinstance(self._question, GoalQuestion):
            self.check_requested.emit()
        elif isinstance(self._question, PairQuestion):
            self.answered.emit(" ".join(picker.currentData() or "" for picker in self.pickers))
        elif self.field.text() != GIVEN_UP:
            self.answered.emit(self.field.text())
