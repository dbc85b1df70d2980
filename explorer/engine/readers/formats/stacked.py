"""Like tables, one below or beside another and each under its own title, turned into one table."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import numpy as np

from explorer.engine.core.text import counted
from explorer.engine.readers.formats.cells import Cells, kind_of
from explorer.engine.readers.formats.files import Request
from explorer.engine.readers.formats.typed import TypedCells
from explorer.engine.readers.parse.stamps import any_stamp, period_in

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


def joined_blocks(cells: Cells, header: int, columns: list[int], request: Request) -> TypedCells | None:
    """None unless the names below the row `header` come again under other times, as with a block for each year."""
    rows = cells.all_rows(request.progress)
    starts = [at - 1 for at, row in enumerate(rows) if at > header and row[0] == rows[header + 1][0]]
    times: list[str] = []
    values: dict[str, dict[str, str]] = {}
    for start, end in pairwise([*starts, len(rows)]):
        titles = rows[start][0], " ".join(rows[start - 1]).strip() if start else ""
        period = next(filter(None, map(period_in, titles)), "")
        own = {at: _in_period(rows[start][at], period) for at in columns if rows[start][at]}
        times += own.values()
        for row in takewhile(any, rows[start + 1 : end]):
            if any(row[at] for at in own):
                values.setdefault(row[0], {}).update({time: row[at] for at, time in own.items()})
    families = {found and found.family for found in map(any_stamp, times)}
    if len(starts) < 2 or len(set(times)) < len(times) or len(families) > 1 or None in families:
        return None
    request.notes.append(f"from {counted(len(starts), 'table')}, one after another")
    wide = [[name, *(own.get(time, "") for time in times)] for name, own in values.items()]
    return TypedCells(list(np.array(wide, object).T), [["Name", *times]], request.options)


def _in_period(heading: str, period: str) -> str:
    return f"{heading} {period}" if period and any_stamp(f"{heading} {period}") else heading


def joined_pairs(cells: Cells, first: int, pairs: dict[str, tuple[int, int]], request: Request) -> TypedCells:
    """`pairs` gives each series' columns of times and of values. Their data begins in the row `first`."""
    rows = cells.all_rows(request.progress)[first:]
    long = [
        (name, row[time], row[value]) for name, (time, value) in pairs.items() for row in rows if row[time]
    ]
    request.notes.append(f"from {counted(len(pairs), 'pair')} of columns")
    return TypedCells(list(np.array(long, object).T), [["Name", "Time", "Value"]], request.options)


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
