from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from explorer.drawing.painter import Painter
from explorer.engine.core.text import number
from explorer.engine.model.criteria import parse_cut
from explorer.engine.model.keywords import parse_spec
from explorer.engine.teaching.plane import points, rows_of
from explorer.ui.state import Revision

SIX = [[2, 3], [4, 3], [4, 7], [11, 6], [11, 3], [15, 7]]


@pytest.fixture
def opened(hands):
    def opened(places=SIX, recipe=None, **options):
        work = Revision(
            points(np.array(places, float)),
            replace(parse_spec({"linkage": "average", **options}), cut=parse_cut(recipe or {"k": 2})),
        )
        hands.window.files.start(work)
        hands.settle()
        return hands.tab("merges")

    return opened


def test_stepping_grows_the_tree_and_the_other_views_follow(hands, opened):
    merges = opened()
    assert (hands.state.playback is not None, merges.player.count.text()) == (False, "Merge 4 of 5")
    assert hands.click(merges.player.first).visible.k == 6
    for k in (5, 4, 3):
        assert (hands.click(merges.player.forward).visible.k, hands.state.playback is not None) == (k, True)
        hands.check_views_agree()
    assert merges.player.caption.text().endswith("the mean of 4.47 and 4 is 4.24.")
    assert rows_of(merges.plane.drawing.data).tolist() == SIX
    assert merges.plane.drawing.scene.cut.k == 3
    assert hands.click(merges.player.back).visible.k == 4
    assert hands.key(merges.player.slider, Qt.Key.Key_End).visible.k == 1


def test_a_cell_of_the_table_selects_its_two_clusters(hands, opened):
    merges = opened()
    hands.click(merges.player.first)
    merges.matrices.repaint()
    cell = merges.matrices.drawing.shown[0].cells[1, 4]
    assert hands.click(merges.matrices, cell.center()).selection.tolist() == [1, 4]


def test_playback_is_no_work_and_the_own_cut_comes_back(hands, opened):
    merges = opened(recipe={"height": 4.5})
    own = hands.state.cut
    hands.click(merges.player.first)
    assert not hands.document.history.past
    assert not hands.window.files.unsaved
    assert hands.state.cut is own
    hands.tab("map")
    assert (hands.state.cut, hands.state.scored, hands.state.playback is not None) == (own, own, False)
    hands.click(hands.tab("merges").player.first)
    state = hands.pick(hands.window.workspace.settings.linkages, "complete")
    assert (state.cut.k, state.playback is not None) == (own.k, False)


def test_moving_the_cut_by_hand_ends_playback_and_is_kept(hands, opened):
    merges = opened()
    hands.click(merges.player.play)
    assert merges.player.play.text() == "Pause"
    hands.drag_to(4, hands.grab_line())
    hands.release()
    assert (merges.player.play.text(), merges.player.count.text(), hands.state.playback is not None) == (
        "Play",
        "Merge 2 of 5",
        False,
    )
    hands.tab("map")
    assert hands.state.cut.k == 4


def test_play_runs_to_the_end_and_pause_stops_it(hands, opened, qtbot, monkeypatch):
    merges = opened()
    hands.click(merges.player.play)
    hands.click(merges.player.play)
    assert (merges.player.play.text(), hands.state.visible.k) == ("Play", 6)
    monkeypatch.setattr("explorer.ui.widgets.player.READING_MS", 1)
    hands.click(merges.player.play)
    qtbot.waitUntil(lambda: hands.state.visible.k == 1)
    assert merges.player.play.text() == "Play"


def test_diana_plays_from_the_top(hands, opened):
    merges = opened(linkage="diana")
    assert hands.click(merges.player.first).visible.k == 1
    assert hands.click(merges.player.forward).visible.k == 2
    assert merges.player.count.text() == "Split 1 of 5"
    assert len(merges.plane.drawing.scene.step.splinter) == 3
    merges.grab()


def test_a_tie_merged_at_once_is_one_step_either_way(hands, opened):
    merges = opened([[0, 0], [3, 0], [6, 0], [9, 0], [30, 0]], merge_ties=True)
    assert hands.click(merges.player.back).visible.k == 5
    assert hands.key(merges.player.slider, Qt.Key.Key_Right).visible.k == 2
    assert "at once" in merges.player.caption.text()


def test_large_data_is_scrubbed_without_the_table(hands):
    hands.open(np.random.default_rng(0).normal(size=(700, 8)), k=3, metric="euclidean")
    hands.window.workspace.fill_with_view()
    merges = hands.tab("merges")
    slider, middle = merges.player.slider, merges.player.slider.height() / 2
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPointF(slider.width() - 8, middle).toPoint())
    state = hands.move(slider, QPointF(slider.width() / 2, middle))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert 300 < state.visible.k == merges.plane.drawing.cut.k < 400
    assert merges.matrices.isHidden()
    hands.tab("map")
    hands.check_views_agree()
    assert hands.state.cut.k == 3


def test_a_clicker_and_space_step_the_playback(hands, opened):
    opened()
    assert hands.key(hands.plot, Qt.Key.Key_PageUp).visible.k == 3
    assert hands.key(hands.plot, Qt.Key.Key_PageDown).visible.k == 2
    assert hands.key(hands.plot, Qt.Key.Key_Space).visible.k == 1
    hands.tab("map")
    assert hands.key(hands.plot, Qt.Key.Key_Space).visible.k == 2


def test_the_speed_divides_the_rest_between_steps(hands, opened):
    player = opened().player
    hands.click(player.first)
    rests = []
    for speed in ("0.5", "2"):
        hands.pick(player.speed, speed)
        hands.click(player.play)
        rests.append(player._timer.interval())
        hands.click(player.play)
    assert rests == [4000, 1000]


def test_a_users_own_points_cannot_be_dragged(hands, opened):
    merges = opened()
    before = hands.state.revision
    assert hands.click(merges.plane).revision is before


@pytest.mark.parametrize("size", [(1366, 768), (1024, 640)])
def test_every_cell_of_twelve_series_has_its_number(hands, monkeypatch, size):
    hands.window.resize(*size)
    hands.open(np.random.default_rng(0).normal(size=(12, 30)), k=11)
    matrices = hands.tab("merges").matrices
    whole = []

    def note(painter, rect, text, colour="", align=None, size=13, bold=False):
        if painter.width(text, size, bold) <= rect.width() + 1 and size >= 8:
            whole.append(text)

    monkeypatch.setattr(Painter, "text", note)
    matrices.repaint()
    assert set(map(number, hands.state.analysis.distances)) <= set(whole)
