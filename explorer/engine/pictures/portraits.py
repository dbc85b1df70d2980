"""The picture of one cluster: its members, their spread and its typical curve."""

from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np
from numpy.typing import NDArray

from explorer.engine.analysis import Analysis
from explorer.engine.arrays import Floats, Ints
from explorer.engine.cache import Cache
from explorer.engine.cut import Partition
from explorer.engine.dataset import Series
from explorer.engine.jit import kernel
from explorer.engine.metrics.features import feature_table
from explorer.engine.pictures.columns import extremes, middles, time_ticks, times_of, trace, traces
from explorer.engine.progress import Progress
from explorer.engine.typical import distinctive_features, typical_curve, warped

FEW = 25
"""Up to this many members are drawn as lines, and more as a density image."""
MOST_DRAWN = 1000
"""The picture of a larger cluster is made from this many members, evenly spread through it."""
IMAGE_ROWS, IMAGE_COLUMNS = 128, 256
FIRST_CUTS = 12
BAND = 0.1, 0.9


@dataclass(frozen=True, eq=False)
class Portrait:
    rows: Ints
    """The members that are drawn."""
    x: Floats
    members: Floats
    """A row of y for each of `rows`."""
    density: NDArray[np.uint8] | None
    """Top row first, over `y_range`."""
    band: tuple[Floats, Floats, Floats]
    """x, low and high."""
    typical: tuple[Floats, Floats]
    y_range: tuple[float, float]
    caption: str
    token: object = field(default_factory=object)
    """Stands for the portrait in a key, without keeping it alive."""

    def nearest(self, x: float, y: float) -> tuple[int, float]:
        """The member that passes nearest to a point, and how far from it."""
        at = np.interp(x, self.x, np.arange(len(self.x)))
        before, after = self.members[:, int(at)], self.members[:, int(np.ceil(at))]
        gaps = np.nan_to_num(np.abs(before + (after - before) * (at % 1) - y), nan=np.inf)
        return int(self.rows[gaps.argmin()]), float(gaps.min())


@kernel()
def _add_spans(lows: Floats, highs: Floats, top: float, scale: float, steps: Floats) -> None:
    """Each series adds one unit of ink to each column, spread over the rows that it crosses there."""
    for s in range(lows.shape[0]):
        for column in range(lows.shape[1]):
            if lows[s, column] == lows[s, column]:
                first, end = int((top - highs[s, column]) * scale), int((top - lows[s, column]) * scale) + 1
                steps[column, first] += 1 / (end - first)
                steps[column, end] -= 1 / (end - first)


class Portraits:
    """Portraits of an analysis' clusters in one style, each kept once it is made."""

    def __init__(self, analysis: Analysis, raw: bool, typical: str, warp: bool, shared_axes: bool) -> None:
        curves = analysis.prepared.raw if raw else analysis.prepared.scaled
        assert curves is not None
        self.analysis, self.curves, self.typical = analysis, curves, typical
        self.warp, self.shared_axes = warp, shared_axes
        self.times = times_of(curves)
        self._ranges: dict[int, tuple[float, float]] = {}
        self.ticks = cache(partial(time_ticks, curves))
        self._cache = Cache(64_000_000)

    def peek(self, cut: Partition, label: int, channel: int) -> Portrait | None:
        found: Portrait | None = self._cache.peek((cut.keys[label], channel))
        return found

    def get(self, cut: Partition, label: int, channel: int, progress: Progress) -> Portrait:
        return self._cache.get(
            (cut.keys[label], channel),
            lambda: self._paint(cut, label, channel, progress),
            lambda portrait: portrait.members.nbytes + IMAGE_ROWS * IMAGE_COLUMNS,
        )

    def prepare_first_cuts(self, channel: int, progress: Progress) -> None:
        """Make the portraits that a first drag will ask for, if they are quick to make."""
        if self.typical == "medoid" and not self.warp:
            for k in range(1, min(self.analysis.tree.n, FIRST_CUTS) + 1):
                cut = self.analysis.cut(k=k)
                for label in range(1, cut.k + 1):
                    progress.check()
                    self.get(cut, label, channel, progress)

    def member(self, portrait: Portrait, row: int, channel: int) -> tuple[Floats, Floats]:
        """Points to draw for one member, whether or not the portrait has it."""
        if len(found := np.flatnonzero(portrait.rows == row)):
            return portrait.x, portrait.members[found[0]]
        return trace(self.curves, self.curves.series[int(self.analysis.places(np.array([row]))[0])], channel)

    def _paint(self, cut: Partition, label: int, channel: int, progress: Progress) -> Portrait:
        rows = cut.members(label)
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_DRAWN)).astype(np.int64)]
        series = self.curves.series.take(self.analysis.places(rows))
        typical = typical_curve(cut, label, self.curves, self.typical, progress)
        if self.warp:
            series = warped(self.analysis, series, typical, progress)
        x, members = traces(series, channel, self.times)
        low, high = self._range(series, typical, channel)
        density = None
        if len(rows) > FEW:
            steps = np.zeros((IMAGE_COLUMNS, IMAGE_ROWS + 1))
            _add_spans(
                *extremes(series, channel, self.times, IMAGE_COLUMNS), high, IMAGE_ROWS / (high - low), steps
            )
            ink = np.maximum(steps.cumsum(axis=1)[:, :-1].T, 0)
            density = (
                255 * np.minimum(ink / np.quantile(ink.max(axis=0)[ink.any(axis=0)], 0.5), 1) ** 0.6
            ).astype(np.uint8)
        caption = distinctive_features(self._features, self.analysis.places(cut.members(label)))
        band = self._band(x, members[:: len(members) // 300 + 1])
        return Portrait(
            rows, x, members, density, band, trace(self.curves, typical, channel), (low, high), caption
        )

    @cached_property
    def _features(self) -> Floats | None:
        scaled = self.analysis.prepared.scaled
        return (
            feature_table(scaled.series)
            if scaled and self.analysis.settings.metric.key == "features"
            else None
        )

    def _range(self, series: Series, typical: Floats, channel: int) -> tuple[float, float]:
        if not self.shared_axes:
            return _around(np.append(series.values[:, channel], typical[:, channel]))
        if channel not in self._ranges:
            self._ranges[channel] = _around(self.curves.series.values[:, channel])
        return self._ranges[channel]

    def _band(self, x: Floats, members: Floats) -> tuple[Floats, Floats, Floats]:
        ranked, counts = np.sort(members, axis=0), np.count_nonzero(~np.isnan(members), axis=0)
        held = np.flatnonzero(counts > 2)
        low, high = (ranked[np.rint(share * (counts[held] - 1)).astype(np.int64), held] for share in BAND)
        if len(x) < len(self.times):  # The points alternate between each column's low and its high.
            return middles(self.times, len(x) // 2)[: len(held) // 2], low[::2], high[1::2]
        return x[held], low, high


def _around(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = max(0.04 * (high - low), 1e-9 * abs(high)) or 1.0
    return low - margin, high + margin
