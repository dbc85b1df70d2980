"""Series of any length reduced to a row of screen columns, each keeping its extremes."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.draft import Curves

MOST_POINTS = 600
"""A longer curve is drawn from the extremes of half as many columns."""


def times_of(curves: Curves) -> Floats:
    """Where each position stands along the x axis: at its real time, if it has one."""
    times = None if curves.axis is None else curves.axis.times
    return np.arange(1.0, curves.series.longest + 1) if times is None else times


@kernel()
def _extremes(
    values: Floats, offsets: Ints, channel: int, edges: Floats, lows: Floats, highs: Floats
) -> None:
    for s in range(len(offsets) - 1):
        first = offsets[s]
        last = offsets[s + 1] - offsets[s] - 1
        value = values[first, channel]
        at = 0
        for column in range(len(edges) - 1):
            if edges[column] >= last > 0:
                break
            low = high = value
            end = edges[column + 1] if edges[column + 1] < last else last
            while at + 1 <= end:
                at += 1
                value = values[first + at, channel]
                low = value if value < low else low
                high = value if value > high else high
            if at < last:
                value = values[first + at, channel]
                value += (values[first + at + 1, channel] - value) * (end - at)
            lows[s, column] = value if value < low else low
            highs[s, column] = value if value > high else high


def extremes(series: Series, channel: int, times: Floats, columns: int) -> tuple[Floats, Floats]:
    """The lowest and highest value of each series in each of equally wide columns; NaN past its end."""
    edges = np.interp(
        np.linspace(times[0], times[-1], columns + 1), times, np.arange(len(times), dtype=float)
    )
    lows, highs = np.full((2, len(series), columns), np.nan)
    _extremes(series.values, series.offsets, channel, edges, lows, highs)
    return lows, highs


def middles(times: Floats, columns: int) -> Floats:
    return times[0] + (np.arange(columns) + 0.5) * (times[-1] - times[0]) / columns  # type: ignore[no-any-return]


def traces(series: Series, channel: int, times: Floats) -> tuple[Floats, Floats]:
    """Points to draw: x, and a row of y for each series, NaN past its end."""
    if len(times) > MOST_POINTS:
        y = np.stack(extremes(series, channel, times, MOST_POINTS // 2), axis=2).reshape(len(series), -1)
        return np.repeat(middles(times, MOST_POINTS // 2), 2), y
    y = np.full((len(series), len(times)), np.nan)
    y[np.arange(len(times)) < series.lengths[:, None]] = series.values[:, channel]
    return times, y


def part_within(times: Floats, span: tuple[float, float]) -> slice:
    """The positions that cover a span."""
    first = max(int(np.searchsorted(times, span[0], "right")) - 1, 0)
    return slice(first, int(np.searchsorted(times, span[1])) + 1)


def cropped(series: Series, part: slice) -> Series:
    """A series that ends before the part is one NaN."""
    gap = np.full((1, series.channels), np.nan)
    return Series.of([values[part] if len(values) > part.start else gap for values in series])
