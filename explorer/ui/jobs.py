"""The one bridge to worker threads."""

import traceback
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from explorer.drawing.precedence import give_way
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Cancelled, Progress
from explorer.ui.interpreter import quick_handover

T = TypeVar("T")
Failed = Callable[[InputError], None]
AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1
"""Qt's requests to paint have a low priority."""


@dataclass
class _Job:
    work: Callable[[Progress], Iterable[Any]]
    done: Callable[[Any], None]
    failed: Failed
    progress: Progress = field(default_factory=Progress)
    wanted: bool = True
    over: bool = False


class Jobs(QObject):
    failed = Signal(object)
    """An `InputError` from a job that named no handler of its own."""
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(16, "explorer")
        self._active: set[JobQueue] = set()
        self._due: deque[Callable[[], None]] = deque()
        self.closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def queue(self) -> "JobQueue":
        return JobQueue(self)

    @property
    def busy(self) -> bool:
        return bool(self._active)

    def close(self) -> None:
        """Cancel everything, and wait for the workers."""
        self.closed = True
        for queue in self._active:
            queue.cancel()
        self._pool.shutdown()
        self._active.clear()
        self._due.clear()

    def _start(self, work: Callable[[], None]) -> None:
        """Once the change that asked for it is painted, since work would compete with that for the GIL."""
        self._due.append(work)
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), AFTER_PAINTING)

    def customEvent(self, event: QEvent) -> None:
        if self._due:
            self._pool.submit(self._due.popleft())

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self.closed:
            call()


class JobQueue:
    """Runs one job at a time, and the latest request wins. Callbacks arrive on the GUI thread.

    Work must capture its inputs when it is requested, and touch no widget.
    """

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._running: _Job | None = None
        self._next: _Job | None = None

    @property
    def running(self) -> bool:
        return self._running is not None

    @property
    def progress(self) -> Progress | None:
        """Of the job whose result is awaited, if there is one."""
        job = self._next or self._running
        return job.progress if job and job.wanted and not job.over else None

    def run(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Failed | None = None,
        *,
        finish_running: bool = False,
    ) -> None:
        """With `finish_running`, a running job may finish and deliver first, so that a drag sees results on its way."""
        self.stream(lambda progress: [work(progress)], done, failed, finish_running=finish_running)

    def stream(
        self,
        work: Callable[[Progress], Iterable[T]],
        each: Callable[[T], None],
        failed: Failed | None = None,
        *,
        finish_running: bool = False,
    ) -> None:
        """Deliver results one by one as `work` yields them."""
        if not finish_running:
            self.cancel()
        self._next = _Job(work, each, failed or self._jobs.failed.emit)
        if self._running is None:
            self._advance()

    def cancel(self) -> None:
        self._next = None
        if self._running:
            self._running.wanted = False
            self._running.progress.cancel()

    def _advance(self) -> None:
        self._running = self._next
        self._next = None
        if self._running and not self._jobs.closed:
            self._jobs._active.add(self)
            self._jobs._start(partial(self._work, self._running))
        else:
            self._jobs._active.discard(self)

    def _work(self, job: _Job) -> None:
        def post(callback: Callable[[Any], None], value: object) -> None:
            self._jobs._posted.emit(lambda: callback(value) if job.wanted else None)

        give_way()
        try:
            with quick_handover():
                for result in job.work(job.progress):
                    post(job.done, result)
        except Exception as error:
            job.over = True
            traceback.clear_frames(
                error.__traceback__
            )  # Or a half-filled matrix would wait for the collector.
            if not isinstance(error, Cancelled):
                post(partial(_fail, job), error)
        finally:
            job.over = True
            self._jobs._posted.emit(partial(JobQueue._advance, self))


def _fail(job: _Job, error: Exception) -> None:
    """Handlers get only errors that the user can act on. Any other is a fault of the program, and is raised."""
    if isinstance(error, InputError):
        job.failed(error)
    elif isinstance(error, MemoryError):
        job.failed(InputError("The computer ran out of memory. Close other programs, or cluster a sample."))
    else:
        job.failed(InputError("Something went wrong inside the program."))
        raise error
