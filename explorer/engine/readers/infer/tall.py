"""Tables in which time runs down: a series in each column, a row for each series and time, or a log."""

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
from explorer.engine.readers.infer.roles import choose_measures, numeric_labels, text_columns
from explorer.engine.readers.infer.table import NO_VALUE_COLUMNS, Doubt, Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_ROWS_A_SERIES = 1.6
"""With fewer rows than this for each name, the rows are items of their own."""
_MOST_REPLICATES = 6


def plan_tall(table: Table, time: list[int], reason: str, insist: bool) -> Floats:
    """`reason` says why the columns `time` were chosen."""
    plan = table.plan
    plan.layout = table.options.get("layout", "columns")
    plan.time = time
    plan.reasons["time_columns"] = reason
    if not time and "layout" not in table.options:
        plan.notes.append("time taken to run down the rows")
    body = table.read(text_columns(table))
    body, timing = timed_rows(table, body) if time else untimed_rows(table, body)
    plan.values = _numeric_columns(table, body)
    codes = numeric_labels(table, body)
    keys = series_keys(table, body, timing.positions, len(timing.axis))
    keys = respelled(table, keys, timing.positions, len(timing.axis)) if time else keys
    keys = _without_idle(table, keys, timing)
    owners, count = combined(list(keys.values()), len(body))
    if logged := plan_log(table, body, keys, codes, timing):
        keys = logged
        timing = timing.by_day()
        owners, count = combined(list(keys.values()), len(body))
    elif not (insist or "duplicates" in table.options) and (
        doubt := _doubt(table, keys, owners, count, timing)
    ):
        raise Doubt(doubt)
    plan.owners = owners
    plan.positions = timing.positions
    _plan_series(table, body, keys, codes, owners)
    if keys and not time:
        positions = _ranks(owners)
        timing = Timing(Axis(numbered(int(positions.max()) + 1)), positions)
    plan_values(table, body)
    values = body.block(plan.values)
    timing = _one_value_each(table, body, values, owners, count, timing)
    plan.axis = timing.axis
    plan.positions = timing.positions
    return values


def _numeric_columns(table: Table, body: Body) -> list[int]:
    """Those of the first table: one to its right begins with a column like that of the times, with other times."""
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    filled = set(body.filled())
    columns = [
        at for at in body.numeric if at in filled or (table.columns[at].heading and at not in body.strays)
    ]
    for time in (table.columns[at] for at in table.plan.time[:1] if columns):
        for other in table.columns[max(time.at, columns[0]) + 1 : columns[-1]]:
            before = table.columns[other.at - 1]
            apart = other.kind == "d" and before.kind == " " and not before.heading
            if (
                other.kind == time.kind
                and (other.heading == time.heading != "" or apart)
                and other.cells != time.cells
            ):
                table.plan.tell(
                    "value_columns",
                    f"the table from column {other.at + 1} on has other times and is not read",
                )
                return [at for at in columns if at < other.at]
    return columns


def _without_idle(table: Table, keys: Keys, timing: Timing) -> Keys:
    """Without a key that only marks the hour that repeats, or numbers the replicates of many series."""
    if "name_columns" in table.options:
        return keys
    for column, coded in keys.items():
        others = {at: other for at, other in keys.items() if at != column}
        replicates = (
            not others and len(table.plan.values) > 3 and words.says_replicate(table.columns[column].heading)
        )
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
    name = table.columns[table.plan.time[0]] if table.plan.time else ""
    if keys and _ROWS_A_SERIES * count > len(owners) and (table.cells.whole or len(timing.axis) > 2):
        return f"the names hardly repeat, so {name} is only something known of each row"
    if len(set(table.plan.values) - set(keys)) < 2 or timing.family in ("day", "month"):
        return ""
    shared = 2 * count_pairs(owners, count, timing.positions, len(timing.axis)) < len(owners)
    return f"many rows share a name and a {name}" if shared and not _are_replicates(owners, timing) else ""


def _plan_series(table: Table, body: Body, keys: Keys, codes: list[int], owners: Ints) -> None:
    """The names, labels and measures of the series."""
    plan = table.plan
    plan.layout = "long" if keys else "columns"
    plan.names = list(keys)
    steady = steady_labels(table, body, owners, keys) if keys else {}
    plan.values = choose_measures(table, body, [at for at in plan.values if at not in steady], codes)
    if keys:
        plan.reasons["name_columns"] = "the fewest columns that tell the rows of one time apart"
        plan.series_names = joined_names(steady[at] for at in keys)
        plan.channels = unique([table.columns[at].caption for at in plan.values]) or ["count"]
        table.annotate(steady)
    else:
        plan.series_names = _own_headings(table)
    if not (plan.values or plan.zeros):
        raise InputError(*NO_VALUE_COLUMNS)


def _own_headings(table: Table) -> list[str]:
    """The headings of the value columns, without the parts that all of them share."""
    parts = [table.columns[at].parts for at in table.plan.values]
    shared = set(parts[0]).intersection(*parts[1:]) if len(parts) > 1 else set()
    return [" / ".join([part for part in own if part not in shared] or own) for own in parts]


def _ranks(owners: Ints) -> Ints:
    """For each row, how many earlier rows its series has."""
    import pandas as pd

    return np.asarray(pd.Series(owners).groupby(owners).cumcount())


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
