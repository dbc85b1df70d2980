"""Text: its encoding, its separator, and its cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.bulk import BulkReader, is_small, read_small
from explorer.engine.readers.formats.cells import (
    LATEST_START,
    Cells,
    first_wanted,
    is_comment,
    is_data,
    kind_of,
)
from explorer.engine.readers.formats.files import Request
from explorer.engine.readers.options import Guess, Options
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
]
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|(\S+)')
_DIGIT = re.compile(r"\d").search
_GLUED = re.compile(r"[-+.\deE]*\d[\s;|]+[-+.,\deE\s;|]*\d").fullmatch
_HEAD_BYTES = 2_000_000
_PIECE_BYTES = 50_000
_LINES_TRIED = 40


@dataclass(frozen=True)
class Text:
    data: bytes
    """UTF-8, with LF for every line end."""
    whole: bool = True
    """False where only the start was read."""

    def lines(self) -> Iterator[str]:
        return map(bytes.decode, io.BytesIO(self.data))


def read_text(request: Request) -> Text:
    data = request.content(request.limit)
    encoding = request.options.get("encoding") or _encoding(_words(data))
    request.guesses["encoding"] = Guess(encoding, "it spells the words best")
    try:
        errors = "strict" if "encoding" in request.options and request.whole else "replace"
        data = data if encoding == "utf-8" and data.isascii() else data.decode(encoding, errors).encode()
    except (LookupError, ValueError) as error:
        raise InputError(
            f'The file cannot be read as "{encoding}". Choose another ', Keyword("encoding"), "."
        ) from error
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not request.whole:
        data = data[: data.rfind(b"\n") + 1 or None]
    if b"\0" in data[:_HEAD_BYTES]:
        raise InputError(
            "The file is not text. Save it as CSV or as an Excel workbook, or set ", Keyword("encoding"), "."
        )
    request.start = data[:60_000].decode("utf-8-sig", "ignore")
    return Text(data.removeprefix(codecs.BOM_UTF8), request.whole)


def _words(data: bytes) -> bytes:
    """From where the first accent is, however far down, and without the numbers and repeats that drown them."""
    starts = range(0, len(data), _PIECE_BYTES)
    start = next((at for at in starts if not data[at : at + _PIECE_BYTES].isascii()), 0)
    return b" ".join(dict.fromkeys(re.split(rb"[-\d.,;\s]{2,}", data[start : start + 2 * _PIECE_BYTES])))


@lru_cache(maxsize=1)
def _encoding(words: bytes) -> str:
    """The files of a folder often have the same words."""
    import chardet

    found = chardet.detect(words, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    return (found or "ascii").replace("ascii", "utf-8")


class TextCells(Cells):
    def __init__(self, text: Text, options: Options, guesses: dict[str, Guess]) -> None:
        lines = [line[:400].rstrip("\n") for line in _head(text, first_wanted(options))]
        guesses["separator"] = Guess(options["separator"]) if "separator" in options else _separator(lines)
        self.separator = SEPARATORS[guesses["separator"].value]
        self.text = _tabbed(text) if self.separator == " " and _has_holes(lines) else text
        self.delimiter = self.separator if self.text is text else "\t"
        """What `text` is really cut at."""
        self.whole = text.whole
        super().__init__(([cell.strip() for cell in row] for row in self.records(self.text.lines())), options)
        self._part_headings()

    def records(self, lines: Iterable[str]) -> Iterator[list[str]]:
        try:
            yield from _split(lines, self.delimiter)
        except csv.Error as error:
            raise InputError(
                "A cell is too long to be one. Look for a quote that is never closed."
            ) from error

    def like(self, text: Text, first: int) -> "TextCells | None":
        """These guesses over another text, if it has the same rows above `first` and the same marks in its numbers."""
        same_start = list(islice(text.lines(), first)) == list(islice(self.text.lines(), first))
        same_marks = all(
            (mark in text.data) == (mark in self.text.data) for mark in (b",", b".", b";", b"\t")
        )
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
            parts = re.split(r"\s*[;,|\t]\s*", said[0].rstrip(";,|")) if len(said) == 1 else []
            if len(parts) == width > 2 and ", " not in said[0]:
                self.rows[row] = parts
                self.kinds[row] = "".join(map(kind_of, parts)).ljust(self.width)

    def read(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        if is_small(self.text.data):
            return read_small(list(self.records(self.text.lines()))[first:], first, self.width, text, decimal)
        from pandas.errors import ParserError

        stream = io.BytesIO(self.text.data)
        list(islice(self.records(map(bytes.decode, stream)), first))
        reader = BulkReader(self, self.delimiter, text, decimal, progress)
        try:
            return reader.read(self.text.data, stream.tell(), first, self.width)
        except ParserError:  # Most likely a row is longer than any of the first.
            width = max(map(len, self.records(self.text.lines())))
        try:
            return reader.read(self.text.data, stream.tell(), first, width)
        except ParserError as error:
            raise InputError(
                "The rows cannot be told apart. Look for a quote that is never closed."
            ) from error


def _head(text: Text, start: int = 0) -> Iterator[str]:
    size = 0
    for line in islice(text.lines(), start, start + LATEST_START):
        yield line
        if (size := size + len(line)) > _HEAD_BYTES:
            return


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        return ([bare or inner.replace('""', '"') for inner, bare in _TOKEN.findall(line)] for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> Guess:
    """The first of the marks for which the lines speak most."""
    lines = [line for line in lines if line.strip() and not is_comment([line])]
    numeric = [line for line in lines if _DIGIT(line)]
    numeric = [line for line in numeric if not _is_prose(line)] or numeric
    numeric = numeric[:: len(numeric) // _LINES_TRIED + 1]
    cuts = {mark: _cut(numeric, mark) for mark in SEPARATORS.values()}
    enough = max(*(reached for reached, _ in cuts.values()), len(numeric) / 4) / 2

    def evidence(name: str) -> Evidence:
        mark = SEPARATORS[name]
        reached, clean = cuts[mark]
        everywhere = mark != " " and clean and all(mark in line for line in lines)
        return weigh(
            (reached > enough, STRONG, "it parts the numbers on most lines"),
            (reached <= enough and everywhere, GOOD + HINT, "it is on every line"),
            (not clean, -GOOD, "it leaves numbers glued together"),
            (mark == " ", -HINT, "cells may hold spaces"),
            (
                mark == " " and all(kind_of(line.strip()) == "d" for line in numeric[1:]),
                -SURE,
                "it cuts dates",
            ),
        )

    best = max(SEPARATORS, key=lambda name: evidence(name).weight)
    return (
        Guess(best, found.reason) if (found := evidence(best)) else Guess("comma", "no mark parts the lines")
    )


def _cut(lines: list[str], mark: str) -> tuple[int, bool]:
    """On how many lines the mark cuts numbers or times free, and whether it leaves few of them glued together."""
    rows = [row for line in lines if mark in line for row in _split([line], mark) if len(row) > 1]
    kinds = ["".join(kind_of(cell.strip()) for cell in row) for row in rows]
    freed = sum(row.count("n") + row.count("d") for row in kinds)
    glued = sum(bool(_GLUED(cell)) and kind_of(cell.strip()) == "t" for row in rows for cell in row)
    return sum(map(is_data, kinds)), 3 * glued <= freed


def _is_prose(line: str) -> bool:
    return (
        not line[-1].isdecimal()
        and bool(re.search(r"[a-z]{2}( [a-z]+){2}\.?$", line))
        and not re.search(r"[\t;|]|,\S", line)
    )


def _has_holes(lines: list[str]) -> bool:
    """Whether text that is padded with spaces has empty cells, or spaces inside its cells."""
    if not any("  " in line for line in lines) or any('"' in line for line in lines):
        return False
    rows = [[kind_of(token) for token in line.split()] for line in lines[:300] if line.strip()]
    return len({len(row) for row in rows}) > 1 or len({row.count("t") for row in rows[1:]}) > 1


def _tabbed(text: Text) -> Text:
    """Text with tabs between its columns, if they line up; else the text as it is."""
    lines = [line.expandtabs() for line in islice(_head(text), 300)]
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
        loose = "  " not in line.strip() or not re.search(r"\d", line)
        if (len(found) == len(starts) and loose) or is_comment([line]):
            return line.split()
        row = [""] * len(starts)
        for token in found:
            at = int(np.argmax(np.minimum(stops, token.end()) - np.maximum(starts, token.start())))
            row[at] = f"{row[at]} {token[0]}".lstrip()
        return row

    if any(re.fullmatch(r"[-+.,\deE]+( [-+.,\deE]+)+", cell) for line in body for cell in cells(line)):
        return text
    out = io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(
        cells(line.expandtabs()) for line in text.lines()
    )
    return replace(text, data=out.getvalue().encode())
