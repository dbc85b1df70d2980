"""Turns a window into a place to practise: a lesson or the sandbox, and the views that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtWidgets import QWidget

from explorer.engine.teaching.lesson import TABS, Lesson
from explorer.engine.teaching.plane import is_plane
from explorer.ui.shell import Shell
from explorer.ui.state import Message
from explorer.ui.teaching.lesson_panel import LessonPanel
from explorer.ui.teaching.record import Record
from explorer.ui.teaching.sandbox import Sandbox
from explorer.ui.views.dtw_table import DtwTable
from explorer.ui.views.plane import Board
from explorer.ui.widgets.board import BoardCanvas
from explorer.ui.widgets.controls import having, restyle
from explorer.ui.widgets.player import Player
from explorer.ui.widgets.view import View

SIDE_WIDTH = 280
SIDE_SHARE = 0.3
"""Of the window: the most that large type may widen the panel to."""
NARROW = 1250
"""In a window of fewer pixels across, the tree gives way to a page that a step is about."""
WITH_PLANE = "plane", "merges", "dtw_table"
"""The pages that show the data themselves."""
BOARD_SHARES = 4000, 6000, 6000
"""Of the height, for the board and the two panes."""


@dataclass(frozen=True)
class Staging:
    """What is on show, and what may be touched."""

    panel: QWidget | None = None
    tab: str = ""
    pointed: tuple[str, ...] = ()
    points: bool = False
    board: bool = False
    editable: bool = False
    asking: bool = False
    locked: bool = False
    """Settings and playback wait for an answer."""
    covered: bool = False
    spare: bool = False
    """Only the views that the step uses are shown."""
    treeless: bool = False
    width: int = SIDE_WIDTH
    """Of the panel."""

    @property
    def bare(self) -> bool:
        """Whether the views go without their tabs and headings."""
        return self.locked or self.spare


class Classroom(QObject):
    def __init__(
        self, window: Shell, record: Record, shipped: list[Path], open_lesson: Callable[[Path], None]
    ) -> None:
        super().__init__(window)
        self._shipped = shipped
        self._window = window
        self._document = window.document
        self._workspace = window.workspace
        self.lesson_panel = LessonPanel(self._document, record)
        self.sandbox = Sandbox(self._document)
        self.board = having(Board(self._document), role="panel", minimumHeight=150)
        """Above any page that does not show the data itself."""
        self._panel: QWidget | None = None
        self._checking = self._document.jobs.queue()
        self._staging = Staging()
        for panel in (self.lesson_panel, self.sandbox):
            panel.hide()
            panel.closed.connect(self.close)
            self._workspace.stage.insertWidget(0, panel)
        self.board.setParent(window)
        self.board.hide()
        self.lesson_panel.next_lesson.connect(open_lesson)
        self.lesson_panel.arrived.connect(self._turn_to_cell)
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
        self._workspace.dendrogram.plot.setFocus()

    def close(self) -> None:
        self._open_panel(None)
        self._document.update()

    def _open(self, panel: QWidget) -> None:
        self._open_panel(panel)
        self._window.files.scratch = True
        self._workspace.splitters["beside"].insertWidget(0, self.board)
        self._workspace.splitters["beside"].setStretchFactor(0, 1)

    def _open_panel(self, panel: QWidget | None) -> None:
        self._checking.cancel()
        self.lesson_panel.stop()
        self._panel = panel

    def _warn(self, faults: list[str]) -> None:
        if faults:
            self._document.update(message=Message(" ".join(faults), error=True))

    def _turn_to_cell(self) -> None:
        if (cell := self.lesson_panel.cell) is not None:
            page = self._workspace.page("dtw_table")
            assert isinstance(page, DtwTable)
            page.start_at(cell)

    def _arrange(self) -> None:
        if not self._window.files.scratch and self.board.parent() is not self._window:
            self.board.setParent(self._window)  # Or it would count in the layout that is remembered.
            self.close()  # The user has opened data of their own.
            return
        before = self._staging
        self._staging = staging = self._wanted()
        if staging == before:
            return
        for panel in (self.lesson_panel, self.sandbox):
            panel.setFixedWidth(staging.width)
            panel.setVisible(panel is staging.panel)
        if staging.board != before.board:
            self.board.setVisible(staging.board)
            self._workspace.splitters["beside"].setSizes(
                BOARD_SHARES[-self._workspace.splitters["beside"].count() :]
            )
        if (staging.treeless, staging.pointed) != (before.treeless, before.pointed):
            self._workspace.fill(self._workspace.pane if staging.treeless else None)
        if staging.bare != before.bare:
            self._workspace.pane.show_tabs(not staging.bare)
        self._strip(staging)
        self._lock(staging)
        self._point(staging)
        if staging.points != before.points:  # Two coordinates make no curve to draw beside a leaf.
            self._document.restyle(heat=not staging.points)
        if staging.asking != before.asking:
            self._document.update(asking=staging.asking)

    def _wanted(self) -> Staging:
        state = self._document.state
        if not self._window.files.scratch or state.revision is None:
            return Staging()
        lesson = self.lesson_panel
        watch = lesson.step.watch if self.teaching else ()
        tab = self._workspace.pane.key
        spare = self.teaching and self._window.presenting
        wide_page = bool(set(watch) & set(TABS)) if self.teaching else tab == "linkages"
        crowded = spare or (wide_page and self._window.width() < NARROW)
        points = is_plane(state.revision.source)
        drawn = points or self._panel is self.sandbox
        wanted = "plane" in watch or ("silhouettes" in watch and not spare) or not self.teaching
        return Staging(
            panel=self._panel,
            tab=tab,
            pointed=watch,
            points=points,
            board=wanted and drawn and tab not in WITH_PLANE and not lesson.covered,
            editable=drawn and not state.revision.spec.reshaping and not lesson.predicting,
            asking=lesson.asking,
            locked=lesson.predicting,
            covered=lesson.covered,
            spare=spare,
            treeless=lesson.covered or (crowded and not {"tree", "merges"} & set(watch)),
            width=round(
                max(min(SIDE_WIDTH * state.theme.scale, SIDE_SHARE * self._window.width()), SIDE_WIDTH)
            ),
        )

    def _strip(self, staging: Staging) -> None:
        workspace = self._workspace
        workspace.bars.setVisible(not staging.covered)
        workspace.steps.setVisible(not staging.spare)
        workspace.dendrogram.header.setVisible(not staging.bare)
        workspace.silhouettes.setVisible(not staging.asking)  # It holds the verdict and the recommended cut.
        self.lesson_panel.score.setVisible(not staging.spare)

    def _lock(self, staging: Staging) -> None:
        workspace = self._workspace
        workspace.bars.setEnabled(not staging.locked)
        if staging.covered and not workspace.second_pane.isHidden():
            workspace.toggle_second()
        for player in workspace.findChildren(Player):
            player.controls.setEnabled(not staging.locked)
        for canvas in workspace.findChildren(BoardCanvas):
            canvas.editable = staging.editable
        for board in workspace.findChildren(Board):
            board.covered = staging.covered
        pages: tuple[View, ...] = self.board, workspace.page(workspace.pane.key)
        for page in pages:
            page.redraw()

    def _point(self, staging: Staging) -> None:
        """Outline the views that the step speaks of, unless they are all that there is."""
        watch = staging.pointed
        pointed: dict[QWidget, bool] = {
            self._workspace.dendrogram: "tree" in watch,
            self.board: "plane" in watch,
            self._workspace.pane: staging.tab in watch,
        }
        needed = not staging.bare and any(not on and not view.isHidden() for view, on in pointed.items())
        for view, on in pointed.items():
            restyle(view, pointed=on and needed)
            QCoreApplication.sendEvent(view, QEvent(QEvent.Type.StyleChange))  # Makes room for the border.
