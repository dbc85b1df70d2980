"""The columns that give the time."""

from collections.abc import Collection
from itertools import pairwise
from string import digits

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.grid import falls_between
from explorer.engine.readers.infer.headings import Run
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.stamps import DATED
from explorer.engine.readers.parse.times import is_sorted
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_LEADING = 4
"""Numbers under a heading that does not speak of time are only tried in this many first columns."""
_AGES_TRIED = 12
"""A column of ages among so many first ones shows that a date of birth is only known of each row."""
_MOSTLY = 0.8
_ORDERLY = 0.97
_JITTER = 0.01
_FEWEST_TICKS = 8
_MANY_TICKS = 24
_FEWEST_CROSSED = 6
"""Fewer numbers that every name has may well be blocks or replicates."""
_QUARTER = 92
"""Numbers such as 20200131 that lie within so many days of each other are no dates by chance."""
UNIT_OF_FAMILY = {"day": "date", "month of year": "month", "quarter of year": "quarter"}
UNIT_OF_FAMILY |= {family: family for family in ("year", "weekday", "clock")}
_ROUNDS = {"year": ("month", 1, 12), "month": ("day", 1, 31), "day": ("hour", 0, 24)}
_WITHIN_A_DAY = ("clock", "hour", "interval")
FINER = {
    "year": ("month", "week", "day", "quarter", "interval"),
    "month": ("day",),
    "hour": ("minute",),
    **dict.fromkeys(["date", "day", "weekday"], _WITHIN_A_DAY),
}
"""The units that may stand in another column and make a time finer, the likeliest first."""


def find_time(table: Table, run: Run | None) -> tuple[list[int], Evidence]:
    """The first of the best columns of times that is about as fine as any, with the others that make it finer."""
    taken = {*table.told_labels(), *(table.given("value_columns") or []), *(run.texts if run else [])}
    filled = [column for column in table.columns if column.kind != " "]
    found = {
        column.at: evidence
        for place, column in enumerate(filled)
        if column.at not in taken
        and (place < _LEADING or column.kind == "d" or column.says_time or _may_be_time(table, column))
        if (evidence := _as_time(table, column, run))
    }
    chains = [_with_finer(table, table.columns[at], found) for at in found]
    weights = [found[chain[0]].weight + HINT * (len(chain) > 1) for chain in chains]
    chains = [chain for chain, weight in zip(chains, weights, strict=True) if weight == max(weights)]
    counts = [len(set(zip(*(table.columns[at].cells for at in chain), strict=True))) for chain in chains]
    best = next((chain for chain, count in zip(chains, counts, strict=True) if 2 * count > max(counts)), [])
    return best, found[best[0]] if best else Evidence()


def _may_be_time(table: Table, column: Column) -> bool:
    return words.says_position(column.heading) or bool(_unit_by_place(table, column.at))


def unit_of(table: Table, at: int) -> str:
    """The part of a time that a column gives, or nothing. Beside the hour, mm is the minute."""
    column = table.columns[at]
    if column.family and column.family != "step":
        return UNIT_OF_FAMILY.get(column.family, "")
    unit = words.time_unit(column.heading) or _unit_by_place(table, at)
    after_hour = words.time_unit(table.columns[at - 1].heading) == "hour"
    return "minute" if after_hour and words.words(column.heading) == ("mm",) else unit


def _unit_by_place(table: Table, at: int) -> str:
    """Whatever their headings, numbers that count round beside a year are its months, days and hours."""
    if not 0 < at < min(_LEADING + len(_ROUNDS), len(table.columns)) or table.kinds[at] != "n":
        return ""
    column = table.columns[at]
    if column.says_label:
        return ""
    values = column.numbers
    steps = np.diff(values)
    stays = 2 * sum(a == b for a, b in pairwise(table.columns[at - 1].cells)) > len(values)
    if stays and column.whole and _is_clock(values) and unit_of(table, at - 1) in ("date", "day"):
        return "hour"
    counts = (
        stays and (steps == 1).any() and np.mean((steps == 0) | (steps == 1) | (values[1:] <= 1)) >= _ORDERLY
    )
    leading = {heading.lower() for heading in table.headings[:_LEADING]}
    initial = column.heading.lower() in ("m", "d", "h") and {"m", "d"} <= leading
    if not (counts or initial):
        return ""
    coarser = unit_of(table, at - 1) if table.kinds[at - 1] == "n" else ""
    if coarser == "year" and not table.headed and _are_days_of_year(table, column):
        return "day"
    unit, least, most = _ROUNDS.get(coarser, ("", 0, 0))
    within = column.whole and least <= values.min() <= values.max() <= most
    return unit if within and (initial or most < len(values)) else ""


def _are_days_of_year(table: Table, column: Column) -> bool:
    """Whether numbers that count up start again only after a year, and pass 12 or have a clock beside them."""
    values = column.numbers
    clocked = any(_is_clock(other.numbers) for other in table.columns[column.at + 1 :][:1])
    lasts = values[:-1][np.diff(values) < 0]
    return bool((clocked or values.max() > 12) and values.max() <= 366 and (lasts >= 365).all())


def _is_clock(values: Floats) -> bool:
    """Whether numbers such as 850, 900 and 910 pass the hour by the same number of minutes."""
    if len(values) < _FEWEST_TICKS or not 300 < values.max() <= 2400 or (values % 100 >= 60).any():
        return False
    if np.ptp(values // 100) == 0:
        return False
    steps = np.diff(values // 100 * 60 + values % 100) % 1440
    return bool(np.mean(steps == np.median(steps)) >= _ORDERLY and np.median(steps) > 0)


def _with_finer(table: Table, main: Column, found: Collection[int]) -> list[int]:
    units = {unit_of(table, at): at for at in reversed(list(found)) if at != main.at}
    chain = [main.at]
    unit = unit_of(table, main.at)
    if unit == "date" and main.has_clock:
        return chain
    if not main.repeats or (unit == "date" and 2 * main.distinct > len(main.cells)):
        units = {finer: at for finer, at in units.items() if unit != "year" and finer != "interval"}
    while unit := next((finer for finer in FINER.get(unit, ()) if finer in units), ""):
        chain.append(units[unit])
    return chain


def _as_time(table: Table, column: Column, run: Run | None) -> Evidence:
    family = column.family
    if column.says_label and ((run and run.family) or (words.says_id(column.heading) and column.kind != "d")):
        return Evidence()
    born = family == "day" and words.says_birth(column.heading)
    if born and any(map(words.says_age, table.headings[:_AGES_TRIED])):
        return Evidence()
    worded = weigh((family or (column.says_time and not run), HINT, f"{column} holds times"))
    if not (possible := _as_numbered_time(table, column, run) if column.kind == "n" else worded):
        return possible
    return weigh(
        (family in DATED and (column.says_time or column.distinct > 1), SURE + GOOD, f"{column} holds dates"),
        (family in DATED and column.is_patchy, -HINT, f"{column} is empty in many rows"),
        (family == "year", SURE, f"{column} holds times"),
        (column.says_time, STRONG, f"{column} is headed as a time"),
        (not column.says_time and words.mentions_time(column.heading), HINT, f"{column} is headed as a time"),
        (words.says_position(column.heading), HINT, possible.reason),
        (True, GOOD if family else HINT, possible.reason),
        (family not in DATED and not column.repeats, HINT, f"{column} differs in each row"),
    )


def _as_numbered_time(table: Table, column: Column, run: Run | None) -> Evidence:
    """The signs that plain numbers are times."""
    values = column.numbers
    if len(values) < 2 or table.is_year_by_month():
        return Evidence()
    crossed = _crosses_names(table, column)
    rises = len(values) >= _FEWEST_TICKS and (np.diff(values) > 0).all()
    holds = f"{column} holds times"
    return weigh(
        (column.says_time and (crossed or _fits_its_heading(table, column)), GOOD, holds),
        (words.mentions_time(column.heading) and rises, GOOD, holds),
        (column.family and _spells_times(table, column), GOOD, holds),
        (column.family == "year" and _unit_by_place(table, column.at + 1), GOOD, holds),
        (_unit_by_place(table, column.at), HINT, f"{column} counts round"),
        (_restarts(table, column), HINT, f"{column} rises again for each name"),
        (crossed, HINT, f"{column} comes once for each name"),
        (_ticks(table, column), HINT, f"{column} rises evenly"),
        (not run and _is_scale(table, column), HINT, f"{column} runs one way"),
        (_rises_alone(table, column), HINT, f"{column} rises in every row"),
    )


def _fits_its_heading(table: Table, column: Column) -> bool:
    """Whether numbers under a word for time are times, and no measure such as the time that a task took."""
    values = column.numbers
    repeats = 2 * len(set(values)) <= len(values) + 1
    counted = column.whole and words.time_unit(column.heading) not in (None, "interval")
    spaced = _is_first(table, column) and len(values) > 3 and np.ptp(np.diff(np.sort(values))) == 0
    return bool(
        column.family or repeats or counted or spaced or _is_ordered(table, column) or _is_unix(values)
    )


def _spells_times(table: Table, column: Column) -> bool:
    """Whether numbers that look like dates or years are so by more than chance."""
    values = column.numbers
    dense = column.family in DATED and len(column.spacings) > 0 and np.median(column.spacings) <= _QUARTER
    before_periods = table.kinds[column.at + 1 : column.at + 2] == "d" and np.ptp(values) < len(values)
    leads = _leads_evenly(table, column) and len(values) > 2
    return bool(dense or leads or (before_periods and _is_ordered(table, column)))


def _ticks(table: Table, column: Column) -> bool:
    """Whether it rises evenly as a clock does, and does more than number the rows."""
    values = column.numbers
    pair = not table.headed and table.kinds.strip() == "nn"
    counter = np.median(np.diff(values)) == 1 and column.whole and not pair
    ticks = len(values) >= _FEWEST_TICKS and not counter and "t" not in table.kinds
    return _leads_evenly(table, column) and (ticks or _is_unix(values) or words.says_position(column.heading))


def _is_scale(table: Table, column: Column) -> bool:
    """Whether it gives such as the depth or the dose, beside several curves."""
    curves = len(column.numbers) > 4 and table.kinds.count("n") > 3 and "t" not in table.kinds
    headed = words.says_position(column.heading) and not column.says_label
    return curves and headed and _is_first(table, column) and is_sorted(column.numbers)


def _rises_alone(table: Table, column: Column) -> bool:
    """Without headings, whether decimals rise in the first column and not in the next."""
    steps = np.diff(column.numbers)
    rises = not (table.headed or column.whole) and len(steps) >= _MANY_TICKS and steps.min() > 0
    next_too = any(is_sorted(other.numbers) for other in table.columns[column.at + 1 :][:1])
    return bool(rises and not next_too and _is_first(table, column))


def _is_first(table: Table, column: Column) -> bool:
    """Whether nothing but row numbers stands before it."""
    before = (other for other in table.columns[: column.at] if other.kind != " ")
    return all(other.kind == "n" and (np.diff(other.numbers) == 1).all() for other in before)


def _leads_evenly(table: Table, column: Column) -> bool:
    steps = np.diff(column.numbers)
    usual = np.median(steps)
    even = np.mean(np.abs(steps - usual) <= _JITTER * abs(usual)) > _MOSTLY and is_sorted(column.numbers)
    return bool(even and _is_first(table, column) and (column.family or not column.says_label))


def _is_ordered(table: Table, column: Column) -> bool:
    """A few numbers, above all beside names, may be nearly in order by chance."""
    steps = np.diff(column.numbers)
    few = len(steps) < (10 if "t" in table.kinds else 6)
    return bool(max(np.mean(steps >= 0), np.mean(steps <= 0)) >= (1 if few else _MOSTLY))


def _is_unix(values: Floats) -> bool:
    return bool(3e8 < values.min() <= values.max() < 2e12)


def _restarts(table: Table, column: Column) -> bool:
    """Whether the numbers rise through the same values again each time that the name beside them changes."""
    values = column.numbers
    falls = np.diff(values) < 0
    rises = np.count_nonzero(np.diff(values) > 0)
    cycles = 0 < 2 * falls.sum() <= rises and column.repeats
    if not cycles or words.says_replicate(column.heading):
        return False
    others = (other.cells for other in table.columns[:6] if other is not column)
    changes = (np.array([a != b for a, b in pairwise(cells)]) for cells in others)
    alike = falls_between if words.says_position(column.heading.rstrip(digits)) else np.array_equal
    return len(values) == len(column.cells) and any(alike(falls, each) for each in changes)


def _crosses_names(table: Table, column: Column) -> bool:
    """Whether each name has each value just once, in whatever order. Under a heading of time, many may be lacking."""
    rows = len(column.cells)
    plain = not (column.says_time or words.says_position(column.heading))
    if plain and (column.says_label or words.says_replicate(column.heading) or table.kinds.count("n") > 3):
        return False
    if not (_FEWEST_CROSSED if plain else 3) <= column.distinct <= _MOSTLY * rows:
        return False

    def crosses(names: Column) -> bool:
        repeated = 3 * names.distinct <= rows
        full = column.says_time or rows >= _MOSTLY * names.distinct * column.distinct
        return repeated and full and len(set(zip(names.cells, column.cells, strict=True))) == rows

    return any(crosses(other) for other in table.columns[:6] if other.kind == "t" or other.says_label)
