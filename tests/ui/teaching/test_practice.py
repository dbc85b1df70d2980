import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

from explorer.engine.teaching.plane import rows_of

LEFT = Qt.MouseButton.LeftButton


def practice(hands):
    hands.choose(hands.window.commands.menus["Learn"], "Build the tree")
    dialog = hands.window.findChild(QDialog, "practice")
    dialog.activateWindow()
    hands.pick(dialog.linkage, "average")
    dialog.seed.setValue(4)
    hands.settle()
    return dialog


def pick(hands, dialog, first, second):
    cell = dialog.table.visualItemRect(dialog.table.cell(first, second))
    hands.click(dialog.table.viewport(), QPointF(cell.center()))


def fill(hands, text):
    editor = QApplication.focusWidget()
    assert isinstance(editor, QLineEdit)
    QTest.keyClicks(editor, text)
    hands.key(editor, Qt.Key.Key_Return)


def test_a_student_builds_a_whole_tree_with_two_slips(hands):
    dialog = practice(hands)
    exercise = dialog.exercise
    pick(hands, dialog, *np.unravel_index(exercise.table.values.argmax(), (5, 5)))
    assert (dialog.reply.opening.text(), dialog.tree.drawing.k) == ("Not quite", 5)
    for scene in exercise.merges:
        pick(hands, dialog, *scene.marked[0])
        assert dialog.tree.drawing.k == scene.cut.k
        for other in sorted(exercise.blanks):
            assert dialog.table.cell(scene.new_rows[0], other).text() == ""
            if exercise.mistakes == 1:
                fill(hands, "what?")
                assert "Type a number" in dialog.reply.reason.text()
            slip = 9 * (exercise.mistakes == 1)
            fill(hands, f"{exercise.table.values[scene.new_rows[0], other] + slip:.1f}")
            assert dialog.reply.opening.text() == ("Not quite" if slip else "Right")
    assert dialog.prompt.text() == "The tree is complete, with 2 mistakes."
    hands.click(dialog.new_set)
    assert (dialog.exercise.made, dialog.seed.value() != 4) == (0, True)


def test_the_dtw_table_fills_and_then_traces_its_path(hands):
    hands.open([[1, 3, 4], [1, 1, 3]], k=1, metric="dtw", window=1, normalize="none")
    hands.document.selection.select(np.array([0, 1]))
    page = hands.tab("dtw_table")
    for _ in range(4):
        hands.key(hands.plot, Qt.Key.Key_Space)
    assert (page.player.count.text(), page.player.caption.text()[-8:]) == ("Cell 4 of 7", "makes 4.")
    page.canvas.repaint()
    hands.click(page.canvas, page.canvas.drawing.box((2, 2)).center())
    hands.click(page.player.forward)
    assert page.player.caption.text().endswith("DTW is √1 = 1.")
    hands.document.clustering.configure(window=0)
    hands.settle()
    assert page.player.caption.text().endswith("DTW is √5 = 2.24.")


def test_leaving_playback_for_another_page_of_the_sandbox(hands):
    hands.choose(hands.window.commands.menus["Learn"], "Sandbox: sketch")
    hands.click(hands.tab("merges").player.first)
    assert hands.tab("dtw_table").canvas.drawing.table.radius == 1
    hands.tab("map")
    assert (hands.state.playback, hands.window.teaching.classroom.board.isVisible()) == (None, True)


def test_four_linkages_follow_a_dragged_point_and_a_click_chooses_one(hands):
    hands.choose(hands.window.commands.menus["Learn"], "Sandbox: place")
    page = hands.tab("linkages")
    canvas = hands.window.teaching.classroom.board.canvas
    canvas.repaint()
    start, target = (QPointF(canvas.drawing.x[row, 0], canvas.drawing.y[row, 0]) for row in (0, 1))
    QTest.mousePress(canvas, LEFT, pos=start.toPoint())
    state = hands.move(canvas, target)
    for each, _ in page.canvas.drawing.parts:
        assert (each.cut.k, each.cut.labels[0]) == (state.cut.k, each.cut.labels[1])
        assert (each.points[state.analysis.leaves] == rows_of(state.analysis.data)).all()
    QTest.mouseRelease(canvas, LEFT)
    assert hands.click(page.canvas, QPointF(20, 12)).spec.linkage == "single"
