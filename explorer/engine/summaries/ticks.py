"""Where the series' own axis is labelled: at even steps that people count in."""

import math
import re

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import Axis
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.summaries.columns import times_of

Marks = list[tuple[int, str]]
"""Positions on an axis, with their labels."""

MOST_MARKS = 2000
"""Finer marks than this many would be slow to look through at each drawing."""
_DATE = re.compile(r"\d{4}-\d\d")
_CLOCK = re.compile(r"(.*?) ?(\d\d?:\d\d)(:00)?")
_YEAR_STEPS = 1, 2, 5, 10, 20, 50, 100, 200, 500
_MONTH_STEPS = 1, 2, 3, 4, 6
_DAY_STEPS = 1, 2, 3, 7, 14
_HOUR_STEPS = 1, 2, 3, 4, 6, 12


def axis_ticks(curves: Curves, span: tuple[float, float], most: int) -> list[tuple[float, str]] | None:
    """At most `most` times within the span, with their labels; or None where plain numbers serve."""
    axis = curves.axis
    times = times_of(curves)
    if axis is None or (axis.times is not None and axis.labels[0] == f"{times[0]:g}"):
        return None
    first = int(np.searchsorted(times, span[0]))
    end = int(np.searchsorted(times, span[1], "right"))
    stride = max(1, math.ceil((end - first) / max(most, 1)))
    even = [(at, axis.labels[at]) for at in range(first, min(end, len(axis)), stride)]
    for marks in calendar_marks(axis):
        inside = [(at, label) for at, label in marks if first <= at < end]
        if min(2, most) <= len(inside) <= most:
            return [(times[at], label) for at, label in inside]
    return [(times[at], label) for at, label in even]


@memoised
def calendar_marks(axis: Axis) -> list[Marks]:
    """The starts of hours, days, months and years, and of every few of them: the finest first."""
    labels = axis.labels
    choices: list[Marks] = []
    if _CLOCK.fullmatch(labels[0]):
        choices += _clock_marks(axis)
    if axis.times is not None and _DATE.match(labels[0]) and _DATE.match(labels[-1]):
        months = _starts([label[:7] for label in labels], labels[0][8:10] in ("", "01"))
        choices += [
            [mark for mark in months if (_number(mark[1][5:]) - 1) % step == 0] for step in _MONTH_STEPS
        ]
    if axis.times is not None and labels[0][:4].isdigit() and labels[-1][:4].isdigit():
        years = _starts([label[:4] for label in labels], labels[0][4:10] in ("", "-01", "-01-01", " Q1"))
        choices += [[mark for mark in years if _number(mark[1]) % step == 0] for step in _YEAR_STEPS]
    return [marks for marks in choices if len(marks) <= MOST_MARKS]


def _clock_marks(axis: Axis) -> list[Marks]:
    """Within one day, whole hours. Over several, the days."""
    days = [label.rpartition(" ")[0] for label in axis.labels]
    if days[0] != days[-1]:
        midnight = axis.labels[0].endswith("00:00")
        return [_starts(days, midnight)[::step] for step in _DAY_STEPS]
    clocks = [found[2] if (found := _CLOCK.fullmatch(label)) else "" for label in axis.labels]
    hours = [(at, clock) for at, clock in enumerate(clocks) if clock.endswith(":00")]
    return [[mark for mark in hours if _number(mark[1][:-3]) % step == 0] for step in _HOUR_STEPS]


def _starts(heads: list[str], with_first: bool) -> Marks:
    """Where the text changes."""
    return [(at, head) for at, head in enumerate(heads) if (head != heads[at - 1] if at else with_first)]


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else 0


def spread_out(wanted: Floats, gap: float, low: float, high: float) -> Floats:
    """Places near those wanted, in their order and `gap` apart, between two limits."""
    order = np.argsort(wanted, kind="stable")
    steps = np.arange(len(wanted)) * min(gap, (high - low) / max(len(wanted) - 1, 1))
    slack = wanted[order] - steps
    pushed_on = np.maximum.accumulate(slack)
    pushed_back = np.minimum.accumulate(slack[::-1])[::-1]
    places = np.empty(len(wanted))
    places[order] = np.clip((pushed_on + pushed_back) / 2, low, high - steps[-1]) + steps
    return places
