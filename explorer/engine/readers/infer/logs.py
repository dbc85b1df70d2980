"""Logs of events or sales, whose series are counts or sums for each thing and day."""

import numpy as np

from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.grid import Grid, Keys, is_regular
from explorer.engine.readers.infer.roles import ENOUGH, is_graded, note_set_aside
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.signs import GOOD, HINT, SURE, Evidence, weigh

_ROWS_A_THING = 5
"""A log has at least this many rows for each thing that it follows."""
_PILED = 1.5
"""With this many rows for each name and time, the rows may be single events."""
_JOSTLED = 1.05
"""So many are enough where less than the share `_FULL` of the names and times have a row."""
_FULL = 0.8
_UNEVEN = 0.2
"""The number of events varies from day to day by this share."""
_FEWEST_EVENTS = 50
_FEWEST_ANSWERS = 4
_AS_FINE = 0.8
"""Of columns with about as many things as any, such as where rides start and end, the first is followed."""


def plan_log(table: Table, body: Body, grid: Grid, codes: list[int]) -> Grid | None:
    """The rows by day and by the column that the log follows, if it is one. `codes` hold no measures."""
    plan = table.plan
    if grid.family != "day" or "layout" in table.options or len(table.given("value_columns") or []) > 1:
        return None
    numbered = [at for at in plan.values if _is_code(table.columns[at])]
    measures = [table.columns[at] for at in sorted(set(plan.values).difference(grid.keys, codes, numbered))]
    measures = [column for column in measures if column.kind != " "]
    amount = _amount(measures)
    sorted_only = all(map(_sorts_events, measures)) and not are_answers(measures)
    if not amount and ("value_columns" in table.options or not sorted_only):
        return None
    ids = {at: body.coded(at) for at in numbered}
    things = _followed(table, grid, body.labels) or _followed(table, grid, ids)
    things = grid.keys if "name_columns" in table.options else things
    if not things:
        return None
    log = grid.keyed(things).by_day()
    keyed = measures and (grid.keys or is_regular(grid.axis))
    evidence = _as_log(table, grid if keyed else grid.keyed(things), log, valued=bool(measures))
    if evidence.weight < ENOUGH:
        return None
    amounts = [column.at for column in measures if column.heading == amount]
    note_set_aside(table, [at for at in plan.values if at not in {*amounts, *things}])
    plan.values = amounts
    plan.duplicates = table.options.get("duplicates", "sum") if amount else "count"
    plan.zeros = plan.duplicates in ("sum", "count")
    what = f"{quoted(amount)} {'added up' if plan.zeros else 'merged'}" if amount else "rows counted"
    plan.tell("duplicates", f"{what} for each {table.columns[min(things)]} and day")
    plan.reasons["layout"] = evidence.reason
    return log


def _amount(measures: list[Column]) -> str | None:
    """The heading of what is added up. A column that is filled in every row comes first."""
    amounts = [column for column in measures if words.says_amount(column.heading)]
    amounts.sort(key=lambda column: (column.is_patchy, words.amount_rank(column.heading)))
    return amounts[0].heading if amounts else None


def _as_log(table: Table, grid: Grid, log: Grid, *, valued: bool) -> Evidence:
    """The signs that the rows are the events of the `log`, not the values of the series in the `grid`."""
    rows = len(grid)
    share = grid.filled / grid.size
    if grid.filled == rows and share > 0.5:
        return Evidence(-SURE, "there is one row for most names and times")
    unnamed = _ROWS_A_THING * grid.count > rows or grid.keyed(grid.keys | log.keys).count > grid.count
    uneven = rows >= _FEWEST_EVENTS and np.std(log.depths) > _UNEVEN * rows / log.filled
    return weigh(
        (not valued, ENOUGH, "the rows have dates, but no values"),
        (unnamed and words.says_goods(table.columns[min(log.keys)].heading), ENOUGH, "each row is a sale"),
        (rows > (_JOSTLED if share < _FULL else _PILED) * grid.filled, GOOD, "many rows share name and time"),
        (share <= 0.5 and len(log.axis) < len(grid.axis), GOOD, "the rows come at any time of day"),
        (uneven, HINT, "the days differ in rows"),
    )


def _is_code(column: Column) -> bool:
    coded = column.says_label or words.says_locality(column.heading)
    return coded and not words.may_be_measure(column.heading) and column.whole


def are_answers(columns: list[Column]) -> bool:
    """Whether these are several grades from 1 up, as on a form."""
    graded = (is_graded(column.numbers) and column.numbers.min() > 0 for column in columns)
    return len(columns) >= _FEWEST_ANSWERS and all(graded)


def _sorts_events(column: Column) -> bool:
    """Whether the numbers are only such as a priority."""
    measured = words.may_be_measure(column.heading) or words.says_value(column.heading)
    return not measured and is_graded(column.numbers)


def _returns(log: Grid) -> bool:
    """Whether the things come back on other days, as customers do and orders do not."""
    return log.filled >= max(2 * log.count, _FEWEST_EVENTS)


def _followed(table: Table, grid: Grid, columns: Keys) -> Keys:
    """The finest of the columns that have several rows for each thing: goods first, and names before codes."""
    able = [at for at in columns if at not in table.plan.time and table.columns[at].kind != "d"]
    able = [at for at in able if len(columns[at].texts) > 1]
    frequent = [at for at in able if _ROWS_A_THING * len(columns[at].texts) <= len(grid)]
    able = frequent or [at for at in able if _returns(grid.keyed({at: columns[at]}).by_day())]

    def merit(at: int) -> tuple[bool, bool, bool]:
        heading = table.columns[at].heading
        return words.says_goods(heading), not words.says_id(heading), words.says_name(heading)

    sizes = {at: len(columns[at].texts) for at in able if merit(at) == max(map(merit, able))}
    finest = [at for at, size in sizes.items() if size > _AS_FINE * max(sizes.values())]
    return {at: columns[at] for at in finest[:1]}
