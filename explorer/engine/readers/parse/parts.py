"""Times that are spread over several columns, such as year, month and day."""

from collections.abc import Mapping, Sequence

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.data.dataset import MONTHS
from explorer.engine.readers.parse.times import Times

_INTERVALS = (24, 48, 96, 144, 288)
"""How many numbered intervals a meter's day may have."""
_MARKS = {"quarter": "Q{}", "week": "W{}", "hour": "{}:00"}


def composed(units: Sequence[str], parts: Sequence[Times]) -> Times:
    """One time from each row of the parts. Those on no calendar, such as day 3 hour 14, keep their order."""
    values = np.array([part.values for part in parts])
    known = ~np.isnan(values).any(axis=0)
    columns = [[_marked(text, unit) for text in part.texts] for unit, part in zip(units, parts, strict=True)]
    texts = [" ".join(cells).strip() for cells in zip(*columns, strict=True)]
    times = Times(texts, np.full(len(texts), np.nan), "named", parts[0].order, parts[0].notes)
    readable = known.any() and len(set(units)) == len(units) and all(part.family != "named" for part in parts)
    if readable and (dated := _on_calendar(dict(zip(units, values[:, known], strict=True)))):
        times.values[known], times.family = dated
    else:
        times.values[known] = np.unique(values[:, known], axis=1, return_inverse=True)[1].ravel()
    return times


def _marked(text: str, unit: str) -> str:
    if unit == "month" and text.isdecimal() and len(text) < 3 and 0 < int(text) <= 12:
        return MONTHS[int(text) - 1][:3]
    return _MARKS.get(unit, "{}").format(text) if text.isdecimal() else text


def _on_calendar(parts: Mapping[str, Floats]) -> tuple[Floats, str] | None:
    """The times and their family, as in `Stamp`."""
    hours = _hours(parts)
    if hours is None or "" in parts:
        return None
    if "date" in parts:
        return parts["date"] + hours / 24, "day"
    if "year" not in parts:
        return (24 * (parts["weekday"] - 1) + hours, "time of week") if "weekday" in parts else None
    if not 1000 <= parts["year"].min() <= parts["year"].max() <= 2300:
        return None
    january = 12 * (parts["year"] - 1970)
    if "week" in parts:
        thursdays = np.ceil(_first_day(january) / 7) * 7 + 7 * (parts["week"] - 1)  # 1970 began on one.
        regular = (thursdays >= _first_day(january)) & (thursdays < _first_day(january + 12))
        return (thursdays - 3, "week") if regular.all() and len(parts) == 2 else None
    month = parts["month"] if "month" in parts else 3 * parts.get("quarter", np.ones(1)) - 2
    if month.min() < 1 or month.max() > 12 or not {"month", "quarter", "day"} & parts.keys():
        return None
    days = _first_day(january + month - 1)
    if "day" not in parts:
        return (days, "month" if "month" in parts else "quarter") if len(parts) == 2 else None
    days += parts["day"] - 1
    end = _first_day(january + (month if "month" in parts else 12))
    return np.where(days < end, days + hours / 24, np.nan), "day"


def _first_day(months: Floats) -> Floats:
    return months.astype(np.int64).astype("M8[M]").astype("M8[D]").astype(np.float64)


def _hours(parts: Mapping[str, Floats]) -> Floats | None:
    """The time of day, from a clock, hours and minutes, numbered intervals, or 930 and 1400."""
    if "clock" in parts:
        return parts["clock"]
    counts = parts.get("hour", parts.get("interval", np.zeros(1)))
    if counts.max() <= 24 and "interval" not in parts:
        return counts + parts.get("minute", 0) / 60
    if counts.min() in (0, 1) and np.ptp(counts) + 1 in _INTERVALS:
        return np.asarray((counts - counts.min()) * 24 / (np.ptp(counts) + 1))
    return counts // 100 + counts % 100 / 60 if counts.max() > 300 and (counts % 100 < 60).all() else None
