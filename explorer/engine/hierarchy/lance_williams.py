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
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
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
    a = sizes[at_a]
    b = sizes[at_b]
    ab = from_a[at_b]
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
        own_a = own[at_a]
        own_b = own[at_b]
        for i in range(count):
            x = sizes[i]
            ax = a + x
            bx = b + x
            whole = a + b + x
            if rule == SUM_OF_SQUARES:
                rest = (a + b) * ab - a * own_a - b * own_b - x * own[i]
            else:
                ax = ax * ax
                bx = bx * bx
                whole = whole * whole
                rest = -x * (a + b) * ab
                if rule == VARIANCE:
                    rest = (a + b) * (a + b) * ab - a * a * own_a - b * b * own_b - x * x * own[i]
            from_a[i] = (ax * from_a[i] + bx * from_b[i] + rest) / whole


@lean(no_cpython_wrapper=True)
def _gather(
    distances: Floats, rows: Floats, table: Ints, at: int, leaves: int, count: int, squared: bool, out: Floats
) -> None:
    """The distances from the live node at place `at` to all the others."""
    node = table[NODE, at]
    start = table[START, at]
    column = table[COLUMN, at]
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
def _below(value: float) -> float:
    """What a later value must be under to beat `value`, rather than tie with it."""
    return value * (1 - TIE if value > 0 else 1 + TIE)


@lean(no_cpython_wrapper=True)
def _nearest(source: Floats, start: int, table: Ints, first: int, last: int) -> tuple[int, float]:
    """Among the live nodes from place `first` to `last`: the first that is as near as any, and its distance."""
    best = best_before = np.inf
    nearest = unsigned(0)
    for i in range(unsigned(first), unsigned(last)):
        value = source[unsigned(start + table[COLUMN, i])]
        if value < best:
            best_before = best
            best = value
            nearest = i
    if best >= _below(best_before):  # Rare, so it is kept out of the loop above.
        for i in range(unsigned(first), nearest):
            if best >= _below(source[unsigned(start + table[COLUMN, i])]):
                return i, best
    return nearest, best


@lean(no_cpython_wrapper=True)
def _set_bound(bounds: Floats, winners: Ints, n: int, node: int, bound: float) -> None:
    """Of tied nodes the earliest wins, except at 0, where the newest cluster goes on growing."""
    bounds[node] = bound
    match = (node + len(bounds)) >> 1
    while match:
        left = winners[2 * match]
        right = winners[2 * match + 1]
        growing = right >= n and bounds[right] == bounds[left] == 0
        winners[match] = right if growing or bounds[right] < _below(bounds[left]) else left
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
    n = len(results) + 1
    budget = PIECE
    while budget > 0 and bounds[winners[1]] < np.inf:
        a = winners[1]
        count = n - step
        b = partners[a]
        at_a = _place(table, count, a)
        at_b = _place(table, count, b)
        start = table[START, at_a]
        budget -= count
        if table[NODE, at_b] != b:  # Its partner is gone.
            source, first, last = (distances, at_a + 1, leaves) if a < n else (rows, 0, at_a)
            nearest, best = _nearest(source, start, table, first, last)
            partners[a] = table[NODE, nearest]
            _set_bound(bounds, winners, n, a, best * best if squared and a < n else best)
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
            rows[unsigned(start + table[COLUMN, i])] = from_a[i]
        nearest, best = _nearest(rows, start, table, 0, count)

        children[step, 0] = a
        children[step, 1] = b
        results[step] = bounds[a]
        partners[n + step] = table[NODE, nearest]
        low, high = (at_a, at_b) if at_a < at_b else (at_b, at_a)
        table[NODE, count], table[START, count], table[COLUMN, count] = n + step, start, table[COLUMN, low]
        sizes[count] = sizes[at_a] + sizes[at_b] if by_size else 1.0
        own[count] = bounds[a]
        for k in range(len(table)):  # Close the two gaps.
            for i in range(unsigned(low), unsigned(high - 1)):
                table[k, i] = table[k, i + unsigned(1)]
            for i in range(unsigned(high - 1), unsigned(count - 1)):
                table[k, i] = table[k, i + unsigned(2)]
        _set_bound(bounds, winners, n, a, np.inf)
        _set_bound(bounds, winners, n, b, np.inf)
        _set_bound(bounds, winners, n, n + step, best)
        step = step + 1
        leaves = leaves - (a < n) - (b < n)
    return step, leaves


def _merges(distances: Floats, formula: Formula, progress: Progress) -> tuple[Ints, Floats]:
    n = side_of(distances)
    stride = n | 15  # Odd, so that a column's entries do not compete for one place in the cache.
    rows = np.empty(n // 2 * stride)
    spare = np.arange(n) * stride  # The starts of free rows, from the number of rows in use onwards.
    table = np.zeros((5, n + 1), np.int64)
    sizes = table[SIZE].view(np.float64)
    own = table[OWN].view(np.float64)
    table[NODE, :n] = np.arange(n)
    table[START, :n] = row_starts(n)
    table[COLUMN, :n] = np.arange(n)
    sizes[:n] = 1

    depth = (2 * n - 1).bit_length()
    bounds = np.where(np.arange(1 << depth) < n, -np.inf, np.inf)
    partners = np.full(2 * n, -1)  # The node that was nearest when the bound was set.
    # A tournament over the bounds: winners[1] is the first node with the least.
    winners = np.concatenate([[0], *(np.arange(0, 1 << depth, 1 << k) for k in range(depth, -1, -1))])

    children = np.empty((n - 1, 2), np.int64)
    results = np.empty(n - 1)
    clusters = distances, rows, table, sizes, own, np.zeros(n), np.zeros(n), spare
    settings = formula.rule, float(formula.beta), formula.power == 2, formula.by_size
    step = 0
    leaves = n
    while step < n - 1:
        if bounds[winners[1]] == np.inf:
            raise too_large()
        step, leaves = _advance(
            *clusters, partners, bounds, winners, children, results, *settings, step, leaves
        )
        progress.update(1 - (1 - step / (n - 1)) ** 2)
    return children, results


def formula_tree(distances: Distances, formula: Formula, progress: Progress) -> Tree:
    condensed = distances.condensed()
    if formula.power not in (1, 2):
        raised = np.empty(len(condensed))
        for piece in pieces(len(raised), 4, progress):
            raised[piece] = formula.raised(condensed[piece])
        condensed = raised
    children, results = _merges(condensed, formula, progress)
    return Tree(np.sort(children), formula.heights(results))
