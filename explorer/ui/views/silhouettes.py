"""The silhouette plot, with its verdict in words."""

from dataclasses import replace

from explorer.drawing.silhouettes import SilhouetteDrawing, profile_of
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import column
from explorer.ui.widgets.view import View


class Silhouettes(View):
    watches = ("scores", "extras", "theme", "selection", "hover")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document)
        self.setLayout(column(self.canvas))
        self.setMinimumHeight(96)

    def draw(self, state: State) -> None:
        shown = self.canvas.drawing
        cut = state.scored
        if cut is None:  # The last bars stay until the scores are there.
            return
        if isinstance(shown, SilhouetteDrawing) and shown.cut.scores is cut.scores:
            self.canvas.display(replace(shown, state=state, cut=cut))
        else:
            self.canvas.display(SilhouetteDrawing(state, cut, profile_of(cut)))
