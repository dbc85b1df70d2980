"""All the rows of a table, read in bulk: a block of numbers, and coded text columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from explorer.engine.arrays import Bools, Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.progress import Progress, require_memory
from explorer.engine.readers.cells import number, spelled
from explorer.engine.readers.grid import Grid
from explorer.engine.readers.sources import check_cells

_CHUNK_CELLS = 500_000


@dataclass(frozen=True)
class Coded:
    """A column of text: row i says `texts[codes[i]]`."""

    codes: Ints
    texts: list[str]

    @classmethod
    def of(cls, values: Floats) -> "Coded":
        codes, firsts = factorize(values)
        return cls(codes, [spelled(value) for value in values[firsts].tolist()])

    def at(self, rows: Any) -> list[str]:
        return [self.texts[code] for code in self.codes[rows].tolist()]

    def take(self, rows: Any) -> "Coded":
        kept = self.codes[rows]
        codes, firsts = factorize(kept)
        return Coded(codes, [self.texts[code] for code in kept[firsts].tolist()])


def factorize(values: Ints | Floats) -> tuple[Ints, Ints]:
    """Codes that count the distinct values in order of appearance, and the row where each first appears."""
    import pandas as pd

    codes = pd.factorize(values, use_na_sentinel=False, size_hint=1024)[0].astype(np.int64, copy=False)
    return codes, first_rows(codes)


def first_rows(codes: Ints) -> Ints:
    """Where each code first appears, given that they count in order of appearance."""
    highest = np.maximum.accumulate(codes)
    return np.searchsorted(highest, np.arange(highest.max(initial=-1) + 1))


@dataclass(frozen=True)
class Body:
    rows: Ints
    """Where each row stands in the file, counting from 0."""
    numeric: dict[int, int]
    """For each column of the file that was read as numbers, its place in `numbers`."""
    numbers: Floats
    labels: dict[int, Coded]
    strays: dict[int, dict[int, str]]
    """Text among the numbers, by column and row of the file. `numbers` has NaN there."""
    halved: int
    """How many values were given only as below a limit."""

    def __len__(self) -> int:
        return len(self.rows)

    def block(self, columns: Sequence[int]) -> Floats:
        places = [self.numeric[column] for column in columns]
        if places and places == list(range(places[0], places[0] + len(places))):
            return self.numbers[:, places[0] : places[-1] + 1]
        return self.numbers[:, places]

    def column(self, column: int) -> Floats:
        return self.numbers[:, self.numeric[column]]

    def coded(self, column: int) -> Coded:
        return self.labels[column] if column in self.labels else Coded.of(self.column(column))

    def keep(self, kept: Bools) -> "Body":
        if kept.all():
            return self
        count = int(kept.sum())
        rows = slice(count) if kept[:count].all() else kept
        labels = {column: coded.take(rows) for column, coded in self.labels.items()}
        return replace(self, rows=self.rows[rows], numbers=self.numbers[rows], labels=labels)


def read_body(
    grid: Grid, rows: range, text: Sequence[int], decimal: str, marks: Sequence[str], progress: Progress
) -> Body:
    """The `rows` of the file, with the columns `text` as text and all others as numbers."""
    import pandas as pd

    try:
        return _Reader(grid, grid.width, text, decimal, marks).read(rows, progress)
    except pd.errors.ParserError:  # Most likely a row is longer than any of the first.
        width = max(map(len, grid.records(grid.text.stream())))
    try:
        return _Reader(grid, width, text, decimal, marks).read(rows, progress)
    except pd.errors.ParserError as error:
        raise InputError("The rows cannot be told apart. Look for a quote that is never closed.") from error


class _Reader:
    def __init__(
        self, grid: Grid, width: int, text: Sequence[int], decimal: str, marks: Sequence[str]
    ) -> None:
        self.grid, self.width, self.decimal = grid, width, decimal
        self.known: dict[int, dict[str, int]] = {column: {} for column in text}
        self.numeric = [column for column in range(width) if column not in self.known]
        self.marks = set(marks)
        self.strays: dict[int, dict[int, str]] = {}
        self.halved = 0

    def read(self, rows: range, progress: Progress) -> Body:
        blocks, codes = [np.empty((0, len(self.numeric)))], [np.empty((len(self.known), 0), np.int64)]
        count = 0
        for chunk in self._chunks(rows, progress):
            blocks.append(self._numbers(chunk, rows.start + count))
            coded = [self._codes(chunk[column], known) for column, known in self.known.items()]
            codes.append(np.array(coded, np.int64).reshape(len(coded), len(chunk)))
            count += len(chunk)
        numbers = np.concatenate(blocks, out=np.empty((count, len(self.numeric))))
        for mark in self.marks:
            if (value := number(mark, self.decimal) or number(mark)) is not None:
                numbers[numbers == value] = np.nan
        columns = zip(self.known.items(), np.concatenate(codes, axis=1), strict=True)
        return Body(
            rows=np.arange(rows.start, rows.start + count),
            numeric={column: place for place, column in enumerate(self.numeric)},
            numbers=numbers,
            labels={column: Coded(coded, list(known)) for (column, known), coded in columns},
            strays=self.strays,
            halved=self.halved,
        )

    def _chunks(self, rows: range, progress: Progress) -> Iterator[Any]:
        import pandas as pd

        grid, data = self.grid, self.grid.text.data
        if len(data) * self.width > 100 * _CHUNK_CELLS:
            lines = _line_count(data, progress)
            check_cells(lines, self.width)
            require_memory(24 * lines * self.width, "Reading the table", "Keep fewer series or times.")
        stream = grid.text.stream()
        list(islice(grid.records(stream), rows.start))
        seen = {
            cell
            for row, kinds in zip(grid.rows, grid.kinds, strict=True)
            if "-" in kinds
            for cell, kind in zip(row, kinds, strict=False)
            if kind == "-"
        }
        blanks = ["", *islice(seen, 20)]
        with pd.read_csv(
            stream,
            sep=r"\s+" if grid.delimiter == " " else grid.delimiter,
            header=None,
            names=range(self.width),
            index_col=False,
            dtype=dict.fromkeys(self.known, object),
            decimal=self.decimal,
            keep_default_na=False,
            na_values=dict.fromkeys(self.numeric, blanks) if seen and self.known else blanks,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            nrows=len(rows),
            chunksize=max(_CHUNK_CELLS // self.width, 256),
        ) as reader:
            for chunk in reader:
                progress.update(stream.buffer.tell() / len(data))
                yield chunk

    def _codes(self, cells: Any, known: dict[str, int]) -> Ints:
        codes, texts = cells.factorize(use_na_sentinel=False)
        texts = [text.strip() if isinstance(text, str) else "" for text in texts.tolist()]
        recoded: Ints = np.array([known.setdefault(text, len(known)) for text in texts], np.int64)[codes]
        return recoded

    def _numbers(self, chunk: Any, first_row: int) -> Floats:
        plain = np.array([dtype.kind in "fiu" for dtype in chunk.dtypes.tolist()])[self.numeric]
        columns = np.array(self.numeric, np.int64)
        if plain.all():
            numbers: Floats = chunk.iloc[:, columns].to_numpy(np.float64)
            return numbers
        numbers = np.empty((len(chunk), len(columns)), order="F")
        numbers[:, plain] = chunk.iloc[:, columns[plain]].to_numpy(np.float64)
        for place in np.flatnonzero(~plain).tolist():
            numbers[:, place] = self._parsed(chunk[self.numeric[place]], self.numeric[place], first_row)
        return numbers

    def _parsed(self, cells: Any, column: int, first_row: int) -> Floats:
        """A column in which pandas met something that is no plain number."""
        codes, found = cells.factorize()
        texts = [str(text).strip() for text in found.tolist()] + [""]
        values = [np.nan if text in self.marks else number(text, self.decimal) for text in texts]
        if None in values:
            stray = np.flatnonzero(np.array([value is None for value in values])[codes])
            where = zip((stray + first_row).tolist(), codes[stray].tolist(), strict=True)
            self.strays.setdefault(column, {}).update({row: texts[code] for row, code in where})
        numbers: Floats = np.array(values, np.float64)[codes]
        below = np.array([text.startswith("<") for text in texts])[codes]
        self.halved += int((below & ~np.isnan(numbers)).sum())
        return numbers


def _line_count(data: bytes, progress: Progress) -> int:
    view, lines = np.frombuffer(data, np.uint8), 1
    end = 10 if b"\n" in data else 13
    for at in range(0, len(view), 1 << 20):
        progress.check()
        lines += int(np.count_nonzero(view[at : at + (1 << 20)] == end))
    return lines
