"""The effect of the steps on a few series, and the record of all that was done."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from explorer.drawing.preview import preview
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column, having
from explorer.ui.widgets.view import View


class Prepare(View):
    watches = ("analysis", "selection", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "The series before and after the steps")
        self.record = having(QPlainTextEdit(), readOnly=True, frameShape=QFrame.Shape.NoFrame)
        self.record.setAccessibleName("What was done")
        layout = column(self.canvas, self.record, margins=(4, 4, 4, 4))
        layout.setStretch(0, 3)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        if (analysis := state.analysis) is None:
            return
        notes = [*analysis.source.notes, *(note.naming(300) for note in analysis.notes)]
        lines = [note[:1].upper() + note[1:] for note in notes]
        self.record.setPlainText("\n".join(lines) or "Nothing was filled, stretched or left out.")
        self._queue.run(
            lambda _: preview(analysis.source, analysis.data, analysis.prepared, state), self.canvas.display
        )
