"""Every flat method, in the order of the menu."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.params import Choice, Keywords, Number, Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, find, registry
from explorer.engine.partitions import centres, density, fuzzy, medoids
from explorer.engine.validity.embedding import DIMENSIONS, embed
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.statistics import K_LIMIT


@dataclass(frozen=True)
class FlatInput:
    evidence: Evidence
    values: Values
    cut_labels: Ints
    k: int
    progress: Progress

    @property
    def distances(self) -> Distances:
        return self.evidence.distances

    @property
    def coordinates(self) -> Floats:
        """The objects' own where the distances are Euclidean: k-means does not need them of full rank."""
        points = self.evidence.points
        return self.evidence.embedding(self.progress.quiet()).coordinates if points is None else points


@dataclass(frozen=True, kw_only=True)
class FlatMethod(Method):
    run: Callable[[FlatInput], Ints]
    takes_k: bool = True
    most_series: int | None = None


def _pam(given: FlatInput) -> Ints:
    return medoids.nearest(given.distances, medoids.pam(given.distances, given.k, given.progress))


def _clara(given: FlatInput) -> Ints:
    found = medoids.clara(given.distances, given.k, given.values["samples"], given.progress)
    return medoids.nearest(given.distances, found)


def _fanny(given: FlatInput) -> Ints:
    fuzziness = given.values["fuzziness"]
    if 0 < fuzziness <= 1:
        raise InputError(f"Fuzziness must be above 1, or 0 for automatic, not {fuzziness:g}.")
    require_memory(2 * given.distances.nbytes, "FANNY", "Choose PAM or CLARA.")
    return np.asarray(fuzzy.fanny(given.distances, _pam(given), fuzziness, given.progress).argmax(axis=1) + 1)


def _gmm(given: FlatInput) -> Ints:
    points = given.evidence.embedding(given.progress.quiet()).coordinates
    if points.shape[1] > DIMENSIONS:
        points = embed(given.distances, given.progress.quiet()).coordinates
    return centres.mixture(points, given.k, given.values["shape"], given.progress)


FLAT_METHODS = registry(
    FlatMethod(
        key="pam",
        label="PAM (k-medoids)",
        summary="Picks k real series as centres, so that the others are as near to them as can be.",
        run=_pam,
        most_series=20_000,
    ),
    FlatMethod(
        key="clara",
        label="CLARA",
        summary="Runs PAM on samples and keeps the best result, which is quick on large data.",
        params=(
            Number(
                "samples", "Samples", "How many samples are tried.", default=20, low=1, high=1000, whole=True
            ),
        ),
        run=_clara,
    ),
    FlatMethod(
        key="fanny",
        label="FANNY (fuzzy)",
        summary="Shares each series among the clusters, then puts it where its share is largest.",
        params=(
            Number(
                "fuzziness",
                "Fuzziness",
                "The membership exponent. Just above 1, each series is almost wholly in one cluster.",
                default=0,
                low=0,
                high=3,
                zero_means="automatic",
            ),
        ),
        run=_fanny,
        most_series=5000,
    ),
    FlatMethod(
        key="kmeans",
        label="k-means",
        summary="Finds k round clusters about their means.",
        run=lambda given: centres.kmeans(given.coordinates, given.k, given.progress),
    ),
    FlatMethod(
        key="hkmeans",
        label="Hierarchical k-means",
        summary="Starts k-means from the cut, to show which series the tree placed badly.",
        run=lambda given: centres.kmeans_from(given.coordinates, given.cut_labels, given.progress),
    ),
    FlatMethod(
        key="dbscan",
        label="DBSCAN",
        summary="Finds dense groups of any shape and number, and leaves the rest as noise.",
        params=(
            Number(
                "radius",
                "Radius",
                "Series this near are neighbours.",
                default=0,
                low=0,
                high=1e15,
                zero_means="automatic",
            ),
            Number(
                "neighbours",
                "Neighbours",
                "A series with this many within the radius, itself included, is in a dense group.",
                default=5,
                low=2,
                high=100,
                whole=True,
            ),
        ),
        run=lambda given: density.dbscan(
            given.distances, given.values["radius"], given.values["neighbours"], given.progress
        ),
        takes_k=False,
    ),
    FlatMethod(
        key="gmm",
        label="Gaussian mixture",
        summary="Fits k bell-shaped clouds, which may differ in size and shape.",
        params=(
            Choice(
                "shape",
                "Shape",
                "The shapes the clouds may take.",
                default="auto",
                options={"auto": "By BIC", **centres.SHAPES},
            ),
        ),
        run=_gmm,
    ),
)


def flat_labels(
    method: str, values: Keywords, evidence: Evidence, cut_labels: Ints, progress: Progress
) -> Ints:
    """A label from 1 for each leaf, and 0 for noise. k is the number of clusters in `cut_labels`."""
    entry = find(FLAT_METHODS, method, "method")
    n = len(cut_labels)
    k = len(np.unique(cut_labels[cut_labels > 0]))
    if entry.most_series and n > entry.most_series:
        raise InputError(
            f"{entry.label} takes at most {entry.most_series:,} series, and there are {n:,}. Choose CLARA."
        )
    if entry.takes_k and not 1 <= k <= K_LIMIT:
        raise InputError(f"{entry.label} takes 1 to {K_LIMIT} clusters, and the cut has {k:,}. Move the cut.")
    progress.stage(entry.label)
    labels = entry.run(FlatInput(evidence, entry.values(values), cut_labels, k, progress))
    return np.searchsorted(np.union1d(labels, [0]), labels)
