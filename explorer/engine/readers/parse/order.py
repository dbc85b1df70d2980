"""Where the order of a file says more than its times do, because a day or a year turns at another point."""

from dataclasses import replace

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.readers.parse.stamps import DATED
from explorer.engine.readers.parse.times import Times

_YEAR = 365
_CYCLES = {"month of year": 12, "quarter of year": 4, "day of year": 366}
_CYCLES |= {"weekday": 7, "time of week": 168, "clock": 24}
_SKIPPED = 3
"""So many steps may pass between the end of a cycle and the start of the next, as from Friday to Monday."""
_ROUNDS = (12, 13, 23, 24, 52, 53, 365, 366)
"""The numbers after which months, periods, hours, weeks and days start again."""


def in_order(times: Times) -> Times:
    """`times` are in the order in which each series has them, oldest or newest first."""
    places = np.flatnonzero(~np.isnan(times.values))
    if 2 * np.count_nonzero(np.diff(times.values[places]) < 0) >= len(places):
        places = places[::-1]
    values = times.values[places]
    falls = np.flatnonzero(np.diff(values) < 0)
    if not 0 < 2 * len(falls) < len(values) - 1:
        return times
    mended = times.values.copy()
    if times.family == "day" and _close_days(values, falls):
        mended[places[falls + 1]] += 1
        return replace(times, values=mended, notes=[*times.notes, "00:00 taken as the end of its day"])
    if times.family in DATED and (late := _after_new_year(values, falls)).any():
        mended[places[late]] += _YEAR
        note = "January taken to follow December of the same year"
        return replace(times, values=mended, family="named", notes=[*times.notes, note])
    if _go_round_once(times.family, values, falls):
        mended[places] = np.arange(len(places))
        return replace(times, values=mended, family="named")
    return times


def _close_days(days: Floats, falls: Ints) -> bool:
    """Whether midnight follows the last reading of each day, under the same date."""
    return len(falls) > 1 and bool((days[falls + 1] == np.floor(days[falls])).all())


def _after_new_year(days: Floats, falls: Ints) -> Bools:
    """The days from January on that follow December under the same year, as in a financial one."""
    years = days.astype(np.int64).astype("M8[D]").astype("M8[Y]")
    turns = falls[years[falls] == years[falls + 1]]
    steps = np.diff(days)
    usual = np.median(steps[steps > 0])
    onward = steps[turns] + _YEAR
    late = np.zeros(len(days), bool)
    if usual < _YEAR / 3 and ((onward > -2) & (onward < 1.2 * usual)).all():
        for turn in turns.tolist():
            late[turn + 1 :] |= years[turn + 1 :] == years[turn]
    return late


def _go_round_once(family: str, values: Floats, falls: Ints) -> bool:
    """As October to September, 22:00 to 06:00, or weeks 40 to 39 do."""
    if len(falls) > 1 or values[-1] >= values[0]:
        return False
    if family in _CYCLES:
        return bool(0 <= _CYCLES[family] - np.ptp(values) <= _SKIPPED * np.diff(values).max())
    counted = values.max() in _ROUNDS and values.min() in (0, 1) and np.diff(values).max() == 1
    return bool(counted) and family in ("number", "step")
