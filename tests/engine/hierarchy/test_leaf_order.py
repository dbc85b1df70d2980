from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.hierarchy import LEAF_ORDERS, order_leaves
from explorer.engine.hierarchy.tree import Tree
from tests.engine.hierarchy.definitions import build, sample


def path_length(order, points):
    return squareform(pdist(points))[order[:-1], order[1:]].sum()


@pytest.mark.parametrize("key", LEAF_ORDERS)
@pytest.mark.parametrize("linkage", ["ward", "single", "diana"])
def test_points_on_a_line_appear_sorted(key, linkage):
    for line in (np.array([0.0, 11, 1, 10]), np.array([3.0, 1]), np.random.default_rng(0).random(200)):
        order = order_leaves(
            build(line, linkage), DistanceMatrix(pdist(line[:, None])), key, Progress()
        ).order
        assert line[order].tolist() in (sorted(line), sorted(line, reverse=True))


def test_a_chain_of_ties_appears_sorted():
    line = np.random.default_rng(0).permutation(30).astype(float)
    tree = order_leaves(
        build(line, "single", merge_ties=True), DistanceMatrix(pdist(line[:, None])), "similar", Progress()
    )
    assert (np.abs(np.diff(line[tree.order])) == 1).all()


@pytest.mark.parametrize("kind", ["plain", "ties", "star"])
@pytest.mark.parametrize("n", range(3, 10))
def test_the_optimal_order_beats_every_flip(kind, n):
    for linkage in ("ward", "single"):
        points = sample(kind, n, n)
        tree = build(points, linkage)
        orders = (tree.flipped(np.array(flips)).order for flips in product([False, True], repeat=n - 1))
        found = order_leaves(tree, DistanceMatrix(pdist(points)), "optimal", Progress()).order
        assert path_length(found, points) == pytest.approx(
            min(path_length(order, points) for order in orders)
        )


def test_the_optimal_order_is_the_same_in_small_pieces_and_no_worse_than_scipys(monkeypatch):
    points = sample("plain", 150, 1)
    tree, distances = build(points, "ward"), pdist(points)
    whole = order_leaves(tree, DistanceMatrix(distances), "optimal", Progress()).order
    scipys = hierarchy.leaves_list(hierarchy.optimal_leaf_ordering(tree.linkage_matrix, distances))
    assert path_length(whole, points) <= path_length(scipys, points) + 1e-9
    monkeypatch.setattr("explorer.engine.hierarchy.pairs.PIECE", 500)
    assert (
        order_leaves(tree, DistanceMatrix(distances), "optimal", Progress()).order.tolist() == whole.tolist()
    )


@pytest.mark.parametrize("key", LEAF_ORDERS)
def test_reordering_keeps_clusters_and_tie_groups(key):
    points = sample("ties", 40, 2)
    tree = build(points, "average", merge_ties=True)
    ordered = order_leaves(tree, DistanceMatrix(pdist(points)), key, Progress())
    assert ordered.order.tolist() != tree.order.tolist()
    assert np.array_equal(np.sort(ordered.children), tree.children)
    for name in ("heights", "groups", "ranges"):
        assert np.array_equal(getattr(ordered, name), getattr(tree, name))


@pytest.mark.parametrize("key", LEAF_ORDERS)
def test_reordering_can_be_cancelled(key):
    points, progress = sample("plain", 10, 0), Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        order_leaves(build(points, "ward"), DistanceMatrix(pdist(points)), key, progress)


def test_the_optimal_order_has_a_limit():
    tree = Tree(np.zeros((10_000, 2), np.int64), np.zeros(10_000))
    with pytest.raises(InputError, match="limited to 10,000 series, and there are 10,001"):
        order_leaves(tree, DistanceMatrix(np.zeros(1)), "optimal", Progress())
