"""Text cut into cells: the separator, and the first rows, on which the guesses are made."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.readers.cells import any_number
from explorer.engine.readers.options import Options
from explorer.engine.readers.sources import SourceText, check_cells
from explorer.engine.readers.stamps import any_stamp

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_TOKEN = re.compile(r'"((?:[^"]|"")*)"|(\S+)')
_PLAIN = re.compile(r"-?[0-9]+[.,]?[0-9]*").fullmatch
_SAMPLE_ROWS, _SAMPLE_CELLS = 500, 20_000


class Grid:
    def __init__(self, text: SourceText, options: Options) -> None:
        lines = [line[:400].rstrip("\n") for line in _head(text)]
        if not any(line.strip() for line in lines):
            raise InputError("There is nothing in it. Check that it was saved or copied whole.")
        if any("\0" in line for line in lines):
            raise InputError("The file is not text. Save it as CSV or as an Excel workbook.")
        self.separator = text.separator or SEPARATORS.get(options.get("separator", "")) or _separator(lines)
        self.text = _tabbed(text) if self.separator == " " and _has_holes(lines) else text
        self.delimiter = self.text.separator or self.separator
        """What `text` is really cut at."""
        self.rows: list[list[str]] = []
        cells = 0
        for row in islice(self.records(self.text.stream()), _SAMPLE_ROWS):
            check_cells(1, len(row))
            self.rows.append([cell.strip() for cell in row])
            cells += 0 if is_comment(row) else min(len(row), _SAMPLE_CELLS // 12)
            if cells > _SAMPLE_CELLS:
                break
        self.width = max(map(len, self.rows))

    def records(self, stream: Iterable[str]) -> Iterator[list[str]]:
        try:
            yield from _split(stream, self.delimiter)
        except csv.Error as error:
            raise InputError(
                "A cell is too long to be one. Look for a quote that is never closed."
            ) from error

    @cached_property
    def kinds(self) -> list[str]:
        """For each row a letter for each cell, as `kind_of` gives it."""
        return ["".join(map(kind_of, row)).ljust(self.width) for row in self.rows]

    def missing_marks(self) -> set[str]:
        rows = (
            zip(row, kinds, strict=False)
            for row, kinds in zip(self.rows, self.kinds, strict=True)
            if "-" in kinds
        )
        return {cell for row in rows for cell, kind in row if kind == "-"}

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""


def kind_of(cell: str) -> str:
    """A space for an empty cell, "-" for a missing mark, "n" for a number, "d" for a time, "t" for text."""
    if not cell:
        return " "
    if _PLAIN(cell):
        return "n"
    value = any_number(cell)
    if value is None:
        return "d" if any_stamp(cell) else "t"
    return "-" if math.isnan(value) else "n"


def is_comment(row: list[str]) -> bool:
    return bool(row) and bool(re.match(r"[#!%](?!\d|N/A|[A-Z/0]+[!?])", row[0]))


def _head(text: SourceText) -> Iterator[str]:
    size = 0
    for line in islice(text.stream(), 300):
        yield line
        if (size := size + len(line)) > 2_000_000:
            return


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        return ([bare or inner.replace('""', '"') for inner, bare in _TOKEN.findall(line)] for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str]) -> str:
    """The first separator that cuts numbers free on most lines and leaves few of them glued together."""
    lines = [line for line in lines if re.search(r"\d", line) and not is_comment([line])]
    lines = lines[:: len(lines) // 40 + 1]
    freed, glued, reached = {}, {}, {}
    for separator in SEPARATORS.values():
        rows = [row for line in lines for row in _split([line], separator) if len(row) > 1]
        kinds = [[kind_of(cell.strip()) for cell in row] for row in rows]
        reached[separator] = sum("n" in row or "d" in row for row in kinds)
        freed[separator] = sum(row.count("n") + row.count("d") for row in kinds)
        glued[separator] = sum(
            kind == "t" and bool(re.fullmatch(r"[-+.\deE]*\d[\s;|]+[-+.,\deE\s;|]*\d", cell))
            for row, row_kinds in zip(rows, kinds, strict=True)
            for cell, kind in zip(row, row_kinds, strict=True)
        )
    most = max(reached.values())
    fitting = [mark for mark in reached if 2 * reached[mark] > max(most, len(lines) / 4)]
    clean = [mark for mark in fitting if 3 * glued[mark] <= freed[mark]]
    if clean[:1] == [" "] and all(kind_of(line.strip()) == "d" for line in lines[1:]):
        return ","
    return (clean or fitting or [","])[0]


def _has_holes(lines: list[str]) -> bool:
    """Whether text that is padded with spaces has empty cells, or spaces inside its cells."""
    if not any("  " in line for line in lines) or any('"' in line for line in lines):
        return False
    rows = [[kind_of(token) for token in line.split()] for line in lines if line.strip()]
    return len({len(row) for row in rows}) > 1 or len({row.count("t") for row in rows[1:]}) > 1


def _tabbed(text: SourceText) -> SourceText:
    """Text with tabs between its columns, if they line up; else the text as it is."""
    lines = [line.expandtabs() for line in _head(text)]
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
    csv.writer(out, delimiter="\t").writerows(cells(line.expandtabs()) for line in text.stream())
    return replace(text, data=out.getvalue().encode(), encoding="utf_8", separator="\t")
