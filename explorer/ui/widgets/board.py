"""The board: the data itself as points or curves, to be changed with the pointer."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from explorer.drawing.board import BoardDrawing
from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.model.criteria import SUGGESTED, ByNodes, Criterion
from explorer.engine.model.keywords import revised
from explorer.engine.teaching import plane
from explorer.engine.teaching.plane import Range
from explorer.engine.teaching.playing import Scene
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas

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
        super().__init__(document, "The data, as points or curves")
        self.editable = False
        """A user's own data is only shown."""
        self.drag: Drag | None = None
        self._moved: tuple[Dataset, int] | None = None
        """The data in which a point has just been moved, and its row."""
        document.changed.connect(self._keep_selected)

    def show_data(
        self, state: State, data: Dataset, cut: Partition | None, scene: Scene | None = None
    ) -> None:
        extent = self.drag.seen.extent if self.drag else plane.extent(data, self.editable)
        self.display(BoardDrawing(state, cut, data, extent, scene))

    def _keep_selected(self) -> None:
        """Each move makes new data, which would drop the selection that marks the point's bar and leaf."""
        state = self.document.state
        if self._moved is None or state.shown is None:
            return
        data, row = self._moved
        if state.shown.source is data:
            self._moved = None
        if state.shown.source.names is data.names and not len(state.selection):
            self.document.selection.select(np.array([row]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.editable:
            super().mousePressEvent(event)
            return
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
            if self.editable and self.cursor().shape() == Qt.CursorShape.ArrowCursor:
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
        changed = plane.with_row(data, drag.row, values)
        self._moved = (changed, drag.row) if drag.row < len(data) else None
        redraw_data(self.document, changed)
