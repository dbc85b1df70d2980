"""The source and the settings: asking for their tree, taking it when it comes, and undo."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import numpy as np

from explorer.engine.core.arrays import NO_ROWS
from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError, TooLargeError
from explorer.engine.core.memory import trying_anyway
from explorer.engine.core.params import Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import duration
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape import completed_reshaping
from explorer.engine.insight.offers import Offer
from explorer.engine.insight.shortcuts import Shortcuts, shortcuts
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.criteria import ByHeight, ByNodes
from explorer.engine.model.keywords import revised
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import completed
from explorer.engine.model.stages import Stages
from explorer.engine.model.succession import Roster
from explorer.engine.model.view import SavedView, Zoom
from explorer.engine.readers import Source
from explorer.engine.summaries.readiness import ready_to_draw
from explorer.ui.document.cutting import Cutting
from explorer.ui.document.history import History
from explorer.ui.document.numbering import Numbering
from explorer.ui.document.store import Store
from explorer.ui.state import Message, Revision, State

LIVE_SECONDS = 0.3
"""Runs this short are allowed to finish while a slider moves on, so that the result follows it."""
CACHE_BYTES = 200_000_000


class Clustering:
    def __init__(self, store: Store, cutting: Cutting) -> None:
        self._store = store
        self._cutting = cutting
        self.queue = store.jobs.queue()
        self.cache = Cache(CACHE_BYTES)
        self._quick = False
        self._afresh = False
        """Whether the next source to arrive begins new work, rather than carrying the old on."""
        self._shortened: WeakSet[Dataset] = WeakSet()
        self._earlier: WeakKeyDictionary[Dataset, Roster] = WeakKeyDictionary()
        """For a source that took another's place, the result that it was compared with."""

    def open(self, revision: Revision, view: SavedView | None = None) -> None:
        """Start afresh on a new source."""
        self._forget()
        self._request(revision, view, afresh=True)

    def adopt(self, cut: Partition) -> None:
        """Start afresh on a result that is `ready_to_draw`, with its extras."""
        self._forget()
        self.queue.cancel()
        analysis = cut.analysis
        display = cut.extras.view.display
        revision = Revision(
            analysis.source,
            cut.spec,
            names=cut.extras.names,
            flipped=display.flipped,
            collapsed=display.collapsed,
            stored=analysis.stored,
        )
        self._store.state = replace(self._store.state, revision=revision, message=None)
        self._arrive(revision, cut, cut.extras.view)

    def carry_on(self, cut: Partition, origin: Source) -> None:
        """Go on to the same analysis of a new source, which is `ready_to_draw`, as one step of undo."""
        store = self._store
        if store.state.revision:
            self.queue.cancel()
            self._afresh = False
            store.history.record(store.state.revision)
            revision = Revision(cut.analysis.source, cut.spec, names=cut.extras.names, origin=origin)
            store.state = replace(store.state, revision=revision)
            self._arrive(revision, cut, cut.extras.view)

    def configure(self, **changes: Any) -> None:
        """Change settings, by the keywords of `explorer.cluster`. None gives a setting back to its default."""
        state = self._store.state
        if state.revision is None:
            return
        try:
            spec = revised(state.revision.spec, changes)
        except InputError as error:
            self._store.report(error)
            return
        if (
            state.cut
            and isinstance(spec.cut, ByHeight | ByNodes)
            and not spec.same_merges(state.revision.spec)
        ):
            spec = replace(spec, cut=state.cut.portable_criterion)
        self.revise(replace(state.revision, spec=spec))

    def revise(self, revision: Revision) -> None:
        """Go on to another revision as one step of undo."""
        now = self._store.state.revision
        if now and revision != now:
            if not revision.has_tree_of(now):
                revision = replace(revision, flipped=(), collapsed=())
            self._store.history.record(now)
            self._request(revision)

    def undo(self) -> None:
        if (now := self._store.state.revision) and self._store.history.past:
            self._request(self._store.history.undo(now))

    def redo(self) -> None:
        if (now := self._store.state.revision) and self._store.history.future:
            self._request(self._store.history.redo(now))

    def cancel(self) -> None:
        """Stop the computation, and put the controls back to the result on screen."""
        store = self._store
        self.queue.cancel()
        if store.state.analysis:
            store.history = store.shown_history.copy()
            store.update(revision=store.state.shown, spec=store.state.analysis.spec, outdated=False)
        else:
            store.update(outdated=False)

    def _forget(self) -> None:
        self._store.history = History()
        self.cache.clear()
        self._store.numbering = Numbering()
        self._afresh = True

    def _request(self, revision: Revision, view: SavedView | None = None, *, afresh: bool = False) -> None:
        state = self._store.state
        reshaping = completed_reshaping(revision.source, revision.spec.reshaping)
        revision = replace(revision, spec=replace(revision.spec, reshaping=reshaping))
        earlier = None if afresh else state.cut

        may_shorten = revision.source not in self._shortened and revision.stored is None

        def compute(progress: Progress) -> tuple[Partition, float] | Shortcuts:
            began = time.monotonic()
            stages = Stages(revision.source, revision.spec, progress, self.cache)
            if may_shorten and (found := shortcuts(stages, progress.threads)):
                return found
            cut = run(
                revision.source,
                revision.spec,
                progress,
                cache=self.cache,
                previous=state.analysis,
                stored=revision.stored,
                clamp_k=True,
            )
            if earlier:
                cut = self._store.numbering.after(earlier, cut)
            return ready_to_draw(cut, progress), time.monotonic() - began

        def arrive(result: tuple[Partition, float] | Shortcuts) -> None:
            if isinstance(result, Shortcuts):
                self._shorten_first(revision, result, view, afresh=afresh)
                return
            cut, seconds = result
            self._quick = seconds < LIVE_SECONDS
            self._arrive(revision, cut, view)

        self._cutting.queue.cancel()
        live = self._quick and self._store.history.in_gesture
        self.queue.run(compute, arrive, partial(self._fail, revision), finish_running=live)
        spec = state.spec
        with suppress(InputError):  # The run will say what is wrong.
            spec = completed(revision.spec.uncut, state.data_of(revision))
        self._store.update(revision=revision, spec=spec, outdated=True, message=None)

    def _shorten_first(
        self, exact: Revision, found: Shortcuts, view: SavedView | None, *, afresh: bool
    ) -> None:
        """Only once for a source, so that the user who asks for the slow run gets it."""
        self._shortened.add(exact.source)
        self._request(
            replace(exact, spec=revised(exact.spec, {"shorten": found.first_length})), view, afresh=afresh
        )
        choices = [Offer(f"Exact ({duration(found.seconds)})", "", {}), *found.others]
        actions = tuple(
            (offer.action, partial(self.configure, **{"shorten": None, **offer.keywords}))
            for offer in choices
        )
        text = f"For a quick first result, the series are shortened to {found.first_length:,} points."
        self._store.update(message=Message(text, actions=actions))

    def _fail(self, revision: Revision, error: InputError) -> None:
        self.cancel()
        if not isinstance(error, TooLargeError):
            self._store.report(error)
            return
        shown = self._store.state.shown
        resume = self.revise if shown and shown.source is revision.source else self.open
        ways: dict[str, Keywords] = {f"Cluster a sample of {error.sample:,}": {"sample": error.sample}}
        if error.profile:
            ways[f"Use each series' mean {error.profile}"] = {"profile": error.profile}
        actions: tuple[tuple[str, Callable[[], object]], ...] = tuple(
            (text, partial(resume, replace(revision, spec=revised(revision.spec, changes))))
            for text, changes in ways.items()
        )

        def try_anyway() -> None:
            trying_anyway.set()
            resume(revision)

        if not trying_anyway.is_set():
            actions += (("Try anyway", try_anyway),)
        self._store.update(message=Message(error.reason, error=True, actions=actions))

    def _arrive(self, revision: Revision, cut: Partition, view: SavedView | None) -> None:
        store = self._store
        old = store.state
        wanted = old.revision or revision
        latest = wanted.has_tree_of(revision)
        same_data = old.analysis is not None and old.analysis.data is cut.analysis.data
        pinned = old.extras.pinned if same_data and view is None else cut.extras.pinned
        if cut.extras.earlier:
            self._earlier[revision.source] = cut.extras.earlier
        earlier = self._earlier.get(revision.source)
        cut = cut.with_extras(names=wanted.names, pinned=pinned, earlier=earlier, view=SavedView())
        self._cutting.cancel()
        store.shown_history = store.history.copy()
        shown = replace(wanted, spec=revision.spec) if latest else revision
        store.update(
            **_view_after(old, shown, cut.analysis, view),
            spec=cut.analysis.spec if latest else old.spec,
            shown=shown,
            outdated=not latest,
            cut=cut,
            scores=cut.scores,
            playback=None,
            verdict=old.verdict if cut.analysis is old.analysis else None,
        )
        if self._afresh and (old.analysis is None or old.analysis.source is not revision.source):
            self._afresh = False
            if view is None:
                store.restyle(figure=store.state.display.figure.wordless)
            store.opened.emit()
        if (
            latest and wanted.spec.cut != revision.spec.cut
        ):  # The cut was moved while the tree was on its way.
            self._request(wanted)


def _view_after(old: State, shown: Revision, analysis: Analysis, view: SavedView | None) -> dict[str, Any]:
    """The parts of the state that change when `analysis` arrives, with a `view` of its own or without."""
    if view:
        selection = np.array(view.selection, np.int64)
        return vars(view) | {"selection": selection, "hover": NO_ROWS, "flat": None}
    display = replace(old.display, flipped=shown.flipped, collapsed=shown.collapsed)
    if analysis is old.analysis:
        return {"display": display}
    changes: dict[str, Any] = {"zoom": Zoom(), "hover": NO_ROWS, "flat": None, "display": display}
    if old.analysis and old.analysis.data is analysis.data:
        return changes | {"selection": np.intersect1d(old.selection, analysis.prepared.rows)}
    display = replace(display, channel=0, strips=None, classes=None, second="")
    return changes | {"selection": NO_ROWS, "display": display}
