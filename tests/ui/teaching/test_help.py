import subprocess
import sys

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QMessageBox

from explorer.engine.metrics import METRICS

DATA = np.random.default_rng(0).normal(size=(9, 20))


def top_row(page):
    place = page.browser.cursorForPosition(QPoint(40, 24))
    return place.block().text()


def test_f1_opens_the_methods_at_the_current_metric(hands):
    hands.open(DATA, metric="manhattan")
    hands.key(hands.window, Qt.Key.Key_F1)
    page = hands.window.findChild(QDialog, "methods")
    assert top_row(page) == "Manhattan manhattan"
    assert all(metric.formula in page.browser.toPlainText() for metric in METRICS.values())
    QTest.keyClicks(page.search, "hausdorff")
    assert page.browser.textCursor().selectedText() == "Hausdorff"
    assert page.browser.viewport().rect().contains(page.browser.cursorRect())
    hands.window.discard_and_close()
    assert not page.isVisible()


def test_the_shortcuts_list_every_key_and_the_gestures(hands):
    hands.choose(hands.window.commands.menus["Help"], "Shortcuts")
    text = hands.window.findChild(QDialog, "shortcuts").browser.toPlainText()
    keys = [keys.toString() for action in hands.window.actions() for keys in action.shortcuts()]
    assert "F5" in keys
    assert all(each in text for each in (*keys, "Shift+wheel"))


def test_about_gives_the_version(hands):
    hands.choose(hands.window.commands.menus["Help"], "About")
    assert hands.window.findChild(QMessageBox).text().split()[-1][0].isdigit()


def test_the_hint_shows_once_beside_the_handle_and_moves_nothing(new_hands, qtbot):
    hands = new_hands()
    hint = hands.window.teaching.hint
    for k in (1, 9):
        hands.open(DATA, k=k)
        hands.plot.viewport().repaint()
        hands.settle()
        assert hint.isVisible()
        assert not hint.geometry().intersects(hands.plot.drawing.handle.toRect())
    place = hands.plot.geometry()
    hands.drag_to(5, hands.grab_line())
    hands.release()
    hands.settle()
    assert (hint.isVisible(), hands.plot.geometry()) == (False, place)
    later = new_hands()
    later.open(DATA)
    later.plot.viewport().repaint()
    later.settle()
    assert not later.window.teaching.hint.isVisible()


def test_start_up_loads_no_lesson_machinery():
    code = "import sys; from explorer.ui import app; app.new_window(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name.split("teaching.")[1] for name in loaded.split() if "teaching." in name} == {
        "help_pages",
        "reference",
        "hint",
        "menus",
        "shipped",
        "plane",
        "playing",
        "record",
    }
