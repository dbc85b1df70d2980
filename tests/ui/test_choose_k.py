import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

import explorer
from explorer.drawing.k_chart import Chart, Charts
from explorer.drawing.theme import DARK
from explorer.engine.model.criteria import ByCount
from explorer.engine.validity import INDICES, RULES
from explorer.ui.views.choose_k import Indices, Rules, VerdictPage
from explorer.ui.views.choose_k.table import CURVE, PICK
from explorer.ui.views.silhouettes import Silhouettes
from tests.engine.validity.cases import groups


def clustered(points):
    return explorer.cluster(np.array(points, float), metric="euclidean", normalize="none")


@pytest.fixture(scope="module")
def four_groups():
    return clustered(groups(4)[0])


@pytest.fixture
def opened(qtbot, document, settle, four_groups):
    def open_page(kind):
        page = kind(document)
        qtbot.addWidget(page)
        page.resize(620, 600)
        document.clustering.adopt(four_groups.cut(2))
        page.show()
        settle(document)
        return page

    return open_page


@pytest.fixture
def view(opened):
    return opened(Rules)


def test_the_verdict_comes_with_the_one_recommended_cut(opened, document, settle):
    page = opened(VerdictPage)
    assert page.text.headline.text() == "Real groups"
    assert page.reason.text().startswith("4 clusters")
    page.grab()
    assert "reference sets" in page.canvas.hit(QPointF(300, 80)).tip
    page.take.click()
    settle(document)
    assert document.state.cut.k == 4 and not page.take.isEnabled()


@pytest.mark.parametrize("kind", [VerdictPage, Silhouettes])
def test_the_verdict_follows_the_data_and_not_the_cut(opened, document, settle, kind):
    page = opened(kind)
    document.cutting.cut_at(ByCount(9))
    assert document.state.verdict.k == 4 and not document.jobs.busy
    for count, headline in ((60, "No groups found"), (4, "Cannot tell")):
        document.clustering.adopt(clustered(np.random.default_rng(0).normal(size=(count, 5))).cut(2))
        assert page.text.headline.text() == "Looking for groups…"
        settle(document)
        page.grab()
        assert page.text.headline.text() == headline


def click(qtbot, widget, point):
    qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)


def test_results_fill_in_as_they_arrive(view, document, settle, monkeypatch):
    shown = []
    monkeypatch.setattr(view.canvas, "display", shown.append)
    document.clustering.adopt(clustered(groups(3)[0]).cut(2))
    assert view.assessment is None
    settle(document)
    votes = [drawing.charts[-1] for drawing in shown if isinstance(drawing, Charts)]
    assert "picks by 29 of 30 indices" in [vote.quantity for vote in votes]
    assert (votes[-1].quantity, votes[-1].pick) == ("picks by the 30 indices", 3)


@pytest.mark.parametrize("width", [450, 1340])
@pytest.mark.parametrize("place", range(len(RULES)))
def test_every_chart_sets_k_on_a_click_and_its_title_takes_its_pick(qtbot, view, document, place, width):
    view.resize(width, 450)
    view.grab()
    chart, rect, axes = view.canvas.drawing._placed[place]
    click(qtbot, view.canvas, QPointF(axes.x(7.0), axes.rect.center().y()).toPoint())
    assert document.state.cut.k == view.canvas.drawing.k == 7
    click(qtbot, view.canvas, rect.topLeft().toPoint() + QPoint(20, 10))
    assert document.state.cut.k == chart.pick == view.assessment.picks[list(RULES)[place]]


def test_moving_the_cut_moves_the_marks_and_draws_no_chart_again(view, document, monkeypatch):
    before = view.grab().toImage()
    monkeypatch.setattr(Chart, "paint", None)
    for k in (5, 40):
        document.cutting.cut_at(ByCount(k))
        assert not document.jobs.busy and view.grab().toImage() != before
    document.cutting.cut_at(ByCount(2))
    assert view.grab().toImage() == before


def test_the_charts_follow_the_theme(view, document):
    view.grab()
    document.update(theme=DARK)
    assert view.canvas.grab().toImage().pixelColor(1, 1).name() == DARK.panel


def test_the_table_sets_k_by_pick_curve_and_keyboard(qtbot, opened, document):
    view = opened(Indices)
    table = view.table
    view.grab()
    assert table.isVisible() and table.rowCount() == len(INDICES)
    assert table.item(0, PICK).text() == "k = 4"
    click(qtbot, table.viewport(), table.visualItemRect(table.item(0, PICK)).center())
    assert document.state.cut.k == 4
    cell = table.visualItemRect(table.item(0, CURVE))
    click(qtbot, table.viewport(), QPoint(cell.right() - 2, cell.center().y()))
    assert document.state.cut.k == 15
    qtbot.keyClick(table, Qt.Key.Key_Down)
    qtbot.keyClick(table, Qt.Key.Key_Return)
    assert view.canvas.drawing.charts[0].title == "Dunn"
    assert document.state.cut.k == view.assessment.results["Dunn"].k == 4


def test_the_range_can_be_changed_and_starts_afresh_on_new_data(view, document, settle):
    view.k_max.setValue(30)
    settle(document)
    assert view.assessment.k_max == 30
    document.clustering.adopt(clustered(groups(3)[0]).cut(2))
    settle(document)
    assert view.assessment.k_max == view.k_max.value() == 15


@pytest.mark.parametrize("points", [[0, 1], [0, 1, 10], [0, 0, 5, 5, 9, 9], [3, 3, 3, 3]], ids=str)
def test_tiny_data_is_drawn_and_abstentions_are_explained(opened, document, settle, points):
    rules = opened(Rules)
    view = opened(Indices)
    document.clustering.adopt(clustered(np.reshape(points, (-1, 1))).cut(2))
    settle(document)
    rules.grab()
    view.grab()
    row = list(INDICES).index("TrCovW")
    assert view.table.item(row, PICK).text() == "abstains"
    view.table.setCurrentCell(row, PICK)
    assert view.meaning.text().endswith(reason := view.assessment.results["TrCovW"].reason) and reason


def test_a_hidden_tab_does_no_work_and_keeps_no_result(view, document, settle):
    view.hide()
    document.clustering.adopt(clustered(groups(3)[0]).cut(2))
    settle(document)
    assert view.assessment is None
    view.show()
    settle(document)
    assert view.assessment.picks["vote"] == 3
