"""Which columns of numbers hold measures, where time runs down a table."""

import numpy as np

from explorer.engine.core.text import listed
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.table import Table, is_counter, is_whole
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_FLAG_VALUES = 10
_LONG_COUNT = 12
"""A column before the times that counts this far numbers the rows, whatever its heading."""


def numeric_columns(table: Table, body: Body) -> list[int]:
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    filled = set(body.filled())
    columns = [at for at in body.numeric if at in filled or (table.heading(at) and at not in body.strays)]
    columns = _before_another_table(table, body, columns)
    return set_aside(table, columns, [at for at in columns if _is_bookkeeping(table, body, at)])


def _before_another_table(table: Table, body: Body, columns: list[int]) -> list[int]:
    """A table to the right begins with a column like that of the times, which holds other times."""
    for time in table.plan.time[:1]:
        for at in range(time + 2, len(table.kinds)):
            if table.kinds[at] != table.kinds[time] or not columns or not columns[0] < at < columns[-1]:
                continue
            twin = table.headings[at] == table.headings[time] != ""
            apart = table.kinds[at - 1 : at + 1] == " d" and not table.headings[at - 1]
            if (twin or apart) and table.sample(at) != table.sample(time):
                table.plan.tell(
                    "value_columns", f"the table from column {at + 1} on has other times and is not read"
                )
                return [column for column in columns if column < at]
    return columns


def _is_bookkeeping(table: Table, body: Body, column: int) -> bool:
    """Whether the numbers count the rows, spell the time once more, or flag other values."""
    heading = table.heading(column)
    values = body.column(column)
    time = table.plan.time
    if column == 0 and table.frame.header is not None and words.is_index(heading):
        return is_whole(values)
    if words.says_name(heading) or (column == 0 and not time):
        return is_counter(values)
    if time and column < time[0] and len(values) >= _LONG_COUNT and is_counter(values):
        return True
    if time and len(heading) > 2 and words.says_time(heading):
        part = is_whole(values) and words.time_unit(heading)
        return bool(part or (np.diff(values) >= 0).all() or table.sample(column) == table.sample(time[0]))
    if words.UNITS["year"].intersection(words.words(heading)) and (years := table.numbers(column)).size:
        return is_whole(years) and 1800 < years.min() <= years.max() < 2100
    return words.says_remark(heading) and is_whole(values) and len(np.unique(values[:1000])) < _FLAG_VALUES


def set_aside(table: Table, columns: list[int], others: list[int]) -> list[int]:
    """The columns without the `others`."""
    note_set_aside(table, others)
    return [at for at in columns if at not in others]


def note_set_aside(table: Table, columns: list[int]) -> None:
    if named := [quoted(table.heading(at)) for at in columns if not words.is_index(table.heading(at))]:
        table.plan.notes.append(f"{listed(named, 3)} kept apart from the values")


def constant_codes(table: Table, body: Body) -> list[int]:
    """A station's number or latitude, repeated in each row of its file."""
    plan = table.plan
    if "value_columns" in table.options or len(plan.values) < 2:
        return []
    start = plan.time[0] if plan.time else 0
    likely = [at for at in plan.values if at < start or words.says_label(table.heading(at))]
    return [at for at in likely if np.ptp(body.column(at)) == 0]


def choose_measures(table: Table, columns: list[int]) -> list[int]:
    """Of market quotes the closing price, of a plate its wells, and of a long table the column called Value."""
    plan = table.plan
    parts = table.frame.parts
    headed = [at for at in columns if at < len(parts)]
    close = words.closing_price([part for heading in parts for part in heading])
    closes = [at for at in headed if close in parts[at]]
    plan.prices = bool(closes) or (len(columns) == 1 and "price" in words.words(table.heading(columns[0])))
    plan.reasons.setdefault("value_columns", "they hold numbers that are neither times nor codes")
    if "value_columns" in table.options:
        return columns
    main = [at for at in columns if words.says_value(table.heading(at))]
    chosen = main if plan.names and main == columns[-1:] else []
    if closes and (plan.names or table.per_file or len(closes) > 1):
        chosen = closes
    if 0 < len(chosen) < len(columns):
        plan.tell(
            "value_columns",
            f"values from {quoted(close if close and chosen is closes else table.heading(main[0]))}",
        )
        return chosen
    others = [at for at in headed if table.says_class(at) and all(len(cell) < 3 for cell in table.sample(at))]
    if words.are_wells(
        [table.heading(at) for at in columns if not words.says_temperature(table.heading(at))]
    ):
        others = [at for at in columns if words.says_temperature(table.heading(at))]
    return set_aside(table, columns, others) if len(others) < len(columns) else columns
