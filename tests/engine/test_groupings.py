"""Other groupings of the same data."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import labelled
from explorer.engine.insight.groupings import ALIKE
from explorer.engine.insight.sweep import sweep, tried
from explorer.engine.summaries.thumbnails import thumbnails
from tests.engine.planted import planted

BLOCK, SHAPES = planted([20, 20, 20], noise=0.4)
LEVELS = np.arange(60) % 2
KINDS = 2 * SHAPES + LEVELS
DATA = labelled(BLOCK + 50 * LEVELS[:, None], KINDS, tuple("abcdef"))


def test_the_default_comes_first_and_the_others_are_unlike():
    analyses = explorer.suggest(DATA)
    labels = [analysis.cut().labels for analysis in analyses]
    assert analyses[0].spec == explorer.cluster(DATA).spec
    assert (adjusted_rand_score(SHAPES, labels[0]), adjusted_rand_score(KINDS, labels[1])) == (1, 1)
    assert len(analyses) <= 5
    assert all(adjusted_rand_score(a, b) < ALIKE for a, b in combinations(labels, 2))


def test_classes_rank_the_thumbnails_but_steer_no_tree():
    unlabelled = replace(DATA, class_column=None)
    *_, ranked = thumbnails(explorer.cluster(DATA), Progress())
    *_, unranked = thumbnails(explorer.cluster(unlabelled), Progress())
    assert (ranked[0].aspect.name, ranked[0].agreement, ranked[0].verdict) == ("Level", 1, "Real groups")
    assert unranked[0].aspect.name == "Pattern"
    assert {each.spec for each in ranked} == {each.spec for each in unranked}


def test_the_preparation_holds_for_all():
    assert {analysis.spec.preparation["smooth"] for analysis in explorer.suggest(DATA, smooth=3)} == {3}


@pytest.mark.parametrize("given", [True, False])
def test_points_and_given_distances_have_other_groupings(given):
    points = np.random.default_rng(0).random((80, 2))
    analyses = explorer.suggest(pdist(points), metric="precomputed") if given else explorer.suggest(points)
    assert len(analyses) > 1
    assert {analysis.spec.metric for analysis in analyses} <= {"precomputed", "euclidean"}


def test_an_analysis_remembers_what_was_swept_once_each():
    cut = explorer.cluster(DATA, "dtw").cut(k=3)
    for _ in range(2):
        trials = list(sweep(cut, cut.spec, [{"window": 1}, {"window": 2}], Progress()))
    assert tried(cut.analysis) == trials


def test_the_report_can_list_the_other_groupings():
    first, *others = explorer.suggest(DATA)
    assert [trial.summary for trial in tried(first)] == [analysis.spec.summary for analysis in others]
