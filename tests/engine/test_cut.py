import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_valid_linkage, leaves_list
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import explorer
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.model.palette import PALETTE
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.tree_layout import TreeLayout
from explorer.engine.validity.silhouette import score, silhouette_band
from explorer.engine.writers.trees import newick
from tests.reference import results, table


def points(values, linkage="average", **options):
    block = np.array(values, float).reshape(len(values), -1)
    return explorer.cluster(block, metric="euclidean", linkage=linkage, normalize="none", **options)


def groups(cut):
    return sorted(cut.members(label).tolist() for label in range(1, cut.k + 1))


def test_every_k_gives_k_clusters_and_a_split_tie_is_said():
    analysis = points([0, 0, 5, 5, 9, 9])
    cuts = {k: analysis.cut(k=k) for k in range(1, 7)}
    assert [len(set(cut.labels)) for cut in cuts.values()] == [1, 2, 3, 4, 5, 6]
    assert [k for k, cut in cuts.items() if "tie" in cut.caveat] == [4, 5, 6]


def test_an_inversion_leaves_no_height_and_is_explained():
    analysis = points([(0, 0), (2, 0), (1, 1.8)], "centroid")
    cut = analysis.cut(k=2)
    assert analysis.linkage_matrix[:, 2] == pytest.approx([2, 1.8])
    assert groups(cut) == [[0, 1], [2]]
    assert cut.height is None
    assert "inversion" in cut.caveat
    assert [analysis.cut(height=height).k for height in (1.9, 2)] == [3, 1]


def test_a_cut_at_a_merge_height_applies_that_merge():
    assert points([0, 1, 3], "single").cut(height=1).k == 2


def test_silhouettes_at_the_limits_of_k():
    analysis = points([0, 1, 10])
    assert analysis.cut(k=2).silhouettes == pytest.approx([0.9, 8 / 9, 0])
    for k in (1, 3):
        assert np.isnan(analysis.cut(k=k).silhouettes).all()
        assert silhouette_band(analysis.cut(k=k).scores.mean) == "not defined"


def test_a_deep_tree_is_cut_laid_out_and_written():
    analysis = points(np.arange(3000) ** 2, "single")
    assert analysis.cut(k=10).sizes[1:].max() == 2991
    assert len(TreeLayout(analysis.tree).links(0, 3000, 1).nodes) == 3 * 2999
    assert newick(analysis).count("(") == 2999


@pytest.mark.parametrize("scale", [1e-16, 1, 1e12])
def test_scale_changes_nothing(scale):
    analysis = points(np.array([0, 1, 5]) * scale, "ward")
    assert analysis.tree.heights / scale == pytest.approx([1, 27**0.5])
    assert analysis.cut(height=2 * scale).k == 2
    assert analysis.cut(k=2).silhouettes == pytest.approx([0.8, 0.75, 0])


def test_three_clear_groups_are_suggested():
    assert points([0, 1, 10, 11, 20, 21]).cut().k == 3


def test_clusters_that_do_not_split_keep_their_colour_and_so_does_the_larger_part():
    analysis = explorer.cluster(cylinder_bell_funnel())
    for k in range(2, 30):
        before, after = analysis.cut(k=k), analysis.cut(k=k + 1)
        changed = colours_of(before)[before.labels] != colours_of(after)[after.labels]
        (split,) = set(before.labels[changed])
        assert 2 * changed.sum() <= before.sizes[split]
        assert len(set(colours_of(after)[1:] % PALETTE)) == min(k + 1, PALETTE)
        assert np.diff(colours_of(after)[1:] % PALETTE).all()


@given(st.integers(0, 1000), st.sampled_from(["single", "average", "ward", "centroid"]), st.integers(2, 29))
def test_cuts_agree_with_scikit_learn_and_count_in_leaf_order(seed, linkage, k):
    analysis = points(np.random.default_rng(seed).integers(0, 6, (30, 2)), linkage)
    cut = analysis.cut(k=k)
    expected = silhouette_samples(squareform(analysis.distances), cut.labels, metric="precomputed")
    assert cut.silhouettes == pytest.approx(expected)
    assert is_valid_linkage(analysis.linkage_matrix)
    assert list(dict.fromkeys(cut.labels[leaves_list(analysis.linkage_matrix)])) == list(range(1, k + 1))
    if cut.height is not None:
        assert (analysis.cut(height=cut.height).labels == cut.labels).all()


@pytest.mark.parametrize("k", [7, 256, 400])
def test_deep_cuts_and_outliers_agree_with_scikit_learn(k):
    analysis = points(np.random.default_rng(k).normal(size=(700, 3)))
    cut = analysis.cut(k=k, min_size=2)
    kept = cut.labels > 0
    square = squareform(analysis.distances)[np.ix_(kept, kept)]
    assert cut.silhouettes[kept] == pytest.approx(
        silhouette_samples(square, cut.labels[kept], metric="precomputed")
    )
    assert np.isnan(cut.silhouettes[~kept]).all()
    assert (
        cut.medoid(1)
        == np.flatnonzero(kept)[
            np.where(cut.labels[kept] == 1, square[:, cut.labels[kept] == 1].sum(1), np.inf).argmin()
        ]
    )


def test_silhouettes_match_r():
    distances = explorer.distances(table("points"), "euclidean", normalize="none")
    for case in results("partitions")["points"]["silhouette_average_linkage"].values():
        assert score(
            DistanceMatrix(distances), np.array(case["labels"]) + 1, Progress()
        ).silhouettes == pytest.approx(case["widths"])


def test_branches_are_split_and_merged_by_hand():
    analysis = points([0, 1, 10, 11.5, 30, 32])
    tree, cut = analysis.tree, analysis.cut(k=2)
    pair = int(tree.parents[analysis.leaves[4]])
    by_hand = analysis.partition(cut.with_split(pair), Progress())
    assert groups(by_hand) == [[0, 1, 2, 3], [4], [5]]
    assert by_hand.height is None
    assert groups(analysis.cut(nodes=cut.with_branch(analysis.leaves[0]).nodes)) == [[0], [1], [2, 3], [4, 5]]
    assert groups(analysis.partition(by_hand.with_branch(pair), Progress())) == groups(cut)


def test_a_cluster_keeps_its_key_in_another_tree():
    first, second = points([0, 1, 10, 11, 30]).cut(k=3), points([0, 1, 10, 11, 30], "single").cut(k=2)
    assert first.keys[first.labels[4]] == second.keys[second.labels[4]]
    assert len({*first.keys[1:], *second.keys[1:]}) == 4


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ({"k": 0}, "from 1 to 3"),
        ({"k": 4}, "from 1 to 3"),
        ({"k": 1.5}, "whole"),
        ({"k": "best"}, "no rule"),
        ({"height": -1}, "from 0"),
        ({"height": np.nan}, "from 0"),
        ({"k": 2, "height": 1}, "only one"),
        ({"nodes": [0, 4]}, "every leaf once"),
    ],
)
def test_a_bad_cut_is_refused(recipe, words):
    with pytest.raises(explorer.InputError, match=words):
        points([0, 1, 10]).cut(**recipe)


@pytest.mark.parametrize(
    ("name", "suffix", "published"),
    [("CBF", "tsv", 0.44082), ("ArrowHead", "ts", 0.07334), ("GunPoint", "ts", -0.00505)],
)
def test_ward_reproduces_javed_lee_and_rizzo(corpus, name, suffix, published):
    data = explorer.load([corpus / "ucr" / f"{name}_{part}.{suffix}" for part in ("TRAIN", "TEST")])
    cut = explorer.cluster(data, metric="euclidean", linkage="ward", normalize="none").cut(
        k=len(set(data.classes))
    )
    assert adjusted_rand_score(data.classes, cut.labels) == pytest.approx(published, abs=5e-6)
