"""The rules that pick a number of clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.registry import Method, registry
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.index_results import evaluate, require_cuts, tally, winner
from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.picking import Abstain, best, knee
from explorer.engine.validity.statistics import TreeStatistics


@dataclass(frozen=True, kw_only=True)
class Rule(Method):
    pick: Callable[[TreeStatistics], int]
    quick: bool = False
    """Takes at most one pass over the distances."""

    def apply(self, statistics: TreeStatistics) -> int | None:
        try:
            return statistics.store.tree.attainable(self.pick(statistics))
        except Abstain:
            return None


def floors(tree: Tree) -> Floats:
    """By k, from 1 to n − 1: the height at which k clusters are reached. They last up to `floors[k − 1]`."""
    return np.append(np.nan, np.maximum.accumulate(tree.heights)[::-1])


def height_gaps(tree: Tree) -> Floats:
    return -np.diff(floors(tree), prepend=np.nan)


def accelerations(tree: Tree) -> Floats:
    return -np.diff(height_gaps(tree), append=np.nan)


def sums_of_squares(statistics: TreeStatistics) -> Floats:
    return np.array([np.nan, *map(statistics.pairs.sum_of_squares, range(1, statistics.k_max + 1))])


def _peak(statistics: TreeStatistics, scores: Floats, size: float) -> int:
    """Unlike an index, a rule takes the only candidate or the first of equals, unless all score 0."""
    scores = scores[: statistics.k_max + 1]
    if not (np.abs(scores) > TIE * size).any():
        raise Abstain("No cut stands out.")
    return best(np.append(scores, -np.inf), size)


def _elbow(statistics: TreeStatistics) -> int:
    require_cuts(statistics)
    return 1 + knee(sums_of_squares(statistics)[1:])


def _gap(statistics: TreeStatistics) -> int:
    result = evaluate(INDICES["Gap"], statistics)
    if result.k is None:
        raise Abstain(result.reason)
    return result.k


RULES = registry(
    Rule(
        key="largest_gap",
        label="Largest gap",
        summary="Cuts where the tree goes longest without a merge.",
        pick=lambda statistics: _peak(
            statistics, height_gaps(statistics.store.tree), statistics.store.tree.heights.max()
        ),
        quick=True,
    ),
    Rule(
        key="acceleration",
        label="Acceleration",
        summary="Cuts where the steps between merge heights grow most suddenly.",
        pick=lambda statistics: _peak(
            statistics, accelerations(statistics.store.tree), statistics.store.tree.heights.max()
        ),
        quick=True,
    ),
    Rule(
        key="elbow",
        label="Elbow",
        summary="Cuts where more clusters stop making the clusters much tighter.",
        pick=_elbow,
        quick=True,
    ),
    Rule(
        key="silhouette",
        label="Silhouette",
        summary="Cuts where series fit their own cluster best, compared with the next nearest.",
        pick=lambda statistics: _peak(statistics, statistics.silhouettes, 1.0),
        quick=True,
    ),
    Rule(
        key="gap",
        label="Gap statistic",
        summary="Cuts where one more cluster gains no more than it would in data with no groups.",
        pick=_gap,
    ),
    Rule(
        key="vote",
        label="Vote",
        summary=f"Cuts at the number of clusters that most of the {len(INDICES)} indices pick.",
        pick=lambda statistics: winner(
            tally((evaluate(index, statistics) for index in INDICES.values()), statistics.k_max)
        ),
    ),
)
