"""Times on the clock that come again: when clocks go back, and after midnight."""

from dataclasses import replace

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.infer.grid import Grid
from explorer.engine.readers.parse.times import MILLISECOND

_CHANGE_MONTHS = (3, 4, 9, 10, 11)
"""Clocks go back on a Sunday in these months, north or south, and never later than `_CHANGE_HOUR`."""
_CHANGE_HOUR = 3


def second_pass(grid: Grid) -> Bools | None:
    """The rows of the hour that comes again when clocks go back, if no other row repeats a name and time."""
    days = grid.axis.times
    if grid.family != "day" or days is None or len(days) < 2 or 24 * np.median(np.diff(days)) > 1.01:
        return None
    import pandas as pd

    falling = np.mean(np.diff(grid.positions) < 0) > 0.5
    again: Bools = pd.Index(grid.cells).duplicated("last" if falling else "first")
    twice = np.unique(days[grid.positions[again]])
    moments = pd.to_datetime(twice + MILLISECOND, unit="D")
    possible = (
        moments.month.isin(_CHANGE_MONTHS) & (moments.day_of_week == 6) & (moments.hour <= _CHANGE_HOUR)
    )
    one_hour = 24 * (twice - twice[np.searchsorted(twice, twice - 60)]) < 0.999
    return again if again.any() and (possible & one_hour).all() and grid.depths.max() == 2 else None


def with_second_pass(grid: Grid, again: Bools) -> Grid:
    """The second pass follows the first by milliseconds, so that the axis rises and stays on local clocks."""
    days = grid.axis.times
    assert days is not None
    places = np.unique(grid.positions[again])
    twice = days[places]
    lasts = twice[np.searchsorted(twice, twice + 1, side="right") - 1]
    ranks = np.arange(len(twice)) - np.searchsorted(twice, twice - 1) + 1
    times = np.concatenate([days, lasts + MILLISECOND * ranks])
    labels = [*grid.axis.labels, *(f"{grid.axis.labels[at]} (again)" for at in places.tolist())]
    order = np.argsort(times, kind="stable")
    positions = np.where(again, len(days) + np.searchsorted(places, grid.positions), grid.positions)
    return replace(grid, axis=Axis(labels, times).take(order), positions=np.argsort(order)[positions])


def past_midnight(grid: Grid) -> Grid | None:
    """The times of a clock without a date that runs on through several days, if these are such."""
    if grid.family != "clock" or grid.axis.times is None or grid.keys:
        return None
    hours = grid.axis.times[grid.positions]
    steps = np.diff(hours)
    if hours.max() >= 24 or not (steps < -12).any() or ((steps <= 0) & (steps >= -12)).any():
        return None
    days = np.concatenate([[0], np.cumsum(steps < 0)])
    labels = [f"day {day + 1} {grid.axis.labels[at]}" for day, at in zip(days, grid.positions, strict=True)]
    return Grid(Axis(labels, hours + 24 * days), np.arange(len(hours)), "step", {})
