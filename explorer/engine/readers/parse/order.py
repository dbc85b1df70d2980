"""Where the order of a file says more than its times do, because a day or a year turns at another point."""

from dataclasses import replace

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.readers.parse.stamps import CYCLIC, DATED
from explorer.engine.readers.parse.times import Times

_YEAR = 365
_ROUNDS = (12, 23, 24, 52, 53, 365, 366)
"""The numbers after which months, hours, weeks and days start again."""


def in_order(times: Times) -> Times:
    """`times` are in the order in which each series has them."""
    known = ~np.isnan(times.values)
    values = times.values[known]
    falls = np.flatnonzero(np.diff(values) < 0)
    if not 0 < 2 * len(falls) < len(values) - 1:
        return times
    if times.family == "day" and _close_days(values, falls):
        mended = times.values.copy()
        mended[np.flatnonzero(known)[falls + 1]] += 1
        return replace(times, values=mended, notes=[*times.notes, "00:00 taken as the end of its day"])
    fiscal = times.family in DATED and _lose_a_year(values, falls)
    if not (fiscal or _go_round_once(times, values, falls)):
        return times
    notes = [
        *times.notes,
        *["times kept in the file's order, although some lie a year back"] * fiscal,
    ]
    return replace(times, values=np.where(known, np.cumsum(known), np.nan), family="named", notes=notes)


def _close_days(days: Floats, falls: Ints) -> bool:
    """Whether midnight follows the last reading of each day, under the same date."""
    return len(falls) > 1 and bool((days[falls + 1] == np.floor(days[falls])).all())


def _lose_a_year(days: Floats, falls: Ints) -> bool:
    """Whether January follows December under the same year, as in a financial one."""
    steps = np.diff(days)
    usual = np.median(steps[steps > 0])
    onward = steps[falls] + _YEAR
    return bool(usual < _YEAR / 3 and ((onward > -2) & (onward < 1.2 * usual)).all())


def _go_round_once(times: Times, values: Floats, falls: Ints) -> bool:
    """As October to September, 22:00 to 06:00, or weeks 40 to 39 do."""
    if len(falls) > 1 or values[-1] >= values[0]:
        return False
    counted = values.max() in _ROUNDS and values.min() in (0, 1)
    return values.max() <= 400 if times.family in CYCLIC else counted and times.family in ("number", "step")
