"""Text: its encoding, its separator, and its cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest

import numpy as np

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.bulk import BulkReader, is_small
from explorer.engine.readers.formats.cells import Cells, is_comment, is_data, kind_of, kinds_of, sample_span
from explorer.engine.readers.formats.files import Request, check_cells
from explorer.engine.readers.formats.typed import typed_body
from explorer.engine.readers.options import Guess, Options
from explorer.engine.readers.parse.numbers import has_digit
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
]
_NOT_TEXT = "The file is not text. Save it as CSV or as an Excel workbook, or set ", Keyword("encoding"), "."
_OPEN_QUOTE = "The rows cannot be told apart. Look for a quote that is never closed."
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|(\S+)')
_GLUED = re.compile(r"[-+.\deE]*\d[\s;|]+[-+.,\deE\s;|]*\d").fullmatch
_HEAD_BYTES = 2_000_000
_PIECE_BYTES = 50_000
_LINES_TRIED = 40
_ALIGNED_LINES = 300


@dataclass(frozen=True)
class Text:
    data: bytes
    """UTF-8, with LF for every line end."""
    whole: bool = True
    """False where only the start was read."""

    @classmethod
    def of_rows(cls, rows: Iterable[list[str]], whole: bool) -> "Text":
        out = io.StringIO()
        csv.writer(out, delimiter="\t", lineterminator="\n").writerows(rows)
        return cls(out.getvalue().encode(), whole)

    def lines(self) -> Iterator[str]:
        return map(bytes.decode, io.BytesIO(self.data))


def read_text(request: Request) -> Text:
    data = request.content(request.limit)
    encoding = request.options.get("encoding") or _encoding(_words(data))
    if encoding is None:
        raise InputError(*_NOT_TEXT)
    request.guesses["encoding"] = Guess(
        "utf-8" if encoding == "ascii" else encoding, "it spells the words best"
    )
    try:
        errors = "strict" if "encoding" in request.options and request.whole else "replace"
        data = data if encoding == "ascii" and data.isascii() else data.decode(encoding, errors).encode()
    except (LookupError, ValueError) as error:
        cure = "Choose another ", Keyword("encoding"), "."
        raise InputError(f'The file cannot be read as "{encoding}". ', *cure) from error
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not request.whole:
        data = data[: data.rfind(b"\n") + 1 or None]
    if b"\0" in data[:_HEAD_BYTES]:
        raise InputError(*_NOT_TEXT)
    request.start = data[:60_000].decode("utf-8-sig", "ignore")
    return Text(data.removeprefix(codecs.BOM_UTF8), request.whole)


def _words(data: bytes) -> bytes:
    """From where the first accent is, however far down, and without the numbers and repeats that drown them."""
    starts = range(0, len(data), _PIECE_BYTES)
    start = next((at for at in starts if not data[at : at + _PIECE_BYTES].isascii()), 0)
    return b" ".join(dict.fromkeys(re.split(rb"[-\d.,;\s\x1a]{2,}", data[start : start + 2 * _PIECE_BYTES])))


@lru_cache(maxsize=1)
def _encoding(words: bytes) -> str | None:
    """The files of a folder often have the same words."""
    import chardet

    return chardet.detect(words, include_encodings=_ENCODINGS, compat_names=False)["encoding"]


class TextCells(Cells):
    def __init__(self, text: Text, options: Options, guesses: dict[str, Guess]) -> None:
        lines = [line[:400].rstrip("\n") for line in _head(text, sample_span(options))]
        guesses["separator"] = Guess(options["separator"]) if "separator" in options else _separator(lines)
        self.separator = SEPARATORS[guesses["separator"].value]
        self.text = _tabbed(text) if self.separator == " " and _has_holes(lines) else text
        self.delimiter = self.separator if self.text is text else "\t"
        """What `text` is really cut at."""
        self.whole = text.whole
        rows = _split(self.text.lines(), self.delimiter)
        super().__init__(([cell.strip() for cell in row] for row in rows), options)
        self._part_headings()

    def like(self, text: Text, first: int) -> "TextCells | None":
        """These guesses over another text, if it has the same rows above `first` and the same marks in its numbers."""
        same_start = list(islice(text.lines(), first)) == list(islice(self.text.lines(), first))
        same_marks = all((mark in text.data) == (mark in self.text.data) for mark in b",.;\t")
        if not (first and same_start and same_marks and self.delimiter == self.separator):
            return None
        other = copy(self)
        other.text = text
        return other

    def _part_headings(self) -> None:
        """Headings may have another separator than the values below them."""
        first = next((row for row, kinds in enumerate(self.kinds) if kinds.count("n") > 1), 0)
        width = len(self.kinds[first].rstrip())
        for row in range(first):
            said = list(filter(None, self.rows[row]))
            marks = r"\s+" if said and "  " in said[0] else r"\s*[;,|\t]\s*"
            parts = re.split(marks, said[0].rstrip(";,|")) if len(said) == 1 else []
            if len(parts) == width > 2 and ", " not in said[0]:
                self.rows[row] = parts
                self.kinds[row] = kinds_of(parts).ljust(self.width)

    def read(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        if is_small(self.text.data, self.width):
            return self._read_small(first, text, decimal, progress)
        from pandas.errors import ParserError

        stream = io.BytesIO(self.text.data)
        list(islice(_split(map(bytes.decode, stream), self.delimiter), first))
        reader = BulkReader(self, self.delimiter, text, decimal, progress)
        try:
            return reader.read(self.text.data, stream.tell(), first, self.width)
        except ParserError:  # Most likely a row is longer than any of the first.
            width = max(map(len, _split(self.text.lines(), self.delimiter)))
        try:
            return reader.read(self.text.data, stream.tell(), first, width)
        except ParserError as error:
            raise InputError(_OPEN_QUOTE) from error

    def _read_small(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        rows = list(_split(self.text.lines(), self.delimiter))[first:]
        check_cells(len(rows), max(map(len, rows), default=0))
        columns = [column[1:] for column in zip_longest([""] * self.width, *rows, fillvalue="")]
        arrays = [
            _array(cells, numeric=decimal == "." and at not in text) for at, cells in enumerate(columns)
        ]
        return typed_body(arrays, first, text, progress)


def _array(cells: Sequence[str], *, numeric: bool) -> np.ndarray:
    """Numbers, if all the cells of a `numeric` column are bare ones. Python alone reads 1_000 as one."""
    with suppress(ValueError):
        if numeric and "_" not in "".join(cells):
            return np.array([float(cell or "nan") for cell in cells])
    return np.array(cells, object)


def _head(text: Text, rows: range) -> Iterator[str]:
    size = 0
    for line in islice(text.lines(), rows.start, rows.stop):
        yield line
        if (size := size + len(line)) > _HEAD_BYTES:
            return


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        for line in lines:
            yield [bare or inner.replace('""', '"') for inner, bare in _TOKEN.findall(line)]
        return
    try:
        yield from csv.reader(lines, delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(_OPEN_QUOTE) from error


def _separator(lines: list[str]) -> Guess:
    """The first of the marks for which the lines speak most."""
    lines = [line for line in lines if line.strip() and not is_comment([line])]
    numeric = [line for line in lines if has_digit(line)]
    numeric = [line for line in numeric if not _is_prose(line)] or numeric
    numeric = numeric[:: len(numeric) // _LINES_TRIED + 1]
    cuts = {mark: _cut(numeric, mark) for mark in SEPARATORS.values()}
    enough = max(*(reached for reached, _ in cuts.values()), len(numeric) / 4) / 2
    dates = all(kind_of(line.strip()) == "d" for line in numeric[1:])

    def evidence(name: str) -> Evidence:
        mark = SEPARATORS[name]
        reached, clean = cuts[mark]
        everywhere = mark != " " and clean and all(mark in line for line in lines)
        return weigh(
            (reached > enough, STRONG, "it parts the numbers on most lines"),
            (everywhere, HINT if reached > enough else GOOD + HINT, "it is on every line"),
            (not clean, -GOOD, "it leaves numbers glued together"),
            (mark == " ", -HINT, "cells may hold spaces"),
            (mark == " " and dates, -SURE, "it cuts dates"),
        )

    best = max(SEPARATORS, key=lambda name: evidence(name).weight)
    return Guess(best, found.reason) if (found := evidence(best)) else Guess("comma", "no mark parts lines")


def _cut(lines: list[str], mark: str) -> tuple[int, bool]:
    """On how many lines the mark cuts numbers or times free, and whether it leaves few of them glued together."""
    rows = [row for line in lines if mark in line for row in _split([line], mark) if len(row) > 1]
    kinds = [kinds_of(map(str.strip, row)) for row in rows]
    freed = sum(row.count("n") + row.count("d") for row in kinds)
    glued = sum(bool(_GLUED(cell)) and kind_of(cell.strip()) == "t" for row in rows for cell in row)
    return sum(map(is_data, kinds)), 3 * glued <= freed


def _is_prose(line: str) -> bool:
    return bool(re.search(r"[a-z]{2}( [a-z]+){2}\.?$", line)) and not re.search(r"[\t;|]|,\S", line)


def _has_holes(lines: list[str]) -> bool:
    """Whether text that is padded with spaces has empty cells, or spaces inside its cells."""
    if not any("  " in line for line in lines) or any('"' in line for line in lines):
        return False
    rows = [kinds_of(line.split()) for line in lines[:_ALIGNED_LINES] if line.strip()]
    return len({len(row) for row in rows}) > 1 or len({row.count("t") for row in rows[1:]}) > 1


def _tabbed(text: Text) -> Text:
    """Text with tabs between its columns, if they line up; else the text as it is."""
    lines = [line.expandtabs() for line in _head(text, range(_ALIGNED_LINES))]
    if max(map(len, lines)) > 2000:  # Written by a program, not laid out for the eye.
        return text
    ends = [(line, line.split()[-1]) for line in lines if line.strip() and not is_comment([line])]
    body = [line for line, last in ends if kind_of(last) in "n-"]
    body = body[len(body) // 8 :]
    inked = np.zeros(max(map(len, body), default=0) + 2, bool)
    tokens = [[found.span() for found in _TOKEN.finditer(line)] for line in body]
    for start, end in (span for spans in tokens for span in spans):
        inked[start + 1 : end + 1] = True
    starts, stops = np.flatnonzero(np.diff(inked)).reshape(-1, 2).T
    if len(starts) < 2:
        return text

    def cells(line: str) -> list[str]:
        found = list(_TOKEN.finditer(line))
        loose = "  " not in line.strip() or not has_digit(line)
        if (len(found) == len(starts) and loose) or is_comment([line]):
            return line.split()
        row = [""] * len(starts)
        for token in found:
            at = int(np.argmax(np.minimum(stops, token.end()) - np.maximum(starts, token.start())))
            row[at] = f"{row[at]} {token[0]}".lstrip()
        return row

    if any(re.fullmatch(r"[-+.,\deE]+( [-+.,\deE]+)+", cell) for line in body for cell in cells(line)):
        return text
    return Text.of_rows((cells(line.expandtabs()) for line in text.lines()), text.whole)
