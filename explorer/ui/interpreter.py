"""How the interpreter is run beside a window. A garbage collection on a worker could destroy a widget there."""

import gc
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from threadpoolctl import threadpool_limits

from explorer.engine.core.sharing import shared

SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
"""Windows counts in milliseconds, and would spin on less."""
BLAS_THREADS = "OPENBLAS_NUM_THREADS"
LULL_TICKS = 20
LULL_CPU_SECONDS = 0.05
"""With less work than this in so many ticks, neither the user nor a worker is doing anything."""


@contextmanager
@shared
def quick_handover() -> Iterator[None]:
    """While any worker runs, threads hand the GIL over quickly, so that the window stays live."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    yield
    sys.setswitchinterval(usual)


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    """Code on this thread runs as usual, while a collection that starts on another finds nothing to free."""
    own = threading.get_ident()

    def hide_objects(phase: str, _: object) -> None:
        if threading.get_ident() == own:
            return
        if phase == "start":
            gc.freeze()
        else:
            gc.unfreeze()

    gc.callbacks.append(hide_objects)
    try:
        yield
    finally:
        gc.collect()
        gc.callbacks.remove(hide_objects)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """Its spinning threads would compete with ours. SciPy's own BLAS is loaded later, and then reads the variable."""
    before = os.environ.get(BLAS_THREADS)
    os.environ[BLAS_THREADS] = "1"
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        del os.environ[BLAS_THREADS]
        if before is not None:
            os.environ[BLAS_THREADS] = before


@contextmanager
def owned_by_the_window() -> Iterator[None]:
    """For while no caller's code runs: garbage is collected between events, and BLAS keeps to one thread."""
    collecting = gc.isenabled()
    gc.disable()
    timer = QTimer()
    collector = _Collector()
    timer.timeout.connect(collector.tick)
    timer.start(100)
    try:
        with _one_blas_thread():
            yield
    finally:
        timer.stop()
        if collecting:
            gc.enable()


class _Collector:
    """A full collection can take a third of a second once the compiler has run, so it waits for a lull."""

    def __init__(self) -> None:
        self._cpu_seconds = deque([time.process_time()], LULL_TICKS)

    def tick(self) -> None:
        self._cpu_seconds.append(time.process_time())
        lull = self._cpu_seconds[-1] - self._cpu_seconds[0] < LULL_CPU_SECONDS
        young, middle, old = gc.get_count()
        if young > 2000:
            gc.collect(1 if middle > 1 else 0)
        elif old > 10 and lull:
            gc.collect()
