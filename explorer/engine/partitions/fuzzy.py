"""FANNY: every object belongs to every cluster to some degree."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress

EXPONENTS = (2.0, 1.5, 1.25, 1.1, 1.05, 1.02)
_ROUNDS = 200


def fanny(distances: Distances, start: Ints, exponent: float, progress: Progress) -> Floats:
    """Memberships, a row for each object, improved from the labels `start`.

    Too high an exponent melts clusters into each other, above all for long series.
    With `exponent` 0, the first of `EXPONENTS` that keeps them well apart is used.
    """
    from scipy.spatial.distance import squareform

    square = squareform(distances.condensed())
    margin = 0.02 / start.max() if exponent else 0.25
    for trial in (exponent,) if exponent else EXPONENTS:
        memberships = _settle(square, np.eye(start.max())[start - 1], trial, margin, progress)
        if _distinct(memberships, margin):
            return memberships
    advice = "Lower its fuzziness, or set it to automatic" if exponent else "Choose fewer clusters, or PAM"
    raise InputError(f"FANNY cannot keep {start.max()} clusters apart in this data. {advice}.")


def _settle(
    square: Floats, memberships: Floats, exponent: float, margin: float, progress: Progress
) -> Floats:
    """Go to where the gradient of Σ_v Σ_ij w_iv w_jv d_ij / (2 Σ_j w_jv), with w = u^exponent, vanishes."""
    for done in range(_ROUNDS):
        progress.update(done / _ROUNDS)
        weights = memberships**exponent + 1e-100
        weights /= weights.sum(axis=0)
        means = (weights.T @ square).T
        costs = np.maximum(means - (weights * means).sum(axis=0) / 2, 1e-100)
        previous = memberships
        memberships = (costs.min(axis=1, keepdims=True) / costs) ** (1 / (exponent - 1))
        memberships /= memberships.sum(axis=1, keepdims=True)
        if np.abs(memberships - previous).max() < 1e-6 or not _distinct(memberships, margin):
            break
    return memberships


def _distinct(memberships: Floats, margin: float) -> bool:
    """For any two clusters, some object's memberships of them differ by more than `margin`."""
    from scipy.spatial.distance import pdist

    return bool((pdist(memberships.T, "chebyshev") > margin).all())
