"""DBSCAN straight from condensed distances.

scikit-learn's holds every neighbourhood at once, which for tight groups is larger than the distances.
"""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.validity.picking import Abstain, knee


@kernel()
def _keep_nearest(distances: Floats, first: int, last: int, nearest: Floats, reach: Floats) -> None:
    """Row i of `nearest` keeps the smallest distances seen from object i, and `reach[i]` their largest."""
    n = len(reach)
    at = 0
    for i in range(first, last):
        for j in range(i + 1, n):
            d = distances[at]
            at += 1
            for end in (i, j):
                if d < reach[end]:
                    nearest[end, nearest[end].argmax()] = d
                    reach[end] = nearest[end].max()


def dbscan(distances: Distances, radius: float, least: int, progress: Progress) -> Ints:
    """A core object has `least` objects, itself included, within `radius`. Noise is labelled 0.

    With `radius` 0, the radius is at the knee of the sorted distances that would make each object a core.
    """
    n = distances.n
    nearest = np.full((n, min(least, n) - 1), np.inf)
    reach = np.full(n, np.inf)
    for rows in pieces(n, n, progress):
        progress.update(rows.start / n / 2)
        _keep_nearest(distances.to_later(rows), rows.start, rows.stop, nearest, reach)
    radius = (radius or _natural_radius(reach)) * (1 + TIE)
    core = (reach <= radius) & (least <= n)
    labels = np.zeros(n, np.int64)
    free = np.arange(n)
    while core[free].any():
        frontier = free[core[free]][:1]
        number = labels.max() + 1
        while len(frontier):
            progress.update(1 - len(free) / n / 2)
            reached = (distances.block(frontier[:32], free) <= radius).any(axis=0)
            joining = free[reached]
            free = free[~reached]
            labels[joining] = number
            frontier = np.append(frontier[32:], joining[core[joining]])
    return labels


def _natural_radius(reach: Floats) -> float:
    falling = np.sort(reach)[::-1]
    try:
        return float(falling[knee(falling)])
    except Abstain:
        return float(falling[0])
