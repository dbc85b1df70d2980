"""The columns that give the time."""

import re
from itertools import pairwise

import numpy as np

from explorer.engine.readers.infer.headings import Run
from explorer.engine.readers.infer.numeric_headings import is_mirrored
from explorer.engine.readers.infer.table import Table, is_whole
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import CYCLIC, DATED, Stamp, any_stamp
from explorer.engine.readers.parse.times import is_sorted

_LEADING = 4
"""Numbers under a heading that does not speak of time are only tried in this many first columns."""
_TRIED = 60
_MOSTLY = 0.8
_NEARLY_ALL = 0.9
_JITTER = 0.01
_FEWEST_TICKS = 8
_QUARTER = 92


def find_time(table: Table, run: Run | None) -> list[int]:
    """The best column of times, with any others that make it finer."""
    taken = {*table.told_labels(), *(table.given("value_columns") or [])}
    leading = [at for at, kind in enumerate(table.kinds) if kind != " "][:_LEADING]
    steps = set(run.columns if run else [])
    found: dict[int, str] = {}
    for at, kind in enumerate(table.kinds):
        said = words.says_time(table.headings[at])
        worth = kind == "d" or (kind != " " and at not in steps and (said or at in leading))
        if worth and at not in taken and (family := _family(table, at, said, run)):
            found[at] = family
    if not found:
        return []

    def merit(at: int) -> tuple[bool, bool, bool, bool, int]:
        said = words.says_time(table.headings[at])
        distinct = len(set(table.sample(at)))
        elapsed = found[at] in ("clock", "step", "number") and distinct == len(table.sample(at)) > 1
        dated = found[at] in DATED and (said or distinct > 1)
        return dated, found[at] == "year", said, elapsed, distinct

    return _with_finer(table, max(found, key=merit), found)


def _with_finer(table: Table, main: int, found: dict[int, str]) -> list[int]:
    cells = table.sample(main)
    if found[main] == "year" and len(set(cells)) == len(cells) and all(cells):
        return [main]
    named = zip(words.time_units([table.headings[at] for at in found]), found, strict=True)
    units = {unit: at for unit, at in reversed(list(named)) if found[at] not in DATED}
    cyclic = {found[at]: at for at in reversed(found) if found[at] in CYCLIC}
    clock = [cyclic["clock"]] if "clock" in cyclic else [units[u] for u in ("hour", "minute") if u in units]
    slots = [at for at in found if found[at] == "number" and _numbers_intervals(table, at)]
    if found[main] in DATED:
        timed = any(":" in cell and not re.search(r"[ T]0?0:00(:00)?$", cell) for cell in cells)
        within_day = clock or [at for at in slots if 2 * len(set(cells)) <= len(cells)][:1]
        return [main] if timed or found[main] != "day" else [main, *within_day]
    month = units.get("month", cyclic.get("month of year"))
    day = None if found.get(units.get("day", -1)) == "weekday" else units.get("day")
    year = [main] if found[main] == "year" else []
    if month is not None and (year or day is not None):
        return [*year, month] if day is None else [*year, month, day, *clock]
    if year:
        periods = [at for at in found if found[at] == "named"]
        finer = [units.get("week"), day, units.get("quarter", cyclic.get("quarter of year")), *periods]
        chosen = [at for at in finer if at is not None][:1]
        return [main, *chosen, *(clock or slots[:1] if chosen == [day] else [])]
    day = cyclic.get("weekday") if day is None else day
    clock = clock or [at for at in found if words.words(table.headings[at]) == ("time",)]
    return [day, *clock] if day is not None and clock else [main]


def _numbers_intervals(table: Table, column: int) -> bool:
    """Whether the column counts off the parts of a day, as a meter's half hours are."""
    values = table.numbers(column)
    return (
        words.says_interval(table.headings[column])
        and is_whole(values)
        and bool(np.mean(np.diff(values) >= 0) > 0.7)
    )


def _family(table: Table, column: int, said: bool, run: Run | None) -> str | None:
    """What kind of times the column holds, if it holds any."""
    cells = [cell for cell in table.sample(column) if cell][:_TRIED]
    heading = table.headings[column]
    stamps = [found for cell in cells if (found := any_stamp(cell))]
    family = stamps[len(stamps) // 2].family if stamps else None
    if words.says_label(heading) and ((run and run.timed) or "id" in words.words(heading)):
        return None
    if said and all(re.fullmatch(r"\d\d?\.\d\d\.00", cell) for cell in cells):
        return "clock"
    if table.kinds[column] != "n":
        return family if table.kinds[column] == "d" else "named" if said and not run else None
    if _starts_a_matrix(table) or table.is_year_by_month():
        return None
    return _numeric_family(table, column, said, stamps if len(stamps) >= _NEARLY_ALL * len(cells) else [])


def _numeric_family(table: Table, column: int, said: bool, stamps: list[Stamp]) -> str | None:
    """`stamps` are the column's first numbers as years or dates, if nearly all can be read so."""
    heading = table.headings[column]
    values = table.numbers(column)
    if len(values) < 2:
        return None
    steps = np.diff(values)
    whole = is_whole(values)
    usual = np.median(steps)
    even = np.mean(np.abs(steps - usual) <= _JITTER * abs(usual)) > _MOSTLY and is_sorted(values)
    leads = even and not table.kinds[:column].strip()
    dated = stamps[len(stamps) // 2].family if stamps and whole and values.min() > 1500 else None
    beside_periods = (
        table.kinds[column + 1 : column + 2] == "d" and (steps >= 0).all() and np.ptp(values) < len(values)
    )
    if dated and (
        said or beside_periods or (leads and len(values) > 2) or (dated != "year" and _is_dense(stamps))
    ):
        return dated
    if said:
        ordered = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= (_MOSTLY if len(values) > 10 else 1)
        repeats = 2 * len(set(values)) <= len(values) + 1
        return "number" if ordered or repeats or (whole and words.time_unit(heading)) else None
    if _restarts(table, column):
        return dated or "number"
    if not leads or words.says_label(heading):
        return None
    ticks = len(values) >= _FEWEST_TICKS and (not whole or abs(steps[0]) != 1) and "t" not in table.kinds
    unix = 3e8 < values[0] < 2e12
    return "number" if ticks or unix or words.says_position(heading) else None


def _is_dense(stamps: list[Stamp]) -> bool:
    """Whether numbers such as 20200131 are near enough to each other not to be dates by chance."""
    days = np.unique([found.value for found in stamps])
    return bool(len(days) > 1 and np.median(np.diff(days)) <= _QUARTER)


def _restarts(table: Table, column: int) -> bool:
    """Whether the numbers rise through the same values again each time that the name beside them changes."""
    values = table.numbers(column)
    falls = np.diff(values) <= 0
    if not 0 < falls.sum() < len(values) / 3 or len(set(values)) > 0.6 * len(values):
        return False
    columns = (table.sample(at) for at in range(min(table.cells.width, 6)) if at != column)
    return any([a != b for a, b in pairwise(cells)] == falls.tolist() for cells in columns)


def _starts_a_matrix(table: Table) -> bool:
    rows = table.cells.rows[table.frame.first :][:5]
    cells = [[any_number(cell) for cell in (row + [""] * 5)[:5]] for row in rows]
    return is_mirrored(np.array(cells, dtype=float)[:, : table.cells.width])
