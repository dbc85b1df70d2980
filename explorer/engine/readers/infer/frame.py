"""Where the table lies among its titles and notes."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.readers.formats.cells import Cells, is_comment, is_data, sample_span
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.heading_rows import as_scale, as_words, covers, fits, under
from explorer.engine.readers.infer.titles import column_titles
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import has_digit

_LOOKED_AT = 200
"""Headings are looked for this many rows either side of the first row that is like data."""
_DETAILS = 30
"""More rows with numbers than this are no block of details above the table."""
_NARROW = 0.7
"""Details fill at most this share of the table's width, or the table this share of theirs."""
_MOST_HEADING_ROWS = 12
_ROLES = ("meta", "ignore", "weight")


@dataclass(frozen=True)
class Frame:
    header: int | None
    """The row with the main headings. Rows count from 0."""
    reason: str
    heading_rows: list[int]
    first: int
    """The first row of data."""
    columns: list[Column]


def find_frame(cells: Cells, options: Options) -> Frame:
    filled = _filled_rows(cells, sample_span(options))
    kinds = _column_kinds(cells, filled[len(filled) // 3 :])
    reasons: dict[int, str] = {}
    if cells.heading_rows:
        first = cells.heading_rows
        block = list(range(first))
    elif "header_row" in options:
        given = _given_row(cells, options, "header_row")
        block = [] if given < 0 else [given]
        later = [row for row in filled if row > given and fits(cells.kinds[row], kinds)]
        first = _with_empty_rows(cells, later[0], kinds, given) if later else given + 1
    else:
        reasons, first = _guessed_start(cells, kinds, filled)
        block = _heading_rows(cells, kinds, first, reasons)
        first = _with_empty_rows(cells, first, kinds, block[-1]) if block else first
    if "first_row" in options:
        first = max(_given_row(cells, options, "first_row"), 0)
    block = [row for row in block if row < first]
    rows = range(first, min(len(cells.rows), int(options.get("last_row", len(cells.rows)))))
    kinds = _column_kinds(cells, [row for row in filled if row in rows])
    sample = _sample(cells, rows)
    if not block:
        columns = [Column(at, kind, rows=sample) for at, kind in enumerate(kinds)]
        return Frame(None, "no row stands out from the data", [], first, columns)
    header, parts = column_titles(cells, block, first, kinds)
    between = range(header + 1, first)
    columns = [
        Column(at, kind, parts[at], {cells.cell(row, at).lower() for row in between}, sample)
        for at, kind in enumerate(kinds)
    ]
    return Frame(header, reasons.get(header, "it stands above the data"), block, first, columns)


def _filled_rows(cells: Cells, span: range) -> list[int]:
    """The rows with numbers or else, as in a log of events, those with dates."""
    rows = range(cells.heading_rows or span.start, len(cells.rows))
    said = [row for row in rows if cells.heading_rows or not is_comment(cells.rows[row])]
    numeric = [row for row in said if "n" in cells.kinds[row]]
    dated = [row for row in said if "d" in cells.kinds[row]]
    if numeric or len(dated) > 1:
        return numeric or dated
    if len(cells.rows) > span.stop:
        raise InputError(f"No table begins in its first {len(span):,} rows. Set ", Keyword("header_row"), ".")
    raise InputError("There are no numbers in it. Check the ", Keyword("separator"), ", or open a table.")


def _sample(cells: Cells, rows: range) -> list[list[str]]:
    """The rows that have values, without notes of one cell."""
    kinds = cells.kinds
    data = [row for row in rows if "n" in kinds[row]] or [row for row in rows if is_data(kinds[row])]
    full = [row for row in data if _breadth(cells, row) > 1]
    return [cells.rows[row] for row in (full if len(full) > 1 else data)]


def _breadth(cells: Cells, row: int) -> int:
    return cells.width - cells.kinds[row].count(" ")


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


def _guessed_start(cells: Cells, kinds: str, filled: list[int]) -> tuple[dict[int, str], int]:
    """The rows that weigh as headings, each with its reason, and the first row of data below them."""
    fitting = {line for line in set(cells.kinds) if fits(line, kinds)}
    dated = {
        line for line in fitting if under(line, kinds, "d")[:1] == "d" and len(line.replace(" ", "")) > 1
    }
    data = [row for row in filled if cells.kinds[row] in fitting] or filled
    data = sorted({*data, *(row for row, line in enumerate(cells.kinds) if line in dated)})
    headings: dict[int, str] = {}
    passed: list[int] = []
    for row in range(max(data[0] - _LOOKED_AT, 0), min(data[-1], data[0] + _LOOKED_AT)):
        if len(passed) > _DETAILS or is_comment(cells.rows[row]):
            continue
        scale = partial(as_scale, headings=headings)
        headed = any(_is_main(cells, other, row) for other in headings)
        possible = _are_details(cells, kinds, passed, row, headed=headed)
        if possible and (evidence := (scale if row in data else as_words)(cells, kinds, row)):
            headings[row] = evidence.reason
            passed = []
        elif row in data:
            passed.append(row)
    rows = [row for row in data if row > max(headings, default=-1)]
    return headings, rows[not headings and _is_stub([cells.kinds[row].rstrip() for row in rows[:4]])]


def _is_main(cells: Cells, heading: int, row: int) -> bool:
    """Whether a row of headings is that of a table, not of a few details above the `row`."""
    return cells.kinds[heading].count("d") > 2 or _breadth(cells, heading) > _NARROW * _breadth(cells, row)


def _is_stub(lines: list[str]) -> bool:
    """Whether the first of four rows is a detail above a wide table of bare values, not a short series."""
    first, *others = lines
    even = len(others) == 3 and len(others[0]) == len(others[1]) == len(others[2]) > 8
    return even and (len(first) <= 2 or (2 * len(first) < len(others[0]) and "t" in first[1:]))


def _are_details(cells: Cells, kinds: str, passed: list[int], row: int, *, headed: bool) -> bool:
    """Whether the rows with numbers that were `passed` above `row` are details of the export, not data."""
    breadth = _breadth(cells, row)
    narrow = not headed and all(_breadth(cells, other) <= _NARROW * breadth for other in passed)
    worded = 1 < cells.kinds[row].count("t") == breadth
    wide = len(passed) == 1 and worded and breadth <= _NARROW * _breadth(cells, passed[0])
    keyed = kinds[0] in "nd" and all(cells.kinds[other][0] == "t" for other in [*passed, row])
    nameless = kinds[0] == "t" and all(cells.kinds[other][0] == " " for other in passed)
    timed = "d" not in kinds and any(map(words.says_time, cells.rows[row][:2]))
    return not passed or (nameless and timed) or keyed or narrow or wide


def _heading_rows(cells: Cells, kinds: str, first: int, weighed: Collection[int]) -> list[int]:
    """The rows of headings just above the data, with any sparse row of merged cells on top."""
    rows: list[int] = []
    for row in range(first - 1, -1, -1):
        line = cells.kinds[row]
        extra = len(cells.rows[row]) - len(cells.rows[first])
        under_comment = rows and extra == 0 and is_comment(cells.rows[rows[0]])
        if is_comment(cells.rows[row]) and (rows or extra > 1) and not under_comment:
            break
        if is_comment(cells.rows[row]) and len(line.rstrip()) < len(kinds.rstrip()):
            continue
        merged = rows and (len(under(line, kinds, "nd").replace(" ", "")) > 1 or fits(line, kinds))
        wide = line.count("t") > 2 and not is_data(line) and 2 * line.rindex("t") >= len(kinds.rstrip())
        wide &= row == first - 1 and set(under(line, kinds)) != {"-"} and line != cells.kinds[row - 1]
        numbers = fits(line, kinds) and (covers(line, kinds) or row in weighed)
        if merged or wide or as_words(cells, kinds, row) or numbers:
            rows.insert(0, row)
        elif rows and not (line.strip() and kinds.count("n") > 2 and "d" in kinds):
            break
    return rows[-_MOST_HEADING_ROWS:]


def _with_empty_rows(cells: Cells, first: int, kinds: str, heading: int) -> int:
    """The first row of data, counting those without values, but no row that only goes on with the headings."""
    for row in range(heading + 1, first):
        said = [cell for cell in cells.rows[row] if cell.strip("-:")]
        roles = all(words.says_time(cell) or words.says_label(cell) or cell in _ROLES for cell in said)
        if not (roles or as_words(cells, kinds, row) or is_comment(cells.rows[row])):
            when = cells.cell(row, max(kinds.find("d"), 0))
            return row if "d" not in kinds or has_digit(when) or words.says_baseline(when) else first
    return first
