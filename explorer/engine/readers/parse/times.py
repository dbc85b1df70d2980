"""A row or column of times, read together, and the axis that they make."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, pairwise
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import AmbiguousError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import MONTHS, Axis
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number, number, quoted, spelled
from explorer.engine.readers.parse.stamps import (
    DATED,
    HOURS_IN,
    Moment,
    any_stamp,
    range_end,
    stamp,
    step_unit,
)

_SLASHED = re.compile(r"(?:[A-Za-z]+,? |\d\d?:[\d:]+ )?\d\d?([-/. ])\d\d?\1(\d\d|\d{4})\b")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?(Z|\+00:00)?")
_COUNTED = re.compile(r"(\D*)([0-9]{1,9})(\D*)").fullmatch
_SLICE = 20_000  # Texts handled between two checks for Cancel.
_DAY = 86_400_000_000
_SHEET_EPOCH = 25569
"""The number that a spreadsheet gives the first day of 1970."""
_DOTTED_CLOCK = re.compile(r"\d\d?\.\d\d\.00")
_MONTH_CODES = {f"M{number:02}": name[:3] for number, name in enumerate([*MONTHS, ""], 1)}
_MEASURED = ("year", "step", "clock", "time of week")
_PROBE = 500
MILLISECOND = 1 / 86_400_000


def days_of(moments: np.ndarray) -> Floats:
    days, rest = np.divmod(moments.astype("M8[us]").astype(np.int64), _DAY)
    return np.where(np.isnat(moments), np.nan, days + rest / _DAY)


class Dates(Sequence[str]):
    """Days since 1970, spelled only when they are asked for."""

    def __init__(self, days: Floats, family: str = "day", unit: str = "") -> None:
        self.days = days
        self.family = family
        self._unit = unit

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return Dates(self.days[at], self.family, self.unit).labels()
        return self._spelled(self.days[[at]])[0]

    def __iter__(self) -> Iterator[str]:
        for at in range(0, len(self), _SLICE):
            yield from self._spelled(self.days[at : at + _SLICE])

    def labels(self) -> Sequence[str]:
        """As a list, unless that would be long."""
        return self if len(self) > _SLICE else self._spelled(self.days)

    @cached_property
    def unit(self) -> str:
        """The coarsest that shows every time."""
        if self._unit or self.family == "month":
            return self._unit or "M"
        ticks = np.round(np.nan_to_num(self.days) / MILLISECOND).astype(np.int64)
        sizes = {"D": 86_400_000, "m": 60_000, "s": 1000, "ms": 1}
        return next(unit for unit, size in sizes.items() if not (ticks % size).any())

    def _spelled(self, days: Floats) -> list[str]:
        moments = np.round(days / MILLISECOND).astype("M8[ms]")
        if self.family == "week":
            return ["{} W{:02}".format(*moment.isocalendar()) for moment in moments.tolist()]
        if self.family in ("quarter", "half"):
            mark, months = ("Q", 3) if self.family == "quarter" else ("H", 6)
            return [f"{moment.year} {mark}{(moment.month - 1) // months + 1}" for moment in moments.tolist()]
        labels = np.datetime_as_string(moments.astype(f"M8[{self.unit}]")).tolist()
        return [label.replace("NaT", "").replace("T", " ") for label in labels]


@dataclass
class Times:
    texts: Sequence[str]
    values: Floats
    """One for each text; NaN where it is no time, or one of another family."""
    family: str
    """As in `Stamp`, or "number", or "named" where `values` only keep the order."""
    order: str | None = None
    """How dates such as 01/02/03 were read, if there were any."""
    notes: list[str] = field(default_factory=list)

    def axis(self) -> tuple[Axis, Ints]:
        """The distinct times, oldest first, and the position of each text among them (-1 for none)."""
        if self.family in DATED and (np.diff(self.values) > 0).all() and len(self.values) > 1:
            return Axis(Dates(self.values, self.family).labels(), self.values), np.arange(len(self.values))
        known = np.flatnonzero(~np.isnan(self.values))
        times, first, inverse = np.unique(self.values[known], return_index=True, return_inverse=True)
        positions = np.full(len(self.values), -1)
        positions[known] = inverse
        if self.family in DATED:
            return Axis(Dates(times, self.family).labels(), times), positions
        if self.family == "number":
            return Axis([f"{time:.10g}" for time in times.tolist()], times), positions
        labels = [str(self.texts[at]) for at in known[first].tolist()]
        if self.family == "year":
            plain = zip(labels, times.tolist(), strict=True)
            labels = [text if re.fullmatch(r"\d{4}[-/]\d+", text) else spelled(year) for text, year in plain]
        return Axis(labels, times if self.family in _MEASURED else None), positions


def read_times(
    texts: Sequence[str],
    heading: str,
    order: str | None,
    decimal: str,
    progress: Progress,
    *,
    hourly: bool = False,
) -> Times:
    """The times in `texts`, in the order in which the file first has them. `hourly` dates have clocks beside them."""
    if isinstance(texts, Dates):
        return Times(texts, texts.days, "day")
    texts = respelled(texts, heading)
    probe = [text for text in texts[:: len(texts) // _PROBE + 1] if text]
    if texts and not any(isinstance(text, Moment) for text in probe) and (times := _iso(texts, progress)):
        return times
    if words.says_week(heading) and all(re.fullmatch(r"\d{4}-?\d\d", text) for text in probe):
        return _stamped(texts, "week", progress)
    numeric = [text for text in probe if any_number(text) is not None]
    if 2 * len(numeric) > len(probe) and not all(map(any_stamp, numeric)):
        return _numbered(texts, heading, decimal)
    if slashed := next(filter(None, map(_SLASHED.match, probe)), None):
        order = order or _best_order(texts, slashed, hourly, progress)
    times = _stamped(texts, order or plain_way(probe), progress)
    if np.isnan(times.values).all():
        if (steps := counted_steps(texts)) and len(set(steps)) == len(steps):
            return Times(texts, np.array(steps), "step")
        return Times(texts, np.where(list(map(bool, texts)), np.arange(len(texts)), np.nan), "named")
    return _mended(replace(times, order=order)) if slashed else _as_visits(times)


def _as_visits(times: Times) -> Times:
    """Among steps such as Week 2 and Month 3, a baseline comes first, and the end of the study last."""
    if times.family != "step":
        return times
    stepped = ~np.isnan(times.values)
    firsts = ["".join(words.words(text)[:1]) for text in times.texts]
    early = ~stepped & list(map(words.says_baseline, firsts))
    late = ~stepped & list(map(words.says_last_visit, firsts))
    amid = ~(stepped | early | late) & (stepped.cumsum() % stepped.sum() > 0) & early[0]
    amid &= [bool(text) and not words.is_total(text) for text in times.texts]
    units = set(map(step_unit, compress(times.texts, stepped)))
    if len(units) == 1 and not (early | late).any():
        return times
    order = np.arange(len(stepped))
    hours = times.values * [HOURS_IN.get(step_unit(text), 1) for text in times.texts]
    unplaced = (amid.any() or (hours < 0).any()) and (np.diff(hours[stepped]) > 0).all()
    if unplaced or (len(units) > 1 and "visit" in units):  # Only the file can tell.
        return Times(times.texts, np.where(stepped | early | late | amid, order, np.nan), "named")
    return Times(times.texts, np.select([early, late], [order - 1e9, order + 1e9], hours), "named")


def counted_steps(texts: Sequence[str]) -> list[float] | None:
    """The numbers in texts that differ in nothing else, such as W1 and W2."""
    found = list(map(_COUNTED, texts))
    if not all(compress(found, texts)) or len({(match[1], match[3]) for match in found if match}) != 1:
        return None
    return [float(match[2]) if match else np.nan for match in found]


def respelled(texts: Sequence[str], heading: str) -> Sequence[str]:
    """18.30.00 could be a date and M01 a name, but not in every row. M13 is the year as a whole."""
    probe = [text for text in texts[:_PROBE] if text]
    if all(map(_DOTTED_CLOCK.fullmatch, probe)):
        return [text.replace(".", ":") for text in texts]
    if probe and range_end(probe[0]) != probe[0] and ":" not in probe[0]:
        return list(map(range_end, texts))
    if words.says_time(heading) and all(map(_MONTH_CODES.__contains__, probe)):
        return [_MONTH_CODES.get(text, text) for text in texts]
    return texts


def _numbered(texts: Sequence[str], heading: str, decimal: str) -> Times:
    values = np.array([number(text, decimal) or any_number(text) for text in texts], dtype=float)
    known = values[np.isfinite(values)]
    values[np.isinf(values)] = np.nan
    low = known.min(initial=np.inf)
    high = known.max(initial=-np.inf)
    for per_second in (1, 1e3, 1e6, 1e9):
        if 3e8 * per_second < low <= high < 4e9 * per_second:  # Unix time, from 1979 on.
            return Times(texts, values / per_second / 86400, "day")
    if words.says_date(heading) and 10_000 < low <= high < 80_000:  # A spreadsheet's day count.
        return Times(texts, values - _SHEET_EPOCH, "day")
    return Times(texts, values, "number")


def _iso(texts: Sequence[str], progress: Progress) -> Times | None:
    """The quick way for what programs write; None if any text is spelled otherwise."""
    parts = []
    for at in range(0, len(texts), _SLICE):
        progress.check()
        part = texts[at : at + _SLICE]
        if not all(map(_ISO.fullmatch, part)):
            return None
        try:
            parts.append(np.array([text.removesuffix("+00:00").rstrip("Z") for text in part], "M8[us]"))
        except ValueError:
            return None
    return Times(texts, days_of(np.concatenate(parts)), "day")


def plain_way(probe: list[str]) -> str:
    """What 2001-02 and Jan-20 mean shows in their neighbours."""
    seasons = sum(bool(re.fullmatch(r"\d{4}\D\d\d", text)) for text in probe)
    if seasons > 1 and all(stamp(text, "season") for text in probe if text[:4].isdecimal()):
        return "season"
    days = [text for text in probe if (found := stamp(text, "yearless")) and found.family == "day of year"]
    months = [re.sub(r"\d", "", text) for text in probe]
    within_month = sum(a == b for a, b in pairwise(months))
    return "yearless" if 2 * len(days) > len(probe) and 2 * within_month >= len(probe) - 1 else "dmy"


def _stamped(texts: Sequence[str], way: str, progress: Progress) -> Times:
    stamps = []
    for at in range(0, len(texts), _SLICE):
        progress.check()
        stamps += [stamp(text, way) for text in texts[at : at + _SLICE]]
    families = Counter(found.family for found in stamps if found)
    family = families.most_common(1)[0][0] if families else "named"
    kept = [found if found and found.family == family else None for found in stamps]
    values = np.array([found.value if found else np.nan for found in kept], np.float64)
    if family == "clock":
        whole_days = np.array([found.value + _SHEET_EPOCH - 1 if found else np.nan for found in stamps])
        values = np.where(np.isnan(values) & (whole_days < 60), 24 * whole_days, values)  # Dates in 1900.
        colons = np.array([text.count(":") for text in texts]) * ~np.isnan(values)
        if colons.max() == 2 and colons[0] == 1:  # A stopwatch shows 59:30, and then 1:00:00.
            values[colons == 1] /= 60
    offsets = {found.offset for found in kept if found}
    one_place = len(offsets) < 3 and 23 * (max(offsets, default=0) - min(offsets, default=0)) < 1
    if not one_place and np.nansum(values % 1):
        values = np.round((values - [found.offset if found else 0 for found in kept]) * 864e5) / 864e5
        return Times(texts, values, family, notes=["times shown in UTC"])
    return Times(texts, values, family)


def _best_order(texts: Sequence[str], example: re.Match[str], hourly: bool, progress: Progress) -> str:
    """Day or month first: the order that makes every date valid, else the only one that is a calendar.

    A few days of readings follow one another. Twelve may as well be a typical day of each month.
    """
    days = list(dict.fromkeys(found[0] for found in map(_SLASHED.match, texts) if found))
    ways = ["dmy", "mdy"] if len(example[2]) == 4 else ["dmy", "mdy", "ymd"]
    readings = {way: _stamped(days, way, progress).values for way in ways}
    fewest = min(np.isnan(values).sum() for values in readings.values())
    ways = [way for way in ways if np.isnan(readings[way]).sum() == fewest]
    if len(days) > 12:
        ways = [way for way in ways if _is_regular(readings[way])] or ways
    elif 1 < len(days) < 12 and (hourly or len(texts) > 2 * len(days)):
        ways = [way for way in ways if np.ptp(readings[way]) < 12] or ways
    if len(ways) > 1 and "ymd" in ways:
        ways.remove("ymd")
    differs = np.nan_to_num(readings["dmy"]) != np.nan_to_num(readings["mdy"])
    if len(ways) > 1 and example[1] != "." and differs.any():
        raise AmbiguousError(
            f"Does the day or the month come first in {quoted(days[differs.argmax()])}?", "date_order", ways
        )
    return ways[0]


def _is_regular(days: Floats) -> bool:
    steps = np.diff(np.unique(days[~np.isnan(days)]))
    return len(steps) > 0 and bool(steps.max() <= 6 * steps.min())


def is_sorted(values: Floats | Ints) -> bool:
    """Whether the values only rise or only fall."""
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _mended(times: Times) -> Times:
    """A spreadsheet rewrites the dates that it can misread and leaves the rest, which still show the order."""
    known = ~np.isnan(times.values)
    intact = np.array([bool(_SLASHED.match(text)) for text in times.texts]) & known
    switches = np.count_nonzero(np.diff(intact[known]))
    if switches <= 2 or is_sorted(times.values[known]) or not is_sorted(times.values[intact]):
        return times
    places = np.cumsum(known)[intact]
    days = times.values[intact]
    steps = np.diff(days) / np.diff(places)
    if np.ptp(steps) < 1e-9:
        values = np.where(known, days[0] + steps[0] * (np.cumsum(known) - places[0]), np.nan)
        note = f"{(known & ~intact).sum():,} rewritten dates restored from their neighbours"
        return Times(times.texts, values, times.family, times.order, [note])
    values = np.where(known, np.cumsum(known) * np.sign(steps[0]), np.nan)
    return Times(times.texts, values, "named", times.order, ["dates in mixed spellings kept in file order"])
