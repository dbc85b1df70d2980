"""What a lesson asks of the student. No answer is stored: each is worked out from the data."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.playback import MATRIX_LIMIT, Matrix
from explorer.engine.model.analysis import Partition
from explorer.engine.model.keywords import keywords_of
from explorer.engine.teaching.claims import Claim
from explorer.engine.teaching.measures import MEASURES, Case, Measurement, Setup
from explorer.engine.teaching.playing import scene_at, stepped

GIVEN_UP = ""
"""The answer of a student who asks to be shown."""


@dataclass(frozen=True)
class Mark:
    right: bool
    reason: str
    setup: Setup | None = None
    """What to show now, if not what is on screen."""
    merge: int | None = None
    """The step of playback to go to."""


def typed_number(text: str) -> float:
    """With a decimal point or a decimal comma."""
    try:
        value = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError("Type a number, such as 4.5.")
    return value


def is_close(given: float, right: float) -> bool:
    """Whether it is right to two significant digits."""
    if right == 0:
        return given == 0
    second_digit = 10.0 ** (math.floor(math.log10(abs(right))) - 1)
    return abs(given - right) <= second_digit / 2 * (1 + TIE)


def mark_pair(table: Matrix, first: int, second: int) -> Mark:
    """Whether two rows of the table are the next to join. Of pairs that tie, any is right."""
    chosen = table.values[first, second]
    smallest = table.values[np.triu_indices(len(table.nodes), 1)].min()
    apart = f"{table.labels[first]} and {table.labels[second]} are {number(chosen)} apart"
    if chosen <= smallest * (1 + TIE):
        return Mark(True, f"{apart}, and no pair is closer.")
    return Mark(False, f"{apart}, but the closest pair is only {number(smallest)} apart.")


@dataclass(frozen=True, kw_only=True)
class Question(ABC):
    ask: str
    because: str
    """The author's words, which follow the answer."""
    covered: bool
    """Whether the step's views would give the answer away, so that only the data is shown."""

    @abstractmethod
    def mark(self, answer: str, progress: Progress) -> Mark: ...

    def fault(self, progress: Progress) -> str:
        """Why it cannot be answered, or nothing."""
        try:
            self.mark(GIVEN_UP, progress)
        except InputError as error:
            return str(error)
        return ""


@dataclass(frozen=True, kw_only=True)
class NumberQuestion(Question):
    subject: Claim
    within: float | None

    def mark(self, answer: str, progress: Progress) -> Mark:
        found = self.subject.find(progress)
        if found.value is None or math.isnan(found.value):
            raise InputError(f'The measure "{self.subject.measure}" gives no number here.')
        if answer == GIVEN_UP:
            return Mark(False, found.sentence, self.subject.setup)
        right = self._accepts(typed_number(answer), found.value)
        reason = found.sentence if right else f"You answered {answer.strip()}.\n{found.sentence}"
        return Mark(right, reason, self.subject.setup)

    def _accepts(self, given: float, value: float) -> bool:
        if self.within is not None:
            return bool(abs(given - value) <= self.within * (1 + TIE))
        return bool(given == value if isinstance(value, int | np.integer) else is_close(given, value))


@dataclass(frozen=True, kw_only=True)
class ChoiceQuestion(Question):
    choices: tuple[Claim, ...]
    """One of them holds. The answer is what the chosen one says."""

    def mark(self, answer: str, progress: Progress) -> Mark:
        found = {choice.says: choice.find(progress) for choice in self.choices}
        holding = [choice for choice in self.choices if choice.accepts(found[choice.says].value)]
        if len(holding) != 1:
            raise InputError(f"One of its choices must hold, but {len(holding)} do.")
        true = holding[0]
        reason = found[true.says].sentence
        if answer == true.says:
            return Mark(True, reason, true.setup)
        reason = f"The answer is “{true.says}”. {reason}"
        if answer in found and found[answer].sentence != found[true.says].sentence:
            reason = f"You chose “{answer}”. {found[answer].sentence}\n\n{reason}"
        return Mark(False, reason, true.setup)


@dataclass(frozen=True, kw_only=True)
class PairQuestion(Question):
    table: Matrix
    members: tuple[frozenset[int], ...]
    """For each row of the table, its rows of the data."""
    caption: str
    """Of the merge that comes next."""
    merge: int

    @classmethod
    def after(cls, merge: int, setup: Setup, ask: str, because: str, progress: Progress) -> "PairQuestion":
        analysis = setup.run(progress).analysis
        tree = analysis.tree
        if tree.n > MATRIX_LIMIT or analysis.linkage.clusters is None or merge > tree.n - 3:
            raise InputError(
                f"A pair can be asked for among up to {MATRIX_LIMIT} series, "
                "under a linkage that merges from a table, while three clusters or more are left."
            )
        following = stepped(analysis, merge, 1)
        step = scene_at(analysis, following, progress).step
        assert step.before is not None
        members = [frozenset(analysis.leaf_rows[tree.leaves(node)].tolist()) for node in step.before.nodes]
        return cls(
            ask=ask,
            because=because,
            covered=True,
            table=step.before,
            members=tuple(members),
            caption=step.caption,
            merge=following,
        )

    def clusters_of(self, rows: list[int]) -> list[int]:
        return [index for index, members in enumerate(self.members) if members.intersection(rows)]

    def mark(self, answer: str, progress: Progress) -> Mark:
        """The answer is two rows of the table, as in "0 3"."""
        if answer == GIVEN_UP:
            return Mark(False, self.caption, merge=self.merge)
        rows = [index for index in range(len(self.members)) if str(index) in answer.split()]
        if len(rows) != 2:
            raise InputError("Choose two different clusters.")
        mark = mark_pair(self.table, *rows)
        return Mark(
            mark.right, mark.reason if mark.right else f"{mark.reason} {self.caption}", merge=self.merge
        )


@dataclass(frozen=True, kw_only=True)
class GoalQuestion(Question):
    start: Setup
    goal: Claim
    """Its setup is one way to reach it. The student may change what that changes, and nothing else."""

    def mark(self, answer: str, progress: Progress) -> Mark:
        """Shows the author's way."""
        found = self.goal.find(progress)
        if not self.goal.accepts(found.value):
            raise InputError(f"Its own solution does not reach the goal. {found.sentence}")
        return Mark(False, found.sentence, self.goal.setup)

    def fault(self, progress: Progress) -> str:
        if fault := super().fault(progress):
            return fault
        reached = self.judge(self.start.run(progress), progress).right
        return "Its goal is reached before the student begins." if reached else ""

    def judge(self, cut: Partition, progress: Progress) -> Mark:
        """Whether the student's result has reached the goal."""
        try:
            found = self._measured(cut, progress)
        except InputError as error:
            return Mark(False, str(error))
        reached = self.goal.accepts(found.value)
        if reached and not self._is_fair(cut, progress):
            return Mark(
                False, "That gets there by another change than the one asked for. Reset starts again."
            )
        return Mark(reached, found.sentence)

    def _measured(self, cut: Partition, progress: Progress) -> Measurement:
        setup = Setup(cut.analysis.source, cut.spec)
        return MEASURES[self.goal.measure].take(Case(setup, cut, self.goal.of, progress))

    def _is_fair(self, cut: Partition, progress: Progress) -> bool:
        start = self.start.run(progress)
        return _changes(start, cut) <= _changes(start, self.goal.setup.run(progress))


def _changes(start: Partition, cut: Partition) -> set[str]:
    """What has been changed: "data", "cut", and the keywords of settings."""
    before = keywords_of(start.spec)
    after = keywords_of(cut.spec)
    changes = {key for key in before.keys() | after.keys() if before.get(key) != after.get(key)}
    if cut.analysis.source is not start.analysis.source:
        changes.add("data")
    if cut.criterion != start.criterion and cut.portable_criterion != start.portable_criterion:
        changes.add("cut")
    if "metric" in changes:  # Which brings a scaling and parameters of its own.
        changes -= {"normalize", *start.spec.metric_values, *cut.spec.metric_values}
    return changes - {"leaf_order"}
