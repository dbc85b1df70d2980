import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import explorer
from benchmarks.invented import (
    WITH_GROUPS,
    WITHOUT_GROUPS,
    blobs,
    noise,
    series,
    shapes,
    switches,
    table,
    walks,
    waves,
)
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.metrics import METRICS
from explorer.engine.validity.references import Cloud, Lopsided
from explorer.engine.validity.separation import clearance, isolation


@pytest.fixture
def random():
    return np.random.default_rng(11)


def verdict(data, **settings):
    return explorer.cluster(data, **settings).verdict()


def square(points):
    return squareform(pdist(np.reshape(points, (len(points), -1))))


def test_groups_are_seldom_claimed_where_there_are_none(random):
    tried = [(name, n) for name in WITHOUT_GROUPS for n in (15, 30, 60)]
    claimed = [(name, n) for name, n in tried if verdict(WITHOUT_GROUPS[name](random, n)).groups]
    assert len(claimed) <= 0.05 * len(tried), claimed


@pytest.mark.parametrize("name", WITH_GROUPS)
def test_planted_groups_are_found_and_the_recommended_cut_is_named(name, random):
    analysis = explorer.cluster(WITH_GROUPS[name](random))
    found = analysis.verdict()
    assert found.groups and found.p_value < 0.05
    assert found.k == analysis.cut().k
    assert f"has {found.k} clusters" in str(found)


def test_random_walks_are_slices_of_one_cloud(random):
    found = verdict(walks(random, 60))
    assert (found.groups, found.k) == (False, 1)
    assert found.p_value > 0.05
    assert "slices of one cloud" in str(found)


@pytest.mark.parametrize("n", [2, 3, 5, 6, 9])
def test_it_cannot_tell_from_a_few_series(n, random):
    found = verdict(walks(random, n))
    assert not found.groups and "cannot tell" in str(found)


def test_the_orders_that_aic_chooses_are_no_groups(random):
    assert not verdict(walks(random, 150), metric="ar").groups
    steps = noise(random, 40)
    assert verdict(np.vstack([steps[:20], steps[20:].cumsum(axis=1)]), metric="ar").groups


def test_distances_that_bend_a_blob_make_no_groups(random):
    for _ in range(3):
        assert not verdict(WITHOUT_GROUPS["Bray-Curtis distances of amounts"](random, 300)).groups


def test_copies(random):
    assert "identical" in str(verdict(np.ones((20, 5))))
    assert verdict(np.repeat(walks(random, 3), 5, axis=0)).k == 3
    assert not verdict(np.repeat(walks(random, 40), 2, axis=0)).groups


def test_rows_and_units_do_not_matter(random):
    for values in (shapes(random, [10] * 3, 1.2), blobs(random, [15, 15], 4)):
        usual = verdict(values)
        other = verdict(1000 * random.permutation(values))
        assert [trial.data for trial in other.trials] == pytest.approx([trial.data for trial in usual.trials])


@pytest.mark.parametrize("key", [key for key, metric in METRICS.items() if "series" in metric.kinds])
def test_every_metric_gets_a_verdict(key, random):
    values = np.vstack([switches(random)[::2], np.zeros(30)])
    assert np.isfinite([trial.data for trial in verdict(values, metric=key).trials]).all()


@pytest.mark.parametrize("key", ["jaccard", "matching", "gower"])
def test_binary_tables_under_their_own_metrics(key, random):
    assert verdict(table(switches(random)), metric=key).groups
    assert not verdict(WITHOUT_GROUPS["a binary table"](random, 60), metric=key).groups


def test_a_sample_keeps_a_rare_group(random):
    found = verdict(series(blobs(random, [1500, 5], 40)), linkage="average")
    assert found.groups and found.tested == 300


def test_it_is_kept_unless_it_was_cancelled(random):
    analysis = explorer.cluster(walks(random, 20))
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        analysis.verdict(progress)
    assert analysis.verdict() is analysis.verdict()


def test_a_cloud_has_the_covariance_of_the_data(random):
    points = blobs(random, [20, 20])
    assert np.cov(Cloud(points).draw(random).T) == pytest.approx(np.cov(points.T))


def test_a_lopsided_cloud_keeps_counts_whole_and_fills_gaps(random):
    columns = np.column_stack([random.poisson(2, 200), blobs(random, [100, 100], 40)[:, 1]])
    counts, filled = Lopsided(columns).draw(random).T
    assert (counts == counts.round()).all() and counts.min() == 0
    assert np.diff(np.sort(filled)).max() < 10


def test_the_signs_of_two_tight_triples():
    triples = square([0, 1, 2, 22, 23, 24])
    assert isolation(triples) == pytest.approx([2 * np.log(20)])
    assert clearance(triples) == pytest.approx([4 * np.log(20 / 2)])
    assert clearance(square([0, 1, 2, 3, 4, 500])) == [0]


@pytest.mark.parametrize("n", [60, 150])
def test_a_smooth_range_that_warping_breaks_into_lumps_has_no_groups(n, random):
    periods = random.uniform(1, 5, (n, 1))
    assert not verdict(waves(periods, random.random((n, 1))) + noise(random, n, 0.2)).groups


@pytest.mark.parametrize("name", ["waves of every period", "chirps of any rate"])
def test_chance_gaps_in_a_thin_sample_of_a_range_are_no_groups(name, random):
    assert sum(verdict(WITHOUT_GROUPS[name](random, 20)).groups for _ in range(8)) <= 1


@pytest.mark.parametrize(
    "name", ["saw teeth of every period", "square waves of every period", "boxes of any duration"]
)
def test_a_sharp_edge_that_moves_by_whole_steps_makes_no_groups(name, random):
    assert not verdict(WITHOUT_GROUPS[name](random, 250)).groups


def test_groups_that_noise_hides_from_warping_are_found_under_the_blend():
    hours = np.arange(24 * 84) % 24
    days = np.exp(-(((hours - np.array([[2], [8], [13], [19]])) / 2) ** 2))
    meters = np.repeat(days, 15, axis=0) + np.random.default_rng(0).normal(0, 0.6, (60, len(hours)))
    assert not explorer.cluster(meters, "dtw").verdict().groups
    verdict = explorer.cluster(meters).verdict()
    assert (verdict.groups, verdict.k) == (True, 4)
