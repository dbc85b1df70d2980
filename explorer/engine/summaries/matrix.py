"""The distance matrix in leaf order, as an image."""

import numpy as np
from numpy.typing import NDArray

from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.strips import leaves_on_pixels

MOST_CELLS = 600


def matrix_image(analysis: Analysis) -> tuple[NDArray[np.uint8], float]:
    """Shades from 0 for distance 0 to 255, and the distance that 255 stands for."""
    n = analysis.tree.n
    leaves = analysis.tree.order[leaves_on_pixels(0, n, min(n, MOST_CELLS), n)]
    block = analysis.leaf_distances.block(leaves, leaves)
    far = float(np.quantile(block, 0.99)) or 1.0
    return (255 * np.minimum(block / far, 1)).astype(np.uint8), far


def nearest_point(
    x: NDArray[np.float64], y: NDArray[np.float64], at_x: float, at_y: float, reach: float
) -> int | None:
    gaps = np.hypot(x - at_x, y - at_y)
    return int(gaps.argmin()) if gaps.min() <= reach else None


def hull(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The corners of the points' convex outline, with the first again at the end."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = points[ConvexHull(points).vertices]
    except QhullError:  # They are too few, or all on one line.
        corners = np.unique(points, axis=0)[[0, -1]]
    return np.vstack([corners, corners[:1]])
