"""Whether dated series repeat by the day, the week or the year."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.reshape.periods import DAY, PERIODS, calendar_times

CYCLES = ("day", "week", "year")
DAY_AND_CLOCK = re.compile(r".+ \d?\d:\d\d(:\d\d)?")
FEWEST_CYCLES = 3
FEWEST_STEPS = 4
REPEATING = 0.15
"""Values a cycle apart must correlate this much better than those a half, a third or a quarter of it apart."""
WEAKER = 1 / 3
"""A shorter cycle counts too if it has this share of the strongest one's strength."""
VALUES_READ = 40_000
FEWEST_READ = 16
"""Of all the series together, and of each."""


@dataclass(frozen=True)
class Cycle:
    period: str
    steps: int


@memoised
def cycle_of(data: Dataset) -> Cycle | None:
    """The shortest calendar cycle with which the series repeat, if there is one."""
    step = _mean_step(data)
    if not step or data.series is None:
        return None
    cycles = [Cycle(key, round(PERIODS[key].seconds / step)) for key in CYCLES]
    found = {cycle: _repetition(data.series, cycle.steps) for cycle in cycles if cycle.steps >= FEWEST_STEPS}
    strongest = max(found.values(), default=0)
    if strongest < REPEATING:
        return None
    return next(cycle for cycle, strength in found.items() if strength >= WEAKER * strongest)


def _mean_step(data: Dataset) -> float:
    """In seconds, from dates or from labels such as "Mon 06:00". It is 0 where there are neither."""
    if (times := calendar_times(data)) is not None:
        return int(times[-1] - times[0]) / (len(times) - 1)
    if data.axis is None or not DAY_AND_CLOCK.fullmatch(data.axis.labels[0]):
        return 0
    return DAY / len({label.rpartition(" ")[2] for label in data.axis.labels})


def _repetition(series: Series, steps: int) -> float:
    """The mean over the series that are long enough, from the same random places in each."""
    long = series.lengths >= FEWEST_CYCLES * steps
    if not long.any():
        return 0.0
    shares = np.random.default_rng(0).random(max(VALUES_READ // long.sum(), FEWEST_READ))
    places = series.offsets[:-1][long, None] + (shares * (series.lengths[long, None] - steps)).astype(int)
    lags = np.array([steps, steps // 2, steps // 3, steps // 4])
    here = np.ma.masked_invalid(series.values[places])
    later = np.ma.masked_invalid(series.values[places + lags[:, None, None]])
    spreads = here.var(axis=1) + later.var(axis=2)
    unlikeness = (((later - here) ** 2).mean(axis=2) / spreads).mean(axis=(1, 2)).filled(0)
    return float(unlikeness[1:].max() - unlikeness[0])
