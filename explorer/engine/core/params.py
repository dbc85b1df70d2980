"""The kinds of parameter. Each parses what a user gives; controls, options and help are built from it."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from explorer.engine.core.errors import InputError

Keywords = Mapping[str, Any]
"""Values by key as a user or a file gives them, not yet parsed."""

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'\s]\d{3})+")


class Values(Mapping[str, Any]):
    """Parsed values by key. Unlike a dict, it is immutable and can be hashed."""

    def __init__(self, values: Keywords | None = None) -> None:
        self._values = dict(values or {})

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return f"Values({self._values})"

    @property
    def keywords(self) -> dict[str, Any]:
        """As plain JSON values, which parse back to these."""
        return {
            key: value.plain if isinstance(value, Window | TextTable) else value
            for key, value in self.items()
        }


NO_VALUES = Values()


@dataclass(frozen=True)
class Window:
    """A warping radius: whole steps, or a percentage of the longer series of each pair."""

    size: float
    _: KW_ONLY
    percent: bool

    def __str__(self) -> str:
        return str(self.plain)

    @property
    def plain(self) -> int | str:
        """As a user gives it: 12 or "10%"."""
        return f"{self.size:g}%" if self.percent else int(self.size)

    def radius(self, length: int) -> int:
        """In steps, rounded down, for a pair whose longer series has `length` points."""
        steps = math.floor(self.size * length / 100 + 1e-9) if self.percent else int(self.size)
        return min(steps, length)


@dataclass(frozen=True)
class TextTable:
    """Columns of text under their headings."""

    headings: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    path: str = ""
    """The file that it was read from, if any."""

    @classmethod
    def of(cls, columns: Mapping[str, Iterable[str]], path: str = "") -> "TextTable":
        cells = tuple(tuple(map(str, column)) for column in columns.values())
        return cls(tuple(map(str, columns)), cells, path)

    @property
    def plain(self) -> dict[str, Any]:
        columns = dict(zip(self.headings, map(list, self.columns), strict=True))
        return {"columns": columns, "path": self.path}


@dataclass(frozen=True)
class _Named:
    key: str
    label: str
    summary: str = ""


@dataclass(frozen=True, kw_only=True)
class Number(_Named):
    default: float = 0
    low: float = 0
    high: float = math.inf
    whole: bool = False
    zero_means: str = ""
    """Shown in place of 0 where that stands for a rule, such as "by AIC"."""

    def parse(self, value: object) -> float:
        number = _number(value, self.label, whole=self.whole)
        if self.low <= number <= self.high and math.isfinite(number):
            if not self.whole:
                return number
            if number.is_integer():
                return int(number)
        kind = "a whole number" if self.whole else "a number"
        top = f"to {self.high:,.15g}" if math.isfinite(self.high) else "upwards"
        limits = f" from {self.low:,.15g} {top}" if math.isfinite(self.low) else ""
        raise InputError(f'{self.label} must be {kind}{limits}, not "{value}".')


@dataclass(frozen=True, kw_only=True)
class Choice(_Named):
    options: Mapping[str, str]
    """Labels by key."""
    default: str = ""

    def parse(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise InputError(f'{self.label} must be one of {", ".join(self.options)}, not "{value}".')
        return value


@dataclass(frozen=True, kw_only=True)
class ChoiceOrCount(Choice):
    """One of the options, or a whole number, which is kept as its digits."""

    count: Number

    def parse(self, value: object) -> str:
        if str(value)[:1].isalpha():
            return super().parse(value)
        return str(self.count.parse(value))


@dataclass(frozen=True, kw_only=True)
class WindowParam(_Named):
    default: Window

    def parse(self, value: object) -> Window:
        if isinstance(value, Window):
            return value
        text = str(value).strip()
        percent = text.endswith("%")
        size = _number(text.removesuffix("%") if percent else value, self.label, whole=not percent)
        if size >= 0 and (size <= 100 if percent else size.is_integer()):
            return Window(float(f"{size:g}") if percent else size, percent=percent)
        raise InputError(
            f'The window must be a whole number of steps, such as 12, or a share from 0% to 100%, not "{value}".'
        )


WINDOW = WindowParam(
    "window",
    "Window",
    "How far in time a point may move to meet its match.",
    default=Window(10, percent=True),
)


@dataclass(frozen=True, kw_only=True)
class Flag(_Named):
    default: bool = False

    def parse(self, value: object) -> bool:
        if not isinstance(value, Hashable) or value not in (True, False):
            raise InputError(f'{self.label} must be True or False, not "{value}".')
        return bool(value)


@dataclass(frozen=True, kw_only=True)
class Text(_Named):
    default: str = ""

    def parse(self, value: object) -> str:
        return str(value).strip()


@dataclass(frozen=True, kw_only=True)
class Names(_Named):
    """Some of the data's own names, of series or of channels."""

    default: tuple[str, ...] = ()

    def parse(self, value: object) -> tuple[str, ...]:
        if isinstance(value, str) or not isinstance(value, Iterable):
            return (str(value),)
        return tuple(map(str, value))


@dataclass(frozen=True, kw_only=True)
class Items(_Named):
    """A list, or one text with commas between. Only the file can tell whether a comma is part of a heading."""

    default: str = ""

    def parse(self, value: object) -> str | list[str]:
        return [str(item) for item in value] if isinstance(value, list | tuple) else str(value)


@dataclass(frozen=True, kw_only=True)
class TableParam(_Named):
    """A file or a DataFrame, once it has been read."""

    default: None = None

    def parse(self, value: object) -> TextTable:
        table = TextTable.of(value["columns"], str(value["path"])) if isinstance(value, dict) else value
        if not isinstance(table, TextTable) or len(set(map(len, table.columns))) != 1:
            raise InputError(f"{self.label} must be a file or a DataFrame.")
        return table


Param = Number | Choice | WindowParam | Flag | Text | Names | Items | TableParam


def _number(value: object, label: str, *, whole: bool) -> float:
    """NaN for what is no number. Text may have a decimal comma, or marks between its thousands."""
    text = str(value).strip()
    if isinstance(value, str) and _GROUPED.fullmatch(text):
        digits = re.sub(r"\D", "", text)
        if whole:
            return float(digits)
        if text.count(",") == 1 and "." not in text:
            raise InputError(
                f'{label} "{text}" could be {digits} or {text.replace(",", ".")}. Write one of those.'
            )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan
