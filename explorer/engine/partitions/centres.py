"""The methods that need coordinates: k-means and Gaussian mixtures, by scikit-learn.

Each fit advances a few rounds at a time, so that it can be cancelled.
"""

import warnings
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE

SHAPES = {"spherical": "Round", "diag": "Along the axes", "tied": "One shape for all", "full": "Any shape"}
_STARTS = 10
_STRIDES = 30
_STRIDE = 10


def kmeans(points: Floats, k: int, progress: Progress) -> Ints:
    """The best of several k-means++ starts."""
    from sklearn.cluster import kmeans_plusplus

    points = points - points.mean(axis=0)
    fits = []
    for seed in range(_STARTS):
        progress.update(seed / _STARTS)
        fits.append(_settle(points, kmeans_plusplus(points, k, random_state=seed)[0], progress))
    least = min(fit.inertia_ for fit in fits)
    return next(np.asarray(fit.labels_ + 1) for fit in fits if fit.inertia_ <= least * (1 + TIE))


def kmeans_from(points: Floats, start: Ints, progress: Progress) -> Ints:
    """k-means started from the centres of the clusters `start`."""
    centres = np.array([points[start == label].mean(axis=0) for label in np.unique(start[start > 0])])
    return np.asarray(_settle(points, centres, progress).labels_ + 1)


def _settle(points: Floats, centres: Floats, progress: Progress) -> Any:
    from sklearn.cluster import KMeans

    for _ in range(_STRIDES):
        progress.check()
        fit = _fitted(KMeans(len(centres), init=centres, max_iter=_STRIDE, tol=0), points)
        if fit.n_iter_ < _STRIDE:
            break
        centres = fit.cluster_centers_
    return fit


def mixture(points: Floats, k: int, shape: str, progress: Progress) -> Ints:
    """The fit with the best BIC, over three starts and, with `shape` "auto", over all `SHAPES`."""
    from sklearn.mixture import GaussianMixture

    points = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1)
    trials = list(product(SHAPES if shape == "auto" else [shape], range(3)))
    models: list[Any] = []
    for covariance, seed in trials:
        model = GaussianMixture(
            k, covariance_type=covariance, max_iter=_STRIDE, warm_start=True, random_state=seed
        )
        for _ in range(_STRIDES):
            progress.update(len(models) / len(trials))
            if _fitted(model, points).converged_:
                break
        models.append(model)
    return np.asarray(min(models, key=lambda model: model.bic(points)).predict(points) + 1)


def _fitted(model: Any, points: Floats) -> Any:
    """A few rounds are not meant to converge, and duplicates may leave a cluster empty: neither is news."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), _openmp().limit(limits=1):
        return model.fit(points)


@cache
def _openmp() -> Any:
    """scikit-learn's threads change the order of its sums, and crawl when the cores are busy."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
