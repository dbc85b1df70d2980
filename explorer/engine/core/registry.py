"""What every registry entry has. Controls, command-line options, help and docs are built from these."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords, Param, Values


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

    def param(self, key: str) -> Param | None:
        return next((param for param in self.params if param.key == key), None)

    def values(self, given: Keywords) -> Values:
        """This method's parameters: those in `given`, checked, and defaults for the rest."""
        return Values({param.key: param.parse(given.get(param.key, param.default)) for param in self.params})


M = TypeVar("M", bound=Method)


def registry(*entries: M) -> dict[str, M]:
    return {entry.key: entry for entry in entries}


def find(entries: Mapping[str, M], key: str, kind: str) -> M:
    if not isinstance(key, str) or key not in entries:
        raise InputError(f'There is no {kind} "{key}". Choose one of: {", ".join(entries)}.')
    return entries[key]
