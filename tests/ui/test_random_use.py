"""A seeded user who does anything in any order. EXPLORER_ACTIONS sets how many actions; 10,000 is a long run."""

import gc
import os
import random
import threading

import numpy as np
import pandas as pd
import psutil
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import explorer
from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import cylinder_bell_funnel, el_nino, shifted_peaks
from explorer.engine.model import pipeline
from explorer.engine.model.criteria import SUGGESTED, ByCount, Dynamic
from explorer.engine.readers import as_dataset
from explorer.engine.summaries.colours import colours_of
from explorer.ui.pages import PAGES
from explorer.ui.state import Revision
from explorer.ui.widgets.canvas import Canvas

ACTIONS = int(os.environ.get("EXPLORER_ACTIONS", "300"))
LEFT = Qt.MouseButton.LeftButton


def data_sets():
    rng = np.random.default_rng(0)
    return [
        shifted_peaks(24, 30),
        cylinder_bell_funnel(520, 12),
        el_nino(),
        as_dataset(rng.integers(0, 3, (9, 1))),
        as_dataset(rng.integers(1, 5, 28).astype(float), precomputed=True),
        as_dataset(
            pd.DataFrame(rng.random((24 * 14, 3)), pd.date_range("2024-01-01", periods=24 * 14, freq="h"))
        ),
        as_dataset([rng.random((length, 2)) for length in (9, 14, 1, 20, 11, 14)]),
    ]


def described(cut):
    if cut is None:
        return None
    tree = cut.analysis.linkage_matrix.tolist()
    looks = cut.cluster_names, colours_of(cut).tolist(), cut.extras.view
    return cut.spec, tree, cut.labels.tolist(), looks, described(cut.extras.pinned)


class User:
    """No action waits for the one before it."""

    def __init__(self, new_hands, folder):
        self.new_hands, self.hands, self.path = new_hands, new_hands(), folder / "work.dendro"
        self.new_data = folder / "new.csv"
        np.savetxt(self.new_data, shifted_peaks(20, 30).series.block[:, :, 0], delimiter=",")
        self.random, self.data = random.Random(1), data_sets()

    def pick(self, *choices):
        return self.random.choice(choices)

    def point(self, widget):
        return QPointF(
            self.random.uniform(1, widget.width()), self.random.uniform(1, widget.height())
        ).toPoint()

    def open(self):
        self.hands.window.files.start(Revision(self.pick(*self.data)))

    def change(self):
        bar = self.hands.window.workspace.settings
        picker = self.pick(bar.metrics, bar.linkages, bar.scalings)
        enabled = [row for row in range(picker.count()) if picker.model().item(row).isEnabled()]
        if enabled:
            picker.setCurrentIndex(self.pick(*enabled))

    def configure(self):
        key, values = self.pick(
            ("window", (0, 3, "50%")),
            ("smooth", (0, 3)),
            ("merge_ties", (True, False)),
            ("sample", (0, 8)),
            ("exclude", ((),)),
            ("only", ((),)),
            ("top", (None, 7)),
            ("keep", (None, "mean > 0.1")),
            ("split", (None, 6, "day", "none")),
            ("resample", (None, "day")),
            ("profile", (None, "day")),
            ("neighbours", (True, False)),
        )
        self.hands.document.clustering.configure(**{key: self.pick(*values)})

    def cancel(self):
        QTest.keyClick(self.hands.window, Qt.Key.Key_Escape)

    def drag(self):
        viewport = self.hands.plot.viewport()
        self.hands.grab_line() if self.hands.plot.drawing and self.pick(0, 1, 1) else QTest.mousePress(
            viewport, LEFT, pos=self.point(viewport)
        )
        for _ in range(3):
            QTest.mouseMove(viewport, self.point(viewport))
            QApplication.processEvents()
        if self.pick(0, 0, 0, 1):  # A key, or a result, while the button is down.
            self.pick(self.command, self.switch_tab, self.hands.settle)()
        self.hands.release()

    def recut(self):
        if cut := self.hands.state.cut:
            nodes = cut.analysis.tree.root
            by_hand = cut.with_branch(self.random.randrange(nodes)) if hasattr(cut, "nodes") else SUGGESTED
            self.hands.document.cutting.cut_at(self.pick(by_hand, Dynamic(2), ByCount(300), ByCount(4)))
            if self.pick(0, 0, 1):
                self.hands.document.cutting.set_aside(self.pick(1, 3, 999))

    def fold(self):
        if analysis := self.hands.state.analysis:
            branches, tree = self.hands.document.branches, analysis.tree
            self.pick(branches.flip, branches.toggle_collapsed)(self.random.randint(tree.n, tree.root))
            branches.walk(self.pick(-1, 0, 1), self.pick(-1, 1))

    def rename(self):
        if (cut := self.hands.state.scored) and cut.k:
            self.hands.document.cutting.rename(cut, self.random.randint(1, cut.k), self.pick("a", "b", ""))

    def click(self):
        if canvases := [each for each in self.hands.window.findChildren(Canvas) if each.isVisible()]:
            canvas = self.pick(*canvases)
            QTest.keyClick(canvas, self.pick(Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Return))
            QTest.mouseMove(canvas, point := self.point(canvas))
            self.pick(QTest.mouseClick, QTest.mouseDClick)(canvas, LEFT, pos=point)

    def command(self):
        text = self.pick(
            "Undo",
            "Undo",
            "Redo",
            "Zoom in",
            "Fit the whole tree",
            "Zoom to the selection",
            "More clusters",
            "Show or hide a second view",
            "Fill the window with the tree",
            "Fill the window with the view",
            "Leave out the selection",
            "Cluster only the selection",
        )
        self.hands.window.commands.actions[text].trigger()

    def restyle(self):
        key, values = self.pick(
            ("stage", ("read", "stepped", "indexed", "compared")),
            ("overlay", (True, False)),
            ("upright", (True, False)),
            ("heat_map", (True, False)),
            ("typical", ("medoid", "mean", "dba")),
            ("warp", (True, False)),
            ("stability", (True, False)),
            ("second", ("", "pam", "dbscan")),
            ("curve", ("Silhouette", "Dunn")),
        )
        self.hands.document.restyle(**{key: self.pick(*values)})

    def play(self):
        self.hands.document.update(tab="merges")
        player = self.hands.window.workspace.page("merges").player
        self.pick(player.first, player.back, player.forward, player.forward).click()

    def sweep(self):
        self.hands.document.update(tab="sweep")
        page = self.hands.window.workspace.page("sweep")
        self.pick(page.groupings, page.windows, page.methods).click()

    def find(self):
        self.hands.document.update(tab="members")
        self.hands.window.workspace.page("members").search.setText(self.pick("", "1", "mean > 0", "sd <"))

    def repeat(self):
        if self.hands.state.cut:
            page = self.hands.window.workspace.page("moves")
            self.pick(page.repeat, page.place)([str(self.new_data)])

    def export(self):
        if self.hands.state.cut:
            content, suffix = self.pick(("overview", ".png"), ("heatmap", ".svg"), ("membership", ".csv"))
            self.hands.window.exports.save(content, self.path.with_suffix(suffix))

    def resize(self):
        self.hands.window.resize(*self.pick((1024, 640), (1366, 768), (1700, 1000)))
        self.hands.window.choose_theme(self.pick("light", "dark"))

    def switch_tab(self):
        self.hands.document.update(tab=self.pick(*PAGES))

    def pin(self):
        self.hands.document.cutting.pin(self.hands.state.scored)

    def save(self):
        if self.hands.state.cut:
            self.hands.window.files.save_to(self.path)

    def reopen(self):
        """Close the window in the middle of whatever it is doing."""
        self.hands.window.discard_and_close()
        self.hands.qtbot.waitUntil(self.hands.window.isHidden, timeout=60_000)
        self.hands = self.new_hands()
        self.hands.window.files.open([str(self.path)]) if self.path.exists() else self.open()

    def check(self):
        state = self.hands.settle()
        if state.cut is None:
            return
        self.hands.check_views_agree()
        fresh = pipeline.run(state.revision.source, state.revision.spec, Progress(), clamp_k=True)
        assert not state.outdated and not state.held
        assert (state.display.flipped, state.display.collapsed) == (
            state.shown.flipped,
            state.shown.collapsed,
        )
        assert state.verdict is state.analysis.verdict()
        assert fresh.analysis.spec == state.spec == state.analysis.spec
        assert np.array_equal(fresh.analysis.linkage_matrix, state.analysis.linkage_matrix)
        assert np.array_equal(state.cut.numbers[fresh.labels], state.cut.labels)
        assert np.allclose(fresh.silhouettes, state.cut.silhouettes, equal_nan=True)

    def save_reopen_compare(self):
        if (cut := self.hands.window.cut) is None:
            return
        explorer.save(cut, path := self.path.with_name("copy.dendro"))
        assert described(explorer.open_project(path)) == described(cut)


def test_random_use_leaves_every_view_right_and_nothing_behind(new_hands, tmp_path):
    threads, user, memory = threading.active_count(), User(new_hands, tmp_path), []
    weights = {
        "open": 4,
        "change": 8,
        "configure": 6,
        "cancel": 3,
        "drag": 10,
        "recut": 5,
        "fold": 6,
        "click": 12,
        "command": 12,
    }
    weights |= {"restyle": 6, "switch_tab": 8, "pin": 2, "rename": 4, "save": 2, "reopen": 1, "check": 14}
    weights |= {"play": 2, "sweep": 1, "find": 1, "repeat": 1, "export": 1, "resize": 1}
    user.open()
    for step in range(1, ACTIONS + 1):
        getattr(user, *user.random.choices(list(weights), list(weights.values())))()
        QApplication.processEvents()
        user.save_reopen_compare()
        if step % 1000 == 0:
            user.check()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            memory.append(psutil.Process().memory_info().rss // 10**6)
            print(f"After {step} actions: {memory[-1]} MB", flush=True)
    user.check()
    user.hands.window.discard_and_close()
    assert threading.active_count() <= threads
    if len(memory) >= 6:  # The first thousands compile kernels and fill the bounded caches.
        assert memory[-1] < 1.1 * memory[len(memory) // 2]
