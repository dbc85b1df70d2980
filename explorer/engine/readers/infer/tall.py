"""Tables in which time runs down: a series in each column, a row for each series and time, or a log."""

import re

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.core.text import counted, listed
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import numbered, unique
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.clock import (
    Timing,
    past_midnight,
    second_pass,
    timed_rows,
    untimed_rows,
    with_second_pass,
)
from explorer.engine.readers.infer.gaps import plan_values
from explorer.engine.readers.infer.keys import (
    Keys,
    combined,
    count_pairs,
    joined_names,
    respelled,
    series_keys,
    steady_labels,
)
from explorer.engine.readers.infer.logs import plan_log
from explorer.engine.readers.infer.measures import choose_measures, constant_codes, numeric_columns, set_aside
from explorer.engine.readers.infer.table import NO_VALUE_COLUMNS, Doubt, Table, is_whole
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_ROWS_A_SERIES = 1.6
"""With fewer rows than this for each name, the rows are items of their own."""
_MOST_REPLICATES = 6


def plan_tall(table: Table, time: list[int], insist: bool) -> Floats:
    plan = table.plan
    plan.layout = table.options.get("layout", "columns")
    plan.time = time
    plan.reasons["time_columns"] = "its heading or its cells speak of time"
    if not time and "layout" not in table.options:
        plan.notes.append("time taken to run down the rows")
    body = _read(table)
    body, timing = timed_rows(table, body) if time else untimed_rows(table, body)
    plan.values = numeric_columns(table, body)
    keys = series_keys(table, body, timing.positions, len(timing.axis))
    keys = respelled(table, keys, timing.positions, len(timing.axis)) if time else keys
    keys = _without_idle(table, keys, timing)
    owners, count = combined(list(keys.values()), len(body))
    doubt = _doubt(table, keys, owners, count, timing)
    if logged := plan_log(table, body, keys, timing, itemised=bool(doubt)):
        keys = logged
        timing = timing.by_day()
        owners, count = combined(list(keys.values()), len(body))
    elif doubt and not insist and "duplicates" not in table.options:
        raise Doubt(doubt)
    _plan_series(table, body, keys, owners)
    if keys and not time:
        positions = _ranks(owners, count)
        timing = Timing(Axis(numbered(int(positions.max()) + 1)), positions)
    plan.owners = owners
    plan.positions = timing.positions
    plan_values(table, body)
    values = body.block(plan.values)
    timing = _one_value_each(table, body, values, owners, count, timing)
    plan.axis = timing.axis
    plan.positions = timing.positions
    return values


def _read(table: Table) -> Body:
    """The rows. A column of codes may show only far down that some have letters, and is then read again."""
    plan = table.plan
    told = set(table.given("value_columns") or [])
    text = {at for at in range(len(table.kinds)) if at not in told and _is_text(table, at)}
    text |= {*table.told_labels(), *plan.time}
    plan.labels = sorted(text - set(plan.time))
    plan.values = [at for at, kind in enumerate(table.kinds) if at not in text and kind == "n"]
    notes = list(plan.notes)
    body = table.read(text)
    codes = [at for at in plan.values if at in body.strays and at not in told and _may_be_code(table, at)]
    if codes and len(codes) < len(plan.values) and (body.stray_counts(codes)[body.held()] > 0).any():
        plan.notes = notes
        return table.read([*text, *codes])
    return body


def _is_text(table: Table, column: int) -> bool:
    kind = table.kinds[column]
    heading = table.headings[column]
    if kind == " ":
        return words.says_remark(heading)
    if kind == "n":
        return _may_be_code(table, column) and any(
            re.fullmatch(r"0\d+|\d{16,}", cell) for cell in table.sample(column)
        )
    after_values = any(
        kind == "n" and at not in table.plan.time for at, kind in enumerate(table.kinds[:column])
    )
    measured = after_values and any(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in table.sample(column))
    return not measured or words.says_remark(heading)


def _may_be_code(table: Table, column: int) -> bool:
    before_time = column < min(table.plan.time, default=0) and is_whole(table.numbers(column))
    if before_time and "n" in table.kinds[table.plan.time[0] + 1 :]:
        return True
    return words.says_no_measure(table.headings[column]) or words.says_remark(table.headings[column])


def _without_idle(table: Table, keys: Keys, timing: Timing) -> Keys:
    """Without a key that only marks the hour that repeats, or numbers the replicates of many series."""
    if "name_columns" in table.options:
        return keys
    for column, coded in keys.items():
        others = {at: other for at, other in keys.items() if at != column}
        replicates = not others and len(table.plan.values) > 3 and words.says_replicate(table.heading(column))
        if replicates:
            table.plan.values = [at for at in table.plan.values if at != column]
        zonal = len(coded.texts) == 2 and timing.family == "day"
        if replicates or (
            zonal and second_pass(timing, combined(list(others.values()), len(coded.codes))[0]) is not None
        ):
            return others
    return keys


def _doubt(table: Table, keys: Keys, owners: Ints, count: int, timing: Timing) -> str:
    """Why each row may be an item of its own, whose date is only something known about it."""
    name = quoted(table.caption(table.plan.time[0])) if table.plan.time else ""
    if keys and _ROWS_A_SERIES * count > len(owners) and (table.cells.whole or len(timing.axis) > 2):
        return f"the names hardly repeat, so {name} is only something known of each row"
    if len(set(table.plan.values) - set(keys)) < 2 or timing.family in ("day", "month"):
        return ""
    shared = 2 * count_pairs(owners, count, timing.positions, len(timing.axis)) < len(owners)
    return f"many rows share a name and a {name}" if shared and not _are_replicates(owners, timing) else ""


def _plan_series(table: Table, body: Body, keys: Keys, owners: Ints) -> None:
    """The names, labels and measures of the series."""
    plan = table.plan
    plan.layout = "long" if keys else "columns"
    plan.names = list(keys)
    if keys:
        plan.reasons["name_columns"] = "the fewest columns that tell the rows of one time apart"
        steady = steady_labels(table, body, owners, keys)
        plan.series_names = joined_names(steady[at] for at in keys)
        plan.values = choose_measures(table, [at for at in plan.values if at not in steady])
        plan.channels = unique([table.caption(at) for at in plan.values]) or ["count"]
        table.annotate(steady)
    else:
        plan.values = choose_measures(table, set_aside(table, plan.values, constant_codes(table, body)))
        plan.series_names = _own_headings(table)
    if not (plan.values or plan.zeros):
        raise InputError(*NO_VALUE_COLUMNS)


def _own_headings(table: Table) -> list[str]:
    """The headings of the value columns, without the parts that all of them share."""
    parts = [table.frame.parts[at] if at < len(table.headings) else () for at in table.plan.values]
    shared = set(parts[0]).intersection(*parts[1:]) if len(parts) > 1 else set()
    return [" / ".join([part for part in own if part not in shared] or own) for own in parts]


def _ranks(owners: Ints, count: int) -> Ints:
    """For each row, how many earlier rows its series has."""
    sizes = np.bincount(owners, minlength=count)
    ranks = np.empty(len(owners), np.int64)
    ranks[np.argsort(owners, kind="stable")] = np.arange(len(owners)) - np.repeat(
        np.cumsum(sizes) - sizes, sizes
    )
    return ranks


def _are_replicates(owners: Ints, timing: Timing) -> bool:
    """Whether each series has the same few rows at each time of an experiment."""
    if timing.family not in ("number", "step", "clock") or len(timing.axis) < 3:
        return False
    counts = np.unique(owners * len(timing.axis) + timing.positions, return_counts=True)[1]
    return bool(1 < counts.min() == counts.max() <= _MOST_REPLICATES)


def _one_value_each(
    table: Table, body: Body, values: Floats, owners: Ints, count: int, timing: Timing
) -> Timing:
    """Settle rows with the same name and time. Only rows that disagree, for no known cause, need the user's word."""
    plan = table.plan
    rule = table.options.get("duplicates")
    if not plan.names and rule is None and (unrolled := past_midnight(timing)):
        plan.notes.append("the clock taken to run on past midnight")
        return unrolled
    repeated = len(owners) - count_pairs(owners, count, timing.positions, len(timing.axis))
    if plan.duplicates or not (repeated or rule == "count"):
        return timing
    if rule is None and (again := second_pass(timing, owners)) is not None:
        days = sorted({timing.axis.labels[at][:10] for at in set(timing.positions[again].tolist())})
        plan.notes.append(f"the hour that repeats when clocks go back kept twice on {listed(days, 3)}")
        return with_second_pass(timing, again)
    plan.zeros = rule == "count"
    if rule is None and _are_replicates(owners, timing):
        plan.duplicates = "mean"
        plan.tell("duplicates", "the replicates of each time averaged")
        return timing
    if rule is None:
        _ask_about_clashes(table, body, values, owners, timing)
    plan.duplicates = rule or "first"
    plan.reasons["duplicates"] = "the repeated rows agree"
    plan.notes.append(f"{counted(repeated, 'repeated row')} merged")
    return timing


def _ask_about_clashes(table: Table, body: Body, values: Floats, owners: Ints, timing: Timing) -> None:
    import pandas as pd

    pairs = owners * len(timing.axis) + timing.positions
    groups = pd.DataFrame(values).groupby(pairs)
    if (clashes := (groups.max() > groups.min()).any(axis=1)).any():
        one, other = np.flatnonzero(pairs == clashes.idxmax())[:2]
        name = f" for {quoted(table.plan.series_names[owners[one]])}" if table.plan.names else ""
        raise AmbiguousError(
            f"Rows {body.rows[one] + 1:,} and {body.rows[other] + 1:,} give different values{name} at "
            f"{timing.axis.labels[timing.positions[one]]}. If they belong to different series, choose the "
            "columns that name them; if not, which value counts?",
            "duplicates",
            ["mean", "sum", "first", "last", "count"],
        )
