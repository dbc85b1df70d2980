"""Turns a window into a place to practise: a lesson or the sandbox beside the views, and the board among them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QBoxLayout, QWidget

from explorer.engine.teaching.lesson import Lesson
from explorer.engine.teaching.plane import is_plane
from explorer.ui.state import Message
from explorer.ui.teaching.board import Board
from explorer.ui.teaching.lesson_panel import LessonPanel
from explorer.ui.teaching.sandbox import Sandbox
from explorer.ui.widgets.controls import restyle

if TYPE_CHECKING:
    from explorer.ui.main_window import MainWindow

SIDE_WIDTH = 290


class Classroom(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._document, workspace = window, window.document, window.workspace
        self.lesson_panel, self.sandbox = LessonPanel(self._document), Sandbox(self._document)
        self.board = Board(self._document)
        self._panel: QWidget | None = None
        self._checking = self._document.jobs.lane()
        self._arranged: object = None
        for panel in (self.lesson_panel, self.sandbox):
            panel.hide()
            panel.closed.connect(self.close)
            workspace.stage.insertWidget(0, panel)
        self.board.hide()
        workspace.splitters["beside"].insertWidget(0, self.board)
        workspace.splitters["beside"].setStretchFactor(0, 1)
        self.lesson_panel.next_lesson.connect(window.teaching.open_lesson)
        self._document.changed.connect(self._arrange)
        window.files.changed.connect(self._arrange)

    @property
    def teaching(self) -> bool:
        return self._panel is self.lesson_panel

    def start_lesson(self, lesson: Lesson) -> None:
        self._open(self.lesson_panel)
        shipped = [path for _, _, path in self._window.teaching.lessons]
        following = shipped[shipped.index(lesson.path) + 1 :] if lesson.path in shipped else []
        self.lesson_panel.start(lesson, following[0] if following else None)
        if lesson.path not in shipped:
            self._checking.run(lambda progress: lesson.false_claims(progress.quiet(1)), self._warn)

    def start_sandbox(self, generator: str) -> None:
        self._open(self.sandbox)
        self.sandbox.start(generator)

    def close(self) -> None:
        self._checking.cancel()
        self._panel = None
        self._document.update()

    def _open(self, panel: QWidget) -> None:
        self._checking.cancel()
        self._panel, self._window.files.scratch = panel, True

    def _warn(self, faults: list[str]) -> None:
        if faults:
            self._document.update(message=Message(" ".join(faults), error=True))

    def _arrange(self) -> None:
        state, workspace, scratch = self._document.state, self._window.workspace, self._window.files.scratch
        if self._panel and not scratch:  # The user has opened data of their own.
            self.close()
            return
        watch = self.lesson_panel.watch if self.teaching else ()
        plane = scratch and state.work is not None and is_plane(state.work.data)
        presenting = self._window.presenting
        if (wanted := (self._panel, watch, plane, presenting, state.tab)) == self._arranged:
            return
        self._arranged = wanted
        workspace.stage.setDirection(
            QBoxLayout.Direction.TopToBottom if presenting else QBoxLayout.Direction.LeftToRight
        )
        for panel in (self.lesson_panel, self.sandbox):
            panel.setVisible(panel is self._panel)
            panel.lie(presenting)
            panel.setMinimumWidth(0 if presenting else SIDE_WIDTH)
            panel.setMaximumWidth(self._window.maximumWidth() if presenting else SIDE_WIDTH)
        drawing = plane or self._panel is self.sandbox
        crowded = bool(state.tab) and (presenting or drawing) and self._panel is not None
        shown = {
            self.board: drawing,
            workspace.cards: not drawing or not (plane or presenting or state.tab),
            workspace.silhouettes: not crowded or "silhouettes" in watch,
        }
        if any(view.isHidden() == visible for view, visible in shown.items()):
            for view, visible in shown.items():
                view.setVisible(visible)
            workspace.splitters["beside"].setSizes(
                [3700, 4000, 1700] if all(shown.values()) else [7200, 7200, 2800]
            )
        views = {
            "tree": workspace.dendrogram,
            "cards": workspace.cards,
            "silhouettes": workspace.silhouettes,
            "plane": self.board,
            state.tab: workspace.drawer,
        }
        for key, view in views.items():
            restyle(view, pointed=key in watch)
            QCoreApplication.sendEvent(view, QEvent(QEvent.Type.StyleChange))  # Makes room for the border.
