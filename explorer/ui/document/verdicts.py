"""Asks once for each tree whether there are groups, whatever the cut does."""

from explorer.engine.validity.verdict import Verdict
from explorer.ui.document.store import Store


class Verdicts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue = store.jobs.queue()
        self._asked: tuple[object, ...] = ()
        store.changed.connect(self._follow)

    def _follow(self) -> None:
        state = self._store.state
        if (asked := (state.analysis, state.outdated)) == self._asked:
            return
        self._asked = asked
        if state.analysis is None or state.outdated:  # The tree that is on its way needs the processor more.
            self._queue.cancel()
        elif state.verdict is None:
            self._queue.run(state.analysis.verdict, self._take)

    def _take(self, verdict: Verdict) -> None:
        self._store.update(verdict=verdict)
