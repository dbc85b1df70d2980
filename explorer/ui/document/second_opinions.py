"""Keeps the second opinion in step with the clusters on screen."""

from functools import partial

from explorer.engine.core.errors import InputError
from explorer.engine.insight.second_opinion import FlatPartition, second_opinion
from explorer.engine.insight.wording import by_label
from explorer.ui.document.store import Store


class SecondOpinions:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._queue = store.jobs.queue()
        self._asked: tuple[object, ...] = ()
        store.changed.connect(self._follow)

    def _follow(self) -> None:
        state = self._store.state
        display = state.display
        cut = state.scored
        asked = (state.scores, display.second, display.second_values) if display.second else ()
        if asked == self._asked:
            return
        self._asked = asked
        self._queue.cancel()
        if not asked:
            self._take(None)
        elif cut:
            self._queue.run(partial(second_opinion, cut, display), self._take, self._refuse)
            self._store.update(flat_refusal="")

    def _take(self, flat: FlatPartition | None) -> None:
        self._store.update(flat=flat, flat_refusal="")

    def _refuse(self, error: InputError) -> None:
        self._store.update(flat=None, flat_refusal=error.worded(by_label))
