"""The picture of one cluster: its members, their spread and its typical curve."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.cache import Cache
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.insight.typical import distinctive_features, typical_curve, warped
from explorer.engine.metrics.features import feature_table
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.shown import curves_at
from explorer.engine.model.view import Display
from explorer.engine.summaries.columns import cropped, extremes, middles, part_within, times_of, traces
from explorer.engine.summaries.ticks import calendar_marks

FEW = 25
"""Up to this many members are drawn as lines, and more as a density image."""
FEW_NAMED = 12
FEW_LETTERS = 160
"""More members are named only if their names, such as years, have fewer letters than this in all."""
MOST_DRAWN = 600
"""The picture of a larger cluster is made from this many members, evenly spread through it."""
IMAGE_ROWS = 96
IMAGE_COLUMNS = 224
FIRST_CUTS = 12
CACHE_BYTES = 64_000_000
RARE = 0.005
BAND = 0.1, 0.9


@dataclass(frozen=True, eq=False)
class ClusterSummary:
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
    names: Sequence[str]
    """The medoid's, and then the other members' if they are few."""
    token: object = field(default_factory=object)
    """Stands for the summary in a key, without keeping it alive."""

    def nearest(self, x: float, y: float) -> tuple[int, float]:
        """The member that passes nearest to a point, and how far from it."""
        at = np.interp(x, self.x, np.arange(len(self.x)))
        before = self.members[:, int(at)]
        after = self.members[:, int(np.ceil(at))]
        gaps = np.nan_to_num(np.abs(before + (after - before) * (at % 1) - y), nan=np.inf)
        return int(self.rows[gaps.argmin()]), float(gaps.min())


@kernel()
def _add_spans(lows: Floats, highs: Floats, bottom: float, top: float, steps: Floats) -> None:
    """Each series adds one unit of shade to each column, spread over the rows that it crosses there."""
    scale = (steps.shape[1] - 1.001) / (top - bottom)
    for s in range(lows.shape[0]):
        for column in range(lows.shape[1]):
            low = lows[s, column]
            high = highs[s, column]
            if low <= top and high >= bottom:  # Neither holds for NaN.
                first = int((top - (high if high < top else top)) * scale)
                end = int((top - (low if low > bottom else bottom)) * scale) + 1
                steps[column, first] += 1 / (end - first)
                steps[column, end] -= 1 / (end - first)


def _density(series: Series, channel: int, times: Floats, low: float, high: float) -> NDArray[np.uint8]:
    steps = np.zeros((IMAGE_COLUMNS, IMAGE_ROWS + 1))
    _add_spans(*extremes(series, channel, times, IMAGE_COLUMNS), low, high, steps)
    shade = np.maximum(steps.cumsum(axis=1)[:, :-1].T, 0)
    peaks = shade.max(axis=0)
    full = np.median(peaks[peaks > 1e-6]) if peaks.max() > 1e-6 else 1.0
    return np.asarray(255 * np.minimum(shade / full, 1) ** 0.6, np.uint8)


class ClusterSummaries:
    """Summaries of an analysis' clusters in one style, each kept once it is made."""

    def __init__(self, analysis: Analysis, display: Display) -> None:
        curves = curves_at(analysis.prepared, display.stage_of(analysis.spec))
        assert curves is not None
        self.analysis = analysis
        self.curves = curves
        self.typical = display.typical
        self.warp = display.warp
        self.shared_axes = display.shared_axes
        self.times = times_of(curves)
        self.span = float(self.times[0]), float(self.times[-1])
        self._ranges: dict[int, tuple[float, float]] = {}
        self._cache = Cache(CACHE_BYTES)
        self._part: slice | None = None

    def within(self, span: tuple[float, float]) -> "ClusterSummaries":
        """The same, in all the detail of one span of the times."""
        detail = copy(self)
        detail._part = part_within(self.times, span)
        detail.times = self.times[detail._part]
        detail.span = float(detail.times[0]), float(detail.times[-1])
        detail._cache = Cache(CACHE_BYTES)
        return detail

    def _cropped(self, series: Series) -> Series:
        return cropped(series, self._part) if self._part else series

    def _trace(self, values: Floats, channel: int) -> tuple[Floats, Floats]:
        x, y = traces(self._cropped(Series.of([values])), channel, self.times)
        return x, y[0]

    def peek(self, cut: Partition, label: int, channel: int) -> ClusterSummary | None:
        found: ClusterSummary | None = self._cache.peek((cut.keys[label], channel))
        return found

    def get(self, cut: Partition, label: int, channel: int, progress: Progress) -> ClusterSummary:
        return self._cache.get(
            (cut.keys[label], channel),
            lambda: self._paint(cut, label, channel, progress),
            lambda summary: summary.members.nbytes + IMAGE_ROWS * IMAGE_COLUMNS,
        )

    def prepare_first_cuts(self, channel: int, progress: Progress) -> None:
        """Make the summaries that a first drag will ask for, if they are quick to make."""
        if self.typical == "medoid" and not self.warp:
            for k in range(1, min(self.analysis.tree.n, FIRST_CUTS) + 1):
                cut = self.analysis.partition(ByCount(k), progress)
                for label in range(1, cut.k + 1):
                    progress.check()
                    self.get(cut, label, channel, progress)

    def member(self, summary: ClusterSummary, row: int, channel: int) -> tuple[Floats, Floats]:
        """Points to draw for one member, whether or not the summary has it."""
        if len(found := np.flatnonzero(summary.rows == row)):
            return summary.x, summary.members[found[0]]
        return self._trace(
            self.curves.series[int(self.analysis.prepared.places(np.array([row]))[0])], channel
        )

    def _paint(self, cut: Partition, label: int, channel: int, progress: Progress) -> ClusterSummary:
        rows = cut.members(label)
        rows = rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_DRAWN)).astype(np.int64)]
        series = self.curves.series.take(self.analysis.prepared.places(rows))
        typical = typical_curve(cut, label, self.curves, self.typical, progress)
        if self.warp:
            series = warped(self.analysis, series, typical, progress)
        _ = self.curves.axis and calendar_marks(self.curves.axis)  # Found here, on the worker, for the ticks.
        low, high = self._range(series, typical, channel)
        series = self._cropped(series)
        x, members = traces(series, channel, self.times)
        density = _density(series, channel, self.times, low, high) if len(rows) > FEW else None
        caption = distinctive_features(
            self._features, self.analysis.prepared.places(cut.members(label)), channel
        )
        if self.shared_axes and (low, high) != self._ranges[channel]:
            caption = ", ".join(filter(None, ["on its own axis", caption]))
        band = self._band(x, members[:: len(members) // 300 + 1])
        return ClusterSummary(
            rows=rows,
            x=x,
            members=members,
            density=density,
            band=band,
            typical=self._trace(typical, channel),
            y_range=(low, high),
            caption=caption,
            names=_names(cut, label),
        )

    @cached_property
    def _features(self) -> Floats | None:
        scaled = self.analysis.prepared.scaled
        return feature_table(scaled.series) if scaled and self.analysis.spec.metric == "features" else None

    def _range(self, series: Series, typical: Floats, channel: int) -> tuple[float, float]:
        """The shared range, unless the typical curve would leave it."""
        if channel not in self._ranges:
            self._ranges[channel] = _around(self.curves.series, channel)
        low, high = self._ranges[channel]
        if self.shared_axes and low <= typical[:, channel].min() and typical[:, channel].max() <= high:
            return low, high
        return _around(series, channel, typical[:, channel])

    def _band(self, x: Floats, members: Floats) -> tuple[Floats, Floats, Floats]:
        ranked = np.sort(members, axis=0)
        counts = np.count_nonzero(~np.isnan(members), axis=0)
        held = np.flatnonzero(counts > 2)
        low, high = (ranked[np.rint(share * (counts[held] - 1)).astype(np.int64), held] for share in BAND)
        if len(x) < len(self.times):  # The points alternate between each column's low and its high.
            return middles(self.times, len(x) // 2)[: len(held) // 2], low[::2], high[1::2]
        return x[held], low, high


def _names(cut: Partition, label: int) -> list[str]:
    medoid = cut.medoid(label)
    rows = cut.members(label)[:FEW_LETTERS].tolist()
    names = [cut.analysis.data.names[row] for row in (medoid, *(row for row in rows if row != medoid))]
    few = len(names) <= FEW_NAMED or sum(map(len, names)) < FEW_LETTERS
    return names if few else names[:1]


def _around(series: Series, channel: int, kept: Floats | None = None) -> tuple[float, float]:
    """A range for the series and all of `kept`. Among many, it lets go of rare extremes that flatten the rest."""
    values = series.values[:, channel]
    low = float(values.min())
    high = float(values.max())
    if len(series) > 100:
        usual = np.quantile(values[:: len(values) // 200_000 * 2 + 1], [RARE, 1 - RARE])
        reach = 0.25 * (usual[1] - usual[0])
        low, high = (max(low, usual[0] - reach), min(high, usual[1] + reach)) if reach else (low, high)
    if kept is not None:
        low = min(low, kept.min())
        high = max(high, kept.max())
    margin = max(0.04 * (high - low), 1e-9 * abs(high)) or 1.0
    return float(low - margin), float(high + margin)
