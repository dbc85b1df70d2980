"""The names that users give to clusters. A name follows its members from one cut to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import Dataset, rows_by_name

MOST_OF_IT = 0.5
"""A cluster takes a name if more than this share of the series in either are in both."""
SAME_CLUSTER = 0.8
"""A new name replaces an earlier one whose members agree with its own by more than this share."""


@dataclass(frozen=True, eq=False)
class ClusterName:
    text: str
    series: Sequence[str]
    """The names of all series in the data that it was given in."""
    rows: Ints
    """Its members among those."""
    key: int = 0
    """In place of `rows`, for a name from a version 1 project: its cluster's entry in `Partition.keys`."""

    def rows_in(self, series: Sequence[str]) -> Ints:
        if series is self.series:
            return self.rows
        rows = rows_by_name([self.series[row] for row in self.rows.tolist()], series)
        return rows[rows >= 0]


ClusterNames = tuple[ClusterName, ...]


@dataclass(frozen=True, eq=False)
class Grouping:
    """As much of a partition as a name needs in order to find its cluster."""

    series: Sequence[str]
    labels: Ints
    sizes: Ints
    keys: Sequence[int]

    def match(self, name: ClusterName) -> tuple[int, float]:
        """The label of the cluster most like the name's, and their Jaccard similarity among assigned series."""
        if name.key:
            return (self.keys.index(name.key, 1), 1.0) if name.key in self.keys[1:] else (0, 0.0)
        shared = np.bincount(self.labels[name.rows_in(self.series)], minlength=len(self.sizes))
        shared[0] = 0
        label = int(shared.argmax())
        return label, float(shared[label] / max(shared.sum() + self.sizes[label] - shared[label], 1))

    def named(self, names: ClusterNames) -> list[str]:
        """By label: the name that fits best, and the latest of equals."""
        found = [""] * len(self.sizes)
        matches = [(*self.match(name), name.text) for name in names]
        for label, similarity, text in sorted(matches, key=lambda match: match[1]):
            if similarity > MOST_OF_IT:
                found[label] = text
        return found

    def renamed(self, names: ClusterNames, label: int, text: str) -> ClusterNames:
        kept = []
        for name in names:
            found, similarity = self.match(name)
            if found != label or similarity <= SAME_CLUSTER:
                kept.append(name)
        if text or self.named(tuple(kept))[label]:  # An empty name keeps a part's name from the whole.
            kept.append(ClusterName(text, self.series, np.flatnonzero(self.labels == label)))
        return tuple(kept)


def cluster_keys(data: Dataset, labels: Ints, k: int) -> list[int]:
    """By label: a number that depends only on who the members are. Version 1 projects rely on it."""
    sums = np.zeros(k + 1, np.uint64)
    np.add.at(sums, labels, _scrambled_rows(data))
    keys: list[int] = (sums >> 11).tolist()
    return keys


@memoised
def _scrambled_rows(data: Dataset) -> NDArray[np.uint64]:
    mixed = np.arange(1, len(data) + 1, dtype=np.uint64)
    for _ in range(3):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> 29
    return mixed
