"""The controls of playback, and its caption."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QSlider

from explorer.drawing.base import Hint
from explorer.drawing.merge_map import SceneMap
from explorer.drawing.merge_matrices import MatricesDrawing
from explorer.engine.core.arrays import Floats
from explorer.engine.hierarchy.playback import MATRIX_LIMIT
from explorer.engine.teaching.playing import Scene, clusters_at, map_of, next_beat, scene_at, step_of, stepped
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import button, column, having, label, row
from explorer.ui.widgets.view import View

READING_MS, HURRYING_MS = 2000, 350
"""How long playing rests on a step among few clusters, and among many."""


class Merges(View):
    """The step on show is that of the cut, so moving the cut by any means moves playback too."""

    watches = ("visible", "playback", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.play = button("Play", self._toggle, "Build the tree before your eyes.", "primary")
        self.first = button("Start", partial(self._take_over, 0), "Before the first step.")
        self.back = having(button("‹", partial(self._step, -1), "One step back."), accessibleName="Step back")
        self.forward = button("Step ›", partial(self._step, 1), "One step on.")
        self.slider = having(QSlider(Qt.Orientation.Horizontal), accessibleName="Step")
        self.slider.valueChanged.connect(self._scrubbed)
        self.count = label(role="muted")
        self.caption = label(wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.matrices = Canvas(document)
        self.plane = Canvas(document)
        controls = row(self.play, self.first, self.back, self.forward, self.slider, self.count)
        controls.setStretch(4, 1)
        words = column(controls, self.caption, margins=(10, 6, 10, 0))
        left = column(words, self.matrices, spacing=0)
        left.setStretch(1, 1)
        self._halves = row(left, self.plane, margins=(0, 2, 0, 2), spacing=0)
        self._halves.setStretch(1, 10)
        self.setLayout(self._halves)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._beat)
        self._scene: Scene | None = None
        self._map: tuple[Floats, str] | None = None
        self._scene_queue, self._map_queue = self.queue(), self.queue()

    @property
    def _now(self) -> int:
        cut = self.document.state.visible
        return step_of(cut) if cut else 0

    def draw(self, state: State) -> None:
        if not state.playback:
            self._timer.stop()
        self.setEnabled(state.visible is not None)
        if (analysis := state.analysis) is None:
            return
        if self.is_new("tree", analysis):
            self._scene = self._map = None
            self._halves.setStretch(0, 20 if analysis.tree.n <= MATRIX_LIMIT else 12)
            self._scene_queue.cancel()
            self._map_queue.run(partial(map_of, analysis), self._take_map)
        if self.is_new("step", analysis, self._now):
            self._scene_queue.run(
                partial(scene_at, analysis, self._now), self._take_scene, finish_running=True
            )
        self._show_controls(state, analysis.tree.n - 1, analysis.linkage.divisive)
        if (scene := self._scene) is None:
            return
        self.caption.setText(scene.step.caption)
        limit = Hint(f"The table of distances is shown for up to {MATRIX_LIMIT} series.")
        self.matrices.display(MatricesDrawing(scene) if scene.step.before or scene.step.after else limit)
        self.plane.display(
            SceneMap(state, replace(scene.cut, extras=state.extras), *self._map, scene)
            if self._map
            else Hint("Drawing the map…")
        )

    def forget(self) -> None:
        super().forget()
        self._timer.stop()
        self._scene = self._map = None
        self.document.cutting.end_playback()

    def _show_controls(self, state: State, last: int, divisive: bool) -> None:
        now = self._now
        metrics = self.fontMetrics()
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(last)
            self.slider.setValue(now)
        self.play.setText("Pause" if self._timer.isActive() else "Play")
        self.play.setFixedWidth(round(68 * state.theme.scale))
        word = "Split" if divisive else "Merge"
        self.count.setText(f"{word} {now:,} of {last:,}")
        self.count.setMinimumWidth(metrics.horizontalAdvance(f"{word} {last:,} of {last:,}") + 4)
        self.caption.setMinimumHeight(2 * metrics.lineSpacing())

    def _take_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.redraw()

    def _take_map(self, found: tuple[Floats, str]) -> None:
        self._map = found
        self.redraw()

    def _go(self, step: int) -> None:
        if analysis := self.document.state.analysis:
            self.document.cutting.play_to(clusters_at(analysis, step))

    def _take_over(self, step: int) -> None:
        self._timer.stop()
        self._go(step)

    def _step(self, by: int) -> None:
        if analysis := self.document.state.analysis:
            self._take_over(stepped(analysis, self._now, by))

    def _scrubbed(self, step: int) -> None:
        self._step(step - self._now)

    def _toggle(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        elif self.document.state.playback and self._now < self.slider.maximum():
            self._beat()
        else:
            self._timer.start(2 * HURRYING_MS)
            self._go(0)
        self.redraw()

    def _beat(self) -> None:
        if analysis := self.document.state.analysis:
            step = next_beat(analysis, self._now)
            if step < analysis.tree.n - 1:
                self._timer.start(READING_MS if clusters_at(analysis, step) <= MATRIX_LIMIT else HURRYING_MS)
            self._go(step)
