from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from explorer.engine.model.criteria import parse_cut
from explorer.engine.model.keywords import parse_spec
from explorer.engine.readers import as_dataset
from explorer.engine.summaries.tree_layout import layout_of
from explorer.ui import app
from explorer.ui.document import Document
from explorer.ui.interpreter import owned_by_the_window
from explorer.ui.pages import PAGES
from explorer.ui.state import Revision

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture(autouse=True, scope="module")
def garbage_is_collected_on_the_gui_thread(qapp):
    with owned_by_the_window():
        yield


@pytest.fixture
def document(qtbot):
    """A document with no window around it."""
    document = Document()
    yield document
    document.jobs.close()


@pytest.fixture
def settle(qtbot):
    """Wait until a document's jobs are done and their results are delivered."""
    return lambda document: qtbot.waitUntil(lambda: not document.jobs.busy, timeout=120_000)


class Hands:
    """A user at the window: real mouse and key events, and patience."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.document = qtbot, window, window.document
        self._pointer = QPoint()
        self.plot = window.workspace.dendrogram.plot
        self.cards, self.silhouettes = window.workspace.cards, window.workspace.silhouettes

    @property
    def state(self):
        return self.document.state

    def settle(self):
        for _ in range(2):
            self.qtbot.waitUntil(self.window.is_settled, timeout=120_000)
            QApplication.processEvents()
        return self.state

    def open(self, data, k=None, **options):
        self.window.files.start(
            Revision(as_dataset(data), replace(parse_spec(options), cut=parse_cut({"k": k})))
        )
        return self.settle()

    def tab(self, key):
        """Click the page's view and then the page. One that is not offered is opened as a lesson would."""
        pane, page = self.window.workspace.pane, PAGES[key]
        if pane.list.isVisible():
            self.pick(pane.list, page.view)
        for bar, title in ((pane.views, page.view), (pane.pages, page.title)):
            for index in range(bar.count()):
                if bar.isVisible() and bar.tabText(index) == title:
                    self.click(bar, QPointF(bar.tabRect(index).center()))
        if not page.applies(self.state.analysis):
            self.document.update(tab=key)
            self.settle()
        return self.window.workspace.page(key)

    def click(self, widget, point=None, modifier=PLAIN):
        QTest.mouseClick(widget, LEFT, modifier, widget.rect().center() if point is None else point.toPoint())
        return self.settle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        return self.key(field, Qt.Key.Key_Return)

    def key(self, widget, key, modifier=PLAIN):
        QTest.keyClick(widget, key, modifier)
        return self.settle()

    def pick(self, picker, key):
        picker.setCurrentIndex(picker.findData(key))
        return self.settle()

    def choose(self, menu, *path):
        """Trigger the entry whose text starts with the last of `path`, under the submenus before it."""
        menu.aboutToShow.emit()
        action = next(action for action in menu.actions() if action.text().startswith(path[0]))
        if len(path) > 1:
            return self.choose(action.menu(), *path[1:])
        action.trigger()
        return self.settle()

    def menu(self, parent, text):
        return next(each for each in parent.findChildren(QPushButton) if each.text() == text).menu()

    def at(self, height, position):
        """The point of the dendrogram at a height and a leaf position."""
        at = self.plot.regions()
        return at.turn_point(QPointF(at.tree.x(float(height)), at.tree.y(float(position))))

    def along(self, pixels):
        """A shift towards the leaves."""
        return self.plot.regions().turn_point(QPointF(pixels, 0))

    def at_node(self, node):
        layout = self.plot.drawing.layout
        if node < layout.tree.n:  # A row of the data.
            return self.at(0, layout.positions[self.state.analysis.leaves[node]]) + self.along(60)
        return self.at(layout.tree.node_heights[node], layout.positions[node])

    def grab_line(self):
        self.plot.viewport().repaint()
        QTest.mousePress(self.plot.viewport(), LEFT, PLAIN, self.plot.drawing.handle.center().toPoint())
        return (
            self.plot.regions().turn_point(self.plot.drawing.handle.center()).x() - self.plot.drawing.line_x
        )

    def move(self, widget, point):
        QTest.mouseMove(widget, point.toPoint() + QPoint(0, 1))
        QTest.mouseMove(widget, point.toPoint())
        self._pointer = point.toPoint()
        return self.settle()

    def drag_to(self, k, offset=0):
        levels = layout_of(self.state.analysis).levels
        return self.move(
            self.plot.viewport(), self.at((levels[k] + levels[k - 1]) / 2, 1) + self.along(offset)
        )

    def release(self):
        QTest.mouseRelease(self.plot.viewport(), LEFT, PLAIN, self._pointer)

    def wheel(self, point, steps, modifier=PLAIN, plot=None):
        plot = plot or self.plot
        phase, none = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        event = QWheelEvent(
            point,
            plot.mapToGlobal(point),
            QPoint(),
            QPoint(0, 120 * steps),
            none,
            modifier,
            phase,
            False,
        )
        QApplication.sendEvent(plot.viewport(), event)
        return self.settle()

    def check_views_agree(self):
        state = self.settle()
        canvases = self.plot, self.cards.canvas, self.silhouettes.canvas
        for drawing in (canvas.drawing for canvas in canvases if canvas.isVisible()):
            assert drawing.cut.analysis is state.analysis
            assert (drawing.cut.labels == state.visible.labels).all()


@pytest.fixture
def new_hands(qtbot):
    """Opens a real window each time it is called."""
    windows = []

    def make():
        windows[:] = [*(window for window in windows if window.isVisible()), app.new_window()]
        windows[-1].showNormal()
        windows[-1].resize(1366, 768)
        windows[-1].activateWindow()
        qtbot.waitActive(windows[-1])
        QApplication.processEvents()
        return Hands(qtbot, windows[-1])

    yield make
    for window in windows:
        window.discard_and_close()


@pytest.fixture
def hands(new_hands):
    return new_hands()
