"""Which way a table runs. The candidate readings are weighed, and the rows may speak against each in turn."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import NamedTuple

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.build.tables import build
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.headings import Run, heading_run
from explorer.engine.readers.infer.table import Doubt, Table
from explorer.engine.readers.infer.tall import plan_tall
from explorer.engine.readers.infer.time_columns import FINER, UNIT_OF_FAMILY, find_time, unit_of
from explorer.engine.readers.infer.wide import plan_wide
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.plan import Plan
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_PARTS: dict[str, tuple[int, ...]] = {"month": (31,), "year": (12, 52, 53, 365, 366)}
"""Into how many parts a period may be cut."""
_PARTS |= dict.fromkeys(["date", "day", "weekday"], (24, 25, 48, 96, 144, 288))
_FEW = 6
"""Fewer headings than this among other numbers may look like times by chance, as MAR and April do."""
_LATEST_FIRST = 100
"""Parts are counted from 0 or 1, or from a clock time such as 0100."""


class Candidate(NamedTuple):
    evidence: Evidence
    """From the headings and the first rows. What is `SURE` stands whatever the other rows show."""
    plan: Callable[[bool], Floats]
    """Fills in the table's plan, and gives the values. It raises `Doubt` unless it is told to insist."""


def read_table(table: Table) -> Dataset:
    candidates = sorted(_candidates(table), key=lambda candidate: -candidate.evidence.weight)
    if sum(evidence.weight >= SURE for evidence, _ in candidates) > 1:
        question = "There are dates both across the headings and down the rows. Which way do the series run?"
        raise AmbiguousError(question, "layout", ["rows", "columns"])
    doubt = ""
    for evidence, plan in candidates:
        table.plan = Plan(reasons={"layout": doubt or evidence.reason}, keep_empty=table.cells.every_row)
        try:
            values = plan(evidence.weight >= SURE or plan is candidates[-1].plan)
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
    table.options = {**earlier.options, "decimal": "comma" if earlier.plan.decimal == "," else "point"}
    if earlier.plan.date_order:
        table.options["date_order"] = earlier.plan.date_order
    try:
        values = plan_tall(table, earlier.plan.time, "", insist=False)
        return build(values, table.plan) if table.plan.layout == "columns" else None
    except (Doubt, InputError):
        return None


def _candidates(table: Table) -> list[Candidate]:
    layout = table.options.get("layout")
    run = heading_run(table)
    told = table.given("time_columns")
    across = partial(plan_wide, table, run)
    if layout in ("rows", "features", "distances"):
        return [Candidate(Evidence(), across)]
    time, evidence = find_time(table, run) if told is None else (told, Evidence())
    down = partial(plan_tall, table, time, evidence.reason)
    if layout or told:
        return [Candidate(Evidence(SURE, "a column was chosen to give the time"), down)]
    candidates = [
        Candidate(_across(table, run, time), across),
        Candidate(Evidence(), partial(plan_tall, table, [], "")),
    ]
    if time:
        candidates.insert(0, Candidate(_down(table, run, table.columns[time[0]], evidence.reason), down))
    return candidates


def _across(table: Table, run: Run | None, time: list[int]) -> Evidence:
    """The signs that each row is an item, although the columns `time` may hold times."""
    if run is None:
        return Evidence(HINT, "neither the headings nor any column hold times")
    columns = [table.columns[at] for at in time]
    unit = unit_of(table, time[-1]) if time else "date"
    repeated = any(column.repeats for column in columns)
    first = any_number(run.texts[min(run.texts)]) or 0
    counted = run.family == "step" or (run.family == "number" and first <= _LATEST_FIRST)
    counted |= repeated and unit != "year"  # A yearly panel may well have twelve variables.
    parts = len(run.texts) in _PARTS.get(unit, ()) and not any(column.has_clock for column in columns)
    parts &= unit != "date" or not columns or repeated or columns[0].is_daily
    finer = len(time) == 1 and unit in FINER.get(UNIT_OF_FAMILY.get(run.family, ""), ())
    if finer and (unit == "clock" or not repeated):
        return Evidence(HINT, "each heading is a period, whose parts run down")
    return weigh(
        (True, *run.evidence),
        (
            time and len(run.texts) < min(_FEW, table.kinds.count("n") * 2 / 3),
            -STRONG - HINT,
            "they are names",
        ),
        (parts and counted, SURE, "the headings count the parts of a period"),
        (run.family == "number" and repeated, GOOD, "the headings are steps"),
    )


def _down(table: Table, run: Run | None, column: Column, reason: str) -> Evidence:
    """The signs that time runs down the column."""
    alone = run and run.family == column.family == "day" and table.kinds[: min(run.texts)].strip() == "d"
    return weigh(
        (True, GOOD, reason),
        (column.says_time or column.family, GOOD, reason),
        (alone and column.distinct > 2 and not column.repeats, STRONG, "only dates name the rows"),
    )
