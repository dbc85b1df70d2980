"""The current cut: moving it, naming and pinning it, and playing the tree back over it."""

from dataclasses import replace
from typing import Any

from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Extras, Partition
from explorer.engine.model.criteria import ByCount, ByRule, Criterion, Dynamic
from explorer.engine.summaries.readiness import ready_to_draw
from explorer.engine.validity.silhouette import Scores
from explorer.ui.document.store import Store
from explorer.ui.state import Revision


class Cutting:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.queue = store.jobs.queue()
        """For cuts that take a while to find."""
        self._scoring = store.jobs.queue()

    def hold(self) -> None:
        """Until `release`, all moves are one step of undo."""
        self._store.history.begin_gesture()
        self._store.update(held=True)

    def release(self) -> None:
        self._store.history.end_gesture()
        self._store.update(held=False)

    def cut_at(self, criterion: Criterion) -> None:
        """Small clusters stay set aside, except to and from a dynamic cut, which has its own least size."""
        if cut := self._store.state.cut:
            if not isinstance(criterion, Dynamic) and not isinstance(cut.criterion, Dynamic):
                criterion = replace(criterion, min_size=max(criterion.min_size, cut.criterion.min_size))
            self._find(criterion)

    def set_aside(self, min_size: int) -> None:
        if cut := self._store.state.cut:
            self._find(replace(cut.criterion, min_size=min_size))

    def step(self, steps: int) -> None:
        """Cut into more clusters or fewer, passing over counts that would split ties merged at once."""
        if cut := self._store.state.visible:
            tree = cut.analysis.tree
            now = cut.branch_count
            wishes = range(now + steps, tree.n + 1) if steps > 0 else range(now + steps, 0, -1)
            self.cut_at(ByCount(next((k for k in map(tree.attainable, wishes) if k != now), max(now, 1))))

    def play_to(self, k: int) -> None:
        """Show the tree as built up to `k` clusters. That is no work of the user's, and no step of undo."""
        state = self._store.state
        if state.cut and state.visible:
            self.queue.cancel()
            playback = state.cut.analysis.partition(ByCount(k), Progress())
            self._publish(state.cut, playback.following(state.visible))

    def end_playback(self) -> None:
        state = self._store.state
        if state.cut and state.playback:
            self._publish(state.cut)

    def rename(self, cut: Partition, label: int, text: str) -> None:
        """Name a cluster of `cut`, which may have given way to another while the name was typed."""
        names = cut.grouping.renamed(self._store.state.extras.names, label, text.strip())
        self._store.amend(lambda revision: replace(revision, names=names))
        self._change_extras(names=names)

    def pin(self, cut: Partition | None) -> None:
        """A k that a rule chose is fixed from here on, so that the next change is the only one."""
        state = self._store.state
        if cut and state.cut and state.shown and isinstance(state.shown.spec.cut, ByRule):
            self._take(state.cut)
        self._change_extras(pinned=cut and replace(cut, extras=Extras(palette=cut.extras.palette)))

    def cancel(self) -> None:
        """For when another tree arrives."""
        self.queue.cancel()
        self._scoring.cancel()

    def _find(self, criterion: Criterion) -> None:
        earlier = self._store.state.cut
        assert earlier is not None

        def find(progress: Progress) -> Partition:
            cut = earlier.analysis.partition(criterion, progress, clamp_k=True)
            return self._store.numbering.after(earlier, cut)

        if isinstance(criterion, Dynamic | ByRule):
            self.queue.run(lambda progress: ready_to_draw(find(progress), progress), self._take)
        else:
            self.queue.cancel()
            self._take(find(Progress()))

    def _take(self, cut: Partition) -> None:
        state = self._store.state
        assert state.shown is not None and state.visible is not None
        shown_spec = state.shown.spec

        def recut(revision: Revision) -> Revision:
            criterion = cut.criterion if revision.spec.same_merges(shown_spec) else cut.portable_criterion
            return replace(revision, spec=replace(revision.spec, cut=criterion))

        self._store.amend(recut)
        palette = cut.extras.palette
        cut = cut.following(state.visible)
        self._publish(cut if palette == cut.extras.palette else cut.with_extras(palette=palette))

    def _change_extras(self, **changes: Any) -> None:
        state = self._store.state
        if state.cut:
            cut = state.cut.with_extras(**changes)
            self._publish(cut, state.playback and replace(state.playback, extras=cut.extras))

    def _publish(self, cut: Partition, playback: Partition | None = None) -> None:
        visible = playback or cut
        if quick := visible.scores_are_quick:
            self._scoring.cancel()
        else:
            self._scoring.run(visible.score, self._take_scores)
        self._store.update(cut=cut, playback=playback, scores=visible.scores if quick else None)

    def _take_scores(self, scores: Scores) -> None:
        self._store.update(scores=scores)
