"""One step of playback on a plane: who joins or leaves, and the pairs or centres that decided it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.painter import Painter, blend, faded
from explorer.drawing.scatter import MOST_NAMED, Scatter
from explorer.engine.core.arrays import Floats
from explorer.engine.summaries.tree_layout import distinct
from explorer.engine.teaching.playing import Scene

MOST_NUMBERED = 9
MOST_ROUND = 400
"""More halos than this are squares, which are quicker to draw."""


@dataclass
class SceneMarks:
    scene: Scene
    x: Floats
    y: Floats
    """The pixels of each leaf."""

    def under_points(self, painter: Painter) -> None:
        theme = painter.theme
        step = self.scene.step
        size = 22 if len(self.x) <= MOST_NAMED else 11
        for index, leaves in enumerate([step.splinter] if len(step.splinter) else self.scene.joining):
            halo = blend(theme.panel, theme.muted if index % 2 else theme.accent, 0.25)
            shown = leaves[distinct(np.column_stack([self.x[leaves], self.y[leaves]]) / 2)]
            painter.dots(self.x[shown], self.y[shown], halo, size, len(shown) <= MOST_ROUND)
        first, second = np.reshape(step.pairs, (-1, 2)).astype(int).T
        ends = np.column_stack([self.x[first], self.y[first], self.x[second], self.y[second]])
        many = len(ends) > 9
        painter.segments(ends, faded(theme.text, 0.25 if many else 0.8), 0 if many else 1.2, smooth=True)

    def over_points(self, painter: Painter) -> None:
        theme = painter.theme
        step = self.scene.step
        arm = 0.35 * painter.em
        centres = [
            (float(each.weights @ self.x[each.leaves]), float(each.weights @ self.y[each.leaves]))
            for each in step.centres
        ]
        for start, end in pairwise(centres):
            painter.line(*start, *end, theme.text, 1.2, dashed=True)
        for x, y in centres:
            cross = [(x - arm, y - arm, x + arm, y + arm), (x - arm, y + arm, x + arm, y - arm)]
            painter.segments(cross, theme.panel, 3.6, smooth=True)
            painter.segments(cross, theme.text, 1.6, smooth=True)
        numbered = step.splinter[: MOST_NUMBERED if len(self.x) <= MOST_NAMED else 0]
        for turn, leaf in enumerate(numbered.tolist(), start=1):
            corner = QPointF(self.x[leaf] - 0.85 * painter.em, self.y[leaf] - 0.85 * painter.em)
            painter.badge(corner, str(turn), theme.text, 9)


@dataclass
class SceneMap(Scatter):
    """For data that is not on a plane of its own."""

    scene: Scene

    def underlay(self, painter: Painter) -> None:
        SceneMarks(self.scene, self.x, self.y).under_points(painter)

    def paint(self, painter: Painter, rect: QRectF) -> None:
        super().paint(painter, rect)
        SceneMarks(self.scene, self.x, self.y).over_points(painter)
