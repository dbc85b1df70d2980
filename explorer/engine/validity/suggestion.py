"""The one recommended cut, which is made when none is asked for. Arrays are by k."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE, first_least
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.silhouette import BANDS, NodeSums

CLEAR_STEP = 1.5
"""A cut is clear if the next merge is this many times as high as the last, and its silhouette is `FAIR`."""
CERTAIN_STEP = 2.5
CERTAIN_THROUGH_NEIGHBOURS = 3
"""Of the clear cuts, the finest with such a step is taken, or else the one with the largest."""
SMALL_STEP = 1.1
OUTSTANDING = 4
LEVEL_STEPS = 6
"""A small step is clear too if its logarithm is that many times those of the next few finer cuts."""
POOR = 0.5
FAIR = 0.75
NEAR_THE_BEST = 0.9
"""These are shares of the best mean silhouette."""
MOST_CLUSTERS = 20
"""Where no cut is clear. Nor are there then more than the root of the number of series."""
FINER = 0.3
"""Silhouettes of plain distances nearly always favour k = 2, so they are weighed by this power of k."""
NEARLY_ALL = 0.9
MOST_STRAYS = 3
"""This many lone series may be cut off, however few the other clusters."""
WEAK = BANDS[-1][0]


@dataclass(frozen=True)
class Recommendation:
    k: int
    reason: str
    """One sentence, which names k."""
    clear: bool = False
    """Whether a step in height sets this cut apart from the others."""


def recommend(sums: NodeSums, *, through_neighbours: bool) -> Recommendation:
    """Distances `through_neighbours` give higher silhouettes and steps at fine cuts, and are read accordingly."""
    tree = sums.tree
    if not tree.heights.any():
        return Recommendation(1, "1 cluster, as all the series are identical.")
    silhouettes = np.nan_to_num(sums.curve(Progress(1), max(tree.n // 2, 2))).clip(0)
    if not silhouettes.any():
        return _recommended(tree, 2, "that is the first split, and no cut fits better")
    if through_neighbours:
        silhouettes = _beyond_strays(tree, silhouettes, WEAK)
    steps = _steps(tree, len(silhouettes))
    steps[np.isinf(steps) & (silhouettes < NEARLY_ALL)] = 1  # Some copies among single series are no groups.
    steps[_mostly_single(tree, len(steps))] = 1
    fair = silhouettes >= FAIR * silhouettes.max()
    certain = CERTAIN_THROUGH_NEIGHBOURS if through_neighbours else CERTAIN_STEP
    needed = np.clip(steps[fair].max(), CLEAR_STEP, certain)
    clear = fair & (steps >= needed * (1 - TIE))
    if not through_neighbours:
        clear |= _last_before_noise(steps) & (silhouettes >= POOR * silhouettes.max())
    if clear.any():
        k = int(np.flatnonzero(clear)[-1])
        if np.isinf(steps[k]):
            return _recommended(tree, k, "the series within each are identical", clear=True)
        return _recommended(
            tree, k, f"the next merge is {steps[k]:,.1f} times as high as any within them", clear=True
        )
    fewest = int(np.flatnonzero(silhouettes)[0])
    few = silhouettes[: max(_most_clusters(tree), fewest) + 1]
    if through_neighbours:
        k = int((few >= NEAR_THE_BEST * few.max()).argmax())
        return _recommended(
            tree, k, "no cut stands out, and more clusters would fit the series little better"
        )
    few = _beyond_strays(tree, few, 0)
    merits = few * np.minimum(steps[: len(few)], CLEAR_STEP) ** 2 * np.arange(len(few)) ** FINER
    return _recommended(
        tree,
        first_least(-merits),
        "no cut stands out, and this one best combines a good fit with a step in height",
    )


def _recommended(tree: Tree, k: int, why: str, *, clear: bool = False) -> Recommendation:
    count = tree.attainable(k)
    if count != k:
        why = "tied merges allow no cut nearer to the best"
    return Recommendation(count, f"{count:,} {'cluster' if count == 1 else 'clusters'}, as {why}.", clear)


def _most_clusters(tree: Tree) -> int:
    return min(MOST_CLUSTERS, math.ceil(math.sqrt(tree.n)))


def _steps(tree: Tree, count: int) -> Floats:
    """The height of the merge that ends k clusters, over that of the highest within them."""
    falling = np.append(np.maximum.accumulate(tree.heights)[::-1], 0)
    above = falling[: count - 2]
    within = falling[1 : count - 1]
    steps = np.divide(above, within, out=np.where(above > 0, np.inf, 1), where=within > 0)
    return np.append([1, 1], steps)


def _mostly_single(tree: Tree, count: int) -> Bools:
    """Whether most clusters are lone series, as when one group is cut from the noise around it."""
    single = np.append([0, 0], np.cumsum((tree.children[::-1] < tree.n).sum(axis=1)))[:count]
    return np.asarray(single > np.maximum(np.arange(count) / 2, MOST_STRAYS))


def _last_before_noise(steps: Floats) -> Bools:
    """Within noisy groups the heights are almost level, so even a small step above them stands out."""
    sizes = np.log(steps)
    following = sliding_window_view(np.append(sizes[1:], [np.inf] * LEVEL_STEPS), LEVEL_STEPS).max(axis=1)
    return np.asarray((steps >= SMALL_STEP) & (sizes > OUTSTANDING * following))


def _beyond_strays(tree: Tree, silhouettes: Floats, enough: float) -> Floats:
    """Setting a few strays apart scores very well. Such cuts are passed over if another scores `enough`."""
    beyond = silhouettes.copy()
    for k in range(2, len(beyond)):
        if tree.sizes[tree.nodes_at(k)].max() < NEARLY_ALL * tree.n:
            break
        beyond[k] = 0
    return beyond if beyond[: _most_clusters(tree) + 1].max() > enough else silhouettes
