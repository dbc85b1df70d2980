"""How unusual each series is. It comes from plain distances, as neighbour graphs hide a lone series."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.params import NO_VALUES, Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset, class_codes
from explorer.engine.data.prepare.scalings import standardise
from explorer.engine.metrics import METRICS, Metric, between
from explorer.engine.model.linked import LinkedData
from explorer.engine.model.sampling import drawn_sample
from explorer.engine.model.spec import plain

NEIGHBOURS = 5
MOST_REFERENCES = 3000
"""Neighbours are sought among this many of the series."""
BLOCK = 4_000_000
"""Distances held at once."""
SHORTEST_RHYTHM = 16

RowMetric = Callable[[Ints, Ints], Floats]
"""The distances from some series to some others, by their rows."""


@dataclass(frozen=True, eq=False)
class Nearest:
    """For each compared series, its nearest others, the nearest first."""

    rows: Ints
    distances: Floats


@dataclass(frozen=True, eq=False)
class Unusual:
    scores: Floats
    """For each series: how much farther its neighbours are than usual, in standard deviations. NaN if left out."""
    misfits: Bools
    """Whether most of its neighbours have one known class, and it has another."""
    nearest: Nearest
    """By the plain metric."""


def find_unusual(linked: LinkedData, progress: Progress) -> Unusual:
    """A series is as unusual as it is by the plain metric or by its rhythm, whichever is more.

    Noise is far from everything, so by distance alone a strange but regular series would hide among noisy ones.
    """
    progress.stage("Looking for outliers")
    rows = linked.prepared.rows
    references = drawn_sample(linked.leaf_rows, MOST_REFERENCES)
    nearest = _nearest(rows, references, _plain_metric(linked, progress), progress)
    standings = [_standing(nearest)]
    if _has_rhythm(linked):
        rhythm = partial(_measured, linked, METRICS["acf"], NO_VALUES, progress)
        standings.append(_standing(_nearest(rows, references, rhythm, progress)))
    scores = np.full(len(linked.data), np.nan)
    scores[rows] = np.max(standings, axis=0)
    return Unusual(scores, _misfits(linked.data, rows, nearest), nearest)


def _has_rhythm(linked: LinkedData) -> bool:
    scaled = linked.prepared.scaled
    in_time = linked.data.kind == "series" and not linked.data.unordered
    return in_time and scaled is not None and scaled.series.lengths.min() >= SHORTEST_RHYTHM


def _plain_metric(linked: LinkedData, progress: Progress) -> RowMetric:
    spec = plain(linked.spec)
    if linked.data.distances is not None:
        return DistanceMatrix(linked.data.distances).block
    if spec == linked.spec and not linked.approximate:
        return lambda rows, columns: linked.leaf_distances.block(linked.leaves[rows], linked.leaves[columns])
    return partial(_measured, linked, METRICS[spec.metric], spec.metric_values, progress)


def _measured(
    linked: LinkedData, metric: Metric, given: Values, progress: Progress, rows: Ints, columns: Ints
) -> Floats:
    codes = linked.data.categories
    return between(
        linked.prepared.series_of(rows),
        linked.prepared.series_of(columns),
        metric,
        metric.values(given),
        progress.quiet(),
        categories=None if codes is None else (codes[rows], codes[columns]),
    )


def _nearest(rows: Ints, references: Ints, measure: RowMetric, progress: Progress) -> Nearest:
    count = min(NEIGHBOURS, max((len(references) - 1) // 3, 1))
    batches = np.array_split(rows, 1 + len(rows) * len(references) // BLOCK)
    places = []
    distances = []
    for batch in batches:
        block = np.where(batch[:, None] == references, np.inf, measure(batch, references))
        near = np.argpartition(block, range(count), axis=1)[:, :count]
        places.append(near.copy())
        distances.append(np.take_along_axis(block, near, axis=1))
        progress.update(len(places) / len(batches))
    return Nearest(references[np.vstack(places)], np.vstack(distances))


def _standing(nearest: Nearest) -> Floats:
    return np.asarray(standardise(nearest.distances.mean(axis=1)[None, :, None])[0, :, 0])


def _misfits(data: Dataset, rows: Ints, nearest: Nearest) -> Bools:
    misfits = np.zeros(len(data), bool)
    if data.classes:
        codes = class_codes(data.classes)[1]
        theirs = np.sort(codes[nearest.rows], axis=1)
        middle = theirs[:, theirs.shape[1] // 2]  # Any class that most of them have is the median.
        most = (theirs == middle[:, None]).mean(axis=1) > 0.5
        misfits[rows] = most & (middle > 0) & (codes[rows] > 0) & (middle != codes[rows])
    return misfits
