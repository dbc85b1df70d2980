"""The silhouette plot: each cluster's silhouettes, best first."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.model.analysis import Partition


@dataclass(frozen=True, eq=False)
class SilhouetteBars:
    """One bar for each scored series, one unit wide, with room between clusters."""

    rows: Ints
    labels: Ints
    widths: Floats
    lefts: Floats
    length: float
    edges: Floats
    """Rows of left and right, for each cluster."""

    @classmethod
    def of(cls, cut: Partition) -> "SilhouetteBars":
        scores = cut.scores
        leaves = np.flatnonzero(scores.labels)
        leaves = leaves[np.argsort(4 * scores.labels[leaves] - scores.silhouettes[leaves])]
        labels = scores.labels[leaves]
        sizes = np.bincount(scores.labels)[1:]
        gap = len(leaves) * min(0.012, 0.15 / cut.k)
        firsts = np.cumsum(sizes) - sizes + gap * np.arange(cut.k)
        lefts = np.arange(len(leaves)) + gap * (labels - 1)
        edges = np.column_stack([firsts, firsts + sizes])
        return cls(
            cut.analysis.leaf_rows[leaves], labels, scores.silhouettes[leaves], lefts, lefts[-1] + 1, edges
        )

    def thinned(self, pixels: float) -> Ints:
        """About one bar for each pixel, and the worst of each cluster."""
        columns = (self.lefts * pixels / self.length).astype(np.int64)
        return np.flatnonzero((np.diff(columns, prepend=-1) > 0) | (np.diff(self.labels, append=0) != 0))

    def bar_at(self, x: float) -> int:
        return max(0, int(np.searchsorted(self.lefts, x)) - 1)
