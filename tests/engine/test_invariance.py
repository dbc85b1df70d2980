"""Clusters depend on the data alone."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.insight.second_opinion import second_opinion
from explorer.engine.metrics import METRICS, pairwise
from explorer.engine.model.view import Display

MAY_SEE_COUNTS = [key for key, metric in METRICS.items() if "series" in metric.kinds]
LEVELS = [{}, *({"k": k} for k in (2, 3, 5, 8, 13))]
WAYS = [*LEVELS, {"dynamic": 2}]
"""The dynamic cut holds heights against distances, so it depends on the units where heights are squares."""


def counts(seed, n=120):
    return np.random.default_rng(seed).poisson(0.3, (n, 12)).astype(float)


def assert_same_clusters(first, second, rows, ways=WAYS):
    """Row i of the second is row `rows[i]` of the first."""
    for way in ways:
        a, b = first.cut(**way).labels[rows], second.cut(**way).labels
        assert len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b)), way


def shuffled(seed, n):
    return np.random.default_rng(seed + 100).permutation(n)


@pytest.mark.parametrize("seed", range(20))
def test_shuffling_tied_counts_changes_no_cluster(seed):
    block, rows = counts(seed), shuffled(seed, 120)
    assert_same_clusters(explorer.cluster(block), explorer.cluster(block[rows]), rows)


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("seed", range(3))
def test_no_linkage_follows_the_rows_or_the_scale(linkage, seed):
    block, rows = counts(seed, 60), shuffled(seed, 60)
    first, *others = (
        explorer.cluster(each, "euclidean", linkage, normalize="none")
        for each in (block, block[rows], block[rows] * 0.3, block[rows] * 7e11)
    )
    for other in others:
        assert_same_clusters(
            first, other, rows, LEVELS if linkage.startswith(("min_", "likelihood")) else WAYS
        )


@pytest.mark.parametrize("metric", MAY_SEE_COUNTS)
def test_no_metric_follows_the_rows(metric):
    frame, rows = pd.DataFrame(counts(1, 60)), shuffled(1, 60)
    assert_same_clusters(explorer.cluster(frame, metric), explorer.cluster(frame.iloc[rows], metric), rows)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_the_last_bits_of_the_distances_change_no_cluster(monkeypatch, linkage):
    def jittered(*given, **more):
        exact = pairwise(*given, **more)
        return exact * (1 + 2.0**-52 * np.random.default_rng(0).integers(-2, 3, len(exact)))

    for seed in range(3):
        first = explorer.cluster(counts(seed), "euclidean", linkage)
        with monkeypatch.context() as patch:
            patch.setattr("explorer.engine.model.stages.pairwise", jittered)
            assert_same_clusters(first, explorer.cluster(counts(seed), "euclidean", linkage), np.arange(120))


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffled_distance_matrix_gives_the_same_clusters(seed):
    square, rows = squareform(pdist(counts(seed, 60), "cityblock")), shuffled(seed, 60)
    first, second = (explorer.cluster(each, "precomputed") for each in (square, square[np.ix_(rows, rows)]))
    assert_same_clusters(first, second, rows)
    assert np.array_equal(first.distances, squareform(square))


def test_a_sample_medoids_and_second_opinions_do_not_follow_the_rows():
    frame, rows = pd.DataFrame(counts(0)), shuffled(0, 120)
    first, second = (explorer.cluster(each, sample=40) for each in (frame, frame.iloc[rows]))
    assert_same_clusters(first, second, rows)
    cuts = first.cut(k=4), second.cut(k=4)
    medoids = [{cut.analysis.data.names[cut.medoid(label)] for label in range(1, 5)} for cut in cuts]
    assert medoids[0] == medoids[1]
    for method in ("pam", "kmeans", "dbscan"):
        a, b = (second_opinion(cut, Display(second=method), Progress()).labels for cut in cuts)
        assert adjusted_rand_score(a[rows], b) == 1


def test_ragged_series_are_ranked_by_their_values_too():
    items = [row[: 8 + at % 5] for at, row in enumerate(counts(3, 50))]
    rows = shuffled(3, 50)
    assert_same_clusters(explorer.cluster(items), explorer.cluster([items[row] for row in rows]), rows)


@pytest.mark.parametrize("kind", [np.array, list, pd.DataFrame, lambda block: block[:, :, None]])
@pytest.mark.parametrize("at", [0, 7, 20])
def test_an_empty_row_gets_label_0_and_changes_no_other(kind, at):
    block = np.random.default_rng(at).normal(size=(20, 9))
    plain, holed = (
        explorer.cluster(kind(each)).cut(k=3) for each in (block, np.insert(block, at, np.nan, 0))
    )
    assert holed.labels.tolist() == np.insert(plain.labels, at, 0).tolist()
    assert np.array_equal(holed.silhouettes, np.insert(plain.silhouettes, at, np.nan), equal_nan=True)


def test_a_series_of_no_length_and_an_empty_point_get_label_0():
    assert explorer.cluster([[1, 2, 3], [], [3, 2, 1]]).cut(k=2).labels.tolist() == [1, 0, 2]
    assert explorer.cluster([[1], [np.nan], [3]]).cut(k=2).labels.tolist() == [1, 0, 2]


@pytest.mark.parametrize(
    "metric", ["dtw", "euclidean", "manhattan", "pearson", "cosine", "msm", "sbd", "acf", "ar"]
)
@pytest.mark.parametrize("level", [0, 1e6])
def test_multiples_of_one_series_are_one_cluster(metric, level):
    multiples = np.outer(np.arange(1, 13) * 0.7, np.random.default_rng(0).normal(size=30))
    analysis = explorer.cluster(multiples + level, metric, normalize="zscore")
    assert (analysis.distances.max(), analysis.cut().k) == (0, 1)


def test_small_differences_on_a_high_level_are_no_round_off():
    assert explorer.distances(1e12 + np.eye(3), "euclidean", normalize="none") == pytest.approx([2**0.5] * 3)


@pytest.mark.parametrize("metric", ["pearson", "cosine", "sbd", "acf", "pacf", "ar", "sax"])
def test_tiny_rows_beside_an_ordinary_one_keep_their_shape(metric):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    usual, tiny = (
        explorer.distances([x * size, -x * size, y], metric, normalize="none") for size in (1, 1e-200)
    )
    assert tiny == pytest.approx(usual, abs=1e-9)
    assert metric not in ("pearson", "cosine") or tiny[0] == pytest.approx(2)


def test_a_fine_cut_of_a_sampled_tree_spreads_the_other_series_over_all_its_clusters():
    points = np.random.default_rng(0).random((6000, 2))
    sizes = explorer.cluster(points, sample=1000).cut(k=800).sizes[1:]
    assert (sizes > 2).sum() > 650
    assert sizes.max() < 40


@pytest.mark.parametrize(
    "linkage",
    [key for key, linkage in LINKAGES.items() if not (linkage.needs_euclidean or linkage.needs_series)],
)
def test_copies_stay_together_though_dtw_puts_other_series_at_0_too(linkage):
    for seed in range(10):
        labels = explorer.cluster(block := counts(seed), linkage=linkage).cut(k=20).labels
        assert len(np.unique(np.column_stack([block, labels]), axis=0)) == len(np.unique(block, axis=0))
