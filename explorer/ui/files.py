"""Opening data and projects, saving projects, and never dropping unsaved work unasked."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer import export
from explorer.engine import readers
from explorer.engine.core.errors import AmbiguousError, InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.samples import Sample
from explorer.engine.insight.wording import by_label
from explorer.engine.model.analysis import Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.keywords import sample_spec
from explorer.engine.model.project import SUFFIX, project_among, read_project
from explorer.engine.readers import Pasted, Source
from explorer.engine.summaries.readiness import ready_to_draw
from explorer.engine.writers.atomic import remove_abandoned_drafts
from explorer.ui.dialogs.prompts import ask_files, ask_folder, ask_target, message_box
from explorer.ui.document import Document
from explorer.ui.preferences import Preferences
from explorer.ui.recovery import Recovery, RecoveryCopy
from explorer.ui.state import Message, Revision

Then = Callable[[], object]
Button = QMessageBox.StandardButton
Stamp = tuple[int, int, int] | None
"""Changes whenever a file is written. None if there is no file."""


class Files(QObject):
    changed = Signal()
    """The project's path, or what is saved in it."""

    recovered = Signal()

    def __init__(self, window: QWidget, document: Document, preferences: Preferences) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._preferences = preferences
        self.path: Path | None = None
        self._stamp: Stamp = None
        """Of the project file, when this window last read or wrote it."""
        self.scratch = False
        """Whether the window is for practice, so that nothing in it is worth asking about."""
        self._saved: tuple[Revision | None, Partition | None, FigureSettings] | None = None
        """The revision, the pin and the figure settings that need no saving."""
        self._coming: Revision | None = None
        self._sample: Dataset | None = None
        self.recovery = Recovery(document, lambda: self.unsaved)
        document.opened.connect(self._opened)

    @property
    def unsaved(self) -> bool:
        state = self._document.state
        if state.shown is None or self.scratch:
            return False
        written = state.shown.names or state.display.figure.notes
        if state.shown.source is self._sample and not self.path and not written:
            return False  # Trying a sample out is no work to lose.
        return (state.shown, state.extras.pinned, state.display.figure) != self._saved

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
        ask_files(self._window, self._preferences.folder, f"Data and projects ({patterns})", self.open)

    def ask_open_folder(self) -> None:
        ask_folder(self._window, self._preferences.folder, self.open)

    def open(self, paths: Sequence[str], options: Mapping[str, Any] | None = None) -> None:
        try:
            project = project_among(paths)
        except InputError as error:
            self._document.report(error)
            return
        if project:
            self.confirm(partial(self._read_project, project.absolute()))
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
        def start() -> None:
            self._sample = sample.data()
            self.start(Revision(self._sample, sample_spec(sample).uncut))

        self.confirm(start)

    def start(self, revision: Revision) -> None:
        self.scratch = False
        self._document.clustering.open(revision)
        self._coming = self._document.state.revision

    def adopt(self, cut: Partition) -> None:
        """Show a result that is `ready_to_draw`."""
        self._coming = None
        self.scratch = False
        self._document.clustering.adopt(cut)

    def change_reading(self) -> None:
        if (revision := self._document.state.revision) and revision.origin is not None:
            self._import(revision.origin, revision.source.options, confirmed=False)

    def _import(self, source: Source, options: Mapping[str, Any], confirmed: bool = True) -> None:
        from explorer.ui.dialogs.import_view import ImportDialog

        dialog = ImportDialog(
            source, dict(options), self._document.jobs, self._document.state.theme, self._window
        )

        def accept() -> None:
            read = partial(self._read, source, dialog.options)
            if confirmed:
                read()
            else:
                self.confirm(read)

        dialog.accepted.connect(accept)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _read(self, source: Source, options: Mapping[str, Any]) -> None:
        def done(data: Dataset) -> None:
            if data.paths:
                self._preferences.remember(data.paths)
            self.start(Revision(data, origin=source))

        def failed(error: InputError) -> None:
            look = partial(self._import, source, options)
            if isinstance(error, AmbiguousError):
                look()
            else:
                actions = (("Show how it is read…", look),)
                self._document.update(message=Message(error.worded(by_label), error=True, actions=actions))

        self._document.transfers.read(
            lambda progress: readers.load(source, progress=progress, **options), done, failed
        )

    def _read_project(self, path: Path) -> None:
        def read(progress: Progress) -> tuple[Stamp, Partition]:
            remove_abandoned_drafts(path.parent)
            return _stamp(path), ready_to_draw(read_project(path, progress).run(progress), progress)

        def done(found: tuple[Stamp, Partition]) -> None:
            stamp, cut = found
            self._preferences.remember([str(path)])
            self.adopt(cut)
            self.path = path
            self._stamp = stamp
            self.changed.emit()

        self._document.transfers.read(read, done)

    def recover(self, copy: RecoveryCopy) -> None:
        def read(progress: Progress) -> Partition:
            return ready_to_draw(copy.open(progress), progress)

        def done(cut: Partition) -> None:
            self.adopt(cut)
            self._saved = None
            self.recovery.take_over(copy)
            self.changed.emit()
            self.recovered.emit()

        self.confirm(partial(self._document.transfers.read, read, done))

    def _opened(self) -> None:
        state = self._document.state
        coming = self._coming
        as_opened = coming if coming and state.shown and coming.source is state.shown.source else state.shown
        self._saved = as_opened, state.extras.pinned, state.display.figure
        self._coming = None
        self.path = None
        self.recovery.discard()
        self.changed.emit()

    # Saving

    def suggested_path(self, ending: str) -> Path:
        shown = self._document.state.shown
        title = "".join(
            each if each.isalnum() or each in " -_." else "_"
            for each in (shown.source.title if shown else "")
        )
        return Path(self._preferences.folder) / f"{title[:80] or 'analysis'}{ending}"

    def save(self, then: Then | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        elif _stamp(self.path) in (None, self._stamp) or self._document.transfers.writing:
            self.save_to(self.path, then)
        else:
            self._ask_to_replace(self.path, then)

    def _ask_to_replace(self, path: Path, then: Then | None) -> None:
        box = message_box(
            self._window,
            f'"{path.name}" has been changed by another window or program.',
            "Saving over it would lose those changes.",
        )
        beside = box.addButton("Save as…", QMessageBox.ButtonRole.AcceptRole)
        beside.clicked.connect(lambda: self.save_as(then))
        over = box.addButton("Save over it", QMessageBox.ButtonRole.DestructiveRole)
        over.clicked.connect(lambda: self.save_to(path, then))
        box.addButton(Button.Cancel)
        box.setDefaultButton(beside)
        box.open()

    def save_as(self, then: Then | None = None) -> None:
        ask_target(
            self._window,
            "Save the project",
            self.path or self.suggested_path(SUFFIX),
            (SUFFIX,),
            partial(self.save_to, then=then),
        )

    def save_to(self, path: Path, then: Then | None = None) -> None:
        saved = self._document.state
        cut = saved.result()

        def write(progress: Progress) -> Stamp:
            export.save(cut, path, export.content_for(path, export.PROJECT.key), progress)
            return _stamp(path)

        def done(stamp: Stamp) -> None:
            self._preferences.remember([str(path)])
            now = self._document.state.analysis
            if now and now.source is cut.analysis.source:
                self.path = path
                self._stamp = stamp
                self._saved = saved.shown, saved.extras.pinned, saved.display.figure
            if not self.unsaved:
                self.recovery.discard()
            self.changed.emit()
            if then:
                then()

        self._document.transfers.write(write, done)


def _stamp(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns, facts.st_size
