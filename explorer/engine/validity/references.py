"""Reference sets: data like the user's that has no groups."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.tolerance import TIE, first_least
from explorer.engine.data.prepare.blocks import Transform

FITTING_ROUNDS = 5
FEW = 30
MOST_STRETCH = 1.6
"""With few objects, fitting widens no axis more than this beside the others, or scaling would split the cloud."""


class Cloud:
    """One Gaussian cloud with the mean, the principal axes and the spread of `block`, which has a row an object.

    `scale` is what was last done to each object. It is done to every draw too.
    """

    def __init__(self, block: Floats, scale: Transform | None = None) -> None:
        self._shape = block.shape
        self._scale = scale
        table = block.reshape(len(block), -1)
        self._mean = table.mean(axis=0)
        _, spreads, axes = np.linalg.svd(table - self._mean, full_matrices=False)
        kept = np.flatnonzero(spreads > TIE * spreads[0])[: len(block) - 1]
        self._axes = _signed(axes[kept])
        self._spreads = spreads[kept]
        if scale:
            self._fit(spreads[kept])

    def draw(self, random: np.random.Generator) -> Floats:
        """As many objects as the data has. Before scaling, their covariance is exactly the cloud's."""
        normal = random.normal(size=(len(self._spreads), self._shape[0])).T
        scores, triangle = np.linalg.qr(normal - normal.mean(axis=0))
        scores *= np.sign(np.diag(triangle)) * self._spreads
        block = np.reshape(self._mean + scores @ self._axes, self._shape)
        return self._scale(block) if self._scale else block

    def _fit(self, wanted: Floats) -> None:
        """Scaling evens out the spreads, so they are set to be the data's after it."""
        random = np.random.default_rng(0)
        most = MOST_STRETCH if self._shape[0] < FEW else np.inf
        for _ in range(FITTING_ROUNDS):
            table = self.draw(random).reshape(self._shape[0], -1)
            found = np.linalg.norm((table - table.mean(axis=0)) @ self._axes.T, axis=0)
            stretch = self._spreads / found
            self._spreads = wanted * np.minimum(stretch, most * np.median(stretch))


class Lopsided:
    """One cloud whose every column keeps the data's skew, tails and steps, but has a single peak.

    The columns go together as their ranks do in the data: it is a Gaussian copula.
    """

    def __init__(self, block: Floats, scale: Transform | None = None) -> None:
        from scipy.special import ndtri

        self._shape = block.shape
        self._scale = scale
        table = block.reshape(len(block), -1)
        normal = ndtri((np.arange(len(table)) + 0.5) / len(table))
        self._columns = [_Column(values, normal) for values in table.T]
        self._cloud = Cloud(np.column_stack([column.scores for column in self._columns]))

    def draw(self, random: np.random.Generator) -> Floats:
        scores = self._cloud.draw(random)
        scores /= np.maximum(scores.std(axis=0), TIE)
        columns = [column.at(some) for column, some in zip(self._columns, scores.T, strict=True)]
        block = np.column_stack(columns).reshape(self._shape)
        return self._scale(block) if self._scale else block


class _Column:
    """The values of one column as normal scores, and the way back from scores to values with a single peak."""

    def __init__(self, values: Floats, normal: Floats) -> None:
        order = np.argsort(values)
        ascending = values[order]
        gaps = np.diff(ascending)
        distinct = gaps > TIE * np.abs(values).max()
        levels = np.append(0, np.cumsum(distinct))
        counts = np.bincount(levels)
        self.scores = np.empty(len(values))
        self.scores[order] = (np.bincount(levels, normal) / counts)[levels]
        self._normal = normal
        self._lowest = ascending[0]
        self._step = gaps[distinct].min() if distinct.any() else 0.0
        among_ties = (np.arange(len(values)) - (np.cumsum(counts) - counts)[levels] + 0.5) / counts[levels]
        self._quantiles = _single_peaked(ascending + self._step * (among_ties - 0.5))

    def at(self, scores: Floats) -> Floats:
        """In whole steps, so that counts stay counts."""
        if not self._step:
            return np.full(len(scores), self._lowest)
        steps = (np.interp(scores, self._normal, self._quantiles) - self._lowest) / self._step
        return np.asarray(self._lowest + self._step * np.rint(steps))


def _single_peaked(ascending: Floats) -> Floats:
    """The nearest values whose gaps shrink towards the densest quarter, and grow from there on."""
    from scipy.optimize import isotonic_regression

    quarter = len(ascending) // 4 + 1
    peak = first_least(ascending[quarter:] - ascending[:-quarter]) + quarter // 2
    gaps = np.diff(ascending)
    before = isotonic_regression(gaps[:peak], increasing=False).x
    after = isotonic_regression(gaps[peak:]).x
    return np.asarray(ascending[0] + np.cumsum([0, *before, *after]))


def along_a_line(n: int, random: np.random.Generator) -> Floats:
    """The distances among points that are spread evenly along a line."""
    places = random.random(n)
    return np.abs(places[:, None] - places)


def euclidean(block: Floats) -> Floats:
    """The square table of distances among the rows."""
    from scipy.spatial.distance import pdist, squareform

    return np.asarray(squareform(pdist(block.reshape(len(block), -1))))


def coordinates(square: Floats) -> Floats:
    """Classical scaling, in every dimension that outweighs what is not Euclidean in the distances."""
    squares = (square / square.max()) ** 2
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    kept = values >= min(max(-values[0], TIE * values[-1]), values[-1])
    return np.asarray(_signed(vectors[:, kept].T).T * np.sqrt(values[kept]))


def _signed(axes: Floats) -> Floats:
    """Each row turned one fixed way, since a decomposition may give either."""
    return np.asarray(axes * np.sign(axes @ np.sin(np.arange(1, axes.shape[1] + 1)))[:, None])
