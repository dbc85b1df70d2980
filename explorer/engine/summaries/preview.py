"""A few series before and after preparation."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import Dataset, Series, rows_by_name
from explorer.engine.data.prepare import Prepared
from explorer.engine.data.prepare.draft import Curves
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


def as_read(data: Dataset, rows: Ints, channel: int) -> CurveSet:
    """Some of the series, each in its place on the axis."""
    assert data.series is not None
    starts = data.firsts
    placed = [np.pad(data.series[row], ((starts[row], 0), (0, 0)), constant_values=np.nan) for row in rows]
    return CurveSet.of(Curves(data.series, data.axis, data.channels), Series.of(placed), channel)


def spread_through(rows: Ints) -> Ints:
    """As many as a preview shows."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), SHOWN)).astype(np.int64)]


def before_and_after(
    source: Dataset, data: Dataset, prepared: Prepared, selection: Ints, channel: int
) -> tuple[CurveSet, CurveSet]:
    """The selected series, or else a few spread through the data. Reshaped data has others before it."""
    scaled = prepared.scaled
    assert scaled is not None
    selected = np.intersect1d(selection, prepared.rows)
    rows = spread_through(selected if len(selected) else prepared.rows)
    channel = min(channel, len(scaled.channels) - 1)
    originals = rows_by_name([data.names[row] for row in rows.tolist()], source.names)
    if (originals < 0).any():
        originals = spread_through(np.arange(len(source)))
    before = as_read(source, originals, list(source.channels).index(scaled.channels[channel]))
    return before, CurveSet.of(scaled, prepared.series_of(rows), channel)
