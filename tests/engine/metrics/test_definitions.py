"""Metrics against SciPy or their plain definition, on shapes and values that the reference files lack."""

import numpy as np
import pytest
from scipy import linalg, stats
from scipy.spatial.distance import pdist

from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.features import FEATURE_NAMES, feature_table
from tests.engine.metrics.plain import all_pairs, close, distances, walks


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize("shape", [(2, 1, 1), (17, 133, 1), (300, 5, 2), (5, 50_001, 3)])
@pytest.mark.parametrize("key", ["euclidean", "manhattan", "chebyshev", "canberra", "cosine"])
def test_point_by_point(key, shape):
    x = noise(*shape)
    close(distances(x, key), pdist(x.reshape(len(x), -1), key.replace("manhattan", "cityblock")))


@pytest.mark.parametrize("p", [1, 1.7, 2, 10])
@pytest.mark.parametrize("scale", [1e-90, 1, 1e90])
def test_minkowski_at_any_power_and_scale(p, scale):
    x = noise(20, 7).round(1) * np.logspace(-16, 0, 20)[:, None]
    close(distances(x * scale, "minkowski", p=p), pdist(x, "minkowski", p=p) * scale, rtol=1e-12, atol=0)


@pytest.mark.parametrize("length", [9, 64, 65])
@pytest.mark.parametrize(
    ("key", "test"),
    [("pearson", stats.pearsonr), ("spearman", stats.spearmanr), ("kendall", stats.kendalltau)],
)
def test_correlations_with_ties_average_over_channels(key, test, length):
    x = (noise(6, length, 2) * 2).round()
    expected = all_pairs(x, lambda a, b: 1 - np.mean([test(a[:, c], b[:, c]).statistic for c in range(2)]))
    close(distances(x, key), expected)


@pytest.mark.parametrize("key", ["pearson", "spearman", "kendall"])
def test_constant_series_are_uncorrelated_with_the_rest(key):
    x = np.array([[1, 2, 3], [3, 2, 1], [0, 0, 0], [0.1, 0.1, 0.1]])
    close(distances(x, key), [2, 1, 1, 1, 1, 0])


@pytest.mark.parametrize("key", ["cosine", "sbd"])
def test_series_of_zeros(key):
    close(distances(np.array([[1, 2, 3], [0, 0, 0], [0, 0, 0]]), key), [1, 1, 0])


@pytest.mark.parametrize("key", ["cid", "cort"])
def test_a_constant_series_leaves_euclidean_distance_as_it_is(key):
    close(distances(np.array([[0, 3, 4], [0, 0, 0]]), key), [5])


def test_sbd_shares_one_shift_between_channels():
    def sbd(a, b):
        overlaps = sum(np.correlate(a[:, c], b[:, c], "full") for c in range(2))
        return 1 - overlaps.max() / np.linalg.norm(a) / np.linalg.norm(b)

    x = np.concatenate([noise(4, 11, 2), np.ones((1, 11, 2)), -np.ones((1, 11, 2))])
    close(distances(x, "sbd"), all_pairs(x, sbd))


def test_sax_segments_may_cut_through_a_point():
    x = np.array(walks([10] * 12))
    fine = stats.zscore(x[..., 0], axis=1, ddof=1).repeat(4, axis=1)
    breaks = stats.norm.ppf(np.arange(1, 9) / 9)
    words = np.digitize(fine.reshape(12, 4, 10).mean(axis=2), breaks)

    def mindist(a, b):
        gaps = [
            breaks[max(s, t) - 1] - breaks[min(s, t)] for s, t in zip(a, b, strict=True) if abs(s - t) > 1
        ]
        return np.sqrt(10 / 4) * np.linalg.norm(gaps)

    close(distances(x, "sax", segments=4, alphabet=9), all_pairs(words, mindist))


def test_models_describe_each_series_at_its_own_length():
    def acf(x):
        x = x - x.mean()
        return np.append(np.correlate(x, x, "full")[len(x) - 1 :] / (x @ x), np.zeros(5))[:6]

    def fit(x, order):
        order = min(order, len(x) - 1)
        return np.append(linalg.solve_toeplitz(acf(x)[:order], acf(x)[1 : order + 1]), np.zeros(5 - order))

    items = walks([40, 4, 25, 40], channels=2)
    described = {
        "acf": lambda x: acf(x)[1:],
        "pacf": lambda x: [fit(x, order)[order - 1] for order in range(1, 6)],
        "ar": lambda x: fit(x, 5),
    }
    for key, describe in described.items():
        rows = [np.concatenate([describe(channel) for channel in item.T]) for item in items]
        close(distances(items, key, lags=5, order=5), pdist(rows))


def test_mahalanobis_shrinks_a_singular_covariance_and_ignores_constant_columns():
    x = noise(5, 8) * np.logspace(-3, 3, 8)
    covariance = np.cov(x.T)
    inverse = np.linalg.inv(0.9 * covariance + 0.1 * np.diag(np.diag(covariance)))
    close(distances(np.hstack([x, np.ones((5, 1))]), "mahalanobis"), pdist(x, "mahalanobis", VI=inverse))


def test_mahalanobis_refuses_long_series():
    with pytest.raises(InputError, match="at most 1,000 values"):
        distances(noise(3, 1001), "mahalanobis")


def test_gower_mixes_numbers_and_categories():
    numbers = np.array([[0.0, 7], [10, 7], [4, 7]])
    categories = np.array([[0, 2], [5, -1], [0, 1]])
    close(distances(numbers, "gower", categories=categories), [2 / 3, 1.4 / 4, 1.6 / 3])
    close(distances(numbers, "gower"), [0.5, 0.2, 0.3])


def test_features_match_their_definitions():
    def describe(x):
        time, centred = np.arange(len(x)), x - x.mean()
        power = np.abs(np.fft.rfft(x - np.polyval(np.polyfit(time, x, 1), time))) ** 2
        cycles = 2 + power[2:].argmax()
        return [
            *(x.mean(), x.std(ddof=1), np.corrcoef(time, x)[0, 1], power[cycles] / power.sum()),
            *(np.log(len(x) / cycles), centred[1:] @ centred[:-1] / (centred @ centred)),
            *(stats.skew(x), stats.kurtosis(x), stats.entropy(power) / np.log(len(x) // 2)),
        ]

    items = walks([30, 41, 30, 64, 17, 50], channels=2)
    expected = stats.zscore([describe(item[:, 0]) + describe(item[:, 1]) for item in items], ddof=1)
    close(feature_table(Series.of(items)), expected)
    close(distances(items, "features"), pdist(expected))


def test_rounding_error_is_not_a_feature():
    table = feature_table(Series.of(stats.zscore(noise(20, 50), axis=1)))
    assert [name for name, column in zip(FEATURE_NAMES, table.T, strict=True) if not column.any()] == [
        "Level",
        "Spread",
    ]


@pytest.mark.parametrize("reach", [0, 1, 7, 16, 45])
def test_lower_bounds_on_several_channels(reach):
    def envelope(x):
        spans = [x[max(0, t - reach) : t + reach + 1] for t in range(len(x))]
        return np.array([span.min(axis=0) for span in spans]), np.array([span.max(axis=0) for span in spans])

    def gap(one, other):
        return np.linalg.norm(np.max([one[0] - other[1], other[0] - one[1], 0 * one[0]], axis=0))

    x = np.array(walks([45] * 5, channels=2))
    close(distances(x, "lb_hust", window=reach), all_pairs(x, lambda a, b: gap(envelope(a), envelope(b))))
    keogh = all_pairs(x, lambda a, b: max(gap((a, a), envelope(b)), gap((b, b), envelope(a))))
    close(distances(x, "lb_keogh", window=reach), keogh)
