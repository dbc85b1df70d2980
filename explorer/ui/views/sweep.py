"""Would other settings do better? Other groupings, every window, or metrics by linkages. A click adopts one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QMenu, QWidgetAction

from explorer.drawing.base import Hint
from explorer.drawing.groupings import GroupingList
from explorer.drawing.sweep import sweep_charts
from explorer.engine.core.cache import token
from explorer.engine.core.params import WINDOW, Keywords
from explorer.engine.core.registry import Method
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.insight.groupings import usual_spec
from explorer.engine.insight.sweep import (
    MOST_SERIES,
    Trial,
    is_sampled,
    method_changes,
    sweep,
    window_changes,
)
from explorer.engine.metrics import METRICS
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.criteria import SUGGESTED, ByCount
from explorer.engine.model.keywords import revised
from explorer.engine.model.spec import metric_refusal
from explorer.engine.summaries.thumbnails import Thumbnail, thumbnails
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, tip
from explorer.ui.widgets.controls import ShortLabel, button, column, having, holder, menu_button, row
from explorer.ui.widgets.view import View

FIRST_CHOSEN = 4


class Checklist:
    """A button whose menu ticks some methods, by family, and stays open meanwhile."""

    def __init__(self, title: str, methods: Mapping[str, Method]) -> None:
        self._methods = methods
        self._ticked = set([key for key, each in methods.items() if not each.family][:FIRST_CHOSEN])
        self.button = menu_button(title, self._fill, f"The {title.lower()} to try.")

    @property
    def keys(self) -> list[str]:
        return [key for key in self._methods if key in self._ticked]

    def _fill(self, menu: QMenu) -> None:
        menus = {"": menu}
        for key, method in self._methods.items():
            if method.family not in menus:
                menus[method.family] = menu.addMenu(method.family)
            box = having(QCheckBox(method.label), checked=key in self._ticked, toolTip=tip(method.summary))
            box.toggled.connect(partial(self._toggle, key))
            action = QWidgetAction(menus[method.family])
            action.setDefaultWidget(holder(row(box, margins=(8, 3, 12, 3))))
            action.defaultWidget().setFocusProxy(box)
            menus[method.family].addAction(action)

    def _toggle(self, key: str, _: bool) -> None:
        self._ticked ^= {key}


class Sweep(View):
    watches = ("analysis", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "Other groupings")
        self.note = ShortLabel("muted", fill=True)
        self.groupings = button("Groupings", self._show_groupings, "Unlike trees of the same data.")
        self.windows = button("Every window", self._sweep_windows, "From no warping to no limit.")
        self.methods = button("Metrics × linkages", self._sweep_methods, "Try each ticked pair.")
        modes = QButtonGroup(self)
        for mode in (self.groupings, self.windows, self.methods):
            mode.setCheckable(True)
            modes.addButton(mode)
        self.metrics = Checklist("Metrics", METRICS)
        self.linkages = Checklist("Linkages", LINKAGES)
        self._choices = holder(
            row(self.metrics.button, self.linkages.button, button("Try", self._sweep_methods))
        )
        self._stop = button("Stop", self._halt, role="link")
        header = column(
            row(self.groupings, self.windows, self.methods, None, self._stop),
            row(self._choices, self.note),
            margins=(10, 6, 8, 2),
        )
        self.setLayout(column(header, self.canvas, spacing=2))
        self.canvas.chosen.connect(self._adopt)
        self._grouping_queue = self.queue()
        self._sweep_queue = document.jobs.queue()  # A sweep goes on while other pages are open.
        self._thumbnails: list[Thumbnail] = []
        self._changes: list[Keywords] = []
        self._trials: list[Trial] = []
        self._basis = ""
        self.groupings.setChecked(True)
        document.opened.connect(self._show_groupings)

    def draw(self, state: State) -> None:
        if state.analysis is None:
            return
        self.windows.setEnabled(WINDOW.key in state.analysis.spec.metric_values)
        self._choices.setVisible(self.methods.isChecked())
        self._stop.setVisible(
            len(self._trials) < len(self._changes) and self._sweep_queue.progress is not None
        )
        if self.groupings.isChecked():
            self._draw_groupings(state.analysis)
            return
        self.note.say(
            f"{len(self._trials)} of {len(self._changes)} tried, {self._basis}. "
            "Silhouettes under different metrics are only roughly comparable."
        )
        self.canvas.display(sweep_charts(self._changes, list(self._trials), state.analysis))

    def _draw_groupings(self, analysis: Analysis) -> None:
        if self.is_new("groupings", token(analysis.source), usual_spec(analysis.spec)):
            self._thumbnails = []
            self._grouping_queue.stream(partial(thumbnails, analysis), self._take_thumbnails)
        order = " The best match with the known classes is first." if analysis.data.classes else ""
        sample = f" The others are of a sample of {MOST_SERIES:,}." if is_sampled(analysis) else ""
        self.note.say(f"Click a grouping to use it.{order}{sample}")
        self.canvas.display(
            GroupingList(self._thumbnails, analysis.spec)
            if self._thumbnails
            else Hint("Looking for groupings…")
        )

    def _take_thumbnails(self, found: list[Thumbnail]) -> None:
        self._thumbnails = found
        self.redraw()

    def _show_groupings(self) -> None:
        self.groupings.setChecked(True)
        self._changes = []
        self._trials = []
        self._halt()

    def _sweep_windows(self) -> None:
        self._start(window_changes())

    def _sweep_methods(self) -> None:
        if analysis := self.document.state.analysis:
            metrics = [key for key in self.metrics.keys if not metric_refusal(METRICS[key], analysis.data)]
            spec = analysis.spec
            self._start(method_changes(metrics or [spec.metric], self.linkages.keys or [spec.linkage]))
        else:
            self._show_groupings()

    def _start(self, changes: list[Keywords]) -> None:
        cut = self.document.state.scored
        shown = self.document.state.shown
        if cut is None or shown is None:
            self._show_groupings()
            return
        self._changes = changes
        self._trials = []
        sample = f", on a sample of {MOST_SERIES:,}" if is_sampled(cut.analysis) else ""
        self._basis = f"each cut into {cut.k:,}{sample}"
        self._sweep_queue.stream(partial(sweep, cut, shown.spec, changes), self._take_trial)
        self.redraw()

    def _take_trial(self, trial: Trial) -> None:
        self._trials.append(trial)
        self.redraw()

    def _adopt(self, changes: Keywords) -> None:
        """With the cut that was shown: a grouping's recommended one, or the sweep's number of clusters."""
        state = self.document.state
        if state.visible and state.revision:
            cut = SUGGESTED if self.groupings.isChecked() else ByCount(max(state.visible.k, 1))
            spec = replace(revised(state.revision.spec, changes), cut=cut)
            self.document.clustering.revise(replace(state.revision, spec=spec))

    def _halt(self) -> None:
        self._sweep_queue.cancel()
        self.redraw()
