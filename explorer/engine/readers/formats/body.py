"""All the rows of a table: a block of numbers, and coded text columns."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.readers.parse.numbers import Figure, is_status, number
from explorer.engine.readers.parse.times import Dates

_STATUS_REPEATS = 3
"""A word that stands this often among the numbers is no typo: it says why there is no value."""


@dataclass(frozen=True)
class Coded:
    """A column of text: row i says `texts[codes[i]]`. Codes count in order of appearance."""

    codes: Ints
    texts: Sequence[str]

    @classmethod
    def of(cls, values: Floats) -> "Coded":
        codes, firsts = factorize(values)
        return cls(codes, list(map(Figure.of, values[firsts].tolist())))

    @classmethod
    def of_texts(cls, cells: Sequence[str]) -> "Coded":
        texts = list(dict.fromkeys(cells))
        if len(texts) == len(cells):
            return cls(np.arange(len(cells)), texts)
        places = {text: place for place, text in enumerate(texts)}
        return cls(np.array([places[cell] for cell in cells]), texts)

    @classmethod
    def of_days(cls, days: Floats) -> "Coded":
        if (np.diff(days) > 0).all():
            return cls(np.arange(len(days)), Dates(days))
        codes, firsts = factorize(days)
        return cls(codes, Dates(days[firsts]))

    def at(self, rows: Any = slice(None)) -> list[str]:
        texts = list(self.texts) if isinstance(self.texts, Dates) else self.texts
        return [texts[code] for code in self.codes[rows].tolist()]

    def take(self, rows: Any) -> "Coded":
        kept = self.codes[rows]
        codes, firsts = factorize(kept)
        if isinstance(self.texts, Dates):
            return Coded(codes, Dates(self.texts.days[kept[firsts]]))
        return Coded(codes, [self.texts[code] for code in kept[firsts].tolist()])

    def matching(self, test: Callable[[str], bool]) -> Bools:
        """For each row, whether its text passes the test."""
        return np.array(list(map(test, self.texts)), bool)[self.codes]


def factorize(values: Ints | Floats) -> tuple[Ints, Ints]:
    """Codes that count the distinct values in order of appearance, and the row where each first appears."""
    import pandas as pd

    codes = pd.factorize(values, use_na_sentinel=False, size_hint=1024)[0].astype(np.int64, copy=False)
    return codes, first_rows(codes)


def first_rows(codes: Ints) -> Ints:
    """Where each code first appears, given that they count in order of appearance."""
    highest = np.maximum.accumulate(codes)
    return np.searchsorted(highest, np.arange(highest.max(initial=-1) + 1))


@dataclass(frozen=True)
class Body:
    rows: Ints
    """Where each row stands in the file, counting from 0."""
    numeric: dict[int, int]
    """For each column of the file that was read as numbers, its place in `numbers`."""
    numbers: Floats
    labels: dict[int, Coded]
    written: dict[int, Coded] = field(default_factory=dict)
    """The cells of numeric columns that are not bare numbers, such as 12% or n/a. The others say nothing."""
    strays: dict[int, Bools] = field(default_factory=dict)
    """The written cells that are neither numbers nor gaps. `numbers` has NaN there."""
    statuses: frozenset[str] = frozenset()
    """The words that were taken for gaps, beyond the usual marks."""

    def __len__(self) -> int:
        return len(self.rows)

    def block(self, columns: Sequence[int]) -> Floats:
        places = [self.numeric[column] for column in columns]
        if places and places == list(range(places[0], places[0] + len(places))):
            return self.numbers[:, places[0] : places[-1] + 1]
        return self.numbers[:, places]

    def held(self, columns: Sequence[int] | None = None) -> Bools:
        """For each row, whether it has a number in any of the columns."""
        return np.asarray(~np.isnan(self.numbers if columns is None else self.block(columns)).all(axis=1))

    def stray_counts(self, columns: Collection[int]) -> Ints:
        counts = np.zeros(len(self), np.int64)
        for column in self.strays.keys() & columns:
            counts += self.strays[column]
        return counts

    def label_counts(self) -> Ints:
        """For each row, how many of its labels say something."""
        counts = np.zeros(len(self), np.int64)
        for coded in self.labels.values():
            counts += True if isinstance(coded.texts, Dates) else coded.matching(bool)
        return counts

    def filled(self) -> list[int]:
        """The columns that have a number."""
        return list(compress(self.numeric, np.ravel(~np.isnan(self.numbers).all(axis=0))))

    def column(self, column: int) -> Floats:
        return self.numbers[:, self.numeric[column]]

    def coded(self, column: int) -> Coded:
        """Any column as text. Codes such as 0A among numbers stay as they are written."""
        if column in self.labels:
            return self.labels[column]
        coded = Coded.of(self.column(column))
        if column not in self.written:
            return coded
        pairs = zip(self.written[column].at(), coded.at(), strict=True)
        return Coded.of_texts([written or plain for written, plain in pairs])

    def keep(self, kept: Bools) -> "Body":
        if kept.all():
            return self
        count = int(kept.sum())
        rows = slice(count) if kept[:count].all() else kept
        return replace(
            self,
            rows=self.rows[rows],
            numbers=self.numbers[rows],
            labels={column: coded.take(rows) for column, coded in self.labels.items()},
            written={column: coded.take(rows) for column, coded in self.written.items()},
            strays={column: marked[rows] for column, marked in self.strays.items() if marked[rows].any()},
        )

    def parsed(self, decimal: str, marks: Collection[str]) -> "Body":
        """With the written cells read as numbers or gaps. `marks` are more texts or numbers that mean a gap."""
        strays = {}
        counts: Counter[str] = Counter()
        for column, coded in self.written.items():
            values = [np.nan if text in marks else number(text, decimal) for text in coded.texts]
            np.copyto(
                self.column(column), np.array(values, np.float64)[coded.codes], where=coded.matching(bool)
            )
            odd = np.array([value is None for value in values], bool)
            if odd.any():
                strays[column] = odd[coded.codes]
                among_numbers = np.bincount(coded.codes) * np.isfinite(self.column(column)).any()
                counts.update(
                    {coded.texts[code]: among_numbers[code] for code in np.flatnonzero(odd).tolist()}
                )
        statuses = {
            text
            for text, count in counts.items()
            if is_status(text) or (count >= _STATUS_REPEATS and _is_word(text))
        }
        for column in strays if statuses else ():
            strays[column] &= ~self.written[column].matching(statuses.__contains__)
        for mark in marks:
            if (value := number(mark, decimal) or number(mark)) is not None:
                self.numbers[self.numbers == value] = np.nan
        strays = {column: marked for column, marked in strays.items() if marked.any()}
        return replace(self, strays=strays, statuses=frozenset(statuses))


def _is_word(text: str) -> bool:
    return not any(map(str.isdecimal, text))
