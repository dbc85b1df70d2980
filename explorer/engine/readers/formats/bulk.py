"""All the rows of a text table: cut into blocks, which pandas reads on all threads."""

import io
import re
from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.memory import require_memory
from explorer.engine.core.progress import Progress
from explorer.engine.readers.formats.body import NARROW, Body, Coded
from explorer.engine.readers.formats.cells import Cells, kind_of
from explorer.engine.readers.formats.files import check_cells
from explorer.engine.readers.parse.numbers import is_status
from explorer.engine.readers.parse.times import Dates, days_of

_BLOCK_BYTES = 4_000_000
_WIDE = 100
_ISO_CLOCK = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?(\.\d+)?(Z|\+00:00)?").fullmatch


class _Part(NamedTuple):
    """One block of rows, read by itself."""

    numbers: Floats
    texts: dict[int, Coded]
    """The text columns, and the numeric ones that hold more than bare numbers."""


class _Cancellable(io.BytesIO):
    def __init__(self, data: bytes, progress: Progress) -> None:
        super().__init__(data)
        self.progress = progress

    def read1(self, size: int | None = -1, /) -> bytes:
        self.progress.check()
        return super().read1(size)

    read = read1
    """Some releases of pandas call the one, and some the other."""


class BulkReader:
    def __init__(
        self, cells: Cells, delimiter: str, text: Sequence[int], decimal: str, progress: Progress
    ) -> None:
        self.delimiter = delimiter
        self.text = text
        self.decimal = decimal
        self.progress = progress
        marked = (row for row, kinds in zip(cells.rows, cells.kinds, strict=True) if "-" in kinds)
        marks = {cell for cell in set().union(*marked) if kind_of(cell) == "-" and not is_status(cell)}
        self.blanks = ["", *islice(marks, 20)]
        self.clocks = {at: stamp for at in text if (stamp := _iso_stamp(cells, at))}

    def read(self, data: bytes, start: int, first: int, width: int) -> Body:
        """The rows from the byte `start`, at which the row `first` begins."""
        numeric = sorted(set(range(width)) - set(self.text))
        parts = self.progress.map(partial(self._part, numeric, width), self._blocks(data, start, width))
        ends = np.cumsum([len(part.numbers) for part in parts])
        numbers = np.empty((ends[-1], len(numeric)), order="F" if width < _WIDE else "C")
        places = np.split(numbers, ends[:-1])
        self.progress.quiet().map(lambda at: np.copyto(places[at], parts[at].numbers), range(len(parts)))
        texts = {at: self._joined(parts, at) for at in {at for part in parts for at in part.texts}}
        return Body.of(first, numbers, texts, self.text)

    def _blocks(self, data: bytes, start: int, width: int) -> list[memoryview]:
        stream = io.BytesIO(data)
        stream.seek(start)
        size = min(max(_BLOCK_BYTES, width * 20_000), 16 * _BLOCK_BYTES)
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
            check_cells(lines, width)
            self.progress.check()
        require_memory(24 * lines * width, "Reading the table", "Keep fewer series or times.")
        return blocks

    def _part(self, numeric: list[int], width: int, rows: memoryview) -> _Part:
        import pandas as pd

        # Without a made-up first row, pandas would cut a long one short in silence, and turn 007 into 7.
        # Its numbers are no integers, which spares pandas trying every column as such.
        clocks = self.clocks if width < _WIDE else {}
        made_up = dict.fromkeys(self.text, "_") | clocks
        block = self.delimiter.join(made_up.get(at, "0e0") for at in range(width)).encode() + b"\n" + rows
        # Any dtype costs time for every column, and a converter for every row. Categories pay where
        # texts repeat, which those of a lone column of names or times do not.
        dtypes = {at: str if len(self.text) == 1 else "category" for at in self.text if at not in clocks}
        frame = pd.read_csv(
            _Cancellable(block, self.progress),
            sep=r"\s+" if self.delimiter == " " else self.delimiter,
            decimal=self.decimal,
            header=None,
            names=range(width),
            index_col=False,
            na_values=dict.fromkeys(numeric, self.blanks) if self.blanks[1:] and self.text else self.blanks,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=b'"' in block,  # It is slow, and only a quote needs it.
            low_memory=False,
            parse_dates=list(clocks),
            date_format="ISO8601",
            **({"converters": dict.fromkeys(self.text, str)} if width > _WIDE else {"dtype": dtypes}),
        )
        plain = np.array([dtype.kind in "fiu" for dtype in frame.dtypes.tolist()])
        texts = {at: self._coded(frame[at].array[1:]) for at in np.flatnonzero(~plain).tolist()}
        numbers = frame.select_dtypes("number").to_numpy(np.float64)[1:]
        if plain[numeric].all():
            return _Part(numbers, texts)
        mixed = np.full((len(numbers), len(numeric)), np.nan, order="F")
        mixed[:, plain[numeric]] = numbers
        return _Part(mixed, texts)

    def _coded(self, cells: Any) -> Coded:
        self.progress.check()
        if cells.dtype.kind == "M":
            return Coded(np.arange(len(cells)), Dates(days_of(np.asarray(cells.tz_localize(None)))))
        codes, texts = cells.factorize(use_na_sentinel=False)
        codes = codes.astype(np.min_scalar_type(len(texts)))
        return Coded(codes, [text.strip() if isinstance(text, str) else "" for text in texts.tolist()])

    def _joined(self, parts: list[_Part], column: int) -> Coded:
        pieces = [
            part.texts.get(column) or Coded(np.zeros(len(part.numbers), np.int64), [""]) for part in parts
        ]
        days = [piece.texts.days for piece in pieces if isinstance(piece.texts, Dates)]
        if len(days) == len(pieces) and not any(np.isnan(part).any() for part in days):
            return Coded.of_days(np.concatenate(days))
        known: dict[str, int] = {}
        codes = np.empty(sum(len(piece.codes) for piece in pieces), NARROW)
        places = np.split(codes, np.cumsum([len(piece.codes) for piece in pieces]))
        for piece, place in zip(pieces, places, strict=False):
            self.progress.check()
            recoded = np.array([known.setdefault(text, len(known)) for text in piece.texts], NARROW)
            recoded.take(piece.codes, out=place, mode="clip")
        return Coded(codes, list(known))


def is_small(data: bytes, width: int) -> bool:
    """Whether pandas would take longer to begin, as it does for each column, than Python takes to finish."""
    return len(data) < _BLOCK_BYTES // 10 * max(1, width / 1000) and b'"' not in data


def _iso_stamp(cells: Cells, column: int) -> str | None:
    """One cell of a column of ISO timestamps that do not repeat, which are quicker parsed than coded."""
    last = {row[column] for row in cells.rows[-100:] if column < len(row)}
    return min(last) if len(last) == 100 and cells.separator != " " and _ISO_CLOCK(min(last)) else None
