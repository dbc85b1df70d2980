"""Settings that suit a kind of data, offered and never applied unasked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.cache import memoised
from explorer.engine.core.errors import Keyword
from explorer.engine.core.params import Keywords
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.cycles import cycle_of
from explorer.engine.data.reshape.periods import DAY, calendar_times, usual_step
from explorer.engine.model.spec import Spec

MOSTLY = 0.8
"""The share of the series that must look like running totals."""
CORRECTIONS = 0.02
"""The share of its steps at which a running total may fall."""
FEWEST_STEPS = 12
MOST_CHANNELS = 6
"""More are not offered one by one."""
MANY_CYCLES = 14
"""From this many, a card shows no single cycle."""


@dataclass(frozen=True)
class Offer:
    action: str
    reason: str
    keywords: Keywords

    def worded(self, spell: Callable[[Keyword], str]) -> str:
        return (
            f"{self.reason} ({' '.join(spell(Keyword(key, value)) for key, value in self.keywords.items())})"
        )


def offers(data: Dataset, spec: Spec) -> list[Offer]:
    if "channels" not in spec.preparation and 1 < len(data.channels) <= MOST_CHANNELS:
        return [
            Offer(f"Only {name}", f"{name} can be compared alone.", {"channels": name})
            for name in data.channels
        ]
    if spec.scaling == "returns" or "difference" in spec.preparation:
        return []
    if data.prices:
        reason = "These look like prices. Returns with Pearson finds the ones that move together."
        return [Offer("Compare returns", reason, {"normalize": "returns", "metric": "pearson"})]
    if not running_totals(data):
        return _profiles(data)
    times = calendar_times(data)
    reason = "These look like running totals, which all rise alike. Their changes tell them apart."
    if times is not None and usual_step(times) == DAY:
        return [Offer("Compare daily changes", reason, {"difference": 1, "smooth": 7})]
    return [Offer("Compare changes", reason, {"difference": 1})]


def _profiles(data: Dataset) -> list[Offer]:
    cycle = cycle_of(data)
    if cycle is None or data.series is None or calendar_times(data) is None:
        return []
    if data.series.longest < MANY_CYCLES * cycle.steps:
        return []
    period = "week" if cycle.period == "day" else cycle.period
    reason = (
        f"These repeat by the {cycle.period}. The mean {period} of each shows its pattern with less noise."
    )
    return [Offer(f"Compare mean {period}s", reason, {"profile": period})]


@memoised
def running_totals(data: Dataset) -> bool:
    """Whether the series hardly ever fall."""
    series = data.series
    if series is None or data.kind != "series" or series.longest < FEWEST_STEPS:
        return False
    changes = np.diff(series.values, axis=0, prepend=np.nan)
    changes[series.offsets[:-1]] = np.nan
    falls = series.count_each(changes < 0)
    rises = series.count_each(changes > 0)
    rising = (falls <= CORRECTIONS * series.lengths) & (rises > 4 * falls)
    return bool(rising.sum() > MOSTLY * np.count_nonzero(falls + rises))
