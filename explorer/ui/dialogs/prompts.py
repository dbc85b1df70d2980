"""Short questions. None blocks: each calls back with the answer."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


def message_box(parent: QWidget | None, text: str, more: str) -> QMessageBox:
    box = QMessageBox(parent, text=text, informativeText=more, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Dendrogram Explorer")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def _file_dialog(parent: QWidget, title: str, place: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, place)
    dialog.setFileMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def ask_files(parent: QWidget, folder: str, kinds: str, then: Callable[[list[str]], object]) -> None:
    dialog = _file_dialog(parent, "Open", folder, QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([kinds, "All files (*)"])
    dialog.accepted.connect(lambda: then(dialog.selectedFiles()))
    dialog.open()


def ask_folder(parent: QWidget, folder: str, then: Callable[[list[str]], object]) -> None:
    dialog = _file_dialog(
        parent, "Open a folder with one file for each series", folder, QFileDialog.FileMode.Directory
    )
    dialog.accepted.connect(lambda: then(dialog.selectedFiles()))
    dialog.open()


def ask_target(
    parent: QWidget, title: str, suggested: Path, suffixes: Sequence[str], then: Callable[[Path], object]
) -> None:
    dialog = _file_dialog(parent, title, str(suggested.parent), QFileDialog.FileMode.AnyFile)
    filters = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(suffixes[0])
    dialog.selectFile(suggested.name)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()
