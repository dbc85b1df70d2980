"""Settings of the whole process, which threads want at overlapping times."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps


def shared(setting: Callable[[], Iterator[None]]) -> Callable[[], Iterator[None]]:
    """Goes under `contextmanager`. The first user enters and the last leaves, so none undoes it under another."""
    lock = threading.Lock()
    entered = ExitStack()
    users = 0

    @wraps(setting)
    def use() -> Iterator[None]:
        nonlocal users
        with lock:
            if not users:
                entered.enter_context(contextmanager(setting)())
            users += 1
        try:
            yield
        finally:
            with lock:
                users -= 1
                if not users:
                    entered.close()

    return use
