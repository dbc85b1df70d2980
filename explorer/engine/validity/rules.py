"""The rules that pick a number of clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.registry import Method, registry
from explorer.engine.validity.facts import Facts
from explorer.engine.validity.indices import INDICES
from explorer.engine.validity.picking import ROUNDING, Abstain, best, knee
from explorer.engine.validity.readings import read, require_cuts, tally, winner


@dataclass(frozen=True, kw_only=True)
class Rule(Method):
    pick: Callable[[Facts], int]
    quick: bool = False
    """Takes at most one pass over the distances."""

    def apply(self, facts: Facts) -> int | None:
        try:
            return facts.sources.tree.attainable(self.pick(facts))
        except Abstain:
            return None


def floors(tree: Tree) -> Floats:
    """By k, from 1 to n − 1: the height at which k clusters are reached. They last up to `floors[k − 1]`."""
    return np.append(np.nan, np.maximum.accumulate(tree.heights)[::-1])


def height_gaps(tree: Tree) -> Floats:
    return -np.diff(floors(tree), prepend=np.nan)


def accelerations(tree: Tree) -> Floats:
    return -np.diff(height_gaps(tree), append=np.nan)


def sums_of_squares(facts: Facts) -> Floats:
    return np.array([np.nan, *map(facts.pairs.sum_of_squares, range(1, facts.k_max + 1))])


def _peak(scores: Floats, size: float) -> int:
    """Unlike an index, a rule takes the only candidate or the first of equals, unless all score 0."""
    if not (np.abs(scores) > ROUNDING * size).any():
        raise Abstain("No cut stands out.")
    return best(np.append(scores, -np.inf), size)


def _elbow(facts: Facts) -> int:
    require_cuts(facts)
    return 1 + knee(sums_of_squares(facts)[1:])


def _gap(facts: Facts) -> int:
    reading = read(INDICES["Gap"], facts)
    if reading.k is None:
        raise Abstain(reading.reason)
    return reading.k


RULES = registry(
    Rule(
        key="largest_gap",
        label="Largest gap",
        summary="Cuts where the tree goes longest without a merge.",
        pick=lambda facts: _peak(height_gaps(facts.sources.tree), facts.sources.tree.heights.max()),
        quick=True,
    ),
    Rule(
        key="acceleration",
        label="Acceleration",
        summary="Cuts where the steps between merge heights grow most suddenly.",
        pick=lambda facts: _peak(accelerations(facts.sources.tree), facts.sources.tree.heights.max()),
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
        pick=lambda facts: _peak(facts.silhouettes, 1.0),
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
        pick=lambda facts: winner(tally((read(index, facts) for index in INDICES.values()), facts.k_max)),
    ),
)
