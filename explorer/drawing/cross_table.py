"""The clusters against another grouping of the same series."""

from collections.abc import Sequence

import numpy as np

from explorer.drawing.base import Drawing, Hint, Hit
from explorer.drawing.heat_table import Heading, HeatTable
from explorer.engine.core.arrays import Ints
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.validity.agreement import crosstab

MOST = 60
"""The most rows or columns of a table."""


def cross_table(title: str, cut: Partition, other: Ints, headings: Sequence[Heading]) -> Drawing:
    """`other` has a label for each series, and `headings` one for each label from 1."""
    if max(cut.k, len(headings)) > MOST:
        return Hint(f"{title}\nThe table is shown for up to {MOST} groups.")
    counts = np.zeros((len(headings), cut.k), np.int64)
    found = crosstab(other, cut.labels)[1:, 1:]
    counts[: found.shape[0], : found.shape[1]] = found

    def describe(line: int, place: int) -> Hit:
        heading = headings[line]
        group = heading if isinstance(heading, str) else f"group {heading[0]}"
        rows = np.flatnonzero((other == line + 1) & (cut.labels == place + 1))
        return Hit(f"{len(rows):,} series of {group} are in cluster {place + 1}", rows)

    columns = [(label, int(colours_of(cut)[label])) for label in range(1, cut.k + 1)]
    shades = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return HeatTable(
        title, headings, columns, shades, lambda line, place: f"{counts[line, place]:,}", describe
    )
