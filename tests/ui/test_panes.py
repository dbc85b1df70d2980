from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton

from explorer.engine.data.samples import shifted_peaks
from explorer.engine.readers import as_dataset
from explorer.ui import app
from explorer.ui.pages import PAGES, VIEWS
from explorer.ui.state import Message
from explorer.ui.widgets.canvas import Canvas

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
PEAKS = shifted_peaks()


def test_a_project_reopens_with_its_second_view(hands, new_hands, tmp_path):
    hands.open(shifted_peaks(), k=3)
    hands.window.workspace.toggle_second()
    hands.tab("members")
    hands.window.files.save_to(tmp_path / "two.dendro")
    hands.settle()
    later = new_hands()
    later.window.files.open([str(tmp_path / "two.dendro")])
    later.settle()
    workspace = later.window.workspace
    assert (workspace.pane.key, workspace.second_pane.key) == ("members", "cards")
    assert workspace.second_pane.isVisible()


def test_a_new_window_is_no_larger_than_the_screen(qtbot):
    window = app.new_window()
    room = window.screen().availableSize()
    assert window.size().boundedTo(room) == window.size()
    window.close()


def test_the_tree_keeps_its_size_beside_every_page_of_a_small_window(hands):
    hands.open(PEAKS, k=3)
    hands.window.resize(1024, 640)
    hands.settle()
    size = hands.plot.size()
    assert size.height() > 440
    for key in PAGES:
        assert hands.tab(key).isVisible()
        assert (hands.plot.size(), hands.window.size().toTuple()) == (size, (1024, 640))


def test_keys_open_each_view_at_the_page_where_it_was_left(hands):
    hands.open(PEAKS, k=3)
    hands.tab("alignment")
    opened = [hands.key(hands.window, Key(Key.Key_1 + index), CONTROL).tab for index in range(len(VIEWS))]
    assert [PAGES[key].view for key in opened] == list(VIEWS)
    assert "alignment" in opened
    assert hands.click(hands.window.workspace.other_groupings).tab == "sweep"


def test_a_page_that_does_not_apply_is_not_offered(hands):
    hands.open(as_dataset([1.0, 5, 4], precomputed=True))
    hands.tab("map")
    bar = hands.window.workspace.pane.pages
    assert [bar.tabText(index) for index in range(bar.count())] == ["Map", "Matrix"]


def test_the_tree_or_a_view_fills_the_window_until_escape(hands):
    hands.open(PEAKS, k=3)
    for key, wide, hidden in ((Key.Key_T, hands.plot, hands.cards), (Key.Key_L, hands.cards, hands.plot)):
        hands.key(hands.window, key, CONTROL)
        assert (wide.width() > 1300, hidden.isVisible()) == (True, False)
        hands.key(hands.window, Key.Key_Escape)
        assert (wide.width() < 800, hidden.isVisible()) == (True, True)


def test_two_views_show_at_once_and_change_places(hands):
    hands.open(PEAKS, k=3)
    workspace = hands.window.workspace
    hands.key(hands.window, Key.Key_D, CONTROL)
    members = workspace.page("members")
    assert workspace.second_pane.isAncestorOf(members)
    hands.tab("members")
    assert workspace.pane.isAncestorOf(members)
    assert workspace.second_pane.isAncestorOf(hands.cards)
    assert (members.isVisible(), hands.cards.isVisible()) == (True, True)
    hands.check_views_agree()


def test_a_message_moves_nothing(hands):
    hands.open(PEAKS, k=3)
    before = hands.plot.mapTo(hands.window, QPoint()), hands.plot.size()
    hands.document.update(message=Message("Saved."))
    hands.settle()
    assert hands.window.centralWidget().rect().contains(hands.window.banner.geometry())
    assert (hands.plot.mapTo(hands.window, QPoint()), hands.plot.size()) == before


def test_tab_reaches_every_chart_and_each_stop_has_a_name(hands):
    hands.open(PEAKS, k=3)
    nameless = []
    for key in PAGES:
        page, stops = hands.tab(key), []
        while hands.window.focusNextChild() and (stop := hands.window.focusWidget()) not in stops:
            stops.append(stop)
        charts = [each for each in page.findChildren(Canvas) if each.isVisible()]
        assert {hands.plot, hands.window.workspace.pane.views, *charts} <= set(stops), key
        for stop in stops:
            text = stop.text() if isinstance(stop, QAbstractButton) else ""
            if not stop.accessibleName() and not text:
                nameless.append((key, type(stop).__name__))
    assert nameless == []


def test_the_tree_shows_that_the_keyboard_has_reached_it(hands):
    accent = QColor(hands.open(PEAKS, k=3).theme.accent)
    hands.key(hands.plot, Key.Key_Tab)
    assert hands.plot.grab().toImage().pixelColor(1, 200) != accent
    hands.key(hands.window.focusWidget(), Key.Key_Backtab)
    assert hands.plot.grab().toImage().pixelColor(1, 200) == accent
