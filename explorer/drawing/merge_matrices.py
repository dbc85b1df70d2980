"""The table of distances before a step and after it."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, LEFT, RIGHT, Painter, blend
from explorer.engine.core.text import number
from explorer.engine.hierarchy.playback import Matrix
from explorer.engine.model.analysis import Analysis
from explorer.engine.teaching.playing import Scene

USUAL_TYPE = 13
LEGIBLE_TYPE = 10
"""Two tables are shown only if both can have type of this size."""
SMALLEST_TYPE = 6
LONGEST_NAME = 10


@dataclass
class Triangle(Drawing):
    """Half of a table of distances, as the other half would repeat it."""

    analysis: Analysis
    matrix: Matrix
    title: str
    marked: Collection[tuple[int, int]] = ()
    tinted: Collection[int] = ()
    blank: bool = False
    """Whether it is only ruled, to be filled in by hand."""

    @cached_property
    def names(self) -> list[str]:
        """Such as "a, b, c", or "peak 1 +2" where that would be long."""
        names = []
        for node, label in zip(self.matrix.nodes, self.matrix.labels, strict=True):
            rows = self.analysis.leaf_rows[self.analysis.tree.leaves(node)]
            short = len(label) - 2 <= LONGEST_NAME or len(rows) == 1
            names.append(label[1:-1] if short else f"{self.analysis.data.names[rows.min()]} +{len(rows) - 1}")
        return names

    @cached_property
    def texts(self) -> dict[tuple[int, int], str]:
        """By column and row."""
        return {(i, j): number(self.matrix.values[i, j]) for j in range(len(self.names)) for i in range(j)}

    def type_size(self, painter: Painter, rect: QRectF) -> int:
        """At which every number fits its cell."""
        if not self.texts:
            return USUAL_TYPE
        cell = self._first_cell(painter, rect)
        widest = max(painter.width(text, USUAL_TYPE, True) for text in self.texts.values())
        across = USUAL_TYPE * (cell.width() - 2) / widest
        return max(int(min(USUAL_TYPE, across, cell.height() / painter.theme.scale - 1)), SMALLEST_TYPE)

    def _first_cell(self, painter: Painter, rect: QRectF) -> QRectF:
        count = len(self.names)
        body = rect.adjusted(0, 1.5 * painter.em, 0, 0)
        widest = (
            4 * painter.em if self.blank else max(painter.width(name, 12, True) for name in self.names[1:])
        )
        side = min(widest + 8, body.width() / 3)
        width = min((body.width() - side) / (count - 1), 5.5 * painter.em)
        height = min(body.height() / count, 2 * painter.em)
        return QRectF(body.left() + side, body.top() + height, width, height)

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self.cells: dict[tuple[int, int], QRectF] = {}
        if not self.texts:
            painter.hint(rect, "One cluster is left. The tree is complete.")
            return
        painter.text(
            QRectF(rect.left(), rect.top(), rect.width(), 1.6 * painter.em), self.title, size=12, bold=True
        )
        first = self._first_cell(painter, rect)
        size = self.type_size(painter, rect)
        for i, j in self.texts:
            self.cells[i, j] = first.translated(i * first.width(), (j - 1) * first.height())
            self._cell(painter, i, j, size)
        for index in range(len(self.names) - 1):
            top = self.cells[index, index + 1]
            beside = QRectF(rect.left(), top.top(), first.left() - rect.left() - 6, top.height())
            self._name(painter, beside, index + 1, min(size, 12), RIGHT)
            above = top.translated(0, -top.height()).adjusted(3, 0, -3, 0)
            fits = self.blank or painter.width(self.names[index], min(size, 12), True) <= above.width()
            if not fits:  # It runs on into the empty half.
                above.setRight(rect.right())
            self._name(painter, above, index, min(size, 12), CENTRE if fits else LEFT)

    def _cell(self, painter: Painter, i: int, j: int, size: int) -> None:
        theme = painter.theme
        cell = self.cells[i, j]
        if self.blank:
            painter.outline(cell, theme.faint)
            return
        chosen = (i, j) in self.marked
        ground = blend(theme.tint, theme.accent, 0.18) if {i, j} & {*self.tinted} else theme.window
        painter.fill(cell.adjusted(0, 0, -1, -1), theme.accent if chosen else ground)
        painter.text(cell, self.texts[i, j], theme.panel if chosen else theme.text, CENTRE, size, chosen)

    def _name(self, painter: Painter, box: QRectF, index: int, size: int, align: Qt.AlignmentFlag) -> None:
        theme = painter.theme
        if self.blank:
            painter.line(box.left() + 4, box.bottom() - 3, box.right() - 4, box.bottom() - 3, theme.outline)
            return
        new = index in self.tinted
        colour = theme.accent if new else theme.muted
        painter.text(box, self.names[index], colour, align, size, new)

    def hit(self, point: QPointF) -> Hit | None:
        matrix = self.matrix
        for (i, j), cell in self.cells.items():
            if cell.contains(point):
                leaves = np.concatenate([self.analysis.tree.leaves(matrix.nodes[each]) for each in (i, j)])
                text = f"{matrix.labels[i]} to {matrix.labels[j]}: {self.texts[i, j]}"
                return Hit(text, self.analysis.leaf_rows[leaves])
        return None


def tables_of(scene: Scene) -> list[Triangle]:
    """The one that decided comes first, and the one that holds now comes last."""
    analysis = scene.cut.analysis
    step = scene.step
    if step.before and len(step.splinter):
        rows = np.flatnonzero(np.isin(step.before.nodes, step.splinter)).tolist()
        return [Triangle(analysis, step.before, "The splinter group", scene.marked, rows)]
    if step.before and step.after:
        return [
            Triangle(analysis, step.before, "Before the merge", scene.marked),
            Triangle(analysis, step.after, "After the merge", (), scene.new_rows),
        ]
    return [Triangle(analysis, step.after, "The distance of every pair")] if step.after else []


@dataclass
class MatricesDrawing(Drawing):
    """Two tables side by side or one above the other. Where neither way can be read, the first stands alone."""

    tables: list[Triangle]

    def __copy__(self) -> "MatricesDrawing":
        """Each table remembers its cells, so a copy for another thread needs its own."""
        return MatricesDrawing([copy(table) for table in self.tables])

    def paint(self, painter: Painter, rect: QRectF) -> None:
        rect = rect.adjusted(10, 2, -10, -4)

        def type_size(places: list[QRectF]) -> int:
            return min(
                table.type_size(painter, place) for table, place in zip(self.tables, places, strict=True)
            )

        places = max(self._ways(rect), key=type_size)
        if type_size(places) < LEGIBLE_TYPE:
            places = [rect]
        self.shown = self.tables[: len(places)]
        for table, place in zip(self.shown, places, strict=True):
            table.paint(painter, place)

    def _ways(self, rect: QRectF) -> list[list[QRectF]]:
        if len(self.tables) == 1:
            return [[rect]]
        first, second = (len(table.names) + 1 for table in self.tables)
        across = rect.width() * first / (first + second)
        down = rect.height() * first / (first + second)
        return [
            [rect.adjusted(0, 0, across - rect.width() - 6, 0), rect.adjusted(across + 6, 0, 0, 0)],
            [rect.adjusted(0, 0, 0, down - rect.height() - 4), rect.adjusted(0, down + 4, 0, 0)],
        ]

    def hit(self, point: QPointF) -> Hit | None:
        return next((hit for table in self.shown if (hit := table.hit(point))), None)
