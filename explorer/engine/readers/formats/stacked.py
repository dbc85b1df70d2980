"""Like tables, one below or beside another and each under its own title, turned into one table."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.engine.core.text import counted
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.formats.cells import Cells, kind_of
from explorer.engine.readers.formats.files import Request
from explorer.engine.readers.formats.typed import TypedCells
from explorer.engine.readers.parse.stamps import DATED, any_stamp, period_in, stem_of

_TITLE_ROWS = 12


def joined_tables(cells: Cells, header: int, first: int, series: int, request: Request) -> TypedCells | None:
    """None unless there are more such tables than the first has `series`. Its data begins in the row `first`."""
    rows = cells.all_rows(request.progress)
    starts = [at for at, row in enumerate(rows) if row == rows[header]]
    if len(starts) <= series or (names := _names(rows, starts)) is None:
        return None
    time = kind_of(rows[first][0])
    long = [
        (name, *row)
        for name, start, end in zip(names, starts, [*starts[1:], len(rows)], strict=True)
        for row in rows[start + 1 : end]
        if kind_of(row[0]) == time
    ]
    request.notes.append(f"from {counted(len(starts), 'table')}, named by their titles")
    return TypedCells(list(np.array(long, object).T), [["Name", *rows[header]]], request.options)


def joined_blocks(cells: Cells, family: str, request: Request) -> TypedCells | None:
    """None unless the same names come again under other times of this `family`, as with a block for each year."""
    rows = cells.all_rows(request.progress)
    starts = [at for at, row in enumerate(rows) if _heads_block(row, rows[at - 1] if at else (), family)]
    blocks = [_block(rows, start, end, family) for start, end in pairwise([*starts, len(rows)])]
    if len(blocks) < 2 or len({block.subject for block in blocks}) > 1:
        return None
    times = [time for block in blocks for time in block.times]
    names = dict.fromkeys(name for block in blocks for name in block.rows)
    shared = all(2 * len(block.rows.keys() & blocks[0].rows) > len(block.rows) for block in blocks)
    if len(set(times)) < len(times) or not shared:
        return None
    request.notes.append(f"from {counted(len(blocks), 'table')}, one after another")
    wide = [[name, *(cell for block in blocks for cell in block.of(name))] for name in names]
    return TypedCells(list(np.array(wide, object).T), [["Name", *times]], request.options)


class _Block(NamedTuple):
    subject: tuple[str, ...]
    """The words of its title."""
    times: list[str]
    rows: dict[str, list[str]]

    def of(self, name: str) -> list[str]:
        return self.rows.get(name, [""] * len(self.times))


def _timed(row: Sequence[str], family: str) -> list[int]:
    return [at for at, cell in enumerate(row) if at and (found := any_stamp(cell)) and found.family == family]


def _heads_block(row: Sequence[str], above: Sequence[str], family: str) -> bool:
    """Years may as well be values, unless none stand above them."""
    apart = family != "year" or not any(above[1:])
    return apart and 2 * len(_timed(row, family)) > sum(map(bool, row[1:]))


def _block(rows: Sequence[Sequence[str]], start: int, end: int, family: str) -> _Block:
    title = " ".join(rows[start - 1]).strip() if start and not any(rows[start - 1][1:]) else ""
    period = period_in(rows[start][0]) or period_in(title) or ""
    columns = _timed(rows[start], family)
    filled = [row for row in rows[start + 1 : end] if any(row[at] for at in columns)]
    names = unique([row[0] for row in filled])
    values = {name: [row[at] for at in columns] for name, row in zip(names, filled, strict=True)}
    subject = stem_of(title) if period_in(title) else ()
    return _Block(subject, [_in_period(rows[start][at], period) for at in columns], values)


def _in_period(heading: str, period: str) -> str:
    return f"{heading} {period}" if period and any_stamp(f"{heading} {period}") else heading


def joined_pairs(cells: Cells, first: int, pairs: dict[str, tuple[int, int]], request: Request) -> TypedCells:
    """`pairs` gives each series' columns of times and of values. Their data begins in the row `first`."""
    rows = cells.all_rows(request.progress)[first:]
    long = [
        (name, row[time], row[value]) for name, (time, value) in pairs.items() for row in rows if row[time]
    ]
    if len({found.family for _, time, _ in long if (found := any_stamp(time))}) > 1:
        long = [(name, _first_day(time), value) for name, time, value in long]
    request.notes.append(f"from {counted(len(pairs), 'pair')} of columns")
    return TypedCells(list(np.array(long, object).T), [["Name", "Time", "Value"]], request.options)


def _first_day(text: str) -> str:
    """Of a period, so that quarters and months can share an axis."""
    found = any_stamp(text)
    return str(np.datetime64(int(found.value), "D")) if found and found.family in DATED[1:] else text


def _names(rows: Sequence[Sequence[str]], starts: list[int]) -> list[str] | None:
    """The highest line of words that differs for each table, less the words that all begin with."""
    for above in range(min(starts[0], _TITLE_ROWS), 0, -1):
        lines = [rows[start - above] for start in starts]
        titles = [tuple(" ".join(line).split()) for line in lines]
        if len(set(titles)) == len(titles) and all(kind_of(line[0]) == "t" for line in lines):
            while all(len(title) > 1 and title[0] == titles[0][0] for title in titles):
                titles = [title[1:] for title in titles]
            return [" ".join(title) for title in titles]
    return None
