import gc
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QInputDialog, QMessageBox, QPushButton

import explorer
from explorer.engine.data.samples import SAMPLES, cylinder_bell_funnel, shifted_peaks
from explorer.engine.model import pipeline
from explorer.engine.readers import as_dataset
from explorer.ui import app
from explorer.ui.drawer import TABS
from explorer.ui.state import Work

PEAKS = shifted_peaks()


@pytest.fixture
def endless(monkeypatch):
    """Once it is called, distances take until they are cancelled. It returns an event for their start."""
    began = threading.Event()

    def never(series, metric, values, progress, **_):
        progress.stage("Distances", 600)
        began.set()
        while not threading.Event().wait(0.005):
            progress.check()

    return lambda: monkeypatch.setattr(pipeline, "pairwise", never) or began


@pytest.mark.parametrize("key", SAMPLES)
def test_one_click_on_a_sample_gives_a_full_result(hands, key):
    assert hands.click(hands.window.findChild(QAbstractButton, f"sample-{key}")).cut.k == SAMPLES[key].k
    assert SAMPLES[key].credit[1:] in hands.window.workspace.status.summary.text()
    hands.check_views_agree()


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
    assert hands.settle().analysis.leaf_names == ["a", "b", "c"]
    later = new_hands()
    link = next(
        each for each in later.window.start_page.findChildren(QPushButton) if each.text() == "R&&D.csv"
    )
    assert later.click(link).analysis.tree.n == 3


def test_a_pasted_table_opens(hands):
    QApplication.clipboard().setText("\t2001\t2002\t2003\nx\t1\t2\t3\ny\t3\t2\t1\n")
    assert hands.key(hands.window, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier).analysis.leaf_names == [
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
    hands.open(PEAKS)
    bar = hands.window.workspace.settings

    def centroid():
        return bar.linkages.model().item(bar.linkages.findData("centroid"))

    assert not centroid().isEnabled()
    assert "needs Euclidean" in centroid().toolTip()
    hands.pick(bar.metrics, "euclidean")
    assert centroid().isEnabled()


def test_the_newest_request_wins(hands):
    hands.open(PEAKS)
    for window in range(12):
        hands.document.configure(window=window)
    assert np.array_equal(hands.settle().analysis.distances, explorer.distances(PEAKS, window=11))
    assert not hands.state.outdated


def test_cancel_keeps_the_result_and_restores_the_controls(hands, qtbot, endless):
    before = hands.open(PEAKS, k=3).analysis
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
    hands.document.configure(window=2)
    hands.document.cut_at(k=6)
    assert (hands.settle().cut.k, hands.state.analysis.settings.metric_values) == (6, {"window": 2})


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
    monkeypatch.setattr(pipeline, "BYTES_A_PAIR", 10**10)
    monkeypatch.setattr("explorer.ui.document.SUGGESTED_SAMPLE", 2)
    assert "GB of memory" in hands.open(cylinder_bell_funnel(90, 8)).message.text
    monkeypatch.setattr(pipeline, "BYTES_A_PAIR", 24)
    assert hands.click(hands.window.banner.findChildren(QPushButton)[-1]).analysis.approximate
    assert "Approximate" in hands.window.workspace.status.notes.text()


def test_nothing_old_remains_after_other_data_is_opened(hands):
    state = hands.open(PEAKS, k=3)
    hands.document.rename(state.cut.keys[1], "old")
    hands.document.update(pinned=state.cut, selection=state.cut.members(3))
    hands.document.restyle(second="pam", strips=("kind",))
    hands.wheel(hands.at(1, 30), 3)
    for data in (cylinder_bell_funnel(90, 20), np.random.default_rng(0).random((4, 5, 2)), np.eye(3)):
        for tab in ("members", "agreement", "map", "compare"):
            hands.tab(tab)
        state = hands.open(data)
        hands.check_views_agree()
        assert (state.names, state.pinned, state.opinion, len(state.selection), state.zoom.top) == (
            {},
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
        leaf = state.analysis.layout.positions[profile.profile.rows[bar]]
        found = (
            tree.pixelColor(int(hands.plot.drawing.at.clusters.left()) + 1, int(hands.at(0, leaf).y())),
            cards.pixelColor(
                (hands.cards.canvas.drawing._grid.cell(label - 1).topLeft() + QPointF(6, 13)).toPoint()
            ),
            bars.pixelColor(
                int(profile._axes.x(profile.profile.lefts[bar] + 0.5)), int(profile._axes.y(0.0)) - 2
            ),
        )
        assert found == (QColor(state.theme.cluster(state.cut.colours[label])),) * 3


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
    hands.pick(hands.cards.values, "raw")
    raw = spread()
    hands.pick(hands.cards.typical, "dba")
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
    assert state.cluster_name(state.cut, state.cut.labels[members[0]]) == "early"
    hands.document.undo()
    hands.document.undo()
    assert (hands.settle().names, hands.state.settings.linkage.key) == ({}, "ward")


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
    for key in TABS:
        window.document.update(tab=key)
        qtbot.waitUntil(window.is_settled, timeout=60_000)
    window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.cut.k == 4
    distances = weakref.ref(window.cut.analysis.distances)
    del window
    gc.collect()
    assert distances() is None


def test_a_first_run_that_fails_leaves_the_controls_usable(hands):
    hands.window.files.start(Work(as_dataset(-np.eye(4)), {"normalize": "index"}))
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
