"""Silhouettes, the 30 indices, stability and the flat methods. NbClust runs if `Rscript` can load it."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_score

from benchmarks.harness import Row, timed, walks
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import DistanceMatrix, Distances
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES, build_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.partitions import FLAT_METHODS, flat_labels
from explorer.engine.validity import INDICES
from explorer.engine.validity.agreement import adjusted_rand
from explorer.engine.validity.embedding import plane
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.silhouette import NodeSums

NBCLUST = """
x <- as.matrix(read.table("points.txt"))
pdf(NULL)
seconds <- system.time(
  found <- NbClust::NbClust(x, min.nc = 2, max.nc = 15, method = "ward.D2", index = "alllong")
)[["elapsed"]]
write.table(cbind(seconds, found$All.index[, c("CH", "Gamma", "Dunn", "KL")]), "out.txt",
            row.names = FALSE, col.names = FALSE)
"""


def ward(distances: Distances, progress: Progress) -> Tree:
    return build_tree(distances, LINKAGES["ward"], {}, progress)


def evidence_for(points: Floats) -> Evidence:
    distances = DistanceMatrix(pdist(points))
    tree = ward(distances, Progress(1))
    return Evidence(tree, distances, NodeSums(tree, distances, Progress(1)), points, ward)


def clouds(n: int) -> Floats:
    rng = np.random.default_rng(0)
    return rng.normal(0, 3, (4, 8))[np.arange(n) % 4] + rng.normal(size=(n, 8))


def cut(evidence: Evidence, k: int) -> Ints:
    return evidence.tree.labels(evidence.tree.nodes_at(k))


def silhouette_curve() -> Row:
    evidence = evidence_for(walks(5000, 32))
    square, cuts = squareform(evidence.distances), [cut(evidence, k) for k in range(2, 101)]
    ours, curve = timed(
        lambda: NodeSums(evidence.tree, evidence.distances, Progress(1)).curve(Progress(1), 100)
    )
    theirs, expected = timed(lambda: [silhouette_score(square, each, metric="precomputed") for each in cuts])
    np.testing.assert_allclose(curve[2:], expected)
    return Row("Silhouettes for k = 2 to 100, 5,000 series", ours, "scikit-learn", theirs, 20)


def battery() -> Row:
    points, work = clouds(200), "Tree and 30 indices for k = 2 to 15, 200 × 8"
    ours, table = timed(lambda: evidence_for(points).table(15, Progress(1)))
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", "library(NbClust)"], capture_output=True).returncode:
        return Row(f"{work} (no peer: Rscript with NbClust is not on PATH)", ours)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "points.txt"), points)
        subprocess.run([rscript, "-"], input=NBCLUST.encode(), cwd=folder, check=True, capture_output=True)
        found = np.loadtxt(Path(folder, "out.txt"))
    np.testing.assert_allclose(table[["CH", "Gamma", "Dunn", "KL"]], found[:, 1:], atol=1e-4)
    return Row(work, ours, "NbClust", found[0, 0], 100)


def indices(evidence: Evidence, what: str, goal: float | None = None) -> Iterator[Row]:
    def all_but_the_gap() -> Evidence:
        fresh = replace(evidence)
        next(s for s in fresh.assess(15, Progress(1)) if len(s.readings) == len(INDICES) - 1)
        return fresh

    seconds, known = timed(all_but_the_gap)
    yield Row(f"29 indices for k = 2 to 15, {what}", seconds, goal=goal)
    yield Row(f"Gap statistic, {what}", timed(lambda: known.pick("gap", Progress(1)), 0)[0])


def large(evidence: Evidence) -> Iterator[Row]:
    labels, other = cut(evidence, 8), cut(evidence, 12)
    yield from indices(evidence, "10,000 series")
    yield Row("Map coordinates, 10,000 series", timed(lambda: plane(evidence.distances, Progress(1)))[0])
    yield Row("Stability, 10,000 series", timed(lambda: replace(evidence).stability(labels, Progress(1)))[0])
    evidence.stability(labels, Progress(1))
    yield Row("Stability again for a new cut", timed(lambda: evidence.stability(other, Progress(1)))[0])
    ours, found = timed(lambda: adjusted_rand(labels, other))
    theirs, expected = timed(lambda: adjusted_rand_score(labels, other))
    np.testing.assert_allclose(found, expected)
    yield Row("Adjusted Rand index, 10,000 series", ours, "scikit-learn", theirs, 1)


def flat(evidence: Evidence) -> Iterator[Row]:
    for key, method in FLAT_METHODS.items():
        seconds, _ = timed(lambda key=key: flat_labels(key, {}, evidence, cut(evidence, 8), Progress(1)), 0.3)
        yield Row(f"{method.label}, {evidence.tree.n:,} series cut into 8", seconds)


def run() -> Iterator[Row]:
    from threadpoolctl import threadpool_limits

    small = evidence_for(clouds(40))
    small.table(5, Progress(1))
    list(flat(small))
    with threadpool_limits(1):
        yield silhouette_curve()
        yield battery()
        yield from indices(evidence_for(clouds(2000)), "2,000 × 8", 5)
        yield from indices(evidence_for(walks(2000, 128)), "2,000 series of 128", 5)
        yield from indices(evidence_for(clouds(2000).round()), "2,000 × 8 with tied distances", 5)
        yield from large(evidence_for(walks(10_000, 32)))
        yield from flat(evidence_for(walks(3000, 64)))
