"""An order of the series that follows from their values, never from the order of their rows.

The leaves of every tree are numbered in it. So whatever goes by number from there on, such as a tie or a
random sample, depends on the data alone. Only exact copies are told apart by their names.
"""

from collections.abc import Sequence

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Series

BLOCK = 200
"""Objects whose distances are read at a time."""
REFINEMENTS = 3
"""How often objects with equal summed distances are looked at again."""


def _weights(count: int) -> Floats:
    """Positive, and such that no two different runs of whole numbers have one weighted sum."""
    return np.asarray(2 + np.sin(np.arange(1.0, count + 1)))


def rank_series(series: Series, categories: Ints | None, names: Sequence[str]) -> Ints:
    """The places of the series from first to last: by length, then by a weighted sum of their values."""
    weights = _weights(series.longest * series.channels).reshape(series.longest, series.channels)
    if series.even:
        sums = np.einsum("ntc,tc->n", series.block, weights)
    else:
        sums = np.add.reduceat((series.values * weights[series.positions]).sum(axis=1), series.offsets[:-1])
    ranks = _split(series.lengths, sums)
    for codes in () if categories is None else categories.T:
        ranks = _split(ranks, codes.astype(float))
    return _in_order(ranks, names)


def rank_objects(distances: Distances, names: Sequence[str], progress: Progress) -> Ints:
    """The same for objects that have only distances: by their sum, and then by whom they are near."""
    n = distances.n
    ranks = np.zeros(n, np.int64)
    blocks = [slice(first, min(first + BLOCK, n)) for first in range(0, n, BLOCK)]
    sums = np.concatenate(progress.map(lambda block: distances.cluster_sums(ranks, block)[0], blocks))
    ranks = _split(ranks, sums)
    for _ in range(REFINEMENTS):
        tied = np.flatnonzero(np.bincount(ranks)[ranks] > 1)
        weights = _weights(n)[ranks]
        keys = np.zeros(n)
        for first in range(0, len(tied), BLOCK):
            progress.check()
            some = tied[first : first + BLOCK]
            shares = distances.block(some, np.arange(n)) / (sums.max() or 1)
            keys[some] = np.sqrt(shares + 1 / n) @ weights
        finer = _split(ranks, keys)
        if finer.max() == ranks.max():
            break
        ranks = finer
    return _in_order(ranks, names)


def _split(ranks: Ints, keys: Floats) -> Ints:
    """Ranks from 0, with equal `ranks` told apart by any `keys` that differ by more than rounding."""
    order = np.lexsort((keys, ranks))
    ascending = keys[order]
    steps = (np.diff(ranks[order]) > 0) | (np.diff(ascending) > ROUNDING * np.abs(ascending[1:]))
    finer = np.zeros(len(ranks), np.int64)
    finer[order[1:]] = np.cumsum(steps)
    return finer


def _in_order(ranks: Ints, names: Sequence[str]) -> Ints:
    tied = np.flatnonzero(np.bincount(ranks)[ranks] > 1).tolist()
    by_name = np.zeros(len(ranks), np.int64)
    by_name[sorted(tied, key=lambda place: (len(names[place]), names[place]))] = np.arange(len(tied))
    return np.lexsort((by_name, ranks))
