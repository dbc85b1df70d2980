"""What stands beside the leaves: annotations as colours, and the series as heat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import class_codes
from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.columns import extremes, times_of

MOST_KINDS = 24
"""A column of numbers with more different values than this is shown on a ramp."""


@dataclass(frozen=True, eq=False)
class Strip:
    heading: str
    codes: Ints
    """For each series: its place in `kinds` counted from 1, or a step from 1 to 256 on the ramp; 0 for none."""
    kinds: Sequence[str]
    """On a ramp, only the two ends."""
    ramp: bool = False

    @classmethod
    def of(cls, heading: str, cells: Sequence[str], *, may_ramp: bool = True) -> "Strip":
        kinds, codes = class_codes(cells)
        numeric = all(re.fullmatch(r"-?\d{1,18}(\.\d+)?", kind) for kind in kinds)
        if not (may_ramp and numeric and len(kinds) > MOST_KINDS):
            return cls(heading, codes, kinds)
        values = np.array(kinds, float)
        steps = 1 + (255 * (values - values.min()) / (np.ptp(values) or 1)).astype(np.int64)
        ends = [kinds[values.argmin()], kinds[values.argmax()]]
        return cls(heading, np.append(0, steps)[codes], ends, ramp=True)


def leaves_on_pixels(first: float, last: float, pixels: int, n: int) -> Ints:
    """For each row of pixels, the place in leaf order of the leaf at its middle."""
    return np.minimum(first + (np.arange(pixels) + 0.5) * (last - first) / pixels, n - 1).astype(np.int64)


class Heat:
    """The series as the metric sees them, in leaf order."""

    def __init__(
        self, analysis: Analysis, channel: int, columns: int = 128, order: Ints | None = None
    ) -> None:
        """With at most `columns` columns, and a row for each leaf of `order`, or else of the tree's own."""
        curves = analysis.prepared.scaled
        assert curves is not None
        self.curves = curves
        self.named = analysis.data.kind == "features" and curves.axis is not None
        """Whether the columns are features with names, and not times."""
        leaves = analysis.tree.order if order is None else order
        series = curves.series.take(analysis.prepared.places(analysis.leaf_rows[leaves]))
        times = times_of(curves)
        step = (times[-1] - times[0]) / max(len(times) - 1, 1) or 1.0
        steady = np.abs(times - times[0] - step * np.arange(len(times))).max() <= step
        if series.even and series.longest == len(times) <= columns and steady:
            self.values = series.block[:, :, channel]
            self.span = float(times[0] - step / 2), float(times[-1] + step / 2)
            """The times at the two edges."""
        else:
            lows, highs = extremes(series, channel, times, columns)
            self.values = (lows + highs) / 2
            self.span = float(times[0]), float(times[-1])
        low, high = np.nanquantile(self.values[:: len(series) // 500 + 1], [0.01, 0.99])
        if low < 0 < high and max(-low, high) < 4 * min(-low, high):  # Zero gets the neutral colour.
            high = max(-low, high)
            low = -high
        self.low = float(low)
        self.high = float(high)
        """The values at the two ends of the ramp."""
        shades = np.clip((self.values - low) / (high - low or 1), 0, 1)
        self._sums = np.pad(np.nan_to_num(shades, nan=0.5), ((1, 0), (0, 0))).cumsum(axis=0, dtype=np.float32)

    def image(self, first: float, last: float, pixels: int) -> NDArray[np.uint8]:
        """Steps on the ramp, each row of pixels the mean of the leaves that it covers."""
        firsts = leaves_on_pixels(first, last, pixels, len(self.values))
        ends = np.maximum(np.append(firsts[1:], 0), firsts + 1)
        means = (self._sums[ends] - self._sums[firsts]) * (255 / (ends - firsts)).astype(np.float32)[:, None]
        return np.asarray(np.clip(means, 0, 255), np.uint8)

    def sparklines(self, first: int, last: int) -> Floats:
        """A row for each leaf, scaled to run from −0.5 to 0.5."""
        values = self.values[first:last]
        low = np.nanmin(values, axis=1, keepdims=True)
        high = np.nanmax(values, axis=1, keepdims=True)
        return np.asarray((values - (low + high) / 2) / np.where(high > low, high - low, 1))
