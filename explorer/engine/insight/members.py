"""The membership table: a row for each series."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import natural_key
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.partition import Partition

Column = Sequence[str] | Ints | Floats


def nearest_others(cut: Partition) -> Ints:
    """For each series, the nearest cluster but its own; 0 if it has none."""
    neighbours = np.where(cut.leaf_labels > 0, cut.scores.neighbours, 0)
    return np.append(neighbours, 0)[cut.analysis.leaves]


def membership(cut: Partition, names: Mapping[int, str] | None = None) -> dict[str, Column]:
    """Columns by heading. `names` are those of clusters, by key."""
    data = cut.analysis.data
    columns: dict[str, Column] = {"name": data.names, "cluster": cut.labels, "silhouette": cut.silhouettes}
    columns["nearest other"] = nearest_others(cut)
    if names and any(titles := ["", *(names.get(key, "") for key in cut.keys[1:])]):
        columns["cluster name"] = [titles[label] for label in cut.labels.tolist()]
    if cut.analysis.approximate:
        placed = np.where(
            cut.analysis.leaves >= 0, "in the sample's tree", "approximate: by nearest prototype"
        )
        columns["placement"] = np.where(cut.analysis.assigned_leaves >= 0, placed, "").tolist()
    for heading, cells in data.labels.items():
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
        names: Mapping[int, str],
        sort: str,
        descending: bool,
        search: str,
        within: Ints | None,
    ) -> "Listing":
        """Equal entries keep the better silhouette first."""
        data, columns = cut.analysis.data, membership(cut, names)
        column = columns.get(sort, cut.labels)
        if isinstance(column, np.ndarray):
            keys = np.where(column == 0, cut.k + 1, column) if column.dtype.kind == "i" else column
        else:
            own = sort == "name" or column is data.annotations.get(sort)
            keys = _stored_ranks(data, sort) if own else _ranks(column)
        rows = np.lexsort((-cut.silhouettes, -keys if descending else keys))
        if search:
            rows = rows[_matches(data, search.casefold())[rows]]
        return cls(cut, columns, rows if within is None else rows[np.isin(rows, within)])


def _ranks(cells: Sequence[str]) -> Ints:
    kinds = set(cells)
    try:
        ordered = sorted(kinds, key=lambda cell: float(cell or "inf"))
    except ValueError:
        ordered = sorted(kinds, key=natural_key)
    places = {kind: place for place, kind in enumerate(ordered)}
    return np.array([places[cell] for cell in cells])


@lru_cache(1)
def _stored_ranks(data: Dataset, heading: str) -> Ints:
    return _ranks(data.names if heading == "name" else data.annotations[heading])


@lru_cache(1)
def _matches(data: Dataset, search: str) -> Ints:
    return np.array([search in name.casefold() for name in data.names])
