"""One column, as its heading and its first cells show it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number, quoted, seconds
from explorer.engine.readers.parse.stamps import DATED, Stamp, any_stamp
from explorer.engine.readers.parse.times import counted_steps, respelled

_TRIED = 60
_MOSTLY = 0.8


@dataclass
class Column:
    at: int
    kind: str = " "
    """What it mostly holds, as in `kind_of`; a space if nothing so far."""
    parts: tuple[str, ...] = ("",)
    """Its heading, in several parts where it takes several rows to tell the columns apart."""
    declared: Collection[str] = ()
    """The words below its heading, in lower case, with which some programs give its role."""
    rows: Sequence[list[str]] = ()
    """The first rows that have values."""

    @cached_property
    def heading(self) -> str:
        return self.parts[0] if len(self.parts) == 1 else " / ".join(self.parts)

    @property
    def caption(self) -> str:
        return self.heading or f"column {self.at + 1}"

    def __str__(self) -> str:
        return quoted(self.caption)

    @cached_property
    def cells(self) -> list[str]:
        return [row[self.at] if self.at < len(row) else "" for row in self.rows]

    @cached_property
    def numbers(self) -> Floats:
        values = np.array([any_number(cell) for cell in self.cells], np.float64)
        if self.kind == "n" and np.isnan(values).all():
            values = np.array(list(map(seconds, self.cells)), np.float64)
        return values[np.isfinite(values)]

    @cached_property
    def whole(self) -> bool:
        return is_whole(self.numbers)

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells))

    @property
    def repeats(self) -> bool:
        return self.distinct < len(self.cells)

    @property
    def is_patchy(self) -> bool:
        """Whether many of its cells are empty, as where an order's details stand only in its first row."""
        return self.cells.count("") > (1 - _MOSTLY) * len(self.cells)

    @cached_property
    def stamps(self) -> list[Stamp | None]:
        """The times that its first different cells spell."""
        texts = list(dict.fromkeys(filter(None, self.cells)))[:_TRIED]
        return list(map(any_stamp, respelled(texts, self.heading)))

    @cached_property
    def family(self) -> str | None:
        """What kind of times it holds, as in `Stamp`. Numbers are times only if nearly all of them spell one."""
        if self.kind == "t" and self.says_time and self._counts_steps():
            return "step"
        found = [stamp.family for stamp in self.stamps if stamp]
        mostly = len(found) >= _MOSTLY * len(self.stamps)
        possible = self.kind != "n" or (self.whole and (self.numbers > 1500).all())
        spelled = self.kind == "d" or (mostly and possible)
        return found[len(found) // 2] if found and spelled else None

    def _counts_steps(self) -> bool:
        """Whether it holds such as W1 and W2, and their letters stand for its heading."""
        stem = "".join(words.words(re.sub(r"\d", " ", self.cells[0])))
        shortened = len(stem) == 1 or self.heading.lower().startswith(stem) or words.says_time(stem)
        return shortened and self.distinct > 1 and bool(counted_steps(self.cells)) and not any(self.stamps)

    @property
    def has_clock(self) -> bool:
        """Whether any of its dates has a time of day."""
        return any(found.value % 1 for cell in self.cells if ":" in cell and (found := any_stamp(cell)))

    @cached_property
    def spacings(self) -> Floats:
        """From each of its first different times to the next later one."""
        return np.diff(np.unique([found.value for found in self.stamps if found]))

    @property
    def is_daily(self) -> bool:
        """Whether any of its first dates lie within a few days of each other, as weeks and months do not."""
        return len(self.spacings) < 2 or self.spacings.min() < 7

    @property
    def says_class(self) -> bool:
        return "class" in self.declared or words.says_class(self.heading)

    @property
    def says_time(self) -> bool:
        """Some headings mean a time only above fitting cells: Data in Italian, Tag in German, and HR."""
        if words.words(self.heading) == ("slice",):
            return self.kind == "n"
        if words.words(self.heading) == ("tag",):
            named = self.kind == "t" and not self.cells[0].lower().startswith("tag ")
            counted = self.numbers.min(initial=np.inf) <= 31 and self.numbers.max() <= 366
            return not named and bool(any(self.stamps) or counted)
        if words.words(self.heading) == ("hr",):
            return bool(
                self.numbers.min(initial=np.inf) <= 24
                or any(self.stamps)
                or len(np.unique(np.diff(self.numbers))) <= 2
            )
        if words.words(self.heading) == ("data",) and not (self.whole or all(self.stamps)):
            return bool(self.numbers.max() >= 1000)
        return words.says_time(self.heading)

    @property
    def says_label(self) -> bool:
        return words.says_label(self.heading)


def is_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def own_dates(columns: Sequence[Column]) -> dict[str, tuple[int, int]]:
    """The columns of dates and of values, by name, where the table is nothing but such pairs, whose dates differ."""
    filled = [column for column in columns if column.kind != " "]
    if [column.kind for column in filled] != ["d", "n"] * (len(filled) // 2):
        return {}
    times = filled[::2]
    alike = len({column.has_clock for column in times}) == 1 and all(
        column.family in DATED for column in times
    )
    said = {tuple(filter(None, column.cells)) for column in times}
    # Such as the month and the day of a peak.
    within = len({column.family for column in times}) > 1 and len(set(map(len, said))) == 1
    if not alike or within or len(said) == 1 or any(2 * len(set(cells)) <= len(cells) for cells in said):
        return {}
    names = [column.parts[0] for column in filled[1::2]]
    if len(set(names)) < len(names):
        names = [column.heading for column in filled[1::2]]
    pairs = zip(unique(names), times, filled[1::2], strict=True)
    return {name: (dates.at, values.at) for name, dates, values in pairs}
