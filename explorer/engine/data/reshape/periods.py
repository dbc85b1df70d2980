"""The calendar: times in seconds since 1970, and the hours, days, weeks, months and years that hold them."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Dataset

HOUR = 3600
DAY = 24 * HOUR
MONTH = 2_629_746
"""On average."""


@dataclass(frozen=True)
class Period:
    """Periods count from the one that holds 1 January 1970."""

    key: str
    unit: str
    """NumPy's, of which it has `size`."""
    size: int
    seconds: int
    """Its usual length."""
    lead: int = 0
    """The units by which period 0 begins before 1970."""

    def numbers(self, times: Ints) -> Ints:
        units = times.astype("M8[s]").astype(f"M8[{self.unit}]").astype(np.int64)
        return (units + self.lead) // self.size

    def beginnings(self, numbers: Ints) -> Ints:
        units = numbers * self.size - self.lead
        return units.astype(f"M8[{self.unit}]").astype("M8[s]").astype(np.int64)

    def names(self, numbers: Ints) -> list[str]:
        """Such as "2017-03-12 05:00", "2017-03-12", "2017-03", "2017 Q1" and "2017". A week has its Monday's."""
        texts: list[str] = np.datetime_as_string(self.beginnings(numbers).astype("M8[s]"), "m").tolist()
        if self.key == "quarter":
            return [f"{text[:4]} Q{int(text[5:7]) // 3 + 1}" for text in texts]
        width = {"hour": 16, "month": 7, "year": 4}.get(self.key, 10)
        return [text[:width].replace("T", " ") for text in texts]


PERIODS = {
    period.key: period
    for period in (
        Period("hour", "h", 1, HOUR),
        Period("day", "D", 1, DAY),
        Period("week", "D", 7, 7 * DAY, lead=3),
        Period("month", "M", 1, MONTH),
        Period("quarter", "M", 3, 3 * MONTH),
        Period("year", "M", 12, 12 * MONTH),
    )
}


def period_options(*keys: str) -> dict[str, str]:
    return {key: key.capitalize() for key in keys}


def calendar_times(data: Dataset) -> Ints | None:
    """The time of each position on the axis, if those are dates."""
    axis = data.axis
    if axis is None or axis.times is None or len(axis) < 2:
        return None
    label = axis.labels[0]
    if len(label) < 7 or not label[:4].isdigit() or abs(int(label[:4]) - 1970 - axis.times[0] / 365.25) > 1.5:
        return None
    return np.rint(axis.times * DAY).astype(np.int64)


def required_times(data: Dataset, keyword: Keyword) -> Ints:
    times = calendar_times(data)
    if times is None:
        advice = " Split them by a number of steps instead." if keyword.key == "split" else ""
        raise InputError(
            keyword, f" needs series that share a calendar, and these have no such dates.{advice}"
        )
    return times


def usual_step(times: Ints) -> int:
    """The seconds from one reading to the next: a whole minute, if they only jitter about one."""
    steps = np.diff(times)
    steps = steps[steps > 0]
    step = int(np.quantile(steps, 0.5, method="lower")) if len(steps) else 1
    minutes = 60 * round(step / 60)
    return minutes if abs(minutes - step) <= step / 50 else step


def spoken_step(seconds: int) -> str:
    """Such as "15 minutes"."""
    units = {"year": 12 * MONTH, "month": MONTH, "day": DAY, "hour": HOUR, "minute": 60, "second": 1}
    name = next(name for name, size in units.items() if seconds >= 0.9 * size)
    return counted(round(seconds / units[name]), name)
