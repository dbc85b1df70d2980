"""Refusing a job before it asks for memory that the machine does not have."""

import threading

import psutil

from explorer.engine.core.errors import InputError

trying_anyway = threading.Event()
"""Set at the user's word. A system can free more than it reports, by compressing memory or moving it to disk."""


def memory_refusal(size: float, job: str) -> str:
    """Why `job` cannot have `size` bytes, or nothing if it can."""
    if trying_anyway.is_set():
        limit = psutil.virtual_memory().total + psutil.swap_memory().total
        room = f"this computer has {limit / 1e9:,.1f} GB in all"
    else:
        limit = psutil.virtual_memory().available
        room = f"{limit / 1e9:,.1f} GB is free"
    return "" if size <= limit else f"{job} needs {size / 1e9:,.1f} GB of memory, and {room}."


def require_memory(size: float, job: str, advice: str = "") -> None:
    if refusal := memory_refusal(size, job):
        raise InputError(f"{refusal} {advice}".strip())
