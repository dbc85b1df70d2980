"""Playback: the tree is built step by step, on the plane and in the table of distances."""

from copy import copy
from dataclasses import replace
from functools import partial

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.handouts import step_figure
from explorer.drawing.merge_map import SceneMap
from explorer.drawing.merge_matrices import MatricesDrawing, tables_of
from explorer.engine.hierarchy.playback import MATRIX_LIMIT
from explorer.engine.summaries.map import SeriesMap, map_of
from explorer.engine.teaching import playing
from explorer.engine.teaching.playing import Scene
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.board import BoardCanvas
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column
from explorer.ui.widgets.player import Player
from explorer.ui.widgets.view import View

HURRYING = 0.18
"""The share of the usual time that playing rests on a step among many clusters."""
PLANE_ROWS = 9
"""The plane is as high as this many rows of the table."""


class Merges(View):
    """The step on show is that of the cut, so moving the cut by any means moves playback too."""

    watches = ("revision", "visible", "scores", "playback", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.player = Player(self._beat)
        self.player.asked.connect(self._go)
        self.plane = BoardCanvas(document)
        self.matrices = Canvas(document, "Table of distances")
        self._column = column(self.player, self.plane, self.matrices, margins=(0, 2, 0, 2), spacing=0)
        self._column.setStretch(1, PLANE_ROWS)
        self.setLayout(self._column)
        self._scene: Scene | None = None
        self._map: SeriesMap | None = None
        self._scene_queue = self.queue()
        self._map_queue = self.queue()

    @property
    def _now(self) -> int:
        cut = self.document.state.visible
        return playing.step_of(cut) if cut else 0

    def draw(self, state: State) -> None:
        self.player.begun = state.playback is not None
        if not state.playback:
            self.player.pause()
        if (analysis := state.analysis) is None:
            return
        if self.is_new("tree", analysis):
            self._scene = None
            self._map = None
            tabled = analysis.tree.n <= MATRIX_LIMIT and analysis.linkage.clusters is not None
            self.matrices.setVisible(tabled or analysis.linkage.divisive)
            self._column.setStretch(2, min(analysis.tree.n, MATRIX_LIMIT) + 2)
            self._scene_queue.cancel()
            self._map_queue.run(partial(map_of, analysis), self._take_map)
        if self.is_new("step", analysis, self._now):
            work = partial(playing.scene_at, analysis, self._now)
            self._scene_queue.run(work, self._take_scene, finish_running=True)
        self.player.display(self._now, analysis.tree.n - 1, playing.step_title(analysis, self._now))
        if playing.shows_own_plane(analysis) and state.data:
            self.plane.show_data(state, state.data, state.visible, self._scene)
        elif self._scene and self._map:
            cut = state.scored or replace(self._scene.cut, extras=state.extras)
            self.plane.display(SceneMap(state, cut, *self._map, self._scene))
        else:
            self.plane.display(Hint("Drawing the map…"))
        if self._scene:
            self._show_tables(self._scene)

    def figure(self) -> Drawing | None:
        """The step as a slide has it: the caption, the tree so far, the plane and the tables."""
        return step_figure(self._scene, copy(self.plane.drawing)) if self._scene else None

    def forget(self) -> None:
        super().forget()
        self._scene = None
        self._map = None
        self.document.cutting.end_playback()

    def _show_tables(self, scene: Scene) -> None:
        """While the player is locked for a question, the table to choose from stands alone."""
        self.player.caption.setText(scene.step.caption)
        tables = tables_of(scene)
        limit = Hint(f"The table of distances is shown for up to {MATRIX_LIMIT} series.")
        self.matrices.display(
            MatricesDrawing(tables if self.player.controls.isEnabled() else tables[-1:]) if tables else limit
        )

    def _take_scene(self, scene: Scene) -> None:
        self._scene = scene
        self.redraw()

    def _take_map(self, found: SeriesMap) -> None:
        self._map = found
        self.redraw()

    def _go(self, step: int) -> None:
        if analysis := self.document.state.analysis:
            whole_step = playing.stepped(analysis, self._now, step - self._now)
            self.document.cutting.play_to(playing.clusters_at(analysis, whole_step))

    def _beat(self, now: int) -> tuple[int, float]:
        analysis = self.document.state.analysis
        assert analysis is not None
        step = playing.next_beat(analysis, now)
        return step, 1 if playing.clusters_at(analysis, step) <= MATRIX_LIMIT else HURRYING
