"""Whether dated series repeat by the day, the week or the year."""

import numpy as np

from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.reshape.periods import PERIODS, calendar_times

CYCLES = ("day", "week", "year")
FEWEST_CYCLES = 3
FEWEST_STEPS = 4
REPEATING = 0.15
"""Values a cycle apart must correlate this much better than those a half, a third or a quarter of it apart."""
WEAKER = 1 / 3
"""A shorter cycle counts too if it has this share of the strongest one's strength."""
VALUES_READ = 40_000
FEWEST_READ = 16
"""Of all the series together, and of each."""


@memoised
def cycle_steps(data: Dataset) -> int | None:
    """The length of the shortest calendar cycle with which the series repeat, if there is one."""
    times = calendar_times(data)
    if times is None or data.series is None or times[-1] <= times[0]:
        return None
    step = int(times[-1] - times[0]) / (len(times) - 1)
    lengths = [round(PERIODS[key].seconds / step) for key in CYCLES]
    found = {steps: _repetition(data.series, steps) for steps in lengths if steps >= FEWEST_STEPS}
    strongest = max(found.values(), default=0)
    if strongest < REPEATING:
        return None
    return next(steps for steps, strength in found.items() if strength >= WEAKER * strongest)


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
