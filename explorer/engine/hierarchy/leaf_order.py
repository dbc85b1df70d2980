"""Which child of each merge is drawn first. No order changes what the clusters are."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.jit import kernel
from explorer.engine.core.memory import require_memory
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, find, registry
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.tree import Tree

OPTIMAL_LIMIT = 10_000
"""The most leaves for the optimal order, whose time grows with the cube of their number."""


@dataclass(frozen=True, kw_only=True)
class LeafOrder(Method):
    flips: Callable[[Tree, Distances, Progress], Bools]
    most_leaves: float = math.inf

    def require_room(self, n: int) -> None:
        if n > self.most_leaves:
            raise InputError(
                f"The {self.label.lower()} leaf order is limited to {self.most_leaves:,} series, and there are "
                f'{n:,}. Choose "Similar neighbours" instead.'
            )


def _similar(tree: Tree, distances: Distances, progress: Progress) -> Bools:
    n = tree.n
    gap = distances.pair

    ends = [(leaf, leaf) for leaf in range(n)]
    turned = [0] * (2 * n - 1)
    for a, b in tree.pairs():
        progress.check()
        if max(a, b) < n:
            ends.append((a, b))
            continue
        (a_first, a_last) = ends[a]
        (b_first, b_last) = ends[b]
        exits = (a,) if a < n else (a_last, a_first)
        entries = (b,) if b < n else (b_first, b_last)
        gaps = [gap(exit_, entry) for exit_ in exits for entry in entries]
        tied = min(gaps) * (1 + TIE)
        turned[a], turned[b] = divmod([each <= tied for each in gaps].index(True), len(entries))
        ends.append((a_last if turned[a] else a_first, b_first if turned[b] else b_last))
    for node, (a, b) in zip(range(tree.root, 0, -1), tree.pairs(-1), strict=False):
        turned[a] ^= turned[node]  # Turning a branch around flips every merge in it.
        turned[b] ^= turned[node]
    return np.array(turned[n:], np.bool_)


@kernel(fastmath={"nnan", "nsz"})
def _relax(first: Floats, second: Floats, start: int, stride: int, out: Floats) -> None:
    """Set `out[i, j]` to the least `first[i, k] + second[start + k × stride + j]`."""
    last = first.shape[1] - 1
    width = out.shape[1]
    out.fill(np.finfo(np.float64).max)
    for k in range(0, last + 1, 4):
        k1 = min(k + 1, last)
        k2 = min(k + 2, last)
        k3 = min(k + 3, last)
        b0 = second[start + k * stride :]
        b1 = second[start + k1 * stride :]
        b2 = second[start + k2 * stride :]
        b3 = second[start + k3 * stride :]
        for i in range(len(first)):
            a0 = first[i, k]
            a1 = first[i, k1]
            a2 = first[i, k2]
            a3 = first[i, k3]
            least = out[i]
            for j in range(width):
                least[j] = min(least[j], a0 + b0[j], a1 + b1[j], a2 + b2[j], a3 + b3[j])


def _min_plus(first: Floats, second: Floats, rows: slice, columns: slice) -> Floats:
    """The matrix product of `first` and `second[rows, columns]`, with least sums for sums of products."""
    out = np.empty((len(first), columns.stop - columns.start))
    stride = second.shape[1]
    _relax(np.ascontiguousarray(first), second.ravel(), rows.start * stride + columns.start, stride, out)
    return out


class _Paths:
    """The shortest path through each node's leaves, for every choice of its two ends (Bar-Joseph et al.).

    Leaves go by their places in the tree's present order, so that each node is a slice.
    """

    def __init__(self, tree: Tree, distances: Distances, progress: Progress) -> None:
        self.tree = tree
        self.distances = distances
        self.progress = progress
        self.lengths = np.zeros((tree.n, tree.n))

    def span(self, node: int) -> slice:
        start = int(self.tree.starts[node])
        return slice(start, start + int(self.tree.sizes[node]))

    def ends(self, node: int) -> list[tuple[slice, slice]]:
        """Where a path through `node` can begin, and where it then ends."""
        if node < self.tree.n:
            return [(self.span(node), self.span(node))]
        first, second = map(self.span, self.tree.children[node - self.tree.n])
        return [(first, second), (second, first)]

    def other_end(self, node: int, place: int) -> slice:
        return next(end for begin, end in self.ends(node) if begin.start <= place < begin.stop)

    def pieces(self, rows: slice, cost: int) -> Iterator[slice]:
        some = pieces(rows.stop - rows.start, cost, self.progress)
        return (slice(rows.start + part.start, rows.start + part.stop) for part in some)

    def gaps(self, rows: slice, columns: slice) -> Floats:
        rows_leaves = self.tree.order[rows]
        column_leaves = self.tree.order[columns]
        out = np.empty((len(rows_leaves), len(column_leaves)))
        for some in pieces(len(out), 4 * out.shape[1], self.progress):
            out[some] = self.distances.block(rows_leaves[some], column_leaves)
        return out

    def join(self, a: int, b: int, report: Callable[[int], None]) -> None:
        """Find the paths that begin in `a` and end in `b`, and `report` each number of pairs done."""
        in_a = self.span(a)
        in_b = self.span(b)
        gaps = self.gaps(in_a, in_b)
        height, width = gaps.shape
        cost = width * (height + width) // 100  # The kernel does that many sums in the time of one lookup.
        for begin, end in self.ends(a):
            for rows in self.pieces(begin, cost):
                entered = _min_plus(self.lengths[rows, end], gaps, _from(end, in_a), slice(0, width))
                for entry, exit_ in self.ends(b):
                    done = _min_plus(entered[:, _from(entry, in_b)], self.lengths, entry, exit_)
                    self.lengths[rows, exit_] = done
                    self.lengths[exit_, rows] = done.T
                report(entered.size)

    def best(self, rows: slice, columns: slice, costs: Callable[[slice], Floats]) -> tuple[int, int]:
        """The row and column with the least cost, where `costs` gives those of some of the rows."""
        found = []
        for some in self.pieces(rows, 4 * (columns.stop - columns.start)):
            block = costs(some)
            row, column = divmod(int(block.argmin()), block.shape[1])
            found.append((block[row, column], some.start + row, columns.start + column))
        return min(found)[1:]

    def crossing(self, a: int, b: int, begin: int, end: int) -> tuple[int, int]:
        """Where the best path from `begin` in `a` to `end` in `b` leaves `a` and enters `b`."""
        exits = self.other_end(a, begin)
        entries = self.other_end(b, end)
        before = self.lengths[begin, :, None]
        after = self.lengths[end, entries]
        return self.best(exits, entries, lambda rows: before[rows] + self.gaps(rows, entries) + after)


def _from(part: slice, whole: slice) -> slice:
    return slice(part.start - whole.start, part.stop - whole.start)


def _optimal(tree: Tree, distances: Distances, progress: Progress) -> Bools:
    n = tree.n
    children = tree.children.tolist()
    require_memory(10 * n * n, f"The optimal order of {n:,} leaves", 'Choose "Similar neighbours" instead.')
    sizes = tree.sizes.astype(np.float64)
    # A path's ends lie in different children, so each end has this many choices for the other, on average.
    choices = np.append(np.ones(n), 2 * sizes[tree.children].prod(axis=1) / sizes[n:])
    seconds_each = 4e-8 + 2e-10 * choices[tree.children].sum(axis=1)
    total = float(seconds_each @ sizes[tree.children].prod(axis=1))
    spent = 0.0
    progress.stage("Leaf order", total)

    def report(pace: float, pairs: int) -> None:
        nonlocal spent
        spent += pace * pairs
        progress.update(0.95 * spent / total)

    paths = _Paths(tree, distances, progress)
    for pair, pace in zip(children, seconds_each.tolist(), strict=True):
        a, b = sorted(pair, key=lambda node: tree.sizes[node])  # The kernel runs along the larger one.
        paths.join(a, b, partial(report, pace))

    left, right = map(paths.span, children[-1])
    ends = {tree.root: paths.best(left, right, lambda rows: paths.lengths[rows, right])}
    flips = np.zeros(n - 1, np.bool_)
    for node in range(tree.root, n - 1, -1):
        begin, end = ends[node]
        flips[node - n] = begin > end
        a, b = children[node - n][:: -1 if begin > end else 1]
        exit_, entry = paths.crossing(a, b, begin, end)
        ends[a] = (begin, exit_)
        ends[b] = (entry, end)
    return flips


LEAF_ORDERS = registry(
    LeafOrder(
        key="similar",
        label="Similar neighbours",
        summary="Turns the branches at each merge so that their most similar ends meet.",
        flips=_similar,
    ),
    LeafOrder(
        key="optimal",
        label="Optimal",
        summary=f"The best order that the tree allows; slower, and for up to {OPTIMAL_LIMIT:,} series.",
        formula="The least summed distance between neighbouring leaves, over all flips of the branches.",
        flips=_optimal,
        most_leaves=OPTIMAL_LIMIT,
    ),
)


def order_leaves(tree: Tree, distances: Distances, key: str, progress: Progress) -> Tree:
    order = find(LEAF_ORDERS, key, "leaf order")
    order.require_room(tree.n)
    return tree.flipped(order.flips(tree, distances, progress))
