"""The Learn and Help menus. What they open is imported on first use."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint

from explorer.engine.teaching.shipped import shipped_lessons
from explorer.ui.dialogs.prompts import ask_files
from explorer.ui.teaching.hint import CutHint

if TYPE_CHECKING:
    from explorer.engine.teaching.lesson import Lesson
    from explorer.ui.main_window import MainWindow
    from explorer.ui.teaching.classroom import Classroom

SANDBOXES = (
    ("Sandbox: place points", "Place and drag points, and watch the tree respond.", "blobs"),
    ("Sandbox: sketch series", "Draw series with the mouse, and watch the tree respond.", "shapes"),
)


class Teaching(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self.lessons = window, shipped_lessons()
        self._classroom: Classroom | None = None
        self.hint = CutHint(window)
        add, learn, helping = (
            window.commands.add,
            window.commands.menus["Learn"],
            window.commands.menus["Help"],
        )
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
        add(helping, "Methods", partial(self._help, "show_methods"), "F1")
        add(helping, "Shortcuts", partial(self._help, "show_shortcuts"), "Ctrl+/")
        add(helping, "About", partial(self._help, "show_about"))
        window.start_page.list_lessons([*lessons, *sandboxes])
        window.start_page.lesson_chosen.connect(lambda start: start())

    @property
    def classroom(self) -> "Classroom":
        from explorer.ui.teaching.classroom import Classroom

        self._classroom = self._classroom or Classroom(self._window)
        return self._classroom

    def open_lesson(self, path: Path) -> None:
        from explorer.engine.teaching.lesson import read_lesson

        def start(lesson: "Lesson") -> None:
            self._room().start_lesson(lesson)

        self._window.document.errand(partial(read_lesson, path), start)

    def open_sandbox(self, generator: str) -> None:
        self._room().start_sandbox(generator)

    def _room(self) -> "Classroom":
        """In this window if it holds nothing of the user's, and otherwise in a new one."""
        from explorer.ui.app import new_window

        window = self._window
        if window.document.state.work and not window.files.scratch:
            window = new_window()
            if not window.isMaximized():  # The user's own window stays in sight behind it.
                window.move(self._window.pos() + QPoint(32, 32))
        return window.teaching.classroom

    def _ask_lesson(self) -> None:
        folder = self._window.preferences.get("folder", "")
        ask_files(self._window, folder, "Lessons (*.toml)", lambda paths: self.open_lesson(Path(paths[0])))

    def _turn(self, by: int) -> None:
        self.classroom.lesson_panel.turn(by)

    def _help(self, show: str) -> None:
        from explorer.ui.teaching import help_pages

        getattr(help_pages, show)(self._window)
