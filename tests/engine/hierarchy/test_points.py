import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.hierarchy import LINKAGES
from tests.engine.hierarchy.definitions import Plain, build, sample

every_linkage = pytest.mark.parametrize("key", [key for key, each in LINKAGES.items() if each.from_points])


def tree_of(points, key, threads=1):
    return LINKAGES[key].from_points(np.asarray(points, float), Progress(threads))


@every_linkage
@pytest.mark.parametrize("shape", [(2, 1), (700, 1), (900, 2), (500, 11)], ids=str)
def test_the_tree_is_that_of_the_matrix(key, shape):
    points = 1e6 + np.random.default_rng(0).standard_t(3, shape)
    expected = build(points, key).linkage_matrix
    np.testing.assert_allclose(tree_of(points, key, threads=2).linkage_matrix, expected, rtol=1e-8)


@every_linkage
@pytest.mark.parametrize("kind", ["ties", "duplicates", "star"])
def test_every_merge_joins_a_closest_pair(key, kind):
    points = sample(kind, 30, 1)
    tree = tree_of(points, key)
    plain = Plain(points, key)
    for node, pair in enumerate(tree.children.tolist(), tree.n):
        apart = plain.table()
        assert tree.node_heights[node] == pytest.approx(apart[tuple(pair)], abs=1e-7)
        assert apart[tuple(pair)] == pytest.approx(min(apart.values()), abs=1e-7)
        plain.join(node, pair)


@every_linkage
def test_a_lattice_and_copies_give_whole_trees_at_any_scale(key):
    lattice = np.indices((20, 20)).reshape(2, -1).T
    tree = tree_of(lattice, key)
    assert hierarchy.is_valid_linkage(tree.linkage_matrix)
    assert tree_of(lattice * 0.1, key).children.tolist() == tree.children.tolist()
    assert not tree_of(np.ones((300, 2)), key).heights.any()


@every_linkage
def test_memory_grows_with_the_points_and_a_run_can_be_cancelled(key):
    points = sample("plain", 3000, 0)
    tree_of(points[:9], key)
    tracemalloc.start()
    tree_of(points, key)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(points)
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        LINKAGES[key].from_points(points, progress)


@every_linkage
@pytest.mark.filterwarnings("ignore:overflow")
def test_points_too_far_apart_are_refused(key):
    with pytest.raises(InputError, match="too large"):
        tree_of([[0], [1], [1e200]], key)
