"""The silhouette plot, with its verdict in words."""

from dataclasses import replace

from explorer.drawing.base import Hint
from explorer.drawing.silhouettes import SilhouetteDrawing, profile_of
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column
from explorer.ui.widgets.view import View


class Silhouettes(View):
    watches = ("scored", "names", "theme", "selection", "hover")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document)
        self.setLayout(column(self.canvas))
        self.setMinimumHeight(96)

    def draw(self, state: State) -> None:
        shown, cut = self.canvas.drawing, state.scored
        if cut is None:
            self.canvas.display(Hint())
        elif isinstance(shown, SilhouetteDrawing) and shown.cut is cut:
            self.canvas.display(replace(shown, state=state))
        else:
            self.canvas.display(SilhouetteDrawing(state, cut, profile_of(cut)))
