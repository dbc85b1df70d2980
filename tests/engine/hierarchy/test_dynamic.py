import numpy as np
import pytest
from scipy.spatial.distance import pdist

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import order_leaves
from explorer.engine.hierarchy.dynamic import dynamic_cut
from tests.engine.hierarchy.definitions import build, sample
from tests.reference import results, table


def cut(points, key="average", **options):
    tree = order_leaves(build(points, key), DistanceMatrix(distances := pdist(points)), "similar", Progress())
    return dynamic_cut(tree, DistanceMatrix(distances), Progress(), **{"min_size": 4, "depth": 2, **options})


def same_groups(a, b):
    return np.array_equal(a == 0, b == 0) and np.array_equal(a[:, None] == a, b[:, None] == b)


@pytest.mark.parametrize("assign", [True, False])
@pytest.mark.parametrize("depth", range(5))
@pytest.mark.parametrize(("name", "key"), [("average", "average"), ("ward.D2", "ward")])
def test_cuts_match_the_reference(name, key, depth, assign):
    expected = np.array(results("dynamic_cut")[name][f"hybrid_deep{depth}_{'pam' if assign else 'nopam'}"])
    labels = cut(table("points"), key, depth=depth, assign=assign)
    assert same_groups(labels, expected)
    assert np.bincount(labels).tolist() == np.bincount(expected).tolist()


@pytest.mark.parametrize(
    ("key", "min_size", "expected"),
    [
        ("average", 6, "411351114143156436361332235321362256125452255461644221351234"),
        ("complete", 5, "311546113635641381811852754526812471627372247311133221541283"),
    ],
)
def test_a_small_branch_is_assigned_whole(key, min_size, expected):
    """The labels are from dynamicTreeCut 1.63-1, called as for the reference but with these sizes."""
    assert same_groups(cut(table("points"), key, min_size=min_size), np.array(list(expected), int))


def test_tight_and_loose_groups_are_found_at_any_scale():
    truth = np.repeat([1, 2, 3], [50, 40, 30])
    points = sample("plain", 120, 0) * np.array([0, 0.3, 1, 0.5])[truth, None] + 20 * np.eye(4)[truth, 1:]
    for key in ("average", "centroid", "diana"):
        for scale in (1e-16, 1, 1e12):
            assert cut(points * scale, key, min_size=15, depth=1).tolist() == truth.tolist()


def test_too_few_series_stay_unassigned():
    assert not cut(sample("plain", 2, 0)).any()
    assert not cut(sample("plain", 20, 0), min_size=21).any()


def test_identical_series_are_not_split():
    assert cut(np.ones((12, 2))).tolist() == [1] * 12
    assert same_groups(cut(np.repeat([[0.0], [5]], 10, axis=0)), np.repeat([1, 2], 10))


@pytest.mark.parametrize("options", [{"depth": 5}, {"depth": -1}, {"min_size": 1}])
def test_settings_out_of_range_are_refused(options):
    with pytest.raises(InputError, match="must be"):
        cut(sample("plain", 10, 0), **options)
