"""Clusters and series in a few words, for headings and tooltips."""

import numpy as np

from explorer.engine.core.text import rating
from explorer.engine.model.analysis import Partition


def cluster_title(cut: Partition, label: int) -> str:
    if not label:
        return "no cluster"
    name = cut.cluster_names[label]
    return f"cluster {label} ({name})" if name else f"cluster {label}"


def describe_series(cut: Partition, row: int) -> str:
    data = cut.analysis.data
    place = f"In {cluster_title(cut, cut.labels[row])}"
    if cut.scores_are_quick and not np.isnan(cut.silhouettes[row]):
        place += f", silhouette {rating(cut.silhouettes[row])}"
    labels = [f"{heading}: {cells[row]}" for heading, cells in data.label_columns.items() if cells[row]]
    return "\n".join([data.names[row], place, *labels[:5]])
