"""Turns a window into a place to practise: a lesson or the sandbox beside the views, and the board among them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QBoxLayout, QWidget

from explorer.engine.teaching.lesson import Lesson
from explorer.engine.teaching.plane import is_plane
from explorer.ui.shell import Shell
from explorer.ui.state import Message
from explorer.ui.teaching.board import Board
from explorer.ui.teaching.lesson_panel import LessonPanel
from explorer.ui.teaching.sandbox import Sandbox
from explorer.ui.widgets.controls import restyle

SIDE_WIDTH = 290
NARROW = 1250
"""In a window of fewer pixels across, a panel lies above the views."""


class Classroom(QObject):
    def __init__(self, window: Shell, shipped: list[Path], open_lesson: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._shipped = shipped
        self._window = window
        self._document = window.document
        workspace = window.workspace
        self.lesson_panel = LessonPanel(self._document)
        self.sandbox = Sandbox(self._document)
        self.board = Board(self._document)
        self._panel: QWidget | None = None
        self._checking = self._document.jobs.queue()
        self._arranged: object = None
        self._plane = False
        for panel in (self.lesson_panel, self.sandbox):
            panel.hide()
            panel.closed.connect(self.close)
            workspace.stage.insertWidget(0, panel)
        self.board.setParent(window)
        self.board.hide()
        self.lesson_panel.next_lesson.connect(open_lesson)
        self._document.changed.connect(self._arrange)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    @property
    def teaching(self) -> bool:
        return self._panel is self.lesson_panel

    def start_lesson(self, lesson: Lesson) -> None:
        self._open(self.lesson_panel)
        shipped = self._shipped
        following = shipped[shipped.index(lesson.path) + 1 :] if lesson.path in shipped else []
        self.lesson_panel.start(lesson, following[0] if following else None)
        if lesson.path not in shipped:
            self._checking.run(lambda progress: lesson.false_claims(progress.quiet(1)), self._warn)

    def start_sandbox(self, generator: str) -> None:
        self._open(self.sandbox)
        self.sandbox.start(generator)
        self._window.workspace.dendrogram.plot.setFocus()

    def close(self) -> None:
        self._checking.cancel()
        self._panel = None
        self._document.update()

    def _open(self, panel: QWidget) -> None:
        self._checking.cancel()
        self._panel = panel
        self._window.files.scratch = True
        beside = self._window.workspace.splitters["beside"]
        beside.insertWidget(0, self.board)
        beside.setStretchFactor(0, 1)

    def _warn(self, faults: list[str]) -> None:
        if faults:
            self._document.update(message=Message(" ".join(faults), error=True))

    def _arrange(self) -> None:
        state = self._document.state
        scratch = self._window.files.scratch
        if not scratch and self.board.parent() is not self._window:  # The user has opened data of their own.
            self.board.setParent(self._window)  # Or it would count in the layout that is remembered.
            self.close()
            return
        watch = self.lesson_panel.watch if self.teaching else ()
        plane = scratch and state.revision is not None and is_plane(state.revision.source)
        flat = self._window.presenting or self._window.width() < NARROW
        if (wanted := (self._panel, watch, plane, flat, state.tab)) != self._arranged:
            self._arranged = wanted
            was_plane = self._plane
            self._plane = plane
            self._place_panels(flat)
            self._choose_views(watch, state.tab, flat)
            self._point_at(watch, state.tab)
            if plane != was_plane:  # Two coordinates make no curve to draw beside a leaf.
                self._document.restyle(heat=not plane)

    def _place_panels(self, flat: bool) -> None:
        way = QBoxLayout.Direction.TopToBottom if flat else QBoxLayout.Direction.LeftToRight
        self._window.workspace.stage.setDirection(way)
        for panel in (self.lesson_panel, self.sandbox):
            panel.lie(flat)
            panel.setMinimumWidth(0 if flat else SIDE_WIDTH)
            panel.setMaximumWidth(self._window.maximumWidth() if flat else SIDE_WIDTH)
            panel.setVisible(panel is self._panel)

    def _choose_views(self, watch: tuple[str, ...], tab: str, flat: bool) -> None:
        """Beside the tree there is room for three views at most, and for one above an open tab."""
        workspace = self._window.workspace
        drawing = self._plane or self._panel is self.sandbox
        crowded = bool(tab) and (flat or drawing) and self._panel is not None
        shown = {
            workspace.cards: not drawing or not (self._plane or flat or tab),
            workspace.silhouettes: not crowded or "silhouettes" in watch,
            self.board: drawing,
        }
        if any(view.isHidden() == visible for view, visible in shown.items()):
            for view, visible in shown.items():
                view.setVisible(visible)
            sizes = [4000, 6000] if tab or shown[workspace.cards] else [7200, 2800]
            workspace.splitters["beside"].setSizes([*sizes, 0])

    def _point_at(self, watch: tuple[str, ...], tab: str) -> None:
        workspace = self._window.workspace
        views: dict[str, QWidget] = {
            "tree": workspace.dendrogram,
            "cards": workspace.cards,
            "silhouettes": workspace.silhouettes,
            "plane": self.board,
            tab: workspace.pane,
        }
        for key, view in views.items():
            restyle(view, pointed=key in watch)
            QCoreApplication.sendEvent(view, QEvent(QEvent.Type.StyleChange))  # Makes room for the border.
