"""Where the table lies among its titles and notes."""

import re
from dataclasses import dataclass
from functools import lru_cache

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.readers.formats.cells import LATEST_START, Cells, first_wanted, is_comment
from explorer.engine.readers.infer.numeric_headings import are_headings, is_row_of_times
from explorer.engine.readers.infer.titles import column_titles
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse import words

_LOOKED_AT = 200
"""Headings are looked for this many rows either side of the first row that is like data."""
_DETAILS = 30
"""More rows with numbers than this are no block of details above the table."""
_NARROW = 0.7
"""Details fill at most this share of the table's width."""
_MOST_HEADING_ROWS = 12
_ROLES = ("meta", "ignore", "weight")


@dataclass(frozen=True)
class Frame:
    header: int | None
    """The row with the main headings. Rows count from 0."""
    heading_rows: list[int]
    first: int
    """The first row of data."""
    kinds: str
    """What each column mostly holds, as in `kind_of`; a space if nothing so far."""
    parts: list[tuple[str, ...]]
    """Each column's heading, in several parts where it takes several rows to tell the columns apart."""
    roles: list[set[str]]
    """The other words above each column, in lower case."""


def find_frame(cells: Cells, options: Options) -> Frame:
    filled = _filled_rows(cells, cells.heading_rows or first_wanted(options))
    kinds = _column_kinds(cells, filled[len(filled) // 3 :])
    if cells.heading_rows:
        block = list(range(cells.heading_rows))
        first = cells.heading_rows
    elif "header_row" in options:
        header = _given_row(cells, options, "header_row")
        block = [] if header < 0 else [header]
        later = [row for row in filled if row > header and _fits(cells.kinds[row], kinds)]
        first = _with_empty_rows(cells, later[0], kinds, header) if later else header + 1
    else:
        block, first = _guessed_start(cells, kinds, filled)
    if "first_row" in options:
        first = max(_given_row(cells, options, "first_row"), 0)
    block = [row for row in block if row < first]
    last = int(options.get("last_row", len(cells.rows)))
    kinds = _column_kinds(cells, [row for row in filled if first <= row < last])
    if not block:
        return Frame(None, [], first, kinds, [("",)] * cells.width, [set()] * cells.width)
    header, parts = column_titles(cells, block, first, kinds)
    roles = [{cells.cell(row, at).lower() for row in range(header + 1, first)} for at in range(cells.width)]
    return Frame(header, block, first, kinds, parts, roles)


def _filled_rows(cells: Cells, start: int) -> list[int]:
    """The rows with numbers or else, as in a log of events, those with dates."""
    rows = [
        row for row in range(start, len(cells.rows)) if cells.heading_rows or not is_comment(cells.rows[row])
    ]
    numeric = [row for row in rows if "n" in cells.kinds[row]]
    dated = [row for row in rows if "d" in cells.kinds[row]]
    if numeric or len(dated) > 1:
        return numeric or dated
    if len(cells.rows) > start + LATEST_START:
        raise InputError(
            f"No table begins in its first {LATEST_START:,} rows. Set ", Keyword("header_row"), "."
        )
    raise InputError(
        "There are no numbers in it. Check the ", Keyword("separator"), ", or open a table of values."
    )


def _guessed_start(cells: Cells, kinds: str, filled: list[int]) -> tuple[list[int], int]:
    """The rows of headings, and the first row of data."""
    first = _first_row(cells, kinds, filled)
    block = _heading_rows(cells, kinds, first)
    first = _with_empty_rows(cells, first, kinds, block[-1]) if block else first
    first = next((row for row in block[1:] if _is_spoilt_data(cells, kinds, row)), first)
    while first + 2 < len(cells.rows) and is_row_of_times(cells, kinds, first, block):
        block.append(first)
        first += 1
    return block, first


def _given_row(cells: Cells, options: Options, key: str) -> int:
    row = int(options[key])
    if row > len(cells.rows):
        raise InputError(Keyword(key), f" is {row:,}, which is beyond the start of the table.")
    return row - 1


def _column_kinds(cells: Cells, rows: list[int]) -> str:
    """Numbers win a tie: a column that is half numbers has typos, and is no label."""
    kinds = []
    for column in map("".join, zip(*(cells.kinds[row] for row in rows), strict=True)):
        most = max("ndt", key=column.count)
        kinds.append(most if most in column else " ")
    return "".join(kinds).ljust(cells.width)


def _under(row: str, kinds: str, wanted: str = "n") -> str:
    """The kinds of a row's cells in the first columns of the wanted kinds."""
    return "".join(cell for cell, kind in zip(row[:1000], kinds, strict=False) if kind in wanted)


@lru_cache(maxsize=64)
def _fits(row: str, kinds: str) -> bool:
    """Whether a row holds what the columns below it hold."""
    values = _under(row, kinds)
    dates = _under(row, kinds, "d")
    if dates:
        return dates[0] in "dn" and "t" not in dates[: 1 + ("n" not in values)]
    return values.count("n") >= max(1, values.count("t") + values.count("d"))


def _is_heading(row: str, kinds: str) -> bool:
    """Whether a row that is not data has words above about half of the columns of numbers."""
    above = _under(row, kinds, "nd")
    said = len(above) - above.count(" ") - above.count("-")
    alone = len(row.replace(" ", "")) == 1 and len(kinds.replace(" ", "")) > 2
    return not _fits(row, kinds) and 2 * said >= len(above) and said > 0 and not alone


def _first_row(cells: Cells, kinds: str, filled: list[int]) -> int:
    fitting = [row for row in filled if _fits(cells.kinds[row], kinds)] or filled
    fitting = sorted({*fitting, *(row for row, line in enumerate(cells.kinds) if _is_dated(line, kinds))})
    headings: list[int] = []
    for row in range(max(fitting[0] - _LOOKED_AT, 0), min(fitting[-1], fitting[0] + _LOOKED_AT)):
        before = [other for other in fitting if other < row and other > max(headings, default=-1)]
        if len(before) > _DETAILS:
            break
        named = _is_heading(cells.kinds[row], kinds) and not is_comment(cells.rows[row])
        if (named or row in fitting) and _is_preamble(cells, before, row, headings):
            above = bool(headings) and headings[-1] == row - 1
            if named or (not _is_dated(cells.kinds[row], kinds) and are_headings(cells, kinds, row, above)):
                headings.append(row)
    rows = [row for row in fitting if row > max(headings, default=-1)]
    widths = [len(cells.kinds[row].rstrip()) for row in rows[:4]]
    stub = not headings and len(widths) == 4 and widths[0] <= 2 and widths[1] == widths[2] == widths[3] > 8
    return rows[stub]


def _is_dated(row: str, kinds: str) -> bool:
    return (
        "d" in kinds and row[kinds.index("d")] == "d" and len(row.replace(" ", "")) > 1 and _fits(row, kinds)
    )


def _is_preamble(cells: Cells, before: list[int], row: int, headings: list[int]) -> bool:
    """Whether the rows with numbers above `row` are details of the export rather than data."""
    if not before:
        return True
    if any(cells.rows[row] == cells.rows[other] for other in headings):
        return False
    width = len(cells.kinds[row].replace(" ", ""))
    narrow = all(len(cells.kinds[other].replace(" ", "")) <= _NARROW * width for other in before)
    apart = any(not cells.kinds[other].strip() for other in range(before[-1], row))
    return (narrow and not headings) or (apart and len(before) <= (1 if headings else _DETAILS))


def _heading_rows(cells: Cells, kinds: str, first: int) -> list[int]:
    """The rows of words just above the data, with any sparse row of merged cells on top."""
    rows: list[int] = []
    for row in range(first - 1, -1, -1):
        line = cells.kinds[row]
        above = _under(cells.kinds[row], kinds, "nd")
        said = len(above) - above.count(" ") - above.count("-")
        extra = len(cells.rows[row]) - len(cells.rows[first])
        under_comment = rows and extra == 0 and is_comment(cells.rows[rows[0]])
        if is_comment(cells.rows[row]) and (rows or extra > 1) and not under_comment:
            break
        wide = _is_heading(line, kinds) or (_fits(line, kinds) and (2 * said >= len(above) or bool(rows)))
        if wide or (rows and said > 1):
            rows.insert(0, row)
        elif rows and not (line.strip() and kinds.count("n") > 2 and "d" in kinds):
            break
    return rows[-_MOST_HEADING_ROWS:]


def _is_spoilt_data(cells: Cells, kinds: str, row: int) -> bool:
    """Whether what looks like one more row of headings is a row of data with a typo."""
    values = _under(cells.kinds[row], kinds)
    name = cells.cell(row, 0)
    if "d" in kinds:
        return "n" in values and "t" not in values and cells.cell(row, kinds.index("d"))[:1].isdecimal()
    if kinds[0] != "t" or _fits(cells.kinds[row], kinds) or cells.kinds[row][0] != "t":
        return False
    headed = " " not in cells.kinds[row - 1][1 : len(kinds.rstrip())]
    return (
        headed and ("n" in values or values == "t") and not (words.says_label(name) or words.says_time(name))
    )


def _with_empty_rows(cells: Cells, first: int, kinds: str, heading: int) -> int:
    """The first row of data, counting those without values, but no row that only goes on with the headings."""
    for row in range(heading + 1, first):
        said = [cell for cell in cells.rows[row] if cell.strip("-:")]
        roles = all(words.says_time(cell) or words.says_label(cell) or cell in _ROLES for cell in said)
        if not roles and not _is_heading(cells.kinds[row], kinds) and not is_comment(cells.rows[row]):
            return row if "d" not in kinds or re.search(r"\d", cells.cell(row, kinds.index("d"))) else first
    return first
