"""From a path to text: files, folders, archives, workbooks and Parquet, within the stated limits."""

import codecs
import csv
import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.memory import require_memory
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import natural_key
from explorer.engine.readers.options import Options

MAX_BYTES = 2_000_000_000
"""For one file, packed or unpacked."""
MAX_CELLS = 400_000_000
MAX_COLUMNS = 1_000_000

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".dist", ".phy", ".ts", ".tsf", ".arff")
SUFFIXES = (*_TEXT, ".gz", *WORKBOOKS, ".npy", ".parquet")


@dataclass(frozen=True)
class Pasted:
    """A table from the clipboard."""

    text: str


Source = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Pasted


@dataclass(frozen=True)
class SourceText:
    data: bytes
    encoding: str = "utf_8"
    whole: bool = True
    """False where only the start was read."""
    separator: str | None = None
    """Known where we wrote the text ourselves, from another format."""

    def stream(self) -> io.TextIOWrapper:
        encoding = "utf_8_sig" if self.encoding == "utf_8" else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.data), encoding)

    def plain(self) -> bytes:
        """As UTF-8, with LF for every line end."""
        data = self.data if self.encoding == "utf_8" else self.data.decode(self.encoding).encode()
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data.removeprefix(codecs.BOM_UTF8)


def given_paths(source: Source) -> list[Path]:
    if isinstance(source, Pasted):
        return []
    items = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(items, Sequence) or not all(isinstance(item, str | os.PathLike) for item in items):
        raise InputError("Give a file, several files or a folder to open.")
    return [Path(item).expanduser().absolute() for item in items]


def files_in(paths: list[Path]) -> list[Path]:
    """The paths, with each folder replaced by the data files in it."""
    files = []
    for path in paths:
        with opening("file"):
            found = sorted(filter(_is_data, path.iterdir()), key=_by_name) if path.is_dir() else [path]
        if not found:
            raise InputError(f"The folder {path.name} holds no data files ({', '.join(SUFFIXES)}).")
        files += found
    if not files:
        raise InputError("Give a file, several files or a folder to open.")
    return files


def _is_data(path: Path) -> bool:
    aside = path.name.lower().startswith((".", "~$", "readme", "license", "licence", "metadata_"))
    return path.suffix.lower() in SUFFIXES and path.is_file() and not aside


def _by_name(path: Path) -> list[int | str]:
    return natural_key(path.name)


def stem_and_suffix(path: Path) -> tuple[str, str]:
    inner = path.with_suffix("") if path.suffix.lower() == ".gz" else path
    return inner.stem, inner.suffix.lower()


@contextmanager
def opening(what: str, *faults: type[Exception]) -> Iterator[None]:
    caught: tuple[type[Exception], ...] = (OSError, EOFError, zlib.error, zipfile.BadZipFile, *faults)
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError("There is no such file. Check its name and folder.") from None
    except caught as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"The {what} cannot be read ({cause}). Check it, or save it again.") from error


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The file holds more than {MAX_BYTES / 1e9:g} GB. Split it, or keep fewer series.")
    require_memory(3 * size, "Reading the file", "Close other programs, or keep fewer series.")


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns are more than the limit of {MAX_CELLS:,} cells and "
            f"{MAX_COLUMNS:,} columns. Keep fewer series or times."
        )


def read_text(path: Path, options: Options, limit: int | None, progress: Progress) -> SourceText:
    """The file's text, or about `limit` bytes of it that end with a whole line."""
    pieces, size = [], 0
    with opening("file"):
        check_size(stored := path.stat().st_size)
        packed = path.suffix.lower() == ".gz"
        step = limit or (1 << 24 if packed else max(stored, 1 << 20))
        with gzip.open(path) if packed else path.open("rb") as file:
            while (limit is None or size < limit) and (piece := file.read(step)):
                pieces.append(piece)
                check_size(size := size + len(piece))
                progress.check()
            whole = not file.read(1)
    data = b"".join(pieces)
    if not whole:
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 or len(data)
        data = data[: end + end % 2] if data.startswith(b"\xff\xfe") else data[:end]
    return SourceText(data, _encoding(data, options.get("encoding")), whole)


def _encoding(data: bytes, given: str | None) -> str:
    from charset_normalizer import from_bytes

    if given:
        try:
            data.decode(given)
        except (LookupError, ValueError) as error:
            raise InputError(
                f'The file cannot be read as "{given}". Choose another ', Keyword("encoding"), "."
            ) from error
        return "utf_8" if given.lower() in ("utf-8", "utf8") else given
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "gb18030"], threshold=1.0)
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise InputError(
            "The file is not text. Save it as CSV or as an Excel workbook, or set ", Keyword("encoding"), "."
        )
    return best.encoding


def is_workbook(path: Path) -> bool:
    """Some sites give their text exports the suffix .xls."""
    with opening("workbook"), path.open("rb") as file:
        return file.read(2) in (b"PK", b"\xd0\xcf") or path.suffix.lower() != ".xls"


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineError, CalamineWorkbook

        self._opening = partial(opening, "workbook", CalamineError)
        with self._opening():
            check_size(path.stat().st_size)
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    check_size(sum(member.file_size for member in archive.infolist()))
            with path.open("rb") as file:
                self._book = CalamineWorkbook.from_filelike(file)
        self._sheet = lru_cache(3)(partial(self._book.get_sheet_by_name, load_merged_cells=False))
        self.sheets: list[str] = self._book.sheet_names

    def named(self, sheet: str) -> str:
        if sheet in self.sheets:
            return sheet
        if sheet.isdecimal() and 1 <= int(sheet) <= len(self.sheets):
            return self.sheets[int(sheet) - 1]
        raise InputError(f'There is no sheet "{sheet}". The sheets are: {", ".join(self.sheets)}.')

    def text(self, name: str, limit: int | None, progress: Progress) -> SourceText:
        with self._opening():
            sheet = self._sheet(name)
        check_cells(sheet.height, sheet.width)
        out = io.StringIO()
        writer = csv.writer(out, delimiter="\t")
        margin = [""] * (sheet.start[1] if sheet.start else 0)
        rows = sheet.iter_rows() if sheet.height else iter(())
        while limit is None or out.tell() < limit:
            progress.check()
            if not (batch := list(islice(rows, 5000 // (sheet.width + 1) + 1))):
                return SourceText(out.getvalue().encode(), separator="\t")
            writer.writerows([*margin, *map(_written, row)] for row in batch)
        return SourceText(out.getvalue().encode(), whole=False, separator="\t")


def _written(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16 else cell


def parquet_text(path: Path, limit: int | None, check: Callable[[], None]) -> SourceText:
    try:
        import pyarrow.csv
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs one more package: pip install pyarrow") from None
    out = io.BytesIO()
    with opening("Parquet file", pyarrow.ArrowException), pyarrow.parquet.ParquetFile(path) as file:
        check_cells(file.metadata.num_rows, file.metadata.num_columns)
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        columns = sorted(file.schema_arrow.names, key=lambda name: name not in index)
        headings = ["" if name.startswith("__index_level_") else name for name in columns]
        for batch in file.iter_batches(200_000 // (len(columns) + 1) + 16, columns=columns):
            check()
            check_size(out.tell())
            if limit and out.tell() > limit:
                return SourceText(out.getvalue(), whole=False, separator=",")
            settings = pyarrow.csv.WriteOptions(include_header=not out.tell())
            pyarrow.csv.write_csv(batch.rename_columns(headings), out, settings)
    return SourceText(out.getvalue(), separator=",")
