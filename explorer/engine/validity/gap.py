"""The gap statistic: how much tighter the clusters are than those of data with no groups."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.distances import DistanceMatrix, Distances
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.geometry import merge_steps, within_squares

Recluster = Callable[[Distances, Progress], Tree]
"""Builds a tree with the user's linkage."""

REFERENCES = 100
GAP_SAMPLE = 1000
"""With more objects than this, a sample of this many is reclustered and stands for the data."""


@dataclass(frozen=True, eq=False)
class Gap:
    """By k, for every k up to the number of objects used."""

    values: Floats
    errors: Floats


def simulate(
    tree: Tree, distances: Distances, points: Floats, recluster: Recluster, progress: Progress
) -> Gap:
    """The reference sets are uniform in the box that holds `points` along their principal axes."""
    from scipy.spatial.distance import pdist

    progress.stage("Simulating data without groups")
    if tree.n > GAP_SAMPLE:
        kept = np.sort(np.random.default_rng(0).choice(tree.n, GAP_SAMPLE, replace=False))
        tree = recluster(distances.subset(kept, progress), progress.quiet())
        points = points[kept]
    centred = points - points.mean(axis=0)
    sides = np.ptp(centred @ np.linalg.eigh(centred.T @ centred).eigenvectors, axis=0)

    def reference(seed: int) -> Floats:
        uniform = np.random.default_rng(seed).random(points.shape) * sides
        return within_squares(
            merge_steps(recluster(DistanceMatrix(pdist(uniform)), progress.quiet(1)), uniform)
        )

    simulated = progress.map(reference, range(1, REFERENCES + 1))
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.log(simulated)
        values = logs.mean(axis=0) - np.log(within_squares(merge_steps(tree, points)))
        return Gap(values, logs.std(axis=0, ddof=1) * np.sqrt(1 + 1 / REFERENCES))
