"""A table from any format: its first rows, on which the guesses are made, and a way to read them all."""

import math
import re
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from itertools import islice
from typing import Any, Self

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.files import check_cells
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse.numbers import any_number, is_status
from explorer.engine.readers.parse.stamps import Moment, any_stamp

_LATEST_START = 2000
_SAMPLE_ROWS = 500
_SAMPLE_CELLS = 20_000
_PLAIN = re.compile(r"-?[0-9]+[.,]?[0-9]*").fullmatch
_COMMENT = re.compile(r"[#!%](?!\d|N/[AD]|NV|[A-Z/0]+[!?])").match


class Cells:
    separator = "\t"
    heading_rows: int | None = None
    """How many rows of headings there are, where the format says so."""
    every_row = False
    """Whether each row must be kept, so that results line up with the rows of a caller's own table."""
    index: Sequence[int] = ()
    """The columns that the caller's own table is indexed by."""
    whole = True

    def __init__(self, rows: Iterable[list[str]], options: Options) -> None:
        self.implied: dict[str, Any] = {}
        """The options that the format itself settles."""
        self.rows: list[list[str]] = []
        kinds = []
        span = sample_span(options)
        counted = size = 0
        for row in islice(rows, span.stop + _SAMPLE_ROWS):
            check_cells(1, len(row))
            self.rows.append(row)
            kinds.append(kinds_of(row))
            if len(kinds) > span.start and is_data(kinds[-1]) and not is_comment(row):
                counted += 1
                size += min(len(row), _SAMPLE_CELLS // 12)
            if counted == _SAMPLE_ROWS or size > _SAMPLE_CELLS:
                break
        self.width = max(map(len, self.rows), default=0)
        if not self.width:
            raise InputError("There is nothing in it. Check that it was saved or copied whole.")
        self.kinds = [row.ljust(self.width) for row in kinds]
        """For each row a letter for each cell, as `kind_of` gives it."""

    def read(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        """The rows from `first` on, with the columns `text` as text and all others as numbers."""
        raise NotImplementedError

    def all_rows(self, progress: Progress) -> list[tuple[str, ...]]:
        """As text, for a table that must be rearranged before it can be read."""
        body = self.read(0, range(self.width), ".", progress)
        return list(zip(*(body.labels[at].at() for at in range(self.width)), strict=True))

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def within(self, rows: range) -> Self:
        """The same cells, with the other rows of the sample blank."""
        part = copy(self)
        part.rows = [row if at in rows else [] for at, row in enumerate(self.rows)]
        part.kinds = [row if at in rows else " " * self.width for at, row in enumerate(self.kinds)]
        return part


def sample_span(options: Options) -> range:
    """The rows, from 0, in which the table must begin. The options may say where they start."""
    start = max(int(options.get("header_row", 0)) or int(options.get("first_row", 0)), 1) - 1
    return range(start, start + _LATEST_START)


def kinds_of(cells: Iterable[str]) -> str:
    return "".join(map(kind_of, cells))


def kind_of(cell: str) -> str:
    """A space for an empty cell, "-" for a missing mark, "n" for a number, "d" for a time, "t" for text."""
    if not cell:
        return " "
    if isinstance(cell, Moment):
        return "d"
    return "n" if _PLAIN(cell) else _kind_of_dressed(cell)


@lru_cache(maxsize=1 << 14)
def _kind_of_dressed(cell: str) -> str:
    value = any_number(cell)
    if value is None:
        return "-" if is_status(cell) else "d" if any_stamp(cell) else "t"
    return "-" if math.isnan(value) else "n"


def is_data(kinds: str) -> bool:
    return "n" in kinds or "d" in kinds


def is_comment(row: list[str]) -> bool:
    return bool(row and _COMMENT(row[0]))
