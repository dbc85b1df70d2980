"""Several sheets of a workbook as one data set."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Axis, Dataset
from explorer.engine.data.reshape.cells import axis_positions
from explorer.engine.readers.build.several import combine, guess_files
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.stamps import DATED, is_month, period_in, stem_of
from explorer.engine.readers.parse.times import read_times

_SHORTEST_MONTH = 28
_MOST_WEEKS = 53
_PART_OF_YEAR = re.compile(r"[^\W\d]+\.? ?\d{0,2}").fullmatch


def joined_sheets(
    data: Dataset, chosen: str, sheets: list[str], read: Callable[[str], Dataset]
) -> Dataset | None:
    """The `data` of the `chosen` sheet with its like: lone series side by side, or periods one after another."""
    lone = len(data) == 1
    if not lone:
        sheets = [sheet for sheet in sheets if period_in(sheet) and stem_of(sheet) == stem_of(chosen)]
    if len(sheets) < 2 or chosen not in sheets:
        return None
    parts: list[Dataset] = []
    for sheet in sheets:
        with suppress(InputError):
            part = replace(read(sheet), title=sheet)
            parts += [part if lone else _in_its_period(part)] if (len(part) == 1) == lone else []
        if len(parts) == 2 and not (lone or _continue(parts, at_start=True)):
            return None
    if len(parts) < 2 or not (lone or _continue(parts)):
        return None
    try:
        together = combine(parts, "series" if lone else "join")
    except InputError:  # The sheets are unlike one another.
        return None
    notes = [*together.notes, "a series from each sheet" if lone else f"{len(parts):,} sheets joined"]
    if others := [quoted(sheet) for sheet in sheets if all(part.title != sheet for part in parts)]:
        notes.append(f"{listed(others, 3)} not read")
    return replace(together, title=data.title, notes=notes)


def _continue(parts: list[Dataset], *, at_start: bool = False) -> bool:
    """Two tables of features do not show that yet. Days of no known year must be in order."""
    if at_start and all(part.kind == "features" for part in parts):
        return True
    yearless = [
        part.axis.times[0]
        for part in parts
        if part.axis and part.axis.times is not None and is_month(part.title)
    ]
    return yearless == sorted(yearless) and guess_files(parts, by_column=False).value == "join"


def _in_its_period(part: Dataset) -> Dataset:
    """With Jan, Q1 or Week 1 put in the year of its title, or 1 to 31 made the days of its month."""
    if part.axis is None or len(part.axis) > _MOST_WEEKS:
        return part
    used = part.axis.labels[: axis_positions(part).max() + 1]  # February may have columns up to 31.
    days = len(part.axis) >= _SHORTEST_MONTH and all(map(str.isdecimal, used))
    if not (days or all(map(_PART_OF_YEAR, used))):
        return part
    times = read_times([f"{label} {period_in(part.title)}" for label in used], "", None, ".", Progress())
    dated = times.family in (*DATED, "day of year") and (np.diff(times.values) > 0).all()
    return replace(part, axis=Axis(times.axis()[0].labels, times.values)) if dated else part
