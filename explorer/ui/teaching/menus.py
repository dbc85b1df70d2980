"""The Learn and Help menus. Lessons and the sandbox are imported on first use, to keep the start quick."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from explorer.engine.teaching.shipped import shipped_lessons
from explorer.export import CONTENTS
from explorer.ui.commands import Commands
from explorer.ui.dialogs.prompts import ask_files
from explorer.ui.shell import Shell
from explorer.ui.teaching.help_pages import show_about, show_methods, show_shortcuts
from explorer.ui.teaching.hint import CutHint
from explorer.ui.teaching.record import Record
from explorer.ui.widgets.player import Player

if TYPE_CHECKING:
    from explorer.engine.teaching.lesson import Lesson
    from explorer.ui.teaching.classroom import Classroom

SANDBOXES = (
    ("Sandbox: place points", "Place and drag points, and watch the tree respond.", "blobs"),
    ("Sandbox: sketch series", "Draw series with the mouse, and watch the tree respond.", "shapes"),
)
Entry = tuple[str, str, Callable[[], None]]
"""A title, a summary, and how to start it."""


class Teaching(QObject):
    def __init__(self, window: Shell, commands: Commands, free_room: Callable[[], "Teaching"]) -> None:
        super().__init__(window)
        self._free_room = free_room
        self._window = window
        self._commands = commands
        self.lessons = shipped_lessons()
        self.record = Record(window.preferences)
        self._classroom: Classroom | None = None
        self.hint = CutHint(window)
        self._lesson_entries: list[Entry] = [
            (f"{number}. {lesson.title}", lesson.summary, partial(self.open_lesson, lesson.path))
            for number, lesson in enumerate(self.lessons, start=1)
        ]
        practice: list[Entry] = [
            ("Build the tree yourself", "Pick each merge, and work out the new distances.", self.practise),
            *((title, summary, partial(self.open_sandbox, key)) for title, summary, key in SANDBOXES),
        ]
        self._fill_learn(practice)
        helping = commands.menus["Help"]
        commands.add(helping, "Methods", partial(show_methods, window), "F1")
        commands.add(helping, "Shortcuts", partial(show_shortcuts, window, commands), "Ctrl+/")
        commands.add(helping, "About", partial(show_about, window))
        window.start_page.list_lessons([*self._lesson_entries, *practice])
        window.start_page.lesson_chosen.connect(lambda start: start())
        window.installEventFilter(self)

    @property
    def classroom(self) -> "Classroom":
        from explorer.ui.teaching.classroom import Classroom

        paths = [lesson.path for lesson in self.lessons]
        self._classroom = self._classroom or Classroom(self._window, self.record, paths, self.open_lesson)
        return self._classroom

    def open_lesson(self, path: Path) -> None:
        from explorer.engine.teaching.lesson import read_lesson

        def start(lesson: "Lesson") -> None:
            self._free_room().classroom.start_lesson(lesson)

        self._window.document.transfers.read(partial(read_lesson, path), start)

    def open_sandbox(self, generator: str) -> None:
        self._free_room().classroom.start_sandbox(generator)

    def practise(self) -> None:
        from explorer.ui.teaching.practice import Practice

        Practice(self._window).show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Space is no shortcut, so that a button or a field with the focus has it first."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() == Qt.Key.Key_Space and self._can_advance():
            self._advance(1)
            return True
        return False

    def _fill_learn(self, practice: list[Entry]) -> None:
        learn = self._commands.menus["Learn"]
        add = partial(self._commands.add, learn)
        for group in (self._lesson_entries, practice):
            for title, summary, start in group:
                add(title, start, hint=summary)
            learn.addSeparator()
        for key, content in CONTENTS.items():
            if content.family == "Handouts":
                ask = partial(self._window.exports.ask, key)
                add(
                    f"{content.label}…",
                    ask,
                    when=lambda: self._window.document.state.cut,
                    hint=content.summary,
                )
        add("Open a lesson file…", self._ask_lesson, hint="A lesson that you or your teacher wrote.")
        add("Forget my answers", self.record.forget, hint="Start every lesson afresh.")
        learn.addSeparator()
        add("Step on", partial(self._advance, 1), "PgDown", when=self._can_advance)
        add("Step back", partial(self._advance, -1), "PgUp", when=self._can_advance)
        learn.aboutToShow.connect(self._show_scores)

    def _show_scores(self) -> None:
        for (title, _, _), lesson in zip(self._lesson_entries, self.lessons, strict=True):
            score = self.record.score(lesson.fingerprint, lesson.questions)
            self._commands.actions[title].setText(f"{title}\t{score}" if score else title)

    def _ask_lesson(self) -> None:
        folder = self._window.preferences.folder
        ask_files(self._window, folder, "Lessons (*.toml)", lambda paths: self.open_lesson(Path(paths[0])))

    def _player(self) -> Player | None:
        workspace = self._window.workspace
        return next((each for each in workspace.page(workspace.pane.key).findChildren(Player)), None)

    def _in_lesson(self) -> bool:
        return self._classroom is not None and self._classroom.teaching

    def _can_advance(self) -> bool:
        return self._in_lesson() or self._player() is not None

    def _advance(self, by: int) -> None:
        player = self._player()
        if self._in_lesson():
            self.classroom.lesson_panel.advance(by, player)
        elif player:
            player.step(by)
