from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QMenu, QPushButton
from scipy.spatial.distance import squareform

from explorer.drawing.figures import of_view
from explorer.drawing.rendering import render
from explorer.engine.core.params import Window
from explorer.engine.data.samples import shifted_peaks
from explorer.engine.readers import as_dataset
from explorer.engine.summaries.tree_layout import layout_of
from explorer.ui.pages import PAGES

PEAKS = shifted_peaks()
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def button(parent, text):
    return next(each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible())


@pytest.mark.parametrize(
    "data",
    [
        PEAKS,
        as_dataset(np.array([[0.0], [1]])),
        as_dataset(np.ones((5, 4))),
        as_dataset(np.array([1.0, 5, 4]), precomputed=True),
        as_dataset([np.random.default_rng(length).random((length, 2)) for length in (900, 5, 700, 30)]),
    ],
    ids=["series", "two points", "all equal", "matrix", "ragged channels"],
)
def test_every_tab_draws_and_exports_every_kind_of_data(hands, data):
    state = hands.open(data)
    hands.document.cutting.pin(state.cut)
    hands.document.update(selection=np.array([1]))
    for key in PAGES:
        view = hands.tab(key)
        assert view.isVisible()
        if figure := view.figure():
            assert render(*of_view(state.cut, figure, 0.7), ".png").startswith(b"\x89PNG")
    assert hands.state.message is None


def test_a_hidden_tab_does_no_work(hands):
    hands.open(PEAKS, k=3)
    view = hands.tab("map")
    hands.tab("members")
    view.draw = lambda state: pytest.fail("A hidden view was drawn.")
    assert hands.pick(hands.window.workspace.settings.linkages, "single").cut.k == 3


def test_search_finds_a_series_jumps_to_it_and_says_why_it_is_there(hands):
    hands.open(shifted_peaks(300, 30), k=3)
    members = hands.tab("members")
    state = hands.type(members.search, "TWO peaks 77")
    (row,) = state.selection
    assert state.analysis.data.names[row] == "two peaks 77"
    assert (
        state.zoom.top
        < layout_of(state.analysis).positions[state.analysis.leaves[row]] / 300
        < state.zoom.bottom
        < state.zoom.top + 0.1
    )
    own = squareform(state.analysis.distances)[row, state.cut.labels == state.cut.labels[row]]
    assert members.why.drawing.parts[0][0].caption.endswith(f"{own.sum() / (len(own) - 1):.3g}")


def headings(table):
    model = table.model()
    return [model.headerData(place, Qt.Orientation.Horizontal) for place in range(model.columnCount())]


def cells(table, heading):
    model, place = table.model(), headings(table).index(heading)
    return [model.index(row, place).data() for row in range(model.rowCount())]


def sort_by(hands, table, heading):
    left = table.columnViewportPosition(headings(table).index(heading))
    hands.click(table.horizontalHeader().viewport(), QPointF(left + 20, 8))


def test_the_table_sorts_selects_and_copies(hands):
    cut = hands.open(PEAKS, k=3).cut
    table = hands.tab("members").table
    sort_by(hands, table, "Silhouette")
    assert table.rows.tolist() == np.argsort(cut.silhouettes).tolist()
    hands.click(table.viewport(), QPointF(30, 10))
    assert set(hands.key(table, Qt.Key.Key_Down, SHIFT).selection) == set(table.rows[:2])
    hands.key(table, Qt.Key.Key_C, CONTROL)
    header, *lines = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert header == headings(table)
    assert [line[0] for line in lines] == [PEAKS.names[row] for row in table.rows[:2]]


def test_the_table_has_each_series_statistics(hands):
    hands.open(np.array([[1.0, 2, 3, 6], [5, np.nan, 5, 5], [0, 10, 20, 10]]))
    table = hands.tab("members").table
    for _ in range(2):
        sort_by(hands, table, "Total")
    assert [cells(table, heading) for heading in ("Total", "Mean", "Spread", "Missing")] == [
        ["40", "15", "12"],
        ["10", "5", "3"],
        ["8.16", "0", "2.16"],
        ["0%", "25%", "0%"],
    ]


def test_the_table_is_filtered_by_a_condition_typed_or_chosen(hands):
    hands.open(np.array([[1.0, 2, 3, 6], [5, 4, 5, 5], [0, 10, 20, 10]]))
    members = hands.tab("members")
    table = members.table
    hands.type(members.search, "Spread > 1 and mean < 5")
    assert (table.rows.tolist(), members.count.text()) == ([0], "1 of 3")
    hands.type(members.search, "size > 1")
    assert "is not understood" in members.count.text()
    cell = table.model().index(table.rows.tolist().index(1), headings(table).index("Total"))
    table.customContextMenuRequested.emit(table.visualRect(cell).center())
    hands.choose(members.findChildren(QMenu)[-1], "List those with total above 19")
    assert table.rows.tolist() == [2]


def test_a_series_whose_neighbours_have_another_class_is_marked_and_can_be_listed_alone(hands):
    kinds = list(PEAKS.annotations["kind"])
    kinds[0] = next(kind for kind in kinds if kind != kinds[0])
    hands.open(replace(PEAKS, annotations={"kind": kinds}), k=3, window="25%")
    members = hands.tab("members")
    hands.pick(members.only, "misfits")
    assert (members.table.rows.tolist(), cells(members.table, "kind")) == ([0], [f"≠ {kinds[0]}"])


def test_a_scattered_selection_is_shaded_and_can_be_added_to(hands):
    hands.open(shifted_peaks(600, 12), k=3)
    table = hands.tab("members").table
    hands.document.selection.select(table.rows[::2])
    shaded = [bool(table.model().ground(row)) for row in table.rows[:3]]
    assert shaded == [True, False, True]
    assert len(hands.click(table.viewport(), QPointF(30, 33), CONTROL).selection) == 301


def test_shortcuts_work_from_a_field_and_the_search_ends_with_its_data(hands):
    hands.open(PEAKS, k=3)
    count, search = hands.window.workspace.dendrogram.header.count, hands.tab("members").search
    assert hands.type(count, "7").cut.k == 7
    assert hands.key(count, Qt.Key.Key_Z, CONTROL).cut.k == 3
    hands.type(search, "two")
    assert hands.key(search, Qt.Key.Key_Y, CONTROL).cut.k == 7
    hands.open(shifted_peaks(9))
    assert search.text() == ""


@pytest.mark.parametrize("key", ["cards", "alignment"])
def test_an_enlarged_card_and_the_alignment_zoom_in_time(hands, key):
    hands.open(PEAKS, k=3)
    hands.cards.enlarge(1)
    canvas = hands.tab(key).canvas
    point = QPointF(200, 150)
    time = canvas.painted().axes_at(point).x_at(point.x())
    hands.wheel(point, 5, plot=canvas.glass)
    axes = canvas.painted().axes_at(point)
    assert axes.x_at(point.x()) == pytest.approx(time, abs=0.5)
    assert np.ptp(axes.x_range) < 50
    hands.key(canvas, Qt.Key.Key_Right, SHIFT)
    assert canvas.painted().axes_at(point).x_range[0] > axes.x_range[0]
    hands.wheel(point, -9, plot=canvas.glass)
    assert canvas.painted().axes_at(point).x_range == (1, 100)


def test_a_zoomed_card_shows_every_value_of_long_series(hands):
    values = np.random.default_rng(0).random((4, 3000))
    hands.open(values, k=1, metric="euclidean", normalize="none")
    hands.cards.enlarge(1)
    canvas = hands.cards.canvas
    hands.wheel(QPointF(200, 150), 15, plot=canvas.glass)
    (picture,) = canvas.drawing.pictures.values()
    assert np.array_equal(picture.members, values[:, picture.x.astype(int) - 1])


def test_keys_reach_the_series_of_a_chart(hands):
    hands.open(PEAKS, k=3)
    canvas = hands.tab("matrix").canvas
    pointed = hands.key(canvas, Qt.Key.Key_Right).hover
    assert PEAKS.names[pointed[0]] in canvas.accessibleDescription()
    assert set(hands.key(canvas, Qt.Key.Key_Return).selection) == set(pointed)


def test_a_pin_holds_k_and_the_same_distances_bring_no_warning(hands):
    k = hands.open(PEAKS, metric="dtw").cut.k
    view = hands.tab("compare")
    hands.click(view.pin)
    state = hands.pick(hands.window.workspace.settings.linkages, "single")
    assert state.cut.k == k != state.analysis.cut().k
    assert "roughly" not in view.facts.toPlainText()


def test_series_with_no_class_are_counted(hands):
    hands.open(replace(PEAKS, annotations={"kind": ["", "", *PEAKS.annotations["kind"][2:]]}))
    assert hands.tab("agreement").unlabelled.text().startswith("2 series with no class")


def test_a_selection_is_clustered_alone_or_left_out_with_a_way_back(hands):
    rows = hands.open(PEAKS, k=3, window="25%").cut.members(2)
    members, status = hands.tab("members"), hands.window.workspace.steps
    hands.document.selection.select(rows)
    assert hands.click(button(members, "Cluster only these")).analysis.rows.tolist() == rows.tolist()
    assert hands.click(button(status, "Show all")).analysis.tree.n == 36
    assert (hands.click(button(members, "Leave out")).cut.labels == 0).nonzero()[0].tolist() == rows.tolist()
    assert hands.click(button(status, "Bring back")).analysis.tree.n == 36


def test_a_bar_and_a_point_select_their_series_everywhere(hands):
    hands.open(PEAKS, k=3, metric="dtw")
    plane, bars = hands.tab("map").canvas, hands.silhouettes.canvas
    hands.key(hands.window, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    leaf = hands.state.analysis.leaves[11]
    assert hands.click(plane, QPointF(plane.drawing.x[leaf], plane.drawing.y[leaf])).selection.tolist() == [
        11
    ]
    state = hands.click(bars, QPointF(bars.drawing._axes.x(0.5), bars.drawing._axes.y(0.1)))
    assert state.cut.silhouettes[state.selection] == state.cut.silhouettes[state.cut.members(1)].max()
    for drawing in (plane.drawing, hands.plot.drawing, hands.cards.canvas.drawing):
        assert drawing.state.selection is state.selection


def test_known_classes_and_a_second_opinion_follow_the_cut(hands):
    hands.open(PEAKS, k=3, window="25%")
    view = hands.tab("agreement")
    assert view.classes.drawing.title.startswith("Adjusted Rand index 1.00 ")
    assert len(hands.pick(view.method, "pam").flat.match.differing) == 0
    state = hands.key(hands.plot, Qt.Key.Key_Left)
    assert (view.classes.drawing.shades.shape, state.flat.k) == ((3, 2), 2)
    assert len(hands.plot.drawing.at.strips) == 2
    assert len(hands.click(view.classes, view.classes.drawing._cell.center()).selection) in (0, 12)
    assert hands.pick(view.method, "").flat is None


def test_the_alignment_follows_the_selection_and_the_window(hands):
    hands.open(PEAKS, k=3, metric="dtw")
    view = hands.tab("alignment")
    hands.document.selection.select(np.array([0, 3]))
    for window in ("2", "30"):
        state = hands.type(hands.window.workspace.settings.editors["window"].field, window)
        assert view.canvas.drawing.alignment.radius == int(window)
        assert view.canvas.drawing.alignment.dtw == pytest.approx(squareform(state.analysis.distances)[0, 3])


def test_a_pinned_result_is_compared_and_can_be_gone_back_to(hands):
    before = hands.open(PEAKS, k=3, window="25%", metric="dtw").cut
    view = hands.tab("compare")
    hands.click(view.pin)
    assert "No series moved" in view.facts.toPlainText()
    hands.document.clustering.configure(window=0, exclude=[PEAKS.names[0]])
    hands.settle()
    moved = hands.click(button(view, "Select moved")).selection
    assert f"{len(moved)} series moved" in view.facts.toPlainText()
    assert np.array_equal(hands.click(button(view, "Go back")).cut.labels, before.labels)


def test_a_sweep_is_charted_and_a_click_adopts_its_setting(hands):
    hands.open(PEAKS, k=3, metric="dtw", window=0)
    view = hands.tab("sweep")
    hands.click(view.windows)
    silhouettes, _, agreement = (part for part, _ in view.canvas.drawing.parts)
    assert agreement.values[0] < 0.2 < agreement.values[9] == 1
    state = hands.click(view.canvas, QPointF(agreement._axes.x(9.0), 90))
    assert (state.spec.metric_values, state.cut.scores.mean) == (
        {"window": Window(30, percent=True)},
        silhouettes.values[9],
    )
    hands.click(view.methods)
    table = view.canvas.drawing.parts[0][0]
    state = hands.click(
        view.canvas, table._cell.center() + QPointF(table._cell.width(), table._cell.height())
    )
    assert (state.analysis.metric.label, state.analysis.linkage.label) == (table.rows[1], table.columns[1])
