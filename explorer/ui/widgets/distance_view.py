"""A view of something slow that is worked out once from the distances, and drawn at every cut."""

from typing import Generic, TypeVar

from explorer.drawing.base import Drawing, Hint
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis, Partition
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import row
from explorer.ui.widgets.view import View

T = TypeVar("T")


class DistanceView(View, Generic[T]):
    watches = ("scores", "selection", "hover", "theme")

    def __init__(self, document: Document, name: str, waiting: str) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, name)
        self.setLayout(row(self.canvas, margins=(4, 4, 4, 0)))
        self._waiting = waiting
        self._summary: T | None = None
        self._queue = self.queue()

    def summarise(self, analysis: Analysis, progress: Progress) -> T:
        """Runs off the GUI thread."""
        raise NotImplementedError

    def drawing_of(self, state: State, cut: Partition, summary: T) -> Drawing:
        raise NotImplementedError

    def draw(self, state: State) -> None:
        if (cut := state.scored) is None:
            return
        analysis = cut.analysis
        if self.is_new("distances", analysis):
            self._summary = None
            self._queue.run(lambda progress: self.summarise(analysis, progress), self._take_summary)
        if self._summary is None:
            self.canvas.display(Hint(self._waiting))
        else:
            self.canvas.display(self.drawing_of(state, cut, self._summary))

    def _take_summary(self, summary: T) -> None:
        self._summary = summary
        self.redraw()
