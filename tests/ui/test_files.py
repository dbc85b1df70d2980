import csv
import io
import os
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMessageBox, QPushButton

import explorer
from explorer.drawing.heat_table import HeatTable
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import shifted_peaks
from explorer.engine.model import project
from explorer.engine.model.criteria import ByCount, ByHeight
from explorer.engine.model.view import Display

PEAKS, CTRL = shifted_peaks(12, 30), Qt.KeyboardModifier.ControlModifier
Button = QMessageBox.StandardButton
RELEASED = Path(__file__).parents[1] / "released/projects"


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
    hands.document.cutting.cut_at(cut.with_branch(0))
    hands.document.cutting.rename(hands.state.cut, 1, "<first>")
    hands.document.restyle(stage="read")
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
    for part in ("spec", "display", "zoom", "tab"):
        assert getattr(after, part) == getattr(before, part)
    assert after.cut.cluster_names == before.cut.cluster_names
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
    hands.document.cutting.rename(hands.state.cut, 1, "steady")
    hands.window.close()
    shown(hands, QMessageBox).button(Button.Discard).click()
    qtbot.waitUntil(hands.window.isHidden)


def test_a_failed_save_is_said_and_the_work_stays_unsaved(hands, tmp_path):
    edited(hands)
    hands.window.files.save_to(tmp_path / "no such folder" / "a.dendro", pytest.fail)
    assert "Could not write" in hands.settle().message.text
    assert hands.window.files.unsaved


def crashed(hands):
    """Leave a window's recovery copy as a crash would."""
    recovery = hands.window.files.recovery
    hands.qtbot.waitUntil(recovery.copy.path.exists, timeout=30_000)
    hands.settle()
    recovery._lock.unlock()
    return recovery.copy


def recover(hands):
    bar = hands.window.recovery_bar
    return hands.click(next(each for each in bar.findChildren(QPushButton) if each.text() == "Recover it"))


def test_work_is_recovered_after_a_crash(new_hands, monkeypatch):
    monkeypatch.setattr(project, "QUICK_SECONDS", 0)
    first, second = new_hands(), new_hands()
    before = edited(first)
    first.qtbot.waitUntil(first.window.files.recovery.copy.path.exists, timeout=30_000)
    second.window.offer_recovery()
    assert second.window.recovery_bar.isHidden()

    copy = crashed(first)
    assert "distances.npy" not in zipfile.ZipFile(copy.path).namelist()
    second.window.offer_recovery()
    after = recover(second)
    assert np.array_equal(after.cut.labels, before.cut.labels)
    assert (after.cut.cluster_names, second.window.files.unsaved) == (before.cut.cluster_names, True)
    second.window.discard_and_close()
    assert not list(copy.path.parent.iterdir())


def test_every_recovery_copy_stays_on_offer_while_other_data_is_opened(new_hands):
    for k in (3, 5):
        hands = new_hands()
        hands.open(PEAKS, k=2)
        hands.document.cutting.cut_at(ByCount(k))
        crashed(hands)
    hands = new_hands()
    hands.window.offer_recovery()
    hands.open(np.eye(4))
    assert (hands.window.recovery_bar.isVisible(), hands.window.recovery_bar.choice.count()) == (True, 2)
    assert recover(hands).cut.k == 5
    hands.window.files.scratch = True
    assert recover(hands).cut.k == 3
    assert hands.window.recovery_bar.isHidden()


def test_a_recovery_copy_of_release_0_1_is_offered_and_opens(hands):
    folder = Path(os.environ["EXPLORER_HOME"]) / "recovery"
    folder.mkdir()
    (folder / "old.dendro").write_bytes((RELEASED / "named.dendro").read_bytes())
    hands.window.offer_recovery()
    assert "third" in recover(hands).cut.cluster_names


def test_a_change_is_made_safe_without_writing_the_data_again(hands):
    edited(hands)
    copy = hands.window.files.recovery.copy
    hands.qtbot.waitUntil(copy.path.exists, timeout=30_000)
    written = copy.source_path.stat()
    hands.document.cutting.rename(hands.state.cut, 2, "later")
    hands.qtbot.waitUntil(lambda: "later" in copy.open(Progress()).cluster_names, timeout=30_000)
    assert copy.source_path.stat().st_mtime_ns == written.st_mtime_ns
    assert "values.npy" not in zipfile.ZipFile(copy.path).namelist()


def reopened(new_hands, hands, path):
    hands.window.files.save_to(path)
    hands.settle()
    later = new_hands()
    later.window.files.open([str(path)])
    later.settle()
    return later


def test_saving_over_another_windows_changes_asks_first(new_hands, tmp_path):
    first, path = new_hands(), tmp_path / "work.dendro"
    first.open(PEAKS, k=2)
    second = reopened(new_hands, first, path)
    for hands, k in ((first, 3), (first, 4), (second, 5)):
        hands.document.cutting.cut_at(ByCount(k))
        hands.window.files.save()
        hands.settle()
    assert explorer.open_project(path).k == 4
    second.click(next(each for each in shown(second, QMessageBox).buttons() if each.text() == "Save over it"))
    assert explorer.open_project(path).k == 5


def test_a_pin_is_unsaved_work_and_is_saved(new_hands, tmp_path):
    first = new_hands()
    pinned = first.open(PEAKS, k=3, window=0).cut
    first.document.cutting.pin(pinned)
    assert first.window.files.unsaved
    first.document.clustering.configure(metric="pearson", exclude=PEAKS.names[:1])
    first.settle()
    later = reopened(new_hands, first, tmp_path / "work.dendro")
    again = later.state.extras.pinned
    assert (again.spec, again.labels.tolist()) == (pinned.spec, pinned.labels.tolist())
    assert not later.window.files.unsaved


def exported(hands, path):
    hands.window.exports.save("membership", path)
    hands.settle()
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_second_opinion_is_shown_and_exported_after_reopening(new_hands, tmp_path):
    first = new_hands()
    first.open(PEAKS, k=3)
    first.pick(first.tab("agreement").method, "pam")
    later = reopened(new_hands, first, tmp_path / "work.dendro")
    assert isinstance(later.tab("agreement").second.drawing, HeatTable)
    found = [int(row["PAM (k-medoids) cluster"]) for row in exported(later, tmp_path / "a.csv")]
    assert found == first.state.flat.labels.tolist()


def test_an_export_during_playback_is_all_of_the_cut(hands, tmp_path):
    hands.open(PEAKS, k=3)
    hands.document.restyle(second="pam")
    hands.document.cutting.play_to(9)
    assert hands.settle().flat.k == 9
    rows = exported(hands, tmp_path / "a.csv")
    assert {row["cluster"] for row in rows} == {row["PAM (k-medoids) cluster"] for row in rows} == set("123")


def test_a_reopened_project_does_not_overwrite_its_source(new_hands, tmp_path):
    source = tmp_path / "data.csv"
    source.write_text(text := "name,t1,t2,t3\na,1,2,3\nb,3,2,1\nc,1,3,2\n")
    first = new_hands()
    first.window.files.open([str(source)])
    first.settle()
    later = reopened(new_hands, first, tmp_path / "work.dendro")
    later.window.exports.save("membership", source)
    assert "is an input" in later.settle().message.text
    assert source.read_text() == text


def test_escape_during_a_save_says_that_nothing_was_saved(hands, tmp_path, monkeypatch):
    def endless(file, cut, progress):
        began.set()
        while True:
            progress.check()

    began = threading.Event()
    monkeypatch.setattr("explorer.export.write_project", endless)
    edited(hands)
    hands.window.files.save_to(tmp_path / "work.dendro")
    hands.qtbot.waitUntil(began.is_set, timeout=30_000)
    assert "cancelled" in hands.key(hands.window, Qt.Key.Key_Escape).message.text
    assert (hands.window.files.unsaved, list(tmp_path.iterdir())) == (True, [])


def test_a_project_opened_with_a_data_file_is_explained(hands):
    hands.window.files.open([str(RELEASED / "named.dendro"), "more.csv"])
    assert "Open it alone" in hands.settle().message.text


def test_a_version_1_project_keeps_its_view_names_and_tree(hands):
    hands.window.files.open([str(RELEASED / "named.dendro")])
    state = hands.settle()
    assert state.display == Display(
        stage="read",
        typical="mean",
        warp=True,
        shared_axes=False,
        stability=True,
        strips=("kind",),
        heat=False,
        curve="Dunn",
        classes="kind",
        second="clara",
        second_values=Values({"samples": 7}),
    )
    assert (state.tab, state.selection.tolist(), state.zoom.top) == ("agreement", [1, 4], 0.144)
    assert state.cut.cluster_names == ["", "first <&>", "", "third"]
    hands.document.cutting.cut_at(ByCount(5))
    assert hands.state.cut.cluster_names[hands.state.cut.labels[3]] == "only at five"

    hands.window.files.scratch = True
    hands.window.files.open([str(RELEASED / "tied-counts.dendro")])
    tree = hands.settle().analysis.linkage_matrix
    hands.document.clustering.configure(window=0)
    hands.settle()
    hands.document.clustering.undo()
    assert np.array_equal(hands.settle().analysis.linkage_matrix, tree)


def test_the_membership_is_saved_from_the_window(hands, tmp_path):
    cut = hands.open(PEAKS, k=3).cut
    hands.key(hands.window, Qt.Key.Key_E, CTRL)
    name_the_file(hands, tmp_path / "members")
    rows = list(csv.DictReader((tmp_path / "members.csv").read_text("utf-8-sig").splitlines()))
    assert [int(row["cluster"]) for row in rows] == cut.labels.tolist()


def test_notes_are_work_to_save_and_do_not_pass_to_other_data(hands):
    figure = hands.open(PEAKS).display.figure.revised({"notes": "Mine", "palette": "grey"})
    assert not hands.window.files.unsaved
    hands.document.restyle(figure=figure)
    assert hands.window.files.unsaved
    assert hands.open(shifted_peaks(9, 20)).display.figure.keywords == {"palette": "grey"}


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
    hands.document.clustering.configure(
        exclude=names[:2], linkage="flexible", linkage_beta=-0.5, detrend=True, window="15%"
    )
    hands.settle()
    hands.document.cutting.cut_at(
        hands.state.cut.with_branch(3) if by_hand else ByHeight(float(hands.state.analysis.tree.heights[-4]))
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
