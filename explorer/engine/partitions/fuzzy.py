"""FANNY: every object belongs to every cluster to some degree."""

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.progress import Progress

EXPONENTS = (2.0, 1.5, 1.25, 1.1, 1.05, 1.02)
_ROUNDS = 500


def fanny(distances: Floats, start: Ints, exponent: float, progress: Progress) -> Floats:
    """Memberships, a row for each object, improved from the labels `start`.

    Too high an exponent melts clusters into each other, above all for long series.
    With `exponent` 0, the first of `EXPONENTS` that keeps them apart is used.
    """
    from scipy.spatial.distance import squareform

    square = squareform(distances)
    for trial in (exponent,) if exponent else EXPONENTS:
        memberships = _settle(square, np.eye(start.max())[start - 1], trial, progress)
        if _distinct(memberships):
            return memberships
    advice = "Lower its fuzziness, or set it to automatic" if exponent else "Choose fewer clusters, or PAM"
    raise InputError(f"FANNY cannot keep {start.max()} clusters apart in this data. {advice}.")


def _settle(square: Floats, memberships: Floats, exponent: float, progress: Progress) -> Floats:
    """Go to where the gradient of Σ_v Σ_ij w_iv w_jv d_ij / (2 Σ_j w_jv), with w = u^exponent, vanishes."""
    for done in range(_ROUNDS):
        progress.update(done / _ROUNDS)
        weights = memberships**exponent + 1e-100
        weights /= weights.sum(axis=0)
        means = square @ weights
        costs = np.maximum(means - (weights * means).sum(axis=0) / 2, 1e-100)
        previous, memberships = (
            memberships,
            (costs.min(axis=1, keepdims=True) / costs) ** (1 / (exponent - 1)),
        )
        memberships /= memberships.sum(axis=1, keepdims=True)
        if np.abs(memberships - previous).max() < 1e-7 or not _distinct(memberships):
            break
    return memberships


def _distinct(memberships: Floats) -> bool:
    """No two clusters have nearly the same memberships."""
    from scipy.spatial.distance import pdist

    return bool((pdist(memberships.T, "chebyshev") > 0.02 / memberships.shape[1]).all())
