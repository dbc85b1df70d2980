"""The one recommended cut, which is made when none is asked for."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.progress import Progress
from explorer.engine.validity.silhouette import BANDS, NodeSums

STRONG = BANDS[0][0]
MOST_CLUSTERS = 20
NEAR_THE_BEST = 0.9


@dataclass(frozen=True)
class Recommendation:
    k: int
    reason: str
    """One sentence, which names k."""


def recommend(sums: NodeSums, *, through_neighbours: bool) -> Recommendation:
    """Distances `through_neighbours` give higher silhouettes, and are read differently."""
    tree = sums.tree
    if not tree.heights.any():
        return Recommendation(1, "1 cluster, as all the series are identical.")
    means = np.nan_to_num(sums.curve(Progress(1), max(tree.n // 2, 2)), nan=-1)
    if means.max() > STRONG:
        k = tree.attainable(int(means.argmax()))
        return Recommendation(k, f"{k} clusters, as each is tight and lies well apart from the others.")
    means = means[: min(MOST_CLUSTERS, math.ceil(math.sqrt(tree.n))) + 1]
    k = tree.attainable(max(int((means >= NEAR_THE_BEST * means.max()).argmax()), 2))
    return Recommendation(k, f"{k} clusters, as more would fit the series no better.")


def suggested_k(sums: NodeSums) -> int:
    return recommend(sums, through_neighbours=False).k
