"""Coordinates for objects that may have only distances."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING, TIE

DIMENSIONS = 10
"""The most that scaling keeps. It also keeps no more than one for every four objects."""
OWN_DIMENSIONS = 500
"""The most for which the objects' own values serve as coordinates."""
LANDMARKS = 1000
"""Scaling is exact up to this many objects. Past it, the others are placed by their distances to these."""
_OUTPOSTS = 30


@dataclass(frozen=True, eq=False)
class Embedding:
    coordinates: Floats
    """A row for each object."""
    note: str
    """One sentence on what the coordinates are."""


def embed(distances: Distances, progress: Progress, points: Floats | None = None) -> Embedding:
    """`points` if they are of full rank, else classical scaling. Give them only for Euclidean distances."""
    if points is not None and _full_rank(points):
        return Embedding(points, "Where coordinates are needed, they are the prepared values themselves.")
    n = distances.n
    coordinates, share = _scale(distances, min(DIMENSIONS, max(1, n // 4)), progress)
    d = coordinates.shape[1]
    landmarks = f" from {LANDMARKS:,} landmark series" if n > LANDMARKS else ""
    return Embedding(
        coordinates,
        f"Where coordinates are needed, they are a classical scaling of the distances{landmarks}, in {d} "
        f"{'dimension that holds' if d == 1 else 'dimensions that hold'} {share:.0%} of the variation.",
    )


def plane(distances: Distances, progress: Progress) -> tuple[Floats, float]:
    """Classical scaling in two dimensions, and the share of the variation that they show."""
    coordinates, share = _scale(distances, 2, progress)
    return np.pad(coordinates, ((0, 0), (0, 2 - coordinates.shape[1]))), share


def _full_rank(points: Floats) -> bool:
    n, d = points.shape
    if d > min(n - 1, OWN_DIMENSIONS):
        return False
    if (np.ptp(points, axis=0) <= ROUNDING * np.abs(points).max(axis=0)).any():
        return False
    return bool(np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(points, rowvar=False)))[0] > TIE)


def _scale(distances: Distances, most: int, progress: Progress) -> tuple[Floats, float]:
    """One to `most` coordinates, and their share of the positive eigenvalues."""
    progress.stage("Placing the series in space")
    n = distances.n
    landmarks = _landmarks(distances)
    squares = distances.block(landmarks, landmarks) ** 2
    if not squares.any():
        return np.zeros((n, 1)), 1.0
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    values = values[::-1]
    vectors = vectors[:, ::-1]
    d = min(most, int((values > TIE * values[0]).sum()))
    axes = (vectors[:, :d] - vectors[:, :d].mean(axis=0)) / (2 * np.sqrt(values[:d]))

    def place(rows: Ints) -> Floats:
        return np.asarray((means - distances.block(rows, landmarks) ** 2) @ axes)

    coordinates = np.concatenate(progress.map(place, np.array_split(np.arange(n), n // 100 + 1)))
    coordinates -= coordinates.mean(axis=0)
    coordinates *= np.sign(coordinates[np.abs(coordinates).argmax(axis=0), np.arange(d)])
    return coordinates, min(1.0, float(values[:d].sum() / values[values > 0].sum()))


def _landmarks(distances: Distances) -> Ints:
    """A random sample, with a few objects far from each other so that no small distant group is missed."""
    everyone = np.arange(distances.n)
    if len(everyone) <= LANDMARKS:
        return everyone
    priority = np.random.default_rng(0).random(len(everyone))
    nearest = np.full(len(everyone), np.inf)
    for _ in range(_OUTPOSTS):
        farthest = nearest.argmax(axis=0, keepdims=True)
        priority[farthest] = -1
        nearest = np.minimum(nearest, distances.block(farthest, everyone)[0])
    return np.sort(np.argsort(priority)[:LANDMARKS])
