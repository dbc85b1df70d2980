"""Everything known so far about the number of clusters, and what it comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.readings import Reading, tally
from explorer.engine.validity.rules import RULES
from explorer.engine.validity.silhouette import BANDS, verdict


@dataclass(frozen=True, eq=False)
class Survey:
    """Arrays are by k, from 0 to `k_max`."""

    k_max: int
    n: int
    floors: Floats
    """The height at which k clusters are reached."""
    accelerations: Floats
    squares: Floats
    """The summed sum of squares of the clusters, from the distances."""
    silhouettes: Floats
    picks: Mapping[str, int | None]
    """By rule. A rule that is missing is still at work."""
    readings: Mapping[str, Reading] = field(default_factory=dict)
    """By index, likewise."""
    gap_errors: Floats | None = None
    notes: tuple[str, ...] = ()
    """On the coordinates used, and on any sampling."""

    @property
    def done(self) -> bool:
        return len(self.picks) == len(RULES)

    @property
    def votes(self) -> Ints:
        return tally(self.readings.values(), self.k_max)

    @property
    def summary(self) -> str:
        """One sentence. It names a k only as firmly as the rules agree on it."""
        if not self.done:
            return f"Weighing the cuts: {len(self.readings)} of {len(INDICES)} indices are in."
        k = self.picks["vote"]
        if k is None or not 1 < k <= self.k_max or self.votes[k] < 3:
            return "There are too few distinct series to compare cuts."
        strongest = np.nanmax(self.silhouettes)
        if strongest <= BANDS[-1][0]:
            return (
                f"No clear structure: no cut up to k = {self.k_max} has a silhouette above "
                f"{BANDS[-1][0]}, so the vote for k = {k} means little."
            )
        if self._like_uniform():
            return (
                f"No clear structure: no cut up to k = {self.k_max} does better than it would on evenly "
                f"spread data, so the vote for k = {k} means little."
            )
        agreeing = sum(pick == k for pick in self.picks.values())
        support = f"{self.votes[k]} of {self.votes.sum()} indices"
        quality = f"its silhouette of {self.silhouettes[k]:.2f} shows {verdict(self.silhouettes[k])}"
        if k == self.k_max < self.n // 2:
            return f"The vote goes to the largest k tried, {k} ({support}), so try a wider range; {quality}."
        if 2 * agreeing > len(RULES) and 3 * self.votes[k] >= self.votes.sum():
            rules = f"{agreeing} of {len(RULES)} rules"
            return f"k = {k} is the best supported: {rules} and {support} pick it, and {quality}."
        others = sorted({pick for pick in self.picks.values() if pick and pick != k})
        if not others:
            return f"The rules lean to k = {k}, but only {support} pick it, and {quality}."
        return (
            f"The rules disagree: k = {k} leads the vote ({support}) and {quality}, "
            f"but other rules pick {_either(others)}."
        )

    def _like_uniform(self) -> bool:
        """The gap statistic never rises clearly above its value for one cluster."""
        gap = self.readings["Gap"].values
        if self.gap_errors is None or np.isnan(gap[1:]).any():
            return False
        return bool((gap[2:] - self.gap_errors[2:] <= gap[1] + self.gap_errors[1]).all())


def _either(counts: list[int]) -> str:
    *rest, last = map(str, counts)
    return f"{', '.join(rest)} or {last}" if rest else last
