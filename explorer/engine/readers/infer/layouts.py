"""Which way a table runs. The candidate readings are weighed, and the rows may speak against each in turn."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.build.tables import build
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.infer.headings import Run, heading_run
from explorer.engine.readers.infer.table import Doubt, Table
from explorer.engine.readers.infer.tall import plan_tall
from explorer.engine.readers.infer.time_columns import find_time
from explorer.engine.readers.infer.wide import plan_wide
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.plan import Plan


class Weight(IntEnum):
    """How strongly the headings and the first rows speak for a reading."""

    POSSIBLE = 0
    USUAL = 1
    HINTED = 2
    LIKELY = 3
    SPOKEN = 4
    PLAIN = 5
    """It stands whatever the other rows show."""
    TOLD = 6


@dataclass(frozen=True)
class Candidate:
    weight: Weight
    reason: str
    plan: Callable[[bool], Floats]
    """Fills in the table's plan, and gives the values. It raises `Doubt` unless it is told to insist."""


def read_table(table: Table) -> Dataset:
    candidates = sorted(_candidates(table), key=lambda candidate: -candidate.weight)
    if [candidate.weight for candidate in candidates[:2]] == [Weight.PLAIN] * 2:
        question = "There are dates both across the headings and down the rows. Which way do the series run?"
        raise AmbiguousError(question, "layout", ["rows", "columns"])
    doubt = ""
    for candidate in candidates:
        table.plan = Plan(reasons={"layout": doubt or candidate.reason}, keep_empty=table.cells.every_row)
        try:
            values = candidate.plan(candidate.weight >= Weight.PLAIN or candidate is candidates[-1])
        except Doubt as raised:
            doubt = str(raised)
        else:
            break
    return build(values, table.plan)


def read_alike(earlier: Table, cells: Cells) -> Dataset | None:
    """Another file's cells, under the same headings, read with the same columns of times. None if they are unlike."""
    table = copy(earlier)
    table.cells = cells
    table.plan = Plan()
    if earlier.plan.date_order:
        table.options = {**earlier.options, "date_order": earlier.plan.date_order}
    try:
        values = plan_tall(table, earlier.plan.time, insist=False)
        return build(values, table.plan) if table.plan.layout == "columns" else None
    except (Doubt, InputError):
        return None


def _candidates(table: Table) -> list[Candidate]:
    layout = table.options.get("layout")
    run = heading_run(table)
    time = table.given("time_columns")
    across = partial(plan_wide, table, run)
    if layout in ("rows", "features", "distances"):
        return [Candidate(Weight.TOLD, "", across)]
    if layout or time:
        down = partial(plan_tall, table, find_time(table, run) if time is None else time)
        return [Candidate(Weight.TOLD, "a column was chosen to give the time", down)]
    time = find_time(table, run) if time is None else time
    candidates = [
        Candidate(*_signs_across(table, run, time), across),
        Candidate(Weight.POSSIBLE, "", partial(plan_tall, table, [])),
    ]
    if time:
        candidates.append(Candidate(*_signs_down(table, run, time[0]), partial(plan_tall, table, time)))
    return candidates


def _signs_across(table: Table, run: Run | None, time: list[int]) -> tuple[Weight, str]:
    if run is None:
        return Weight.USUAL, "neither the headings nor any column hold times"
    if run.kind == "dates":
        return Weight.PLAIN, "the headings are times"
    if run.kind == "day" and not any(
        ":" in cell and "00:00:00" not in cell for at in time for cell in table.sample(at)
    ):
        return Weight.PLAIN, "the headings count the parts of a day"
    if run.kind == "course":
        return Weight.LIKELY, "the headings are steps in time"
    return Weight.USUAL, "the headings follow one another"


def _signs_down(table: Table, run: Run | None, column: int) -> tuple[Weight, str]:
    name = quoted(table.caption(column))
    if run and _is_dated_both_ways(table, run, column):
        return Weight.PLAIN, f"{name} holds dates"
    if (
        table.kinds[column] == "d"
        or words.says_time(table.headings[column])
        or any_stamp(table.sample(column)[0])
    ):
        return Weight.SPOKEN, f"{name} holds times"
    return Weight.HINTED, f"{name} rises like a time"


def _is_dated_both_ways(table: Table, run: Run, column: int) -> bool:
    """Whether the rows are named only by dates like the headings, as in a table of forecasts or revisions."""
    cells = table.sample(column)
    if (
        run.kind != "dates"
        or table.kinds[: run.columns[0]].strip() != "d"
        or len(set(cells)) < max(len(cells), 3)
    ):
        return False
    across = any_stamp(run.texts[0])
    down = any_stamp(cells[0])
    return bool(across and down and across.family == down.family == "day")
