"""The data itself, as points on a plane or as curves."""

from explorer.drawing.base import Hint
from explorer.engine.teaching import plane
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.board import BoardCanvas
from explorer.ui.widgets.controls import ShortLabel, column, row
from explorer.ui.widgets.view import View


class Board(View):
    watches = ("revision", "visible", "scores", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.covered = False
        """Whether it shows only the data as it was given, with no clusters."""
        self.advice = ShortLabel("muted", fill=True)
        self.canvas = BoardCanvas(document)
        self.setLayout(column(row(self.advice, margins=(10, 6, 8, 0)), self.canvas, spacing=0))

    def draw(self, state: State) -> None:
        data = state.revision.source if self.covered and state.revision else state.data
        if data is None or not plane.is_drawable(data):
            self.advice.say("")
            self.canvas.display(Hint("Only points, or series of one length with no gaps, are drawn here."))
            return
        doing = "Click adds, drag moves" if plane.is_plane(data) else "Drag to sketch a series"
        self.advice.say(f"{doing}, right-click removes." if self.canvas.editable else data.title)
        self.canvas.show_data(state, data, None if self.covered else state.visible)
