import math

import numpy as np
import pytest
from scipy.cluster import hierarchy

import explorer
from explorer.engine.core.params import Window
from explorer.engine.core.progress import Progress
from explorer.engine.teaching.four_linkages import FourLinkages
from explorer.engine.teaching.generators import GENERATORS
from explorer.engine.teaching.plane import extent, points
from explorer.engine.teaching.practice import FORMULAS, Exercise, deal, working
from explorer.engine.teaching.warping_table import WarpingTable, table_for
from explorer.engine.validity.agreement import adjusted_rand


def evaluated(formula):
    python = formula.replace("×", "*").replace("−", "-").replace("²", "**2").replace("√", "sqrt")
    return eval(python, {"sqrt": math.sqrt})


@pytest.mark.parametrize("linkage", FORMULAS)
@pytest.mark.parametrize("size", [5, 8])
def test_a_dealt_set_has_scipys_tree_and_its_arithmetic_adds_up(linkage, size):
    merges = deal(linkage, size, 7, Progress())
    analysis = merges[0].cut.analysis
    assert (analysis.distances == analysis.distances.round()).all()
    assert analysis.tree.heights == pytest.approx(hierarchy.linkage(analysis.distances, linkage)[:, 2])
    for scene in merges:
        for other in set(range(scene.cut.k)) - set(scene.new_rows):
            formula, result = working(scene, other).split(" = ")
            assert evaluated(formula) == pytest.approx(float(result), rel=0.01)


def test_a_seed_deals_the_same_set_again():
    first, again, other = (deal("average", 6, seed, Progress())[0].step.before.values for seed in (1, 1, 2))
    assert ((first == again).all(), (first == other).all()) == (True, False)


def test_a_wrong_pair_is_not_merged_and_a_wrong_distance_is_put_right():
    exercise = Exercise(deal("complete", 5, 3, Progress()))
    farthest = np.unravel_index(exercise.table.values.argmax(), (5, 5))
    assert (exercise.pick(*farthest).right, exercise.made) == (False, 0)
    assert (exercise.pick(*exercise.scene.marked[0]).right, len(exercise.blanks)) == (True, 3)
    mark = exercise.fill(min(exercise.blanks), "0")
    assert (mark.right, "max(" in mark.reason, len(exercise.blanks), exercise.mistakes) == (False, True, 2, 2)


def test_a_table_filled_by_hand():
    table = WarpingTable.of(
        ("a", "b"), np.array([1.0, 3, 4]), np.array([1.0, 1, 3]), Window(1, percent=False)
    )
    assert table.totals.tolist() == [[0, 0, np.inf], [4, 4, 0], [np.inf, 13, 1]]
    assert table.path == [(2, 2), (1, 2), (0, 1), (0, 0)]
    assert table.caption(4) == "(3 − 1)² = 4, plus the least of 0, 4 and 0 makes 4."


@pytest.mark.parametrize("window", [0, 2, "100%"])
@pytest.mark.parametrize("lengths", [(7, 7), (5, 9)])
def test_the_last_cell_gives_the_distance_of_the_tree_and_the_path_costs_as_much(window, lengths):
    random = np.random.default_rng(0)
    analysis = explorer.cluster([random.normal(size=n) for n in lengths], "dtw", window=window)
    table = table_for(analysis, np.array([0, 1]), 0)
    cost = sum((table.a[i] - table.b[j]) ** 2 for i, j in table.path)
    assert [table.totals[-1, -1], cost] == pytest.approx([analysis.distances[0] ** 2] * 2)


def test_long_series_are_shortened_with_their_window():
    analysis = explorer.cluster(np.random.default_rng(0).normal(size=(3, 80)), "dtw", window=20)
    table = table_for(analysis, np.array([0, 1]), 0)
    assert (table.totals.shape, table.radius, "averaged down" in table.note) == ((8, 8), 2, True)


def test_the_four_linkages_give_what_each_gives_alone():
    data = GENERATORS["bridge"].data({"seed": 3})
    found = FourLinkages.of(explorer.cluster(data).cut(k=3), None, Progress())
    assert list(found.groupings) == ["single", "complete", "average", "ward"]
    for linkage, grouping in found.groupings.items():
        assert adjusted_rand(grouping.labels, explorer.cluster(data, linkage=linkage).cut(k=3).labels) == 1


def test_points_between_0_and_1_fill_the_plane():
    across, up = extent(points(np.array([[0, 0], [0.4, 1], [1, 0.5]])))
    assert (across, up) == (pytest.approx((-0.1, 1.1)), pytest.approx((-0.1, 1.1)))
