"""Opening data and projects, saving projects, and never dropping unsaved work unasked."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer import export
from explorer.engine import readers
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.samples import Sample
from explorer.engine.model.project import SUFFIX, Project, is_project, read_project
from explorer.engine.readers import Pasted, Source
from explorer.ui.dialogs.prompts import ask_files, ask_folder, ask_target, message_box
from explorer.ui.document import Document
from explorer.ui.preferences import Preferences
from explorer.ui.recovery import Recovery
from explorer.ui.state import Message, State, Work

Then = Callable[[], object]
Button = QMessageBox.StandardButton


class Files(QObject):
    changed = Signal()
    """The project's path, or what is saved in it."""

    def __init__(self, window: QWidget, document: Document, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._document, self._preferences = window, document, preferences
        self.path: Path | None = None
        self.scratch = False
        """Whether the window is for practice, so that nothing in it is worth asking about."""
        self._saved: Work | None = None
        self._coming: tuple[Work, Path | None, Path | None] | None = None
        """Work that is being opened, its project file, and the recovery file that it came from."""
        self.recovery = Recovery(document, lambda: self.unsaved)
        document.opened.connect(self._opened)

    @property
    def unsaved(self) -> bool:
        shown = self._document.shown
        return shown is not None and shown != self._saved and not self.scratch

    def confirm(self, then: Then) -> None:
        """Go on to something that drops the work on screen, once it is saved or given up."""
        if not self.unsaved:
            then()
            return
        box = message_box(
            self._window, "Save this analysis first?", "Otherwise its settings, cut and names are lost."
        )
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        box.button(Button.Save).clicked.connect(lambda: self.save(then))
        box.button(Button.Discard).clicked.connect(lambda: then())
        box.open()

    # Opening

    def ask_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *readers.SUFFIXES))
        ask_files(
            self._window, self._preferences.get("folder", ""), f"Data and projects ({patterns})", self.open
        )

    def ask_open_folder(self) -> None:
        ask_folder(self._window, self._preferences.get("folder", ""), self.open)

    def open(self, paths: Sequence[str], options: Mapping[str, Any] | None = None) -> None:
        if is_project(paths):
            self.confirm(partial(self._read_project, Path(paths[0])))
        else:
            self.confirm(partial(self._read, [str(Path(path).absolute()) for path in paths], options or {}))

    def paste(self) -> None:
        held = QGuiApplication.clipboard().mimeData()
        if held and (paths := [url.toLocalFile() for url in held.urls() if url.isLocalFile()]):
            self.open(paths)
        elif held and held.text().strip():
            self.confirm(partial(self._read, Pasted(held.text()), {}))
        else:
            self._document.report(
                InputError("The clipboard holds no table. Copy some cells in a spreadsheet first.")
            )

    def open_sample(self, sample: Sample) -> None:
        self.confirm(lambda: self.start(Work(sample.data(), sample.options, {"k": sample.k})))

    def start(self, work: Work) -> None:
        self._coming, self.scratch = (work, None, None), False
        self._document.open(work)

    def change_reading(self) -> None:
        if (work := self._document.state.work) and work.source is not None:
            self._import(work.source, work.data.options, confirmed=False)

    def _import(self, source: Source, options: Mapping[str, Any], confirmed: bool = True) -> None:
        from explorer.ui.dialogs.import_view import ImportDialog

        dialog = ImportDialog(
            source, dict(options), self._document.jobs, self._document.state.theme, self._window
        )

        def accept() -> None:
            read = partial(self._read, source, dialog.options)
            read() if confirmed else self.confirm(read)

        dialog.accepted.connect(accept)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _read(self, source: Source, options: Mapping[str, Any]) -> None:
        def done(data: Dataset) -> None:
            if data.paths:
                self._preferences.remember(data.paths)
            self.start(Work(data, source=source))

        def failed(error: Exception) -> None:
            look = partial(self._import, source, options)
            if isinstance(error, AmbiguousError):
                look()
            elif isinstance(error, InputError):
                self._document.update(message=Message(str(error), True, (("Show how it is read…", look),)))
            else:
                self._document.report(error)

        self._document.read(lambda progress: readers.load(source, progress=progress, **options), done, failed)

    def _read_project(self, path: Path, recovered: bool = False) -> None:
        def done(project: Project) -> None:
            work = Work(project.data, project.options, project.recipe, project.names)
            self._coming = (work, None, path) if recovered else (work, path, None)
            self.scratch = False
            if not recovered:
                self._preferences.remember([str(path)])
            self._document.open(work, project.stored, **State.parts(project.view, len(project.data)))

        self._document.read(partial(read_project, path), done)

    def _opened(self) -> None:
        shown = self._document.shown
        work, self.path, recovered = self._coming or (shown, None, None)
        if shown is None or work is None or work.data is not shown.data:
            work, self.path, recovered = shown, None, None
        self._saved, self._coming = None if recovered else work, None
        self.recovery.discard()
        if recovered:
            self.recovery.take_over(recovered)
        self.changed.emit()

    def offer_recovery(self) -> None:
        if copies := self.recovery.abandoned():
            when = datetime.fromtimestamp(copies[0].stat().st_mtime).strftime("%d %B, %H:%M")
            recover = partial(self.confirm, partial(self._read_project, copies[0], recovered=True))
            actions = ("Recover it", recover), ("Delete it", partial(copies[0].unlink, missing_ok=True))
            self._document.update(
                message=Message(
                    f"Work from {when} was not saved, as the program did not close properly.", False, actions
                )
            )

    # Saving

    def suggested(self, ending: str) -> Path:
        shown = self._document.shown
        title = "".join(
            each if each.isalnum() or each in " -_." else "_" for each in (shown.data.title if shown else "")
        )
        return Path(self._preferences.get("folder", "")) / f"{title[:80] or 'analysis'}{ending}"

    def save(self, then: Then | None = None) -> None:
        self.save_to(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        ask_target(
            self._window,
            "Save the project",
            self.path or self.suggested(SUFFIX),
            (SUFFIX,),
            partial(self.save_to, then=then),
        )

    def save_to(self, path: Path, then: Then | None = None) -> None:
        shown, result = self._document.shown, self._document.state.result()

        def done(_: None) -> None:
            self._preferences.remember([str(path)])
            if shown and self._document.shown and shown.data is self._document.shown.data:
                self.path, self._saved = path, shown
            if not self.unsaved:
                self.recovery.discard()
            self.changed.emit()
            if then:
                then()

        self._document.errand(partial(export.save, result, path, "project"), done)
