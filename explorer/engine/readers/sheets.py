"""Several sheets of a workbook as one data set."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Axis, Dataset
from explorer.engine.data.reshape.cells import axis_positions, series_of
from explorer.engine.readers.build.several import combine, guess_files
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.stamps import DATED, is_month, period_in, stem_of
from explorer.engine.readers.parse.times import read_times

_SHORTEST_MONTH = 28
_MOST_WEEKS = 53
_MOST_MEASURES = 6
_PART_OF_YEAR = re.compile(r"[^\W\d]+\.? ?\d{0,2}").fullmatch


def joined_sheets(
    data: Dataset, chosen: str, sheets: list[str], read: Callable[[str], Dataset]
) -> Dataset | None:
    """The `data` of the `chosen` sheet with its like: a series from each, or periods one after another."""
    by_period = len(data) > 1 and period_in(chosen)
    if by_period:
        sheets = [sheet for sheet in sheets if period_in(sheet) and stem_of(sheet) == stem_of(chosen)]
    if len(sheets) < 2 or chosen not in sheets:
        return None
    if by_period:
        parts = _periods(_readable(sheets, read))
    else:
        parts = _things(data, _readable(sheets, read)) if len(sheets) > len(data) else []
    if len(parts) < 2:
        return None
    try:
        together = combine(parts, "join" if by_period else "series")
    except InputError:  # The sheets are unlike one another.
        return None
    notes = [*together.notes, f"{len(parts):,} sheets joined" if by_period else "a series from each sheet"]
    if others := [quoted(sheet) for sheet in sheets if all(part.title != sheet for part in parts)]:
        notes.append(f"{listed(others, 3)} not read")
    return replace(together, title=data.title, notes=notes)


def _readable(sheets: list[str], read: Callable[[str], Dataset]) -> Iterator[Dataset]:
    for sheet in sheets:
        with suppress(InputError):
            yield replace(read(sheet), title=sheet)


def _things(data: Dataset, sheets: Iterator[Dataset]) -> list[Dataset]:
    """The sheets that each hold a lone series or, if they outnumber them, the same few measures as `data`."""
    if len(data) == 1:
        return [part for part in sheets if len(part) == 1]
    if len(data) > _MOST_MEASURES or data.axis is None or data.axis.times is None:
        return []
    parts = [part for part in sheets if list(part.names) == list(data.names)]
    return parts if len(parts) > len(data) and _are_measures(parts) else []


def _are_measures(parts: list[Dataset]) -> bool:
    """Whether the series of one sheet differ more in size than the sheets do. If not, the sheets may be measures."""
    sizes = np.log1p([[np.nanmean(np.abs(item)) for item in series_of(part)] for part in parts])
    return bool(sizes.mean(axis=0).std() > sizes.mean(axis=1).std())


def _periods(sheets: Iterator[Dataset]) -> list[Dataset]:
    """The sheets with several series, if they continue one another."""
    parts: list[Dataset] = []
    for part in sheets:
        parts += [_in_its_period(part)] if len(part) > 1 else []
        if len(parts) == 2 and not _continue(parts, at_start=True):
            return []
    return parts if parts[1:] and _continue(parts) else []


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
