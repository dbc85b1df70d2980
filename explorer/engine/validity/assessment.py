"""Everything known so far about the number of clusters, and what it comes to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import joined
from explorer.engine.validity.index_results import IndexResult, tally
from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.rules import RULES
from explorer.engine.validity.silhouette import BANDS, silhouette_band

STRONG = BANDS[0][0]
WEAK = BANDS[-1][0]


@dataclass(frozen=True, eq=False)
class Assessment:
    """Arrays are by k, from 0 to `k_max`."""

    k_max: int
    n: int
    floors: Floats
    """The height at which k clusters are reached."""
    accelerations: Floats
    squares: Floats
    """The summed sum of squares of the clusters, from the distances."""
    silhouettes: Floats
    peak: float
    """The highest mean silhouette, also beyond `k_max`."""
    picks: Mapping[str, int | None]
    """By rule. A rule that is missing is still at work."""
    results: Mapping[str, IndexResult] = field(default_factory=dict)
    """By index, likewise."""
    gap_errors: Floats | None = None
    notes: tuple[str, ...] = ()
    """On the coordinates used, and on any sampling."""

    @property
    def done(self) -> bool:
        return len(self.picks) == len(RULES)

    @property
    def votes(self) -> Ints:
        return tally(self.results.values(), self.k_max)

    @property
    def summary(self) -> str:
        """One sentence. It names a k only as firmly as the rules agree on it."""
        if not self.done:
            return f"Weighing the cuts: {len(self.results)} of {len(INDICES)} indices are in."
        k = self.picks["vote"]
        if k is None or not 1 < k <= self.k_max or self.votes[k] < 3:
            return "There are too few different cuts to compare."
        if (far := self.picks["silhouette"] or 0) > self.k_max and self.peak > STRONG:
            return f"Try a wider range: the silhouette shows strong structure at k = {far} ({self.peak:.2f})."
        if doubt := self._doubt():
            found = f"no cut up to k = {self.k_max} {doubt}"
            return f"No clear structure: {found}, so the vote for k = {k} means little."
        agreeing = sum(pick == k for pick in self.picks.values())
        support = f"{self.votes[k]} of {self.votes.sum()} indices"
        quality = f"silhouette {self.silhouettes[k]:.2f}, {silhouette_band(self.silhouettes[k])}"
        if k == self.k_max < self.n // 2:
            return f"Try a wider range: {support} pick the largest k tried, {k} ({quality})."
        if 2 * agreeing > len(RULES) and 3 * self.votes[k] >= self.votes.sum():
            rules = f"{agreeing} of {len(RULES)} rules"
            return f"k = {k} is the best supported: {rules} and {support} pick it ({quality})."
        others = sorted({pick for pick in self.picks.values() if pick and pick != k})
        if not others:
            return f"The rules lean to k = {k} ({quality}), but only {support} pick it."
        rivals = f"other rules pick k = {joined([str(pick) for pick in others], 'or')}"
        return f"The rules disagree: {support} pick k = {k} ({quality}), but {rivals}."

    def _doubt(self) -> str:
        """What no cut achieves, if there seem to be no groups. On few series the gap misses clear ones."""
        strongest = np.nanmax(self.silhouettes)
        gap = self.results["Gap"].values
        errors = self.gap_errors
        if strongest <= WEAK:
            return f"has a silhouette above {WEAK}"
        if strongest > STRONG or errors is None:
            return ""
        like_uniform = (gap[2:] - gap[1] <= 2 * np.hypot(errors[2:], errors[1])).all()
        return "is clearly tighter than in evenly spread data" if like_uniform else ""
