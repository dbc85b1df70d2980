"""Which labels are more common in a cluster than elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.text import number
from explorer.engine.data.dataset import Dataset, class_codes, label_numbers
from explorer.engine.validity.agreement import crosstab

MOST_CATEGORIES = 12
"""A label that holds more different numbers than this is a quantity."""


@dataclass(frozen=True)
class Excess:
    """A value that is more common in a cluster than in the others. Shares are of the series that have the label."""

    cluster: int
    label: str
    value: str
    count: int
    share: float
    share_elsewhere: float
    p_value: float
    """Of Fisher's exact test, one-sided, and multiplied by the number of tests made."""
    medians: tuple[float, float] | None = None
    """Of a quantity, inside and elsewhere. Its `value` is then above or below its overall median."""


@dataclass(frozen=True, eq=False)
class _Categories:
    label: str
    values: Sequence[str]
    codes: Ints
    """For each series, its place in `values` from 1, or 0 if it has none."""
    numbers: Floats | None = None


def excesses(data: Dataset, labels: Ints, *, compared: bool = False) -> list[Excess]:
    """By cluster, the surest first. If the text columns were `compared`, only the known class is tested."""
    headings = [heading for heading in data.label_columns if not compared or heading == data.class_column]
    columns = [_categories(heading, data.annotations[heading], labels > 0) for heading in headings]
    columns = _unlike([column for column in columns if len(column.values) > 1])
    tests = int(labels.max()) * sum(len(column.values) for column in columns)
    found = [excess for column in columns for excess in _tested(column, labels, tests)]
    return sorted(
        found, key=lambda excess: (excess.cluster, excess.p_value, excess.share_elsewhere - excess.share)
    )


def _unlike(columns: list[_Categories]) -> list[_Categories]:
    """Of labels that divide the series alike, such as a region and its code, the one in words."""
    kept: dict[bytes, _Categories] = {}
    for column in sorted(columns, key=lambda column: column.values[0].isdigit()):
        _, firsts, places = np.unique(column.codes, return_index=True, return_inverse=True)
        kept.setdefault(firsts[places].tobytes(), column)
    return list(kept.values())


def _categories(heading: str, cells: Sequence[str], clustered: Bools) -> _Categories:
    """A label that is mostly different for each series, such as a code, has none."""
    values, codes = class_codes(cells)
    numbers = label_numbers(cells)
    known = clustered & (codes > 0)
    if numbers is None or len(values) <= MOST_CATEGORIES or not known.any():
        repeats = len(values) <= max(np.count_nonzero(codes) / 2, 2)
        return _Categories(heading, values if repeats else (), codes)
    median = float(np.nanmedian(numbers[known]))
    codes = np.where(np.isnan(numbers), 0, 1 + (numbers > median))
    return _Categories(heading, (f"up to {number(median, 4)}", f"above {number(median, 4)}"), codes, numbers)


def _tested(column: _Categories, labels: Ints, tests: int) -> list[Excess]:
    from scipy.stats import hypergeom

    table = crosstab(labels, column.codes)[1:, 1:]
    total = table.sum()
    sizes = table.sum(axis=1)
    everywhere = table.sum(axis=0)
    clusters, values = np.nonzero(table * total > np.outer(sizes, everywhere))
    counts = table[clusters, values]
    p_values = np.minimum(tests * hypergeom.sf(counts - 1, total, everywhere[values], sizes[clusters]), 1)
    shares = counts / sizes[clusters]
    elsewhere = (everywhere[values] - counts) / (total - sizes[clusters])
    return [
        Excess(
            cluster=int(cluster) + 1,
            label=column.label,
            value=column.values[values[at]],
            count=int(counts[at]),
            share=float(shares[at]),
            share_elsewhere=float(elsewhere[at]),
            p_value=float(p_values[at]),
            medians=_medians(column.numbers, labels, cluster + 1),
        )
        for at, cluster in enumerate(clusters.tolist())
    ]


def _medians(numbers: Floats | None, labels: Ints, cluster: int) -> tuple[float, float] | None:
    if numbers is None:
        return None
    inside = labels == cluster
    return float(np.nanmedian(numbers[inside])), float(np.nanmedian(numbers[~inside & (labels > 0)]))
