"""The most unusual series."""

from functools import partial

from explorer.drawing.base import Hint
from explorer.drawing.outliers import OutliersDrawing
from explorer.engine.summaries.outliers import Outlier, outliers
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column
from explorer.ui.widgets.view import View


class Outliers(View):
    watches = ("scores", "extras", "channel", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "The most unusual series")
        self.setLayout(column(self.canvas, margins=(4, 2, 4, 4)))
        self._found: list[Outlier] = []
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        if (cut := state.visible) is None:
            return
        if self.is_new("outliers", cut.analysis, state.channel):
            self._found = []
            self._queue.run(partial(outliers, cut.analysis, state.channel), self._take)
        self.canvas.display(
            OutliersDrawing(cut, self._found) if self._found else Hint("Looking for outliers…")
        )

    def _take(self, found: list[Outlier]) -> None:
        self._found = found
        self.redraw()
