from dataclasses import replace

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDoubleSpinBox, QMenu

import explorer
from explorer.drawing.painter import Painter
from explorer.engine.data.samples import cylinder_bell_funnel, shifted_peaks
from explorer.engine.model.criteria import ByCount, Dynamic
from explorer.engine.model.view import Zoom

LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
PEAKS = shifted_peaks()
either_way = pytest.mark.parametrize("upright", [False, True])


def stand(hands, upright):
    if upright:
        hands.key(hands.plot, Key.Key_T)


def texts_drawn(widget, monkeypatch):
    drawn, real = [], Painter.text
    with monkeypatch.context() as patch:
        patch.setattr(
            Painter,
            "text",
            lambda painter, rect, text, *more, **named: (
                drawn.append((text, rect.translated(0, 0))),
                real(painter, rect, text, *more, **named),
            ),
        )
        patch.setattr(Painter, "cached", lambda painter, key, rect, paint: paint(painter))
        widget.grab()
    return drawn


@either_way
def test_all_views_follow_while_the_button_is_down_and_the_drag_is_one_undo_step(hands, upright):
    hands.open(cylinder_bell_funnel(), k=2)
    stand(hands, upright)
    offset = hands.grab_line()
    for k in (3, 5, 4):
        assert hands.drag_to(k, offset).cut.k == k
        hands.check_views_agree()
        assert len(hands.cards.canvas.drawing.pictures) == k
    hands.release()
    assert hands.plot.line.value() == hands.state.cut.height
    assert hands.key(hands.plot, Key.Key_Z, Modifier.ControlModifier).cut.k == 2
    assert hands.key(hands.plot, Key.Key_Y, Modifier.ControlModifier).cut.k == 4


def test_the_cut_line_is_a_named_infinite_line_that_moves_the_cut(hands):
    heights = hands.open(PEAKS, k=2).analysis.tree.heights
    line = hands.window.findChild(pg.InfiniteLine, "cut-line")
    line.setValue(heights[-5:-3].mean())
    assert hands.settle().cut.k == 5
    on_screen = line.getViewBox().mapViewToScene(QPointF(line.value(), 0.5))
    assert on_screen.x() == pytest.approx(hands.at(line.value(), 0).x(), abs=1)


def test_the_axis_the_fields_and_the_arrow_keys_move_the_cut(hands):
    heights = hands.open(PEAKS, k=2).analysis.tree.heights
    header = hands.window.workspace.dendrogram.header
    axis = QPointF(hands.at(heights[-4:-2].mean(), 0).x(), hands.plot.drawing.at.axis.center().y())
    assert hands.click(hands.plot.viewport(), axis).cut.k == 4
    assert hands.key(hands.plot, Key.Key_Right).cut.k == 5
    assert hands.key(hands.plot, Key.Key_Left).cut.k == 4
    assert hands.type(header.count, "12").cut.k == 12
    assert hands.type(header.level, f"{heights[-3:-1].mean():.5f}").cut.k == 3
    assert 'not "high"' in hands.type(header.level, "high").message.text
    assert hands.state.cut.k == header.count.value() == 3


@pytest.mark.parametrize("k", [1, 3])
def test_the_line_can_be_dragged_from_either_limit_in_the_smallest_window(hands, monkeypatch, k):
    hands.open(np.array([[0.0], [1], [10]]), k=k)
    assert "Silhouette: not defined" in dict(texts_drawn(hands.silhouettes, monkeypatch))
    hands.window.resize(1, 1)
    hands.settle()
    assert hands.drag_to(2, hands.grab_line()).cut.k == 2
    hands.release()
    hands.window.resize(1366, 768)
    hands.settle()
    assert "Silhouette 0.60" in dict(texts_drawn(hands.silhouettes, monkeypatch))


@either_way
def test_the_wheel_zooms_about_the_pointer_and_each_axis_alone(hands, upright):
    hands.open(cylinder_bell_funnel(), k=2, metric="dtw")
    stand(hands, upright)
    point = hands.at(20, 40)
    hands.wheel(point, 4)
    assert (hands.at(20, 40) - point).manhattanLength() < 1
    both = hands.state.zoom
    assert both.left > 0
    assert both.bottom < 1
    leaves = hands.wheel(point, 1, Modifier.ShiftModifier).zoom
    assert (leaves.left, leaves.top > both.top) == (pytest.approx(both.left), True)
    heights = hands.wheel(point, 1, Modifier.ControlModifier).zoom
    assert (heights.top, heights.left > both.left) == (pytest.approx(leaves.top), True)
    assert hands.key(hands.plot, Key.Key_F).zoom == Zoom()


@either_way
def test_a_double_click_zooms_to_a_branch_and_the_line_stays_within_reach(hands, upright):
    tree = hands.open(cylinder_bell_funnel(), k=2).analysis.tree
    stand(hands, upright)
    node = tree.root - 8
    QTest.mouseDClick(hands.plot.viewport(), LEFT, pos=hands.at_node(node).toPoint())
    zoom = hands.settle().zoom
    assert (zoom.top * tree.n, zoom.bottom * tree.n) == pytest.approx(
        (tree.starts[node], tree.starts[node] + tree.sizes[node])
    )
    assert hands.drag_to(12, hands.grab_line()).cut.k == 12


def test_dragging_the_background_pans(hands):
    hands.open(cylinder_bell_funnel(), k=2)
    point = hands.at(5, 75)
    before = hands.wheel(point, 5).zoom
    QTest.mousePress(hands.plot.viewport(), LEFT, pos=point.toPoint())
    after = hands.move(hands.plot.viewport(), point - QPointF(0, 80)).zoom
    hands.release()
    assert after.top > before.top
    assert hands.at(5, 75).y() == pytest.approx(point.y() - 80, abs=1.5)


def test_names_appear_with_room_never_overlap_and_never_widen_the_panel(hands, monkeypatch):
    data = cylinder_bell_funnel(300)
    hands.open(data)
    width = hands.plot.width()
    data = replace(data, names=["two\nlines", "x" * 299 + "9", *data.names[2:]])
    hands.open(data)
    assert not {text for text, _ in texts_drawn(hands.plot, monkeypatch)} & set(data.names)
    hands.document.selection.reveal(np.array([1]))
    drawn = dict(texts_drawn(hands.plot, monkeypatch))
    names = {text: rect for text, rect in drawn.items() if text in data.names}
    assert any("x…x" in text and text.endswith("9") for text in drawn)
    assert np.diff(sorted(rect.center().y() for rect in names.values())).min() >= 9.5
    assert hands.plot.width() == width
    assert data.names[1] in hands.plot.drawing.hit(hands.at_node(1)).tip


@either_way
def test_hovering_and_clicking_a_leaf_or_a_merge_marks_its_series(hands, upright):
    tree = hands.open(PEAKS, k=2, metric="dtw").analysis.tree
    stand(hands, upright)
    assert hands.move(hands.plot.viewport(), hands.at_node(7)).hover.tolist() == [7]
    node = tree.root - 1
    assert f"{tree.sizes[node]} series, joined at height" in hands.plot.drawing.hit(hands.at_node(node)).tip
    assert set(hands.click(hands.plot.viewport(), hands.at_node(node)).selection) == set(
        hands.state.analysis.leaf_rows[tree.leaves(node)]
    )
    hands.click(hands.plot.viewport(), hands.at_node(7))
    assert hands.click(
        hands.plot.viewport(), hands.at_node(9), Modifier.ControlModifier
    ).selection.tolist() == [7, 9]


@either_way
def test_the_recommendation_has_a_mark_that_a_click_applies(hands, upright):
    hands.open(np.array([[0.0], [1], [10], [11], [20], [21]]), k=5)
    stand(hands, upright)
    quality = hands.plot.drawing.quality
    assert quality.recommended == hands.state.analysis.cut().k == 3
    assert quality.values[3] == pytest.approx(hands.state.analysis.cut(k=3).silhouettes.mean())
    assert hands.click(hands.plot.viewport(), hands.plot.regions().turn(quality.mark).center()).cut.k == 3


@either_way
def test_the_line_itself_is_dragged(hands, upright):
    height = hands.open(cylinder_bell_funnel(), k=2).cut.height
    stand(hands, upright)
    hands.move(hands.plot.viewport(), hands.at(height, 1))
    QTest.mousePress(hands.plot.viewport(), LEFT, pos=hands.at(height, 1).toPoint())
    assert (hands.drag_to(4).cut.k, hands.plot.line.moving) == (4, True)
    hands.release()
    assert (hands.state.cut.k, hands.state.zoom) == (4, Zoom())


def branch_menu(hands, node, entry):
    hands.plot.menu_requested.emit(node, hands.plot.pos())
    return hands.choose(hands.window.workspace.dendrogram.findChildren(QMenu)[-1], entry)


def test_a_flip_moves_the_leaves_and_their_heat_but_no_cluster(hands):
    before = hands.open(PEAKS, k=3).cut
    tree = before.analysis.tree
    heat = hands.plot.drawing.leaves.heat.values
    first_side = tree.sizes[tree.children[-1, 0]]
    assert branch_menu(hands, tree.root, "Flip").cut is before
    assert hands.plot.drawing.layout.order.tolist() == np.roll(tree.order, -first_side).tolist()
    assert np.array_equal(hands.plot.drawing.leaves.heat.values, np.roll(heat, -first_side, axis=0))
    assert hands.click(hands.plot.viewport(), hands.at_node(7)).selection.tolist() == [7]
    assert hands.pick(hands.window.workspace.settings.linkages, "single").display.flipped == ()


@pytest.mark.filterwarnings("error")
def test_a_drag_ends_when_the_tree_is_hidden(hands):
    hands.open(PEAKS, k=2)
    hands.drag_to(4, hands.grab_line())
    hands.window.workspace.fill_with_view()
    assert not hands.state.held
    hands.release()
    assert hands.state.cut.k == 4


def test_flipping_and_collapsing_are_steps_of_undo_that_outlast_another_tree(hands):
    cut = hands.open(PEAKS, k=3, window="25%").cut
    root, node = cut.analysis.tree.root, int(cut.nodes[0])
    branch_menu(hands, node, "Collapse")
    branch_menu(hands, root, "Flip")
    hands.pick(hands.window.workspace.settings.linkages, "single")
    undone = [hands.choose(hands.window.commands.menus["Edit"], "Undo").display for _ in range(3)]
    assert [(each.flipped, each.collapsed) for each in undone] == [
        ((root,), (node,)),
        ((), (node,)),
        ((), ()),
    ]
    assert hands.choose(hands.window.commands.menus["Edit"], "Redo").display.collapsed == (node,)


def test_a_collapsed_branch_gives_up_its_room_and_is_saved(hands, monkeypatch, tmp_path):
    cut = hands.open(PEAKS, k=3, window="25%").cut
    node = int(cut.nodes[0])
    branch_menu(hands, node, "Collapse")
    texts = dict(texts_drawn(hands.plot, monkeypatch))
    assert (hands.plot.drawing.layout.count, "12 series" in texts) == (25, True)
    assert set(PEAKS.names) - set(texts) == {PEAKS.names[row] for row in cut.members(1)}
    assert hands.plot.drawing.node_at(texts["12 series"].center()) == node
    explorer.save(hands.state.result(), tmp_path / "p.dendro")
    assert explorer.open_project(tmp_path / "p.dendro").extras.view.display.collapsed == (node,)
    branch_menu(hands, node, "Expand")
    assert hands.plot.drawing.layout.count == 36


@either_way
def test_the_heat_map_names_its_rows_and_columns_and_has_a_key(hands, monkeypatch, upright):
    table = pd.DataFrame(np.random.default_rng(0).random((12, 3)), columns=["rain", "sun", "wind"])
    hands.open(table.set_axis([f"town {row}" for row in range(12)]))
    stand(hands, upright)
    hands.key(hands.plot, Key.Key_H)
    assert {"rain", "sun", "wind", "town 11", "−1", "1"} <= set(dict(texts_drawn(hands.plot, monkeypatch)))
    assert hands.plot.regions().heat.width() > hands.plot.regions().tree.rect.width()


def test_keys_walk_the_branches(hands):
    tree = hands.open(PEAKS, k=3).analysis.tree
    walked = []
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Down, Key.Key_Left):
        hands.key(hands.plot, key, Modifier.AltModifier)
        walked.append(hands.document.branches.selected)
    assert walked == [tree.root, *tree.children[-1], tree.root]


def test_a_branch_is_split_by_hand_and_every_view_follows(hands):
    node = int(hands.open(PEAKS, k=3, window="25%").cut.nodes[0])
    hands.plot.menu_requested.emit(node, hands.plot.pos())
    state = hands.choose(hands.window.workspace.dendrogram.findChildren(QMenu)[-1], "Split")
    assert state.cut.k == 4
    assert set(state.cut.nodes[[0, 3]]) == set(state.analysis.tree.children[node - 36])
    hands.check_views_agree()


def test_outliers_and_the_dynamic_cut_come_from_the_cut_menu(hands):
    hands.open(np.array([0, 1, 2, 3, 20, 21, 22, 23, 90.0])[:, None], k=3)
    menu = hands.menu(hands.window.workspace.dendrogram, "Cut")
    menu.aboutToShow.emit()
    menu.findChildren(QDoubleSpinBox)[-1].setValue(2)
    assert (hands.settle().cut.k, hands.state.cut.labels[8]) == (2, 0)
    hands.check_views_agree()
    labels = hands.choose(menu, "Dynamic", "Coarse").cut.labels
    assert isinstance(hands.state.cut.criterion, Dynamic)
    assert labels[0] == labels[3] != labels[4] == labels[7]
    hands.check_views_agree()


def test_a_split_tie_is_said_and_k_snaps_once_ties_merge_at_once(hands):
    hands.open(np.array([0, 0, 5, 5, 9, 9.0])[:, None], k=4, linkage="average")
    assert "splits a tie" in hands.window.workspace.dendrogram.header._caveat.text()
    assert hands.choose(hands.menu(hands.window.workspace.settings, "Tree"), "Merge ties").cut.k == 3
    assert hands.key(hands.plot, Key.Key_Right).cut.k == 6


def test_a_cut_too_deep_for_one_frame_is_scored_on_a_worker(hands):
    hands.open(cylinder_bell_funnel(600, 16), k=2)
    hands.document.cutting.cut_at(ByCount(400))
    assert (hands.state.cut.k, hands.state.scores) == (400, None)
    hands.check_views_agree()
