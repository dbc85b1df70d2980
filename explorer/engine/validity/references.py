"""Reference sets: data like the user's that has no groups."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.tolerance import TIE
from explorer.engine.data.prepare.blocks import Transform

FITTING_ROUNDS = 5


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
        self._axes = axes[kept] * np.sign(axes[kept] @ np.sin(np.arange(1, table.shape[1] + 1)))[:, None]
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
        for _ in range(FITTING_ROUNDS):
            table = self.draw(random).reshape(self._shape[0], -1)
            found = np.linalg.norm((table - table.mean(axis=0)) @ self._axes.T, axis=0)
            self._spreads = self._spreads * wanted / found


def coordinates(square: Floats) -> Floats:
    """Classical scaling, in every dimension that outweighs what is not Euclidean in the distances."""
    squares = (square / square.max()) ** 2
    means = squares.mean(axis=0)
    values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
    kept = values >= min(max(-values[0], TIE * values[-1]), values[-1])
    return np.asarray(vectors[:, kept] * np.sqrt(values[kept]))
