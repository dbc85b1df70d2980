"""The one owner of state. Views call its methods to say what the user wants, and draw what it publishes."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.partition import Cut, Partition, Recipe
from explorer.engine.model.pipeline import Pipeline, Stored, TooLargeError
from explorer.engine.model.spec import SUGGESTED_SAMPLE, resolve, revised
from explorer.ui.history import History
from explorer.ui.jobs import Failed, JobQueue, Jobs
from explorer.ui.state import NOTHING, Message, State, Work, Zoom

T = TypeVar("T")

LIVE_SECONDS = 0.3
"""Runs this short are allowed to finish while a slider moves on, so that the result follows it."""


class Document(QObject):
    changed = Signal()
    opened = Signal()
    """New data is on show."""

    def __init__(self) -> None:
        super().__init__()
        self.state = State()
        self.jobs = Jobs()
        self.jobs.failed.connect(self.report)
        self.pipeline = Pipeline()
        self.history: History[Work] = History()
        self.queue = self.jobs.queue()
        """Clustering."""
        self._reading = self.jobs.queue()
        self._errands: list[JobQueue] = []
        self.shown: Work | None = None
        """The work whose result is on screen."""
        self._cutting, self._scoring = self.jobs.queue(), self.jobs.queue()
        self._settled_history = self.history.copy()
        self._quick = False

    def update(self, **changes: Any) -> None:
        """Publish a new state. Views use this only for what undo does not cover."""
        self.state = replace(self.state, **changes)
        self.changed.emit()

    @property
    def progress(self) -> Progress | None:
        """Of the work that the user is waiting for."""
        queues = *self._errands, self._reading, self.queue, self._cutting
        return next((queue.progress for queue in queues if queue.progress), None)

    @property
    def writing(self) -> bool:
        return any(queue.progress for queue in self._errands)

    def read(
        self, work: Callable[[Progress], T], done: Callable[[T], None], failed: Failed | None = None
    ) -> None:
        """Read a file. What is on screen, and any computation, is left alone until that succeeds."""
        self._reading.run(work, done, failed)
        self.update(message=None)

    def errand(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """Write a file. No later request takes its place."""
        self._errands = [*(queue for queue in self._errands if queue.progress), self.jobs.queue()]
        self._errands[-1].run(work, done)

    def toggle_tab(self, key: str) -> None:
        self.update(tab="" if self.state.tab == key else key)

    def restyle(self, **changes: Any) -> None:
        self.update(display=replace(self.state.display, **changes))

    # The data and the settings

    def open(self, work: Work, stored: Stored | None = None, **view: Any) -> None:
        """Start afresh on new data. `view` holds parts of the state to restore with it."""
        self.history = History()
        self._pursue(work, stored, view)

    def adopt(self, cut: Partition) -> None:
        """Show a result that is already computed."""
        work = Work(cut.analysis.data, cut.analysis.settings.keywords, cut.recipe)
        self.state = replace(self.state, work=work, settings=cut.analysis.settings)
        self._arrive(work, _ready(cut, Progress()), {})

    def configure(self, **changes: Any) -> None:
        """Change settings, by the keywords of `explorer.cluster`. None gives a setting back to its default."""
        work = self.state.work
        if work is None:
            return
        recipe = work.recipe if set(changes) == {"leaf_order"} else self._portable(work.recipe)
        self.revise(replace(work, options=revised(work.data, work.options, changes), recipe=recipe))

    def revise(self, work: Work) -> None:
        """Go on to other work as one step of undo."""
        if self.state.work and work != self.state.work:
            self.history.record(self.state.work)
            self._pursue(work)

    def cancel(self) -> None:
        """Stop the computation, and put the controls back to the result on screen."""
        for queue in (*self._errands, self._reading, self._cutting):
            queue.cancel()
        self._go_back()

    def _go_back(self) -> None:
        self.queue.cancel()
        if self.shown and self.state.analysis:
            self.history = self._settled_history.copy()
            self.update(work=self.shown, settings=self.state.analysis.settings, outdated=False)
        else:
            self.update(outdated=False)

    def undo(self) -> None:
        if self.state.work and self.history.past:
            self._pursue(self.history.undo(self.state.work))

    def redo(self) -> None:
        if self.state.work and self.history.future:
            self._pursue(self.history.redo(self.state.work))

    def _pursue(self, work: Work, stored: Stored | None = None, view: dict[str, Any] | None = None) -> None:
        def fail(error: Exception) -> None:
            self._go_back()
            if isinstance(error, TooLargeError):
                sampled = replace(work, options={**work.options, "sample": SUGGESTED_SAMPLE})
                offer = f"Cluster a sample of {SUGGESTED_SAMPLE:,}", lambda: self._resume(sampled)
                self.update(message=Message(error.reason, True, (offer,)))
            else:
                self.report(error)

        try:
            settings = resolve(work.data, work.options)
        except InputError as error:
            fail(error)
            return
        previous, pipeline = self.state.analysis, self.pipeline
        current = previous and previous.data is work.data and previous.settings == settings

        def compute(progress: Progress) -> tuple[Partition, float]:
            began = time.monotonic()
            analysis = (
                previous
                if previous and current
                else pipeline.run(work.data, settings, progress, previous, stored)
            )
            analysis.summed(progress)
            return _ready(_cut(analysis, work.recipe, progress), progress), time.monotonic() - began

        def arrive(result: tuple[Partition, float]) -> None:
            self._quick = result[1] < LIVE_SECONDS
            self._arrive(work, result[0], view or {})

        self._cutting.cancel()
        self.queue.run(compute, arrive, fail, finish_running=self._quick and self.history.in_gesture)
        self.update(work=work, settings=settings, outdated=True, message=None)

    def _resume(self, work: Work) -> None:
        (self.revise if self.shown and self.shown.data is work.data else self.open)(work)

    def _arrive(self, work: Work, cut: Partition, view: dict[str, Any]) -> None:
        old, wanted = self.state, self.state.work or work
        changes: dict[str, Any] = {}
        if cut.analysis is not old.analysis:
            changes = {"zoom": Zoom(), "opinion": None, "hover": NOTHING}
            changes["selection"] = np.intersect1d(old.selection, cut.analysis.prepared.rows)
        fresh = old.analysis is None or old.analysis.data is not work.data
        if fresh:
            display = replace(old.display, channel=0, strips=None, classes=None, second="")
            changes |= {"selection": NOTHING, "pinned": None, "display": display}
        latest = wanted.data is work.data and wanted.options is work.options
        self.shown = wanted if latest else work
        self._settled_history = self.history.copy()
        self._scoring.cancel()
        self._cutting.cancel()
        result = {"analysis": cut.analysis, "cut": cut, "scored": cut, "names": wanted.names}
        self.update(**(changes | view), **result, outdated=not latest, growing=False, own_cut=None)
        if latest and wanted.recipe is not work.recipe:  # The cut was moved while the tree was on its way.
            self._show_cut(_cut(cut.analysis, wanted.recipe, Progress()))
        if fresh:
            self.opened.emit()

    # The cut

    def cut_at(self, **recipe: Any) -> None:
        """Move the cut, by the keywords of `Analysis.cut`. Outliers stay set aside unless told otherwise."""
        analysis, cut = self.state.analysis, self.state.own_cut or self.state.cut
        if analysis is None or cut is None:
            return
        if "dynamic" not in recipe and "dynamic" not in cut.recipe:
            recipe.setdefault("min_size", cut.recipe.get("min_size", 1))
        if "dynamic" in recipe or isinstance(recipe.get("k"), str):
            self._cutting.run(
                lambda progress: _ready(_cut(analysis, recipe, progress), progress), self._take_cut
            )
        else:
            self._cutting.cancel()
            self._take_cut(_cut(analysis, recipe, Progress()))

    def step_cut(self, steps: int) -> None:
        """Cut into more clusters or fewer, passing over counts that would split ties merged at once."""
        if cut := self.state.cut:
            tree, now = cut.analysis.tree, len(cut.branches) if isinstance(cut, Cut) else cut.k
            wishes = range(now + steps, tree.n + 1 if steps > 0 else 0, 1 if steps > 0 else -1)
            self.cut_at(k=next((k for k in map(tree.attainable, wishes) if k != now), now))

    def play_to(self, k: int) -> None:
        """Show the tree as built up to `k` clusters. That is no work of the user's, and no step of undo."""
        if cut := self.state.cut:
            self._cutting.cancel()
            self.state = replace(self.state, growing=True, own_cut=self.state.own_cut or cut)
            self._show_cut(cut.analysis.cut(k))

    def end_playback(self) -> None:
        if cut := self.state.own_cut:
            self.state = replace(self.state, growing=False, own_cut=None)
            self._show_cut(cut)

    def rename(self, key: int, name: str) -> None:
        names = {each: text for each, text in {**self.state.names, key: name.strip()}.items() if text}
        self._edit(lambda work: replace(work, names=names))
        self.update(names=names)

    def _take_cut(self, cut: Partition) -> None:
        def recut(work: Work) -> Work:
            on_show = self.shown is not None and work.options is self.shown.options
            return replace(work, recipe=cut.recipe if on_show else {"k": max(cut.k, 1)})

        self._edit(recut)
        self.state = replace(self.state, growing=False, own_cut=None)
        self._show_cut(cut)

    def _edit(self, change: Callable[[Work], Work]) -> None:
        """Change the work in a way that needs no new tree."""
        work = self.state.work
        if work is None or self.shown is None:
            return
        if work.data is self.shown.data and (changed := change(work)) != work:
            self.history.record(work)
            self.state = replace(self.state, work=changed)
        self.shown = change(self.shown)
        if not self.state.outdated:
            self._settled_history = self.history.copy()

    def _show_cut(self, cut: Partition) -> None:
        before = self.state.cut
        if before and np.array_equal(before.leaf_labels, cut.leaf_labels) and type(before) is type(cut):
            self.update(cut=cut)
        elif cut.scores_at_hand:
            self._scoring.cancel()
            self.update(cut=cut, scored=cut)
        else:
            self._scoring.run(cut.score, lambda _: self.update(scored=cut), finish_running=True)
            self.update(cut=cut)

    def _portable(self, recipe: Recipe) -> Recipe:
        """The same wish for another tree, where heights and nodes mean nothing."""
        if (cut := self.state.own_cut or self.state.cut) and ("height" in recipe or "nodes" in recipe):
            return {"k": max(cut.k, 1), "min_size": recipe.get("min_size", 1)}
        return recipe

    # The selection

    def select(self, rows: Ints, toggle: bool = False) -> None:
        if toggle:
            selected = self.state.selection
            rows = (np.setdiff1d if np.isin(rows, selected).all() else np.union1d)(selected, rows)
        self.update(selection=np.sort(rows))

    def point_at(self, rows: Ints) -> None:
        if not np.array_equal(rows, self.state.hover):
            self.update(hover=rows)

    def reveal(self, rows: Ints) -> None:
        """Zoom the tree to where the series are, close enough for names if they are few."""
        analysis = self.state.analysis
        if analysis and len(leaves := analysis.leaves_of(rows)):
            places, n = analysis.tree.starts[leaves], analysis.tree.n
            height = min(max(1.1 * (np.ptp(places) + 1), 16) / n, 1.0)
            self.update(
                zoom=Zoom.at(
                    0.0, float((places.min() + places.max() + 1) / 2 / n - height / 2), 1.0, float(height)
                )
            )

    def leave_out_selection(self) -> None:
        if self.state.settings and (names := self._selected_names()):
            self.configure(exclude=(*self.state.settings.preparation.exclude, *names))

    def focus_on_selection(self) -> None:
        if (work := self.state.work) and (names := self._selected_names()):
            self.revise(replace(work, options={**work.options, "only": tuple(names)}, recipe={}))

    def _selected_names(self) -> list[str]:
        analysis, work = self.state.analysis, self.state.work
        if analysis is None or work is None or work.data is not analysis.data:
            return []
        return [analysis.data.names[row] for row in self.state.selection.tolist()]

    # Messages

    def report(self, error: Exception) -> None:
        """Show an error that the user can act on. Any other is a fault of the program, and is raised."""
        if isinstance(error, MemoryError):
            error = InputError("The computer ran out of memory. Close other programs, or cluster a sample.")
        if not isinstance(error, InputError):
            raise error
        self.update(message=Message(str(error), error=True))


def _cut(analysis: Analysis, recipe: Recipe, progress: Progress) -> Partition:
    if isinstance(k := recipe.get("k"), int):
        recipe = {**recipe, "k": max(1, min(k, analysis.tree.n))}
    return analysis.cut(**recipe, progress=progress)


def _ready(cut: Partition, progress: Progress) -> Partition:
    """The cut, with everything worked out that drawing would otherwise have to wait for."""
    cut.score(progress)
    _ = cut.colours, cut.keys, cut.analysis.layout, cut.analysis.longest_names
    _ = cut.analysis.small and cut.analysis.silhouette_curve
    return cut
