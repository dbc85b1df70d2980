"""What sets each cluster apart."""

from PySide6.QtWidgets import QFrame, QScrollArea

from explorer.drawing.base import Drawing
from explorer.drawing.explain import ROW_EMS, FindingsDrawing
from explorer.engine.insight.explain import findings
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column, having
from explorer.ui.widgets.view import View


class Findings(View):
    watches = ("scores", "extras", "theme", "held")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "What sets each cluster apart")
        scroller = having(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        scroller.setWidget(self.canvas)
        self.setLayout(column(scroller))
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        self._make_room()
        if (cut := state.scored) and self.is_new("findings", cut.scores, cut.extras, state.theme):
            self._queue.run(
                lambda progress: FindingsDrawing(cut, findings(cut, progress)),
                self._show,
                finish_running=True,
            )

    def figure(self) -> Drawing:
        return self.canvas.drawing

    def _show(self, drawing: FindingsDrawing) -> None:
        self.canvas.setAccessibleDescription("\n".join(map(str, drawing.findings)))
        self.canvas.display(drawing)
        self._make_room()

    def _make_room(self) -> None:
        """Not during a drag, which a new layout would hold up."""
        state = self.document.state
        if isinstance(drawing := self.canvas.drawing, FindingsDrawing) and not state.held:
            self.canvas.setMinimumHeight(ROW_EMS * state.theme.font().pixelSize() * len(drawing.findings))
