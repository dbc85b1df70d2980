"""What one cell says: a number, no value, or text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from explorer.engine.core.errors import AmbiguousError

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪₫฿]|USD|EUR|GBP|CHF|JPY|CNY|kr\.?|zł|Kč|元|円)"
_FLAG = r"(?: [bcdefnprsuz]{1,4}| [EPR]| ?\([a-zA-Z]{1,2}\)| ?\[\w{1,2}\]| ?[*†‡]+)"
_REMARK = r"(?:(?:(?<=\.\d)|(?<=[-*])|#) +(?i:provisional|preliminary|estimated|revised))"
_MISSING = re.compile(
    r"(?:|[-.:?_*/]+|:-+:?|-+:|:[a-z]{1,3}|n[./]?[ad]\.?|\(?na\)?|nan|nat|null|none|nil|missing|no data"
    r"|not available|<na>|\\n|\([a-z]\)|\[[a-z]\]|#(?:n/[ad]|nv|n/b|н/д|[\w/¡¿]+[!?]))"
    rf"{_FLAG}?{_REMARK}?",
    re.IGNORECASE,
)
_STATUS = re.compile(
    r"unavailable|unknown|offline|invalid|undefined|undetermined|suppressed|confidential|err(or)?|bad|fail(ed)?"
    r"|ovrflw|overflow|over|no ?(value|reading)|k\.? ?a\.?|n\.? ?v\.?|н/д|нет данных"
    r"|dry|ice|frozen|maint(enance)?|calib(ration)?|n/e|lücke|fehlt|ausfall|lacune|manquant|sin datos?|s/d|欠測",
    re.IGNORECASE,
)
_EXCUSE = re.compile(
    r"low?|hi(gh)?|sat(urated)?|under|out|oor|bdl|bl?q|[<>] ?(lo[dq]|m?dl)"
    r"|dead|died|sacrificed|culled|euthani[sz]ed|withdrawn|dropped|abs(ent)?|closed|lost|broken|tr(ace)?",
    re.IGNORECASE,
)
_UNIT = (
    r"(?:[kMG]?(?:Wh?|VA|[Vv][Aa][Rr]h?|Hz)|° ?[CF]?|[ck]m|mm|[mk]g|m3(?:/[sh])?|pp[mb]|[hk]Pa|m?bar|psi|m/s|km/h"
    r"|mph|ms|dB[Am]?|lu?x|rpm|[kKMGT]i?B|[μum]g/(?:m3|[lL])|(?<= )m?[AVlLm])"
)
_SPELLING = str.maketrans("−–—’", "---'", "¹²³⁴⁵⁶⁷⁸⁹⁰\u200b\u200e\u200f")


def _numeral(mark: str, other: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+|[1-9]\d?(?:{other}\d\d)+{other}\d{{3}}"
    return re.compile(
        rf"(?P<before>(?:<|[-+(]? ?(?:{_CURRENCY}|%)? ?[-+(]?)) ?"
        rf"(?P<digits>(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?P<power>[eE][-+]?\d+|[kKMB])?"
        rf"(?P<after> ?(?:%|‰|{_CURRENCY}|{_UNIT})?[-)]?%?){_FLAG}?{_REMARK}?"
    )


_NUMERALS = {".": _numeral(r"\.", ","), ",": _numeral(",", r"\.")}
_ENOUGH_VOTES = 200
_FEWEST_GROUPED = 10
_POWERS = {"k": "e3", "K": "e3", "M": "e6", "B": "e9"}
_DIGITS = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class Figure(str):
    """A cell that came as a number. The text only shows it: reading takes `value`."""

    value: float

    @classmethod
    def of(cls, value: float) -> "Figure":
        figure = cls(value if isinstance(value, int) else spelled(value))
        figure.value = float(value)
        return figure


def number(text: str, decimal: str = ".") -> float | None:
    """The value of a cell, NaN where it marks a missing value, None where it is neither.

    "<1" is read as half its limit, as is usual for values too small to measure.
    """
    if isinstance(text, Figure):
        return text.value
    if "_" not in text and (decimal == "." or "." not in text):
        try:
            return float(text.replace(decimal, "."))
        except ValueError:
            pass
    return _dressed(text, decimal) if len(text) < 64 else None


@lru_cache(maxsize=1 << 14)
def _dressed(text: str, decimal: str) -> float | None:
    text = (
        text.strip() if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SPELLING)).strip()
    )
    found = _NUMERALS[decimal].fullmatch(text)
    if not found:
        if re.fullmatch(rf"{_CURRENCY} *-|- *{_CURRENCY}", text):  # Zero, as accountants write it.
            return 0.0
        return math.nan if _MISSING.fullmatch(text) else None
    signs = re.sub(r"[^-+()<]", "", found["before"] + found["after"])
    factor = {"": 1, "+": 1, "-": -1, "()": -1, "<": 0.5}.get(signs)
    if factor is None:
        return None
    power = found["power"] or ""
    return factor * float(found["digits"].translate(_DIGITS[decimal]) + _POWERS.get(power, power))


def seconds(text: str) -> float | None:
    """Of a duration such as 1:03:44 or 15:59."""
    if not re.fullmatch(r"\d+(:[0-5]\d){1,2}(\.\d+)?", text):
        return None
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.split(":"))))


def prefixed(text: str) -> tuple[str, float] | None:
    """The unit of a number such as 1.2 MWh without its prefix, and what the prefix stands for."""
    if not (found := re.search(r"\d ?([kKMGT]?)(Wh?|i?B|g)$", text)):
        return None
    return found[2], (1024.0 if found[2] == "iB" else 1000.0) ** "_KMGT".index(found[1].upper() or "_")


def is_status(text: str) -> bool:
    """Whether an instrument or an office says in a word that there is no value."""
    return bool(_STATUS.fullmatch(text))


def is_excuse(text: str) -> bool:
    """Whether a word among numbers stands for one that could not be measured. Elsewhere it may be a heading."""
    return bool(_EXCUSE.fullmatch(text))


def has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))


def any_number(text: str) -> float | None:
    """As `number`, while the decimal mark is not yet known."""
    value = number(text)
    return number(text, ",") if value is None and "," in text else value


def guess_decimal(columns: Iterable[Sequence[str]], separator: str) -> str:
    """The decimal mark of these value cells. Only a lone mark before three digits leaves doubt."""
    votes: Counter[str] = Counter()
    doubtful: list[str] = []
    grouped = False
    for cells in columns:
        marked = [cell for cell in cells if ("," in cell or "." in cell) and not isinstance(cell, Figure)]
        marks = [_only_mark(cell) for cell in marked]
        votes.update(filter(None, marks))
        if votes.total() > _ENOUGH_VOTES:
            break
        own = [cell for cell, mark in zip(marked, marks, strict=True) if mark == ""]
        doubtful += own
        grouped = grouped or _are_thousands(own, cells)
    if votes:
        return votes.most_common(1)[0][0]
    if not doubtful or separator == ",":
        return "."
    mark, other = (",", ".") if "," in doubtful[0] else (".", ",")
    if (mark == ",") == (separator == ";"):
        return mark
    if grouped and len(doubtful) >= _FEWEST_GROUPED:
        return other
    raise AmbiguousError(
        f'Is the mark in "{doubtful[0]}" a decimal mark, or does it group thousands?',
        "decimal",
        ["point", "comma"],
    )


def _only_mark(cell: str) -> str | None:
    """The one decimal mark that makes a number of the cell. Empty if both do, and None if the mark is no matter."""
    point = number(cell)
    comma = number(cell, ",")
    if (point is None) != (comma is None):
        return "." if comma is None else ","
    return "" if point is not None and point != comma and not math.isnan(point) else None


def _are_thousands(doubtful: Sequence[str], column: Sequence[str]) -> bool:
    """Whether such as 1,230 are money, or stand with 987 and 54. Decimals would be dropped from all or none."""
    if not doubtful:
        return False
    bare = {number(cell) or 0 for cell in column if "," not in cell and "." not in cell}
    several = sum(0 < value < 999 for value in bare) > 1
    return several or bool(re.search(_CURRENCY, doubtful[0]))


def spelled(value: float) -> str:
    """A number as a label: 7, not 7.0."""
    return "" if math.isnan(value) else f"{value:.0f}" if value.is_integer() else f"{value:.15g}"


def quoted(text: str) -> str:
    """A user's text, short enough for a message."""
    text = " ".join(text[:200].split())
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'
