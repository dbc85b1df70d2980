"""Tiles of long runs on disk, so that a run that was cancelled or killed resumes.

A run is one file, named after all that decides its results. Each tile has a slot there, which begins with a
checksum. So a tile that is half written or damaged is simply not found, and two programs can share a file.
"""

import hashlib
import shutil
from collections.abc import Callable
from contextlib import suppress
from zlib import crc32

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.folders import cache_folder
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.tiles import Job, edition

LIMIT = 4_000_000_000
"""Bytes for all runs together. No more than half of the free space is taken either."""

CHECKSUM = 8


class TileStore:
    """Trouble with the disk is never an error: the tiles are computed instead."""

    def __init__(self, job: Job) -> None:
        self._tiles = tiles = job.tiles
        self._path = cache_folder() / "distances" / f"{_fingerprint(job)}.tiles"
        self._slot = CHECKSUM + 8 * tiles.height * tiles.width
        self._slots = 0
        with suppress(OSError):
            self._slots = self._make_room(len(tiles) * self._slot) // self._slot

    def restore(self, place: Callable[[int, Floats], None], progress: Progress) -> list[int]:
        """Hand each stored tile to `place`, and return the numbers of the others."""
        found = set()
        with suppress(OSError), self._path.open("rb") as file:
            for index in range(len(self._tiles)):
                progress.check()
                if not (slot := file.read(self._slot)):
                    break
                height, width = (part.stop - part.start for part in self._tiles[index])
                content = slot[CHECKSUM:][: 8 * height * width]
                if slot[:CHECKSUM] == _checksum(index, content):
                    place(index, np.frombuffer(content).reshape(height, width).copy())
                    found.add(index)
        return [index for index in range(len(self._tiles)) if index not in found]

    def write(self, index: int, block: Floats) -> None:
        if index < self._slots:
            content = block.tobytes()
            with suppress(OSError), self._path.open("r+b") as file:
                file.seek(index * self._slot)
                file.write(_checksum(index, content) + content)

    def _make_room(self, wanted: int) -> int:
        """Create this run's file, drop the runs least recently used, and return the bytes it may take."""
        folder = self._path.parent
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        files = {path: path.stat() for path in folder.glob("*.tiles")}
        room = min(
            LIMIT, (shutil.disk_usage(folder).free + sum(file.st_size for file in files.values())) // 2
        )
        granted = used = min(wanted, room)
        for path in sorted(files.keys() - {self._path}, key=lambda path: -files[path].st_mtime):
            used += files[path].st_size
            if used > room:
                path.unlink()
        return granted


def _fingerprint(job: Job) -> str:
    arrays = [job.series.values, job.series.offsets, *([] if job.categories is None else [job.categories])]
    shapes = [array.shape for array in arrays], job.tiles.height, job.tiles.width
    digest = hashlib.sha256(
        repr((edition(), job.metric, sorted(job.values.items()), job.rounding, shapes)).encode()
    )
    for array in arrays:
        digest.update(array.ravel().data)
    return digest.hexdigest()


def _checksum(index: int, content: bytes) -> bytes:
    return crc32(content, index).to_bytes(4) + b"tile"
