"""The page of other groupings and sweeps."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

import explorer
from explorer.engine.data.samples import labelled
from tests.engine.planted import planted

LEVELS = np.arange(30) % 2
BLOCK, SHAPES = planted([10, 10, 10])
DATA = labelled(BLOCK + 50 * LEVELS[:, None], 2 * SHAPES + LEVELS, tuple("abcdef"))


def test_a_click_adopts_a_grouping_with_its_own_cut_as_one_step(hands):
    hands.open(DATA, k=5)
    view = hands.tab("sweep")
    listed = view.canvas.painted()
    state = hands.click(view.canvas, listed._boxes[0].center())
    assert (state.spec.metric, state.spec.scaling, state.cut.k) == ("euclidean", "none", 6)
    assert view.canvas.drawing.thumbnails is listed.thumbnails
    view.document.clustering.undo()
    assert view.document.state.spec.metric == "blend"


def test_the_menu_of_metrics_is_grouped_and_a_tick_adds_to_the_sweep(hands):
    hands.open(DATA, k=3)
    view = hands.tab("sweep")
    menu = view.metrics.button.menu()
    menu.aboutToShow.emit()
    assert {"Elastic", "Shape"} < {action.text() for action in menu.actions()}
    next(box for box in menu.findChildren(QCheckBox) if box.text() == "Derivative DTW").click()
    hands.click(view.methods)
    assert view.canvas.drawing.parts[0][0].rows[-1] == "Derivative DTW"


def test_a_sweep_asked_for_before_there_is_a_tree_gives_way_to_the_groupings(hands):
    view = hands.window.workspace.page("sweep")
    view.methods.click()
    assert view.groupings.isChecked()


def test_a_trial_adopted_while_all_are_set_aside_can_be_saved(hands, tmp_path):
    hands.open(DATA, k=3)
    hands.document.cutting.set_aside(999)
    view = hands.tab("sweep")
    hands.click(view.methods)
    view.canvas.chosen.emit({"linkage": "complete"})
    hands.settle()
    explorer.save(hands.window.cut, tmp_path / "a.dendro")
    assert explorer.open_project(tmp_path / "a.dendro").k == 1
