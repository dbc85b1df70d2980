"""The costly quantities that the indices and rules share, each worked out once and only when asked for."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.embedding import Embedding, embed
from explorer.engine.validity.gap import Gap, Recluster, simulate
from explorer.engine.validity.geometry import Geometry
from explorer.engine.validity.pairs import Pairs, Ranks
from explorer.engine.validity.silhouette import NodeSums

T = TypeVar("T")

K_LIMIT = 200
"""The most clusters that an index is worked out for."""


@dataclass(eq=False)
class EvidenceStore:
    """A tree, what it was built from, and a memory for results that any thread may use."""

    tree: Tree
    distances: Distances
    sums: NodeSums
    points: Floats | None
    """The objects' own coordinates, if the distances are Euclidean between them."""
    recluster: Recluster
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict, init=False, repr=False)

    def remember(self, key: Hashable, work: Callable[[], T], progress: Progress) -> T:
        """One thread does the work and the others wait. If that one is cancelled, the next takes over."""
        lock = self._locks.setdefault(key, threading.Lock())
        while not lock.acquire(timeout=0.02):
            progress.check()
        try:
            if key not in self._results:
                self._results[key] = work()
            return cast(T, self._results[key])
        finally:
            lock.release()

    def embedding(self, progress: Progress) -> Embedding:
        return self.remember("embedding", lambda: embed(self.distances, progress, self.points), progress)


@dataclass(frozen=True)
class TreeStatistics:
    """One caller's view of the store, for k up to `k_max`. Arrays are by k, and may run further."""

    store: EvidenceStore
    k_max: int
    progress: Progress

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        return self.store.remember(key, work, self.progress)

    @property
    def n(self) -> int:
        return self.store.tree.n

    @property
    def k(self) -> Floats:
        return np.arange(self.k_max + 1.0)

    @property
    def silhouettes(self) -> Floats:
        return self.remember("silhouettes", lambda: self.store.sums.curve(self.progress, K_LIMIT))

    @property
    def pairs(self) -> Pairs:
        tree = self.store.tree
        distances = self.store.distances
        depth = min(self.n, K_LIMIT + 1)
        return self.remember("pairs", lambda: Pairs(tree, distances, depth, self.progress))

    @property
    def ranks(self) -> Ranks:
        return self.remember("ranks", lambda: Ranks(self.pairs, self.store.distances, self.progress))

    @property
    def coordinates(self) -> Floats:
        return self.store.embedding(self.progress).coordinates

    @cached_property
    def geometry(self) -> Geometry:
        """It is quick to make and may be large, so it lasts only as long as this view."""
        return Geometry(self.store.tree, self.coordinates, self.k_max, self.progress)

    @cached_property
    def within_shares(self) -> Floats:
        return self.geometry.within_shares(self.progress)

    @property
    def gap(self) -> Gap:
        tree = self.store.tree
        distances = self.store.distances
        recluster = self.store.recluster
        return self.remember(
            "gap", lambda: simulate(tree, distances, self.coordinates, recluster, self.progress)
        )
