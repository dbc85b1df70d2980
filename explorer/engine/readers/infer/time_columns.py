"""The columns that give the time."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from explorer.engine.readers.infer.column import Column, is_whole
from explorer.engine.readers.infer.heading_rows import is_mirrored
from explorer.engine.readers.infer.headings import Run
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import DATED, any_stamp
from explorer.engine.readers.parse.times import are_dotted_clocks, are_month_codes, is_sorted
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_LEADING = 4
"""Numbers under a heading that does not speak of time are only tried in this many first columns."""
_TRIED = 60
_MOSTLY = 0.8
_ORDERLY = 0.97
_JITTER = 0.01
_FEWEST_TICKS = 8
_QUARTER = 92
_UNIT_OF_FAMILY = {"day": "date", "month of year": "month", "quarter of year": "quarter"}
_UNIT_OF_FAMILY |= {family: family for family in ("year", "weekday", "clock")}
_ROUNDS = {"year": ("month", 12), "month": ("day", 31), "day": ("hour", 24)}
_WITHIN_A_DAY = ("clock", "hour", "interval")
_FINER = {
    "year": ("month", "week", "day", "quarter", "interval"),
    "month": ("day",),
    "hour": ("minute",),
    **dict.fromkeys(["date", "day", "weekday"], _WITHIN_A_DAY),
}
"""The units that may stand in another column and make a time finer, the likeliest first."""


def find_time(table: Table, run: Run | None) -> tuple[list[int], Evidence]:
    """The first of the best columns of times that is about as fine as any, with the others that make it finer."""
    taken = {*table.told_labels(), *(table.given("value_columns") or []), *(run.columns if run else [])}
    filled = [column for column in table.columns if column.kind != " "]
    found = {
        column.at: evidence
        for place, column in enumerate(filled)
        if column.at not in taken
        and (place < _LEADING or column.kind == "d" or column.says_time or _unit_by_place(table, column.at))
        if (evidence := _as_time(table, column, run))
    }
    chains = [_with_finer(table, at, found) for at in found]
    weights = [found[chain[0]].weight + HINT * (len(chain) > 1) for chain in chains]
    chains = [chain for chain, weight in zip(chains, weights, strict=True) if weight == max(weights)]
    counts = [len(set(zip(*(table.columns[at].cells for at in chain), strict=True))) for chain in chains]
    best = next((chain for chain, count in zip(chains, counts, strict=True) if 2 * count > max(counts)), [])
    return best, found[best[0]] if best else Evidence()


def family_of(column: Column) -> str | None:
    """What kind of times the cells spell, as in `Stamp`. Numbers spell one only if nearly all of them do."""
    cells = [cell for cell in column.cells if cell][:_TRIED]
    if are_dotted_clocks(cells):
        return "clock"
    if column.says_time and are_month_codes(cells):
        return "month of year"
    stamps = [found for cell in cells if (found := any_stamp(cell))]
    numbers = column.kind == "n" and len(stamps) >= _MOSTLY * len(cells) and is_whole(column.numbers)
    spelled = column.kind == "d" or (numbers and column.numbers.min(initial=np.inf) > 1500)
    return stamps[len(stamps) // 2].family if stamps and spelled else None


def unit_of(table: Table, at: int) -> str:
    """The part of a time that a column gives, or nothing. Beside the hour, mm is the minute."""
    column = table.columns[at]
    family = family_of(column)
    if family and family != "step":
        return _UNIT_OF_FAMILY.get(family, "")
    unit = words.time_unit(column.heading) or _unit_by_place(table, at)
    after_hour = words.time_unit(table.columns[at - 1].heading) == "hour"
    return "minute" if after_hour and words.words(column.heading) == ("mm",) else unit


def _unit_by_place(table: Table, at: int) -> str:
    """Whatever their headings, numbers that count round beside a year are its months, then days and hours."""
    if not 0 < at < min(_LEADING + len(_ROUNDS), len(table.columns)) or table.kinds[at - 1 : at + 1] != "nn":
        return ""
    values = table.columns[at].numbers
    steps = np.diff(values)
    if not len(steps) or np.mean((steps == 0) | (steps == 1) | (values[1:] <= 1)) < _ORDERLY:
        return ""
    unit, most = _ROUNDS.get(unit_of(table, at - 1), ("", 0))
    return (
        unit
        if is_whole(values)
        and len(values) > most
        and (steps == 1).any()
        and 0 <= values.min() <= values.max() <= most
        else ""
    )


def _with_finer(table: Table, main: int, found: Collection[int]) -> list[int]:
    units = {unit_of(table, at): at for at in reversed(list(found)) if at != main}
    chain = [main]
    unit = unit_of(table, main)
    cells = table.columns[main].cells
    if unit == "date" and has_clock(table.columns[main]):
        return chain
    if 2 * len(set(cells)) > len(cells) and (unit == "date" or len(set(cells)) == len(cells)):
        units = {finer: at for finer, at in units.items() if unit != "year" and finer != "interval"}
    while unit := next((finer for finer in _FINER.get(unit, ()) if finer in units), ""):
        chain.append(units[unit])
    return chain


def has_clock(column: Column) -> bool:
    """Whether any of its dates has a time of day."""
    return any(found.value % 1 for cell in column.cells if ":" in cell and (found := any_stamp(cell)))


def _as_time(table: Table, column: Column, run: Run | None) -> Evidence:
    family = family_of(column)
    distinct = len(set(column.cells))
    if column.says_label and ((run and run.timed) or (words.says_id(column.heading) and column.kind != "d")):
        return Evidence()
    if column.kind == "n":
        possible = _as_numbered_time(table, column, family)
    else:
        possible = weigh((family or (column.says_time and not run), HINT, f"{column} holds times"))
    if not possible:
        return possible
    return weigh(
        (family in DATED and (column.says_time or distinct > 1), SURE + GOOD, f"{column} holds dates"),
        (family == "year", SURE, f"{column} holds times"),
        (column.says_time, STRONG, f"{column} is headed as a time"),
        (not column.says_time and words.mentions_time(column.heading), HINT, f"{column} is headed as a time"),
        (True, GOOD if family else HINT, possible.reason),
        (family not in DATED and distinct == len(column.cells), HINT, f"{column} differs in each row"),
    )


def _as_numbered_time(table: Table, column: Column, family: str | None) -> Evidence:
    """The signs that plain numbers are times."""
    values = column.numbers
    if len(values) < 2 or _starts_a_matrix(table) or table.is_year_by_month():
        return Evidence()
    steps = np.diff(values)
    usual = np.median(steps)
    even = np.mean(np.abs(steps - usual) <= _JITTER * abs(usual)) > _MOSTLY and is_sorted(values)
    before = (other for other in table.columns[: column.at] if other.kind != " ")
    first = all(other.kind == "n" and (np.diff(other.numbers) == 1).all() for other in before)
    leads = even and first and (family or not column.says_label)
    ticks = len(values) >= _FEWEST_TICKS and (usual != 1 or not is_whole(values)) and "t" not in table.kinds
    ordered = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= (_MOSTLY if len(values) > 10 else 1)
    repeats = 2 * len(set(values)) <= len(values) + 1
    counted = is_whole(values) and words.time_unit(column.heading) not in (None, "interval")
    unix = 3e8 < values.min() <= values.max() < 2e12
    periods = table.kinds[column.at + 1 : column.at + 2] == "d" and ordered and np.ptp(values) < len(values)
    return weigh(
        (
            column.says_time and (family or ordered or repeats or counted or unix),
            GOOD,
            f"{column} holds times",
        ),
        (
            words.mentions_time(column.heading) and len(values) >= _FEWEST_TICKS and (steps > 0).all(),
            GOOD,
            f"{column} holds times",
        ),
        (family in DATED and _is_dense(column), GOOD, f"{column} holds dates"),
        (family and (periods or (leads and len(values) > 2)), GOOD, f"{column} holds times"),
        (family == "year" and _unit_by_place(table, column.at + 1), GOOD, f"{column} holds years"),
        (_unit_by_place(table, column.at), HINT, f"{column} counts round"),
        (_restarts(table, column), HINT, f"{column} rises again for each name"),
        (leads and (ticks or unix), HINT, f"{column} rises like a time"),
        (leads and words.says_position(column.heading), HINT, f"{column} rises like a time"),
    )


def _is_dense(column: Column) -> bool:
    """Whether numbers such as 20200131 are near enough to each other not to be dates by chance."""
    days = np.unique([found.value for cell in column.cells[:_TRIED] if (found := any_stamp(cell))])
    return bool(len(days) > 1 and np.median(np.diff(days)) <= _QUARTER)


def _restarts(table: Table, column: Column) -> bool:
    """Whether the numbers rise through the same values again each time that the name beside them changes."""
    values = column.numbers
    falls = np.diff(values) < 0
    rises = np.count_nonzero(np.diff(values) > 0)
    if (
        not 0 < 2 * falls.sum() <= rises
        or len(set(values)) > 0.6 * len(values)
        or words.says_replicate(column.heading)
    ):
        return False
    others = (other.cells for other in table.columns[:6] if other is not column)
    return any([a != b for a, b in pairwise(cells)] == falls.tolist() for cells in others)


def _starts_a_matrix(table: Table) -> bool:
    corner = [[any_number(cell) for cell in column.cells[:5]] for column in table.columns[:5]]
    return is_mirrored(np.array(corner, float))
