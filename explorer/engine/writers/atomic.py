"""Writing a file whole or not at all."""

import os
import shutil
import socket
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from explorer.engine.core.errors import InputError


def _draft_prefix() -> str:
    """Several computers may write to one folder, and each can judge only its own processes."""
    return f".dendrogram-{zlib.crc32(socket.gethostname().encode()):08x}-"


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of writes that were killed."""
    with suppress(OSError):
        for draft in folder.glob(f"{_draft_prefix()}*.part"):
            process = draft.name.split("-")[2]
            if process.isdecimal() and not psutil.pid_exists(int(process)):
                draft.unlink()


def _take_place(draft: Path, target: Path) -> None:
    """Windows refuses while another program has the target open, and says only "Access is denied"."""
    try:
        draft.replace(target)
    except PermissionError as error:
        remedy = "If it is open in another program, such as Excel, close it there, or choose another name"
        raise PermissionError(error.errno, f"The file cannot be replaced. {remedy}") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is complete and on the disk.

    Write through its methods: a library that writes to its descriptor may not notice a full disk.
    """
    target = Path(os.path.realpath(path))
    draft = target.parent / f"{_draft_prefix()}{os.getpid()}-{uuid.uuid4().hex[:8]}.part"
    remove_abandoned_drafts(target.parent)
    try:
        replaces = target.exists()
        if replaces and not target.is_file():
            raise OSError(0, "It is a folder or a device, not a file")
        if replaces and not os.access(target, os.W_OK):
            raise PermissionError(0, "The file is read-only")
        with draft.open("xb") as file:
            if replaces:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _take_place(draft, target)
    except OSError as error:
        raise InputError(
            f'Could not write "{path}": {error.strerror or error}. Nothing was changed.'
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
