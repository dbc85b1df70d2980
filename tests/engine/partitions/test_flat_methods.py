import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.partitions import FLAT_METHODS, flat_labels
from explorer.engine.partitions.density import dbscan
from explorer.engine.partitions.fuzzy import fanny
from explorer.engine.partitions.medoids import clara, nearest, pam
from tests.engine.validity.cases import cut, evidence_for, groups
from tests.reference import results, table

DISTANCES = {"points": pdist(table("points")), "series_dtw": np.array(results("dtw")["series"]["l2"]["w5"])}


def cost(distances, medoids):
    return squareform(distances)[medoids].min(axis=0).sum()


@pytest.mark.parametrize("k", range(2, 7))
@pytest.mark.parametrize("name", DISTANCES)
def test_pam_is_that_of_r(name, k):
    expected = results("partitions")[name]["pam"][str(k)]
    medoids = pam(DistanceMatrix(DISTANCES[name]), k, Progress())
    assert cost(DISTANCES[name], medoids) == pytest.approx(expected["cost"])
    assert adjusted_rand_score(nearest(DistanceMatrix(DISTANCES[name]), medoids), expected["labels"]) == 1


@pytest.mark.parametrize("exponent", [2, 1.5])
@pytest.mark.parametrize("name", DISTANCES)
def test_fanny_is_that_of_r(name, exponent):
    distances = DISTANCES[name]
    expected = np.array(results("partitions")[name]["fanny_k4"][f"r{exponent}"]["membership"])
    start = nearest(DistanceMatrix(distances), pam(DistanceMatrix(distances), 4, Progress()))
    if pdist(expected.T).min() < 1e-3:  # Two of R's clusters have melted into one.
        with pytest.raises(InputError, match="cannot keep 4 clusters apart"):
            fanny(DistanceMatrix(distances), start, exponent, Progress())
    else:
        found = fanny(DistanceMatrix(distances), start, exponent, Progress())
        np.testing.assert_allclose(np.sort(found, axis=1), np.sort(expected, axis=1), atol=1e-4)


def test_automatic_fuzziness_keeps_clusters_apart_in_many_dimensions():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2], 20)
    evidence = evidence_for(rng.normal(size=(3, 100))[truth] * 0.6 + rng.normal(size=(60, 100)))
    assert adjusted_rand_score(flat_labels("fanny", {}, evidence, cut(evidence, 3), Progress()), truth) == 1


def test_clara_comes_close_to_pam():
    distances = pdist(np.random.default_rng(0).normal(size=(700, 2)))
    assert cost(distances, clara(DistanceMatrix(distances), 5, 20, Progress())) < 1.02 * cost(
        distances, pam(DistanceMatrix(distances), 5, Progress())
    )


@pytest.mark.parametrize(("radius", "least"), [(0.2, 2), (0.25, 5), (0.3, 12), (0.001, 3), (9, 5)])
def test_dbscan_is_scikit_learns(radius, least):
    points = np.random.default_rng(0).normal(size=(400, 2))
    expected = DBSCAN(radius, min_samples=least).fit_predict(points) + 1
    assert dbscan(DistanceMatrix(pdist(points)), radius, least, Progress()).tolist() == expected.tolist()


@pytest.mark.parametrize("own_points", [True, False])
@pytest.mark.parametrize("method", FLAT_METHODS)
def test_each_method_finds_separated_groups(method, own_points):
    points, truth = groups(4, size=70, d=12)
    evidence = evidence_for(points) if own_points else evidence_for(distances=pdist(points, "cityblock"))
    labels = flat_labels(method, {}, evidence, np.roll(truth, 5), Progress())
    assert labels.dtype == np.int64 and labels.max() == 4 and (labels > 0).mean() > 0.95
    assert adjusted_rand_score(labels[labels > 0], truth[labels > 0]) == 1


@pytest.mark.parametrize("points", [[0, 1], [0, 1, 10], [0, 0, 5, 5, 9, 9], [3, 3, 3, 3]], ids=str)
@pytest.mark.parametrize("method", FLAT_METHODS)
def test_tiny_and_repeated_data(method, points):
    evidence = evidence_for(points)
    for k in range(1, len(set(points)) + 1):
        labels = flat_labels(method, {}, evidence, cut(evidence, k), Progress())
        assert len(labels) == len(points)
        if FLAT_METHODS[method].takes_k:
            assert set(labels) == set(range(1, k + 1))


@pytest.mark.parametrize("method", FLAT_METHODS)
def test_each_method_can_be_cancelled_once_begun(method):
    class CancelledLater(Progress):
        def stage(self, name, estimate=None):
            super().stage(name, estimate)
            if name:
                self.cancel()

    evidence = evidence_for(groups(3)[0])
    with pytest.raises(Cancelled):
        flat_labels(method, {}, evidence, cut(evidence, 3), CancelledLater())


def test_limits_are_refused_in_plain_words():
    evidence = evidence_for(np.arange(210) ** 2)
    with pytest.raises(InputError, match="1 to 200 clusters"):
        flat_labels("kmeans", {}, evidence, cut(evidence, 205), Progress())
    with pytest.raises(InputError, match="at most 5,000 series"):
        flat_labels("fanny", {}, evidence, np.ones(5001, np.int64), Progress())
    with pytest.raises(InputError, match="above 1"):
        flat_labels("fanny", {"fuzziness": 1}, evidence, cut(evidence, 2), Progress())
