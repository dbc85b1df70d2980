"""Tables, figures, reports and scripts, from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from explorer import export
from explorer.drawing.rendering import picture, render
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Partition
from explorer.engine.writers.atomic import replacing
from explorer.engine.writers.protection import protect_source
from explorer.engine.writers.scripts import needs_project
from explorer.ui.dialogs.figure import Draw, FigureDialog
from explorer.ui.dialogs.prompts import ask_target
from explorer.ui.dialogs.report import ReportDialog
from explorer.ui.document import Document
from explorer.ui.files import Files
from explorer.ui.state import Message
from explorer.ui.widgets.view import View


class Exports:
    def __init__(self, window: QWidget, document: Document, files: Files) -> None:
        self._window = window
        self._document = document
        self._files = files

    def ask(self, key: str) -> None:
        if key == "report":
            dialog = ReportDialog(self._window, self._document)
            dialog.accepted.connect(partial(self._ask_file, key))
            dialog.open()
        else:
            self._ask_file(key)

    def _ask_file(self, key: str) -> None:
        content = export.CONTENTS[key]
        suggested = self._files.suggested_path(f" {key}{content.suffixes[0]}")
        ask_target(
            self._window, f"Export: {content.label}", suggested, content.suffixes, partial(self.save, key)
        )

    def save(self, key: str, path: Path) -> None:
        self._document.transfers.write(
            partial(_save, self._document.state.result(), path, key),
            lambda _: self._tell(f"Saved {path}"),
        )

    def ask_figure(self, page: tuple[str, View] | None) -> None:
        """`page` is the open one with its title, which can be exported too."""
        dialog = FigureDialog(self._window, self._document, page)
        name = partial(self._files.suggested_path, " figure.png")
        dialog.save_requested.connect(
            lambda draw: ask_target(
                self._window, "Export the figure", name(), export.IMAGES, partial(self.save_figure, draw)
            )
        )
        dialog.copy_requested.connect(self.copy_figure)
        dialog.open()

    def save_figure(self, draw: Draw, path: Path) -> None:
        source = self._document.state.result().analysis.source

        def write(progress: Progress) -> None:
            progress.stage(f"Writing {path.name}")
            export.content_for(path, "overview")
            protect_source(path, source)
            with replacing(path) as file:
                file.write(render(*draw(progress), path.suffix.lower()))

        self._document.transfers.write(write, lambda _: self._tell(f"Saved {path}"))

    def copy_figure(self, draw: Draw) -> None:
        def paint(progress: Progress) -> QImage:
            drawing, page = draw(progress)
            page.require_fit(".png")
            return picture(drawing, page)

        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._tell("The figure is on the clipboard.")

        self._document.transfers.write(paint, done)

    def copy_script(self, write: Callable[[Partition, str | None], str]) -> None:
        """A result that files and options cannot state goes through its project file, which is saved first."""
        cut = self._document.state.cut
        files = self._files
        if cut is None:
            return

        def copy() -> None:
            QGuiApplication.clipboard().setText(
                write(cut, str(files.path.absolute()) if files.path and needs_project(cut) else None)
            )
            self._tell("Copied. Running it gives the clusters on screen.")

        if needs_project(cut) and (files.unsaved or files.path is None):
            why = "A cut made by hand, or data that is in no data file, is reproduced from a project file."
            self._document.update(
                message=Message(why, actions=(("Save the project and copy", partial(files.save, copy)),))
            )
        else:
            copy()

    def _tell(self, text: str) -> None:
        self._document.update(message=Message(text, brief=True))


def _save(cut: Partition, path: Path, key: str, progress: Progress) -> None:
    export.save(cut, path, export.content_for(path, key), progress)
