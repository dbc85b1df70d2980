"""Everything that was opened together, or is already in memory, read as one data set."""

import io
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError, errors_in
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed, readable
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.periods import calendar_times
from explorer.engine.readers.build.matrices import from_condensed, from_square
from explorer.engine.readers.build.several import combine, common_title, guess_files
from explorer.engine.readers.formats.arrays import floats, from_array, from_list
from explorer.engine.readers.formats.catalogue import SUFFIXES, TEXT, format_of
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.formats.files import File, Request, files_in
from explorer.engine.readers.formats.frames import frame_cells, is_frame
from explorer.engine.readers.formats.plates import unstacked
from explorer.engine.readers.formats.stacked import joined_blocks, joined_pairs, joined_tables
from explorer.engine.readers.formats.text import TextCells, read_text
from explorer.engine.readers.infer.column import own_dates
from explorer.engine.readers.infer.layouts import read_alike, read_table
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.options import Guess, Options, checked
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.sheets import joined_sheets

_PREVIEW_FILES = 12
_FEWEST_QUOTES = 20
_OF_CELLS = ("decimal", "date_order", "missing", "duplicates")
"""The options that hold however the cells are arranged."""
_PASTED = "Pasted table"
_NO_SOURCE = "Give a file, several files or a folder to open."


@dataclass(frozen=True)
class Pasted:
    """A table from the clipboard."""

    text: str


Source = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Pasted


def given_paths(source: Source) -> list[Path]:
    if isinstance(source, Pasted) or is_frame(source):
        return []
    items = [source] if isinstance(source, str | os.PathLike) else source
    if not isinstance(items, Sequence) or not all(isinstance(item, str | os.PathLike) for item in items):
        raise InputError(_NO_SOURCE)
    return [Path(item).expanduser().absolute() for item in items]


@dataclass
class Reading:
    """One file being read. What is found on the way stays here, even if reading fails."""

    request: Request
    per_file: bool
    cells: Cells | None = None
    table: Table | None = None
    in_parts: bool = False
    """Whether the plan of `table` covers only its first part."""

    def read(self, earlier: Table | None) -> Dataset:
        """A file that is like the `earlier` one is spared most of the guessing."""
        request = self.request
        title = PurePath(request.file.name).stem
        with errors_in(request.file.name):
            found = (earlier and self._like(earlier)) or format_of(request.file).read(request)
            if isinstance(found, Cells):
                found = self._read_cells(unstacked(found, request) or found, title)
        notes = [*found.notes, *request.notes]
        if request.file.passed_over:
            notes.append(f"{listed(request.file.passed_over, 3)} not read")
        return replace(found, title=title, notes=notes, prices=found.prices or _are_quotes(found))

    def _read_cells(self, cells: Cells, title: str) -> Dataset:
        request = self.request
        self.cells = cells
        self.table = table = Table(cells, request.options, title, request.progress, per_file=self.per_file)
        data = read_table(table)
        if "header_row" in request.options or "time_columns" in request.options:
            return data
        if below := _like_tables_below(cells, table, len(data), request):
            return self._read_cells(below, title)
        if whole := _other_parts(cells, table, request):
            self.in_parts = True
            options = {key: request.options[key] for key in _OF_CELLS if key in request.options}
            return read_table(Table(whole, options, title, request.progress))
        return data

    def _like(self, earlier: Table) -> Dataset | None:
        timed = earlier.plan.layout == "columns" and earlier.plan.time
        if not (timed and isinstance(earlier.cells, TextCells) and format_of(self.request.file) is TEXT):
            return None
        cells = earlier.cells.like(read_text(self.request), earlier.frame.first)
        data = read_alike(earlier, cells) if cells else None
        self.table = earlier if data else None
        return data


def _like_tables_below(cells: Cells, table: Table, series: int, request: Request) -> Cells | None:
    plan = table.plan
    frame = table.frame
    if plan.layout == "columns" and plan.last_row and plan.time[:1] == [0] and frame.header is not None:
        return joined_tables(cells, frame.header, frame.first, series, request)
    return None


def _other_parts(cells: Cells, table: Table, request: Request) -> Cells | None:
    """All of a table that is laid out in parts: a block for each period, or a pair of columns for each series."""
    plan = table.plan
    frame = table.frame
    if plan.layout == "rows" and plan.last_row and plan.names == [0]:
        time = any_stamp(table.columns[plan.values[0]].parts[-1])
        return joined_blocks(cells, time.family, request) if time else None
    wanted = table.given("value_columns")
    pairs = own_dates(table.columns) if plan.layout == "columns" else {}
    used = {name: pair for name, pair in pairs.items() if wanted is None or pair[1] in wanted}
    if len(pairs) < 2 or not used:
        return None
    plan.time, plan.values = map(list, zip(*used.values(), strict=True))
    plan.reasons["value_columns"] = "each stands beside its own dates"
    return joined_pairs(cells, frame.first, used, request)


class Loading:
    """With a `limit`, only the first files, and about that many bytes in all."""

    def __init__(self, source: Source, options: Options, progress: Progress, limit: int | None) -> None:
        self.options = checked(options)
        self.progress = progress
        self.paths = given_paths(source)
        files = _files(source, self.paths)
        self.file_count = len(files)
        self.files = files[:_PREVIEW_FILES] if limit else files
        self.limit = limit and limit // len(self.files)
        self.whole = len(self.files) == len(files)
        self.current = self._reading(files[0])
        """The file in which reading stopped, or else the first."""

    def _reading(self, file: File) -> Reading:
        several = self.file_count > 1
        progress = self.progress.quiet() if several else self.progress
        return Reading(Request(file, self.options, progress, self.limit), per_file=several)

    def read(self) -> Dataset:
        self.progress.stage("Reading")
        first = self.current
        parts: list[Dataset] = []
        by_column = True
        for file in self.files:
            earlier = None if self.current.in_parts else self.current.table
            reading = self.current = self._reading(file) if parts else first
            try:
                parts.append(reading.read(earlier))
            finally:
                self.whole &= reading.request.whole
            layout = reading.table and reading.table.plan.layout
            by_column &= layout == "columns" and not reading.in_parts
            self.progress.update(len(parts) / len(self.files))
        self.current = first
        if len(parts) == 1:
            data = self._with_other_sheets(parts[0], first.request)
        else:
            way = first.request.guesses["files"] = guess_files(parts, by_column)
            folder = readable(self.paths[0].name).removesuffix(".zip")
            data = combine(parts, self.options.get("files", way.value))
            data = replace(data, title=common_title(parts) if self.paths[1:] else folder)
        return replace(data, paths=[str(path) for path in self.paths], options=self.options)

    def _with_other_sheets(self, data: Dataset, request: Request) -> Dataset:
        def read(sheet: str) -> Dataset:
            own = Request(request.file, {**self.options, "sheet": sheet}, self.progress.quiet())
            part = Reading(own, per_file=False).read(None)
            return replace(part, notes=[note for note in part.notes if note not in own.notes])

        if "sheet" in self.options or len(request.visible_sheets) < 2:
            return data
        if joined := joined_sheets(data, request.guesses["sheet"].value, request.visible_sheets, read):
            request.guesses["sheet"] = Guess(None)
        return joined or data


def _files(source: Source, paths: list[Path]) -> list[File]:
    if isinstance(source, Pasted):
        text = source.text.encode(errors="replace")
        return [File(_PASTED, lambda: io.BytesIO(text), len(text))]
    if not paths:
        raise InputError(_NO_SOURCE)
    files = []
    for path in paths:
        with errors_in(readable(path.name)):
            files += files_in(path, SUFFIXES)
    return files


def load(source: Source, *, progress: Progress | None = None, **options: Any) -> Dataset:
    """Read a file, several files, a folder, a `Pasted` table or a DataFrame. `OPTIONS` lists the keywords."""
    if is_frame(source):
        return _from_frame(source, checked(options))
    return Loading(source, options, progress or Progress(), None).read()


def as_dataset(data: Any, *, precomputed: bool = False) -> Dataset:
    """A `Dataset` as it is; a DataFrame as the same table in a file; an array of series; or a list of series.

    An empty series is kept, so that results line up with the caller's own. With `precomputed`, a square or
    condensed distance matrix.
    """
    if isinstance(data, Dataset):
        return data
    if precomputed:
        matrix = floats(data)
        if matrix.ndim == 1:
            return from_condensed(matrix)
        if matrix.ndim == 0 or np.isnan(matrix).any():
            raise InputError("The distance matrix has missing values. Each pair needs a number from 0 up.")
        return from_square(matrix, [str(name) for name in data.index] if is_frame(data) else None)
    if is_frame(data):
        return _from_frame(data, {})
    if isinstance(data, list | tuple) or getattr(data, "dtype", None) == np.dtype(object):
        return from_list(data)
    return from_array(floats(data))


def _from_frame(frame: Any, options: Options) -> Dataset:
    unlabelled = all(list(labels) == list(range(len(labels))) for labels in (frame.columns, frame.index))
    if unlabelled and not options and all(dtype.kind in "fiub" for dtype in frame.dtypes):
        data = from_array(frame.to_numpy(np.float64, na_value=np.nan))
        return replace(data, names=[str(row) for row in frame.index])
    cells = frame_cells(frame, options, numbered=True)
    cells.every_row = True
    data = read_table(Table(cells, options, "", Progress()))
    return replace(data, prices=data.prices or _are_quotes(data))


def _are_quotes(data: Dataset) -> bool:
    """Ticker symbols with positive values, on a calendar without weekends."""
    if not all(re.fullmatch(r"\^?[A-Z][-.=A-Z]{0,9}|\d{4,6}\.[A-Z]+", name) for name in data.names):
        return False
    times = calendar_times(data)
    if data.series is None or times is None or len(times) < _FEWEST_QUOTES:
        return False
    days = times.astype("M8[s]").astype("M8[D]")
    return bool(
        np.ptp(days).astype(int) > 7 and np.is_busday(days).all() and not (data.series.values <= 0).any()
    )
