"""Writing a file whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from explorer.engine.core.errors import InputError


def protect(path: Path, inputs: Sequence[str]) -> None:
    """Refuse a path that is one of the input files, or a file in an input folder."""
    sources = [source for source in map(Path, inputs) if source.exists()]
    if path.exists() and any(path.samefile(each) or path.resolve().parent.samefile(each) for each in sources):
        raise InputError(
            f'"{path.name}" is an input of this analysis, so it is not overwritten. Choose another name.'
        )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` only once it is complete and on the disk."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "The file is read-only")
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f'Could not write "{path}": {error.strerror or error}. Nothing was changed.'
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
