"""The time of each row, where time runs down a table."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import numbered
from explorer.engine.readers.formats.body import Body, Coded, first_rows
from explorer.engine.readers.formats.cells import kind_of
from explorer.engine.readers.infer.grid import Grid, crossed, falls_between, is_regular
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.infer.time_columns import FINER, unit_of
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.order import in_order
from explorer.engine.readers.parse.parts import composed
from explorer.engine.readers.parse.stamps import any_stamp, is_month
from explorer.engine.readers.parse.times import Times, read_times

_MOST_ABOVE = 3
"""So many rows with no time may stand above the others, and say something about the columns."""
_YEAR = re.compile(r"\b(19|20)\d\d\b").search
_MOST_PERIODS = 200
_NAMES_TRIED = 12
_RARE = 0.01
"""This share of the rows may have lost their time."""


def untimed_rows(table: Table, body: Body) -> tuple[Body, Grid]:
    body = table.leave_out(body, _below_values(body.held()))
    return body, Grid(Axis(numbered(len(body))), np.arange(len(body)), "named", {})


def _below_values(held: Bools) -> Bools:
    """The rows after the last that holds a value, if any does."""
    return np.arange(len(held)) >= len(held) - held[::-1].argmax()


def row_times(table: Table, body: Body, columns: list[int]) -> tuple[Times, Coded]:
    """The distinct times that the columns spell together, and each row's among them."""
    units = [unit_of(table, at) for at in columns]
    read = partial(
        read_times,
        order=table.options.get("date_order"),
        decimal=table.plan.decimal,
        progress=table.progress,
        hourly=units[-1] in FINER["date"],
    )
    cells = [body.coded(at) for at in columns]
    for place in reversed(range(len(cells) - 1)):
        cells[place] = cells[place].filled_down(cells[place + 1].matching(bool))
    if len(cells) == 1:
        merged = table.columns[columns[0]].is_patchy and len(body.labels) > 1
        cells = [_under_years(cells[0].filled_down(body.held()) if merged else cells[0])]
    parts = [read(coded.texts, table.columns[at].heading) for coded, at in zip(cells, columns, strict=True)]
    if len(parts) == 1:
        return parts[0], cells[0]
    if parts[0].family in ("named", "step"):  # Such as FY23, whose months may begin with any.
        parts = [in_order(part) if part.family == "month of year" else part for part in parts]
    codes = crossed(cells)
    firsts = first_rows(codes)
    parts = [
        replace(
            part, texts=Coded(coded.codes, part.texts).at(firsts), values=part.values[coded.codes[firsts]]
        )
        for part, coded in zip(parts, cells, strict=True)
    ]
    times = composed(units, parts)
    return times, Coded(codes, times.texts)


def _under_years(coded: Coded) -> Coded:
    """A year may be written once, above its months or beside the first."""
    few = 0 < len(coded.texts) < _MOST_PERIODS
    if not (few and _YEAR(coded.texts[0]) and any(map(is_month, coded.texts))):
        return coded
    texts = []
    year = ""
    for text in coded.at():
        year = found[0] if (found := _YEAR(text)) else year
        texts.append(f"{text} {year}" if is_month(text) else text)
    return Coded.of_texts(texts)


def timed_rows(table: Table, body: Body) -> tuple[Body, Grid]:
    """The rows that have a time, and where each lies on the axis."""
    plan = table.plan
    times, stamps = row_times(table, body, plan.time)
    if (as_filed := in_order(times)) is not times and _keep_one_order(table, body, times, stamps):
        times = as_filed
    plan.date_order = times.order
    plan.reasons["date_order"] = "only this order makes a calendar of all the dates"
    plan.notes += times.notes
    axis, places = times.axis()
    if not len(axis):
        name = table.columns[plan.time[0]]
        raise InputError(f"The column {name} holds no times. Set ", Keyword("time_columns"), ".")
    positions = stamps.codes if (places == np.arange(len(places))).all() else places[stamps.codes]
    stray = _between_steps(table, body, axis, positions)
    if places.min() < 0 or not body.held()[-1] or stray.any():
        _check_untimed(table, body, stamps, positions >= 0, times.family)
        below = _below_values(body.held() & (positions >= 0))
        unused = below & ((times.family == "named") | (stamps.codes <= stamps.codes[~below].max()))
        dropped = (positions < 0) | stray | (unused & (body.stray_counts(plan.values) == 0))
        used, positions = np.unique(positions[~dropped], return_inverse=True)
        body = table.leave_out(body, dropped)
        axis = axis.take(used)
    return body, Grid(axis, positions, times.family, {})


def _keep_one_order(table: Table, body: Body, times: Times, stamps: Coded) -> bool:
    """Whether every series has the times in the order in which they first come: they go back only with a new name."""
    timed = ~np.isnan(times.values)[stamps.codes]
    falls = np.diff(stamps.codes[timed].astype(np.int64)) < 0
    others = [column.at for column in table.columns[:_NAMES_TRIED] if column.at not in table.plan.time]
    names = (body.coded(at).filled_down().codes[timed] for at in others)
    return not falls.any() or any(falls_between(falls, codes[1:] != codes[:-1]) for codes in names)


def _between_steps(table: Table, body: Body, axis: Axis, positions: Ints) -> Bools:
    """The rows with no value at times off the beat, as where a logger notes an event. They would add a step."""
    held = body.held()
    if held.all() or not held.any() or axis.times is None or len(axis) < 3 or not is_regular(axis):
        return np.zeros(len(body), bool)
    steps = np.diff(axis.times)
    nearest = np.minimum(np.append(steps, np.inf), np.append(np.inf, steps))
    stray = nearest <= np.median(steps) / 2
    stray[positions[held]] = False
    rows: Bools = stray[positions] & (positions >= 0) & (body.stray_counts(table.plan.values) == 0)
    if rows.any():
        table.plan.notes.append(f"{counted(int(rows.sum()), 'empty row')} between the steps left out")
    return rows


def _check_untimed(table: Table, body: Body, stamps: Coded, timed: Bools, family: str) -> None:
    """A row with values and no time may be a total, a note below the table, of another kind, or a rare loss."""
    first, last = np.flatnonzero(timed)[[0, -1]]
    suspects = np.flatnonzero(~timed & body.held())
    texts = stamps.at(suspects)
    rare = len(suspects) <= _RARE * len(body)
    for row, text in zip(suspects.tolist(), texts, strict=True):
        other = (found := any_stamp(text)) is not None and found.family != family
        labels = [coded.texts[coded.codes[row]] for coded in body.labels.values()]
        total = any(words.is_total(label) or words.says_week(label) for label in labels)  # Or a week's.
        lost = (rare or total or row < first <= _MOST_ABOVE) and kind_of(text) in " -"
        if not (other or lost or words.is_total(text) or (row > last and not text[:1].isdecimal())):
            empty = [at for at in table.plan.time if not body.coded(at).at([row])[0]]
            what = "the time is missing" if empty else f"{quoted(text)} is not a time like the others"
            column = empty[-1] if empty else table.plan.time[0]
            raise table.fault(body.rows[row], column, f"{what}. Correct it, or remove the row.")
    if texts:
        like = f"like {quoted(texts[0])}" if texts[0] else "without a time"
        table.plan.notes.append(f"{counted(len(texts), 'row')} {like} left out")
