"""The calendar of the days, or longer pieces, that were clustered."""

from explorer.drawing.calendar import CalendarDrawing
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import Picker, column, holder, label, row
from explorer.ui.widgets.view import View

ALL = "all"
MOST_SOURCES = 2000


class Calendar(View):
    watches = ("scores", "extras", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.sources = Picker(self.redraw, "Series")
        self.canvas = Canvas(document, "Calendar")
        self._bar = holder(row(label("Series", "muted"), self.sources, None, margins=(10, 4, 0, 0)))
        self.setLayout(column(self._bar, self.canvas, spacing=0))

    def draw(self, state: State) -> None:
        if (cut := state.visible) is None:
            return
        pieces = cut.analysis.data.pieces
        if self.is_new("sources", pieces):
            names = pieces.source_names[:MOST_SOURCES] if pieces else ()
            self.sources.list(
                {ALL: "All, by their commonest cluster"} | {str(at): name for at, name in enumerate(names)}
            )
            self.sources.choose(ALL)
            self._bar.setVisible(len(names) > 1)
        chosen = self.sources.currentData()
        self.canvas.display(CalendarDrawing(state, cut, None if chosen == ALL else int(chosen)))
