"""Which way a table runs: time across the columns, time down a column, or no time at all."""

import re
from itertools import pairwise

import numpy as np

from explorer.engine.data.dataset import Dataset
from explorer.engine.readers import words
from explorer.engine.readers.cells import any_number
from explorer.engine.readers.frame import is_mirrored
from explorer.engine.readers.headings import Run, time_run
from explorer.engine.readers.stamps import CYCLIC, DATED, Stamp, any_stamp
from explorer.engine.readers.table import SourceTable, is_whole
from explorer.engine.readers.tall import NotTall, read_tall
from explorer.engine.readers.times import is_sorted
from explorer.engine.readers.wide import NotWide, read_wide


def read_table(table: SourceTable, per_file: bool) -> Dataset:
    """`per_file` says that the table is one of several, and may be a single series with channels."""
    layout, run = table.options.get("layout"), _heading_run(table)
    time = table.given("time_columns")
    certain = bool(layout or time or "duplicates" in table.options)
    if time is None and layout in (None, "columns", "long") and (layout or not (run and run.certain)):
        time = _time_columns(table, run)
    if layout in ("columns", "long") or (layout is None and time):
        try:
            return read_tall(table, time or [], per_file, certain)
        except NotTall:
            table.time, table.notes, table.left_out = [], [], set()
    try:
        return read_wide(table, run, per_file)
    except NotWide:
        table.notes, table.left_out = ["time taken to run down the rows"], set()
        return read_tall(table, [], per_file, certain=True)


def _heading_run(table: SourceTable) -> Run | None:
    """The run of times among the headings of the columns that are not plainly labels."""
    kinds = table.frame.kinds
    headings = [" ".join(parts) for parts in table.frame.parts]
    rows = table.grid.kinds[table.frame.first :]
    columns = [
        at
        for at, kind in enumerate(kinds)
        if headings[at]
        and (kind in "n " or any_stamp(headings[at]) or (at and any(row[at] == "n" for row in rows)))
    ]
    unlabelled = [at for at in columns if not words.says_label(headings[at])]
    run = time_run([headings[at] for at in unlabelled])
    return run and Run([unlabelled[at] for at in run.columns], run.texts, run.timed, run.certain)


def _time_columns(table: SourceTable, run: Run | None) -> list[int]:
    """The best column of times, with any others that make it finer."""
    kinds, taken = table.frame.kinds, {*table.told_labels(), *(table.given("value_columns") or [])}
    leading = [at for at, kind in enumerate(kinds) if kind != " "][:4]
    found: dict[int, str] = {}
    for at, kind in enumerate(kinds):
        said = bool(table.headings[at]) and words.says_time(table.headings[at])
        worth = kind == "d" or (kind != " " and (said or (at in leading and not (run and at in run.columns))))
        if worth and at not in taken and (family := _family(table, at, said, run)):
            found[at] = family
    if not found:
        return []

    def merit(at: int) -> tuple[bool, bool, bool, int]:
        said, distinct = words.says_time(table.headings[at]), len(set(table.sample(at)))
        return found[at] in DATED and (said or distinct > 1), found[at] == "year", said, distinct

    main = max(found, key=merit)
    if (
        len(set(table.sample(main))) == len(table.sample(main))
        and all(table.sample(main))
        and found[main] == "year"
    ):
        return [main]
    units = {words.time_unit(table.headings[at]): at for at in reversed(found) if found[at] not in DATED}
    cyclic = {found[at]: at for at in reversed(found) if found[at] in CYCLIC}
    periods = [at for at in found if found[at] == "named" and words.says_time(table.headings[at])]
    clock = [cyclic["clock"]] if "clock" in cyclic else [units[u] for u in ("hour", "minute") if u in units]
    if found[main] in DATED:
        timed = any(":" in cell and not cell.endswith("00:00:00") for cell in table.sample(main))
        return [main] if timed or found[main] != "day" else [main, *clock]
    month, day = units.get("month", cyclic.get("month of year")), units.get("day")
    day = None if day is None or found[day] == "weekday" else day
    year = [main] if found[main] == "year" else []
    if month is not None and (year or day is not None):
        return [*year, month] if day is None else [*year, month, day, *clock]
    finer = [units.get("week"), day, units.get("quarter", cyclic.get("quarter of year")), *periods]
    if year:
        return [main, *[at for at in finer if at is not None][:1]]
    clock = clock or [at for at in found if words.words(table.headings[at]) == ("time",)]
    return [day, *clock] if day is not None and clock else [main]


def _family(table: SourceTable, column: int, said: bool, run: Run | None) -> str | None:
    """What kind of times the column holds, if it holds any."""
    cells = [cell for cell in table.sample(column) if cell][:200]
    kind, heading = table.frame.kinds[column], table.headings[column]
    stamps = [found for cell in cells if (found := any_stamp(cell))]
    family = stamps[len(stamps) // 2].family if stamps else None
    if words.says_label(heading) and (run or "id" in words.words(heading)):
        return None
    if said and all(re.fullmatch(r"\d\d?\.\d\d\.00", cell) for cell in cells):
        return "clock"
    if kind != "n":
        return family if kind == "d" else "named" if said and not run else None
    values = table.numbers(column)
    if len(values) < 2 or _starts_a_matrix(table) or table.is_year_by_month():
        return None
    steps, whole = np.diff(values), is_whole(values)
    even = np.mean(np.isclose(steps, np.median(steps), rtol=1e-3, atol=0)) > 0.8 and is_sorted(values)
    dated = len(stamps) >= 0.9 * min(len(values), 200) and whole and values.min() > 1500
    ordered = max(np.mean(steps >= 0), np.mean(steps <= 0)) >= (0.8 if len(values) > 10 else 1)
    first = not table.frame.kinds[:column].strip()
    if dated and (said or (even and first and len(values) > 2) or (family != "year" and _is_dense(stamps))):
        return family
    if said:
        cyclic = whole and (words.time_unit(heading) or 2 * len(set(values)) <= len(values) + 1)
        return "number" if ordered or cyclic else None
    if _restarts(table, column):
        return family if dated else "number"
    if not (even and first) or words.says_label(heading):
        return None
    ticks = len(values) >= 8 and (not whole or abs(steps[0]) != 1) and "t" not in table.frame.kinds
    return "number" if ticks or words.says_position(heading) or 3e8 < values[0] < 2e12 else None


def _is_dense(stamps: list[Stamp]) -> bool:
    """Whether numbers such as 20200131 are near enough to each other not to be dates by chance."""
    days = np.unique([found.value for found in stamps])
    return bool(len(days) > 1 and np.median(np.diff(days)) <= 92)


def _restarts(table: SourceTable, column: int) -> bool:
    """Whether the numbers rise through the same values again each time that the name beside them changes."""
    values = table.numbers(column)
    falls = np.diff(values) <= 0
    if not 0 < falls.sum() < len(values) / 3 or len(set(values)) > 0.6 * len(values):
        return False
    columns = (table.sample(at) for at in range(min(table.grid.width, 6)) if at != column)
    return any([a != b for a, b in pairwise(cells)] == falls.tolist() for cells in columns)


def _starts_a_matrix(table: SourceTable) -> bool:
    rows = table.grid.rows[table.frame.first :][:5]
    cells = [[any_number(cell) for cell in (row + [""] * 5)[:5]] for row in rows]
    return is_mirrored(np.array(cells, dtype=float)[:, : table.grid.width])
