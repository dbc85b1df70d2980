"""k-medoids: PAM on all the distances, and CLARA on samples of them."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, lookup, restrict, side_of
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress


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
        to_add, to_lose, near_i, second_i = added[i + 1 :], lost[owners[i], i + 1 :], near[i], second[i]
        for j in range(len(later)):
            kept = min(later[j], near_i)
            to_add[j] += kept
            to_lose[j] += min(later[j], second_i) - kept
        nears, seconds, theirs = near[i + 1 :], second[i + 1 :], owners[i + 1 :]
        cost, rises = 0.0, np.zeros(len(lost))
        for j in range(len(later)):
            kept = min(later[j], nears[j])
            cost += kept
            rises[np.uint64(theirs[j])] += min(later[j], seconds[j]) - kept
        added[i] += cost
        for m in range(len(lost)):
            lost[m, i] += rises[m]


def pam(distances: Floats, k: int, progress: Progress) -> Ints:
    """The medoids: chosen greedily, then improved by the best swap while one lowers the summed distance.

    One pass over the distances prices every possible swap.
    """
    n = side_of(distances)
    everyone = np.arange(n)
    medoids = np.empty(0, np.int64)
    to_medoids = np.full((2, n), distances.max())  # Two stand-ins: everyone has a nearest and a second.
    while True:
        progress.update(len(medoids) / (2 * k))
        owners = to_medoids.argmin(axis=0)
        near, second = np.partition(to_medoids, 1, axis=0)[:2]
        added, lost = np.zeros(n), np.zeros(to_medoids.shape)
        for first in range(0, n, 512):
            progress.check()
            _weigh(distances, everyone[first : first + 512], owners, near, second, added, lost)
        added[medoids] = np.inf
        if len(medoids) < k:
            medoids = np.append(medoids, added.argmin())
            to_medoids = np.insert(to_medoids, -2, lookup(distances, medoids[-1:], everyone), axis=0)
            continue
        costs = added + lost[:k]
        dropped, candidate = np.unravel_index(costs.argmin(), costs.shape)
        if costs[dropped, candidate] >= near.sum() * (1 - 1e-12):
            return medoids
        medoids[dropped] = candidate
        to_medoids[dropped] = lookup(distances, medoids[[dropped]], everyone)


def clara(distances: Floats, k: int, samples: int, progress: Progress) -> Ints:
    """The best medoids that PAM finds in `samples` samples, each holding the best medoids so far."""
    everyone, rng = np.arange(side_of(distances)), np.random.default_rng(0)
    size = 200 + 2 * k
    if size >= len(everyone):
        return pam(distances, k, progress)
    best, least = np.empty(0, np.int64), np.inf
    for done in range(samples):
        progress.update(done / samples)
        kept = np.union1d(best, rng.choice(everyone, size, replace=False))
        medoids = kept[pam(restrict(distances, kept), k, progress.quiet())]
        cost = lookup(distances, medoids, everyone).min(axis=0).sum()
        if cost < least:
            best, least = medoids, cost
    return best


def nearest(distances: Floats, medoids: Ints) -> Ints:
    """For each object, the place of its medoid, from 1. A medoid that has a duplicate keeps itself."""
    labels = lookup(distances, medoids, np.arange(side_of(distances))).argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))
    return np.asarray(labels + 1)
