"""All the rows of a table, read in bulk: a block of numbers, and coded text columns."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.progress import Progress
from explorer.engine.readers.cells import number, spelled
from explorer.engine.readers.grid import Grid
from explorer.engine.readers.sources import check_cells

_BLOCK_BYTES = 4_000_000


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

    def held(self, columns: Sequence[int] | None = None) -> Bools:
        """For each row, whether it has a number in any of the columns."""
        return np.asarray(~np.isnan(self.numbers if columns is None else self.block(columns)).all(axis=1))

    def filled(self) -> list[int]:
        """The columns that have a number."""
        return list(compress(self.numeric, np.ravel(~np.isnan(self.numbers).all(axis=0))))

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
    from pandas.errors import ParserError

    try:
        return _Reader(grid, grid.width, text, decimal, marks, progress).read(rows)
    except ParserError:  # Most likely a row is longer than any of the first.
        width = max(map(len, grid.records(grid.text.stream())))
    try:
        return _Reader(grid, width, text, decimal, marks, progress).read(rows)
    except ParserError as error:
        raise InputError("The rows cannot be told apart. Look for a quote that is never closed.") from error


class _Part(NamedTuple):
    """One block of rows, read by itself."""

    numbers: Floats
    labels: list[Coded]
    strays: list[tuple[int, int, str]]
    halved: int


class _Cancellable(io.BytesIO):
    def __init__(self, data: bytes, progress: Progress) -> None:
        super().__init__(data)
        self.progress = progress

    def read1(self, size: int | None = -1, /) -> bytes:
        self.progress.check()
        return super().read1(size)


class _Reader:
    """Cuts the text into blocks of whole rows, which pandas reads on all threads."""

    def __init__(
        self,
        grid: Grid,
        width: int,
        text: Sequence[int],
        decimal: str,
        marks: Sequence[str],
        progress: Progress,
    ) -> None:
        self.grid, self.width, self.text, self.decimal, self.progress = grid, width, text, decimal, progress
        self.numeric = sorted(set(range(width)) - set(text))
        self.marks = set(marks)
        blanks = ["", *islice(grid.missing_marks(), 20)]
        self.settings = {
            "sep": r"\s+" if grid.delimiter == " " else grid.delimiter,
            "decimal": decimal,
            "na_values": dict.fromkeys(self.numeric, blanks) if len(blanks) > 1 and text else blanks,
            # Any dtype costs time for every column, and a converter for every row. Categories pay where
            # texts repeat, which those of a lone column of names or times do not.
            **(
                {"converters": dict.fromkeys(text, str)}
                if width > 100
                else {"dtype": dict.fromkeys(text, "category" if len(text) > 1 else str)}
            ),
        }

    def read(self, rows: range) -> Body:
        parts = self.progress.map(self._part, self._blocks(rows.start))
        firsts = np.cumsum([rows.start, *(len(part.numbers) for part in parts)]).tolist()
        numbers = np.empty((firsts[-1] - rows.start, len(self.numeric)))
        places = np.split(numbers, [first - rows.start for first in firsts[1:-1]])
        self.progress.quiet().map(lambda at: np.copyto(places[at], parts[at].numbers), range(len(parts)))
        for mark in self.marks:
            if (value := number(mark, self.decimal) or number(mark)) is not None:
                numbers[numbers == value] = np.nan
        strays: dict[int, dict[int, str]] = {}
        for first, part in zip(firsts, parts, strict=False):
            for row, column, text in part.strays:
                strays.setdefault(column, {})[first + row] = text
        body = Body(
            rows=np.arange(rows.start, firsts[-1]),
            numeric={column: place for place, column in enumerate(self.numeric)},
            numbers=numbers,
            labels={
                column: self._joined([part.labels[at] for part in parts])
                for at, column in enumerate(self.text)
            },
            strays=strays,
            halved=sum(part.halved for part in parts),
        )
        return body.keep(body.rows < rows.stop)

    def _blocks(self, skipped: int) -> list[memoryview]:
        data = self.grid.text.plain()
        stream = io.BytesIO(data)
        list(islice(self.grid.records(map(bytes.decode, stream)), skipped))
        size = min(max(_BLOCK_BYTES, self.width * 20_000), 16 * _BLOCK_BYTES)
        blocks: list[memoryview] = []
        lines = 0
        while (start := stream.tell()) < len(data) or not blocks:
            stream.seek(min(start + size, len(data)))
            end = stream.tell() + len(stream.readline())
            open_quote = data.find(b'"', start, end) >= 0 and data.count(b'"', start, end) % 2
            while open_quote and (line := stream.readline()):
                open_quote = line.count(b'"') % 2 == 0
            blocks.append(memoryview(data)[start : stream.tell()])
            lines += 1 + int(np.count_nonzero(np.frombuffer(blocks[-1], np.uint8) == ord("\n")))
            check_cells(lines, self.width)
            self.progress.check()
        require_memory(24 * lines * self.width, "Reading the table", "Keep fewer series or times.")
        return blocks

    def _part(self, rows: memoryview) -> _Part:
        import pandas as pd

        # Without a made-up first row, pandas would cut a long one short in silence, and turn 007 into 7.
        lead = self.grid.delimiter.join("_" if at in self.text else "0" for at in range(self.width)) + "\n"
        block = lead.encode() + rows
        frame = pd.read_csv(
            _Cancellable(block, self.progress),
            header=None,
            names=range(self.width),
            index_col=False,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=b'"' in block,  # It is slow, and only a quote needs it.
            low_memory=False,
            **self.settings,
        )
        labels = []
        for column in self.text:
            codes, texts = frame[column].array[1:].factorize(use_na_sentinel=False)
            labels.append(
                Coded(codes, [text.strip() if isinstance(text, str) else "" for text in texts.tolist()])
            )
        plain = np.array([dtype.kind in "fiu" for dtype in frame.dtypes.tolist()])[self.numeric]
        numbers = frame.select_dtypes("number").to_numpy(np.float64)[1:]
        if plain.all():
            return _Part(numbers, labels, [], 0)
        mixed, strays, halved = np.empty((len(numbers), len(plain)), order="F"), [], 0
        mixed[:, plain] = numbers
        for place in np.flatnonzero(~plain).tolist():
            self.progress.check()
            codes, found = frame[self.numeric[place]].array[1:].factorize()
            texts = [str(text).strip() for text in found.tolist()] + [""]
            values = [np.nan if text in self.marks else number(text, self.decimal) for text in texts]
            mixed[:, place] = np.array(values, np.float64)[codes]
            stray = np.array([value is None for value in values])[codes]
            strays += [
                (row, self.numeric[place], texts[codes[row]]) for row in np.flatnonzero(stray).tolist()
            ]
            below = np.array([text.startswith("<") for text in texts])[codes]
            halved += int((below & ~np.isnan(mixed[:, place])).sum())
        return _Part(mixed, labels, strays, halved)

    def _joined(self, parts: list[Coded]) -> Coded:
        known: dict[str, int] = {}
        codes, at = np.empty(sum(len(part.codes) for part in parts), np.int64), 0
        for part in parts:
            self.progress.check()
            recoded = np.array([known.setdefault(text, len(known)) for text in part.texts], np.int64)
            recoded.take(part.codes, out=codes[at : (at := at + len(part.codes))], mode="clip")
        return Coded(codes, list(known))
