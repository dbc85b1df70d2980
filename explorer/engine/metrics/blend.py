"""The blend: several unlike measures each rank a series' nearest neighbours, and one graph joins their lists."""

import hashlib
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.cache import Cache
from explorer.engine.core.params import WINDOW, Values, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.transforms import shorten, stretch
from explorer.engine.metrics.descriptions import (
    PATTERNS,
    interval_quantiles,
    kernel_responses,
    principal_components,
    principal_directions,
)
from explorer.engine.metrics.elastic import DTW, costs_to_candidates, slopes
from explorer.engine.metrics.metric import Metric, Request
from explorer.engine.metrics.neighbours import landmarks, listed_points, one_blas_thread, placed
from explorer.engine.metrics.profiles import distinct_rows, profiles

SHORTEST = 4
LONGEST = 4096
"""Series are brought to one length between these."""
LONGEST_WARPED = 256
"""For the elastic measures they are shortened further."""
RESOLUTION = 2.0**-16
"""Values are rounded to this share of a typical series' spread, so that their last bits decide nothing."""
MOVE_COST = 0.5
"""MSM's price for a split or merge, in such spreads."""
OUTLINED_FROM = 5000
OUTLINE_AXES = 24
"""Among so many series, those that are near point by point are sought along this many principal axes."""
ROWS_AT_ONCE = 500
SECONDS_A_VALUE = 4e-6


@dataclass(frozen=True, eq=False)
class _Survey:
    """All that does not depend on the window."""

    lists: list[Ints]
    candidates: Ints
    """Those that the elastic measures rank."""

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*self.lists, self.candidates))


@one_blas_thread()
def _coordinates(request: Request, cache: Cache) -> Floats:
    progress = request.progress
    block = _standardised(_one_length(request.series, progress.quiet()))
    firsts, copies = distinct_rows(block.reshape(len(block), -1))
    block = block[firsts]
    if len(block) == 1:
        return np.zeros((len(copies), 1))
    short = shorten(block, LONGEST_WARPED)
    key = _Survey, block.shape, hashlib.sha256(block.data).digest()
    survey = cache.get(key, lambda: _surveyed(block, short, progress), lambda found: found.nbytes)
    candidates = survey.candidates
    progress.stage("Warping near series")
    radius = _radius(request.values[WINDOW.key], request.series.longest, short.shape[1])
    series = Series.of(short)
    warped = np.sqrt(costs_to_candidates(series, candidates, radius, None, progress))
    sloped = costs_to_candidates(slopes(series), candidates, radius, None, progress)
    moved = costs_to_candidates(series, candidates, radius, MOVE_COST, progress)
    lists = [
        np.take_along_axis(candidates, np.argsort(costs, kind="stable"), axis=1)
        for costs in (warped, sloped, moved)
    ]
    progress.stage("Neighbours")
    return placed([*survey.lists, *lists], candidates, warped, copies, progress)


def _one_length(series: Series, progress: Progress) -> Floats:
    """An array (series, length, channels) at the median length, counted from the least value."""
    length = int(np.clip(np.median(series.lengths), SHORTEST, LONGEST))
    least = series.values.min(axis=0)

    def resampled(block: Floats) -> Floats:
        values = block.transpose(0, 2, 1) - least
        return shorten(values, length) if values.shape[1] >= length else stretch(values, length)

    return profiles(series, resampled, progress).reshape(len(series), length, series.channels)


def _standardised(block: Floats) -> Floats:
    """All series are moved and scaled alike, so that what the scaling left of their levels and sizes counts."""
    spreads = block.std(axis=1).max(axis=1)
    varied = spreads[spreads > RESOLUTION**2 * block.max()]
    typical = np.median(varied) if len(varied) else block.max() or 1.0
    centred = block - np.median(block.mean(axis=1), axis=0)
    return np.asarray(np.round(centred / typical / RESOLUTION) * RESOLUTION + 0.0)  # No −0.


def _surveyed(block: Floats, short: Floats, progress: Progress) -> _Survey:
    lists = _lists_by_description(block, progress)
    progress.stage("Comparing point by point")
    straight = listed_points(_outlines(short), progress)
    return _Survey(lists, _candidates([straight, *lists], progress.quiet()))


def _lists_by_description(block: Floats, progress: Progress) -> list[Ints]:
    progress.stage("Describing the series")
    counts, peaks = kernel_responses(block, len(PATTERNS), progress)
    progress.stage("Describing their changes")
    change_counts, _ = kernel_responses(np.diff(block, axis=1), len(PATTERNS) // 2, progress)
    tables = counts, peaks, change_counts, interval_quantiles(block, progress.quiet())
    progress.stage("Finding near series")
    return progress.map(lambda table: listed_points(principal_directions(table), progress.quiet(1)), tables)


def _outlines(block: Floats) -> Floats:
    rows = block.reshape(len(block), -1)
    if len(rows) < OUTLINED_FROM:
        return rows
    return principal_components((rows - rows.mean(axis=0)).astype(np.float32), OUTLINE_AXES)[1]


def _candidates(lists: list[Ints], progress: Progress) -> Ints:
    """For each series, the landmarks and then those that come first in any list, each once."""
    n, count = lists[0].shape
    fixed = landmarks(n)

    def chosen(rows: Ints) -> Ints:
        by_rank = np.stack([each[rows] for each in lists], axis=2).reshape(len(rows), -1)
        offered = np.hstack([rows[:, None], fixed[rows], by_rank])
        order = np.argsort(offered, kind="stable")
        repeated = np.zeros(offered.shape, bool)
        np.put_along_axis(repeated, order[:, 1:], np.diff(np.take_along_axis(offered, order, 1)) == 0, 1)
        return np.take_along_axis(offered, np.argsort(repeated, kind="stable")[:, 1 : count + 1], 1)

    return np.vstack(progress.map(chosen, np.array_split(np.arange(n), 1 + n // ROWS_AT_ONCE)))


def _radius(window: Window, longest: int, length: int) -> int:
    """The window's steps once series of up to `longest` values have been brought to `length`."""
    return window.radius(length) if window.percent else round(window.radius(longest) * length / longest)


def _pace(series: Series, values: Values) -> float:
    """Most of the work grows with the series, not with their pairs."""
    return (
        2 * SECONDS_A_VALUE * min(series.longest, LONGEST_WARPED * 2) * series.channels / len(series) + 1.5e-8
    )


BLEND = Metric(
    key="blend",
    label="Blend",
    summary="Groups the series that several unlike measures agree are near neighbours. A height says how "
    "weakly two clusters are linked through such neighbours, and has no units.",
    formula="Seven measures each rank every series' nearest neighbours: DTW, derivative DTW and move-split-merge "
    "within the window, three kinds of response to random convolution kernels, and quantiles of intervals. The "
    "ranks make one weighted graph, and the distance is Euclidean between the series' places in its spectral "
    "embedding. Groups that a clear gap in DTW separates are set further apart",
    notes="Series of unequal length are brought to their median length. All channels count. Copies are at 0. "
    "A distance depends on all the other series too.",
    params=(WINDOW,),
    coordinates=_coordinates,
    plain=DTW.key,
    pace=_pace,
    euclidean=True,
    elastic=True,
    separable=False,
    kinds=("series",),
)
