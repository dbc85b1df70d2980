"""A real window, driven by real pointer events and timed until it is painted."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import pairwise
from math import ceil
from statistics import median

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from explorer.engine.data.dataset import Dataset
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.keywords import parse_spec
from explorer.ui import app
from explorer.ui.interpreter import owned_by_the_window
from explorer.ui.preferences import Preferences
from explorer.ui.state import Revision
from explorer.ui.teaching.hint import SEEN

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN = Qt.KeyboardModifier.NoModifier
PRECISE = Qt.TimerType.PreciseTimer
FRAME = 0.016
COUNTS = 2, 3, 4, 5, 6, 7, 8


class Driver:
    def __init__(self, size: tuple[int, int] = (1366, 768)) -> None:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        self._home = tempfile.TemporaryDirectory()
        os.environ["EXPLORER_HOME"] = self._home.name
        Preferences().set(SEEN, True)
        self.window = app.new_window()
        self._owned = ExitStack()
        self._owned.enter_context(owned_by_the_window())
        self.window.files.scratch = True
        self.window.showNormal()
        self.window.resize(*size)
        self.document, self.plot = self.window.document, self.window.workspace.dendrogram.plot

    def settle(self) -> None:
        QApplication.processEvents()
        while not self.window.is_settled():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()

    def time(self, act: Callable[..., object], *arguments: object) -> float:
        """Until every view has its result and is painted."""
        began = time.perf_counter()
        act(*arguments)
        self.settle()
        return time.perf_counter() - began

    def typical(self, act: Callable[..., object], arguments: Iterable[object]) -> float:
        return median(self.time(act, argument) for argument in arguments)

    def stall(self, act: Callable[[], object]) -> float:
        """The longest time for which the window did not answer, until all is settled."""
        beats, pulse = [time.perf_counter()], QTimer()
        pulse.setTimerType(PRECISE)
        pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
        pulse.start(5)
        self.time(act)
        beats.append(time.perf_counter())
        return max(later - earlier for earlier, later in pairwise(beats))

    def open(self, data: Dataset, **options: object) -> float:
        return self.time(
            self.window.files.start, Revision(data, replace(parse_spec(options), cut=ByCount(1)))
        )

    def mouse(self, kind: QEvent.Type, point: QPointF, held: bool) -> None:
        button = NONE if kind == QEvent.Type.MouseMove else LEFT
        event = QMouseEvent(kind, point, self.plot.mapToGlobal(point), button, LEFT if held else NONE, PLAIN)
        QApplication.sendEvent(self.plot.viewport(), event)

    def point(self, across: float, down: float) -> QPointF:
        at = self.plot.regions()
        rect = at.tree.rect
        return at.turn_point(QPointF(rect.left() + across * rect.width(), rect.top() + down * rect.height()))

    def drag_cut(self, counts: Iterable[int] = COUNTS) -> float:
        """The median move, until every view has caught up with it."""
        with self._holding_the_cut() as move:
            return self.typical(move, counts)

    def follow_cut(self, counts: Iterable[int]) -> list[float]:
        """For a move to a new k at each frame, which waits for no view: from when it is due until it is painted."""
        lags = []
        with self._holding_the_cut() as move:
            due = time.perf_counter()
            for k in counts:
                self._run_until(due)
                move(k)
                QApplication.processEvents()
                painted = time.perf_counter()
                lags.append(painted - due)
                due = max(due + FRAME, painted)
        return lags

    @staticmethod
    def _run_until(moment: float) -> None:
        loop = QEventLoop()
        timer = QTimer(singleShot=True, timerType=PRECISE)
        timer.timeout.connect(loop.quit)
        timer.start(max(ceil(1000 * (moment - time.perf_counter())), 0))
        loop.exec()

    @contextmanager
    def _holding_the_cut(self) -> Iterator[Callable[[int], None]]:
        """Gives the function that moves the pointer to a number of clusters."""
        self.time(lambda: self.document.cutting.cut_at(ByCount(1)))
        drawing = self.plot.drawing
        levels = drawing.layout.levels
        at = drawing.at

        def on_line(x: float) -> QPointF:
            return at.turn_point(QPointF(x, at.tree.rect.center().y()))

        def move(k: int) -> None:
            self.mouse(QEvent.Type.MouseMove, on_line(at.tree.x((levels[k] + levels[k - 1]) / 2)), True)
            assert self.document.state.cut.k == k

        self.mouse(QEvent.Type.MouseMove, on_line(drawing.line_x), False)
        self.mouse(QEvent.Type.MouseButtonPress, on_line(drawing.line_x), True)
        yield move
        self.mouse(QEvent.Type.MouseButtonRelease, on_line(self.plot.drawing.line_x), False)

    def wheel(self, steps: int) -> None:
        point = self.point(0.9, 0.4)
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            point, self.plot.mapToGlobal(point), QPoint(), QPoint(0, 120 * steps), NONE, PLAIN, phase, False
        )
        QApplication.sendEvent(self.plot.viewport(), event)

    def pan(self) -> float:
        self.mouse(QEvent.Type.MouseButtonPress, self.point(0.5, 0.9), True)
        points = [self.point(0.5, 0.9 - step / 25) for step in range(1, 20)]
        taken = self.typical(lambda point: self.mouse(QEvent.Type.MouseMove, point, True), points)
        self.mouse(QEvent.Type.MouseButtonRelease, QPointF(), False)
        return taken

    def close(self) -> None:
        self.window.discard_and_close()
        self._owned.close()
        self._home.cleanup()
