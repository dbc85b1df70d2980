"""Refusing a job before it asks for memory that the machine does not have."""

import psutil

from explorer.engine.core.errors import InputError


def memory_refusal(size: float, job: str) -> str:
    """Why `job` cannot have `size` bytes, or nothing if it can."""
    free = psutil.virtual_memory().available
    if size <= free:
        return ""
    return f"{job} needs {size / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free."


def require_memory(size: float, job: str, advice: str = "") -> None:
    if refusal := memory_refusal(size, job):
        raise InputError(f"{refusal} {advice}".strip())
