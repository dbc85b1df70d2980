"""Trees of many series need no matrix where the distances are Euclidean between points."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.metrics.points import PointDistances
from explorer.engine.validity.comparison import cophenetic_correlation

DATA = cylinder_bell_funnel(90, 32)


@pytest.fixture
def few_are_many(monkeypatch):
    def begin():
        monkeypatch.setattr("explorer.engine.model.stages.SHORT_MATRIX_UP_TO", 10)
        monkeypatch.setattr("explorer.engine.hierarchy.pairs.PIECE", 1000)
        monkeypatch.setattr("explorer.engine.metrics.points.COLUMNS_AT_ONCE", 32)

    return begin


@pytest.mark.parametrize(
    ("metric", "neighbours"),
    [
        *((key, False) for key in ("blend", "euclidean", "mahalanobis", "features", "ar", "acf", "pacf")),
        ("euclidean", True),
    ],
)
def test_the_result_is_that_of_the_matrix_which_is_never_made(few_are_many, monkeypatch, metric, neighbours):
    stored = explorer.cluster(DATA, metric, neighbours=neighbours).cut()
    few_are_many()
    monkeypatch.delattr(PointDistances, "_condensed")
    cut = explorer.cluster(DATA, metric, neighbours=neighbours).cut()
    assert isinstance(cut.analysis.leaf_distances, PointDistances)
    assert np.array_equal(cut.labels, stored.labels)
    assert cut.analysis.linkage_matrix == pytest.approx(stored.analysis.linkage_matrix)
    assert cut.silhouettes == pytest.approx(stored.silhouettes, abs=1e-6)


def test_indices_the_fit_and_the_dynamic_cut_need_no_matrix(few_are_many, monkeypatch):
    def answers():
        analysis = explorer.cluster(DATA, "euclidean")
        fit = cophenetic_correlation(analysis.tree, analysis.leaf_distances, Progress())
        return [*analysis.indices().to_numpy().ravel(), fit, *analysis.cut(dynamic=2).labels]

    monkeypatch.setattr("explorer.engine.validity.gap.REFERENCES", 3)
    monkeypatch.setattr("explorer.engine.validity.pairs.RANKED_PAIRS", 2000)
    stored = answers()
    few_are_many()
    monkeypatch.delattr(PointDistances, "_condensed")
    assert answers() == pytest.approx(stored, nan_ok=True)


def test_series_that_differ_only_by_rounding_are_at_0(few_are_many):
    few_are_many()
    block = DATA.series.block[:30, :, 0]
    tree = explorer.cluster(np.vstack([block, block * 0.3 + 7, block * 11 - 2]), "euclidean").tree
    assert np.count_nonzero(tree.heights == 0) == 60


def test_the_matrix_is_made_for_whatever_asks(few_are_many):
    stored = explorer.cluster(DATA, "euclidean", "average")
    few_are_many()
    analysis = explorer.cluster(DATA, "euclidean", "average")
    assert np.array_equal(analysis.linkage_matrix, stored.linkage_matrix)
    assert np.array_equal(analysis.distances, stored.distances)
    leaves = np.arange(90)
    assert analysis.leaf_distances.block(leaves, leaves) == pytest.approx(
        squareform(stored.leaf_distances.condensed())
    )
