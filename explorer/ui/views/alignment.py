"""How warping matches two series, and what it does to their distance."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.engine.analysis import Analysis
from explorer.engine.arrays import Ints
from explorer.engine.dataset import Series
from explorer.engine.errors import InputError
from explorer.engine.metrics.alignment import Alignment, align
from explorer.engine.pairing import pair_for
from explorer.engine.pictures.columns import time_ticks, times_of
from explorer.engine.pictures.preview import Sheaf
from explorer.engine.progress import Progress
from explorer.engine.registry import Window
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, Drawing, Hint
from explorer.ui.widgets.controls import ShortLabel, column, holder, label, row
from explorer.ui.widgets.editors import WindowEditor
from explorer.ui.widgets.frame import Frame, number, padded
from explorer.ui.widgets.ink import RIGHT, SMALL, Ink, faded, gradient
from explorer.ui.widgets.view import View


@dataclass
class AlignmentDrawing(Drawing):
    reason: str
    names: tuple[str, str]
    pair: Series
    channel: int
    alignment: Alignment
    sheaf: Sheaf
    """The two series, then the lower and upper envelope of the second."""

    @classmethod
    def of(
        cls, analysis: Analysis, selection: Ints, window: int | str, channel: int, progress: Progress
    ) -> "AlignmentDrawing":
        curves = analysis.prepared.scaled
        assert curves is not None
        a, b, reason = pair_for(analysis, np.intersect1d(selection, analysis.prepared.rows))
        pair = curves.series.take(analysis.places(np.array([a, b])))
        found = align(pair[0], pair[1], window, progress)
        sheaf = Sheaf.of(curves, Series.of([*pair, *found.envelopes[1]]), channel)
        return cls(reason, (analysis.data.names[a], analysis.data.names[b]), pair, channel, found, sheaf)

    def paint(self, ink: Ink, rect: QRectF) -> None:
        numbers = QRectF(rect.right() - 16 * ink.em, rect.top(), 15 * ink.em, rect.height())
        side = min(rect.height() + ink.em, (numbers.left() - rect.left()) / 3)
        rest = numbers.left() - rect.left() - side - ink.em
        self._matches(ink, QRectF(rect.left(), rect.top(), 0.56 * rest, rect.height()))
        self._costs(ink, QRectF(rect.left() + 0.56 * rest, rect.top(), side, rect.height()))
        self._envelope(ink, QRectF(rect.left() + 0.56 * rest + side, rect.top(), 0.44 * rest, rect.height()))
        self._numbers(ink, numbers)

    def _frame(self, ink: Ink, rect: QRectF, y_range: tuple[float, float], title: str) -> Frame:
        x = self.sheaf.x[~np.isnan(self.sheaf.y).all(axis=0)]
        frame = Frame.within(ink, rect, (x[0], x[-1]), padded(*y_range), title)
        ticks = time_ticks(self.sheaf.curves, frame.rect.width() / (3 * ink.em))
        frame.x_axis(ink, ticks and [tick for tick in ticks if tick[0] <= x[-1]], whole=True)
        return frame

    def _matches(self, ink: Ink, rect: QRectF) -> None:
        theme, sheaf, (low, high) = ink.theme, self.sheaf, self.sheaf.y_range
        lift = 1.05 * (high - low) or 1
        frame = self._frame(ink, rect, (low, high + lift), "Matched points")
        start = rect.left() + ink.width("Matched points", 12, True) + 1.5 * ink.em
        ink.legend(
            QRectF(start, rect.top(), rect.right() - start, 1.8 * ink.em),
            list(zip(self.names, (theme.text, theme.accent), strict=True)),
        )
        path, times = self.alignment.path, times_of(sheaf.curves)
        i, j = path[:: int(4 * len(path) / max(frame.rect.width(), 1)) + 1].T
        a, b = self.pair[0][i, self.channel] + lift, self.pair[1][j, self.channel]
        ends = np.column_stack([frame.x(times[i]), frame.y(a), frame.x(times[j]), frame.y(b)])
        ink.segments(ends, faded(theme.faint, 0.6), 0, smooth=True)
        ink.curve(frame.x(sheaf.x), frame.y(sheaf.y[0] + lift), theme.text, 1.5)
        ink.curve(frame.x(sheaf.x), frame.y(sheaf.y[1]), theme.accent, 1.5)

    def _costs(self, ink: Ink, rect: QRectF) -> None:
        theme, found = ink.theme, self.alignment
        rows, columns = self.pair.lengths.tolist()
        frame = Frame.within(ink, rect, (0.5, columns + 0.5), (0.5, rows + 0.5), "Costs, band and path")
        shades = np.nan_to_num(255 * found.costs / (np.nanmax(found.costs) or 1)).astype(np.uint8)
        pixels = gradient((theme.tint, theme.accent))[shades]
        ink.image(
            frame.rect,
            np.where(np.isnan(found.costs), QColor(theme.panel).rgba(), pixels).astype(np.uint32)[::-1],
        )
        frame.x_axis(ink, whole=True)
        frame.y_axis(ink, grid=False)
        ink.outline(frame.rect, theme.outline)
        path = found.path[:: len(found.path) // 800 + 1].astype(float) + 1
        ink.curve(frame.x(path[:, 1]), frame.y(path[:, 0]), theme.alarm, 1.6)

    def _envelope(self, ink: Ink, rect: QRectF) -> None:
        theme, sheaf = ink.theme, self.sheaf
        frame = self._frame(ink, rect, sheaf.y_range, f"Envelope of {self.names[1]}")
        frame.y_axis(ink)
        held = ~np.isnan(sheaf.y[2])
        x, (first, second, low, high) = frame.x(sheaf.x), frame.y(sheaf.y)
        ink.band(x[held], low[held], high[held], faded(theme.accent, 0.16))
        if self.alignment.lb_keogh is not None:  # What LB_Keogh adds up.
            ink.band(x, first, np.clip(first, high, low), faded(theme.alarm, 0.45))
        ink.curve(x, second, theme.accent, 0)
        ink.curve(x, first, theme.text, 1.3)

    def _numbers(self, ink: Ink, rect: QRectF) -> None:
        theme, found = ink.theme, self.alignment
        values = {
            "Euclidean": found.euclidean,
            "DTW": found.dtw,
            "LB_Keogh": found.lb_keogh,
            "LB_Hust": found.lb_hust,
        }
        ink.text(
            QRectF(rect.left(), rect.top(), rect.width(), 1.8 * ink.em),
            f"Distances at radius {found.radius:,}",
            size=12,
            bold=True,
        )
        pitch, largest = (
            min(2.8 * ink.em, (rect.height() - 2.4 * ink.em) / 4),
            max(each or 0 for each in values.values()) or 1,
        )
        for index, (name, value) in enumerate(values.items()):
            line = QRectF(rect.left(), rect.top() + 2.1 * ink.em + index * pitch, rect.width(), 1.3 * ink.em)
            ink.text(line, name, size=12)
            ink.text(
                line,
                "needs equal lengths" if value is None else number(value, 4),
                theme.muted,
                RIGHT,
                SMALL if value is None else 12,
            )
            bar = QRectF(line.left(), line.bottom() + 1, line.width() * (value or 0) / largest, 0.4 * ink.em)
            ink.fill(bar, theme.accent if name == "DTW" else theme.faint)


class Inspector(View):
    watches = ("analysis", "settings", "selection", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas, self.reason = Canvas(document), ShortLabel("muted", fill=True)
        self._window: int | str = Window().default
        self._editor = WindowEditor(Window(), self._set_window)
        self._own_window = holder(row(label("Window", "muted"), self._editor))
        self.setLayout(
            column(row(self.reason, self._own_window, margins=(10, 6, 8, 0)), self.canvas, spacing=2)
        )
        self._lane = self.lane()

    def draw(self, state: State) -> None:
        analysis, settings = state.analysis, state.settings
        if analysis is None or settings is None:
            return
        scaled = analysis.prepared.scaled
        usable = scaled is not None and analysis.data.kind == "series"
        self._own_window.setVisible(usable and "window" not in settings.metric_values)
        if scaled is None or not usable:
            self._lane.cancel()
            self.reason.say("")
            self.canvas.display(Hint("Only series in time can be aligned."))
            return
        self._editor.length = scaled.series.longest
        self._editor.display(self._window)
        window = settings.metric_values.get("window", self._window)
        if self.is_new("pair", scaled, state.selection.tobytes(), window, state.channel):
            work = partial(AlignmentDrawing.of, analysis, state.selection, window, state.channel)
            self._lane.run(work, self._take, patient=scaled.series.longest < 2000)

    def _take(self, drawing: AlignmentDrawing) -> None:
        self.reason.say(f"{drawing.reason}. Click a merge, or Ctrl-click any two series, to align those.")
        self.canvas.display(drawing)

    def _set_window(self, value: int | str) -> None:
        try:
            self._window = Window().parse(value)
        except InputError as error:
            self.document.report(error)
        self.redraw()
