"""The recommended cut."""

import os
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import explorer
from benchmarks.invented import blobs, matrix
from tests.engine.planted import planted

CORPUS = os.environ.get("EXPLORER_CORPUS")


@pytest.mark.parametrize("metric", ["blend", "dtw", "euclidean"])
@pytest.mark.parametrize(("groups", "size"), [(4, 2), (6, 3), (12, 20), (30, 8)])
def test_no_cap_merges_clean_groups(metric, groups, size):
    block, kinds = planted([size] * groups)
    analysis = explorer.cluster(block, metric)
    assert adjusted_rand_score(kinds, analysis.cut().labels) == 1
    assert analysis.recommendation.reason.startswith(f"{groups} clusters, as the next merge is")


@pytest.mark.parametrize("metric", ["blend", "dtw"])
def test_noisy_meters_of_four_kinds_open_at_four(metric):
    hours = np.arange(24 * 84)
    peaks = np.exp(-(((hours % 24 - np.array([[8], [13], [3], [20]])) / np.array([[2], [4], [3], [8]])) ** 2))
    peaks[0] += np.roll(peaks[0], 11)
    peaks[1] *= hours // 24 % 7 < 5
    kinds = np.arange(60) % 4
    block = peaks[kinds] + np.random.default_rng(0).normal(0, 0.5, (60, len(hours)))
    assert adjusted_rand_score(kinds, explorer.cluster(block, metric).cut().labels) == 1


def test_chance_gaps_within_small_blobs_are_seldom_cut():
    random = np.random.default_rng(0)
    found = [explorer.cluster(blobs(random, [5] * 3, 9)).recommendation.k for _ in range(30)]
    assert found.count(3) >= 28


def test_the_reason_for_copies_and_for_a_cloud():
    def reason(values):
        return explorer.cluster(np.array(values, float)[:, None]).recommendation.reason

    assert reason([1] * 5) == "1 cluster, as all the series are identical."
    assert reason([1, 2, 9] * 4) == "3 clusters, as the series within each are identical."
    assert reason([1, 2]).startswith("2 clusters")
    assert "no cut stands out" in explorer.cluster(planted([60], noise=1)[0]).recommendation.reason


@pytest.mark.skipif(not CORPUS, reason="EXPLORER_CORPUS names no folder")
@pytest.mark.parametrize("metric", [None, "dtw"])
@pytest.mark.parametrize(
    ("name", "right"), [("worldbank_fertility_rate.csv", {2, 3, 4}), ("BasicMotions_TRAIN.ts", {4})]
)
def test_real_files_open_where_the_rules_point(name, right, metric):
    assert explorer.cluster(explorer.load(next(Path(CORPUS).rglob(name))), metric).cut().k in right


def test_where_no_cut_stands_out_a_stray_does_not_take_it():
    amounts = np.random.default_rng(0).gamma(2, size=(150, 8))
    analysis = explorer.cluster(matrix(amounts, "braycurtis"))
    assert not analysis.recommendation.clear
    assert np.bincount(analysis.cut().labels).max() < 0.9 * len(amounts)
