"""Progress, cancelling and threads for one run of work."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import psutil

from explorer.engine.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")


class Cancelled(Exception):
    """Raised inside the work once its `Progress` is cancelled."""


class Status(NamedTuple):
    stage: str
    fraction: float
    seconds_left: float | None

    def __str__(self) -> str:
        left = self.seconds_left or 0
        time = (
            f"{left:.0f} s"
            if left < 90
            else f"{left / 60:.0f} min"
            if left < 5400
            else f"{left / 3600:,.1f} hours"
        )
        return f"{self.stage or 'Working'} {self.fraction:.0%}" + (f", {time} left" if left > 0.5 else "")


class Progress:
    """Work writes to it; any thread may read `status` or call `cancel`.

    Work calls `update` or `check` at least every 50 ms or so: a running kernel cannot be interrupted.
    """

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"The number of threads must be at least 1, not {threads}.")
        self.threads = threads or _usable_cores()
        self._cancelled = threading.Event()
        self.stage("")

    def stage(self, name: str, estimate: float | None = None) -> None:
        """Begin a stage. `estimate`, in seconds, is shown until the stage's own pace is known."""
        self.check()
        self._name, self._estimate = name, estimate
        self._began, self._fraction = time.monotonic(), 0.0

    def update(self, fraction: float) -> None:
        self._fraction = fraction
        self.check()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self._cancelled.set()

    def quiet(self, threads: int | None = None) -> "Progress":
        """For work inside a stage: cancelled together with this one, but its stages are not shown."""
        inner = Progress(threads or self.threads)
        inner._cancelled = self._cancelled
        return inner

    @property
    def status(self) -> Status:
        elapsed, fraction = time.monotonic() - self._began, self._fraction
        paced = fraction > 0 and elapsed > 0.5
        return Status(self._name, fraction, elapsed * (1 - fraction) / fraction if paced else self._estimate)

    def map(self, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """`work` on each item, on all threads, as the whole of the current stage."""
        results: dict[int, R] = {}
        waiting = iter(range(len(items)))
        failed = threading.Event()

        def drain() -> None:
            try:
                for index in waiting:
                    if failed.is_set():
                        return
                    self.check()
                    results[index] = work(items[index])
                    self._fraction = len(results) / len(items)
            except BaseException:
                failed.set()
                raise

        with ThreadPoolExecutor(self.threads) as pool:
            others = [pool.submit(drain) for _ in range(min(self.threads, len(items)) - 1)]
            drain()
        for other in others:
            other.result()
        return [results[index] for index in range(len(items))]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def require_memory(size: float, job: str, advice: str) -> None:
    """Refuse `job` before it allocates `size` bytes that the machine does not have."""
    free = psutil.virtual_memory().available
    if size > free:
        raise InputError(
            f"{job} needs {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. {advice}"
        )
