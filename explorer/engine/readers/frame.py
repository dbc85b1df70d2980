"""Where the table lies among its titles and notes, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.readers import words
from explorer.engine.readers.cells import any_number
from explorer.engine.readers.grid import Grid, is_comment
from explorer.engine.readers.options import Options
from explorer.engine.readers.stamps import any_stamp
from explorer.engine.readers.times import is_sorted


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


def find_frame(grid: Grid, options: Options) -> Frame:
    filled = [row for row, kinds in enumerate(grid.kinds) if "n" in kinds and not is_comment(grid.rows[row])]
    if not filled:
        raise InputError(
            "There are no numbers in it. Check the ", Keyword("separator"), ", or open a table of values."
        )
    kinds = _column_kinds(grid, filled[len(filled) // 3 :])
    if "header_row" in options:
        header = _given_row(grid, options, "header_row")
        block = [] if header < 0 else [header]
        later = [row for row in filled if row > header and _fits(grid.kinds[row], kinds)]
        first = _with_empty_rows(grid, later[0], kinds, header) if later else header + 1
    else:
        first = _first_row(grid, kinds, filled)
        block = _heading_rows(grid, kinds, first)
        first = _with_empty_rows(grid, first, kinds, block[-1]) if block else first
        first = next((row for row in block[1:] if _is_spoilt_data(grid, kinds, row)), first)
    if "first_row" in options:
        first = max(_given_row(grid, options, "first_row"), 0)
    block = [row for row in block if row < first]
    last = int(options.get("last_row", len(grid.rows)))
    kinds = _column_kinds(grid, [row for row in filled if first <= row < last])
    return _headed(grid, block, first, kinds)


def _given_row(grid: Grid, options: Options, key: str) -> int:
    row = int(options[key])
    if row > len(grid.rows):
        raise InputError(
            f"The table must begin within the first {len(grid.rows):,} rows, not at row {row:,}."
        )
    return row - 1


def _column_kinds(grid: Grid, rows: list[int]) -> str:
    """Numbers win a tie: a column that is half numbers has typos, and is no label."""
    kinds = []
    for column in map("".join, zip(*(grid.kinds[row] for row in rows), strict=True)):
        most = max("ndt", key=column.count)
        kinds.append(most if most in column else " ")
    return "".join(kinds).ljust(grid.width)


def _under(row: str, kinds: str, wanted: str = "n") -> str:
    """The kinds of a row's cells in the first columns of the wanted kinds."""
    return "".join(cell for cell, kind in zip(row[:1000], kinds, strict=False) if kind in wanted)


@lru_cache(maxsize=64)
def _fits(row: str, kinds: str) -> bool:
    """Whether a row holds what the columns below it hold."""
    values, dates = _under(row, kinds), _under(row, kinds, "d")
    if dates:
        return dates[0] in "dn" and "t" not in dates[: 1 + ("n" not in values)]
    return values.count("n") >= max(1, values.count("t") + values.count("d"))


def _is_heading(row: str, kinds: str) -> bool:
    """Whether a row that is not data has words above about half of the columns of numbers."""
    above = _under(row, kinds, "nd")
    said = len(above) - above.count(" ") - above.count("-")
    alone = len(row.replace(" ", "")) == 1 and len(kinds.replace(" ", "")) > 2
    return not _fits(row, kinds) and 2 * said >= len(above) and said > 0 and not alone


def _first_row(grid: Grid, kinds: str, filled: list[int]) -> int:
    fitting = [row for row in filled if _fits(grid.kinds[row], kinds)] or filled
    fitting = sorted({*fitting, *(row for row, cells in enumerate(grid.kinds) if _is_dated(cells, kinds))})
    headings: list[int] = []
    for row in range(min(fitting[-1], 200)):
        before = [other for other in fitting if other < row and other > max(headings, default=-1)]
        if len(before) > 30:
            break
        named = _is_heading(grid.kinds[row], kinds) and not is_comment(grid.rows[row])
        if (named or row in fitting) and _is_preamble(grid, before, row, headings):
            above = bool(headings) and headings[-1] == row - 1
            if named or _numbers_are_headings(grid, kinds, row, above):
                headings.append(row)
    rows = [row for row in fitting if row > max(headings, default=-1)]
    widths = [len(grid.kinds[row].rstrip()) for row in rows[:4]]
    stub = not headings and len(widths) == 4 and widths[0] <= 2 and widths[1] == widths[2] == widths[3] > 8
    return rows[stub]


def _is_dated(row: str, kinds: str) -> bool:
    return (
        "d" in kinds and row[kinds.index("d")] == "d" and len(row.replace(" ", "")) > 1 and _fits(row, kinds)
    )


def _is_preamble(grid: Grid, before: list[int], row: int, headings: list[int]) -> bool:
    """Whether the rows with numbers above `row` are details of the export rather than data."""
    if not before:
        return True
    if any(grid.rows[row] == grid.rows[other] for other in headings):
        return False
    width = len(grid.kinds[row].replace(" ", ""))
    narrow = all(len(grid.kinds[other].replace(" ", "")) <= 0.7 * width for other in before)
    apart = any(not grid.kinds[other].strip() for other in range(before[-1], row))
    return (narrow and not headings) or (apart and len(before) <= (1 if headings else 30))


def _numbers(grid: Grid, row: int, columns: list[int]) -> Floats:
    values = np.array([any_number(grid.cell(row, column)) for column in columns], np.float64)
    return np.where(np.abs(values) < 1e150, values, np.nan)


def _numbers_are_headings(grid: Grid, kinds: str, row: int, under_headings: bool) -> bool:
    """Years, wavelengths or ids above the values, as opposed to a first series."""
    columns = [at for at, kind in enumerate(grid.kinds[row]) if kind == "n"][:100]
    below = [other for other in range(row + 1, min(row + 30, len(grid.rows))) if "n" in grid.kinds[other]]
    if not below or not columns or _is_dated(grid.kinds[row], kinds):
        return False
    run, body = _numbers(grid, row, columns), np.array([_numbers(grid, other, columns) for other in below])
    dated = [any_stamp(grid.cell(row, at)) is not None and run[i] % 1 == 0 for i, at in enumerate(columns)]
    if all(dated) and len(run) > 1 and (run.min() > 1e5 or np.diff(np.unique(run)).max(initial=0) <= 100):
        near = np.abs(body - run) <= 0.05 * run
        even = np.ptp(np.diff(run)) == 0 and run[0] != run[1]
        if (near.mean() < 0.2 and (len(run) > 2 or even)) or (even and len(run) > 3):
            return not under_headings or even or len(set(grid.rows[row - 1])) <= len(run) // 2 + 2
    if under_headings or is_mirrored(np.vstack([run, body])):
        return False
    corner = [(at, cell) for at, cell in enumerate(grid.rows[row]) if at < columns[0]]
    for at, cell in corner:
        telling = words.says_label(cell) or words.says_time(cell) or words.says_class(cell)
        if kinds[at] == "n" and cell and not re.search(r"\d", cell) and grid.kinds[row][at] == "t":
            return True
        if telling and len(cell) > 1 and not re.search(r"\d", cell) and cell != grid.cell(below[0], at):
            return True
    if len(run) < 2 or not is_sorted(run):
        return False
    if corner and not any(cell for _, cell in corner) and any(grid.cell(below[0], at) for at, _ in corner):
        return True
    if any(_are_alike(cell, grid.cell(below[0], at)) for at, cell in corner):
        return False
    even = np.allclose(np.diff(run), run[1] - run[0], rtol=1e-3, atol=0)
    steps = np.diff(body, axis=1)
    if even and np.isclose(steps, steps[:, :1]).all(axis=1).mean() < 0.2:
        whole = (run % 1 == 0).all() and np.nanmean(np.nan_to_num(body) % 1 != 0) > 0.5
        return bool(len(run) >= (3 if whole and run[0] in (0, 1) else 8))
    return (
        len(run) >= 12 and len(body) >= 5 and not np.any((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
    )


def _are_alike(name: str, other: str) -> bool:
    """A and B, or s1 and s2."""
    stems = {re.sub(r"\d+", "0", text) for text in (name, other)}
    return bool(name) and (len(stems) == 1 or len(name) == len(other) == 1)


def is_mirrored(block: Floats) -> bool:
    """Whether this is the corner of a distance matrix."""
    side = min(block.shape)
    corner = block[:side, :side]
    return side > 2 and not corner.diagonal().any() and np.array_equal(corner, corner.T)


def _heading_rows(grid: Grid, kinds: str, first: int) -> list[int]:
    """The rows of words just above the data, with any sparse row of merged cells on top."""
    rows: list[int] = []
    for row in range(first - 1, -1, -1):
        cells, above = grid.kinds[row], _under(grid.kinds[row], kinds, "nd")
        said = len(above) - above.count(" ") - above.count("-")
        if is_comment(grid.rows[row]) and (rows or len(grid.rows[row]) > len(grid.rows[first]) + 1):
            break
        wide = _is_heading(cells, kinds) or (_fits(cells, kinds) and (2 * said >= len(above) or bool(rows)))
        if wide or (rows and said > 1):
            rows.insert(0, row)
        elif rows and not (cells.strip() and kinds.count("n") > 2 and "d" in kinds):
            break
    return rows[-12:]


def _is_spoilt_data(grid: Grid, kinds: str, row: int) -> bool:
    """Whether what looks like one more row of headings is a row of data with a typo."""
    values, name = _under(grid.kinds[row], kinds), grid.cell(row, 0)
    if "d" in kinds:
        return "n" in values and "t" not in values and grid.cell(row, kinds.index("d"))[:1].isdecimal()
    if kinds[0] != "t" or _fits(grid.kinds[row], kinds) or grid.kinds[row][0] != "t":
        return False
    headed = " " not in grid.kinds[row - 1][1 : len(kinds.rstrip())]
    return (
        headed and ("n" in values or values == "t") and not (words.says_label(name) or words.says_time(name))
    )


def _with_empty_rows(grid: Grid, first: int, kinds: str, heading: int) -> int:
    """The first row of data, counting those without values, but no row that only goes on with the headings."""
    for row in range(heading + 1, first):
        said = [cell for cell in grid.rows[row] if cell.strip("-:")]
        roles = all(words.says_time(cell) or words.says_label(cell) or cell in _ROLES for cell in said)
        if not roles and not _is_heading(grid.kinds[row], kinds) and not is_comment(grid.rows[row]):
            return row if "d" not in kinds or re.search(r"\d", grid.cell(row, kinds.index("d"))) else first
    return first


_ROLES = ("meta", "ignore", "weight")


def _headed(grid: Grid, block: list[int], first: int, kinds: str) -> Frame:
    if not block:
        return Frame(None, [], first, kinds, [("",)] * grid.width, [set()] * grid.width)
    reach = Counter(len(cells.rstrip()) for cells in grid.kinds[first:] if "n" in cells).most_common(1)
    levels = [_level(grid.rows[row], reach[0][0] if reach else 0, kinds) for row in block]
    values = [at for at, kind in enumerate(kinds) if kind in "n "]

    def merit(level: list[str]) -> tuple[bool, int, bool]:
        cells = list(dict.fromkeys(level[at] for at in values if level[at]))
        timed = len(cells) > 1 and 3 * sum(map(bool, map(any_stamp, cells[-20:]))) > 2 * len(cells[-20:])
        return timed and "d" not in kinds, len(cells), words.says_time(level[0])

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
        rest = [grid.cell(row, column) for row in range(block[-1] + 1, first)]
        best = levels[main][column] or next(filter(None, [*own[::-1], *rest]), "")
        parts.append((best,) if kind in "td" or not told else tuple(told))
    roles = [
        {grid.cell(row, at).lower() for row in range(block[main] + 1, first)} for at in range(grid.width)
    ]
    return Frame(block[main], block, first, kinds, parts, roles)


def _level(row: list[str], reach: int, kinds: str) -> list[str]:
    """A row of headings, each above its column: R leaves out the first, and NumPy puts a # before them."""
    cells = [" ".join(cell.split()) for cell in row]
    if is_comment(cells) and len(cells[0]) > 1 and cells[0][0] == "#":
        cells[0] = cells[0][1:].strip()
    elif cells[:1] == ["#"] and len(cells) == reach + 1:
        del cells[0]
    if len(cells) == reach - 1 and not (words.says_label(cells[0]) or words.says_time(cells[0])):
        cells.insert(0, "")
    return cells + [""] * (len(kinds) - len(cells))


def _spread(level: list[str], kinds: str) -> list[str]:
    """A merged cell heads the columns to its right too."""
    spread = list(level)
    for at in range(1, len(level)):
        if not level[at] and kinds[at - 1] not in "td":
            spread[at] = spread[at - 1]
    return spread
