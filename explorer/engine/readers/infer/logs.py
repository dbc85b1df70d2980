"""Logs of events or sales, whose series are counts or sums for each thing and day."""

import numpy as np

from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.clock import Timing
from explorer.engine.readers.infer.column import Column, is_whole
from explorer.engine.readers.infer.keys import Keys, combined, count_pairs
from explorer.engine.readers.infer.roles import is_graded
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_ROWS_A_THING = 5
"""A log has at least this many rows for each thing that it follows."""
_CROWDED = 1.5
"""With this many rows for each name and time, the rows may be single sales."""
_JOSTLED = 1.05
"""So many are enough where less than the share `_FULL` of the names and times have a row."""
_FULL = 0.8
_UNEVEN = 0.2
"""They are sales if their number varies from day to day by this share."""
_FEWEST_SALES = 50


def plan_log(
    table: Table, body: Body, keys: Keys, codes: list[int], timing: Timing, *, itemised: bool
) -> Keys:
    """The column that the log follows, or none if this is no log.

    `codes` are the columns of numbers that are no measures. `itemised` says that each row has its own name.
    """
    plan = table.plan
    if timing.family != "day" or {"value_columns", "layout"} & table.options.keys():
        return {}
    codes = [at for at in plan.values if at in codes or _is_code(table.columns[at])]
    measures = [at for at in plan.values if at not in keys and at not in codes]
    amount = words.amount_among([table.columns[at].heading for at in measures])
    if not amount and not all(_sorts_events(table.columns[at]) for at in measures):
        return {}
    numbered = {at: body.coded(at) for at in codes if _is_code(table.columns[at])}
    things = (
        keys
        if "name_columns" in table.options
        else _followed(table, body.labels) or _followed(table, numbered)
    )
    if not things:
        return {}
    if amount:
        goods = words.says_goods(table.columns[min(things)].heading)
        logged = (itemised and goods) or _is_crowded(keys, timing)
    else:
        logged = _is_crowded(things, timing) if measures else not _is_panel(things, timing)
    if not logged:
        return {}
    plan.values = [at for at in measures if table.columns[at].heading == amount]
    plan.duplicates = table.options.get("duplicates", "sum") if amount else "count"
    plan.zeros = plan.duplicates in ("sum", "count")
    what = (
        f"{quoted(amount)} {'added up' if plan.duplicates == 'sum' else 'merged'}"
        if amount
        else "rows counted"
    )
    plan.tell("duplicates", f"{what} for each {table.columns[min(things)]} and day")
    plan.reasons["layout"] = "each row is an event with a date"
    return things


def _is_code(column: Column) -> bool:
    return column.says_label and is_whole(column.numbers) and not words.may_be_measure(column.heading)


def _sorts_events(column: Column) -> bool:
    return is_graded(column.numbers) and not (
        words.may_be_measure(column.heading) or words.says_value(column.heading)
    )


def _followed(table: Table, columns: Keys) -> Keys:
    """The finest of the columns that have several rows for each thing, goods before others."""
    able = [
        at
        for at, coded in columns.items()
        if at not in table.plan.time
        and table.kinds[at] != "d"
        and 1 < len(coded.texts) <= len(coded.codes) / _ROWS_A_THING
    ]

    def merit(at: int) -> tuple[bool, bool, bool, int]:
        heading = table.columns[at].heading
        return (
            words.says_goods(heading),
            not words.says_id(heading),
            words.says_name(heading),
            len(columns[at].texts),
        )

    return {at: columns[at] for at in sorted(able, key=merit)[-1:]}


def _is_panel(things: Keys, timing: Timing) -> bool:
    """Whether there is one row for most names and times, as there would be in a table of values."""
    owners, count = combined(list(things.values()), len(timing.positions))
    pairs = count_pairs(owners, count, timing.positions, len(timing.axis))
    return pairs == len(owners) and 2 * pairs > count * len(timing.axis)


def _is_crowded(keys: Keys, timing: Timing) -> bool:
    """Whether rows come as they please: several at one time, or on times that the series do not share."""
    owners, count = combined(list(keys.values()), len(timing.positions))
    pairs = count_pairs(owners, count, timing.positions, len(timing.axis))
    days = timing.by_day()
    sparse = pairs < _FULL * count * len(timing.axis)
    piled = len(owners) > (_JOSTLED if sparse else _CROWDED) * pairs
    scattered = 2 * pairs <= count * len(timing.axis) and len(days.axis) < len(timing.axis)
    if len(owners) < _FEWEST_SALES or not (piled or scattered):
        return False
    sizes = np.unique(owners * len(days.axis) + days.positions, return_counts=True)[1]
    return bool(np.std(sizes) > _UNEVEN * np.mean(sizes))
