"""A table of a lesson file, whose keys and kinds of value are checked."""

from collections.abc import Collection
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Number

KINDS = {str: "text in quotes", dict: "a table", list: "a list", int: "a whole number", bool: "true or false"}


class Section:
    def __init__(self, values: object, known: Collection[str]) -> None:
        if not isinstance(values, dict):
            raise InputError(f"{values!r} stands where a table is needed.")
        if unknown := [key for key in values if key not in known]:
            raise InputError(f'There is no key "{unknown[0]}". The keys here are: {", ".join(known)}.')
        self.values: dict[str, Any] = values

    def get(self, key: str, kind: type, default: Any = ...) -> Any:
        if key not in self.values and default is ...:
            raise InputError(f'"{key}" is missing.')
        if key in self.values and type(self.values[key]) is not kind:
            raise InputError(f'"{key}" must be {KINDS[kind]}.')
        return self.values.get(key, default)

    def words(self, key: str) -> list[str]:
        """One text, or a list of them."""
        value = self.values.get(key, [])
        words = value if isinstance(value, list) else [value]
        if not all(isinstance(word, str) for word in words):
            raise InputError(f'"{key}" must be text in quotes, or a list of such.')
        return words

    def prose(self, key: str, default: Any = ...) -> str:
        """Only an empty line starts a new paragraph."""
        paragraphs = self.get(key, str, default).strip().split("\n\n")
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)

    def number(self, key: str, low: float = -np.inf) -> float | None:
        return Number(key, f'"{key}"', low=low).parse(self.values[key]) if key in self.values else None
