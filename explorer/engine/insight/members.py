"""The membership table: a row for each series."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.cache import memoised
from explorer.engine.core.text import natural_key, printable
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition

Column = Sequence[str] | Ints | Floats


def nearest_others(cut: Partition) -> Ints:
    """For each series, the nearest cluster but its own; 0 if it has none."""
    neighbours = np.where(cut.leaf_labels > 0, cut.scores.neighbours, 0)
    return np.append(neighbours, 0)[cut.analysis.leaves]


def membership(cut: Partition) -> dict[str, Column]:
    """Columns by heading."""
    data = cut.analysis.data
    columns: dict[str, Column] = {"name": data.names, "cluster": cut.labels, "silhouette": cut.silhouettes}
    columns["nearest other"] = nearest_others(cut)
    if any(cut.cluster_names):
        columns["cluster name"] = [cut.cluster_names[label] for label in cut.labels.tolist()]
    if cut.analysis.approximate:
        placed = np.where(
            cut.analysis.leaves >= 0, "in the sample's tree", "approximate: by nearest prototype"
        )
        columns["placement"] = np.where(cut.analysis.assigned_leaves >= 0, placed, "").tolist()
    for heading, cells in data.label_columns.items():
        title = heading or "label"
        while title in columns:
            title += " (file)"
        columns[title] = cells
    return columns


@dataclass(frozen=True, eq=False)
class Listing:
    """The table as it is shown: some of its rows, in some order."""

    cut: Partition
    columns: Mapping[str, Column]
    rows: Ints

    @classmethod
    def of(
        cls,
        cut: Partition,
        sort: str,
        descending: bool,
        search: str,
        within: Ints | None,
    ) -> "Listing":
        """Equal entries keep the better silhouette first."""
        data = cut.analysis.data
        columns = membership(cut)
        column = columns.get(sort, cut.labels)
        if isinstance(column, np.ndarray):
            keys = np.where(column == 0, cut.k + 1, column) if column.dtype.kind == "i" else column
        else:
            own = sort == "name" or column is data.annotations.get(sort)
            keys = _column_ranks(data, sort) if own else _ranks(column)
        rows = np.lexsort((-cut.silhouettes, -keys if descending else keys))
        if search:
            rows = rows[np.strings.find(_folded_names(data)[rows], search.casefold()) >= 0]
        return cls(cut, columns, rows if within is None else rows[np.isin(rows, within)])


def _ranks(cells: Sequence[str]) -> Ints:
    kinds = set(cells)
    try:
        ordered = sorted(kinds, key=lambda cell: float(cell or "inf"))
    except ValueError:
        ordered = sorted(kinds, key=natural_key)
    places = {kind: place for place, kind in enumerate(ordered)}
    return np.array([places[cell] for cell in cells])


def _column_ranks(data: Dataset, heading: str) -> Ints:
    known = _ranks_by_heading(data)
    if heading not in known:
        known[heading] = _ranks(data.names if heading == "name" else data.annotations[heading])
    return known[heading]


@memoised
def _ranks_by_heading(data: Dataset) -> dict[str, Ints]:
    return {}


@memoised
def _folded_names(data: Dataset) -> NDArray[Any]:
    return np.array([printable(name).casefold() for name in data.names], np.dtypes.StringDType())
