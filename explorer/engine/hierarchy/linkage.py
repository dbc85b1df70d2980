"""What a linkage is, and the one way in to building a tree."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Floats, pair_count
from explorer.engine.core.distances import DistanceMatrix, Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method
from explorer.engine.core.tolerance import TIE
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy.agglomeration import Clusters, join_pairs, join_ties, too_large
from explorer.engine.hierarchy.clusters import SeriesMetric
from explorer.engine.hierarchy.explanation import Merge, Reason
from explorer.engine.hierarchy.pairs import PIECE
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics.driver import among_points

TIE_RULE = (
    "Ties never follow the order of the rows. The series are ranked by a fixed weighted sum of their values, "
    "objects of a distance matrix by their summed distances, and exact copies by name. Of equally close pairs, "
    "two single series join first, the lowest ranks first; then the pair whose newer cluster formed first. "
    "At distance 0 the newest cluster goes on growing, which keeps copies of a series together. "
    "Single linkage first joins each series to the lowest ranked of its nearest neighbours. DIANA splits the "
    "cluster with the lowest rank first, and moves the lowest rank first."
)


@dataclass(frozen=True)
class LinkageInput:
    distances: Distances
    values: Values
    progress: Progress
    series: Series | None = None
    measure: SeriesMetric | None = None


@dataclass(frozen=True, kw_only=True)
class Linkage(Method):
    explain: Callable[[Merge], Reason]
    """Why one merge or split came about, for playback."""
    clusters: Callable[[LinkageInput], Clusters] | None = None
    """The distance between clusters, from which a tree can be built. Divisive and graph linkages have none."""
    direct: Callable[[LinkageInput], Tree] | None = None
    """An algorithm of its own, which is used unless ties are merged at once."""
    from_points: Callable[[Floats, Progress], Tree] | None = None
    """Likewise, where the distances are between points. It needs no matrix."""
    divisive: bool = False
    needs_euclidean: bool = False
    needs_series: bool = False
    merges_ties: bool = True
    """Whether merging ties at once gives a tree that does not depend on the objects' ranks."""
    pace: float = 2e-8
    """Rough seconds for each pair of objects."""
    working_bytes: int = 16
    """The most memory that it takes for each pair of objects, beside the distances."""

    def estimate_seconds(self, n: int) -> float:
        return self.pace * n * (n - 1) / 2


def build_tree(
    distances: Distances,
    linkage: Linkage,
    values: Values,
    progress: Progress,
    *,
    merge_ties: bool = False,
    series: Series | None = None,
    measure: SeriesMetric | None = None,
) -> Tree:
    """The tree of `distances`. Ties follow `TIE_RULE`, each object's number being its rank."""
    n = distances.n
    if n < 2:
        raise InputError("A tree needs at least two series.")
    if merge_ties and not linkage.merges_ties:
        raise InputError(
            f"{linkage.label} linkage cannot merge ties at once, because its result depends on their order. "
            "Switch that option off, or choose another linkage."
        )
    from_points = None if merge_ties or distances.points is None else linkage.from_points
    if distances.points is not None and not from_points:
        distances = DistanceMatrix(among_points(distances.points, progress))
    if pair_count(n) > PIECE and not from_points:
        size = pair_count(n) * (Linkage.working_bytes if merge_ties else linkage.working_bytes)
        require_memory(size, f"A tree of {n:,} series", "Use fewer series, or close other programs.")
    progress.stage("Tree", linkage.estimate_seconds(n) * (4 if merge_ties and linkage.direct else 1))
    given = LinkageInput(distances, values, progress, series, measure)
    if from_points and distances.points is not None:
        tree = from_points(distances.points, progress)
    elif linkage.direct and not merge_ties:
        tree = linkage.direct(given)
    else:
        assert linkage.clusters
        tree = (join_ties if merge_ties else join_pairs)(linkage.clusters(given), n, progress)
    if not np.isfinite(tree.heights).all():
        raise too_large()
    heights = np.maximum(tree.heights, 0)
    peaks = np.maximum.accumulate(heights)
    return replace(tree, heights=np.where(heights < peaks * (1 - TIE), heights, peaks))  # Rounding is no dip.
