"""What a caption can say about one merge."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import joined, number, one_line
from explorer.engine.core.tolerance import first_least
from explorer.engine.hierarchy.pairs import MAX, MIN, SUM, across, within
from explorer.engine.hierarchy.tree import Tree

LISTED = 4
"""A caption lists this many names or numbers; of more it gives the count."""

DRAWN_PAIRS = 100
"""Where all pairs between two clusters count, at most this many are given for drawing."""


@dataclass(frozen=True, eq=False)
class LeafNames:
    """The name of each leaf, and its row in the data, by which captions and tables are sorted."""

    names: Sequence[str]
    rows: Ints

    def __getitem__(self, leaf: int) -> str:
        name = one_line(self.names[leaf])
        return name if len(name) <= 30 else name[:29] + "…"

    def by_row(self, leaves: Ints) -> Ints:
        return leaves[np.argsort(self.rows[leaves])]

    def braced(self, leaves: Ints) -> str:
        """Such as "{b, c}", or "{b, c, d and 40 more}"."""
        shown = self.by_row(leaves)[: LISTED if len(leaves) <= LISTED else LISTED - 1].tolist()
        more = f" and {len(leaves) - len(shown):,} more" if len(shown) < len(leaves) else ""
        return "{" + ", ".join(self[leaf] for leaf in shown) + more + "}"


@dataclass(frozen=True, eq=False)
class Centre:
    """A weighted mean of leaves. A medoid or a prototype is a centre of one leaf."""

    leaves: Ints
    weights: Floats
    """They sum to 1."""

    @classmethod
    def of(cls, leaves: Ints | Sequence[int]) -> "Centre":
        return cls(np.asarray(leaves), np.full(len(leaves), 1 / len(leaves)))


@dataclass(frozen=True, eq=False)
class Reason:
    text: str
    """What follows the colon in a caption."""
    pairs: Sequence[tuple[int, int]] = ()
    centres: Sequence[Centre] = ()
    splinter: Ints = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class Merge:
    """The merge that makes `node`, of the clusters A and B."""

    tree: Tree
    node: int
    distances: Distances
    values: Values
    names: LeafNames
    progress: Progress
    halves: tuple[float, float, float] | None = None
    """On small data: the distances from the newer cluster's two halves to the other, and between them."""

    @property
    def value(self) -> float:
        return float(self.tree.node_heights[self.node])

    @property
    def height(self) -> str:
        return number(self.value)

    @cached_property
    def sides(self) -> tuple[Ints, Ints]:
        """The leaves of A and of B, ascending. A comes first in the data."""
        sides = [np.sort(self.tree.leaves(child)) for child in self.tree.children[self.node - self.tree.n]]
        a, b = sorted(sides, key=lambda leaves: self.names.rows[leaves].min())
        return a, b

    @cached_property
    def members(self) -> Ints:
        return np.sort(self.tree.leaves(self.node))

    def name(self, leaf: int) -> str:
        return self.names[leaf]

    def pairs(self) -> list[tuple[int, int]]:
        """Every pair of one leaf from A and one from B, or an even selection of them."""
        a, b = self.sides
        count = len(a) * len(b)
        picks = np.linspace(0, count - 1, min(count, DRAWN_PAIRS)).round().astype(np.int64)
        return list(zip(a[picks // len(b)].tolist(), b[picks % len(b)].tolist(), strict=True))

    def all_distances(self) -> str:
        """Such as "4.1 and 5.3", or "their 60 distances"."""
        a, b = self.sides
        if len(a) * len(b) > LISTED:
            return f"their {len(a) * len(b):,} distances"
        return joined(
            [
                number(value)
                for value in self.distances.block(self.names.by_row(a), self.names.by_row(b)).ravel()
            ]
        )

    def partner(self, how: int, leaf: int, among: Ints) -> int:
        """The leaf of `among` at the MIN or MAX distance from `leaf`."""
        row = self.distances.block(np.array([leaf]), among)
        return int(among[row.argmin() if how == MIN else row.argmax()])

    def extreme_pair(self, how: int) -> tuple[int, int]:
        """The leaf of A and the leaf of B that are at the MIN or MAX distance."""
        a, b = self.sides
        from_a, _ = across(how, self.distances, a, b, self.progress)
        leaf = int(a[from_a.argmin() if how == MIN else from_a.argmax()])
        return leaf, self.partner(how, leaf, b)

    def loneliest_pair(self) -> tuple[int, int]:
        """The leaf that is farthest from the other cluster, and its nearest leaf there."""
        a, b = self.sides
        from_a, from_b = across(MIN, self.distances, a, b, self.progress)
        own, gaps, other = (a, from_a, b) if from_a.max() >= from_b.max() else (b, from_b, a)
        leaf = int(own[gaps.argmax()])
        return leaf, self.partner(MIN, leaf, other)

    def widest_pair(self) -> tuple[int, int]:
        leaf = int(self.members[within(MAX, self.distances, self.members, self.progress).argmax()])
        return leaf, self.partner(MAX, leaf, self.members[self.members != leaf])

    def central(self, how: int, leaves: Ints) -> tuple[int, float]:
        """The leaf with the least SUM or MAX of distances to the other `leaves`, and that amount."""
        amounts = within(how, self.distances, leaves, self.progress)
        best = first_least(amounts)
        return int(leaves[best]), float(amounts[best])

    def mean_within(self, leaves: Ints) -> float:
        """Over all ordered pairs, each leaf with itself included."""
        return float(within(SUM, self.distances, leaves, self.progress).sum()) / len(leaves) ** 2

    def means(self) -> list[Centre]:
        return [Centre.of(side) for side in self.sides]

    def midpoints(self) -> list[Centre]:
        """The centres of A and B if the clusters that join in a node always count alike."""
        tree = self.tree
        weights = np.zeros(self.tree.root + 1)
        weights[tree.children[self.node - tree.n]] = 1
        for node in range(self.node - 1, tree.n - 1, -1):
            if weights[node]:
                older, newer = sorted(tree.children[node - tree.n])
                weights[older] = weights[node] / (tree.parts[node - tree.n] + 1)
                weights[newer] = weights[node] - weights[older]
        return [Centre(side, weights[side]) for side in self.sides]
