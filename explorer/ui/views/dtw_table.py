"""DTW by hand, for the two series that the selection stands for."""

from copy import copy

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.handouts import captioned
from explorer.drawing.warping_table import WarpingTableDrawing
from explorer.engine.teaching.warping_table import WarpingTable, table_for
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import ShortLabel, column, row
from explorer.ui.widgets.player import Player
from explorer.ui.widgets.view import View


class DtwTable(View):
    watches = ("analysis", "selection", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.player = Player()
        self.player.asked.connect(self._go)
        self.player.begun = True
        self.canvas = Canvas(document, "Table of warping costs")
        self.canvas.chosen.connect(self._jump)
        self.note = ShortLabel("muted", fill=True)
        self.setLayout(column(self.player, self.canvas, row(self.note, margins=(10, 0, 8, 4)), spacing=0))
        self._table: WarpingTable | None = None
        self._start: int | None = None
        self._queue = self.queue()

    def start_at(self, step: int) -> None:
        self._start = step
        self.is_new("pair")
        self.redraw()

    def draw(self, state: State) -> None:
        if (analysis := state.analysis) is None:
            return
        usable = analysis.prepared.scaled is not None and analysis.data.kind == "series"
        self.player.setVisible(usable)
        self.note.setVisible(usable)
        if not self.is_new("pair", analysis, state.selection.tobytes(), state.channel):
            return
        if not usable:
            self._queue.cancel()
            self._table = None
            self.canvas.display(Hint("Only series in time can be warped."))
            return
        self._queue.run(lambda _: table_for(analysis, state.selection, state.channel), self._take)

    def _take(self, table: WarpingTable) -> None:
        """A finished table stays finished, so that it can be watched while the window changes."""
        finished = self._table is not None and self.player.now >= len(self._table.cells)
        self._table = table
        self.note.say(f"{table.note}.")
        usual = table.last_step if finished else 0
        self.player.go(usual if self._start is None else min(self._start, table.last_step))
        self._start = None

    def _jump(self, step: int) -> None:
        if self.player.controls.isEnabled():
            self.player.go(step)

    def _go(self, step: int) -> None:
        if table := self._table:
            self.player.display(step, table.last_step, table.title(step))
            self.player.caption.setText(table.caption(step))
            self.canvas.display(WarpingTableDrawing(table, step))

    def figure(self) -> Drawing | None:
        return captioned(self.player.caption.text() if self._table else "", copy(self.canvas.drawing))

    def forget(self) -> None:
        super().forget()
        self._table = None
