"""Lessons, read from TOML files. A lesson is data: nothing in it is run, and it reaches no network."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from explorer.engine.core.errors import InputError, errors_in
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find
from explorer.engine.teaching.claims import Claim, Written
from explorer.engine.teaching.keys import Section
from explorer.engine.teaching.measures import MEASURES, Setup, rows_named
from explorer.engine.teaching.plane import is_plane
from explorer.engine.teaching.questions import (
    ChoiceQuestion,
    GoalQuestion,
    NumberQuestion,
    PairQuestion,
    Question,
)
from explorer.engine.teaching.setups import SETUP, clustered_data, read_setup
from explorer.engine.teaching.shipped import fingerprint

MOST_BYTES = 1_000_000
PANELS = "tree", "cards", "silhouettes", "plane"
TABS = (
    *("calendar", "members", "outliers", "verdict", "choose_k", "indices", "findings", "agreement"),
    *("prepare", "map", "matrix", "alignment", "dtw_table", "compare", "sweep", "linkages", "merges"),
)
MEASURING = "measure", "of", *SETUP
TESTS = "is", "above", "below"
QUESTION_KEYS = {
    "number": (*MEASURING, "within", "cover"),
    "choice": (*MEASURING, "choices", "cover"),
    "pair": (),
    "goal": (*MEASURING, *TESTS),
}
"""By kind: the keys beside "kind", "ask" and "because"."""
SetupReader = Callable[[Section, Setup | None], Setup]


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: str
    task: str
    """What the student is asked to try."""
    setup: Setup
    watch: tuple[str, ...]
    """Of `PANELS` and `TABS`. The first tab among them is opened."""
    selection: list[int]
    merge: int | None
    """The step of playback to show."""
    cell: int | None
    """The step of the DTW table to show."""
    raw: bool
    """Whether the cards show the values as they were before scaling."""
    claims: tuple[Claim, ...]
    question: Question | None

    @property
    def tab(self) -> str:
        """The page to open. If none is named, it is the one that shows the data best."""
        if tab := next((view for view in self.watch if view in TABS), ""):
            return tab
        if "silhouettes" in self.watch:
            return "silhouettes"
        return "plane" if is_plane(self.setup.data) else "cards"


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    steps: tuple[LessonStep, ...]
    fingerprint: str

    def false_claims(self, progress: Progress) -> list[str]:
        """A sentence for each claim that does not hold, and each question that has no answer."""
        faults = []
        for number, step in enumerate(self.steps, start=1):
            for claim in step.claims:
                if fault := claim.fault(progress):
                    faults.append(f'Step {number} says "{claim.says}", but {fault}')
            if step.question and (fault := step.question.fault(progress)):
                faults.append(f"The question of step {number} cannot be asked. {fault}")
        return faults


def read_lesson(path: Path, progress: Progress) -> Lesson:
    with errors_in(f'The lesson "{path.name}" cannot be used'):
        try:
            if path.stat().st_size > MOST_BYTES:
                raise InputError("It is over 1 MB. Put its data in a file beside it.")
            text = path.read_text("utf-8-sig")
            top = Section(tomllib.loads(text, parse_float=Written), ("title", "summary", "step"))
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None
        except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"It must be a TOML file in UTF-8. {error}.") from None
        setup_of = partial(read_setup, path=path, progress=progress)
        steps: list[LessonStep] = []
        for number, values in enumerate(top.get("step", list, []), start=1):
            with errors_in(f"Step {number}"):
                steps.append(_step(values, steps[-1].setup if steps else None, setup_of, progress))
        if not steps:
            raise InputError("It has no steps. Begin each with a line [[step]].")
        return Lesson(path, top.get("title", str), tuple(steps), fingerprint(text))


def _step(values: object, before: Setup | None, setup_of: SetupReader, progress: Progress) -> LessonStep:
    keys = "title", "text", "try", *SETUP, "watch", "select", "merge", "cell", "raw", "claims", "question"
    table = Section(values, keys)
    setup = setup_of(table, before)
    clustered = clustered_data(setup, progress)
    text = table.prose("text")
    task = table.prose("try", "")
    watch = table.words("watch") or ["tree"]
    if unknown := [view for view in watch if view not in (*PANELS, *TABS)]:
        raise InputError(f'There is no view "{unknown[0]}". The views are: {", ".join((*PANELS, *TABS))}.')
    merge = table.get("merge", int, None)
    if merge is not None and not ("merges" in watch and 0 <= merge < len(clustered)):
        raise InputError(f'"merge" must be from 0 to {len(clustered) - 1}, in a step that watches "merges".')
    cell = table.get("cell", int, None)
    if cell is not None and not ("dtw_table" in watch and cell >= 0):
        raise InputError('"cell" must be 0 or more, in a step that watches "dtw_table".')
    question = None
    if "question" in table.values:
        with errors_in("Its question"):
            question = _question(table.get("question", dict), setup, merge, setup_of, progress)
    words = " ".join([text, task, question.ask, question.because] if question else [text, task])
    claims = []
    for number, each in enumerate(table.get("claims", list, []), start=1):
        with errors_in(f"Claim {number}"):
            claims.append(_claim(Section(each, ("says", *MEASURING, *TESTS)), setup, setup_of))
            if claims[-1].says not in words:
                raise InputError(f'The words "{claims[-1].says}" are not in this step.')
    return LessonStep(
        title=table.get("title", str, ""),
        text=text,
        task=task,
        setup=setup,
        watch=tuple(watch),
        selection=rows_named(clustered, table.words("select")),
        merge=merge,
        cell=cell,
        raw=table.get("raw", bool, False),
        claims=tuple(claims),
        question=question,
    )


def _subject(table: Section, says: str, setup: Setup) -> Claim:
    """What is measured, and what it is said to be, if anything."""
    measure = table.get("measure", str)
    of = table.words("of")
    if len(of) not in find(MEASURES, measure, "measure").takes:
        raise InputError(f'"of" does not suit the measure "{measure}". {MEASURES[measure].summary}')
    return Claim(
        says, setup, measure, of, table.values.get("is"), table.number("above"), table.number("below")
    )


def _claim(table: Section, setup: Setup, setup_of: SetupReader, words: str = "says") -> Claim:
    claim = _subject(table, table.get(words, str), setup_of(table, setup))
    if not set(TESTS) & set(table.values):
        raise InputError('It needs "is", "above" or "below".')
    return claim


def _question(
    values: dict[str, object], setup: Setup, merge: int | None, setup_of: SetupReader, progress: Progress
) -> Question:
    kind = str(values.get("kind"))
    if kind not in QUESTION_KEYS:
        raise InputError(f'"kind" must be one of: {", ".join(QUESTION_KEYS)}.')
    table = Section(values, ("kind", "ask", "because", *QUESTION_KEYS[kind]))
    ask = table.prose("ask")
    because = table.prose("because", "")
    if kind == "pair":
        if merge is None:
            raise InputError('A pair is asked for in a step that has "merge".')
        return PairQuestion.after(merge, setup, ask, because, progress)
    if kind == "goal":
        goal = _claim(table, setup, setup_of, "ask")
        return GoalQuestion(ask=ask, because=because, covered=False, start=setup, goal=goal)
    asked = setup_of(table, setup)
    if kind == "choice":
        choices = _choices(table, asked, setup_of)
        covered = table.get("cover", bool, any(choice.setup == setup for choice in choices))
        return ChoiceQuestion(ask=ask, because=because, covered=covered, choices=choices)
    subject = _subject(table, ask, asked)
    if not MEASURES[subject.measure].numeric:
        raise InputError(f'The measure "{subject.measure}" gives no number. Ask with choices instead.')
    covered = table.get("cover", bool, asked == setup)
    within = table.number("within", low=0)
    return NumberQuestion(ask=ask, because=because, covered=covered, subject=subject, within=within)


def _choices(question: Section, setup: Setup, setup_of: SetupReader) -> tuple[Claim, ...]:
    """Each is a claim, which takes "measure" and "of" from the question unless it has its own."""
    shared = {key: value for key, value in question.values.items() if key in ("measure", "of")}
    choices = []
    for number, values in enumerate(question.get("choices", list), start=1):
        with errors_in(f"Choice {number}"):
            table = Section(values, ("says", *MEASURING, *TESTS))
            table.values = shared | table.values
            choices.append(_claim(table, setup, setup_of))
    if len({choice.says for choice in choices} - {""}) < max(len(choices), 2):
        raise InputError("It needs at least two choices, each with words of its own.")
    return tuple(choices)
