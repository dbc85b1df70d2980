"""A few series before and after preparation."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.prepare.draft import Curves, Prepared
from explorer.engine.summaries.columns import times_of, traces

SHOWN = 8


@dataclass(frozen=True, eq=False)
class CurveSet:
    """Some curves on one axis."""

    curves: Curves
    x: Floats
    y: Floats
    """A row for each curve."""

    @classmethod
    def of(cls, curves: Curves, items: Series, channel: int) -> "CurveSet":
        return cls(curves, *traces(items, channel, times_of(curves)))

    @property
    def y_range(self) -> tuple[float, float]:
        known = self.y[np.isfinite(self.y)]
        return (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)


def before_and_after(
    data: Dataset, prepared: Prepared, selection: Ints, channel: int
) -> tuple[Ints, CurveSet, CurveSet]:
    """The selected series, or else a few spread through the data."""
    scaled = prepared.scaled
    assert data.series is not None and scaled is not None
    rows = np.intersect1d(selection, prepared.rows)
    rows = rows if len(rows) else prepared.rows
    rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), SHOWN)).astype(np.int64)]
    starts = np.zeros(len(data), np.int64) if data.starts is None else data.starts
    placed = [np.pad(data.series[row], ((starts[row], 0), (0, 0)), constant_values=np.nan) for row in rows]
    channel = min(channel, len(scaled.channels) - 1)
    as_read = Curves(data.series, data.axis, data.channels)
    before = CurveSet.of(as_read, Series.of(placed), list(data.channels).index(scaled.channels[channel]))
    return (
        rows,
        before,
        CurveSet.of(scaled, scaled.series.take(np.searchsorted(prepared.rows, rows)), channel),
    )
