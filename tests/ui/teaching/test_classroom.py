from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from explorer.engine.core.progress import Progress
from explorer.engine.teaching import lesson
from explorer.engine.teaching.plane import rows_of
from explorer.ui import app
from explorer.ui.pages import PAGES

LEFT, RIGHT, CONTROL = (
    Qt.MouseButton.LeftButton,
    Qt.MouseButton.RightButton,
    Qt.KeyboardModifier.ControlModifier,
)


def learn(hands, text):
    hands.choose(hands.window.commands.menus["Learn"], text)
    hands.settle()
    return hands.window.teaching.classroom


def at(board, x, y):
    board.canvas.repaint()
    axes = board.canvas.drawing.axes
    return QPointF(axes.x(float(x)), axes.y(float(y)))


def to_projector(hands):
    hands.key(hands.window, Qt.Key.Key_F5)
    hands.window.showNormal()
    hands.settle()
    hands.window.resize(1024, 768)
    hands.settle()


def test_lessons_know_the_pages():
    assert set(lesson.TABS) <= set(PAGES)


def test_a_projector_shows_only_what_each_step_uses(hands):
    window = hands.window
    hands.click(next(each for each in window.start_page.findChildren(QPushButton) if each.text()[:2] == "1."))
    to_projector(hands)
    room, workspace = window.teaching.classroom, window.workspace
    panel = room.lesson_panel
    for listing in window.teaching.lessons:
        for step in lesson.read_lesson(listing.path, Progress()).steps:
            hands.settle()
            assert panel.heading.text() == step.title
            if panel.asking:
                hands.click(panel.question.give_up)
            assert workspace.dendrogram.isVisible() == bool({"tree", "merges"} & set(step.watch))
            assert (workspace.pane.key, workspace.pane.views.parentWidget().isVisible()) == (step.tab, False)
            assert window.size().toTuple() == (1024, 768), step.title
            hands.click(panel.forward)
    assert (
        panel.isVisible(),
        workspace.dendrogram.isVisible(),
        workspace.pane.views.parentWidget().isVisible(),
    ) == (
        False,
        True,
        True,
    )


def test_a_lesson_of_the_first_release_shows_each_view_that_it_names(hands):
    hands.window.teaching.open_lesson(Path(__file__).parents[2] / "released/lesson/every-key.toml")
    hands.settle()
    room, workspace = hands.window.teaching.classroom, hands.window.workspace
    for step in room.lesson_panel.lesson.steps:
        assert (hands.state.cut.labels == step.setup.run(Progress()).labels).all()
        assert (workspace.pane.key, hands.state.message) == (step.tab, None)
        assert (workspace.dendrogram.isVisible(), room.board.isVisible()) == (True, "plane" in step.watch)
        assert step.merge is None or workspace.page("merges").player.now == step.merge
        hands.click(room.lesson_panel.forward)


def test_page_keys_turn_and_reset_undoes_the_students_changes(hands):
    panel = learn(hands, "2.").lesson_panel
    hands.click(panel.question.give_up)
    assert hands.key(panel.forward, Qt.Key.Key_PageDown).spec.linkage == "complete"
    hands.pick(hands.window.workspace.settings.linkages, "ward")
    assert hands.click(panel.reset).analysis.spec.linkage == "complete"
    assert hands.key(panel.forward, Qt.Key.Key_PageUp).spec.linkage == "single"


@pytest.mark.parametrize("entry", ["1.", "Sandbox: place"])
def test_the_users_work_is_left_in_its_window(hands, qtbot, entry):
    own = hands.open(np.random.default_rng(0).normal(size=(9, 20)), k=3).cut
    hands.choose(hands.window.commands.menus["Learn"], entry)
    other = app._windows[-1]
    assert other is not hands.window
    qtbot.waitUntil(other.is_settled)
    assert (other.files.scratch, other.workspace.isVisible()) == (True, True)
    assert (hands.state.cut, hands.window.files.scratch) == (own, False)
    assert other.close()


def test_opening_own_data_ends_the_lesson_and_the_scratch(hands, tmp_path):
    room = learn(hands, "1.")
    (tmp_path / "mine.csv").write_text("shop,2020,2021,2022,2023\nn,1,2,3,4\ns,4,3,2,2\ne,1,5,1,5\n")
    hands.window.files.open([str(tmp_path / "mine.csv")])
    hands.settle()
    assert (room.lesson_panel.isVisible(), room.board.isVisible()) == (False, False)
    hands.tab("cards")
    assert (hands.cards.isVisible(), hands.silhouettes.isVisible(), hands.state.display.heat) == (
        True,
        True,
        True,
    )
    hands.key(hands.plot, Qt.Key.Key_Right if hands.state.cut.k < 3 else Qt.Key.Key_Left)
    assert hands.window.files.unsaved
    assert hands.window.workspace.splitters["beside"].count() == 2
    assert not any(view.property("pointed") for view in (hands.cards, hands.window.workspace.pane))


def test_a_teachers_lesson_stays_plain_text_and_its_false_claims_are_named(hands, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(
        'title = "<b>Mine"\n[[step]]\ntext = "<i>Nine</i> series"\ndata = { sample = "shifted_peaks" }\n'
        'claims = [{ says = "Nine", measure = "count", is = 9 }]'
    )
    hands.choose(hands.window.commands.menus["Learn"], "Open a lesson")
    dialog = hands.window.findChild(QFileDialog)
    dialog.selectFile(str(path))
    QTest.keyClicks(dialog.focusWidget(), "" if dialog.selectedFiles() == [str(path)] else str(path))
    dialog.accept()
    state, words = hands.settle(), hands.window.teaching.classroom.lesson_panel.text
    assert (words.text(), words.textFormat()) == ("<i>Nine</i> series", Qt.TextFormat.PlainText)
    assert state.message.text == 'Step 1 says "Nine", but the measure "count" gives 36.'


def test_a_broken_lesson_is_reported_and_opens_nothing(hands, tmp_path):
    (tmp_path / "mine.toml").write_text("title = ")
    hands.window.teaching.open_lesson(tmp_path / "mine.toml")
    assert "mine.toml" in hands.settle().message.text
    assert (hands.state.revision, hands.window.files.scratch) == (None, False)


def test_a_dragged_point_is_followed_live_and_undone_as_one(hands):
    board = learn(hands, "6.").board
    before = hands.state.analysis.data
    QTest.mousePress(board.canvas, LEFT, pos=at(board, 7, 5).toPoint())
    for x, partner in ((6, 0), (9, 3), (11, 3)):
        state = hands.move(board.canvas, at(board, x, 5))
        assert rows_of(state.analysis.data)[2] == pytest.approx([x, 5], abs=0.05)
        assert state.cut.labels[2] == state.cut.labels[partner]
        bars = hands.window.workspace.page("silhouettes").canvas.drawing
        assert (bars.cut, state.selection.tolist()) == (state.cut, [2])
    QTest.mouseRelease(board.canvas, LEFT)
    assert not hands.window.files.unsaved
    assert hands.key(hands.window, Qt.Key.Key_Z, CONTROL).analysis.data is before


def test_points_are_added_selected_and_removed_down_to_two(hands):
    hands.pick(learn(hands, "Sandbox: place").sandbox.picker, "own_points")
    board = hands.window.workspace.page("plane")
    assert hands.click(board.canvas, at(board, 2, 8)).analysis.data.names == ["a", "b", "c"]
    assert hands.click(board.canvas, at(board, 6, 5)).selection.tolist() == [0]
    for place in ((6, 5), (2, 8)):
        QTest.mouseClick(board.canvas, RIGHT, pos=at(board, *place).toPoint())
        assert hands.settle().analysis.data.names == ["b", "c"]
    assert "at least two" in hands.state.message.text


def test_a_point_that_was_left_out_can_be_removed(hands):
    board = learn(hands, "6.").board
    assert hands.key(hands.window, Qt.Key.Key_Delete).analysis.tree.n == 4
    QTest.mouseClick(board.canvas, RIGHT, pos=at(board, 2, 5).toPoint())
    assert (hands.settle().analysis.data.names, hands.state.message) == (list("bcde"), None)


def test_a_sketch_joins_the_series_that_it_resembles(hands):
    room = learn(hands, "Sandbox: sketch")
    hands.pick(room.sandbox.picker, "own_series")
    QTest.mousePress(room.board.canvas, LEFT, pos=at(room.board, 0, 2).toPoint())
    for time, value in ((20, 1), (40, -1), (59, -2)):
        assert len(hands.move(room.board.canvas, at(room.board, time, value)).analysis.data) == 3
    QTest.mouseRelease(room.board.canvas, LEFT)
    assert rows_of(hands.state.analysis.data)[2, [0, 20, 59]] == pytest.approx([2, 1, -2], abs=0.1)
    assert sorted(hands.state.analysis.tree.children[0]) == [1, 2]


def test_sliders_remake_the_data_keep_the_settings_and_follow_undo(hands):
    sandbox = learn(hands, "Sandbox: place").sandbox
    hands.pick(hands.window.workspace.settings.linkages, "single")
    groups, noise = sandbox.sliders["groups"], sandbox.sliders["noise"]
    groups.setFocus()
    state = hands.key(groups, Qt.Key.Key_Right)
    assert (len(set(state.analysis.data.classes)), state.cut.k, state.spec.linkage) == (
        4,
        4,
        "single",
    )
    assert QApplication.focusWidget() is groups
    clean = state.cut.scores.mean
    QTest.mousePress(noise, LEFT, pos=QPointF(7 + 0.35 * (noise.width() - 14), noise.height() / 2).toPoint())
    for share in (0.7, 1):
        assert hands.move(noise, QPointF(share * noise.width(), 5)).cut.scores.mean < clean
    QTest.mouseRelease(noise, LEFT)
    assert hands.key(hands.window, Qt.Key.Key_Z, CONTROL).cut.scores.mean == clean
    assert (noise.value(), groups.value()) == (35, 4)


def test_every_tab_and_the_widest_settings_fit_a_projector(hands):
    learn(hands, "Sandbox: sketch")
    to_projector(hands)
    bar = hands.window.workspace.settings
    hands.pick(bar.metrics, "msm")
    hands.pick(bar.linkages, "flexible")
    for editor in (bar.linkages, *map(bar.editors.get, ("window", "cost", "linkage_beta"))):
        assert editor.width() >= min(editor.minimumSizeHint().width(), editor.maximumWidth())
        assert editor.mapTo(bar, editor.rect().topRight()).x() < bar.width()
    for key in PAGES:
        assert hands.tab(key).minimumSizeHint().width() <= 1008
    assert hands.window.size().toTuple() == (1024, 768)
