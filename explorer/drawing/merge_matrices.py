"""The table of distances before a step and after it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, RIGHT, Painter, blend
from explorer.engine.core.text import number
from explorer.engine.hierarchy.playback import Matrix
from explorer.engine.teaching.playing import Scene

SMALLEST_TYPE = 8


@dataclass
class MatricesDrawing(Drawing):
    """Each table is a triangle, as the other half would repeat it."""

    scene: Scene

    def paint(self, painter: Painter, rect: QRectF) -> None:
        scene = self.scene
        step = self.scene.step
        self._cells: list[tuple[QRectF, Matrix, int, int]] = []
        rect = rect.adjusted(10, 0, -10, -4)
        if step.before and len(step.splinter):
            rows = np.flatnonzero(np.isin(step.before.nodes, step.splinter)).tolist()
            title = "The largest distance, and the splinter group's rows"
            self._table(painter, rect, title, step.before, scene.marked, rows)
        elif step.before and step.after:
            sizes = len(step.before.nodes) + 1, len(step.after.nodes) + 1
            split = rect.width() * sizes[0] / sum(sizes)
            before = rect.adjusted(0, 0, split - rect.width() - 6, 0)
            after = rect.adjusted(split + 6, 0, 0, 0)
            self._table(painter, before, "Before: the smallest decides", step.before, scene.marked, ())
            self._table(painter, after, "After: new distances", step.after, (), scene.new_rows)
        elif step.after:
            self._table(painter, rect, "The distance of every pair", step.after, (), ())

    def _table(
        self,
        painter: Painter,
        rect: QRectF,
        title: str,
        matrix: Matrix,
        marked: Collection[tuple[int, int]],
        tinted: Collection[int],
    ) -> None:
        theme = painter.theme
        count = len(matrix.nodes)
        rect = rect.adjusted(0, 2, 0, 0)
        body = rect.adjusted(0, 1.6 * painter.em, 0, 0)
        if count < 2:
            painter.hint(body, "One cluster is left. The tree is complete.")
            return
        if titled := body.height() / count >= 0.95 * painter.em:
            painter.text(QRectF(rect.topLeft(), body.topRight()), title, size=12, bold=True)
        body = body if titled else rect
        names = [self._name(matrix, index) for index in range(count)]
        side = min(max(painter.width(name, 12, True) for name in names[1:]) + 8, body.width() / 4)
        width = min((body.width() - side) / (count - 1), 5.5 * painter.em)
        height = min(body.height() / count, 2 * painter.em)
        texts = {(i, j): number(matrix.values[i, j]) for j in range(count) for i in range(j)}
        widest = max(painter.width(text, 12, True) for text in texts.values())
        size = int(min(12, 12 * (width - 2) / widest, height / theme.scale - 1))
        for index, name in enumerate(names):
            colour, bold = (theme.accent, True) if index in tinted else (theme.muted, False)
            beside = QRectF(body.left(), body.top() + (index - 1) * height, side - 6, height)
            under = QRectF(
                body.left() + side + index * width, body.top() + (count - 1) * height, width, height
            )
            if index:
                painter.text(beside, name, colour, RIGHT, max(size, SMALLEST_TYPE), bold)
            if index < count - 1:
                painter.text(
                    under.adjusted(2, 0, -2, 0), name, colour, CENTRE, max(size, SMALLEST_TYPE), bold
                )
        for (i, j), text in texts.items():
            cell = QRectF(
                body.left() + side + i * width, body.top() + (j - 1) * height, width - 1, height - 1
            )
            chosen = (i, j) in marked
            new = i in tinted or j in tinted
            painter.fill(
                cell,
                theme.accent if chosen else blend(theme.tint, theme.accent, 0.18) if new else theme.window,
            )
            if size * theme.scale >= SMALLEST_TYPE:
                painter.text(cell, text, theme.panel if chosen else theme.text, CENTRE, size, chosen)
            self._cells.append((cell, matrix, i, j))

    def _name(self, matrix: Matrix, index: int) -> str:
        """Such as "a, b, c", or "peak 1 +2" where that would be long."""
        analysis = self.scene.cut.analysis
        label = matrix.labels[index][1:-1]
        leaves = analysis.tree.leaves(matrix.nodes[index])
        if len(label) <= 10 or len(leaves) == 1:
            return label
        return f"{analysis.data.names[analysis.leaf_rows[leaves].min()]} +{len(leaves) - 1}"

    def hit(self, point: QPointF) -> Hit | None:
        analysis = self.scene.cut.analysis
        for cell, matrix, i, j in self._cells:
            if cell.contains(point):
                leaves = np.concatenate([analysis.tree.leaves(matrix.nodes[each]) for each in (i, j)])
                text = f"{matrix.labels[i]} to {matrix.labels[j]}: {number(matrix.values[i, j])}"
                return Hit(text, analysis.leaf_rows[leaves])
        return None
