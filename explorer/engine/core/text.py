"""Numbers, lists and names as users read them."""

import math
import re
from collections.abc import Sequence

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)'*(\s*[-=+@]|[\t\r])")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    separator = "; " if any("," in name for name in names[:most]) else ", "
    return separator.join(names[:most]) + more


def joined(items: Sequence[str], word: str = "and") -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def number(value: float, digits: int = 3) -> str:
    """Short and readable at any scale: 0.412, 61.2, 1250, 12,500, 3.4M, 1e-16."""
    if math.isnan(value):
        return "–"
    for size, letter in ((1e9, "B"), (1e6, "M")):
        if size <= abs(value) < 1e12 and digits <= 3:
            return f"{value / size:.{digits}g}{letter}".replace("-", "−")
    text = (
        f"{value:{',' * int(abs(value) >= 10_000)}.0f}"
        if 10**digits - 0.5 <= abs(value) < 1e12
        else f"{value + 0:.{digits}g}"
    )
    return "−" + text[1:] if text[0] == "-" else text


def rating(value: float) -> str:
    """A silhouette, a correlation or the like: always two decimals."""
    return "–" if math.isnan(value) else f"{value:z.2f}".replace("-", "−")


def natural_key(text: str) -> list[int | str]:
    """A sort key that puts "2" before "10"."""
    parts = re.split(r"(\d{1,18})", text)
    return [int(part) if index % 2 else part.casefold() for index, part in enumerate(parts)]


def printable(text: str) -> str:
    """The text with a space for each character that no screen or XML file can hold. Lines and tabs stay."""
    return _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def guarded(text: str) -> str:
    """A spreadsheet would run text that begins like a formula. An apostrophe before it keeps it text."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The text that `guarded` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def readable(file_name: str) -> str:
    """A file's name with any bytes that the system could not decode shown as Latin-1."""
    return re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), file_name)


def duration(seconds: float) -> str:
    """Roughly, as in "5 s", "33 min" and "2.5 hours"."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:,.1f} hours"
