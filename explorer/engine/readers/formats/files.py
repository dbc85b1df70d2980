"""The files behind a source: folders listed, archives unpacked, and all within the stated limits."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from heapq import nlargest
from pathlib import Path, PurePath
from statistics import mode
from typing import IO, Any

from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import natural_key, readable
from explorer.engine.readers.options import Guess, Options

MAX_BYTES = 2_000_000_000
"""For one file, packed or unpacked."""
MAX_CELLS = 400_000_000
MAX_COLUMNS = 1_000_000

_PIECE = 1 << 24
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_SIDE_FILES = (".json", ".zip", ".mat", ".dta")
"""In a folder that also has other data files, these describe or repeat them."""
_ASIDE = (".", "~$", "readme", "license", "licence", "metadata_", "metadaten")


@dataclass(frozen=True)
class File:
    name: str
    open: Callable[[], IO[bytes] | gzip.GzipFile]
    size: int = 0
    """In bytes, or 0 where that shows only in the reading."""
    passed_over: Sequence[str] = ()
    """The files beside it that are not read."""

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def head(self) -> bytes:
        with opening("file"), self.open() as stream:
            return stream.read(4096)


@dataclass
class Request:
    """One file to be read. What is found on the way stays here, even if reading fails."""

    file: File
    options: Options
    progress: Progress
    limit: int | None = None
    """About how many bytes of text to read; None for all."""
    whole: bool = True
    sheets: list[str] = field(default_factory=list)
    visible_sheets: list[str] = field(default_factory=list)
    start: str = ""
    """The start of its text, to be shown if it is no table."""
    guesses: dict[str, Guess] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def content(self, limit: int | None = None) -> bytes:
        check_size(self.file.size)
        pieces = []
        size = 0
        step = limit or self.file.size or _PIECE
        with opening("file"), self.file.open() as stream:
            while (limit is None or size < limit) and (piece := stream.read(step)):
                pieces.append(piece)
                size += len(piece)
                if size > self.file.size:
                    check_size(size)
                self.progress.check()
            self.whole = not stream.read(1)
        return b"".join(pieces)

    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.content())


def files_in(path: Path, suffixes: tuple[str, ...]) -> list[File]:
    """The file itself, or the data files in a folder or a zip file."""
    with opening("file"):
        if not path.is_dir():
            return _unpacked(_on_disk(path), suffixes)
        paths = [inner for inner in path.iterdir() if inner.is_file()]
        suffixes = _held_among(paths, suffixes)
        paths = [inner for inner in paths if _is_data(inner, suffixes)]
        files = [_on_disk(inner) for inner in sorted(paths, key=lambda inner: natural_key(inner.name))]
        tables = {file.suffix for file in files}.difference(_SIDE_FILES) or _SIDE_FILES
        return [inner for file in _only(files, tables, suffixes) for inner in _unpacked(file, suffixes)]


def _held_among(paths: Sequence[PurePath], suffixes: tuple[str, ...]) -> tuple[str, ...]:
    """Where none of the files has a usual suffix, the one that most have will do."""
    held = [path.suffix.lower() for path in paths if not path.name.lower().startswith(_ASIDE)]
    return (*suffixes, mode(held)) if held and set(held).isdisjoint(suffixes) else suffixes


def _only(files: list[File], wanted: Collection[str], suffixes: tuple[str, ...]) -> list[File]:
    if not files:
        raise InputError(f"It holds no data files ({', '.join(suffixes)}).")
    first, *rest = [file for file in files if file.suffix in wanted]
    return [replace(first, passed_over=[file.name for file in files if file.suffix not in wanted]), *rest]


def _on_disk(path: Path) -> File:
    return File(readable(path.name), lambda: path.open("rb"), path.stat().st_size)


def _is_data(path: PurePath, suffixes: tuple[str, ...]) -> bool:
    return path.suffix.lower() in suffixes and not path.name.lower().startswith(_ASIDE)


def _unpacked(file: File, suffixes: tuple[str, ...]) -> list[File]:
    if not file.head.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        return [file]
    check_size(file.size)
    with file.open() as stream:
        packed = stream.read()
    if packed.startswith(b"\x1f\x8b"):
        return [File(file.name.removesuffix(".gz"), lambda: gzip.GzipFile(fileobj=io.BytesIO(packed)))]
    archive = zipfile.ZipFile(io.BytesIO(packed))
    check_size(sum(member.file_size for member in archive.infolist()))
    if _WORKBOOK_PARTS & set(archive.namelist()):
        return [file]
    suffixes = _held_among([PurePath(name) for name in archive.namelist() if name[-1:] != "/"], suffixes)
    members = [member for member in archive.infolist() if _is_data(PurePath(member.filename), suffixes)]
    members.sort(key=lambda member: natural_key(member.filename))
    files = [File(PurePath(one.filename).name, partial(archive.open, one), one.file_size) for one in members]
    return _only(files, [file.suffix for file in nlargest(1, files, key=lambda file: file.size)], suffixes)


@contextmanager
def opening(what: str, *faults: Any) -> Iterator[None]:
    """Turn a library's complaint about a file into a message. A locked zip file raises `RuntimeError`."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except (OSError, ValueError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile, *faults) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The {what} cannot be read ({cause}). Check it, or save it again.") from error


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file holds more than {MAX_BYTES / 1e9:g} GB. Split it, or keep fewer series.")
    if size > _PIECE:
        require_memory(3 * size, "Reading the file", "Close other programs, or keep fewer series.")


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns are more than the limit of {MAX_CELLS:,} cells and "
            f"{MAX_COLUMNS:,} columns. Keep fewer series or times."
        )
