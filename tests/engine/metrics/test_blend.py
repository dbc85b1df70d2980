"""The blend, and any metric through its neighbours."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

import explorer
from explorer.engine.core.cache import Cache
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.data.samples import cylinder_bell_funnel
from explorer.engine.metrics.elastic import costs_to_candidates
from explorer.engine.metrics.neighbours import LISTED, listed_points
from explorer.engine.model.keywords import parse_spec
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import plain
from tests.engine.planted import planted

BOTH_WAYS = pytest.mark.parametrize(
    "options", [{"metric": "blend"}, {"metric": "dtw", "neighbours": True}], ids=str
)


def test_the_default_tells_cylinders_bells_and_funnels_apart_at_its_first_cut():
    data = cylinder_bell_funnel(300)
    analysis = explorer.cluster(data)
    assert analysis.spec.metric == "blend"
    assert adjusted_rand_score(data.classes, analysis.cut().labels) > 0.95


def test_few_or_dated_series_and_plain_distances_keep_dtw():
    block, _ = planted([15, 15])
    dated = pd.DataFrame(block.T, index=pd.date_range("2020-01-01", periods=block.shape[1]))
    assert explorer.cluster(block[:19]).spec.metric == explorer.cluster(dated).spec.metric == "dtw"
    assert np.array_equal(explorer.distances(block), explorer.distances(block, "dtw"))


@BOTH_WAYS
@pytest.mark.parametrize("sizes", [(400, 5), (400, 10, 5), (100, 1), (40, 40, 40, 1)], ids=str)
def test_rare_groups_and_a_lone_outlier_stay_apart(options, sizes):
    block, kinds = planted(sizes, noise=0.3)
    assert adjusted_rand_score(kinds, explorer.cluster(block, **options).cut().labels) == 1


def test_an_outlier_does_not_hide_the_groups_among_the_rest():
    data = cylinder_bell_funnel(150)
    block = np.vstack([data.series.block[..., 0], (-1.0) ** np.arange(128)])
    cut = explorer.cluster(block).cut()
    assert cut.sizes[cut.labels[-1]] == 1
    assert adjusted_rand_score(data.classes, cut.labels[:-1]) > 0.9


@BOTH_WAYS
def test_copies_and_constants_are_at_zero(options):
    block, _ = planted([15, 15])
    square = squareform(
        explorer.distances([*block, 3 * block[0] + 7, block[0] * 0, block[0] * 0 + 5], **options)
    )
    assert np.argwhere(np.triu(square == 0, 1)).tolist() == [[0, 30], [31, 32]]


@pytest.mark.parametrize("normalize", ["zscore", "none"])
def test_neither_the_order_of_the_rows_nor_the_units_matter(normalize):
    block = cylinder_bell_funnel(60).series.block
    rows = np.random.default_rng(0).permutation(60)
    first, second = (
        squareform(explorer.distances(each, "blend", normalize=normalize))
        for each in (block, block[rows] * 0.37 - 40)
    )
    assert second == pytest.approx(first[np.ix_(rows, rows)], abs=1e-9)


def test_unequal_lengths_and_a_channel_that_alone_tells_the_groups():
    block, kinds = planted([15, 15, 15])
    items = [np.column_stack([block[0], row])[: 58 + at % 7] for at, row in enumerate(block)]
    assert adjusted_rand_score(kinds, explorer.cluster(items, "blend").cut(k=3).labels) == 1


def test_the_window_steers_it():
    data = cylinder_bell_funnel(40)
    narrow, steps, share = (explorer.distances(data, "blend", window=window) for window in (0, 32, "25%"))
    assert np.array_equal(steps, share)
    assert not np.allclose(narrow, share)


@pytest.mark.parametrize(("metric", "cost", "power"), [("dtw", None, 2), ("msm", 1.0, 1)])
def test_costs_to_candidates_are_those_of_all_pairs(metric, cost, power):
    rng = np.random.default_rng(0)
    block = rng.normal(size=(40, 25, 2))
    candidates = rng.integers(40, size=(40, 19))
    square = squareform(explorer.distances(block, metric, window=4, normalize="none")) ** power
    found = costs_to_candidates(Series.of(block), candidates, 4, cost, Progress())
    assert found == pytest.approx(np.take_along_axis(square, candidates, axis=1))


@pytest.mark.parametrize("n", [900, 2001])
def test_the_nearest_points_are_listed_in_order_and_the_earlier_of_equals_first(n):
    lattice = np.indices((7, 7, 7, 7)).reshape(4, -1).T
    points = np.random.default_rng(0).permutation(lattice)[:n]
    square = squareform(pdist(points))
    expected = np.argsort(square, kind="stable")[:, 1 : LISTED + 1]
    assert np.array_equal(listed_points(points * 0.1 + np.pi, Progress()), expected)


def test_a_new_window_describes_no_series_again(monkeypatch):
    data = cylinder_bell_funnel(60)
    spec = parse_spec({"window": 3})
    afresh = run(data, spec, Progress()).analysis
    cache = Cache(10**8)
    first = run(data, parse_spec({}), Progress(), cache=cache).analysis
    monkeypatch.delattr("explorer.engine.metrics.blend.kernel_responses")
    second = run(data, spec, Progress(), cache=cache).analysis
    assert np.array_equal(second.distances, afresh.distances)
    assert not np.array_equal(second.distances, first.distances)


def test_outlines_serve_as_well_as_whole_series(monkeypatch):
    monkeypatch.setattr("explorer.engine.metrics.blend.OUTLINED_FROM", 0)
    data = cylinder_bell_funnel(300)
    assert adjusted_rand_score(data.classes, explorer.cluster(data).cut().labels) > 0.95


def test_neighbours_follow_curved_groups_in_points_and_in_given_distances():
    points, kinds = make_moons(500, noise=0.06, random_state=0)

    def agreement(data, **options):
        return adjusted_rand_score(kinds, explorer.cluster(data, linkage="ward", **options).cut(k=2).labels)

    assert agreement(points) < 0.7
    assert agreement(points, neighbours=True) == 1
    assert agreement(pdist(points), metric="precomputed", neighbours=True) == 1


@BOTH_WAYS
def test_samples_projects_and_new_series_work_through_the_plain_metric(options, tmp_path):
    block, kinds = planted([40, 40, 40])
    cut = explorer.cluster(block, sample=50, window=3, **options).cut()
    assert adjusted_rand_score(kinds, cut.labels) == 1
    assert plain(cut.analysis.spec).summary == "z-score, Dynamic time warping 3, Generalised Ward"
    assert cut.assign(block[::40])["cluster"].tolist() == cut.labels[::40].tolist()
    explorer.save(cut, tmp_path / "work.dendro")
    for again in (
        explorer.open_project(tmp_path / "work.dendro"),
        pickle.loads(pickle.dumps(cut.analysis)).cut(),
    ):
        assert again.spec == cut.spec
        assert np.array_equal(again.silhouettes, cut.silhouettes, equal_nan=True)


@BOTH_WAYS
@pytest.mark.parametrize("rows", [[0, 0], [0, 1], [0, 1, 2], [0] * 30 + [1] * 3], ids=len)
def test_very_few_different_series_stay_apart(options, rows):
    block, _ = planted([1, 1, 1])
    labels = explorer.cluster(block[rows], **options).cut(k=max(rows) + 1).labels
    assert adjusted_rand_score(rows, labels) == 1
