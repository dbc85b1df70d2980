"""The days of a calendar, each with the piece that covers it."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.data.dataset import WEEKDAYS, Pieces
from explorer.engine.data.reshape.periods import DAY, PERIODS, Period

MOST_YEARS = 200


@dataclass(frozen=True, eq=False)
class CalendarYear:
    """An entry for each of its days, or for those of the months with data if there is no other year.

    Weeks are columns, and begin on Monday.
    """

    year: int
    days: Ints
    """Counted from 1970."""
    weeks: Ints
    weekdays: Ints
    months: Ints
    """From 0."""
    dates: Ints
    """Within the month, from 1."""
    rows: Ints
    """The series that covers the day, or −1. Of several sources, it is one in the day's commonest cluster."""

    def name(self, at: int) -> str:
        return f"{WEEKDAYS[self.weekdays[at]]} {np.datetime64(int(self.days[at]), 'D')}"


def calendar_years(pieces: Pieces, labels: Ints, source: int | None = None) -> list[CalendarYear]:
    """The latest years that have any piece, of one source or of all."""
    rows = np.arange(len(labels)) if source is None else np.flatnonzero(pieces.sources == source)
    if not len(rows):
        return []
    rows = _commonest(pieces.firsts[rows], labels[rows], rows)
    years = PERIODS["year"]
    ends = np.concatenate([pieces.firsts[rows], pieces.ends[rows] - 1]) * DAY
    numbers = np.unique(years.numbers(ends))
    found = []
    for number in numbers[-MOST_YEARS:].tolist():
        days = (
            _days(PERIODS["month"], ends)
            if len(numbers) == 1
            else _days(years, years.beginnings(np.array([number])))
        )
        latest = rows[np.maximum(np.searchsorted(pieces.firsts[rows], days, side="right") - 1, 0)]
        covered = (pieces.firsts[latest] <= days) & (days < pieces.ends[latest])
        weeks, weekdays = np.divmod(days + PERIODS["week"].lead, 7)
        months = PERIODS["month"].numbers(days * DAY)
        dates = days - PERIODS["month"].beginnings(months) // DAY + 1
        found.append(
            CalendarYear(
                1970 + number,
                days,
                weeks - weeks[0],
                weekdays,
                months % 12,
                dates,
                np.where(covered, latest, -1),
            )
        )
    return found


def _days(period: Period, moments: Ints) -> Ints:
    """All from the period of the first moment to that of the last."""
    numbers = period.numbers(moments)
    return np.arange(*period.beginnings(np.array([numbers.min(), numbers.max() + 1])) // DAY)


def _commonest(firsts: Ints, labels: Ints, rows: Ints) -> Ints:
    """In the order of the dates, for each one of `rows` that has its commonest label."""
    width = labels.max() + 1
    pairs, places, counts = np.unique(firsts * width + labels, return_index=True, return_counts=True)
    order = np.lexsort((-counts, pairs // width))
    return rows[places[order[np.unique(pairs[order] // width, return_index=True)[1]]]]
