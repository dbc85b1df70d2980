"""What a Mac's trackpad, keyboard and Finder send, as events."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFileOpenEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

import explorer
from explorer.engine.data.samples import shifted_peaks
from explorer.ui import app

PEAKS = shifted_peaks()


def pinch(hands, amount):
    point = QPointF(hands.plot.rect().center())
    kind = Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, point, point, point, amount, QPointF())
    QApplication.sendEvent(hands.plot.viewport(), event)
    return hands.settle().zoom


def swipe_sideways(hands):
    point = QPointF(hands.plot.rect().center())
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.ScrollUpdate, False
    event = QWheelEvent(point, hands.plot.mapToGlobal(point), QPoint(20, 0), QPoint(40, 0), *plain)
    QApplication.sendEvent(hands.plot.viewport(), event)
    return hands.settle().zoom


def test_a_pinch_zooms_and_a_sideways_swipe_pans(hands):
    hands.open(PEAKS)
    pinched = pinch(hands, 1.0)
    assert round(pinched.bottom - pinched.top, 6) == 0.5
    swiped = swipe_sideways(hands)
    assert swiped.left < pinched.left
    assert round(swiped.right - swiped.left, 6) == round(pinched.right - pinched.left, 6)


def test_backspace_leaves_out_the_selection(hands):
    hands.open(PEAKS)
    hands.document.selection.select(hands.state.cut.members(1)[:1])
    hands.settle()
    state = hands.key(hands.window, Qt.Key.Key_Backspace)
    assert len(state.analysis.rows) == len(PEAKS) - 1


def test_a_project_from_the_finder_opens(hands, tmp_path):
    explorer.save(explorer.cluster(PEAKS).cut(k=5), tmp_path / "work.dendro")
    assert app.FinderFiles().eventFilter(app.application(), QFileOpenEvent(str(tmp_path / "work.dendro")))
    assert hands.settle().cut.k == 5
