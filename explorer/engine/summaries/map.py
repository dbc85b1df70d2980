"""The series as points on a plane, as far apart as their distances say."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis
from explorer.engine.validity.embedding import plane


class SeriesMap(NamedTuple):
    points: Floats
    """A row of x and y for each leaf."""
    title: str


_MAPS: WeakKeyDictionary[Analysis, SeriesMap] = WeakKeyDictionary()


def map_of(analysis: Analysis, progress: Progress) -> SeriesMap:
    """Worked out once, for every view and figure."""
    if analysis not in _MAPS:
        _MAPS[analysis] = _placed(analysis, progress)
    return _MAPS[analysis]


def _placed(analysis: Analysis, progress: Progress) -> SeriesMap:
    scaled = analysis.prepared.scaled
    plain = analysis.spec.metric == "euclidean" and not analysis.spec.neighbours
    if scaled and plain and scaled.series.block.shape[1:] == (2, 1):
        return SeriesMap(analysis.prepared.series_of(analysis.leaf_rows).block[:, :, 0], "The points")
    points, share = plane(analysis.leaf_distances, progress)
    return SeriesMap(points, f"Map of the distances, showing {share:.0%} of their variation")
