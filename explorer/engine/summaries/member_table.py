"""The table of all series as it is shown: its columns, and which rows are listed in which order."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.cache import memoised
from explorer.engine.core.errors import InputError
from explorer.engine.core.text import natural_key, number, one_line, printable, rating
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.conditions import meeting
from explorer.engine.data.statistics import series_statistics
from explorer.engine.insight.members import nearest_others
from explorer.engine.model.analysis import Partition
from explorer.engine.model.unusual import Unusual

CLUSTER = "Cluster"
FILTERS = {
    "": "All series",
    "selected": "Selected",
    "astray": "Nearer another cluster",
    "unusual": "Unusual",
    "misfits": "Unlike their known class",
}
UNUSUAL_SCORE = 3
CENTRED = 1e-6
"""A mean under this share of the spread is what rounding has left of 0."""
MISFIT = "Most of its nearest neighbours have another known class."


@dataclass(frozen=True, eq=False)
class Words:
    heading: str
    hint: str
    cells: Sequence[str]

    def text(self, row: int) -> str:
        return one_line(self.cells[row])

    @cached_property
    def sort_keys(self) -> Ints:
        kinds = set(self.cells)
        try:
            ordered = sorted(kinds, key=lambda cell: float(cell or "inf"))
        except ValueError:
            ordered = sorted(kinds, key=natural_key)
        places = {kind: place for place, kind in enumerate(ordered)}
        return np.array([places[cell] for cell in self.cells])

    @cached_property
    def folded(self) -> NDArray[Any]:
        return np.array([printable(cell).casefold() for cell in self.cells], np.dtypes.StringDType())


@dataclass(frozen=True, eq=False)
class Numbers:
    heading: str
    hint: str
    cells: Floats
    written: Callable[[float], str] = number
    subject: str = ""
    """What a condition calls it, if one can."""

    def text(self, row: int) -> str:
        value = float(self.cells[row])
        return "–" if np.isnan(value) else self.written(value)

    @property
    def sort_keys(self) -> Floats:
        return self.cells


@dataclass(frozen=True, eq=False)
class Clusters:
    heading: str
    hint: str
    cells: Ints
    names: Sequence[str]
    """By label."""

    def text(self, row: int) -> str:
        label = int(self.cells[row])
        return one_line(f"{label} {self.names[label]}").strip() if label else "–"

    @property
    def sort_keys(self) -> Floats:
        return np.where(self.cells > 0, self.cells, np.nan)


Column = Words | Numbers | Clusters


@dataclass(frozen=True)
class Query:
    sort: int = 1
    """A place among the columns."""
    descending: bool = False
    search: str = ""
    """Part of a name or a label, or a condition such as "mean > 5"."""
    only: str = ""
    """A key of `FILTERS`."""


@dataclass(frozen=True, eq=False)
class MemberTable:
    cut: Partition
    columns: Sequence[Column]
    rows: Ints
    alarms: dict[Column, Bools]
    """For some columns, the series whose cell is to stand out."""
    refusal: str

    @classmethod
    def of(cls, cut: Partition, unusual: Unusual | None, query: Query, selection: Ints) -> "MemberTable":
        """Equal entries keep the better silhouette first. Unknown ones come last.

        A condition that is not understood filters nothing, and `refusal` says why.
        """
        data = cut.analysis.data
        names, *labels = _word_columns(data)
        known = int(data.class_column in data.label_columns)
        scores = unusual.scores if unusual else np.full(len(data), np.nan)
        fit = Numbers(
            "Silhouette",
            "Near 1 well inside its cluster; below 0 if another is nearer.",
            cut.silhouettes,
            rating,
        )
        oddness = Numbers(
            "Unusual", "How much farther its neighbours are than is usual.", scores, _one_decimal
        )
        columns: list[Column] = [
            names,
            Clusters(CLUSTER, "The cluster that it is in.", cut.labels, cut.cluster_names),
            fit,
            oddness,
            *labels[:known],
            *_statistics(data),
            Clusters("Next nearest", "The nearest other cluster.", nearest_others(cut), cut.cluster_names),
            *labels[known:],
        ]
        marked = {
            "selected": np.isin(np.arange(len(data)), selection),
            "astray": cut.silhouettes < 0,
            "unusual": scores >= UNUSUAL_SCORE,
            "misfits": unusual.misfits if unusual else np.zeros(len(data), bool),
        }
        keys = columns[min(query.sort, len(columns) - 1)].sort_keys
        rows = np.lexsort((-cut.silhouettes, -keys if query.descending else keys))
        if query.only:
            rows = rows[marked[query.only][rows]]
        refusal = ""
        try:
            rows = rows[_matches(data, query.search)[rows]] if query.search else rows
        except InputError as error:
            refusal = str(error)
        alarms: dict[Column, Bools] = {fit: marked["astray"], oddness: marked["unusual"]}
        if known:
            alarms[labels[0]] = marked["misfits"]
        return cls(cut, columns, rows, alarms, refusal)

    def is_alarming(self, column: Column, row: int) -> bool:
        return column in self.alarms and bool(self.alarms[column][row])

    def cells_by_heading(self) -> dict[str, Sequence[str] | Ints | Floats]:
        cells: dict[str, Sequence[str] | Ints | Floats] = {}
        for column in self.columns:
            heading = column.heading
            while heading in cells:
                heading += " (2)"
            cells[heading] = column.cells
        return cells


def _one_decimal(value: float) -> str:
    return f"{value:z.1f}".replace("-", "−")


def _share(value: float) -> str:
    return "<1%" if 0 < value < 0.01 else f"{value:.0%}"


@memoised
def _word_columns(data: Dataset) -> list[Words]:
    """The names, the known classes, and the other labels."""
    headings = sorted(data.label_columns, key=lambda heading: heading != data.class_column)
    labels = [
        Words(heading or "Label", "From the file.", data.label_columns[heading]) for heading in headings
    ]
    return [Words("Name", "", data.names), *labels]


def _statistics(data: Dataset) -> list[Numbers]:
    """Features have unlike units, so their total or mean says nothing."""
    found = series_statistics(data)
    if not found:
        return []
    missing = Numbers(
        "Missing", "The share of its values that are missing.", found["missing"], _share, "missing"
    )
    if data.kind == "features":
        return [missing]
    centred = np.abs(found["mean"]) < CENTRED * found["sd"]
    total, mean = (np.where(centred, 0.0, found[key]) for key in ("total", "mean"))
    several = len(data.channels) > 1
    values = f"its {data.channels[0] if several else 'values'}, before scaling."
    return [
        Numbers(
            f"Total {data.channels[0]}" if several else "Total",
            f"The sum of {values}",
            total,
            subject="total",
        ),
        Numbers("Mean", f"The mean of {values}", mean, subject="mean"),
        Numbers("Spread", f"The standard deviation of {values}", found["sd"], subject="spread"),
        missing,
    ]


def _matches(data: Dataset, search: str) -> Bools:
    if re.search("[<>=]", search):
        condition = (
            search if "spread" in data.annotations else re.sub(r"(?i)\bspread(?=\s*[<>=!])", "sd", search)
        )
        try:
            return meeting(data, condition)
        except InputError:
            if not _containing(data, search).any():
                raise
    return _containing(data, search)


def _containing(data: Dataset, search: str) -> Bools:
    """Which series have the text in their name or a label."""
    found = [np.strings.find(column.folded, search.casefold()) >= 0 for column in _word_columns(data)]
    return np.asarray(np.any(found, axis=0))
