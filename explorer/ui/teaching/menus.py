"""The Learn and Help menus. Lessons and the sandbox are imported on first use, to keep the start quick."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from explorer.engine.teaching.shipped import shipped_lessons
from explorer.ui.commands import Commands
from explorer.ui.dialogs.prompts import ask_files
from explorer.ui.shell import Shell
from explorer.ui.teaching.help_pages import show_about, show_methods, show_shortcuts
from explorer.ui.teaching.hint import CutHint

if TYPE_CHECKING:
    from explorer.engine.teaching.lesson import Lesson
    from explorer.ui.teaching.classroom import Classroom

SANDBOXES = (
    ("Sandbox: place points", "Place and drag points, and watch the tree respond.", "blobs"),
    ("Sandbox: sketch series", "Draw series with the mouse, and watch the tree respond.", "shapes"),
)


class Teaching(QObject):
    def __init__(self, window: Shell, commands: Commands, free_room: Callable[[], "Teaching"]) -> None:
        super().__init__(window)
        self._free_room = free_room
        self._window = window
        self.lessons = shipped_lessons()
        self._classroom: Classroom | None = None
        self.hint = CutHint(window)
        add = commands.add
        learn = commands.menus["Learn"]
        helping = commands.menus["Help"]
        lessons = [
            (f"{number}. {title}", summary, partial(self.open_lesson, path))
            for number, (title, summary, path) in enumerate(self.lessons, start=1)
        ]
        sandboxes = [(title, summary, partial(self.open_sandbox, key)) for title, summary, key in SANDBOXES]
        for group in (lessons, sandboxes):
            for title, summary, start in group:
                add(learn, title, start, hint=summary)
            learn.addSeparator()
        add(learn, "Open a lesson file…", self._ask_lesson, hint="A lesson that you or your teacher wrote.")
        for text, by, key in (
            ("Next step of the lesson", 1, "PgDown"),
            ("Previous step of the lesson", -1, "PgUp"),
        ):
            add(
                learn,
                text,
                partial(self._turn, by),
                key,
                when=lambda: self._classroom and self._classroom.teaching,
            )
        add(helping, "Methods", partial(show_methods, window), "F1")
        add(helping, "Shortcuts", partial(show_shortcuts, window, commands), "Ctrl+/")
        add(helping, "About", partial(show_about, window))
        window.start_page.list_lessons([*lessons, *sandboxes])
        window.start_page.lesson_chosen.connect(lambda start: start())

    @property
    def classroom(self) -> "Classroom":
        from explorer.ui.teaching.classroom import Classroom

        self._classroom = self._classroom or Classroom(
            self._window, [path for _, _, path in self.lessons], self.open_lesson
        )
        return self._classroom

    def open_lesson(self, path: Path) -> None:
        from explorer.engine.teaching.lesson import read_lesson

        def start(lesson: "Lesson") -> None:
            self._free_room().classroom.start_lesson(lesson)

        self._window.document.transfers.read(partial(read_lesson, path), start)

    def open_sandbox(self, generator: str) -> None:
        self._free_room().classroom.start_sandbox(generator)

    def _ask_lesson(self) -> None:
        folder = self._window.preferences.folder
        ask_files(self._window, folder, "Lessons (*.toml)", lambda paths: self.open_lesson(Path(paths[0])))

    def _turn(self, by: int) -> None:
        self.classroom.lesson_panel.turn(by)
