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
from explorer.engine.readers.infer.headings import PARTS_OF_A_DAY, Run, heading_run
from explorer.engine.readers.infer.table import Doubt, Table
from explorer.engine.readers.infer.tall import plan_tall
from explorer.engine.readers.infer.time_columns import family_of, find_time, has_clock
from explorer.engine.readers.infer.wide import plan_wide
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.plan import Plan
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh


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
    columns = [table.columns[at] for at in time]
    candidates = [
        Candidate(_across(run, columns), across),
        Candidate(Evidence(), partial(plan_tall, table, [], "")),
    ]
    if time:
        candidates.append(Candidate(_down(table, run, columns[0], evidence.reason), down))
    return candidates


def _across(run: Run | None, time: list[Column]) -> Evidence:
    """The signs that each row is an item, although the columns `time` may hold times."""
    if run is None:
        return Evidence(HINT, "neither the headings nor any column hold times")
    clocked = any(has_clock(column) or family_of(column) == "clock" for column in time)
    profiles = _heads_days(run) and [family_of(column) for column in time] == ["clock"]
    repeated = any(len(set(column.cells)) < len(column.cells) for column in time)
    daily = run.kind == "day" or (run.kind == "stems" and len(run.columns) in PARTS_OF_A_DAY and repeated)
    return weigh(
        (run.kind == "dates" and not profiles, SURE, "the headings are times"),
        (daily and not clocked, SURE, "the headings count the parts of a day"),
        (run.kind == "course", GOOD, "the headings are steps in time"),
        (True, HINT, "the headings follow one another"),
    )


def _heads_days(run: Run) -> bool:
    return run.kind == "dates" and (found := any_stamp(run.texts[0])) is not None and found.family == "day"


def _down(table: Table, run: Run | None, column: Column, reason: str) -> Evidence:
    """The signs that time runs down the column."""
    dated = run and _heads_days(run) and family_of(column) == "day"
    alone = run and table.kinds[: run.columns[0]].strip() == "d"
    return weigh(
        (True, GOOD, reason),
        (column.says_time or family_of(column), GOOD, reason),
        (
            dated and alone and 2 < len(set(column.cells)) == len(column.cells),
            STRONG,
            "only dates name the rows",
        ),
    )
