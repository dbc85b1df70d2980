"""Reading and writing files in the background."""

from collections.abc import Callable
from typing import TypeVar

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.ui.document.store import Store
from explorer.ui.jobs import Failed, JobQueue

T = TypeVar("T")


class Transfers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reading = store.jobs.queue()
        self._writes: list[JobQueue] = []

    @property
    def progress(self) -> Progress | None:
        return next((queue.progress for queue in (*self._writes, self._reading) if queue.progress), None)

    @property
    def writing(self) -> bool:
        return any(queue.running for queue in self._writes)

    def read(
        self, work: Callable[[Progress], T], done: Callable[[T], None], failed: Failed | None = None
    ) -> None:
        """What is on screen, and any computation, is left alone until it succeeds."""
        self._reading.run(work, done, failed)
        self._store.update(message=None)

    def write(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        """No later request takes its place, and the user hears how it ended, even after Cancel."""

        def finish(progress: Progress) -> T:
            try:
                return work(progress)
            except Cancelled:
                raise InputError("Saving was cancelled. Nothing was written or changed.") from None

        queue = self._store.jobs.queue()
        self._writes = [*(each for each in self._writes if each.running), queue]
        queue.run(finish, done)

    def cancel(self) -> None:
        self._reading.cancel()
        for queue in self._writes:
            if progress := queue.progress:
                progress.cancel()
