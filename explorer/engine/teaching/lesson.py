"""Lessons, read from TOML files. A lesson is data: nothing in it is run, and it reaches no network."""

import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.engine import readers
from explorer.engine.core.errors import InputError, errors_in
from explorer.engine.core.params import Number
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.reshape import reshape
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.criteria import CUT_KEYWORDS, NODES, parse_cut
from explorer.engine.model.keywords import SCHEDULER, revised, sample_spec, settings
from explorer.engine.model.spec import completed
from explorer.engine.teaching.claims import MEASURES, Claim, Setup, Written, rows_named
from explorer.engine.teaching.generators import GENERATORS, SEED
from explorer.engine.teaching.plane import points

MOST_BYTES = 1_000_000
PANELS = "tree", "cards", "silhouettes", "plane"
TABS = "prepare", "members", "choose_k", "agreement", "alignment", "map", "compare", "sweep", "merges"
KINDS = {str: "text in quotes", dict: "a table", list: "a list", int: "a whole number", bool: "true or false"}
SETUP = "data", "settings", "cut"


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
    raw: bool
    """Whether the cards show the values as they were before scaling."""
    claims: tuple[Claim, ...]

    @property
    def tab(self) -> str:
        return next((view for view in self.watch if view in TABS), "")


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    steps: tuple[LessonStep, ...]

    def false_claims(self, progress: Progress) -> list[str]:
        """A sentence for each claim that does not hold."""
        return [
            f'Step {number} says "{claim.says}", but {fault}'
            for number, step in enumerate(self.steps, start=1)
            for claim in step.claims
            if (fault := claim.fault(progress))
        ]


class _Table:
    """A TOML table whose keys and kinds of value are checked."""

    def __init__(self, values: object, known: Collection[str]) -> None:
        if not isinstance(values, dict):
            raise InputError(f"{values!r} stands where a table is needed.")
        if unknown := [key for key in values if key not in known]:
            raise InputError(f'There is no key "{unknown[0]}". The keys here are: {", ".join(known)}.')
        self.values: dict[str, Any] = values

    def get(self, key: str, kind: type, default: Any = ...) -> Any:
        if key not in self.values and default is ...:
            raise InputError(f'"{key}" is missing.')
        if key in self.values and type(self.values[key]) is not kind:
            raise InputError(f'"{key}" must be {KINDS[kind]}.')
        return self.values.get(key, default)

    def words(self, key: str) -> list[str]:
        """One text, or a list of them."""
        value = self.values.get(key, [])
        words = value if isinstance(value, list) else [value]
        if not all(isinstance(word, str) for word in words):
            raise InputError(f'"{key}" must be text in quotes, or a list of such.')
        return words


def read_lesson(path: Path, progress: Progress) -> Lesson:
    with errors_in(f'The lesson "{path.name}" cannot be used'):
        try:
            if path.stat().st_size > MOST_BYTES:
                raise InputError("It is over 1 MB. Put its data in a file beside it.")
            top = _Table(
                tomllib.loads(path.read_text("utf-8-sig"), parse_float=Written), ("title", "summary", "step")
            )
        except OSError as error:
            raise InputError(f"{error.strerror}.") from None
        except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"It must be a TOML file in UTF-8. {error}.") from None
        steps: list[LessonStep] = []
        for number, values in enumerate(top.get("step", list, []), start=1):
            with errors_in(f"Step {number}"):
                steps.append(_step(values, steps[-1].setup if steps else None, path, progress))
        if not steps:
            raise InputError("It has no steps. Begin each with a line [[step]].")
        return Lesson(path, top.get("title", str), tuple(steps))


def _step(values: object, before: Setup | None, path: Path, progress: Progress) -> LessonStep:
    table = _Table(values, ("title", "text", "try", *SETUP, "watch", "select", "merge", "raw", "claims"))
    setup = _setup(table, before, path, progress)
    text, task = (_flowed(each) for each in (table.get("text", str), table.get("try", str, "")))
    watch = table.words("watch") or ["tree"]
    if unknown := [view for view in watch if view not in (*PANELS, *TABS)]:
        raise InputError(f'There is no view "{unknown[0]}". The views are: {", ".join((*PANELS, *TABS))}.')
    merge = table.get("merge", int, None)
    if merge is not None and not ("merges" in watch and 0 <= merge < len(setup.data)):
        raise InputError(f'"merge" must be from 0 to {len(setup.data) - 1}, in a step that watches "merges".')
    claims = []
    for number, claim in enumerate(table.get("claims", list, []), start=1):
        with errors_in(f"Claim {number}"):
            claims.append(_claim(claim, f"{text} {task}", setup, path, progress))
    selection = rows_named(setup.data, table.words("select"))
    title = table.get("title", str, "")
    raw = table.get("raw", bool, False)
    return LessonStep(title, text, task, setup, tuple(watch), selection, merge, raw, tuple(claims))


def _flowed(text: str) -> str:
    """Only an empty line starts a new paragraph."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))


def _claim(values: object, text: str, setup: Setup, path: Path, progress: Progress) -> Claim:
    table = _Table(values, ("says", "measure", "of", "is", "above", "below", *SETUP))
    says = table.get("says", str)
    measure = table.get("measure", str)
    of = table.words("of")
    if says not in text:
        raise InputError(f'The words "{says}" are not in this step.')
    if len(of) not in find(MEASURES, measure, "measure").takes:
        raise InputError(f'"of" does not suit the measure "{measure}". {MEASURES[measure].summary}')
    if not {"is", "above", "below"} & set(table.values):
        raise InputError('It needs "is", "above" or "below".')
    above, below = (
        Number(key, f'"{key}"', low=-np.inf).parse(table.values[key]) if key in table.values else None
        for key in ("above", "below")
    )
    return Claim(
        says, _setup(table, setup, path, progress), measure, of, table.values.get("is"), above, below
    )


def _setup(table: _Table, before: Setup | None, path: Path, progress: Progress) -> Setup:
    """What the table leaves unsaid stays as it was. New data starts from its own defaults."""
    setup = (
        _data(table.get("data", dict), path, progress) if before is None or "data" in table.values else before
    )
    changes = _Table(table.get("settings", dict, {}), sorted(settings().keys() - {SCHEDULER.key}))
    spec = revised(setup.spec, changes.values)
    completed(spec, reshape(setup.data, spec.reshaping, progress))
    if "cut" in table.values:
        cut = _Table(table.get("cut", dict), [key for key in CUT_KEYWORDS if key != NODES.key])
        spec = replace(spec, cut=parse_cut(cut.values, math.inf if spec.reshaping else len(setup.data)))
    return Setup(setup.data, spec)


def _data(values: Mapping[str, Any], path: Path, progress: Progress) -> Setup:
    if "sample" in values:
        sample = find(SAMPLES, _Table(values, ("sample",)).get("sample", str), "sample")
        return Setup(sample.data(), sample_spec(sample))
    if "generator" in values:
        generator = find(GENERATORS, str(values["generator"]), "generator")
        _Table(values, ("generator", SEED.key, *(param.key for param in generator.params)))
        return Setup(generator.data(values))
    if "file" in values:
        name = _Table(values, ("file", *(option.key for option in readers.OPTIONS))).get("file", str)
        folder = path.resolve().parent
        if (
            set(name) & set("/\\:\0")
            or (folder / name).resolve().parent != folder
            or not (folder / name).is_file()
        ):
            raise InputError(
                f'There is no file "{name}" beside the lesson. Give its name alone, with no folder.'
            )
        options = {key: value for key, value in values.items() if key != "file"}
        return Setup(readers.load(str(folder / name), progress=progress, **options))
    table = _Table(values, ("sample", "generator", "file", "points", "series", "title"))
    kind = "series" if "series" in values else "points"
    data = _inline(table.get(kind, dict, {}), kind)
    return Setup(replace(data, title=table.get("title", str, path.stem)))


def _inline(rows: Mapping[str, Any], kind: str) -> Dataset:
    if len(rows) < 2:
        raise InputError('"data" needs a sample, a generator, a file, or at least two points or series.')
    for name, row in rows.items():
        numbers = isinstance(row, list) and all(
            type(each) in (int, Written) and abs(each) < 1e100 for each in row
        )
        if not (numbers and (len(row) == 2 if kind == "points" else len(row) >= 1)):
            raise InputError(
                f'"{name}" must be a list of {"two " * (kind == "points")}numbers, such as [1, 2.5].'
            )
    arrays = [np.array(row, float) for row in rows.values()]
    if kind == "points":
        return points(np.array(arrays), list(rows))
    return Dataset(names=list(rows), series=Series.of(arrays))
