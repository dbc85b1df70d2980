"""Everything known so far about the number of clusters."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import joined
from explorer.engine.validity.index_results import IndexResult, tally
from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.rules import RULES


@dataclass(frozen=True, eq=False)
class Assessment:
    """Arrays are by k, from 0 to `k_max`."""

    k_max: int
    floors: Floats
    """The height at which k clusters are reached."""
    accelerations: Floats
    squares: Floats
    """The summed sum of squares of the clusters, from the distances."""
    silhouettes: Floats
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
        """Which rule picks what. It advises nothing: that is for the verdict and the recommendation."""
        if not self.done:
            return f"Weighing the cuts: {len(self.results)} of {len(INDICES)} indices are in."
        counts = Counter(sorted(pick for pick in self.picks.values() if pick)).most_common()
        if not counts:
            return "There are too few different cuts to compare."
        parts = [f"{count} {'picks' if count == 1 else 'pick'} k = {k}" for k, count in counts]
        return f"Of the {len(RULES)} rules, {joined(parts)}."
