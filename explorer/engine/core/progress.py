"""Progress, cancelling and threads for one run of work."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from explorer.engine.core.errors import InputError
from explorer.engine.core.text import duration

T = TypeVar("T")
R = TypeVar("R")


class Cancelled(Exception):
    """Raised inside the work once its `Progress` is cancelled."""


class Status(NamedTuple):
    stage: str
    fraction: float
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.stage or 'Working'} {self.fraction:.0%}"
        left = self.seconds_left or 0
        return f"{text}, {duration(left)} left" if left > 0.5 else text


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
        self._name = name
        self._estimate = estimate
        self._began = time.monotonic()
        self._fraction = 0.0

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
        elapsed = time.monotonic() - self._began
        fraction = self._fraction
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
