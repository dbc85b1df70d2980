"""One time, as people write it."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from explorer.engine.data.dataset import WEEKDAYS

_MONTHS = (
    "january januar janvier enero gennaio janeiro januari jänner январь января",
    "february februar février fevrier febrero febbraio fevereiro februari февраль февраля",
    "march märz mrz mär mars marzo março maart mrt март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june juni juin junio giugno junho июнь июня",
    "july juli juillet julio luglio julho июль июля",
    "august août aout agosto augustus август августа",
    "september septembre septiembre settembre setembro сентябрь сентября",
    "october oktober octobre octubre ottobre outubro октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre decembre diciembre dicembre dezembro декабрь декабря",
)
_SIZES = (3, 4, None)
"""The lengths to which names are shortened."""
_MONTH = {name[:size]: at for at, names in enumerate(_MONTHS, 1) for name in names.split() for size in _SIZES}
_WEEKDAY = {name[:size].lower(): at for at, name in enumerate(WEEKDAYS, 1) for size in _SIZES}
_MARKS = {
    **dict.fromkeys(["q", "qtr", "quarter", "quartal", "季度", "kwartaal", "квартал", "кв"], "q"),
    **dict.fromkeys(["t", "k", "trim", "trimestre"], "t"),
    **dict.fromkeys(["m", "mm"], "m"),
    **dict.fromkeys(["w", "wk", "week", "kw", "cw"], "w"),
    **dict.fromkeys(["h", "s"], "h"),
    "d": "d",
    **dict.fromkeys(["st", "nd", "rd", "th", "de", "of", "fy", "年", "月", "日", "年第", "月份"], ""),
    **dict.fromkeys(["год", "года", "г", "년", "월", "일"], ""),
}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}
_CLOCK = re.compile(
    r"(?:^|[T ,_:])(\d\d?)(?::(\d\d)|(?= ?[AaPp]\.?[Mm]\b))(?::(\d\d(?:[.,]\d+)?))? ?(?:([AaPp])\.?[Mm]\.?)?"
    r"(?: ?(?:Z|[A-Z]{2,3}T|UTC|MES?Z))?(?: ?([-+])(\d\d):?(\d\d)?)?(?= |$)"
)
_RUN_ON = re.compile(r"((?:19|20)\d{6}|\d{4}-\d\d-\d\d(?=[T ]))[T :]?(\d\d)(\d\d)?(\d\d)?Z?")
_DECIMAL = re.compile(r"-\d*\.?\d+|\d{1,3}\.\d{3}|\d+\.\d{5,}").fullmatch
_ELAPSED = re.compile(
    r"(-)?(?:(\d+)(?: days?,? |d ?|[.:](?=\d\d:\d\d:)))?(\d{1,5}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?"
)
_STEP = re.compile(r"(?:day|week|wk|month|year|hour|period|step|time|visit|wave)[ _.]?(-?\d{1,6})")
HOURS_IN = {"sec": 1 / 3600, "s": 1 / 3600, "min": 1 / 60, "hour": 1, "hr": 1, "h": 1, "day": 24, "d": 24}
HOURS_IN |= {"week": 168, "month": 730, "mo": 730, "year": 8760, "yr": 8760}
_AMOUNT = re.compile(rf"(-?\d{{1,6}}(?:\.\d+)?) ?({'|'.join(HOURS_IN)})s? ?")
_SPAN = re.compile(r"(.*\d:\d\d[:.\d]*Z?) ?(?:[-–/]|to) ?(?:\S+[ T])?\d\d?:\d\d[:.\d]*Z?(?: \(\D+\))?")
_HOUR_SPAN = re.compile(r"([01]?\d|2[0-3])h?\s[-–]\s(\d\d?)h?")
_TO = re.compile(r" (?:[-–]|to|bis) ").split
_HALF_DAY = re.compile(r"(오전|오후|上午|下午|午前|午後) ?([\d:]+)")
_TOKENS = re.compile(r"[0-9]+|[^\W_0-9]+").findall
_NOTE = re.compile(r"(?<=.)(\[.*\]|\(.*\)|\*+)$|(?<=\d{4}) ?([pref]|jj00| \d\))$|(?<=q\d\d)[aef]$|^w/[ce] ")
"""Such as marks a provisional, revised or whole year."""
_EPOCH = date(1970, 1, 1).toordinal()
_HOUR = timedelta(hours=1)
_SHEET_ZERO = datetime(1899, 12, 31)
_LONGEST_RUN = timedelta(59)
"""A spreadsheet holds a duration of more than a day as a date early in 1900."""

DATED = ("day", "week", "month", "quarter", "half")


class Stamp(NamedTuple):
    family: str
    """One of DATED (`value` is days since 1970), "year", "step", or a place in a cycle, such as "clock"."""
    value: float
    offset: float = 0.0
    """Days ahead of UTC."""


class Moment(str):
    """A cell that came as a date or a duration. The text only shows it: reading takes `stamp`."""

    stamp: Stamp

    @classmethod
    def stamped(cls, text: object, stamp: Stamp) -> "Moment":
        moment = cls(text)
        moment.stamp = stamp
        return moment

    @classmethod
    def of_period(cls, period: Any) -> "Moment":
        """A period of pandas is known by its start."""
        family = {"Y": "year", "Q": "quarter", "M": "month"}.get(period.freqstr[0], "day")
        start = period.year if family == "year" else cls.of(period.start_time).stamp.value
        return cls.stamped(period, Stamp(family, start))

    @classmethod
    def of(cls, cell: date | time | timedelta) -> "Moment":
        if isinstance(cell, datetime):
            cell = cell.replace(tzinfo=None)
            cell = cell.date() if cell.time() == time() else cell
        if isinstance(cell, time):
            cell = datetime.combine(_SHEET_ZERO, cell, None)
        if isinstance(cell, datetime) and timedelta() <= cell - _SHEET_ZERO < _LONGEST_RUN:
            cell -= _SHEET_ZERO
        if isinstance(cell, timedelta):
            hours, rest = divmod(abs(cell), _HOUR)
            text = f"{'-' * (cell < timedelta())}{hours}{str(datetime.min + rest)[13:]}"
            return cls.stamped(text, Stamp("clock", cell / _HOUR))
        clock = cell - datetime.combine(cell, time()) if isinstance(cell, datetime) else timedelta()
        return cls.stamped(cell, Stamp("day", cell.toordinal() - _EPOCH + clock / timedelta(1)))


def stamp(text: str, way: str = "dmy") -> Stamp | None:
    """The time that `text` spells, if any.

    `way` settles what the text leaves open: "dmy", "mdy" or "ymd" for 01/02/03, "yearless" for Jan-20 as
    a day, and "season" or "week" for 2001-02.
    """
    if isinstance(text, Moment):
        return text.stamp
    if len(text) > 60 or _DECIMAL(text):
        return None
    if elapsed := _ELAPSED.fullmatch(text):
        sign, *parts = elapsed.groups("0")
        days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in parts)
        hours = 24 * days + hours + (60 * minutes + seconds) / 3600
        return Stamp("clock", -hours if sign == "-" else hours)
    if (slot := _HOUR_SPAN.fullmatch(text)) and (int(slot[2]) - int(slot[1])) % 24 == 1:
        return Stamp("clock", int(slot[1]))
    if (span := _SPAN.fullmatch(text)) and (re.search(" - |/.*T", text) or not re.search(r"\d{4}", text)):
        text = span[1]  # An interval is known by its start.
    text = range_end(text)
    text = _HALF_DAY.sub(lambda half: f"{half[2]} {'AM' if half[1] in '오전上午午前' else 'PM'}", text)
    if run_on := _RUN_ON.fullmatch(text):
        text = f"{run_on[1]} {run_on[2]}:{run_on[3] or '00'}:{run_on[4] or '00'}"
    clock = _CLOCK.search(text)
    return _with_clock(text, clock, way) if clock else _calendar(text, way)


def range_end(text: str) -> str:
    """The last day of a range of days, which alone is sure to have its year. Any other text stays as it is."""
    if len(ends := _TO(text)) != 2 or not (last := any_stamp(ends[1])) or last.family != "day":
        return text
    begins = any_stamp(ends[0]) or stamp(ends[0], "yearless") or re.fullmatch(r"[\d./]{1,6}", ends[0])
    return ends[1] if begins else text


def _with_clock(text: str, clock: re.Match[str], way: str) -> Stamp | None:
    hour, minute, second, half, sign, zone_hour, zone_minute = clock.groups("")
    if int(hour) > 24 or int(minute or 0) > 59:
        return None
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    seconds = hours * 3600 + int(minute or 0) * 60 + float((second or "0").replace(",", "."))
    rest = (text[: clock.start()] + text[clock.end() :]).strip()
    if not rest:
        return Stamp("clock", seconds / 3600)
    day = _calendar(rest, way)
    if day and day.family == "weekday":
        return Stamp("time of week", 24 * (day.value - 1) + seconds / 3600)
    if day is None or day.family not in ("day", "day of year"):
        return None
    offset = int(sign + "1") * (int(zone_hour) * 60 + int(zone_minute or 0)) / 1440 if sign else 0.0
    return Stamp(day.family, day.value + seconds / 86400, offset)


@lru_cache(maxsize=1 << 14, typed=True)
def any_stamp(text: str) -> Stamp | None:
    if (found := stamp(text)) or _DECIMAL(text) or not re.search(r"\d[-/. ]\d", text):
        return found
    return stamp(text, "mdy") or stamp(text, "ymd") or stamp(text, "season")


@lru_cache(maxsize=1 << 14)
def _calendar(text: str, way: str) -> Stamp | None:
    text = _NOTE.sub("", unicodedata.normalize("NFKC", text.rstrip("¹²³⁴⁵⁶⁷⁸⁹")).lower()).strip()
    if step := _STEP.fullmatch(text):
        return Stamp("step", float(step[1]))
    if text and not _AMOUNT.sub("", text):
        return Stamp("step", sum(float(count) * HOURS_IN[unit] for count, unit in _AMOUNT.findall(text)))
    if (hour := re.fullmatch(r"([a-z]+)[-_ ]?h?([01]?\d|2[0-4])h?", text)) and hour[1] in _WEEKDAY:
        return Stamp("time of week", 24 * (_WEEKDAY[hour[1]] - 1) + int(hour[2]))
    if text in _WEEKDAY:
        return Stamp("weekday", _WEEKDAY[text])
    if not re.fullmatch(r"\w[-\w/.,' –]*", text):
        return None
    if compact := re.fullmatch(r"((?:18|19|20)\d\d)(\d\d)(\d\d)?", text):
        text = "-".join(filter(None, compact.groups()))
    shape = ""
    numbers = []
    for token in _TOKENS(text):
        token = _ROMAN.get(token, token)
        if token.isdecimal():
            shape += "Y" if len(token) == 4 else "n" if len(token) <= 2 else "?"
            numbers.append(int(token))
        elif token in _MONTH:
            shape += "M"
            numbers.append(_MONTH[token])
        elif token not in _WEEKDAY:
            shape += _MARKS.get(token, "?")
    try:
        return _from_shape(shape, numbers, way)
    except ValueError:  # No such day.
        return None


def step_unit(text: str) -> str:
    """What a step such as Week 2 counts. Nothing for an amount such as 2 h, whose value is in hours."""
    return re.sub(r"(?s)[^a-z].*", "", text.lower().replace("wk", "week"))


def is_month(text: str) -> bool:
    return text.lower() in _MONTH


def period_in(title: str) -> str | None:
    """The title of a sheet or a table if it is a time, or else the date, year or month in it."""
    dates = [date.replace("_", "-") for date in re.findall(r"\d{1,4}[-._]\d\d?[-._]\d{1,4}", title)]
    if whole := next(filter(any_stamp, [title, *dates]), None):
        return whole
    found = [word for word in _TOKENS(title) if is_month(word) or re.fullmatch(r"(19|20)\d\d", word)]
    return " ".join(found) if found and any_stamp(" ".join(found)) else None


def stem_of(title: str) -> tuple[str, ...]:
    """Its words, but for numbers and months."""
    return tuple(word for word in _TOKENS(title) if not (word.isdecimal() or is_month(word)))


def names_period(text: str) -> bool:
    """Whether the text has the name or the number of a part of a year in it."""
    return any(
        word in _MONTH or word in _ROMAN or re.fullmatch(r"\d\d?", word) for word in _TOKENS(text.lower())
    )


def _from_shape(shape: str, numbers: list[int], way: str) -> Stamp | None:
    """`shape` has Y for a year, n for a short number, M for a month's name, and a letter for each mark."""
    if "Y" in shape:
        shape = shape.replace("t", "q")
    if shape == "Y" or (shape == "YY" and numbers[1] > numbers[0]):
        return Stamp("year", numbers[0]) if 1000 <= numbers[0] <= 2300 else None
    if shape == "Yn" and way == "season":
        return Stamp("year", numbers[0]) if numbers[1] == (numbers[0] + 1) % 100 else None
    if shape == "Yn" and way == "week":
        shape = "Ywn"
    if shape in ("M", "qn"):
        family, most = ("quarter of year", 4) if shape == "qn" else ("month of year", 12)
        return Stamp(family, numbers[0]) if 1 <= numbers[0] <= most else None
    if shape in ("Mn", "nM", "nn") and way == "yearless":
        day, month = numbers if shape == "nM" else numbers[::-1]
        return Stamp("day of year", date(2000, month, day).timetuple().tm_yday)
    numeric = {"nnY": way if way != "ymd" else "", "nnn": way, "nMn": "ymd" if way == "ymd" else "dmy"}
    order = numeric.get(shape) or _ORDERS.get(shape, "")
    if not set(order) <= set("ymdqwh") or not order:
        return None
    part = dict(zip(order, numbers, strict=False))
    year = part["y"] + (0 if "Y" in shape else 2000 if part["y"] < 50 else 1900)
    if not 1000 <= year <= 2300:
        return None
    if "w" in part:
        return Stamp("week", date.fromisocalendar(year, part["w"], 1).toordinal() - _EPOCH)
    month = part.get("m", 3 * part["q"] - 2 if "q" in part else 6 * part.get("h", 1) - 5)
    family = "day" if "d" in part else "month" if "m" in part else "quarter" if "q" in part else "half"
    return Stamp(family, date(year, month, part.get("d", 1)).toordinal() - _EPOCH)


_ORDERS = {
    **dict.fromkeys(["Ynn", "YMn", "Ymnn", "Ymndn", "YnnYnn"], "ymd"),
    **dict.fromkeys(["MnY", "Mnn"], "mdy"),
    "nMY": "dmy",
    **dict.fromkeys(["Yn", "YM", "Ymn", "nM"], "ym"),
    **dict.fromkeys(["nY", "MY", "Mn"], "my"),
    **dict.fromkeys(["Yqn", "Ynq"], "yq"),
    **dict.fromkeys(["qnY", "nqY", "qnn", "nqn"], "qy"),
    "Ywn": "yw",
    "wnY": "wy",
    "Yhn": "yh",
    "hnY": "hy",
}
