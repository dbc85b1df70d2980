"""Many settings tried in the background and charted. A click adopts one."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from explorer.drawing.base import Drawing, Hint, side_by_side
from explorer.drawing.heat_table import HeatTable
from explorer.drawing.sweep import SCORE_TITLES, WindowChart, trial_hit
from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import Keywords
from explorer.engine.core.registry import Method
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.insight.sweep import MOST_SERIES, Trial, method_changes, sweep, window_changes
from explorer.engine.metrics import METRICS
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.spec import metric_refusal
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import ShortLabel, add_action, button, column, menu_button, row
from explorer.ui.widgets.view import View


class Sweep(View):
    watches = ("analysis", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document)
        self.note = ShortLabel("muted", fill=True)
        self.windows = button("Try every window", partial(self._start, True), "From no warping to no limit.")
        self.methods = button("Try metrics × linkages", partial(self._start, False))
        self._stop = button("Stop", self._halt, role="link")
        self._chosen = {
            kind: [key for key, each in entries.items() if not each.family][:4]
            for kind, entries in (("metric", METRICS), ("linkage", LINKAGES))
        }
        menus = (
            menu_button("Metrics", partial(self._fill, "metric", METRICS), "The metrics to try."),
            menu_button("Linkages", partial(self._fill, "linkage", LINKAGES), "The linkages to try."),
        )
        header = row(self.windows, self.methods, *menus, self._stop, self.note, margins=(10, 6, 8, 2))
        self.setLayout(column(header, self.canvas, spacing=2))
        self.canvas.chosen.connect(self._adopt)
        self._queue = document.jobs.queue()  # A sweep goes on while other tabs are open.
        self._changes: list[Keywords] = []
        self._trials: list[Trial] = []
        self._basis = ""
        document.opened.connect(self._reset)

    def draw(self, state: State) -> None:
        if state.analysis is None:
            return
        spec = state.analysis.spec
        trials = list(self._trials)
        self.windows.setEnabled("window" in spec.metric_values)
        self._stop.setVisible(len(trials) < len(self._changes) and self._queue.progress is not None)
        if not self._changes:
            self.note.say("")
            self.canvas.display(
                Hint("Would another setting change the result? Try many at once, then click the one to use.")
            )
            return
        self.note.say(
            f"{len(trials)} of {len(self._changes)} tried, {self._basis}. "
            "Silhouettes under different metrics are only roughly comparable."
        )
        scores = np.full((len(self._changes), len(SCORE_TITLES)), np.nan)
        scores[: len(trials)] = np.reshape([trial.scores for trial in trials], (-1, len(SCORE_TITLES)))
        charts: list[Drawing] = []
        for title, values in zip(
            SCORE_TITLES[: 3 if state.analysis.data.classes else 2], scores.T, strict=False
        ):
            if "window" in self._changes[0]:
                charts.append(
                    WindowChart(
                        f"{title}, by window in %", values, trials, str(spec.metric_values.get("window"))
                    )
                )
            else:
                charts.append(
                    self._table(
                        title,
                        values,
                        trials,
                        {"metric": spec.metric, "linkage": spec.linkage},
                    )
                )
        self.canvas.display(side_by_side(*((chart, 1) for chart in charts)))

    def _table(self, title: str, values: Floats, trials: Sequence[Trial], current: Keywords) -> HeatTable:
        metrics = [METRICS[key].label for key in dict.fromkeys(change["metric"] for change in self._changes)]
        linkages = [
            LINKAGES[key].label for key in dict.fromkeys(change["linkage"] for change in self._changes)
        ]
        grid = values.reshape(len(metrics), len(linkages))
        return HeatTable(
            title,
            metrics,
            linkages,
            np.nan_to_num(np.maximum(grid, 0.01)),
            lambda line, place: f"{grid[line, place]:.2f}",
            lambda line, place: trial_hit(
                trials, line * len(linkages) + place, f"{metrics[line]}, {linkages[place]}"
            ),
            divmod(self._changes.index(current), len(linkages)) if current in self._changes else None,
        )

    def _start(self, windows: bool) -> None:
        cut = self.document.state.scored
        shown = self.document.state.shown
        if cut is None or shown is None:
            return
        metrics = [
            key for key in self._chosen["metric"] if not metric_refusal(METRICS[key], cut.analysis.data)
        ]
        self._changes = (
            window_changes()
            if windows
            else method_changes(metrics or [cut.analysis.spec.metric], self._chosen["linkage"])
        )
        self._trials = []
        sampled = cut.analysis.data.series and cut.analysis.tree.n > MOST_SERIES
        self._basis = f"each cut into {cut.k:,}" + (f", on a sample of {MOST_SERIES:,}" if sampled else "")
        self._queue.stream(partial(sweep, cut, shown.spec, self._changes), self._take)
        self.redraw()

    def _take(self, trial: Trial) -> None:
        self._trials.append(trial)
        self.redraw()

    def _adopt(self, changes: Keywords) -> None:
        """At the current number of clusters, as the sweep was."""
        if cut := self.document.state.visible:
            self.document.history.begin_gesture()
            self.document.cutting.cut_at(ByCount(cut.k))
            self.document.clustering.configure(**changes)
            self.document.history.end_gesture()

    def _halt(self) -> None:
        self._queue.cancel()
        self.redraw()

    def _reset(self) -> None:
        self._changes = []
        self._trials = []
        self._halt()

    def _fill(self, kind: str, entries: Mapping[str, Method], menu: QMenu) -> None:
        def toggle(key: str) -> None:
            self._chosen[kind] = [
                each for each in entries if (each in self._chosen[kind]) != (each == key)
            ] or [key]

        for key, entry in entries.items():
            add_action(menu, entry.label, partial(toggle, key), entry.summary, key in self._chosen[kind])
