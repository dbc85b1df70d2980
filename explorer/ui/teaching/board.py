"""The board: the data itself as points or curves, to be changed with the pointer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from explorer.engine.arrays import Floats
from explorer.engine.cut import Recipe
from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError
from explorer.engine.pictures.matrix import nearest_point
from explorer.engine.teaching import plane
from explorer.engine.teaching.plane import Range
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, Drawing, Hint, Hit
from explorer.ui.widgets.controls import ShortLabel, column, having, row
from explorer.ui.widgets.frame import Frame, round_ticks
from explorer.ui.widgets.ink import Ink, blend
from explorer.ui.widgets.view import View

BY_NAME = "exclude", "only"
MOST_NAMED = 15


def redraw_data(document: Document, data: Dataset, recipe: Recipe | None = None) -> None:
    """Cluster changed data with the settings and the cut that are in force."""
    state = document.state
    work, cut = state.work, state.own_cut or state.cut
    assert work is not None
    if recipe is None:
        lasting = work.recipe and "nodes" not in work.recipe
        recipe = work.recipe if lasting or cut is None else {"k": max(cut.k, 1)}
    options = {
        key: tuple(name for name in value if name in data.names) if key in BY_NAME else value
        for key, value in work.options.items()
    }
    document.revise(replace(work, data=data, options=options, recipe=recipe))


@dataclass
class BoardDrawing(Drawing):
    """The data as last asked for, in the colours of the last result, so that it never trails the pointer."""

    state: State
    data: Dataset
    extent: tuple[Range, Range]

    def paint(self, ink: Ink, rect: QRectF) -> None:
        state, rows = self.state, plane.rows_of(self.data)
        colours = dict.fromkeys(self.data.names, ink.theme.faint)
        marks: dict[str, str] = {}
        if cut := state.cut:
            names = cut.analysis.data.names
            colours |= zip(names, map(ink.theme.cluster, cut.colours[cut.labels].tolist()), strict=True)
            marks = {names[each]: ink.theme.text for each in (*state.selection, *state.hover)}
        self.frame = self._frame(ink, rect)
        self.frame.y_axis(ink, round_ticks(*self.frame.y_range, 6) if plane.is_plane(self.data) else None)
        if plane.is_plane(self.data):
            self.frame.x_axis(ink, round_ticks(*self.frame.x_range, 9), grid=True)
            self.x, self.y = self.frame.x(rows[:, :1]), self.frame.y(rows[:, 1:])
            self._points(ink, colours, marks)
        else:
            self.y = self.frame.y(rows)
            self.x = np.broadcast_to(self.frame.x(np.arange(rows.shape[1], dtype=float)), rows.shape)
            self._curves(ink, colours, marks)

    def _frame(self, ink: Ink, rect: QRectF) -> Frame:
        across, up = self.extent
        frame = Frame.within(ink, rect.adjusted(4, 0, -4, 0), across, up)
        if not plane.is_plane(self.data):
            return replace(frame, rect=frame.rect.adjusted(0, 0, 0, ink.em))
        width, height = across[1] - across[0], up[1] - up[0]
        unit = max(
            min(frame.rect.width() / width, frame.rect.height() / height), 0
        )  # One scale for both axes.
        box = QRectF(0, 0, unit * width, unit * height)
        box.moveCenter(frame.rect.center())
        return replace(frame, rect=box)

    def _points(self, ink: Ink, colours: dict[str, str], marks: dict[str, str]) -> None:
        size, taken = 12 if len(self.data) <= MOST_NAMED else 9, list[QRectF]()
        for name, x, y in zip(self.data.names, self.x[:, 0].tolist(), self.y[:, 0].tolist(), strict=True):
            ink.dots(x, y, marks.get(name, ink.theme.panel), size + (5 if name in marks else 2))
            ink.dots(x, y, colours[name], size)
            taken.append(QRectF(x - 4, y - 4, 8, 8))
        for name, dot in zip(self.data.names, taken.copy(), strict=True):
            corner = dot.center() + QPointF(0.055 * size * ink.em, -1.1 * ink.em)
            box = QRectF(corner.x(), corner.y(), min(ink.width(name, 12), 8 * ink.em), ink.em)
            if len(self.data) <= MOST_NAMED and not any(map(box.intersects, taken)):
                ink.text(box, name, ink.theme.muted, size=12)
                taken.append(box)

    def _curves(self, ink: Ink, colours: dict[str, str], marks: dict[str, str]) -> None:
        curves = zip(self.data.names, self.x, self.y, strict=True)
        for name, x, y in sorted(curves, key=lambda curve: curve[0] in marks):
            colour = (
                blend(colours[name], ink.theme.panel, 0.6) if marks and name not in marks else colours[name]
            )
            ink.curve(
                x, y, colour, 1.3 if len(self.data) <= 30 or (name in marks and len(marks) <= 30) else 0
            )

    def row_at(self, point: QPointF) -> int | None:
        found = nearest_point(
            self.x.ravel(), self.y.ravel(), point.x(), point.y(), 10 * self.state.theme.scale
        )
        return None if found is None else found // self.x.shape[1]

    def place(self, point: QPointF) -> Range:
        """The values under the pointer, kept on the board."""
        across, up = self.extent
        x, y = self.frame.x_at(point.x()), self.frame.y_at(point.y())
        return min(max(x, across[0]), across[1]), min(max(y, up[0]), up[1])

    def hit(self, point: QPointF) -> Hit | None:
        scored, found = self.state.scored, self.row_at(point)
        if found is None or scored is None or scored.analysis.data is not self.data:
            return None
        return Hit(self.state.describe(found), np.array([found]))


@dataclass
class Drag:
    seen: BoardDrawing
    """The board as it was at the press."""
    row: int
    start: QPointF
    last: Range
    curve: Floats | None = None
    begun: bool = False


class BoardCanvas(Canvas):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.drag: Drag | None = None
        self._moved: tuple[Sequence[str], int] | None = None
        """The names of the data in which a point was last moved, and its row."""
        document.opened.connect(self._keep_selected)

    def _keep_selected(self) -> None:
        """Each move makes new data, which would drop the selection that marks the point's bar and leaf."""
        shown = self.document.shown
        if self._moved and shown and shown.data.names is self._moved[0] and self.document.history.past:
            self.document.select(np.array([self._moved[1]]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        self.hit(point)
        if self.drag or not isinstance(seen := self.drawing, BoardDrawing):
            return
        found, points = seen.row_at(point), plane.is_plane(seen.data)
        if event.button() == Qt.MouseButton.RightButton and found is not None:
            try:
                redraw_data(self.document, plane.without_row(seen.data, found))
            except InputError as error:
                self.document.report(error)
        elif event.button() == Qt.MouseButton.LeftButton:
            moves = points and found is not None
            if moves or seen.frame.rect.adjusted(-12, -12, 12, 12).contains(point):
                self.drag = Drag(
                    seen, found if moves and found is not None else len(seen.data), point, seen.place(point)
                )
                self.document.history.begin_gesture()
                if points and not moves:
                    self._draw(self.drag, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.drag is None:
            super().mouseMoveEvent(event)
            if self.cursor().shape() == Qt.CursorShape.ArrowCursor:
                self.setCursor(Qt.CursorShape.CrossCursor)
        elif self.drag.begun or (event.position() - self.drag.start).manhattanLength() > 3:
            self._draw(self.drag, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.drag and event.button() == Qt.MouseButton.LeftButton:
            clicked, self.drag = not self.drag.begun, None
            self.document.history.end_gesture()
            if clicked:
                super().mousePressEvent(event)

    def _draw(self, drag: Drag, point: QPointF) -> None:
        data, place = drag.seen.data, drag.seen.place(point)
        values: Floats | Range = place
        if not plane.is_plane(data):
            drag.curve = plane.traced(drag.curve, plane.rows_of(data).shape[1], drag.last, place)
            values = plane.finished(drag.curve)
        drag.last, drag.begun = place, True
        self._moved = (data.names, drag.row) if drag.row < len(data) else None
        redraw_data(self.document, plane.with_row(data, drag.row, values))


class Board(View):
    watches = ("work", "cut", "scored", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        having(self, role="panel")
        self.advice, self.canvas = ShortLabel("muted", fill=True), BoardCanvas(document)
        self.setLayout(column(row(self.advice, margins=(10, 6, 8, 0)), self.canvas, spacing=0))
        self.setMinimumHeight(150)

    def draw(self, state: State) -> None:
        series = state.work.data.series if state.work else None
        if state.work is None or series is None or not series.even:
            self.canvas.display(Hint())
            return
        data, drag = state.work.data, self.canvas.drag
        doing = "Click adds, drag moves" if plane.is_plane(data) else "Drag to sketch a series"
        self.advice.say(f"{doing}, right-click removes.")
        self.canvas.display(BoardDrawing(state, data, drag.seen.extent if drag else plane.extent(data)))
