"""What every registry entry has. Controls, command-line options, help and docs are built from these."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from explorer.engine.core.errors import InputError

Values = Mapping[str, Any]
"""Parameter values by key, checked and complete. Each is a plain JSON value."""


@dataclass(frozen=True)
class Number:
    key: str
    label: str
    summary: str
    default: float
    low: float
    high: float
    whole: bool = False
    zero_means: str = ""
    """Shown in place of 0 where that stands for a rule, such as "by AIC"."""

    def parse(self, value: object) -> float:
        number = _number(value)
        if not self.low <= number <= self.high or (self.whole and not number.is_integer()):
            kind = "a whole number" if self.whole else "a number"
            raise InputError(
                f'{self.label} must be {kind} from {self.low:g} to {self.high:g}, not "{value}".'
            )
        return int(number) if self.whole else number


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    summary: str
    default: str
    options: Mapping[str, str]
    """Labels by key."""

    def parse(self, value: object) -> str:
        if value not in self.options:
            raise InputError(f'{self.label} must be one of {", ".join(self.options)}, not "{value}".')
        return str(value)


@dataclass(frozen=True)
class Window:
    """A warping radius: whole steps (12), or a share of the longer series of each pair ("10%")."""

    default: int | str = "10%"
    key: str = "window"
    label: str = "Window"
    summary: str = "How far in time a point may move to meet its match."

    def parse(self, value: object) -> int | str:
        text = str(value).strip()
        number = _number(text.removesuffix("%"))
        if text.endswith("%") and 0 <= number <= 100:
            return f"{number:g}%"
        if not text.endswith("%") and number >= 0 and number.is_integer():
            return int(number)
        raise InputError(
            f'The window must be a whole number of steps, such as 12, or a share from 0% to 100%, not "{value}".'
        )


def radius(window: int | str, length: int) -> int:
    """A parsed `Window` value in steps, rounded down, for a pair whose longer series has `length` points."""
    steps = window if isinstance(window, int) else math.floor(float(window[:-1]) * length / 100 + 1e-9)
    return min(steps, length)


@dataclass(frozen=True)
class Flag:
    key: str
    label: str
    summary: str
    default: bool = False

    def parse(self, value: object) -> bool:
        if value not in (True, False):
            raise InputError(f'{self.label} must be True or False, not "{value}".')
        return bool(value)


@dataclass(frozen=True)
class Text:
    key: str
    label: str
    summary: str
    default: str = ""

    def parse(self, value: object) -> str:
        return str(value).strip()


@dataclass(frozen=True)
class Names:
    """Some of the data's own names, of series or of channels."""

    key: str
    label: str
    summary: str
    default: tuple[str, ...] = ()

    def parse(self, value: Any) -> tuple[str, ...]:
        return (value,) if isinstance(value, str) else tuple(map(str, value))


Param = Number | Choice | Window | Flag | Text | Names


@dataclass(frozen=True, kw_only=True)
class Method:
    key: str
    label: str
    summary: str
    """One plain sentence on when to use it."""
    formula: str = ""
    family: str = ""
    """The group it has in a menu. The common few have none, and come first."""
    params: tuple[Param, ...] = ()

    def values(self, given: Values) -> dict[str, Any]:
        """This method's parameters: those in `given`, checked, and defaults for the rest."""
        return {param.key: param.parse(given.get(param.key, param.default)) for param in self.params}


M = TypeVar("M", bound=Method)


def registry(*entries: M) -> dict[str, M]:
    return {entry.key: entry for entry in entries}


def find(entries: Mapping[str, M], key: str, kind: str) -> M:
    if key not in entries:
        raise InputError(f'There is no {kind} "{key}". Choose one of: {", ".join(entries)}.')
    return entries[key]


def _number(value: object) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan
