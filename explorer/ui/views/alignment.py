"""How warping matches two series, and what it does to their distance."""

from dataclasses import replace
from functools import partial

from explorer.drawing.alignment import AlignmentDrawing
from explorer.drawing.base import Hint
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import WINDOW, Window
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import ShortLabel, column, holder, label, row
from explorer.ui.widgets.editors import WindowEditor
from explorer.ui.widgets.time_zoom import HINT, TimeCanvas
from explorer.ui.widgets.view import View


class Inspector(View):
    watches = ("analysis", "spec", "selection", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = TimeCanvas(document, "The two series, matched")
        self.canvas.zoomed.connect(self._zoom)
        self.reason = ShortLabel("muted", fill=True)
        self._window = WINDOW.default
        self._editor = WindowEditor(WINDOW, self._set_window)
        self._own_window = holder(row(label("Window", "muted"), self._editor))
        self.setLayout(
            column(row(self.reason, self._own_window, margins=(10, 6, 8, 0)), self.canvas, spacing=2)
        )
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        analysis = state.analysis
        spec = state.spec
        if analysis is None or spec is None:
            return
        scaled = analysis.prepared.scaled
        usable = scaled is not None and analysis.data.kind == "series"
        self._own_window.setVisible(usable and "window" not in spec.metric_values)
        if scaled is None or not usable:
            self._queue.cancel()
            self.reason.say("")
            self.canvas.allow_zoom(None)
            self.canvas.display(Hint("Only series in time can be aligned."))
            return
        self._editor.length = scaled.series.longest
        self._editor.display(self._window)
        window = spec.metric_values.get("window", self._window)
        if self.is_new(
            "pair", scaled, state.selection.tobytes(), window, state.channel, analysis.spec.metric
        ):
            work = partial(AlignmentDrawing.of, analysis, state.selection, window, state.channel)
            self._queue.run(work, self._take, finish_running=scaled.series.longest < 2000)

    def _take(self, drawing: AlignmentDrawing) -> None:
        advice = f"{drawing.reason}. Or select any two."
        self.reason.say(advice, f"{advice}\n{HINT}")
        self.canvas.allow_zoom(drawing.whole_span)
        self.canvas.display(replace(drawing, span=self.canvas.span))

    def _zoom(self) -> None:
        if isinstance(drawing := self.canvas.drawing, AlignmentDrawing):
            self.canvas.display(replace(drawing, span=self.canvas.span))

    def _set_window(self, value: Window | str) -> None:
        try:
            self._window = WINDOW.parse(value)
        except InputError as error:
            self.document.report(error)
        self.redraw()
