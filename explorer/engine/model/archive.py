"""The container of a project: JSON and arrays in a zip. Nothing in it is pickled."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.params import Keywords
from explorer.engine.core.progress import Cancelled, Progress
from explorer.engine.core.text import readable

DESCRIPTION = "project.json"
JSON_LIMIT = 500_000_000
CHUNK_VALUES = 1 << 20

Arrays = Mapping[str, NDArray[Any] | None]


def write_archive(file: BinaryIO, described: Keywords, arrays: Arrays, progress: Progress) -> None:
    present = {name: array for name, array in arrays.items() if array is not None}
    total = sum(array.nbytes for array in present.values())
    progress.stage("Saving")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(DESCRIPTION, json.dumps(described, allow_nan=False), zipfile.ZIP_DEFLATED)
        for name, array in present.items():
            array = np.ascontiguousarray(array, "<f8" if array.dtype.kind == "f" else "<i8")
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
                for first in range(0, array.size, CHUNK_VALUES):
                    member.write(array.reshape(-1)[first : first + CHUNK_VALUES].data)
                    progress.update(min(file.tell() / total, 1))


@dataclass(frozen=True)
class Archive:
    """The kernels trust their input, so every array is checked on its way in."""

    path: Path
    described: dict[str, Any]
    members: Mapping[str, zipfile.ZipFile]
    progress: Progress

    def get(self, name: str, kind: type, *shape: int | None, low: float = -1e308, high: float = 1e308) -> Any:
        self.progress.check()
        with self.members[f"{name}.npy"].open(f"{name}.npy") as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
            require(not member.read(1), name)  # The zip's checksum is tested only at the end.
        require(array.dtype == kind and array.ndim == len(shape) and array.size > 0, name)
        require(all(size in (None, found) for size, found in zip(shape, array.shape, strict=True)), name)
        gaps_allowed = name == "values"
        least = (np.fmin if gaps_allowed else np.minimum).reduce(array, None)
        most = (np.fmax if gaps_allowed else np.maximum).reduce(array, None)
        require(low <= least and most <= high, name)
        return np.ascontiguousarray(array)

    def optional(
        self, name: str, kind: type, *shape: int | None, low: float = -1e308, high: float = 1e308
    ) -> Any:
        return self.get(name, kind, *shape, low=low, high=high) if f"{name}.npy" in self.members else None


@contextmanager
def opened_archive(paths: Sequence[Path], progress: Progress) -> Iterator[Archive]:
    """One or more zips as one. Whatever goes wrong while it is open is put down to the file."""
    name = readable(paths[0].name)
    described: dict[str, Any] = {}
    members: dict[str, zipfile.ZipFile] = {}
    try:
        with ExitStack() as stack:
            for path in paths:
                archive = stack.enter_context(zipfile.ZipFile(path))
                if archive.getinfo(DESCRIPTION).file_size > JSON_LIMIT:
                    raise InputError(
                        f'"{name}" holds over {JSON_LIMIT // 10**6} MB of text, more than any project has.'
                    )
                require_memory(sum(each.file_size for each in archive.infolist()), f'Opening "{name}"')
                described |= json.loads(archive.read(DESCRIPTION))
                members |= dict.fromkeys(archive.namelist(), archive)
            yield Archive(paths[0], described, members, progress)
    except (InputError, Cancelled):
        raise
    except OSError as error:
        raise InputError(f'Could not open "{paths[0]}": {error.strerror or "it is damaged"}.') from error
    except Exception as error:  # The parsers of zips, JSON and array headers raise errors of every kind.
        raise InputError(f'"{name}" is damaged, or is not a project file ({error}).') from error


def require(sound: object, part: str) -> None:
    if not sound:
        raise ValueError(f"its {part} cannot be right")


def texts(cells: Any, part: str, count: int | None = None) -> list[str]:
    require(
        isinstance(cells, list)
        and all(isinstance(cell, str) for cell in cells)
        and count in (None, len(cells)),
        part,
    )
    return list(cells)
