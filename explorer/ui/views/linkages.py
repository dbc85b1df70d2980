"""Single, complete, average and Ward linkage side by side, at the cut's number of clusters."""

from functools import partial

from explorer.drawing.base import Hint
from explorer.drawing.four_linkages import four_maps
from explorer.engine.teaching.four_linkages import FourLinkages
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import ShortLabel, column, row
from explorer.ui.widgets.view import View


class Linkages(View):
    watches = ("visible", "selection", "hover")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.note = ShortLabel("muted", fill=True)
        self.canvas = Canvas(document, "Four linkages side by side")
        self.canvas.chosen.connect(lambda key: document.clustering.configure(linkage=key))
        self.setLayout(column(row(self.note, margins=(10, 6, 8, 0)), self.canvas, spacing=2))
        self._shown: FourLinkages | None = None
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        """The last maps stay until the next are ready, so that a drag does not flicker."""
        if (cut := state.visible) is None:
            return
        shown = self._shown
        if self.is_new("cut", cut):
            live = self.document.history.in_gesture
            self._queue.run(partial(FourLinkages.of, cut, shown), self._take, finish_running=live)
        if shown is None:
            self.canvas.display(Hint("Building four trees…"))
            return
        self.note.say(f"{shown.map_title}. Click a map to use its linkage.")
        marking = state if shown.analysis.data is cut.analysis.data else State()
        self.canvas.display(four_maps(marking, shown.groupings, shown.places))

    def forget(self) -> None:
        super().forget()
        self._shown = None

    def _take(self, found: FourLinkages) -> None:
        self._shown = found
        self.redraw()
