import csv
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton

import explorer
from explorer.engine.data.samples import shifted_peaks
from explorer.engine.model import project
from explorer.ui.dialogs.figure import FigureDialog

PEAKS, CTRL = shifted_peaks(12, 30), Qt.KeyboardModifier.ControlModifier
Button = QMessageBox.StandardButton


def shown(hands, kind):
    return next(each for each in hands.window.findChildren(kind) if each.isVisible())


def name_the_file(hands, path):
    dialog = shown(hands, QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    return hands.settle()


def offered(hands, text):
    return next(
        each for each in hands.window.banner.findChildren(QPushButton) if each.text().startswith(text)
    )


def edited(hands):
    cut = hands.open(PEAKS, k=2, window=4).cut
    hands.document.cut_at(**cut.with_branch(0))
    hands.document.rename(hands.state.cut.keys[1], "<first>")
    hands.document.restyle(raw=True)
    hands.wheel(hands.at(1, 6), 2)
    hands.tab("map")
    return hands.settle()


def test_a_project_brings_back_everything_on_screen(new_hands, tmp_path):
    first = new_hands()
    before = edited(first)
    assert "*" in first.window.windowTitle()
    first.key(first.window, Qt.Key.Key_S, CTRL)
    name_the_file(first, tmp_path / "work")
    assert first.window.windowTitle().startswith("work.dendro –")
    second = new_hands()
    second.window.files.open([str(tmp_path / "work.dendro")])
    after = second.settle()
    assert np.array_equal(after.cut.labels, before.cut.labels)
    for part in ("settings", "names", "display", "zoom", "tab"):
        assert getattr(after, part) == getattr(before, part)
    assert not second.window.files.unsaved


def test_unsaved_work_is_not_dropped_unasked(hands, tmp_path, qtbot):
    before = edited(hands)
    assert not hands.window.close()
    hands.click(shown(hands, QMessageBox).button(Button.Cancel))
    hands.choose(hands.window.commands.menus["File"], "Open a sample", "Control")
    assert hands.state.analysis is before.analysis
    hands.click(shown(hands, QMessageBox).button(Button.Save))
    assert name_the_file(hands, tmp_path / "kept").analysis.data.title == "Control charts"
    assert np.array_equal(explorer.open_project(tmp_path / "kept.dendro").labels, before.cut.labels)
    hands.key(hands.plot, Qt.Key.Key_Right)
    hands.window.close()
    shown(hands, QMessageBox).button(Button.Discard).click()
    qtbot.waitUntil(hands.window.isHidden)


def test_a_failed_save_is_said_and_the_work_stays_unsaved(hands, tmp_path):
    edited(hands)
    hands.window.files.save_to(tmp_path / "no such folder" / "a.dendro", pytest.fail)
    assert "Could not write" in hands.settle().message.text
    assert hands.window.files.unsaved


def test_work_is_recovered_after_a_crash(new_hands, monkeypatch):
    monkeypatch.setattr(project, "QUICK_SECONDS", 0)
    first, second = new_hands(), new_hands()
    before, recovery = edited(first), first.window.files.recovery
    first.qtbot.waitUntil(recovery.path.exists, timeout=30_000)
    assert "distances.npy" not in zipfile.ZipFile(recovery.path).namelist()
    second.window.files.offer_recovery()
    assert second.state.message is None
    recovery._lock.unlock()  # As when its program dies.
    second.window.files.offer_recovery()
    after = second.click(offered(second, "Recover"))
    assert np.array_equal(after.cut.labels, before.cut.labels)
    assert (after.names, second.window.files.unsaved) == (before.names, True)
    second.window.discard_and_close()
    assert not list(recovery.path.parent.iterdir())


def test_the_membership_is_saved_from_the_window(hands, tmp_path):
    cut = hands.open(PEAKS, k=3).cut
    hands.key(hands.window, Qt.Key.Key_E, CTRL)
    name_the_file(hands, tmp_path / "members")
    rows = list(csv.DictReader((tmp_path / "members.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["cluster"]) for row in rows] == cut.labels.tolist()


def test_the_open_tab_is_exported_and_copied_as_a_figure(hands, tmp_path):
    hands.open(PEAKS, k=3)
    hands.tab("alignment")
    for act in ("save", "copy"):
        hands.choose(hands.window.commands.menus["File"], "Export a figure")
        dialog = shown(hands, FigureDialog)
        hands.pick(dialog.kind, "tab")
        hands.type(dialog.sides[0], "1500")
        assert not dialog.picture.pixmap().isNull()
        hands.click(getattr(dialog, act))
        if act == "save":
            name_the_file(hands, tmp_path / "a.svg")
    assert "LB_Keogh" in (tmp_path / "a.svg").read_text("utf-8")
    assert QApplication.clipboard().image().width() == 1500


def test_an_ambiguous_file_asks(hands, tmp_path):
    (tmp_path / "a.csv").write_text(
        "name,year,value\n"
        + "".join(f"{name},{2000 + step % 4},{step}\n" for name in "ab" for step in range(5))
    )
    hands.window.files.open([str(tmp_path / "a.csv")])
    hands.settle()
    assert type(shown(hands, QDialog)).__name__ == "ImportDialog"


@pytest.mark.skipif(os.name != "posix", reason="It runs a POSIX shell.")
@pytest.mark.parametrize("by_hand", [False, True])
def test_copied_python_and_commands_reproduce_the_labels(hands, tmp_path, by_hand):
    names = ["-x", "it's $(touch hit)", *PEAKS.names[2:]]
    path = tmp_path / "my 'data'.csv"
    rows = [[name, *series.ravel()] for name, series in zip(names, PEAKS.series, strict=True)]
    with path.open("w") as file:
        csv.writer(file).writerows([["name", *range(1990, 2020)], *rows])
    hands.window.files.open([str(path)], {"name_columns": ["name"]})
    hands.settle()
    hands.document.configure(
        exclude=names[:2], linkage="flexible", linkage_beta=-0.5, detrend=True, window="15%"
    )
    hands.settle()
    hands.document.cut_at(
        **hands.state.cut.with_branch(3) if by_hand else {"height": hands.state.analysis.tree.heights[-4]}
    )
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        return subprocess.run(
            command, capture_output=True, text=True, check=True, cwd=tmp_path, env=environment
        ).stdout

    hands.choose(hands.window.commands.menus["Edit"], "Copy as Python")
    if by_hand:
        hands.click(offered(hands, "Save the project"))
        name_the_file(hands, tmp_path / "by hand")
    assert run(sys.executable, "-c", QApplication.clipboard().text()).strip() == str(hands.state.cut.labels)
    hands.choose(hands.window.commands.menus["Edit"], "Copy as command")
    printed = csv.DictReader(io.StringIO(run("sh", "-c", QApplication.clipboard().text())))
    assert [int(row["cluster"]) for row in printed] == hands.state.cut.labels.tolist()
    assert not (tmp_path / "hit").exists()
