import math

import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform
from scipy.stats import pearsonr, spearmanr

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import restricted
from explorer.engine.validity.comparison import (
    coefficient,
    compare_trees,
    cophenetic_correlation,
    entanglement,
    untangle,
)
from tests.engine.hierarchy.definitions import build, sample
from tests.reference import results, table

KEYS = {"ward.D2": "ward", "mcquitty": "weighted"}


def reference_tree(name):
    return build(table("points"), KEYS.get(name, name))


def in_order(tree, order):
    firsts = np.argsort(order)[tree.order[tree.starts]][tree.children]
    return tree.flipped(firsts[:, 0] > firsts[:, 1])


def shuffled(tree, seed):
    return tree.flipped(np.random.default_rng(seed).random(tree.n - 1) < 0.5)


@pytest.mark.parametrize("name", ["single", "complete", "average", "mcquitty", "ward.D2", "diana"])
def test_fit_matches_the_reference(name):
    tree, expected = reference_tree(name), results("trees_points")[name]
    fit = cophenetic_correlation(tree, DistanceMatrix(pdist(table("points"))), Progress())
    assert fit == pytest.approx(expected["cophenetic_correlation"], rel=1e-8)
    kind = "divisive" if name == "diana" else "agglomerative"
    assert coefficient(tree) == pytest.approx(expected[f"{kind}_coefficient"], rel=1e-8)


def test_comparisons_match_the_reference():
    reference = results("tree_comparison")
    for pair in reference["pairs"]:
        a, b = (in_order(reference_tree(pair[side]), reference["leaf_order"][pair[side]]) for side in "ab")
        expected = pair["cophenetic_correlation"], pair["bakers_gamma"]
        assert compare_trees(a, b, Progress()) == pytest.approx(expected, rel=1e-8)
        assert entanglement(a, b) == pytest.approx(pair["entanglement"], rel=1e-8)


@pytest.mark.parametrize("scale", [1e-16, 1, 1e12])
@pytest.mark.parametrize(
    ("kind", "keys"), [("plain", ("centroid", "ward")), ("ties", ("single", "complete"))]
)
def test_correlations_match_their_definitions(kind, keys, scale, monkeypatch):
    monkeypatch.setattr("explorer.engine.hierarchy.pairs.PIECE", 500)
    points = sample(kind, 70, 1)
    a, b = (shuffled(build(points * scale, key), 0) for key in keys)
    first, second = (cophenet(build(points, key).linkage_matrix) for key in keys)
    if kind == "ties" and scale != 1:  # Rounding breaks the ties another way.
        first, second = ((cophenet(tree.linkage_matrix) / scale).round(9) for tree in (a, b))
    fits = {
        cophenetic_correlation(a, DistanceMatrix(pdist(points * scale)), Progress(threads))
        for threads in (1, 3)
    }
    assert [*fits] == pytest.approx([pearsonr(first, pdist(points))[0]])
    assert compare_trees(a, b, Progress()) == pytest.approx(
        (pearsonr(first, second)[0], spearmanr(first, second)[0])
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [np.zeros((5, 1)), np.eye(2), np.eye(6) / 10])
def test_an_undefined_correlation_is_nan(points):
    tree = build(points, "average")
    assert math.isnan(cophenetic_correlation(tree, DistanceMatrix(pdist(points)), Progress()))
    assert math.isnan(
        cophenetic_correlation(build(points, "min_variance"), DistanceMatrix(pdist(points)), Progress())
    )
    assert np.isnan(compare_trees(tree, tree, Progress())).all()
    assert math.isnan(coefficient(tree)) == (not points.any())


def test_untangling_lines_up_equal_trees_and_improves_others():
    tree = reference_tree("average")
    assert entanglement(tree, tree.flipped(np.ones(59, bool))) == pytest.approx(1)
    assert entanglement(*untangle(shuffled(tree, 0), shuffled(tree, 1), Progress())) == 0
    given = tree, reference_tree("complete")
    untangled = untangle(*given, Progress())
    assert entanglement(*untangled) < entanglement(*given) / 2
    for before, after in zip(given, untangled, strict=True):
        assert np.array_equal(np.sort(after.children), before.children)


@pytest.mark.parametrize("merge_ties", [False, True])
def test_a_restricted_tree_keeps_heights_and_order(merge_ties):
    tree = shuffled(build(sample("ties", 40, 3), "average", merge_ties=merge_ties), 0)
    leaves = np.random.default_rng(0).permutation(40)[:15]
    part = restricted(tree, leaves)
    expected = squareform(cophenet(tree.linkage_matrix))[np.ix_(leaves, leaves)]
    assert np.array_equal(squareform(cophenet(part.linkage_matrix)), expected)
    assert leaves[part.order].tolist() == [leaf for leaf in tree.order if leaf in leaves]
    if merge_ties:
        assert set(np.diff(part.groups, prepend=0)) == {0, 1}
