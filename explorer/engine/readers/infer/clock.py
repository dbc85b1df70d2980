"""The time of each row, where time runs down a table."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import numbered
from explorer.engine.readers.formats.body import Body, Coded, first_rows
from explorer.engine.readers.infer.keys import combined, filled_down
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.infer.time_columns import unit_of
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.parts import composed
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.parse.times import MILLISECOND, Dates, Times, read_times, unwrapped

_CHANGE_MONTHS = (3, 4, 9, 10, 11)
"""Clocks go back in these months, north or south, and never later than `_CHANGE_HOUR`."""
_CHANGE_HOUR = 3


@dataclass(frozen=True)
class Timing:
    axis: Axis
    positions: Ints
    """Each row's place on the axis."""
    family: str = "named"
    """As in `Times`."""

    def by_day(self) -> "Timing":
        if self.family != "day" or self.axis.times is None:
            return self
        days, places = np.unique(np.floor(self.axis.times), return_inverse=True)
        return Timing(Axis(Dates(days).labels(), days), places[self.positions], "day")


def untimed_rows(table: Table, body: Body) -> tuple[Body, Timing]:
    below = np.arange(len(body)) > np.flatnonzero(body.held()).max(initial=0)
    body = table.leave_out(body, below | table.repeats_headings(body))
    return body, Timing(Axis(numbered(len(body))), np.arange(len(body)))


def row_times(table: Table, body: Body, columns: list[int]) -> tuple[Times, Coded]:
    """The distinct times that the columns spell together, and each row's among them."""
    order = table.options.get("date_order")
    cells = [body.coded(at) for at in columns]
    for place in reversed(range(len(cells) - 1)):
        cells[place] = filled_down(cells[place], cells[place + 1].matching(bool))
    parts = [
        read_times(coded.texts, table.columns[at].heading, order, table.plan.decimal, table.progress)
        for coded, at in zip(cells, columns, strict=True)
    ]
    if len(parts) == 1:
        return unwrapped(parts[0]), cells[0]
    codes, _ = combined(cells, len(body))
    firsts = first_rows(codes)
    parts = [
        replace(part, texts=coded.at(firsts), values=part.values[coded.codes[firsts]])
        for part, coded in zip(parts, cells, strict=True)
    ]
    times = composed([unit_of(table, at) for at in columns], parts)
    return times, Coded(codes, times.texts)


def timed_rows(table: Table, body: Body) -> tuple[Body, Timing]:
    """The rows that have a time, and their timing."""
    plan = table.plan
    times, stamps = row_times(table, body, plan.time)
    plan.date_order = times.order
    plan.reasons["date_order"] = "only this order makes a calendar of all the dates"
    plan.notes += times.notes
    axis, places = times.axis()
    if not len(axis):
        name = table.columns[plan.time[0]]
        raise InputError(f"The column {name} holds no times. Set ", Keyword("time_columns"), ".")
    positions = places[stamps.codes]
    held = body.held()
    if places.min() >= 0 and times.family != "named" and held[-1]:
        return body, Timing(axis, positions, times.family)
    again = table.repeats_headings(body)
    below = np.arange(len(body)) > np.flatnonzero(held).max(initial=len(body) * (not held.any()))
    unused = below & ((times.family == "named") | (stamps.codes <= stamps.codes[~below].max()))
    dropped = (positions < 0) | again | (unused & (body.stray_counts(plan.values) == 0))
    if not dropped.any():
        return body, Timing(axis, positions, times.family)
    _check_untimed(table, body, stamps, (positions < 0) & held & ~again, positions >= 0, times.family)
    used, positions = np.unique(positions[~dropped], return_inverse=True)
    return table.leave_out(body, dropped), Timing(axis.take(used), positions, times.family)


def _check_untimed(
    table: Table, body: Body, stamps: Coded, suspects: Bools, timed: Bools, family: str
) -> None:
    """A row with values and no time may be a total, a note below the table, or a time of another kind."""
    last = np.flatnonzero(timed)[-1]
    texts = stamps.at(suspects)
    for row, text in zip(np.flatnonzero(suspects).tolist(), texts, strict=True):
        other = (found := any_stamp(text)) is not None and found.family != family
        if not (other or words.is_total(text) or (row > last and not text[:1].isdecimal())):
            what = f"{quoted(text)} is not a time like the others" if text else "the time is missing"
            raise table.fault(
                int(body.rows[row]), table.plan.time[0], f"{what}. Correct it, or remove the row."
            )
    if texts:
        like = f"like {quoted(texts[0])}" if texts[0] else "without a time"
        table.plan.notes.append(f"{counted(len(texts), 'row')} {like} left out")


def second_pass(timing: Timing, owners: Ints) -> Bools | None:
    """The rows of the hour that comes again when clocks go back, if no other row repeats a name and time."""
    days = timing.axis.times
    if timing.family != "day" or days is None:
        return None
    months = np.floor(days).astype("M8[D]").astype("M8[M]").astype(np.int64) % 12 + 1
    possible = np.isin(months, _CHANGE_MONTHS) & (24 * (days % 1) < _CHANGE_HOUR + 0.99)
    hourly = len(days) > 1 and 24 * np.median(np.diff(days)) < 1.01
    if not (hourly and possible.any()):
        return None
    import pandas as pd

    pairs = pd.Series(owners * len(days) + timing.positions)
    falling = np.mean(np.diff(timing.positions) < 0) > 0.5
    again: Bools = pairs.duplicated("last" if falling else "first").to_numpy()
    places = np.unique(timing.positions[again])
    if not (again.any() and pairs[again].is_unique and possible[places].all()):
        return None
    apart = days[places] - days[places][np.searchsorted(days[places], days[places] - 60)]
    return again if (24 * apart < 0.999).all() else None


def with_second_pass(timing: Timing, again: Bools) -> Timing:
    """The second pass follows the first by milliseconds, so that the axis rises and stays on local clocks."""
    days = timing.axis.times
    assert days is not None
    places = np.unique(timing.positions[again])
    lasts = np.searchsorted(days[places], days[places] + 1, side="right") - 1
    firsts = np.searchsorted(days[places], days[places] - 1)
    added = days[places[lasts]] + MILLISECOND * (np.arange(len(places)) - firsts + 1)
    labels = list(timing.axis.labels)
    labels += [f"{labels[at]} (again)" for at in places.tolist()]
    times = np.concatenate([days, added])
    order = np.argsort(times, kind="stable")
    positions = np.where(again, len(days) + np.searchsorted(places, timing.positions), timing.positions)
    return Timing(Axis(labels, times).take(order), np.argsort(order)[positions], "day")


def past_midnight(timing: Timing) -> Timing | None:
    """The times of a clock without a date that runs on through several days, if these are such."""
    if timing.family != "clock" or timing.axis.times is None:
        return None
    hours = timing.axis.times[timing.positions]
    steps = np.diff(hours)
    if hours.max() >= 24 or not (steps < -12).any() or ((steps <= 0) & (steps >= -12)).any():
        return None
    days = np.concatenate([[0], np.cumsum(steps < 0)])
    labels = [
        f"day {day + 1} {timing.axis.labels[at]}" for day, at in zip(days, timing.positions, strict=True)
    ]
    return Timing(Axis(labels, hours + 24 * days), np.arange(len(hours)), "step")
