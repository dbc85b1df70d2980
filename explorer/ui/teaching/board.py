"""The board: the data itself as points or curves, to be changed with the pointer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from explorer.drawing.base import Hint
from explorer.drawing.board import BoardDrawing
from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.criteria import SUGGESTED, ByNodes, Criterion
from explorer.engine.model.keywords import revised
from explorer.engine.teaching import plane
from explorer.engine.teaching.plane import Range
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import ShortLabel, column, having, row
from explorer.ui.widgets.view import View

BY_NAME = "exclude", "only"


def redraw_data(document: Document, data: Dataset, criterion: Criterion | None = None) -> None:
    """Cluster changed data with the settings that are in force, and the cut unless another is given."""
    state = document.state
    assert state.revision is not None
    spec = state.revision.spec
    if criterion is None:
        lasting = spec.cut != SUGGESTED and not isinstance(spec.cut, ByNodes)
        criterion = spec.cut if lasting or state.cut is None else state.cut.portable_criterion
    still_there = {
        key: [name for name in spec.preparation.get(key, ()) if name in data.names] for key in BY_NAME
    }
    spec = replace(revised(spec, still_there), cut=criterion)
    document.clustering.revise(replace(state.revision, source=data, spec=spec, stored=None))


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
        shown = self.document.state.shown
        if self._moved and shown and shown.source.names is self._moved[0] and self.document.history.past:
            self.document.selection.select(np.array([self._moved[1]]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        self.hit(point)
        if self.drag or not isinstance(seen := self.drawing, BoardDrawing):
            return
        found = seen.row_at(point)
        points = plane.is_plane(seen.data)
        if event.button() == Qt.MouseButton.RightButton and found is not None:
            try:
                redraw_data(self.document, plane.without_row(seen.data, found))
            except InputError as error:
                self.document.report(error)
        elif event.button() == Qt.MouseButton.LeftButton:
            moves = points and found is not None
            if moves or seen.axes.rect.adjusted(-12, -12, 12, 12).contains(point):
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
            clicked = not self.drag.begun
            self.drag = None
            self.document.history.end_gesture()
            if clicked:
                super().mousePressEvent(event)

    def _draw(self, drag: Drag, point: QPointF) -> None:
        data = drag.seen.data
        place = drag.seen.place(point)
        values: Floats | Range = place
        if not plane.is_plane(data):
            drag.curve = plane.traced(drag.curve, plane.rows_of(data).shape[1], drag.last, place)
            values = plane.finished(drag.curve)
        drag.last = place
        drag.begun = True
        self._moved = (data.names, drag.row) if drag.row < len(data) else None
        redraw_data(self.document, plane.with_row(data, drag.row, values))


class Board(View):
    watches = ("revision", "visible", "scores", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        having(self, role="panel")
        self.advice = ShortLabel("muted", fill=True)
        self.canvas = BoardCanvas(document)
        self.setLayout(column(row(self.advice, margins=(10, 6, 8, 0)), self.canvas, spacing=0))
        self.setMinimumHeight(150)

    def draw(self, state: State) -> None:
        series = state.revision.source.series if state.revision else None
        if state.revision is None or series is None or not series.even:
            self.canvas.display(Hint())
            return
        data = state.revision.source
        drag = self.canvas.drag
        doing = "Click adds, drag moves" if plane.is_plane(data) else "Drag to sketch a series"
        self.advice.say(f"{doing}, right-click removes.")
        self.canvas.display(
            BoardDrawing(state, state.visible, data, drag.seen.extent if drag else plane.extent(data))
        )
