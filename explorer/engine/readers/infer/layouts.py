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
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.plan import Plan


class Weight(IntEnum):
    """How strongly the headings and the first rows speak for a reading."""

    POSSIBLE = 0
    USUAL = 1
    LIKELY = 2
    PLAIN = 3
    """It stands whatever the other rows show."""
    TOLD = 4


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
    candidates = [
        Candidate(*_signs_across(table, run), across),
        Candidate(Weight.POSSIBLE, "", partial(plan_tall, table, [])),
    ]
    if time is None and (time := find_time(table, run)):
        weight = Weight.PLAIN if run and _is_dated_both_ways(table, run, time[0]) else Weight.LIKELY
        reason = f"{quoted(table.caption(time[0]))} holds times"
        candidates.append(Candidate(weight, reason, partial(plan_tall, table, time)))
    return candidates


def _signs_across(table: Table, run: Run | None) -> tuple[Weight, str]:
    if run and run.certain:
        return Weight.PLAIN, "the headings are times"
    if run:
        return Weight.USUAL, "the headings follow one another"
    if table.frame.header is None:
        return Weight.USUAL, "there are no headings and no column of times"
    return Weight.USUAL, "neither the headings nor any column hold times"


def _is_dated_both_ways(table: Table, run: Run, column: int) -> bool:
    """Whether the rows are named only by dates like the headings, as in a table of forecasts or revisions."""
    cells = table.sample(column)
    if (
        not run.certain
        or table.kinds[: run.columns[0]].strip() != "d"
        or len(set(cells)) < max(len(cells), 3)
    ):
        return False
    across, down = any_stamp(run.texts[0]), any_stamp(cells[0])
    return bool(across and down and across.family == down.family == "day")
