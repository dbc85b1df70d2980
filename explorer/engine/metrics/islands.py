"""Groups that lie clearly apart by plain distances, however few their members.

Ranks cannot show them: a lone outlier has nearest neighbours like any other series.
"""

from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.core.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

CLEAR_STEP = 1.5
"""A link this many times longer than the last is a gap, however the shorter links vary."""
LEAST_STEP = 1.15
"""The more even the shorter links are, as in noise, the smaller a step is a gap, down to this."""
UNEVENNESS_POWER = 1.5
"""Between the two, a gap needs this power of the ratio of the shorter links' quartiles."""
LEAST_LINKED = 0.4
"""The share of all links that must lie below a gap."""
MOST_ISLANDS = 100
NO_LENGTH = 1e-100
"""It stands for 0, which SciPy takes for no link."""


def island_axes(others: Ints, distances: Floats, copies: Ints) -> Floats:
    """An axis for each island, with a row for each of `copies`.

    An island of m among n objects lies at √(n / m) on its axis. Under Ward's linkage, joining any two islands
    then costs the same, and more than any merge of points on a unit sphere. So islands stay whole and apart.
    """
    from scipy.sparse import csgraph

    links = _shortest_links(others, distances)
    axes = [np.zeros((len(copies), 0))]
    for height in _gaps(np.sort(links.data)):
        count, islands = csgraph.connected_components(links - links.multiply(links > height), directed=False)
        members = islands[copies, None] == np.arange(count)
        axes.append(members * np.sqrt(len(copies) / members.sum(axis=0)))
    return np.hstack(axes)


def _shortest_links(others: Ints, distances: Floats) -> "csr_array":
    """The minimum spanning tree over the pairs that were measured."""
    from scipy.sparse import csgraph, csr_array

    n, count = others.shape
    pairs, places = np.unique(np.repeat(np.arange(n), count) * n + others.ravel(), return_index=True)
    lengths = np.maximum(distances.ravel()[places], NO_LENGTH)
    return csr_array(csgraph.minimum_spanning_tree(csr_array((lengths, divmod(pairs, n)), (n, n))))


def _gaps(heights: Floats) -> Floats:
    """Those of the ascending `heights` after which comes a gap."""
    first = max(int(np.ceil(LEAST_LINKED * len(heights))), len(heights) - MOST_ISLANDS + 1, 1)
    places = np.arange(first, len(heights))
    below = heights[places - 1]
    above = heights[places]
    unevenness = np.minimum(heights[3 * places // 4] / heights[places // 4], CLEAR_STEP)
    needed = np.clip(unevenness**UNEVENNESS_POWER, LEAST_STEP, CLEAR_STEP)
    return np.asarray(below[above > needed * below])
