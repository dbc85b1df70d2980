"""Every shipped question is answered wrongly and rightly, with the pointer and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.engine.core.progress import Progress
from explorer.engine.summaries.colours import colours_of
from explorer.engine.teaching.plane import rows_of
from explorer.engine.teaching.questions import ChoiceQuestion, GoalQuestion, NumberQuestion, PairQuestion
from explorer.engine.teaching.shipped import shipped_lessons
from explorer.ui.widgets.board import BoardCanvas

LEFT = Qt.MouseButton.LeftButton


def start(hands, number):
    hands.choose(hands.window.commands.menus["Learn"], f"{number}.")
    hands.settle()
    return hands.window.teaching.classroom.lesson_panel


def plane(hands):
    (canvas,) = [each for each in hands.window.findChildren(BoardCanvas) if each.isVisible()]
    canvas.repaint()
    return canvas


def at(canvas, place):
    axes = canvas.drawing.axes
    return QPointF(axes.x(float(place[0])), axes.y(float(place[1])))


def said(panel):
    reply = panel.question.reply
    return f"{reply.opening.text()}. {reply.reason.text()}"


def reach(hands, question):
    """Make the change of the question's solution by hand."""
    start, solution = question.start, question.goal.setup
    if solution.data is not start.data:
        (row,) = np.flatnonzero((rows_of(solution.data) != rows_of(start.data)).any(axis=1))
        canvas = plane(hands)
        QTest.mousePress(canvas, LEFT, pos=at(canvas, rows_of(start.data)[row]).toPoint())
        hands.move(canvas, at(canvas, rows_of(solution.data)[row]))
        QTest.mouseRelease(canvas, LEFT)
    elif solution.spec.cut != start.spec.cut:
        hands.drag_to(solution.spec.cut.k, hands.grab_line())
        hands.release()
    else:
        editor = hands.window.workspace.settings.editors["window"]
        hands.type(editor.field, str(solution.spec.metric_values["window"]))
    hands.settle()


def answer(hands, panel, rightly):
    box, question = panel.question, panel.step.question
    match question:
        case NumberQuestion():
            value = question.subject.find(Progress()).value
            hands.type(box.field, f"{value if rightly else 2 * value + 1:.3g}")
        case ChoiceQuestion():
            says = next(each.says for each in question.choices if bool(each.fault(Progress())) != rightly)
            hands.click(box.choices[says])
        case PairQuestion():
            values = question.table.values
            best = np.where(values > 0, values, np.inf).argmin() if rightly else values.argmax()
            for cluster in np.unravel_index(best, values.shape):
                canvas = plane(hands)
                hands.click(
                    canvas, at(canvas, rows_of(panel.step.setup.data)[min(question.members[cluster])])
                )
        case GoalQuestion():
            reach(hands, question) if rightly else hands.click(box.check)
            hands.qtbot.waitUntil(lambda: panel.asking != rightly)
    hands.settle()
    return said(panel)


def check_nothing_is_given_away(hands, panel):
    question, workspace = panel.step.question, hands.window.workspace
    assert not (panel.question.reply.isVisible() or panel.task.isVisible())
    assert hands.state.asking and not workspace.silhouettes.isVisible()
    assert workspace.pane.views.parentWidget().isVisible() == isinstance(question, GoalQuestion)
    assert workspace.settings.isEnabled() == isinstance(question, GoalQuestion)
    if question.covered:
        assert not any(
            each.isVisible() for each in (workspace.dendrogram, workspace.settings, workspace.steps)
        )
        shown = plane(hands).drawing.cut
        assert shown.k == len(question.members) if isinstance(question, PairQuestion) else shown is None


@pytest.mark.parametrize("number", range(1, len(shipped_lessons()) + 1))
def test_a_student_answers_every_question_wrongly_and_then_rightly(hands, number):
    hands.window.resize(1024, 768)
    panel = start(hands, number)
    listing = shipped_lessons()[number - 1]
    for step in panel.lesson.steps:
        assert (panel.heading.text(), hands.settle().message) == (step.title, None)
        assert hands.state.selection.tolist() == sorted(step.selection)
        if step.question:
            check_nothing_is_given_away(hands, panel)
            assert answer(hands, panel, rightly=False).startswith(("Not quite.", "Not yet.")), step.title
            hands.click(panel.reset)
            assert answer(hands, panel, rightly=True).startswith("Right."), step.title
            assert step.question.because in said(panel)
        else:
            assert (hands.state.cut.labels == step.setup.run(Progress()).labels).all()
        assert hands.state.tab == step.tab
        assert hands.window.size().toTuple() == (1024, 768)
        if step is not panel.lesson.steps[-1]:
            hands.click(panel.forward)
    assert panel.score.text() == f"{listing.questions} of {listing.questions} right"


def test_progress_is_there_in_the_next_window_until_it_is_forgotten(new_hands):
    hands = new_hands()
    panel = start(hands, 1)
    answer(hands, panel, rightly=True)
    hands.click(panel.forward)
    reply = answer(hands, panel, rightly=False)
    hands.window.close()
    hands = new_hands()
    panel = start(hands, 1)
    assert (panel.index, said(panel), hands.state.visible.k) == (1, reply, 4)
    learn = hands.window.commands.menus["Learn"]
    assert learn.actions()[0].text().endswith("1 of 5 right")
    hands.choose(learn, "Forget")
    assert (start(hands, 1).index, panel.asking, panel.score.text()) == (0, True, "")


def test_a_cell_of_the_table_answers_a_pair(hands):
    panel = start(hands, 1)
    table = hands.window.workspace.page("merges").matrices
    table.repaint()
    hands.click(table, table.drawing.shown[0].cells[0, 1].center())
    assert said(panel).startswith("Right. {a} and {b} are 2 apart")


def test_words_in_place_of_a_number_leave_the_question_open(hands):
    panel = start(hands, 7)
    hands.type(panel.question.field, "three")
    assert (panel.asking, panel.question.reply.reason.text(), panel.score.text()) == (
        True,
        "Type a number, such as 4.5.",
        "",
    )


@pytest.mark.parametrize("key", [Qt.Key.Key_PageDown, Qt.Key.Key_Space])
def test_a_clicker_goes_through_answers_merges_and_steps(hands, key):
    panel = start(hands, 1)
    seen = []
    for _ in range(8):
        state = hands.key(QApplication.focusWidget(), key)
        seen.append((panel.index, panel.asking, state.visible.k))
    assert seen[:3] == [(0, False, 5), (1, True, 5), (1, False, 4)]
    assert seen[3:] == [(2, True, 3), (2, False, 3), (2, False, 2), (2, False, 1), (3, True, 2)]


def test_the_point_that_changes_sides_alone_changes_colour_and_the_goal_is_remembered(hands):
    panel = start(hands, 1)
    panel.turn(4)
    before = hands.settle().cut
    assert np.ptp(np.argsort(before.analysis.tree.order)[before.analysis.leaves[panel.step.selection]]) == 1
    answer(hands, panel, rightly=True)
    colours = [colours_of(cut)[cut.labels] for cut in (before, hands.state.cut)]
    assert np.flatnonzero(colours[0] != colours[1]).tolist() == [2]
    hands.click(panel.back)
    hands.click(panel.forward)
    assert (panel.asking, "reached this goal before" in said(panel)) == (False, True)


def test_a_drag_that_only_passes_the_goal_does_not_reach_it(hands):
    panel = start(hands, 1)
    panel.turn(3)
    hands.settle()
    offset = hands.grab_line()
    assert [hands.drag_to(k, offset).cut.k for k in (4, 5)] == [4, 5]
    hands.release()
    assert answer(hands, panel, rightly=False).startswith("Not yet. The cut gives 5 clusters")


def test_the_cell_that_was_asked_for_is_filled_by_the_answer(hands):
    panel = start(hands, 4)
    panel.turn(2)
    hands.settle()
    player = hands.window.workspace.page("dtw_table").player
    assert player.now == 9
    answer(hands, panel, rightly=False)
    assert player.now == 10


def test_the_keys_of_the_views_do_not_uncover_an_answer(hands):
    panel = start(hands, 1)
    while not panel.covered:
        hands.click(panel.forward)
    tab = hands.state.tab
    assert hands.choose(hands.window.commands.menus["View"], "Distances").tab == tab
