"""Placing new series in clusters that are already made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed
from explorer.engine.core.tolerance import first_least_by_column
from explorer.engine.data.dataset import Dataset, Series, rows_by_name
from explorer.engine.data.prepare import SCALINGS, Prepared, prepare
from explorer.engine.data.prepare.span import on_one_calendar
from explorer.engine.data.reshape import reshape
from explorer.engine.data.reshape.cells import series_of
from explorer.engine.data.reshape.periods import calendar_times
from explorer.engine.metrics import METRICS, between
from explorer.engine.model.linked import LinkedData
from explorer.engine.model.spec import plain
from explorer.engine.model.unusual import BLOCK, Unusual

SPREADS = 4
"""A cluster reaches this many standard deviations beyond its members' mean distance to their nearest."""
LEAST_SPREAD = 0.05
"""As a share of that mean. The fewer members there are to judge by, the more is added to it."""
CHOOSING = ("keep", "top", "only", "exclude")
"""The settings that chose among the old series. Every new one is placed."""


@dataclass(frozen=True, eq=False)
class Placement:
    """For each new series. One that could not be compared has no cluster and no distance."""

    names: list[str]
    nearest: Ints
    """The cluster of the old series that is nearest to it."""
    distances: Floats
    fits: Bools
    notes: tuple[Note, ...]

    @property
    def clusters(self) -> Ints:
        return np.where(self.fits, self.nearest, 0)

    def __str__(self) -> str:
        placed = int(np.count_nonzero(self.clusters))
        return f"{placed:,} of {len(self.names):,} new series placed; {len(self.names) - placed:,} fit no cluster."

    @property
    def columns(self) -> dict[str, list[str] | Ints | Floats]:
        return {"name": self.names, "cluster": self.clusters, "distance": self.distances}


def place(
    linked: LinkedData, labels: Ints, unusual: Unusual, source: Dataset, progress: Progress
) -> Placement:
    """`labels` are those of the old series, by row."""
    if linked.data.series is None or source.series is None:
        raise InputError("A table of distances holds no series, so none can be placed by it.")
    data = _like(linked.data, reshape(source, _reshaping(linked, source), progress))
    spec = linked.spec
    elastic = METRICS[spec.metric].elastic and not linked.linkage.needs_series
    scaling = SCALINGS[spec.scaling]
    prepared = prepare(
        data, _preparation(linked, data), scaling, progress, elastic=elastic, like=linked.prepared
    )
    progress.stage("Placing the new series")
    old_rows, found = _nearest_old(linked, data, prepared, progress)
    nearest = np.zeros(len(data), np.int64)
    distances = np.full(len(data), np.nan)
    nearest[prepared.rows] = labels[old_rows]
    distances[prepared.rows] = found
    reaches = _reaches(labels[linked.prepared.rows], unusual.nearest.distances[:, 0])
    notes = *(note for record in data.history for note in record.notes), *prepared.notes
    return Placement(list(data.names), nearest, distances, distances <= reaches[nearest], notes)


def _reshaping(linked: LinkedData, source: Dataset) -> Values:
    """New data with no dates is taken to be days, profiles or the like already."""
    dropped = set(CHOOSING)
    if "group_by" not in linked.spec.reshaping:
        dropped.add("label_table")
    if calendar_times(source) is None:
        dropped |= {"resample", "profile", *(["split"] if linked.data.pieces else [])}
    return Values({key: value for key, value in linked.spec.reshaping.items() if key not in dropped})


def _preparation(linked: LinkedData, data: Dataset) -> Values:
    """On a calendar, the dates that were compared before are used again if the new data has them."""
    given = {key: value for key, value in linked.spec.preparation.items() if key not in CHOOSING}
    if linked.data.kind == "series" and on_one_calendar(linked.data):
        raw = linked.prepared.raw
        ends = [raw.axis.labels[0], raw.axis.labels[-1]] if raw and raw.axis else []
        covered = ends and data.axis and all(end in data.axis.labels for end in ends)
        given |= dict(zip(("start", "end"), ends if covered else ("", ""), strict=True))
    return Values(given if given.get("span") == "stretch" else given | {"span": "own"})


def _like(old: Dataset, new: Dataset) -> Dataset:
    """The new data, with the old one's channels or columns in their order."""
    series = series_of(new)
    channels = _places(old.channels, new.channels, "channels")
    series = Series(np.ascontiguousarray(series.values[:, channels]), series.offsets)
    if old.kind == "series" or old.axis is None:
        return replace(new, series=series, channels=old.channels, kind=old.kind)
    if not series.even:
        raise InputError("The clusters are of a table, so each new row needs the same columns.")
    headings = new.axis.labels if new.axis else [""] * series.longest
    block = series.block[:, _places(old.axis.labels, headings, "columns")]
    return replace(new, series=Series.of(block), channels=old.channels, kind=old.kind, axis=old.axis)


def _places(wanted: Sequence[str], names: Sequence[str], what: str) -> Ints:
    """By name, or in order if no name is the same."""
    places = rows_by_name(list(wanted), names)
    if (places < 0).all() and len(wanted) == len(names):
        return np.arange(len(names))
    if (places < 0).any():
        lacking = [wanted[place] for place in np.flatnonzero(places < 0).tolist()]
        raise InputError(f"The new data lacks these {what}: {listed(lacking)}.")
    return places


def _nearest_old(
    linked: LinkedData, data: Dataset, prepared: Prepared, progress: Progress
) -> tuple[Ints, Floats]:
    """A metric that takes statistics from all the series meets the new ones singly, so the old ones set its scale."""
    spec = plain(linked.spec)
    metric = METRICS[spec.metric]
    old = linked.prepared.series_of(linked.leaf_rows)
    codes = _categories(linked.data, data)
    count = len(prepared.rows)
    batches = np.array_split(
        prepared.rows, min(1 + count * len(old) // BLOCK, count) if metric.separable else count
    )
    leaves = []
    distances = []
    for batch in batches:
        categories = None if codes is None else (codes[linked.leaf_rows], codes[len(linked.data) + batch])
        new = prepared.series_of(batch)
        block = between(old, new, metric, spec.metric_values, progress.quiet(), categories=categories)
        leaves.append(first_least_by_column(block))
        distances.append(block.min(axis=0))
        progress.update(len(leaves) / len(batches))
    return linked.leaf_rows[np.concatenate(leaves)], np.concatenate(distances)


def _categories(old: Dataset, new: Dataset) -> Ints | None:
    """For the old rows and then the new, in one coding."""
    if old.categories is None:
        return None
    blank = [""] * len(new)
    labels = {
        heading: [*cells, *new.annotations.get(heading, blank)] for heading, cells in old.annotations.items()
    }
    return replace(old, names=[*old.names, *new.names], annotations=labels).categories


def _reaches(labels: Ints, distances: Floats) -> Floats:
    """By label: how far from its nearest member a series may lie. A lone series has the usual reach."""
    reaches = np.zeros(labels.max() + 1)
    for label in range(1, len(reaches)):
        own = distances[labels == label]
        reaches[label] = _reach(
            own if len(own) > 1 and own.any() else distances[distances <= np.median(distances)]
        )
    return reaches


def _reach(distances: Floats) -> float:
    mean = distances.mean()
    spread = max(distances.std(), (LEAST_SPREAD + 1 / len(distances)) * mean)
    return float(max(mean + SPREADS * spread, distances.max()))
