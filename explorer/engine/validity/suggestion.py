"""The cut that is made when none is asked for."""

import math

import numpy as np

from explorer.engine.core.cache import memoised
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
from explorer.engine.validity.assessment import STRONG
from explorer.engine.validity.silhouette import NodeSums

MOST_CLUSTERS = 10
NEAR_THE_BEST = 0.75


@memoised
def suggested_k(sums: NodeSums) -> int:
    """The finest cut whose silhouette is near the best. The best alone is nearly always at k = 2."""
    tree = sums.tree
    if not tree.heights.any():  # All the series are identical.
        return 1
    means = np.nan_to_num(sums.curve(Progress(1), min(MOST_CLUSTERS, math.ceil(math.sqrt(tree.n)))), nan=-1)
    if means.max() <= 0:
        return tree.attainable(2)
    share = NEAR_THE_BEST if means.max() <= STRONG else 1 - TIE  # Strong structure speaks for itself.
    return tree.attainable(int(np.flatnonzero(means >= share * means.max())[-1]))
