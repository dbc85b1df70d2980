"""The membership table: a row for each series."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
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
