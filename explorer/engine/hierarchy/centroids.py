"""Centroid and median linkage of points, with no matrix. Merges come in the order that `join_pairs` gives."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.agglomeration import too_large
from explorer.engine.hierarchy.tree import Tree

NODE, SIZE, BOUND, PARTNER, FIRST_AXIS = range(5)
"""The rows of a table with a column for each live node, ascending by NODE. BOUND is at most the squared
distance to the nearest node that it answers for, and is exact while its PARTNER lives."""
WORK = 50_000_000
"""Entries of the table that are read between two looks at Cancel."""


def centre_tree(points: Floats, progress: Progress, *, by_size: bool) -> Tree:
    """Centroid linkage, or median linkage if the two sides of a merge count alike."""
    n, axes = points.shape
    table = np.zeros((FIRST_AXIS + axes, n + 1))
    table[NODE] = np.arange(n + 1)
    table[SIZE] = 1
    table[PARTNER] = -1
    table[FIRST_AXIS:, :n] = (points - points[0]).T
    children = np.empty((n - 1, 2), np.int64)
    squares = np.empty(n - 1)
    step = 0
    while step < n - 1:
        if table[BOUND, : n - step].min() == np.inf:
            raise too_large()
        step = _advance(table, children, squares, step, by_size)
        progress.update(1 - (1 - step / (n - 1)) ** 2)
    return Tree(np.sort(children), np.sqrt(squares))


@kernel()
def _advance(table: Floats, children: Ints, squares: Floats, step: int, by_size: bool) -> int:
    """Go on for a while from `step` merges, and return how many there are then."""
    n = len(squares) + 1
    room = np.empty(n)
    for _ in range(1 + WORK // table.size):
        count = n - step
        if count == 1:
            break
        nodes = table[NODE, :count]
        growing = step > 0 and table[BOUND, count - 1] == 0  # This keeps copies together.
        a = count - 1 if growing else _first_least(table[BOUND, :count])
        b = np.searchsorted(nodes[:-1], table[PARTNER, a])
        if nodes[b] == table[PARTNER, a] and table[BOUND, a] < np.inf:
            children[step, 0] = nodes[a]
            children[step, 1] = nodes[b]
            squares[step] = table[BOUND, a]
            _join(table, a, b, count, n + step, by_size)
            step += 1
            _scan(table, count - 2, 0, count - 2, room)
        elif nodes[a] < n:
            _scan(table, a, a + 1, int(np.searchsorted(nodes, float(n))), room)
        else:
            _scan(table, a, 0, a, room)
    return step


@kernel(_nrt=False)
def _first_least(values: Floats) -> int:
    """`first_least`, in loops that take several values at a time."""
    bits = values.view(np.int64)  # Those of numbers that are not negative ascend with them.
    least = bits[0]
    for at in range(len(bits)):
        least = min(least, bits[at])
    limit = np.int64(least).view(np.float64) * (1 + TIE)
    first = len(values)
    for at in range(len(values)):
        first = min(first, at if values[at] <= limit else len(values))
    return first


@kernel(fastmath={"contract"}, _nrt=False)
def _scan(table: Floats, a: int, first: int, last: int, room: Floats) -> None:
    """Give the node in column `a` its partner among the columns from `first` to `last`."""
    table[BOUND, a] = np.inf
    if first == last:
        return
    squares = room[: last - first]
    squares[:] = 0
    for axis in range(FIRST_AXIS, len(table)):
        own = table[axis, a]
        theirs = table[axis, first:last]
        for at in range(len(squares)):
            squares[at] += (theirs[at] - own) ** 2
    nearest = _first_least(squares)
    table[BOUND, a] = squares[nearest]
    table[PARTNER, a] = table[NODE, first + nearest]


@kernel(_nrt=False)
def _join(table: Floats, a: int, b: int, count: int, node: int, by_size: bool) -> None:
    """Put `node` after the `count` live columns, and close the gaps that its two sides leave."""
    table[NODE, count] = node
    table[SIZE, count] = table[SIZE, a] + table[SIZE, b]
    share = table[SIZE, b] / table[SIZE, count] if by_size else 0.5
    for axis in range(FIRST_AXIS, len(table)):
        table[axis, count] = table[axis, a] + (table[axis, b] - table[axis, a]) * share
    for row in table:
        for at in range(np.uint64(min(a, b)), np.uint64(max(a, b) - 1)):
            row[at] = row[at + np.uint64(1)]
        for at in range(np.uint64(max(a, b) - 1), np.uint64(count - 1)):
            row[at] = row[at + np.uint64(2)]
