"""What holds for every metric."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import WINDOW
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import METRICS, between, estimate_seconds, find_metric, pairwise
from explorer.engine.metrics.tiles import Tiles
from tests.engine.metrics.plain import close, distances, walks

every_metric = pytest.mark.parametrize("key", [key for key in METRICS if key != "precomputed"])


def sample(key, n, channels=1):
    lengths = [20 + 7 * i % 13 if METRICS[key].elastic else 24 for i in range(n)]
    return [item.round() for item in walks(lengths, channels)]


@every_metric
def test_results_depend_on_neither_threads_nor_tiles(key, monkeypatch):
    items = sample(key, 45, channels=2)
    whole = distances(items, key)
    monkeypatch.setattr("explorer.engine.metrics.tiles.TILE_PAIRS", 90)
    assert np.array_equal(distances(items, key, threads=3), whole)


@every_metric
@pytest.mark.parametrize("split", [1, 19, 35])
def test_between_is_a_block_of_all_pairs(key, split):
    items, metric = sample(key, 37), METRICS[key]
    block = between(
        Series.of(items[:split]), Series.of(items[split:]), metric, metric.values({}), Progress(2)
    )
    close(block, squareform(distances(items, key))[:split, split:])


def test_between_takes_categories():
    numbers, codes = np.arange(5.0)[:, None], np.array([[0], [1], [0], [-1], [1]])
    a, b = Series.of(numbers[:3]), Series.of(numbers[3:])
    block = between(a, b, METRICS["gower"], {}, Progress(), categories=(codes[:3], codes[3:]))
    close(block, squareform(distances(numbers, "gower", categories=codes))[:3, 3:])


@every_metric
def test_separable_says_whether_distances_hold_for_a_subset(key):
    items, kept = sample(key, 30), np.array([1, 4, 5, 20])
    subset = distances([items[i] for i in kept], key)
    assert (
        np.allclose(
            DistanceMatrix(distances(items, key)).subset(kept, Progress()).condensed(), subset, rtol=1e-12
        )
        == METRICS[key].separable
    )


@pytest.mark.parametrize("key", [key for key, metric in METRICS.items() if metric.euclidean])
def test_euclidean_metrics_fit_in_a_euclidean_space(key):
    squared, centring = squareform(distances(sample(key, 30), key)) ** 2, np.eye(30) - 1 / 30
    assert np.linalg.eigvalsh(-centring @ squared @ centring).min() > -1e-9 * squared.max()


@every_metric
@pytest.mark.parametrize("offset", [0, 1e12])
def test_equal_series_are_at_exactly_zero(key, offset):
    items = [item + offset for item in walks([33] * 11)]
    assert not squareform(distances(items * 2, key)).diagonal(11).any()


@every_metric
@pytest.mark.parametrize("scale", [2.0**-54, 2.0**40])
def test_the_unit_does_not_matter(key, scale):
    items = sample(key, 12)
    usual, scaled = distances(items, key, cost=0), distances([item * scale for item in items], key, cost=0)
    assert usual.any()
    close(scaled / scaled.max(), usual / usual.max())


@pytest.mark.parametrize("key", sorted(METRICS.keys() - {"precomputed", "canberra", "cosine", "sbd"}))
def test_a_large_offset_does_not_matter(key):
    items = [item + 100 for item in sample(key, 12)]
    close(
        distances([item + 2.0**40 for item in items], key),
        distances(items, key),
        rtol=1e-4 if key == "features" else 1e-8,
    )


@every_metric
@pytest.mark.parametrize("length", [1, 2, 3, 12])
def test_short_constant_and_straight_series_have_finite_distances(key, length):
    ramp = np.arange(length, dtype=float)
    for items in (
        [ramp * 0, ramp * 0, ramp * 0 + 0.1, ramp, -ramp, ramp % 2 * 1e12, ramp * 1e-16],
        [ramp * 0] * 2,
    ):
        found = distances(items, key)
        assert ((found >= 0) & (found < np.inf)).all()


@pytest.mark.parametrize("value", [1e200, 1e-200, np.inf, np.nan])
def test_values_that_cannot_be_squared_are_refused(value):
    with pytest.raises(InputError, match="Scale the series"):
        distances(np.eye(3) * 0 + value, "euclidean")


def test_a_distance_that_overflows_is_refused():
    with pytest.raises(InputError, match="too large to hold"):
        distances(np.array([[0, 1e-150], [0, 1e100]]), "cid")


def test_what_cannot_fit_is_refused_before_it_is_allocated():
    with pytest.raises(InputError, match=r"2,000,000 series needs 16,000\.\d GB"):
        distances(np.zeros((2_000_000, 1)), "euclidean")


@pytest.mark.parametrize(("key", "message"), [("euclidean", "one length"), ("precomputed", "not distances")])
def test_a_metric_that_does_not_apply_is_refused(key, message):
    with pytest.raises(InputError, match=message):
        distances(walks([3, 4]), key)


def test_one_series_has_no_pairs():
    assert distances(walks([5]), "dtw").shape == (0,)


@pytest.mark.parametrize(("n", "length"), [(2, 200_000), (2000, 500)])
def test_cancel_is_noticed_long_before_the_end(n, length):
    class Impatient(Progress):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks > 8:
                raise Cancelled

    series, dtw, values = Series.of(walks([length] * n)), METRICS["dtw"], {"window": WINDOW.parse("100%")}
    assert estimate_seconds(series, dtw, values, 1) > 5
    with pytest.raises(Cancelled):
        between(series.take(np.arange(n // 2)), series.take(np.arange(n // 2, n)), dtw, values, Impatient(1))


def test_progress_is_reported():
    progress = Progress()
    pairwise(Series.of(walks([9] * 9)), METRICS["euclidean"], {}, progress)
    assert progress.status[:2] == ("Distances", 1.0)


@pytest.mark.parametrize("pace", [1e-9, 1e-6, 1e-4, 1])
@pytest.mark.parametrize(("rows", "columns"), [(1, range(1, 2)), (299, range(1, 300)), (7, range(7, 500))])
def test_tiles_cover_each_pair_once(rows, columns, pace):
    tiles, covered = Tiles(rows, columns, pace), np.zeros((rows, columns.stop))
    for index in range(len(tiles)):
        covered[tiles[index]] += 1
    assert all((covered[i, max(i + 1, columns.start) :] == 1).all() for i in range(rows))


def test_the_menu():
    assert [key for key, metric in METRICS.items() if not metric.family] == list(METRICS)[:5]
    assert find_metric("binary") is METRICS["jaccard"]
    assert "time order" in METRICS["dtw"].refusal("features")
    assert "not for series" in METRICS["gower"].refusal("series")
    assert [key for key, metric in METRICS.items() if not metric.refusal("distances")] == ["precomputed"]
    assert not METRICS["euclidean"].refusal("features")
