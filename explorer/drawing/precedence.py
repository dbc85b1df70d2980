"""Python runs one thread at a time, so workers stand aside while the tree answers the pointer."""

import threading

PRECEDENCE = threading.RLock()
"""Held by the GUI thread for as long as it must not be slowed."""


def give_way() -> None:
    """For a worker to call often, and while it holds no lock."""
    with PRECEDENCE:
        pass
