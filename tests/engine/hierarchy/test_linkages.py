import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

import explorer
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy import LINKAGES, build_tree
from tests.engine.hierarchy.definitions import Plain, build, measure, plain_splinter, sample
from tests.reference import results, table

AGGLOMERATIVE = [key for key, linkage in LINKAGES.items() if linkage.clusters]
VARIANTS = [(key, {}) for key in AGGLOMERATIVE] + [("versatile", {"p": p}) for p in (-2, 0, 0.5)]
VARIANTS.append(("flexible", {"beta": 0.5}))
HEIGHTS_OF_TWO = {
    "min_variance": 1,
    "min_variance_increase": 1,
    "likelihood": 2 * np.log(1.5),
    "graph_degree": 2**0.5,
    "path_integral": 2**0.5,
}
REFERENCE_NAMES = {
    "mcquitty": ("weighted", {}),
    "ward.D2": ("ward", {}),
    "flexible_unweighted": ("flexible", {}),
    **{f"versatile_p{p}": ("versatile", {"p": p}) for p in (-1, 0, 2)},
    **{key: (key, {}) for key in ("single", "complete", "average", "energy", "minimax", "diana")},
}


def from_distances(distances, key, merge_ties=False, **given):
    linkage = LINKAGES[key]
    return build_tree(
        DistanceMatrix(np.asarray(distances)),
        linkage,
        linkage.values(given),
        Progress(),
        merge_ties=merge_ties,
    )


def cophenetic(tree):
    return hierarchy.cophenet(tree.linkage_matrix)


def metrics_for(key):
    return ["euclidean"] if LINKAGES[key].needs_euclidean else ["euclidean", "cityblock", "sqeuclidean"]


@pytest.mark.parametrize("name", [*REFERENCE_NAMES, "centroid", "median"])
def test_trees_match_the_reference(name):
    key, given = REFERENCE_NAMES.get(name, (name, {}))
    inputs = {"trees_points": pdist(table("points"))}
    if name in REFERENCE_NAMES:
        inputs["trees_series_dtw"] = results("dtw")["series"]["l2"]["w5"]
    for file, distances in inputs.items():
        tree, expected = from_distances(distances, key, **given), results(file)[name]
        assert np.sort(tree.heights) == pytest.approx(expected["heights"], rel=1e-8)
        assert cophenetic(tree) == pytest.approx(expected["cophenetic"], rel=1e-8)


@pytest.mark.parametrize("key", ["single", "complete", "average", "weighted", "ward", "centroid", "median"])
def test_large_trees_match_scipy(key):
    distances = pdist(sample("plain", 2100, 0))
    np.testing.assert_allclose(
        from_distances(distances, key).linkage_matrix, hierarchy.linkage(distances, key)
    )


@pytest.mark.parametrize("kind", ["plain", "ties", "duplicates", "star"])
@pytest.mark.parametrize(("key", "given"), VARIANTS)
def test_every_merge_joins_a_closest_pair(key, given, kind):
    for seed, metric in enumerate(metrics_for(key)):
        points = sample(kind, 20 + seed, seed)
        tree, plain = build(points, key, metric, **given), Plain(points, key, metric, **given)
        for node, (pair, height) in enumerate(zip(tree.children.tolist(), tree.heights, strict=True), tree.n):
            apart = plain.table()
            assert apart[tuple(pair)] == pytest.approx(min(apart.values()), abs=1e-9)
            assert height == pytest.approx(max(apart[tuple(pair)], 0), abs=1e-9)
            plain.join(node, pair)


@pytest.mark.parametrize("key", ["complete", "minimax", "hausdorff", "medoid", "hacam", "weighted"])
def test_ties_follow_the_stated_rule(key):
    points = sample("ties", 24, 5)
    plain = Plain(points, key, "cityblock")
    for node, pair in enumerate(build(points, key, "cityblock").children.tolist(), 24):
        apart = plain.table()
        assert tuple(pair) == min(
            apart, key=lambda ab: (apart[ab], max(ab[1], 23) * (1 if apart[ab] else -1), ab)
        )
        plain.join(node, pair)


@pytest.mark.parametrize("kind", ["plain", "ties", "duplicates", "star", "outliers"])
def test_diana_splits_by_its_definition(kind):
    points = sample(kind, 40, 1)
    if kind == "outliers":
        points[:3] *= [[1e18], [1e12], [1e6]]
    tree, d = build(points, "diana"), squareform(pdist(points))
    assert (np.diff(tree.heights) >= 0).all()
    for node, pair in enumerate(tree.children, tree.n):
        members = sorted(tree.leaves(node))
        assert tree.node_heights[node] == d[np.ix_(members, members)].max()
        assert set(plain_splinter(d, members)) in [set(tree.leaves(child)) for child in pair]


def many_way_nodes(tree, names):
    """By set of members: the number of children, the height and the range."""
    return {
        frozenset(names[tree.leaves(tree.n + last)]): (
            tree.parts[last] + 1,
            tree.heights[last],
            tree.ranges[last],
        )
        for last in np.flatnonzero(np.diff(tree.groups, append=-1))
    }


def assert_same_nodes(found, expected):
    assert found.keys() == expected.keys()
    for members, facts in expected.items():
        assert found[members] == pytest.approx(facts, abs=1e-9)


@pytest.mark.parametrize("key", ["single", "complete", "average"])
def test_merged_ties_match_the_reference(key):
    tree = from_distances(squareform(table("ties_distance")), key, merge_ties=True)
    nodes = results("multidendrogram")[key]["nodes"]
    expected = {
        frozenset(node["members"]): (node["children"], node["height"], node["range"]) for node in nodes
    }
    assert_same_nodes(many_way_nodes(tree, np.arange(12)), expected)


@pytest.mark.parametrize(("key", "given"), [entry for entry in VARIANTS if LINKAGES[entry[0]].merges_ties])
def test_merged_ties_follow_the_definition_in_any_row_order(key, given):
    points = np.random.default_rng(2).integers(0, 7, (26, 2)).astype(float)
    plain, expected = Plain(points, key, **given), {}
    while len(plain.live) > 1:
        live, height = np.array(sorted(plain.live)), min(plain.table().values())
        apart = np.array([[plain.apart(a, b) if a != b else height for b in live] for a in live])
        count, labels = connected_components(apart <= height + 1e-9)
        for tied in (labels == label for label in range(count) if (labels == label).sum() > 1):
            plain.join(node := len(plain.members), live[tied].tolist())
            expected[frozenset(plain.members[node])] = tied.sum(), height, apart[tied][:, tied].max() - height
    for seed in range(3):
        rows = np.random.default_rng(seed).permutation(len(points))
        assert_same_nodes(many_way_nodes(build(points[rows], key, merge_ties=True, **given), rows), expected)


def test_a_count_never_splits_ties_that_were_merged_at_once():
    tree = build([0, 0, 5, 5, 9, 9], "average", merge_ties=True)
    assert [tree.attainable(k) for k in range(1, 7)] == [1, 2, 3, 3, 6, 6]


@pytest.mark.parametrize("key", LINKAGES)
def test_two_objects_and_identical_objects(key):
    for merge_ties in {False, LINKAGES[key].merges_ties}:
        two = build([0, 2], key, merge_ties=merge_ties)
        assert two.children.tolist() == [[0, 1]]
        assert two.heights == pytest.approx([HEIGHTS_OF_TWO.get(key, 2)])
        same = build(np.full((9, 2), 0.1), key, merge_ties=merge_ties)
        assert hierarchy.is_valid_linkage(same.linkage_matrix)
        assert not same.heights.any()


@pytest.mark.parametrize(
    ("key", "given"), [*VARIANTS, ("diana", {}), ("versatile", {"p": 10}), ("versatile", {"p": -10})]
)
def test_scale_changes_only_the_heights(key, given):
    points = sample("plain", 20, 3)
    tree = build(points, key, **given)
    power = 2 if key.startswith("min_") else int(key != "likelihood")
    for scale in (1e-16, 1e12):
        scaled = build(points * scale, key, **given)
        assert scaled.children.tolist() == tree.children.tolist()
        assert scaled.heights / scale**power == pytest.approx(tree.heights)


def test_small_known_trees():
    assert build([0, 1, 5], "ward").heights == pytest.approx([1, 27**0.5])
    assert from_distances([1.0, 5, 4], "average").heights.tolist() == [1, 4.5]
    inverted = build([(0, 0), (2, 0), (1, 1.8)], "centroid")
    assert inverted.heights == pytest.approx([2, 1.8])
    assert inverted.inversions.tolist() == [False, True]
    assert build(np.arange(3000) ** 2, "single").heights.tolist() == list(range(1, 5998, 2))


def test_rounding_makes_no_dips():
    assert (np.diff(from_distances(np.full(435, 0.1), "average").heights) >= 0).all()


class CancelsItself(Progress):
    def update(self, fraction):
        self.cancel()
        super().update(fraction)


@pytest.mark.parametrize("key", LINKAGES)
def test_a_run_keeps_its_input_and_its_memory_budget_and_can_be_cancelled(key, monkeypatch):
    monkeypatch.setattr("explorer.engine.hierarchy.pairs.PIECE", 20_000)
    points, linkage = sample("plain", 600, 4), LINKAGES[key]
    distances, extras = pdist(points), {"series": Series.of(points), "measure": measure("euclidean")}
    values = linkage.values({"p": -1})
    build(points[:5], key)  # Compiling takes memory of its own.
    tracemalloc.start()
    build_tree(DistanceMatrix(distances), linkage, values, progress := Progress(), **extras)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= linkage.working_bytes * len(distances) + 800 * len(points)
    assert linkage.working_bytes + 8 <= 24
    assert progress.status.stage == "Tree"
    assert progress.status.fraction > 0.5
    assert np.array_equal(distances, pdist(points))
    with pytest.raises(Cancelled):
        build_tree(DistanceMatrix(distances), linkage, values, CancelsItself(), **extras)


@pytest.mark.parametrize("key", LINKAGES)
def test_the_size_of_the_pieces_does_not_matter(key, monkeypatch):
    points = sample("plain", 50, 6)
    whole = build(points, key, p=-1)
    monkeypatch.setattr("explorer.engine.hierarchy.pairs.PIECE", 120)
    assert build(points, key, p=-1).linkage_matrix.tolist() == whole.linkage_matrix.tolist()


def test_what_cannot_be_done_is_refused(monkeypatch):
    with pytest.raises(InputError, match="at least two"):
        from_distances([], "ward")
    with pytest.raises(InputError, match="cannot merge ties"):
        from_distances([1.0], "diana", merge_ties=True)
    with pytest.raises(InputError, match="needs the series"):
        from_distances([1.0], "center")
    for merge_ties in (False, True):
        with pytest.raises(InputError, match="too large"):
            from_distances([1, 1e200, 1e200], "ward", merge_ties)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1e9))
    with pytest.raises(InputError, match=r"30,000 series needs 3\.6 GB"):
        from_distances(np.broadcast_to(1.0, 30_000 * 29_999 // 2), "ward")


@pytest.mark.parametrize("merge_ties", [False, True])
def test_centre_linkage_joins_copies_before_anything_else_at_distance_0(merge_ties):
    steps = np.triu(np.ones((5, 5)))[[4, 3, 3, 3, 1, 1]]
    options = {"window": "100%", "normalize": "none", "merge_ties": merge_ties}
    matrix = explorer.cluster(steps, "dtw", "center", **options).linkage_matrix
    met = squareform(hierarchy.cophenet(matrix))
    assert not met[1:4, 1:4].any()
    assert met[4, 5] == 0
