"""Tables in which time runs down: a series in each column, or a row for each series and time."""

import re
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import AmbiguousError, InputError, Keyword
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.readers import words
from explorer.engine.readers.assemble import assemble, numbered, scatter, unique
from explorer.engine.readers.body import Body, Coded, first_rows
from explorer.engine.readers.cells import any_number, quoted
from explorer.engine.readers.keys import (
    combined,
    constant_labels,
    count_pairs,
    filled_down,
    joined_names,
    respelled,
    series_keys,
    steady_labels,
)
from explorer.engine.readers.stamps import any_stamp
from explorer.engine.readers.table import NO_VALUE_COLUMNS, SourceTable, is_counter, is_whole, matching
from explorer.engine.readers.times import Times, joined, read_times


class NotTall(Exception):
    """Each row is an item of its own, and its date is only something known about it."""


def read_tall(table: SourceTable, time: list[int], per_file: bool, certain: bool) -> Dataset:
    table.layout, table.time = table.options.get("layout", "columns"), time
    text = _text_columns(table)
    table.labels = [at for at in text if at not in time]
    table.values = [at for at, kind in enumerate(table.frame.kinds) if at not in text and kind == "n"]
    body = table.read(text)
    body, axis, positions = _timed_rows(table, body) if time else _untimed_rows(table, body)
    table.values = _numeric_columns(table, body)
    keys = series_keys(table, body, positions, len(axis))
    keys = respelled(table, keys, positions, len(axis)) if time else keys
    owners, count = combined(list(keys.values()), len(body))
    if not certain and _are_records(table, keys, owners, count, positions, axis):
        raise NotTall
    table.layout, table.names = "long" if keys else "columns", list(keys)
    steady = steady_labels(table, body, owners, keys) if keys else constant_labels(table, body)
    channelled = bool(keys) or per_file
    table.values, prices = _chosen(table, [at for at in table.values if at not in steady], channelled)
    if not table.values:
        raise InputError(*NO_VALUE_COLUMNS)
    table.check_cells(body, table.values)
    values = table.without_sentinel(body.block(table.values))
    if keys and not time:
        positions = _ranks(owners, count)
        axis = Axis(numbered(int(positions.max()) + 1))
    names = joined_names(steady[at] for at in keys) if keys else [""]
    owners, positions, values = _one_value_each(table, body, (owners, positions, values), axis, names)
    fields: dict[str, Any] = {"prices": prices, "notes": table.notes}
    if keys:
        channels = unique([table.caption(at) for at in table.values])
        return scatter(
            owners, positions, values, axis, names, channels=channels, **fields, **table.annotate(steady)
        )
    if (np.diff(positions) < 0).any():
        values = values[np.argsort(positions, kind="stable")]
    names = _series_names(table)
    return assemble(Series.of(values.T), names, unit="column", axis=axis if time else None, **fields)


def _are_records(
    table: SourceTable, keys: dict[int, Coded], owners: Ints, count: int, positions: Ints, axis: Axis
) -> bool:
    """Whether each row is an item of its own: names hardly repeat, or many rows share a name and a year."""
    if keys and 1.6 * count > len(owners):
        return table.grid.text.whole or len(axis) > 2
    if len(set(table.values) - set(keys)) < 2 or re.match(r"\d{4}-\d\d", axis.labels[0]):
        return False
    return count_pairs(owners, count, positions, len(axis)) < 0.5 * len(owners)


def _text_columns(table: SourceTable) -> list[int]:
    values, kinds = set(table.given("value_columns") or []), table.frame.kinds
    text = {at for at, kind in enumerate(kinds) if kind in "td" and not _is_spoilt(table, at)}
    for at, heading in enumerate(table.headings):
        if kinds[at] == "n" and words.says_name(heading):
            if any(re.fullmatch(r"0\d+|\d{16,}|\d*[A-Za-z].*", cell) for cell in table.sample(at)):
                text.add(at)
        elif kinds[at] == " " and words.says_remark(heading):
            text.add(at)
    return sorted((text - values) | {*table.told_labels(), *table.time})


def _is_spoilt(table: SourceTable, column: int) -> bool:
    """Whether a column that is mostly text stands among the values and has measured values too."""
    after_values = any(
        kind == "n" and at not in table.time for at, kind in enumerate(table.frame.kinds[:column])
    )
    measured = (re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in table.sample(column))
    return after_values and any(measured) and not words.says_remark(table.headings[column])


def _untimed_rows(table: SourceTable, body: Body) -> tuple[Body, Axis, Ints]:
    held = np.flatnonzero(body.held())
    below = np.arange(len(body)) > held.max(initial=0)
    body = table.leave_out(body, below | table.repeats_headings(body))
    return body, Axis(numbered(len(body))), np.arange(len(body))


def _timed_rows(table: SourceTable, body: Body) -> tuple[Body, Axis, Ints]:
    """The rows that have a time, the axis, and each row's position on it."""
    parts = [body.labels[at] for at in table.time]
    stamps = parts[0]
    if len(parts) > 1:
        parts[0] = filled_down(parts[0], matching(parts[1], bool))
        codes, _ = combined(parts, len(body))
        cells = [part.at(first_rows(codes)) for part in parts]
        stamps = Coded(codes, joined([table.headings[at] for at in table.time], cells))
    order, heading = table.options.get("date_order"), table.headings[table.time[0]]
    times = read_times(stamps.texts, heading, order, table.decimal, table.progress)
    odd_weeks = times.family == "week" and np.isnan(times.values).any()  # Not ISO's: some years have a 53rd.
    if len(parts) > 1 and (odd_weeks or times.family in ("named", "number")):
        times = _by_parts(stamps.texts, cells) or times
    table.date_order = times.order
    table.notes += times.notes
    axis, places = times.axis()
    positions = places[stamps.codes]
    if not len(axis):
        raise InputError(
            f"The column {quoted(table.caption(table.time[0]))} holds no times. Set ",
            Keyword("time_columns"),
            ".",
        )
    if places.min() >= 0 and times.family != "named":
        return body, axis, positions
    dropped = (positions < 0) | table.repeats_headings(body)
    held = body.held()
    if times.family == "named":
        dropped[np.flatnonzero(held).max(initial=0) + 1 :] = True
    suspects = np.flatnonzero((positions < 0) & held & ~table.repeats_headings(body))
    last = np.flatnonzero(positions >= 0)[-1]
    for row in suspects.tolist():
        text = stamps.texts[stamps.codes[row]]
        other = (found := any_stamp(text)) is not None and found.family != times.family
        if not (other or words.is_total(text) or (row > last and not text[:1].isdecimal())):
            what = f"{quoted(text)} is not a time like the others" if text else "the time is missing"
            raise table.fault(int(body.rows[row]), table.time[0], f"{what}. Correct it, or remove the row.")
    if len(suspects):
        example = stamps.texts[stamps.codes[suspects[0]]] or "no time"
        table.notes.append(f"{counted(len(suspects), 'row')} like {quoted(example)} left out")
    used, positions = np.unique(positions[~dropped], return_inverse=True)
    axis = Axis([axis.labels[at] for at in used.tolist()], None if axis.times is None else axis.times[used])
    return table.leave_out(body, dropped), axis, positions


def _by_parts(texts: list[str], cells: list[list[str]]) -> Times | None:
    """Times such as day 3, hour 14, which are on no calendar but have an order."""
    ranks = np.array([[any_number(cell) for cell in part] for part in cells], np.float64)
    known = ~np.isnan(ranks).any(axis=0)
    if 2 * known.sum() < len(texts):
        return None
    values = np.full(len(texts), np.nan)
    values[known] = np.unique(ranks[:, known], axis=1, return_inverse=True)[1].ravel()
    return Times(texts, values, "named")


def _numeric_columns(table: SourceTable, body: Body) -> list[int]:
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    filled = set(body.filled())
    return [
        at
        for at in body.numeric
        if (at in filled or (table.heading(at) and at not in body.strays))
        and not _is_bookkeeping(table, body, at)
    ]


def _is_bookkeeping(table: SourceTable, body: Body, column: int) -> bool:
    """Whether the numbers count the rows, spell the time once more, or flag other values."""
    heading, values = table.heading(column), body.column(column)
    if column == 0 and table.frame.header is not None and words.is_index(heading):
        return is_whole(values)
    if words.says_name(heading) or (column == 0 and not table.time):
        return is_counter(values)
    if table.time and len(heading) > 2 and words.says_time(heading):
        part = is_whole(values) and words.time_unit(heading)
        return bool(
            part or (np.diff(values) >= 0).all() or table.sample(column) == table.sample(table.time[0])
        )
    return words.says_remark(heading) and is_whole(values) and len(np.unique(values[:1000])) < 10


def _chosen(table: SourceTable, columns: list[int], channelled: bool) -> tuple[list[int], bool]:
    """The value columns to use, and whether they are closing prices."""
    parts = table.frame.parts
    headed = [at for at in columns if at < len(parts)]
    close = words.closing_price([part for heading in parts for part in heading])
    closes = [at for at in headed if close in parts[at]]
    priced = len(columns) == 1 and "price" in words.words(table.heading(columns[0]))
    if "value_columns" in table.options:
        return columns, priced or bool(closes)
    if closes and (channelled or len(closes) > 1):
        if len(closes) < len(columns):
            table.notes.append(f"values from {quoted(close or '')}")
        return closes, True
    main = [at for at in columns if words.says_value(table.heading(at))]
    if table.names and main == columns[-1:] and len(columns) > 1:
        table.notes.append(f"values from {quoted(table.heading(main[0]))}")
        return main, False
    flags = [at for at in headed if table.says_class(at) and all(len(cell) < 3 for cell in table.sample(at))]
    return [at for at in columns if at not in flags] or columns, priced or bool(closes)


def _series_names(table: SourceTable) -> list[str]:
    """The headings of the value columns, without the parts that all of them share."""
    parts = [table.frame.parts[at] if at < len(table.headings) else () for at in table.values]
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


def _one_value_each(
    table: SourceTable, body: Body, observed: tuple[Ints, Ints, Floats], axis: Axis, names: list[str]
) -> tuple[Ints, Ints, Floats]:
    """Settle rows with the same name and time. Only rows that disagree need the user's word."""
    owners, positions, values = observed
    if count_pairs(owners, len(names), positions, len(axis)) == len(owners):
        return observed
    import pandas as pd

    pairs = owners * len(axis) + positions
    groups = pd.DataFrame(values).groupby(pairs)
    rule = table.options.get("duplicates")
    if rule is None and (clashes := (groups.max() > groups.min()).any(axis=1)).any():
        rows = np.flatnonzero(pairs == clashes.idxmax())
        name = f" for {quoted(names[owners[rows[0]]])}" if table.names else ""
        raise AmbiguousError(
            f"Rows {body.rows[rows[0]] + 1:,} and {body.rows[rows[1]] + 1:,} give different values{name} at "
            f"{axis.labels[positions[rows[0]]]}. If they belong to different series, choose the columns that "
            "name them; if not, which value counts?",
            "duplicates",
            ["mean", "sum", "first", "last"],
        )
    merged = groups.sum(min_count=1) if rule == "sum" else groups.agg(rule or "first")
    table.notes.append(f"{counted(len(owners) - len(merged), 'repeated row')} merged")
    return *np.divmod(merged.index.to_numpy(), len(axis)), merged.to_numpy(np.float64)
