"""Tables in which time runs down: a series in each column, a row for each series and time, or a log."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.core.text import counted, listed
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import joined_names, numbered, unique
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer import clock, repeats
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.gaps import plan_values
from explorer.engine.readers.infer.grid import Grid, is_regular
from explorer.engine.readers.infer.keys import keyed_rows, steady_labels
from explorer.engine.readers.infer.logs import are_answers, plan_log
from explorer.engine.readers.infer.measures import choose_measures
from explorer.engine.readers.infer.roles import note_set_aside, numeric_labels, text_columns
from explorer.engine.readers.infer.table import NO_VALUE_COLUMNS, Doubt, Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_ROWS_A_SERIES = 1.6
"""With fewer rows than this for each name, the rows are items of their own."""
_DAYS_A_ROW = 0.9
"""With fewer days than this for each row, a table is no diary."""
_SHUFFLED = 0.3
"""Times in no order fall in at least this share of their steps, and rise in as many."""


def plan_tall(table: Table, time: list[int], reason: str, insist: bool) -> Floats:
    """`reason` says why the columns `time` were chosen."""
    plan = table.plan
    plan.layout = table.options.get("layout", "columns")
    plan.time = time
    plan.reasons["time_columns"] = reason
    if not time and "layout" not in table.options:
        plan.notes.append("time taken to run down the rows")
    body = table.read(text_columns(table))
    body, grid = clock.timed_rows(table, body) if time else clock.untimed_rows(table, body)
    plan.values = _numeric_columns(table, body)
    codes = numeric_labels(table, body)
    grid = keyed_rows(table, body, grid)
    if logged := plan_log(table, body, grid, codes):
        grid = logged
    elif not (insist or "duplicates" in table.options) and (doubt := _doubt(table, grid)):
        raise Doubt(doubt)
    _plan_series(table, body, grid, codes)
    plan_values(table, body, by_column=True)
    values = body.block(plan.values)
    grid = _one_value_each(table, body, values, grid if time or not grid.keys else _ranked(grid))
    plan.axis = grid.axis
    plan.owners = grid.owners
    plan.positions = grid.positions
    return values


def _numeric_columns(table: Table, body: Body) -> list[int]:
    """Those of the first table: one to its right begins with other times, or is a short list."""
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    headed = [at for at in body.numeric if table.columns[at].heading and at not in body.strays]
    columns = sorted({*body.filled(), *headed})
    if not (columns and table.plan.time):
        return columns
    time = table.columns[table.plan.time[0]]
    for before, other in pairwise(table.columns[max(time.at, columns[0]) : columns[-1]]):
        if _begins_table(table, time, before, other):
            why = "" if other.kind == "t" else "has other times and "
            note = f"the table from column {other.at + 1} on {why}is not read"
            table.plan.tell("value_columns", note)
            return [at for at in columns if at < other.at]
    return columns


def _begins_table(table: Table, time: Column, before: Column, other: Column) -> bool:
    """Whether the column has other times than `time`, or begins a short list after an empty column."""
    spaced = before.kind == " " and not before.heading
    if other.kind == "t":
        return spaced and all(column.is_patchy for column in table.columns[other.at :])
    return (
        (spaced and other.kind == "d") or other.heading == time.heading != ""
    ) and other.cells != time.cells


def _doubt(table: Table, grid: Grid) -> str:
    """Why each row may be an item of its own, whose date is only something known about it."""
    name = table.columns[table.plan.time[0]] if table.plan.time else ""
    if grid.keys and _ROWS_A_SERIES * grid.count > len(grid) and (table.cells.whole or len(grid.axis) > 2):
        return f"the names hardly repeat, so {name} is only something known of each row"
    measures = set(table.plan.values) - set(grid.keys)
    stamped = table.plan.time and table.columns[table.plan.time[0]].has_clock and not is_regular(grid.axis)
    several_a_day = stamped and grid.family == "day" and len(grid.by_day().axis) < _DAYS_A_ROW * len(grid)
    if several_a_day and not grid.keys and are_answers([table.columns[at] for at in measures]):
        return f"the rows are answers, and {name} only says when each came"
    if len(measures) < 2 or grid.family in ("day", "month") or grid.filled == len(grid):
        return ""
    falls = np.count_nonzero(np.diff(grid.positions) < 0) / len(grid)
    shuffled = not grid.keys and _SHUFFLED < falls < 1 - _SHUFFLED
    crowded = 2 * grid.filled < len(grid) or shuffled or len(grid.axis) <= 2
    shared = crowded and not (table.plan.replicated or grid.has_replicates())
    return f"many rows share a name and a {name}" if shared else ""


def _plan_series(table: Table, body: Body, grid: Grid, codes: list[int]) -> None:
    """The names, labels and measures of the series."""
    plan = table.plan
    plan.layout = "long" if grid.keys else "columns"
    plan.names = list(grid.keys)
    steady = steady_labels(table, body, grid) if grid.keys else {}
    plan.values = choose_measures(table, body, grid, [at for at in plan.values if at not in steady], codes)
    if not (plan.values or plan.zeros):
        raise InputError(*NO_VALUE_COLUMNS)
    used = {*plan.time, *steady, *table.told_labels()}
    note_set_aside(
        table, [at for at in body.labels if at not in used and _may_be_measured(table.columns[at])]
    )
    if grid.keys:
        plan.reasons["name_columns"] = "the fewest columns that tell the rows of one time apart"
        plan.series_names = joined_names(steady[at] for at in grid.keys)
        plan.channels = unique([table.columns[at].caption for at in plan.values]) or ["count"]
        table.annotate(steady)
    else:
        plan.series_names = _own_headings(table)


def _may_be_measured(column: Column) -> bool:
    """Whether text such as 5 oz or 2:07 is left unused, which the user may have meant as values."""
    figures = all(cell[:1].isdecimal() for cell in column.cells if cell) and column.distinct > 2
    return (
        figures
        and column.family in (None, "clock")
        and not (column.says_label or words.mentions_time(column.heading) or column.says_time)
    )


def _own_headings(table: Table) -> list[str]:
    """The headings of the value columns, without the parts that all of them share."""
    parts = [table.columns[at].parts for at in table.plan.values]
    shared = set(parts[0]).intersection(*parts[1:]) if len(parts) > 1 else set()
    return [" / ".join([part for part in own if part not in shared] or own) for own in parts]


def _ranked(grid: Grid) -> Grid:
    """Without times, a row's place is the number of earlier rows that its series has."""
    import pandas as pd

    positions = np.asarray(pd.Series(grid.owners).groupby(grid.owners).cumcount())
    return replace(grid, axis=Axis(numbered(int(positions.max()) + 1)), positions=positions)


def _one_value_each(table: Table, body: Body, values: Floats, grid: Grid) -> Grid:
    """Settle rows with the same name and time. Only rows that disagree, for no known cause, need the user's word."""
    plan = table.plan
    rule = table.options.get("duplicates")
    repeated = len(grid) - grid.filled
    if rule is None and (unrolled := repeats.past_midnight(grid)):
        plan.notes.append("the clock taken to run on past midnight")
        return unrolled
    if plan.duplicates or not (repeated or rule == "count"):
        return grid
    if rule is None and (again := repeats.second_pass(grid)) is not None:
        days = sorted({grid.axis.labels[at][:10] for at in set(grid.positions[again].tolist())})
        plan.notes.append(f"the hour that repeats when clocks go back kept twice on {listed(days, 3)}")
        return repeats.with_second_pass(grid, again)
    if rule is None and (plan.replicated or grid.has_replicates()):
        plan.duplicates = "mean"
        plan.tell("duplicates", "the replicates of each time averaged")
        return grid
    if rule is None:
        _ask_about_clashes(table, body, values, grid)
    plan.duplicates = rule or "first"
    plan.zeros = rule == "count"
    plan.reasons["duplicates"] = "the repeated rows agree"
    plan.notes.append(f"{counted(repeated, 'repeated row')} merged")
    return grid


def _ask_about_clashes(table: Table, body: Body, values: Floats, grid: Grid) -> None:
    import pandas as pd

    groups = pd.DataFrame(values).groupby(grid.cells)
    if (clashes := (groups.max() > groups.min()).any(axis=1)).any():
        one, other = np.flatnonzero(grid.cells == clashes.idxmax())[:2]
        name = f" for {quoted(table.plan.series_names[grid.owners[one]])}" if grid.keys else ""
        raise AmbiguousError(
            f"Rows {body.rows[one] + 1:,} and {body.rows[other] + 1:,} give different values{name} at "
            f"{grid.axis.labels[grid.positions[one]]}. If they belong to different series, choose the "
            "columns that name them; if not, which value counts?",
            "duplicates",
            ["mean", "sum", "first", "last", "count"],
        )
