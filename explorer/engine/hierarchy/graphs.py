"""Linkages that join the clusters that are best linked in the directed graph of nearest neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import on_grid
from explorer.engine.hierarchy.agglomeration import join_pairs
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.squares import SumsOfSquares
from explorer.engine.hierarchy.tree import Tree

DAMPING = 0.01
"""What each step of a path multiplies its weight by."""
STEPS = 7
"""Longer paths add less than rounding does, so the inverse in the path integral is summed this far."""


@dataclass(frozen=True, eq=False)
class Graph:
    """A row for each object, from its nearest neighbour on. Of equally near ones, the earlier comes first."""

    targets: Ints
    lengths: Floats

    @classmethod
    def of(cls, distances: Distances, count: int, progress: Progress) -> "Graph":
        everyone = np.arange(distances.n)
        targets = np.empty((distances.n, min(count, distances.n - 1)), np.int64)
        lengths = np.empty(targets.shape)
        for rows in pieces(distances.n, 8 * distances.n, progress):
            block = distances.block(everyone[rows], everyone)
            keys = np.where(everyone[rows, None] == everyone, -1, on_grid(block))
            targets[rows] = np.argsort(keys, axis=1, kind="stable")[:, 1 : count + 1]
            lengths[rows] = np.take_along_axis(block, targets[rows], axis=1)
        return cls(targets, lengths)

    @property
    def exponents(self) -> Floats:
        """d² / σ² for each link."""
        squares = np.square(self.lengths)
        return np.asarray(squares / (squares.mean() or 1))


Affinity = Callable[[Ints, Ints], float]
"""Of two clusters, from the members of each."""


def graph_degree(graph: Graph) -> Affinity:
    targets = graph.targets
    weights = np.exp(-graph.exponents)
    return lambda a, b: _round_trips(targets, weights, a, b) + _round_trips(targets, weights, b, a)


def path_integral(graph: Graph) -> Affinity:
    exponents = graph.exponents
    weights = np.exp(exponents[:, :1] - exponents)  # The same shares, and no row that underflows.
    steps = DAMPING * weights / weights.sum(axis=1, keepdims=True)
    return lambda a, b: _detours(graph.targets, steps, a, b) + _detours(graph.targets, steps, b, a)


@kernel()
def _round_trips(targets: Ints, weights: Floats, a: Ints, b: Ints) -> float:
    """1ᵀ W_AB W_BA 1 / |A|²."""
    in_a = np.zeros(len(targets))
    arriving = np.zeros(len(targets))
    for i in a:
        in_a[i] = 1
        for link in range(targets.shape[1]):
            arriving[targets[i, link]] += weights[i, link]
    total = 0.0
    for j in b:
        for link in range(targets.shape[1]):
            total += arriving[j] * weights[j, link] * in_a[targets[j, link]]
    return total / len(a) ** 2


@kernel()
def _detours(targets: Ints, steps: Floats, a: Ints, b: Ints) -> float:
    """S(A in A∪B) − S(A in A): the paths from A back to A that visit B, summed with nothing subtracted."""
    n = len(targets)
    members = np.concatenate((a, b))
    stayed = np.zeros(n)
    strayed = np.zeros(n)
    stayed[a] = 1.0
    total = 0.0
    for _ in range(STEPS):
        arriving = np.zeros((n, 2))
        for i in members:
            if stayed[i] or strayed[i]:
                for link in range(targets.shape[1]):
                    arriving[targets[i, link], 0] += stayed[i] * steps[i, link]
                    arriving[targets[i, link], 1] += strayed[i] * steps[i, link]
        for i in a:
            stayed[i] = arriving[i, 0]
            strayed[i] = arriving[i, 1]
            total += strayed[i]
        for j in b:
            strayed[j] = arriving[j, 0] + arriving[j, 1]
    return total / len(a) ** 2


class _Linked:
    """The clusters so far, with the tree that they have made."""

    def __init__(self, distances: Distances, graph: Graph) -> None:
        n = distances.n
        self.graph = graph
        self.squares = SumsOfSquares(distances)
        self.labels = np.arange(n)
        self.members = dict(enumerate(np.arange(n)[:, None]))
        self._nodes = list(range(n))
        self._children: list[list[int]] = []
        self._rises: list[float] = []

    def join(self, a: int, b: int) -> None:
        self._rises.append(self.squares.rises(a, np.array([b]))[0])
        self._children.append(sorted((self._nodes[a], self._nodes[b])))
        self._nodes[a] = len(self.labels) + len(self._children) - 1
        self.squares.join(a, b)
        self.members[a] = np.append(self.members[a], self.members.pop(b))
        self.labels[self.members[a]] = a

    def join_nearest_neighbours(self, progress: Progress) -> None:
        for leaf in np.argsort(on_grid(self.graph.lengths[:, 0]), kind="stable").tolist():
            progress.check()
            a, b = self.labels[[leaf, self.graph.targets[leaf, 0]]].tolist()
            if a != b:
                self.join(min(a, b), max(a, b))

    def partners(self, a: int) -> list[int]:
        """The clusters that are linked with `a` in both directions."""
        ends = self.labels[self.graph.targets]
        leading_here = self.labels[(ends == a).any(axis=1)]
        return [b for b in np.intersect1d(ends[self.members[a]], leading_here).tolist() if b != a]

    def tree(self) -> Tree:
        return Tree(np.array(self._children), np.sqrt(np.cumsum(self._rises)))


class _ByAffinity:
    """Linked clusters are minus their affinity apart, and so join before the others, which go by Ward's rule."""

    def __init__(self, linked: _Linked, affinity: Affinity, progress: Progress) -> None:
        self._linked = linked
        self._affinity = affinity
        self._progress = progress
        self._names = np.array(sorted(linked.members))
        self._affinities: dict[int, dict[int, float]] = {name: {} for name in linked.members}
        for name in linked.members:
            self._weigh(name, [other for other in linked.partners(name) if other > name])

    def apart(self, a: int, others: Ints) -> Floats:
        name = self._names[a]
        affinities = np.zeros(len(self._linked.labels))
        affinities[list(self._affinities[name])] = list(self._affinities[name].values())
        found = affinities[self._names[others]]
        return np.where(found > 0, -found, self._linked.squares.rises(name, self._names[others]))

    def join(self, a: int, b: int, parts: int) -> None:
        kept, gone = self._names[[a, b]].tolist()
        self._linked.join(kept, gone)
        for other in self._affinities.pop(gone):
            del self._affinities[other][gone]
        self._weigh(kept, self._linked.partners(kept))

    def _weigh(self, a: int, others: list[int]) -> None:
        members = self._linked.members
        for b in others:
            self._progress.check()
            self._affinities[a][b] = self._affinities[b][a] = self._affinity(members[a], members[b])


def graph_tree(
    distances: Distances, count: int, affinity_in: Callable[[Graph], Affinity], progress: Progress
) -> Tree:
    """`count` is K. A height is the root of the summed sum of squares of all the clusters after that merge."""
    graph = Graph.of(distances, count, progress)
    linked = _Linked(distances, graph)
    linked.join_nearest_neighbours(progress)
    if (seeds := len(linked.members)) > 1:
        join_pairs(_ByAffinity(linked, affinity_in(graph), progress), seeds, progress)
    progress.update(1)
    return linked.tree()
