"""What an index says about one tree, and the vote of all of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.validity.indices import Index, Needs
from explorer.engine.validity.picking import Abstain
from explorer.engine.validity.statistics import TreeStatistics

_UNDEFINED = {
    False: "its formula divides by zero, as with duplicates or clusters of one or two",
    True: "the clusters have no spread in some direction",
}


@dataclass(frozen=True, eq=False)
class IndexResult:
    values: Floats
    """By k, and NaN where the index is not defined."""
    k: int | None
    """Its pick. 1 means that it finds no groups, and None that it abstains."""
    reason: str
    """Why it abstains, and why any values are missing."""


def evaluate(index: Index, statistics: TreeStatistics) -> IndexResult:
    return statistics.remember((index.key, statistics.k_max), lambda: _evaluate(index, statistics))


def _evaluate(index: Index, statistics: TreeStatistics) -> IndexResult:
    values = np.full(statistics.k_max + 1, np.nan)
    k = None
    reasons = []
    lowest = 1 if index.needs is Needs.SIMULATION else 2
    try:
        require_cuts(statistics)
        with np.errstate(all="ignore"):
            values[lowest:] = index.rate(statistics)[lowest : statistics.k_max + 1]
            if missing := (np.flatnonzero(~np.isfinite(values[2:])) + 2).tolist():
                cause = _UNDEFINED[index.needs is Needs.DETERMINANTS]
                reasons.append(f"No value at k = {_spans(missing)}, where {cause}.")
            if (
                index.needs is Needs.DETERMINANTS
                and statistics.n - statistics.k_max < 2 * statistics.geometry.d
            ):
                raise Abstain("There are too few series for its determinants to be more than noise.")
            k = statistics.store.tree.attainable(index.pick(values, statistics))
    except Abstain as reason:
        reasons.insert(0, str(reason))
    values[np.isinf(values)] = np.nan  # A perfect score may win the pick, but it cannot be drawn or written.
    values.flags.writeable = False
    return IndexResult(values, k, " ".join(reasons))


def require_cuts(statistics: TreeStatistics) -> None:
    if statistics.n < 3:
        raise Abstain("It needs at least three series.")
    distances = statistics.store.distances
    rows = (distances.to_later(slice(row, row + 1)) for row in range(distances.n))
    if all(np.allclose(row, distances.pair(0, 1), rtol=1e-7, atol=0) for row in rows):
        raise Abstain("All the distances are equal.")


def _spans(counts: list[int]) -> str:
    runs = np.split(counts, np.flatnonzero(np.diff(counts) > 1) + 1)
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)


def tally(results: Iterable[IndexResult], k_max: int) -> Ints:
    """The number of picks by k."""
    picks = np.array([result.k for result in results if result.k and result.k <= k_max], np.int64)
    return np.bincount(picks, minlength=k_max + 1)


def winner(votes: Ints) -> int:
    """The most picked k from 2 up, the smaller of equals."""
    if not votes[2:].any():
        raise Abstain("No index has a pick.")
    return 2 + int(votes[2:].argmax())
