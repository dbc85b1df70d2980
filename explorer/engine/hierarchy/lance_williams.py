"""Linkages whose new distances follow from the old ones by a formula.

Each distance between two clusters is kept once and never changed. Between two leaves it stays in the
condensed input; otherwise it is in the row of the newer cluster. So the input is not copied, and only
clusters of several leaves need a row. Each node has a lower bound on the distances that it holds, and
looks for its nearest partner again only when its bound is the least of all and the old partner is gone.
"""

from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, row_starts, side_of
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.agglomeration import too_large
from explorer.engine.hierarchy.pairs import PIECE, pieces
from explorer.engine.hierarchy.tree import Tree

LEAST, GREATEST, MEAN, CENTROID, WARD, SUM_OF_SQUARES, VARIANCE, VARIANCE_RISE = range(8)
"""The rules of `update`."""

NODE, START, COLUMN, SIZE, OWN = range(5)
"""The table of live nodes ascends by NODE, so the leaves come first. A node's row begins at START, in the
distances for a leaf and else in `rows`. COLUMN is where it stands in the rows of others."""

unsigned = cast(type[int], np.uint64)  # Such an index spares numba the test for counting from the end.
lean = partial(kernel, _nrt=False, no_rewrites=True)  # Quicker to compile, and unable to allocate.


@dataclass(frozen=True)
class Formula:
    rule: int
    power: float = 1
    """The rule works on this power of the distances; 0 stands for their logarithm."""
    unit: float | None = None
    """A height is this multiple of the rule's result. Without it, the power is undone."""
    by_size: bool = True
    """Whether a cluster weighs as much as its members, or as one."""
    beta: float = 0.0

    def raised(self, distances: Floats) -> Floats:
        """What the rule works on. It ascends with the distances."""
        with np.errstate(divide="ignore", over="ignore"):
            return distances**self.power * np.sign(self.power) if self.power else np.log(distances)

    def heights(self, results: Floats) -> Floats:
        if self.unit is not None:
            return results * self.unit
        if self.power == 0:
            return np.exp(results)
        with np.errstate(divide="ignore"):
            return np.maximum(results if self.power > 0 else -results, 0) ** (1 / self.power)


@lean()
def update(
    rule: int,
    beta: float,
    from_a: Floats,
    from_b: Floats,
    sizes: Floats,
    own: Floats,
    at_a: int,
    at_b: int,
    count: int,
) -> None:
    """Turn `from_a`, the distances from cluster A, into those from A ∪ B.

    `own` is the distance at which each cluster formed.
    """
    a, b, ab = sizes[at_a], sizes[at_b], from_a[at_b]
    if rule <= GREATEST:
        for i in range(count):
            from_a[i] = from_a[i] if (from_a[i] > from_b[i]) == (rule == GREATEST) else from_b[i]
    elif rule <= CENTROID:
        shift = -ab * a * b / ((a + b) * (a + b)) if rule == CENTROID else beta * ab if beta else 0.0
        for i in range(count):
            from_a[i] = (a * from_a[i] + b * from_b[i]) / (a + b) * (1 - beta) + shift
    elif rule == WARD:
        for i in range(count):
            x = sizes[i]
            from_a[i] = ((a + x) * from_a[i] + (b + x) * from_b[i] - x * ab) / (a + b + x)
    else:
        own_a, own_b = own[at_a], own[at_b]
        for i in range(count):
            x = sizes[i]
            ax, bx, whole = a + x, b + x, a + b + x
            if rule == SUM_OF_SQUARES:
                rest = (a + b) * ab - a * own_a - b * own_b - x * own[i]
            else:
                ax, bx, whole, rest = ax * ax, bx * bx, whole * whole, -x * (a + b) * ab
                if rule == VARIANCE:
                    rest = (a + b) * (a + b) * ab - a * a * own_a - b * b * own_b - x * x * own[i]
            from_a[i] = (ax * from_a[i] + bx * from_b[i] + rest) / whole


@lean(no_cpython_wrapper=True)
def _gather(
    distances: Floats, rows: Floats, table: Ints, at: int, leaves: int, count: int, squared: bool, out: Floats
) -> None:
    """The distances from the live node at place `at` to all the others."""
    node, start, column = table[NODE, at], table[START, at], table[COLUMN, at]
    if at < leaves:
        for i in range(unsigned(at)):
            value = distances[unsigned(table[START, i] + node)]
            out[i] = value * value if squared else value
        for i in range(unsigned(at + 1), unsigned(leaves)):
            value = distances[unsigned(start + table[NODE, i])]
            out[i] = value * value if squared else value
    else:
        for i in range(unsigned(at)):
            out[i] = rows[unsigned(start + table[COLUMN, i])]
    for i in range(unsigned(leaves if at < leaves else at + 1), unsigned(count)):
        out[i] = rows[unsigned(table[START, i] + column)]


@lean(no_cpython_wrapper=True)
def _set_bound(bounds: Floats, winners: Ints, node: int, bound: float) -> None:
    bounds[node] = bound
    match = (node + len(bounds)) >> 1
    while match:
        left, right = winners[2 * match], winners[2 * match + 1]
        winners[match] = right if bounds[right] < bounds[left] else left
        match >>= 1


@lean(no_cpython_wrapper=True)
def _place(table: Ints, count: int, node: int) -> int:
    """Where `node` stands among the `count` live nodes, if it is there."""
    low = 0
    while count > 1:
        half = count >> 1
        low += half if table[NODE, low + half] <= node else 0
        count -= half
    return low


@lean()
def _advance(
    distances: Floats,
    rows: Floats,
    table: Ints,
    sizes: Floats,
    own: Floats,
    from_a: Floats,
    from_b: Floats,
    spare: Ints,
    partners: Ints,
    bounds: Floats,
    winners: Ints,
    children: Ints,
    results: Floats,
    rule: int,
    beta: float,
    squared: bool,
    by_size: bool,
    step: int,
    leaves: int,
) -> tuple[int, int]:
    """Go on for a while from `step` merges and `leaves` unmerged leaves, and return those two anew."""
    n, budget = len(results) + 1, PIECE
    while budget > 0 and bounds[winners[1]] < np.inf:
        a, count = winners[1], n - step
        b, best, nearest = partners[a], np.inf, unsigned(0)
        at_a, at_b = _place(table, count, a), _place(table, count, b)
        start = table[START, at_a]
        budget -= count
        if table[NODE, at_b] != b:  # Its partner is gone.
            source, first, last = (distances, at_a + 1, leaves) if a < n else (rows, 0, at_a)
            for i in range(unsigned(first), unsigned(last)):
                value = source[unsigned(start + table[COLUMN, i])]
                if value < best:
                    best, nearest = value, i
            partners[a] = table[NODE, nearest]
            _set_bound(bounds, winners, a, best * best if squared and a < n else best)
            continue

        _gather(distances, rows, table, at_a, leaves, count, squared, from_a)
        _gather(distances, rows, table, at_b, leaves, count, squared, from_b)
        update(rule, beta, from_a, from_b, sizes, own, at_a, at_b, count)
        from_a[at_a] = from_a[at_b] = np.inf
        if a < n:  # Otherwise the new cluster takes over the row of a.
            start = spare[count - leaves]
        if b >= n:
            spare[count - leaves - 1] = table[START, at_b]
        for i in range(unsigned(count)):
            value = rows[unsigned(start + table[COLUMN, i])] = from_a[i]
            if value < best:
                best, nearest = value, i

        children[step, 0], children[step, 1], results[step] = a, b, bounds[a]
        partners[n + step] = table[NODE, nearest]
        low, high = (at_a, at_b) if at_a < at_b else (at_b, at_a)
        table[NODE, count], table[START, count], table[COLUMN, count] = n + step, start, table[COLUMN, low]
        sizes[count], own[count] = sizes[at_a] + sizes[at_b] if by_size else 1.0, bounds[a]
        for k in range(len(table)):  # Close the two gaps.
            for i in range(unsigned(low), unsigned(high - 1)):
                table[k, i] = table[k, i + unsigned(1)]
            for i in range(unsigned(high - 1), unsigned(count - 1)):
                table[k, i] = table[k, i + unsigned(2)]
        _set_bound(bounds, winners, a, np.inf)
        _set_bound(bounds, winners, b, np.inf)
        _set_bound(bounds, winners, n + step, best)
        step, leaves = step + 1, leaves - (a < n) - (b < n)
    return step, leaves


def _merges(distances: Floats, formula: Formula, progress: Progress) -> tuple[Ints, Floats]:
    n = side_of(distances)
    stride = n | 15  # Odd, so that a column's entries do not compete for one place in the cache.
    rows = np.empty(n // 2 * stride)
    spare = np.arange(n) * stride  # The starts of free rows, from the number of rows in use onwards.
    table = np.zeros((5, n + 1), np.int64)
    sizes, own = table[SIZE].view(np.float64), table[OWN].view(np.float64)
    table[NODE, :n], table[START, :n], table[COLUMN, :n], sizes[:n] = (
        np.arange(n),
        row_starts(n),
        np.arange(n),
        1,
    )

    depth = (2 * n - 1).bit_length()
    bounds = np.where(np.arange(1 << depth) < n, -np.inf, np.inf)
    partners = np.full(2 * n, -1)  # The node that was nearest when the bound was set.
    # A tournament over the bounds: winners[1] is the first node with the least.
    winners = np.concatenate([[0], *(np.arange(0, 1 << depth, 1 << k) for k in range(depth, -1, -1))])

    children, results = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    clusters = distances, rows, table, sizes, own, np.zeros(n), np.zeros(n), spare
    settings = formula.rule, float(formula.beta), formula.power == 2, formula.by_size
    step, leaves = 0, n
    while step < n - 1:
        if bounds[winners[1]] == np.inf:
            raise too_large()
        step, leaves = _advance(
            *clusters, partners, bounds, winners, children, results, *settings, step, leaves
        )
        progress.update(1 - (1 - step / (n - 1)) ** 2)
    return children, results


def formula_tree(distances: Floats, formula: Formula, progress: Progress) -> Tree:
    if formula.power not in (1, 2):
        plain, distances = distances, np.empty(len(distances))
        for piece in pieces(len(plain), 4, progress):
            distances[piece] = formula.raised(plain[piece])
    children, results = _merges(distances, formula, progress)
    return Tree(np.sort(children), formula.heights(results))
