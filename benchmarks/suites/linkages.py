"""Building, ordering, cutting and comparing trees, on one thread."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np
import quitefastmst
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

import explorer
from benchmarks.harness import Row, race, timed, walks
from explorer.engine.core.arrays import Floats, side_of
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy import LINKAGES, build_tree, order_leaves
from explorer.engine.hierarchy.dynamic import dynamic_cut
from explorer.engine.hierarchy.explanation import LeafNames
from explorer.engine.hierarchy.playback import playback_step
from explorer.engine.hierarchy.points import spanning_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics import METRICS
from explorer.engine.metrics.driver import between
from explorer.engine.validity.comparison import compare_trees, cophenetic_correlation, untangle

IN_FASTCLUSTER = ("ward", "average", "complete", "single", "weighted", "centroid", "median")
BY_FORMULA = ("flexible", "versatile", "energy", "min_sum_squares", "min_variance", "min_variance_increase")
BY_MEMBERS = ("minimax", "hausdorff", "medoid", "hacam", "center")

DIANA_IN_R = """
n <- as.integer(commandArgs(TRUE)[2])
d <- structure(readBin(commandArgs(TRUE)[1], "double", n * (n - 1) / 2), Size = n, class = "dist")
invisible(loadNamespace("cluster"))
seconds <- system.time(tree <- cluster::diana(d, keep.diss = FALSE))[["elapsed"]]
cat(format(c(seconds, sort(tree$height)), digits = 15))
"""


def tree_of(distances: Floats, key: str, points: Floats | None = None, merge_ties: bool = False) -> Tree:
    return build_tree(
        DistanceMatrix(distances),
        LINKAGES[key],
        LINKAGES[key].values({}),
        Progress(1),
        merge_ties=merge_ties,
        series=None if points is None else Series.of(points),
        measure=lambda a, b: cdist(a.block[:, :, 0], b.block[:, :, 0]),
    )


def line(n: int) -> Floats:
    """Shuffled points with ever wider gaps, which single linkage joins one at a time."""
    return np.random.default_rng(0).permutation(n)[:, None] ** 1.5


def star(n: int) -> Floats:
    """Noise of many strengths, which most linkages join one at a time."""
    random = np.random.default_rng(0)
    return random.normal(size=(n, 32)) * random.lognormal(size=(n, 1))


def beside_fastcluster(distances: Floats, key: str, data: str, goal: float = 2) -> Row:
    ours, tree = timed(lambda: tree_of(distances, key))
    theirs, matrix = timed(lambda: fastcluster.linkage(distances, key))
    np.testing.assert_allclose(tree.heights, matrix[:, 2], rtol=1e-8)
    return Row(f"Linkage {key}, {tree.n:,} {data}", ours, "fastcluster", theirs, goal)


def from_points() -> Iterator[Row]:
    """`explorer.cluster`, with its reading and its order of the leaves. Neither side makes a matrix."""

    def heights(points: Floats, key: str) -> Floats:
        return explorer.cluster(points, "euclidean", key, normalize="none", threads=1).tree.heights

    def by_fastcluster(points: Floats, key: str) -> Floats:
        return fastcluster.linkage_vector(points, key)[:, 2]

    plane, space = (np.random.default_rng(0).normal(size=(10_000, axes)) for axes in (2, 3))
    for key, points, goal in (
        ("ward", plane, 1),
        ("ward", space, 1),
        ("ward", walks(10_000, 24), 2),
        ("centroid", plane, 1),
        ("single", plane, 2),
        ("single", space, 2),
    ):
        work = f"Array to {key} tree, 10,000 × {points.shape[1]}"
        peers = {"fastcluster.linkage_vector": partial(by_fastcluster, points, key)}
        yield race(work, partial(heights, points, key), peers, goal)
    quitefastmst.omp_set_num_threads(1)
    peers = {"quitefastmst": lambda: quitefastmst.mst_euclid(plane)[0]}
    yield race("Spanning tree, 10,000 × 2", lambda: spanning_tree(plane, Progress(1)).heights, peers, 1)


def diana_beside_r(distances: Floats) -> Row:
    ours, tree = timed(lambda: tree_of(distances, "diana"))
    work = f"DIANA, {tree.n:,} walks"
    if shutil.which("Rscript") is None:
        print("Rscript is not on the PATH, so DIANA runs without its peer.", file=sys.stderr)
        return Row(f"{work} (no Rscript)", ours)
    with tempfile.TemporaryDirectory() as folder:
        distances.tofile(file := Path(folder) / "distances")
        (script := Path(folder) / "diana.R").write_text(DIANA_IN_R)
        theirs, *heights = map(float, subprocess.check_output(["Rscript", script, file, str(tree.n)]).split())
    np.testing.assert_allclose(tree.heights, heights, rtol=1e-8)
    return Row(work, ours, "R cluster::diana", theirs, 10)


def centres_under_dtw(points: Floats) -> Row:
    series, progress = Series.of(points), Progress(1)
    measure = partial(
        between, metric=METRICS["dtw"], values=METRICS["dtw"].values({}), progress=progress.quiet()
    )
    distances = squareform(measure(series, series), checks=False)
    seconds, _ = timed(
        lambda: build_tree(
            DistanceMatrix(distances), LINKAGES["center"], {}, progress, series=series, measure=measure
        )
    )
    return Row(f"Linkage center under DTW, {len(points):,} walks", seconds, goal=5)


def uses_of_a_tree(distances: Floats) -> Iterator[Row]:
    n, progress = side_of(distances), Progress(1)
    tree, other, names = tree_of(distances, "average"), tree_of(distances, "ward"), list(map(str, range(n)))
    uses = {
        "Default leaf order": lambda: order_leaves(tree, DistanceMatrix(distances), "similar", progress),
        "Cophenetic correlation": lambda: cophenetic_correlation(tree, DistanceMatrix(distances), progress),
        "Dynamic cut": lambda: dynamic_cut(tree, DistanceMatrix(distances), progress, min_size=20, depth=2),
        "Comparing two trees": lambda: compare_trees(tree, other, progress),
        "Untangling two trees": lambda: untangle(tree, other, progress),
        "Playback of the last merge": lambda: playback_step(
            tree,
            DistanceMatrix(distances),
            LINKAGES["average"],
            {},
            LeafNames(names, np.arange(n)),
            n - 1,
            progress,
        ),
    }
    for work, use in uses.items():
        use()
        yield Row(f"{work}, {n:,} walks", timed(use, 0.3)[0], goal=1)


def optimal_order(distances: Floats) -> Row:
    tree = tree_of(distances, "ward")
    ours, ordered = timed(lambda: order_leaves(tree, DistanceMatrix(distances), "optimal", Progress(1)))
    theirs, matrix = timed(lambda: hierarchy.optimal_leaf_ordering(tree.linkage_matrix, distances))
    square = squareform(distances)
    found, scipys = (
        square[order[:-1], order[1:]].sum() for order in (ordered.order, hierarchy.leaves_list(matrix))
    )
    assert found <= scipys * (1 + 1e-12)  # SciPy's order is not always the best.
    return Row(f"Optimal leaf order, {tree.n:,} walks", ours, "SciPy", theirs, 1)


def run() -> Iterator[Row]:
    few = walks(200, 32)
    small = pdist(few)
    for key in LINKAGES:
        tree_of(small, key, few)
    order_leaves(tree_of(small, "ward"), DistanceMatrix(small), "optimal", Progress(1))
    yield Row("Linkage ward, 200 walks", timed(lambda: tree_of(small, "ward"))[0], goal=0.001)

    for data, points in (("walks", walks(2000, 128)), ("in a star", star(2000))):
        distances = pdist(points)
        for key in BY_MEMBERS:
            yield Row(
                f"Linkage {key}, 2,000 {data}",
                timed(partial(tree_of, distances, key, points), 0.3)[0],
                goal=3,
            )
    yield Row("DIANA, 2,000 in a star", timed(partial(tree_of, distances, "diana"))[0], goal=1)
    yield centres_under_dtw(walks(2000, 128))
    yield diana_beside_r(pdist(walks(2000, 128)))
    yield optimal_order(pdist(walks(1000, 32)))

    yield from from_points()

    distances = pdist(walks(10_000, 32))
    for key in IN_FASTCLUSTER:
        yield (row := beside_fastcluster(distances, key, "walks"))
        if key == "average":
            nearest_peer = row.theirs
    for key in BY_FORMULA:  # fastcluster lacks these, so their results are checked by the tests alone.
        ours, _ = timed(partial(tree_of, distances, key))
        yield Row(f"Linkage {key}, 10,000 walks", ours, "fastcluster's average", nearest_peer, 2)
    yield from uses_of_a_tree(distances)
    np.round(distances, 1, out=distances)
    yield Row(
        "Ties at once, average, 10,000 rounded", timed(partial(tree_of, distances, "average", None, True))[0]
    )

    for data, points in (("on a line", line(10_000)), ("in a star", star(10_000))):
        distances = pdist(points)
        for key in ("ward", "average", "single", "centroid"):
            yield beside_fastcluster(distances, key, data)
    yield beside_fastcluster(pdist(walks(20_000, 16)), "ward", "walks")
