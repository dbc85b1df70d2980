"""Running a function of blocks (series, length, channels) on series of any lengths."""

from collections.abc import Callable

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series

Transform = Callable[[Floats], Floats]

BATCH = 100_000
"""Values."""


def transformed(transform: Transform, series: Series, progress: Progress) -> Series:
    """In batches of one length that fit the processor's cache."""
    order = np.argsort(series.lengths, kind="stable")
    batches = [
        batch
        for rows in np.split(order, np.flatnonzero(np.diff(series.lengths[order])) + 1)
        for batch in np.array_split(rows, min(len(rows), 1 + rows.size * series[rows[0]].size // BATCH))
    ]
    blocks = progress.map(lambda rows: transform(series.take(rows).block), batches)
    if series.even:
        return Series.of(np.concatenate(blocks))
    return Series.of([item for block in blocks for item in block]).take(np.argsort(order))
