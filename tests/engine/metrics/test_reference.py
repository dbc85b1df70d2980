"""Agreement with established tools."""

import numpy as np
import pytest

from tests.engine.metrics.plain import close, distances
from tests.reference import results, table

WINDOWS = {"w0": 0, "w2": 2, "w5": 5, "full": "100%"}


@pytest.mark.parametrize(
    "key", ["euclidean", "manhattan", "chebyshev", "canberra", "minkowski", "mahalanobis"]
)
def test_points(key):
    close(distances(table("points"), key, p=3), results("distances_points")[key.replace("ski", "ski_p3")])


@pytest.mark.parametrize("key", ["jaccard", "matching", "sokal_sneath", "rogers_tanimoto", "dice", "hamann"])
def test_binary(key):
    similarity = results("distances_binary")["similarity"][key.replace("matching", "simple_matching")]
    close(distances(table("binary") * -2.5, key), 1 - np.array(similarity))


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("euclidean", "euclidean"),
        ("pearson", "one_minus_pearson"),
        ("spearman", "one_minus_spearman"),
        ("sbd", "sbd"),
        ("cid", "cid"),
        ("cort", "cort_k2"),
        ("acf", "acf_10"),
    ],
)
def test_series(key, name):
    close(distances(table("series"), key), results("distances_series")["series"][name])


@pytest.mark.parametrize(("segments", "alphabet"), [(8, 4), (12, 7)])
def test_sax(segments, alphabet):
    expected = results("distances_series")["sax"][f"segments{segments}_alphabet{alphabet}"]["mindist"]
    close(distances(table("series"), "sax", segments=segments, alphabet=alphabet), expected)


@pytest.mark.parametrize(
    ("key", "order", "name"),
    [("acf", 0, "acf_10"), ("pacf", 0, "pacf_10"), ("ar", 0, "piccolo_aic"), ("ar", 3, "piccolo_order3")],
)
def test_models(key, order, name):
    close(distances(table("series_ar"), key, order=order), results("distances_series")["ar"][name])


@pytest.mark.parametrize("name", WINDOWS)
def test_dtw(name):
    expected, window = results("dtw"), WINDOWS[name]
    ragged = [row[~np.isnan(row)] for row in table("series_ragged")]
    channels = table("series_multichannel")[:, 1:].reshape(12, 32, 3)
    close(distances(table("series"), "dtw", window=window), expected["series"]["l2"][name])
    close(distances(ragged, "dtw", window=window), expected["ragged"]["l2"][name])
    close(distances(channels, "dtw", window=window), expected["multichannel"]["dependent"][name])


@pytest.mark.parametrize("window", [2, 5])
def test_lower_bounds(window):
    expected = results("lower_bounds")[f"w{window}"]
    keogh = np.array(expected["lb_keogh"])
    larger = np.maximum(keogh, keogh.T)[np.triu_indices(len(keogh), 1)]
    close(distances(table("series"), "lb_keogh", window=window), larger)
    close(distances(table("series"), "lb_hust", window=window), expected["lb_hust"])
