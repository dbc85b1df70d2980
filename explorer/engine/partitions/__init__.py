"""Methods that split the objects without a tree, as a second opinion on the cut."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.partitions import centres, density, fuzzy, medoids
from explorer.engine.progress import Progress, require_memory
from explorer.engine.registry import Choice, Method, Number, Values, find, registry
from explorer.engine.validity.embedding import DIMENSIONS, embed
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.facts import K_LIMIT


@dataclass(frozen=True)
class Task:
    evidence: Evidence
    values: Values
    cut_labels: Ints
    k: int
    progress: Progress

    @property
    def distances(self) -> Floats:
        return self.evidence.distances

    @property
    def coordinates(self) -> Floats:
        """The objects' own where the distances are Euclidean: k-means does not need them of full rank."""
        points = self.evidence.points
        return self.evidence.embedding(self.progress.quiet()).coordinates if points is None else points


@dataclass(frozen=True, kw_only=True)
class FlatMethod(Method):
    run: Callable[[Task], Ints]
    takes_k: bool = True
    most_series: int | None = None


def _pam(task: Task) -> Ints:
    return medoids.nearest(task.distances, medoids.pam(task.distances, task.k, task.progress))


def _clara(task: Task) -> Ints:
    found = medoids.clara(task.distances, task.k, task.values["samples"], task.progress)
    return medoids.nearest(task.distances, found)


def _fanny(task: Task) -> Ints:
    fuzziness = task.values["fuzziness"]
    if 0 < fuzziness <= 1:
        raise InputError(f"Fuzziness must be above 1, or 0 for automatic, not {fuzziness:g}.")
    require_memory(2 * task.distances.nbytes, "FANNY", "Choose PAM or CLARA.")
    return np.asarray(fuzzy.fanny(task.distances, _pam(task), fuzziness, task.progress).argmax(axis=1) + 1)


def _gmm(task: Task) -> Ints:
    points = task.evidence.embedding(task.progress.quiet()).coordinates
    if points.shape[1] > DIMENSIONS:
        points = embed(task.distances, task.progress.quiet()).coordinates
    return centres.mixture(points, task.k, task.values["shape"], task.progress)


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
        params=(Number("samples", "Samples", "How many samples are tried.", 20, 1, 1000, whole=True),),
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
                0,
                0,
                3,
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
        run=lambda task: centres.kmeans(task.coordinates, task.k, task.progress),
    ),
    FlatMethod(
        key="hkmeans",
        label="Hierarchical k-means",
        summary="Starts k-means from the cut, to show which series the tree placed badly.",
        run=lambda task: centres.kmeans_from(task.coordinates, task.cut_labels, task.progress),
    ),
    FlatMethod(
        key="dbscan",
        label="DBSCAN",
        summary="Finds dense groups of any shape and number, and leaves the rest as noise.",
        params=(
            Number(
                "radius", "Radius", "Series this near are neighbours.", 0, 0, 1e15, zero_means="automatic"
            ),
            Number(
                "neighbours",
                "Neighbours",
                "A series with this many within the radius, itself included, is in a dense group.",
                5,
                2,
                100,
                whole=True,
            ),
        ),
        run=lambda task: density.dbscan(
            task.distances, task.values["radius"], task.values["neighbours"], task.progress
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
                "auto",
                {"auto": "By BIC", **centres.SHAPES},
            ),
        ),
        run=_gmm,
    ),
)


def flat_labels(
    method: str, values: Values, evidence: Evidence, cut_labels: Ints, progress: Progress
) -> Ints:
    """A label from 1 for each leaf, and 0 for noise. k is the number of clusters in `cut_labels`."""
    entry = find(FLAT_METHODS, method, "method")
    n, k = len(cut_labels), len(np.unique(cut_labels[cut_labels > 0]))
    if entry.most_series and n > entry.most_series:
        raise InputError(
            f"{entry.label} takes at most {entry.most_series:,} series, and there are {n:,}. Choose CLARA."
        )
    if entry.takes_k and not 1 <= k <= K_LIMIT:
        raise InputError(f"{entry.label} takes 1 to {K_LIMIT} clusters, and the cut has {k:,}. Move the cut.")
    progress.stage(entry.label)
    labels = entry.run(Task(evidence, entry.values(values), cut_labels, k, progress))
    return np.searchsorted(np.union1d(labels, [0]), labels)
