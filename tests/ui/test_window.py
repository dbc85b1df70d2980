import gc
import os
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QInputDialog, QMessageBox, QPushButton

import explorer
from explorer.engine.core.params import Window
from explorer.engine.data.samples import SAMPLES, control_charts, cylinder_bell_funnel, shifted_peaks
from explorer.engine.model import stages
from explorer.engine.model.criteria import ByCount, ByHeight, Dynamic
from explorer.engine.model.spec import Spec
from explorer.engine.readers import as_dataset
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.tree_layout import layout_of
from explorer.ui import app
from explorer.ui.pages import PAGES
from explorer.ui.preferences import Preferences
from explorer.ui.state import Revision

PEAKS = shifted_peaks()
CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def endless(monkeypatch):
    """Once it is called, distances take until they are cancelled. It returns an event for their start."""
    began = threading.Event()

    def never(series, metric, values, progress, **_):
        progress.stage("Distances", 600)
        began.set()
        while not threading.Event().wait(0.005):
            progress.check()

    return lambda: monkeypatch.setattr(stages, "pairwise", never) or began


@pytest.mark.parametrize("key", SAMPLES)
def test_one_click_on_a_sample_gives_a_full_result(hands, key):
    state = hands.click(hands.window.findChild(QAbstractButton, f"sample-{key}"))
    assert state.cut.k == state.analysis.recommendation.k > 1
    assert SAMPLES[key].credit[1:] in hands.window.workspace.steps.chips[0].toolTip()
    hands.check_views_agree()


def test_moving_a_samples_cut_is_no_unsaved_work_but_naming_a_cluster_is(hands):
    hands.window.files.open_sample(SAMPLES["el_nino"])
    hands.settle()
    state = hands.key(hands.plot, Qt.Key.Key_Right)
    assert not hands.window.files.unsaved
    hands.document.cutting.rename(state.cut, 1, "cool")
    assert hands.window.files.unsaved


def test_a_dropped_file_opens_and_is_listed_next_time(new_hands, tmp_path):
    (tmp_path / "R&D.csv").write_text("name,t1,t2,t3\na,1,2,3\nb,3,2,1\nc,1,3,4\n")
    hands, held = new_hands(), QMimeData()
    held.setUrls([QUrl.fromLocalFile(tmp_path / "R&D.csv")])
    hands.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            held,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    assert hands.settle().analysis.data.names == ["a", "b", "c"]
    later = new_hands()
    link = next(
        each for each in later.window.start_page.findChildren(QPushButton) if each.text() == "R&&D.csv"
    )
    assert later.click(link).analysis.tree.n == 3


def test_a_pasted_table_opens(hands):
    QApplication.clipboard().setText("\t2001\t2002\t2003\nx\t1\t2\t3\ny\t3\t2\t1\n")
    assert hands.key(hands.window, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier).analysis.data.names == [
        "x",
        "y",
    ]


def test_the_controls_give_what_the_api_gives(hands):
    hands.open(PEAKS, k=3)
    bar = hands.window.workspace.settings
    hands.pick(bar.scalings, "minmax")
    hands.type(bar.editors["window"].field, "7")
    assert bar.editors["window"].slider.value() == 7
    hands.key(bar.editors["window"].slider, Qt.Key.Key_Right)
    state = hands.pick(bar.linkages, "flexible")
    expected = explorer.cluster(PEAKS, normalize="minmax", window="8%", linkage="flexible")
    assert np.array_equal(state.analysis.linkage_matrix, expected.linkage_matrix)
    assert state.cut.k == 3
    assert bar.editors["linkage_beta"].isVisible()


def test_a_pairing_that_makes_no_sense_is_disabled_with_the_reason(hands):
    hands.open(PEAKS, metric="dtw")
    bar = hands.window.workspace.settings

    def centroid():
        return bar.linkages.model().item(bar.linkages.findData("centroid"))

    assert not centroid().isEnabled()
    assert "needs Euclidean" in centroid().toolTip()
    hands.pick(bar.metrics, "euclidean")
    assert centroid().isEnabled()


def test_the_newest_request_wins(hands):
    hands.open(PEAKS, metric="dtw")
    for window in range(12):
        hands.document.clustering.configure(window=window)
    assert np.array_equal(hands.settle().analysis.distances, explorer.distances(PEAKS, window=11))
    assert not hands.state.outdated


def test_cancel_keeps_the_result_and_restores_the_controls(hands, qtbot, endless):
    before = hands.open(PEAKS, k=3, metric="dtw").analysis
    began, workspace = endless(), hands.window.workspace
    workspace.settings.metrics.setCurrentIndex(workspace.settings.metrics.findData("msm"))
    qtbot.waitUntil(lambda: began.is_set() and "10 min left" in workspace.status.stage.text())
    assert "outdated" in workspace.status.stage.text()
    QTest.keyClick(hands.plot, Qt.Key.Key_Right)
    state = hands.click(workspace.status.cancel)
    assert (state.analysis, state.cut.k, state.outdated) == (before, 4, False)
    assert workspace.settings.metrics.currentData() == "dtw"


def test_a_cut_moved_while_the_tree_is_on_its_way_is_kept(hands):
    hands.open(PEAKS, k=3)
    hands.document.clustering.configure(window=2)
    hands.document.cutting.cut_at(ByCount(6))
    assert (hands.settle().cut.k, hands.state.analysis.spec.metric_values) == (
        6,
        {"window": Window(2, percent=False)},
    )


def test_cancel_before_a_moved_cut_is_carried_over_keeps_the_cut_on_screen(hands):
    def cancel_once_the_tree_is_there():
        if hands.state.outdated and hands.state.analysis is not before:
            hands.document.cancel()

    before = hands.open(PEAKS, k=3).analysis
    hands.document.clustering.configure(window=2)
    hands.document.cutting.cut_at(ByCount(6))
    hands.document.changed.connect(cancel_once_the_tree_is_there)
    state = hands.settle()
    assert state.revision.spec.cut == state.cut.criterion == ByCount(3)


def test_bad_input_is_explained_and_the_result_stays(hands, tmp_path):
    before = hands.open(PEAKS).analysis
    (tmp_path / "bad.csv").write_text("name,t1,t2,t3\na,1,2,3\nb,1,<b>x,3\nc,3,2,1\n")
    hands.window.files.open([str(tmp_path / "bad.csv")])
    assert hands.settle().analysis is before
    assert "<b>x" in hands.window.banner.text.text()
    assert hands.pick(hands.window.workspace.settings.scalings, "returns").analysis is before
    assert "needs values above 0" in hands.window.banner.text.text()
    assert hands.window.workspace.settings.scalings.currentData() == "zscore"
    assert not hands.document.history.past


def test_data_too_large_for_an_exact_tree_is_offered_a_sample(hands, monkeypatch):
    monkeypatch.setattr(stages, "BYTES_A_DISTANCE", 10**10)
    monkeypatch.setattr(stages, "SUGGESTED_SAMPLE", 2)
    assert "GB of memory" in hands.open(cylinder_bell_funnel(90, 8), metric="dtw").message.text
    monkeypatch.setattr(stages, "BYTES_A_DISTANCE", 8)
    offer = next(each for each in hands.window.banner.findChildren(QPushButton) if "sample" in each.text())
    assert hands.click(offer).analysis.approximate
    assert "Approximate" in hands.window.workspace.steps.chips[-1].accessibleName()


def test_nothing_old_remains_after_other_data_is_opened(hands):
    state = hands.open(PEAKS, k=3)
    hands.document.cutting.rename(state.cut, 1, "old")
    hands.document.cutting.pin(state.cut)
    hands.document.update(selection=state.cut.members(3))
    hands.document.restyle(second="pam", strips=("kind",))
    hands.wheel(hands.at(1, 30), 3)
    for data in (cylinder_bell_funnel(90, 20), np.random.default_rng(0).random((4, 5, 2)), np.eye(3)):
        for tab in ("members", "agreement", "map", "compare"):
            hands.tab(tab)
        state = hands.open(data)
        hands.check_views_agree()
        assert (
            state.extras.names,
            state.extras.pinned,
            state.flat,
            len(state.selection),
            state.zoom.top,
        ) == (
            (),
            None,
            None,
            0,
            0,
        )
        assert [strip.heading for strip in hands.plot.drawing.leaves.strips] == ["kind"] * bool(
            state.analysis.data.classes
        )
        assert not hands.document.history.past


def test_a_cluster_has_one_colour_in_every_view(hands):
    state = hands.open(PEAKS, k=5)
    widgets = hands.plot, hands.cards.canvas, hands.silhouettes.canvas
    tree, cards, bars = (widget.grab().toImage() for widget in widgets)
    profile = hands.silhouettes.canvas.drawing
    for label in range(1, 6):
        bar = np.flatnonzero(profile.profile.labels == label)[0]
        leaf = layout_of(state.analysis).positions[state.analysis.leaves[profile.profile.rows[bar]]]
        found = (
            tree.pixelColor(int(hands.plot.drawing.at.clusters.left()) + 1, int(hands.at(0, leaf).y())),
            cards.pixelColor(
                (hands.cards.canvas.drawing._grid.cell(label - 1).topLeft() + QPointF(6, 13)).toPoint()
            ),
            bars.pixelColor(
                int(profile._axes.x(profile.profile.lefts[bar] + 0.5)), int(profile._axes.y(0.0)) - 2
            ),
        )
        assert found == (QColor(state.theme.cluster(colours_of(state.cut)[label])),) * 3


def test_two_hundred_cards_scroll_and_only_those_in_view_are_made(hands):
    hands.open(cylinder_bell_funnel(400, 16), k=200)
    assert len(hands.cards.canvas.drawing.pictures) < 25
    hands.cards.bar.setValue(hands.cards.bar.maximum())
    hands.settle()
    assert (200, 0) in hands.cards.canvas.drawing.pictures


def test_a_card_names_the_curve_under_the_pointer_and_enlarges_to_all_channels(hands):
    block = np.arange(4.0)[:, None, None] * np.ones((4, 6, 3)) + np.array([0, 0, 9, 9])[:, None, None]
    hands.open(block, k=2, normalize="none")
    canvas, label = hands.cards.canvas, hands.state.cut.labels[3]
    axes = canvas.drawing._all_axes[label - 1]
    point = QPointF(axes.x(3.0), axes.y(12.0))
    assert hands.move(canvas, point).hover.tolist() == [3]
    QTest.mouseDClick(canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())
    hands.settle()
    assert list(canvas.drawing.pictures) == [(label, 0), (label, 1), (label, 2)]


def test_cards_show_raw_warped_and_stable_clusters(hands):
    hands.open(PEAKS, k=3, window="25%")

    def spread():
        return np.mean(
            [each.members.std(axis=0).mean() for each in hands.cards.canvas.drawing.pictures.values()]
        )

    scaled = spread()
    hands.pick(hands.cards.values, "read")
    raw = spread()
    hands.choose(hands.menu(hands.cards, "More"), "Typical curve: DTW")
    hands.choose(hands.menu(hands.cards, "More"), "Warp")
    assert scaled > 2 * raw > 6 * spread()
    hands.choose(hands.menu(hands.cards, "More"), "Show each")
    assert hands.cards.canvas.drawing.stability == pytest.approx([1, 1, 1])


def test_a_name_follows_its_cluster_and_is_undone(hands):
    members = hands.open(PEAKS, k=3, window="25%").cut.members(1)
    hands.choose(hands.menu(hands.cards, "More"), "Name cluster 1")
    dialog = hands.cards.findChild(QInputDialog)
    dialog.setTextValue("early")
    dialog.accept()
    state = hands.pick(hands.window.workspace.settings.linkages, "average")
    assert state.cut.cluster_names[state.cut.labels[members[0]]] == "early"
    hands.document.clustering.undo()
    hands.document.clustering.undo()
    assert (hands.settle().extras.names, hands.state.spec.linkage) == ((), "ward")


def test_the_theme_and_layout_are_remembered(new_hands):
    first = new_hands()
    light = first.open(PEAKS).theme
    first.window.workspace.splitters["views"].setSizes([500, 800])
    first.choose(first.window.commands.menus["View"], "Theme", "Dark")
    first.window.close()
    second = new_hands()
    assert second.open(PEAKS).theme.panel != light.panel
    assert second.plot.width() < second.cards.width()


def test_an_unexpected_exception_is_shown_with_details_to_copy(hands, qtbot):
    hands.open(PEAKS)
    app.report_fault(KeyError, KeyError("lost"), None)
    qtbot.waitUntil(lambda: hands.window.findChild(QMessageBox) is not None)
    next(each for each in hands.window.findChild(QMessageBox).buttons() if "Copy" in each.text()).click()
    assert "KeyError: 'lost'" in QApplication.clipboard().text()
    assert hands.key(hands.plot, Qt.Key.Key_Right).cut is not None


def test_show_returns_a_window_that_settles(qtbot):
    window = explorer.show(explorer.cluster(PEAKS).cut(k=4), block=False)
    qtbot.waitUntil(window.is_settled, timeout=60_000)
    assert window.workspace.cards.canvas.drawing.cut.k == 4
    assert window.close()


def test_a_closed_window_gives_its_cut_and_then_frees_its_data(qtbot):
    window = explorer.show(explorer.cluster(PEAKS).cut(k=4), block=False)
    for key in PAGES:
        window.document.update(tab=key)
        qtbot.waitUntil(window.is_settled, timeout=60_000)
    window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.cut.k == 4
    distances = weakref.ref(window.cut.analysis.leaf_distances)
    del window
    gc.collect()
    assert distances() is None


def test_a_first_run_that_fails_leaves_the_controls_usable(hands):
    hands.window.files.start(Revision(as_dataset(-np.eye(4)), Spec(scaling="index")))
    assert hands.settle().analysis is None
    assert hands.pick(hands.window.workspace.settings.scalings, "none").analysis.tree.n == 4


CLOSING = """
import gc, numpy as np, explorer
from PySide6.QtCore import QTimer
from explorer.engine.readers import as_dataset
from explorer.ui import app
application = app.application()
QTimer.singleShot(1000, lambda: print(app._windows[0].document.progress.status.stage, app._windows[0].close()))
explorer.show(as_dataset(np.random.default_rng(0).random((2000, 3000))))
print(gc.isenabled())
"""


def test_closing_in_the_middle_of_a_computation_exits_cleanly():
    run = subprocess.run([sys.executable, "-c", CLOSING], capture_output=True, text=True, timeout=120)
    assert (run.returncode, "Traceback" in run.stderr) == (0, False)
    assert run.stdout.split()[-2:] == ["True", "True"]


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
def test_names_and_colours_follow_their_clusters_when_a_series_is_left_out(hands, linkage):
    data = control_charts()
    before = hands.open(data, k=6, window="30%", linkage=linkage).cut
    for label in range(1, 7):
        hands.document.cutting.rename(hands.state.cut, label, f"was {label}")
    hands.document.selection.select(before.members(before.sizes.argmax())[:1])
    hands.document.selection.leave_out()
    after = hands.settle().cut
    kept = 0
    for label in range(1, 7):
        now = np.bincount(after.labels[before.members(label)]).argmax()
        if len(np.setxor1d(before.members(label), after.members(now))) <= 3:
            assert (after.cluster_names[now], colours_of(after)[now]) == (
                f"was {label}",
                colours_of(before)[label],
            )
            kept += 1
    assert kept >= 4


def test_clusters_keep_their_numbers_through_a_change_of_tree_and_a_nudge_of_the_cut(hands):
    before = hands.open(PEAKS, k=3, window="25%", metric="dtw").cut
    hands.document.clustering.configure(linkage="single")
    after = hands.settle().cut
    assert after.numbers.tolist() != [0, 1, 2, 3]
    assert np.array_equal(after.labels, before.labels)
    hands.document.cutting.cut_at(ByHeight(after.height * 1.001))
    assert np.array_equal(hands.state.cut.labels, before.labels)


def test_clusters_keep_their_numbers_as_the_cut_moves_and_come_back_with_them(hands, tmp_path):
    first = hands.open(cylinder_bell_funnel(60, 12), k=4).cut
    assert first.numbers.tolist() == [0, 1, 2, 3, 4]
    cuts = {4: first}
    for k in (5, 9, 8, 7, 6, 1, 2, 3, 4, 5, 6, 3, 9):
        hands.document.cutting.cut_at(ByCount(k))
        assert np.array_equal(cuts.setdefault(k, hands.state.cut).labels, hands.state.cut.labels)
    for k in range(4, 9):
        moved = cuts[k].labels != cuts[k + 1].labels
        [parent] = set(cuts[k].labels[moved])
        assert set(cuts[k + 1].labels[moved]) == {k + 1}
        assert 2 * moved.sum() <= cuts[k].sizes[parent]
    assert np.array_equal(hands.key(hands.window, Qt.Key.Key_Z, CTRL).cut.labels, cuts[3].labels)
    last = hands.key(hands.window, Qt.Key.Key_Y, CTRL).result()
    explorer.save(last, tmp_path / "p.dendro")
    assert np.array_equal(explorer.open_project(tmp_path / "p.dendro").labels, cuts[9].labels)


def test_clusters_keep_their_numbers_and_colours_through_a_dynamic_cut(hands):
    hands.open(PEAKS, k=3, window="25%", metric="dtw")
    hands.document.clustering.configure(linkage="single")
    before = hands.settle().cut
    for criterion in (Dynamic(0), ByCount(3)):
        hands.document.cutting.cut_at(criterion)
        after = hands.settle().cut
        assert np.array_equal(after.labels, before.labels)
        assert np.array_equal(colours_of(after), colours_of(before))


def test_views_catch_up_with_a_drag_and_look_as_they_do_after_it(hands):
    hands.open(PEAKS, k=2, window="25%")
    canvas = hands.cards.canvas
    before = canvas.grab().toImage()
    hands.drag_to(5, hands.grab_line())
    caught_up = canvas.grab().toImage()
    hands.release()
    assert canvas.painted().cut.k == 5
    assert before != caught_up
    assert caught_up == canvas.grab().toImage()


def test_a_split_from_a_card_keeps_the_least_size(hands):
    hands.open(PEAKS, k=3, window="25%")
    hands.document.cutting.set_aside(4)
    assert hands.choose(hands.menu(hands.cards, "More"), "Split it").cut.criterion.min_size == 4


@pytest.mark.parametrize(
    "entry",
    ["layout=null", "recent=5", 'recent="[5, [], [7]]"', 'layout="{\\"window\\": 3}"', "theme=[", "folder=3"],
)
def test_no_preference_stops_the_window_from_starting(new_hands, entry):
    (Path(os.environ["EXPLORER_HOME"]) / "preferences.ini").write_text(f"[General]\n{entry}\n")
    hands = new_hands()
    hands.window.preferences.remember(["a.csv"])
    assert hands.open(PEAKS).cut is not None


def test_a_recent_file_that_cannot_be_looked_at_is_passed_over(new_hands, tmp_path):
    Preferences().remember([str(tmp_path / ("x" * 5000) / "a.csv")])  # Even root gets an error for it.
    assert new_hands().window.preferences.recent == []


def test_distance_matrices_opened_in_turn_are_freed(hands):
    matrices = []
    for seed in range(5):
        data = as_dataset(np.random.default_rng(seed).random(45), precomputed=True)
        matrices.append(weakref.ref(data.distances))
        hands.open(data)
        hands.tab("members")
    gc.collect()
    assert [matrix() is None for matrix in matrices] == [True] * 4 + [False]


@pytest.mark.parametrize("place", ["prepare", "figure"])
def test_a_fault_in_a_preview_is_reported_with_its_traceback(hands, qtbot, monkeypatch, place):
    hands.open(PEAKS)
    monkeypatch.setattr("explorer.drawing.preview.before_and_after", lambda *_: {}["lost"])
    monkeypatch.setattr("explorer.drawing.figures.of_cut", lambda *_: {}["lost"])
    with qtbot.captureExceptions() as faults:
        hands.tab(place) if place == "prepare" else hands.window.exports.ask_figure(None)
        hands.settle()
    assert {kind for kind, _, _ in faults} == {KeyError}


def test_the_window_names_a_setting_by_its_label(hands, tmp_path):
    (tmp_path / "bad.csv").write_text("name,t1,t2,t3\na,1,2,3\nb,1,two,3\nc,3,2,1\n")
    hands.window.files.open([str(tmp_path / "bad.csv")])
    assert "add it to “Missing marks”, or move the column to “Labels”" in hands.settle().message.text


NOT_BLOCKING = """
import gc, sys, threading, weakref, explorer, threadpoolctl
from PySide6.QtWidgets import QApplication

def interpreter():
    blas = [pool["num_threads"] for pool in threadpoolctl.threadpool_info() if "numpy" in pool["filepath"]]
    return gc.isenabled(), sys.getswitchinterval(), blas

class Cycle:
    def __init__(self):
        self.own = self

before = interpreter()
window = explorer.show(explorer.cluster([[0], [1], [5]]), block=False)
while not window.is_settled():
    QApplication.processEvents()
assert interpreter() == before
garbage = weakref.ref(Cycle())
worker = threading.Thread(target=gc.collect)
worker.start(), worker.join()
assert garbage() is not None
gc.collect()
assert garbage() is None
garbage = weakref.ref(Cycle())
[Cycle() for _ in range(100_000)]
assert garbage() is None
window.close()
"""


def test_beside_a_window_that_does_not_block_the_callers_code_runs_as_usual():
    run = subprocess.run([sys.executable, "-c", NOT_BLOCKING], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr


EXITING = """
import explorer
from explorer.ui import app

def use(document):
    (window,) = app._windows
    window.files.adopt(explorer.cluster([[0], [1], [5]]).cut(k=2))
    for _ in range(3):
        window.grab()
    window.discard_and_close()

app.warm_up = use
app.main([], {})
"""


def test_the_exit_reads_no_freed_picture():
    """Development mode overwrites freed memory, so that reading it is a crash."""
    run = subprocess.run(
        [sys.executable, "-X", "dev", "-c", EXITING], capture_output=True, text=True, timeout=120
    )
    assert run.returncode == 0, run.stderr
