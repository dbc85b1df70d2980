"""Where the table lies among its titles and notes, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.readers.formats.cells import LATEST_START, Cells, first_wanted, is_comment
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.parse.times import is_sorted

_APART = 3
"""Wavelengths and the like are at least this many times as large as the values below them."""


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
    start = cells.heading_rows or first_wanted(options)
    rows = [
        row for row in range(start, len(cells.rows)) if not is_comment(cells.rows[row]) or cells.heading_rows
    ]
    filled = [row for row in rows if "n" in cells.kinds[row]] or [
        row for row in rows if "d" in cells.kinds[row]
    ][1:]
    if not filled and len(cells.rows) > start + LATEST_START:
        raise InputError(
            f"No table begins in its first {LATEST_START:,} rows. Set ", Keyword("header_row"), "."
        )
    if not filled:
        raise InputError(
            "There are no numbers in it. Check the ", Keyword("separator"), ", or open a table of values."
        )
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
        first = _first_row(cells, kinds, filled)
        block = _heading_rows(cells, kinds, first)
        first = _with_empty_rows(cells, first, kinds, block[-1]) if block else first
        first = next((row for row in block[1:] if _is_spoilt_data(cells, kinds, row)), first)
        while first + 2 < len(cells.rows) and _is_row_of_times(cells, kinds, first, block):
            block.append(first)
            first += 1
    if "first_row" in options:
        first = max(_given_row(cells, options, "first_row"), 0)
    block = [row for row in block if row < first]
    last = int(options.get("last_row", len(cells.rows)))
    kinds = _column_kinds(cells, [row for row in filled if first <= row < last])
    return _headed(cells, block, first, kinds)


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
    for row in range(max(fitting[0] - 200, 0), min(fitting[-1], fitting[0] + 200)):
        before = [other for other in fitting if other < row and other > max(headings, default=-1)]
        if len(before) > 30:
            break
        named = _is_heading(cells.kinds[row], kinds) and not is_comment(cells.rows[row])
        if (named or row in fitting) and _is_preamble(cells, before, row, headings):
            above = bool(headings) and headings[-1] == row - 1
            if named or _numbers_are_headings(cells, kinds, row, above):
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
    narrow = all(len(cells.kinds[other].replace(" ", "")) <= 0.7 * width for other in before)
    apart = any(not cells.kinds[other].strip() for other in range(before[-1], row))
    return (narrow and not headings) or (apart and len(before) <= (1 if headings else 30))


def _numbers(cells: Cells, row: int, columns: list[int]) -> Floats:
    values = np.array([any_number(cells.cell(row, column)) for column in columns], np.float64)
    return np.where(np.abs(values) < 1e150, values, np.nan)


def _numbers_are_headings(cells: Cells, kinds: str, row: int, under_headings: bool) -> bool:
    """Years, wavelengths or ids above the values, as opposed to a first series."""
    columns = [at for at, kind in enumerate(cells.kinds[row]) if kind == "n"][:100]
    below = [other for other in range(row + 1, min(row + 30, len(cells.rows))) if "n" in cells.kinds[other]]
    if not below or not columns or _is_dated(cells.kinds[row], kinds):
        return False
    run = _numbers(cells, row, columns)
    body = np.array([_numbers(cells, other, columns) for other in below])
    dated = [any_stamp(cells.cell(row, at)) is not None and run[i] % 1 == 0 for i, at in enumerate(columns)]
    if all(dated) and len(run) > 1 and (run.min() > 1e5 or np.diff(np.unique(run)).max(initial=0) <= 100):
        near = np.abs(body - run) <= 0.05 * run
        even = np.ptp(np.diff(run)) == 0 and run[0] != run[1]
        if (near.mean() < 0.2 and (len(run) > 2 or even)) or (even and len(run) > 3):
            return not under_headings or even or len(set(cells.rows[row - 1])) <= len(run) // 2 + 2
    if under_headings or is_mirrored(np.vstack([run, body])):
        return False
    corner = [(at, cell) for at, cell in enumerate(cells.rows[row]) if at < columns[0]]
    for at, cell in corner:
        telling = words.says_label(cell) or words.says_time(cell) or words.says_class(cell)
        if kinds[at] == "n" and cell and not re.search(r"\d", cell) and cells.kinds[row][at] == "t":
            return True
        if telling and len(cell) > 1 and not re.search(r"\d", cell) and cell != cells.cell(below[0], at):
            return True
    if len(run) < 2 or not is_sorted(run):
        return False
    if corner and not any(cell for _, cell in corner) and any(cells.cell(below[0], at) for at, _ in corner):
        return True
    if any(_are_alike(cell, cells.cell(below[0], at)) for at, cell in corner):
        return False
    return _is_a_scale(run, body)


def _is_a_scale(run: Floats, body: Floats) -> bool:
    """Whether sorted numbers mark off the columns: in even, round steps, or far from all the values below."""
    steps = np.diff(body, axis=1)
    even = np.allclose(np.diff(run), run[1] - run[0], rtol=1e-3, atol=0) and (run.round(3) == run).all()
    if even and np.isclose(steps, steps[:, :1]).all(axis=1).mean() < 0.2:
        whole = (run % 1 == 0).all() and np.mean(np.nan_to_num(body) % 1 != 0) > 0.5
        return len(run) >= (3 if whole and run[0] in (0, 1) else 8)
    monotone = np.any((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
    apart = np.abs(run).min() > _APART * np.abs(np.nan_to_num(body)).max()
    return len(run) >= 12 and len(body) >= 5 and bool(apart and not monotone)


def _are_alike(name: str, other: str) -> bool:
    """A and B, or s1 and s2."""
    stems = {re.sub(r"\d+", "0", text) for text in (name, other)}
    return bool(name) and (len(stems) == 1 or len(name) == len(other) == 1)


def _is_row_of_times(cells: Cells, kinds: str, row: int, block: list[int]) -> bool:
    """Whether rising numbers beside a word such as Time, under other headings, are the times of the columns."""
    if "d" in kinds or any("d" in _under(cells.kinds[above], kinds) for above in block):
        return False
    columns = [at for at, kind in enumerate(cells.kinds[row]) if kind == "n" and kinds[at] == "n"][:100]
    corner = cells.rows[row][: min(columns, default=0)]
    if len(columns) < 3 or (np.diff(_numbers(cells, row, columns)) <= 0).any():
        return False
    above = [cells.cell(block[-1], at) for at in columns] if block else []
    if any(words.says_time(cell) and len(cell) > 1 for cell in corner):
        return not (above and all(map(any_stamp, above))) and corner != cells.rows[row + 1][: len(corner)]
    return len(set(above)) == 1 and bool(corner) and not any(corner)


def is_mirrored(block: Floats) -> bool:
    """Whether this is the corner of a distance matrix."""
    side = min(block.shape)
    corner = block[:side, :side]
    return side > 2 and not corner.diagonal().any() and np.array_equal(corner, corner.T)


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
    return rows[-12:]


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


_ROLES = ("meta", "ignore", "weight")


def _headed(cells: Cells, block: list[int], first: int, kinds: str) -> Frame:
    if not block:
        return Frame(None, [], first, kinds, [("",)] * cells.width, [set()] * cells.width)
    reach = Counter(len(line.rstrip()) for line in cells.kinds[first:] if "n" in line).most_common(1)
    levels = [_level(cells.rows[row], reach[0][0] if reach else 0, kinds) for row in block]
    values = [at for at, kind in enumerate(kinds) if kind in "n "]

    def counts_time(level: list[str]) -> bool:
        return any(words.says_time(cell) for cell, kind in zip(level[:8], kinds, strict=False) if kind == "t")

    def merit(level: list[str]) -> tuple[bool, int, bool]:
        line = list(dict.fromkeys(level[at] for at in values if level[at]))
        stamps = [found for cell in line[-20:] if (found := any_stamp(cell))]
        timed = len(line) > 1 and 3 * len(stamps) > 2 * len(line[-20:])
        timed = timed and (stamps[0].family != "step" or len(stamps) == len(line[-20:]))
        timed |= len(line) > 2 and counts_time(level) and any_number(line[-1]) is not None
        return timed and "d" not in kinds, len(line), words.says_time(level[0])

    merits = [merit(level) for level in levels]
    main = merits.index(max(merits))
    named = [levels[main][at] for at in values if levels[main][at]]
    partial = len(set(named)) < len(named) or 2 * len(named) <= kinds.count("n")
    used = [at for at, (_, count, _) in enumerate(merits) if at == main or (partial and count > 1)]
    if main and all(re.fullmatch(r"(\d{4})?", levels[main - 1][at]) for at in values):  # Years above months.
        used = sorted({*used, main - 1})
    spread = [_spread(levels[at], kinds) if at < max(used) else levels[at] for at in used]
    parts = []
    for column, kind in enumerate(kinds):
        own = [level[column] for level in levels] if kind in "td" else []
        told = [level[column] for level in spread if level[column]]
        rest = [cells.cell(row, column) for row in range(block[-1] + 1, first)]
        mine = "" if counts_time(levels[main]) and merits[main][0] else levels[main][column]
        best = mine or next(filter(None, [*own[::-1], *rest]), "")
        parts.append((best,) if kind in "td" or not told else tuple(told))
    roles = [
        {cells.cell(row, at).lower() for row in range(block[main] + 1, first)} for at in range(cells.width)
    ]
    return Frame(block[main], block, first, kinds, parts, roles)


def _level(row: list[str], reach: int, kinds: str) -> list[str]:
    """A row of headings, each above its column: R leaves out the first, and NumPy puts a # before them."""
    line = [" ".join(cell.split()) for cell in row]
    if is_comment(line) and len(line[0]) > 1 and line[0][0] == "#":
        line[0] = line[0][1:].strip()
    elif line[:1] == ["#"] and len(line) == reach + 1:
        del line[0]
    if line and len(line) == reach - 1 and not (words.says_label(line[0]) or words.says_time(line[0])):
        line.insert(0, "")
    return line + [""] * (len(kinds) - len(line))


def _spread(level: list[str], kinds: str) -> list[str]:
    """A merged cell heads the columns to its right too."""
    spread = list(level)
    for at in range(1, len(level)):
        if not level[at] and kinds[at - 1] not in "td":
            spread[at] = spread[at - 1]
    return spread
