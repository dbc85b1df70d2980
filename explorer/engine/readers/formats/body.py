"""All the rows of a table: a block of numbers, and coded text columns."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.readers.parse.numbers import Figure, has_digit, is_excuse, is_status, number, seconds
from explorer.engine.readers.parse.times import Dates

NARROW: Any = np.int32
"""For arrays with an entry for each row. Much of the time that a long table takes goes to getting memory."""
_STATUS_REPEATS = 3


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
    def of_texts(cls, cells: Sequence[Any]) -> "Coded":
        places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        return cls(np.fromiter(map(places.__getitem__, cells), np.int64, len(cells)), list(places))

    @classmethod
    def of_days(cls, days: Floats) -> "Coded":
        if (np.diff(days) > 0).all():
            return cls(np.arange(len(days)), Dates(days))
        codes, firsts = factorize(days)
        return cls(codes, Dates(days[firsts]))

    def at(self, rows: Any = slice(None)) -> list[str]:
        codes = self.codes[rows]
        if isinstance(self.texts, Dates):
            return list(Dates(self.texts.days[codes], unit=self.texts.unit))
        return [self.texts[code] for code in codes.tolist()]

    def take(self, rows: Any) -> "Coded":
        kept = self.codes[rows]
        codes, firsts = factorize(kept)
        if isinstance(self.texts, Dates):
            return Coded(codes, Dates(self.texts.days[kept[firsts]]))
        return Coded(codes, [self.texts[code] for code in kept[firsts].tolist()])

    def respelled(self, spell: Callable[[Any], str]) -> "Coded":
        """With each text spelled anew. Those that come out the same become one."""
        if (texts := list(map(spell, self.texts))) == self.texts:
            return self
        spellings = Coded.of_texts(texts)
        return Coded(spellings.codes[self.codes], spellings.texts)

    def filled_down(self, wanted: Bools | bool = True) -> "Coded":
        """A merged cell is written in its first row only. The `wanted` rows below it get its text."""
        if all(self.texts) or not self.texts[0] or (said := self.matching(bool)).sum() >= 2 * len(self.texts):
            return self
        rows = np.arange(len(said))
        return self.take(np.where(wanted, np.maximum.accumulate(np.where(said, rows, 0)), rows))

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
    return np.searchsorted(highest, np.arange(highest[-1:].max(initial=-1) + 1, dtype=codes.dtype))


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

    @classmethod
    def of(cls, first: int, numbers: Floats, texts: dict[int, Coded], text: Collection[int]) -> "Body":
        """`numbers` has all the columns but `text`. `texts` has those, and the written cells of the others."""
        numeric = sorted(set(range(numbers.shape[1] + len(text))).difference(text))
        places = {at: place for place, at in enumerate(numeric)}
        labels = {at: texts.pop(at) for at in text}
        return cls(np.arange(first, first + len(numbers), dtype=NARROW), places, numbers, labels, texts)

    def __len__(self) -> int:
        return len(self.rows)

    def block(self, columns: Sequence[int]) -> Floats:
        places = [self.numeric[column] for column in columns]
        if places and places == list(range(places[0], places[0] + len(places))):
            return self.numbers[:, places[0] : places[-1] + 1]
        return self.numbers[:, places]

    def held(self, columns: Sequence[int] | None = None) -> Bools:
        """For each row, whether it has a number in any of the columns."""
        block = self.numbers if columns is None else self.block(columns)
        held = ~np.isnan(block[:, :1]).all(axis=1)
        return np.asarray(held if held.all() else ~np.isnan(block).all(axis=1))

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
        odd: Counter[str] = Counter()
        for column, coded in self.written.items():
            values = [np.nan if text in marks else number(text, decimal) for text in coded.texts]
            if None in values and 4 * sum(":" in text for text in coded.texts) > len(values):
                values = [
                    seconds(text) if v is None else v for text, v in zip(coded.texts, values, strict=True)
                ]
            np.copyto(self.column(column), np.array(values, float)[coded.codes], where=coded.matching(bool))
            counts = np.bincount(coded.codes) * np.isfinite(self.column(column)).any()
            odd.update({coded.texts[at]: counts[at] for at, value in enumerate(values) if value is None})
        for mark in marks:
            if (value := number(mark, decimal) or number(mark)) is not None:
                self.numbers[self.numbers == value] = np.nan
        statuses = frozenset(text for text, count in odd.items() if _says_why(text, count))
        is_stray = (odd.keys() - statuses).__contains__
        strays = {column: coded.matching(is_stray) for column, coded in self.written.items()}
        return replace(
            self, strays={at: rows for at, rows in strays.items() if rows.any()}, statuses=statuses
        )


def _says_why(text: str, count: int) -> bool:
    """Whether a text that stands so often among the numbers is no typo, but says why there is no value."""
    return is_status(text) or is_excuse(text) or (count >= _STATUS_REPEATS and not has_digit(text))
