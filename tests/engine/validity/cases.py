"""Evidence on trees that SciPy built, and seeded groups to build them from."""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.silhouette import NodeSums


def evidence_for(points=None, method="ward", distances=None):
    def recluster(distances, progress):
        matrix = linkage(distances.condensed(), method)
        return Tree(matrix[:, :2].astype(np.int64), matrix[:, 2].copy())

    if distances is None:
        points = np.array(points, float).reshape(len(points), -1)
        distances = pdist(points)
    tree = recluster(DistanceMatrix(distances), None)
    return Evidence(
        tree,
        DistanceMatrix(distances),
        NodeSums(tree, DistanceMatrix(distances), Progress()),
        points,
        recluster,
    )


def cut(evidence, k):
    return evidence.tree.labels(evidence.tree.nodes_at(k))


def groups(k, seed=0, size=20, d=8):
    """Round clouds of deviation 1 at random centres at least 15 apart, and their labels."""
    rng = np.random.default_rng(seed)
    centres = rng.uniform(0, 30, (k, d))
    while k > 1 and pdist(centres).min() < 15:
        centres = rng.uniform(0, 30, (k, d))
    labels = np.repeat(np.arange(k), size)
    return centres[labels] + rng.normal(size=(len(labels), d)), labels + 1
