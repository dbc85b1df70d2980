"""How the interpreter is run while a window is open. Scripts get it back as it was."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from threadpoolctl import threadpool_limits


@contextmanager
def shared_with_workers() -> Iterator[None]:
    """Workers hand the GIL over quickly, and garbage is collected only on the GUI thread.

    A collection on a worker could destroy a widget there, which crashes Qt.
    """
    collecting, interval, timer = gc.isenabled(), sys.getswitchinterval(), QTimer()
    gc.disable()
    sys.setswitchinterval(0.0001)
    timer.timeout.connect(_collect)
    timer.start(100)
    try:
        with threadpool_limits(1, "blas"):  # Its spinning threads would compete with ours.
            yield
    finally:
        timer.stop()
        sys.setswitchinterval(interval)
        if collecting:
            gc.collect()
            gc.enable()


def _collect() -> None:
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 40 else 1 if middle > 1 else 0)
