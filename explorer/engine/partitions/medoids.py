"""k-medoids: PAM on all the distances, and CLARA on samples of them."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE, first_least, first_least_by_column


@kernel()
def _weigh(
    distances: Floats, rows: Ints, owners: Ints, near: Floats, second: Floats, added: Floats, lost: Floats
) -> None:
    """For the pairs in `rows`, charge each object to the other as a candidate medoid.

    `added[c]` is the cost with c added, and `lost[m, c]` the rise from then dropping medoid m.
    """
    n = len(near)
    for i in rows:
        later = distances[i * (2 * n - i - 1) // 2 :][: n - i - 1]
        to_add = added[i + 1 :]
        to_lose = lost[owners[i], i + 1 :]
        near_i = near[i]
        second_i = second[i]
        for j in range(len(later)):
            kept = min(later[j], near_i)
            to_add[j] += kept
            to_lose[j] += min(later[j], second_i) - kept
        nears = near[i + 1 :]
        seconds = second[i + 1 :]
        theirs = owners[i + 1 :]
        cost = 0.0
        rises = np.zeros(len(lost))
        for j in range(len(later)):
            kept = min(later[j], nears[j])
            cost += kept
            rises[np.uint64(theirs[j])] += min(later[j], seconds[j]) - kept
        added[i] += cost
        for m in range(len(lost)):
            lost[m, i] += rises[m]


def pam(distances: Distances, k: int, progress: Progress) -> Ints:
    """The medoids: chosen greedily, then improved by the best swap while one lowers the summed distance.

    One pass over the distances prices every possible swap.
    """
    n = distances.n
    everyone = np.arange(n)
    medoids = np.empty(0, np.int64)
    to_medoids = np.full(
        (2, n), distances.condensed().max()
    )  # Two stand-ins: everyone has a nearest and a second.
    while True:
        progress.update(len(medoids) / (2 * k))
        owners = to_medoids.argmin(axis=0)
        near, second = np.partition(to_medoids, 1, axis=0)[:2]
        added = np.zeros(n)
        lost = np.zeros(to_medoids.shape)
        for first in range(0, n, 512):
            progress.check()
            _weigh(distances.condensed(), everyone[first : first + 512], owners, near, second, added, lost)
        added[medoids] = np.inf
        if len(medoids) < k:
            medoids = np.append(medoids, first_least(added))
            to_medoids = np.insert(to_medoids, -2, distances.block(medoids[-1:], everyone), axis=0)
            continue
        costs = added + lost[:k]
        dropped, candidate = np.unravel_index(first_least(costs.ravel()), costs.shape)
        if costs[dropped, candidate] >= near.sum() * (1 - TIE):
            return medoids
        medoids[dropped] = candidate
        to_medoids[dropped] = distances.block(medoids[[dropped]], everyone)


def clara(distances: Distances, k: int, samples: int, progress: Progress) -> Ints:
    """The best medoids that PAM finds in `samples` samples, each holding the best medoids so far."""
    everyone = np.arange(distances.n)
    rng = np.random.default_rng(0)
    size = 200 + 2 * k
    if size >= len(everyone):
        return pam(distances, k, progress)
    best = np.empty(0, np.int64)
    least = np.inf
    for done in range(samples):
        progress.update(done / samples)
        kept = np.union1d(best, rng.choice(everyone, size, replace=False))
        medoids = kept[pam(distances.subset(kept, progress), k, progress.quiet())]
        cost = distances.block(medoids, everyone).min(axis=0).sum()
        if cost < least * (1 - TIE):
            best = medoids
            least = cost
    return best


def nearest(distances: Distances, medoids: Ints) -> Ints:
    """For each object, the place of its medoid, from 1. A medoid that has a duplicate keeps itself."""
    labels = first_least_by_column(distances.block(medoids, np.arange(distances.n)))
    labels[medoids] = np.arange(len(medoids))
    return np.asarray(labels + 1)
