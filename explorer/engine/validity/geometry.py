"""Centres and scatter of the clusters in coordinates, for all the top cuts of a tree. Arrays are by k."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree

_ROUNDING = 1e-11
"""A length under this share of the data's extent is taken as 0, so that duplicates have no scatter."""


def merge_steps(tree: Tree, points: Floats) -> Floats:
    """A row for each merge, whose outer product with itself is what the merge adds to the scatter matrix."""
    centred = points[tree.order] - points.mean(axis=0)
    running = np.concatenate([np.zeros((1, points.shape[1])), centred.cumsum(axis=0)])
    starts = tree.starts[tree.children.T]
    sizes = tree.sizes[tree.children.T]
    first, second = (running[starts + sizes] - running[starts]) / sizes[..., None]
    steps = _denoised(first - second, np.abs(centred).max())
    return np.asarray(steps * np.sqrt(sizes.prod(axis=0) / sizes.sum(axis=0))[:, None])


def within_squares(steps: Floats) -> Floats:
    """The sum of squares about the cluster centres, for every k up to n."""
    return np.concatenate([[np.nan], np.cumsum((steps**2).sum(axis=1))[::-1], [0.0]])


def _denoised(offsets: Floats, extent: float) -> Floats:
    offsets[np.abs(offsets).max(axis=-1) <= _ROUNDING * extent] = 0
    return offsets


@dataclass(frozen=True, eq=False)
class Cluster:
    members: Floats
    centre: Floats
    variances: Floats
    """Of each coordinate, with the size as divisor."""
    radius: float
    """The mean distance from a member to the centre."""

    @property
    def squares(self) -> float:
        return float(self.variances.sum() * len(self.members))


@dataclass(frozen=True, eq=False)
class Level:
    """The clusters of one cut."""

    clusters: list[Cluster]
    extent: float

    @cached_property
    def centres(self) -> Floats:
        return np.array([cluster.centre for cluster in self.clusters])

    @property
    def radii(self) -> Floats:
        return np.array([cluster.radius for cluster in self.clusters])

    @property
    def spreads(self) -> Floats:
        """The length of each cluster's vector of variances."""
        return np.asarray(np.linalg.norm([cluster.variances for cluster in self.clusters], axis=1))

    @cached_property
    def apart(self) -> Floats:
        """The distances between the centres."""
        from scipy.spatial.distance import cdist

        apart = cdist(self.centres, self.centres)
        return np.where(apart > _ROUNDING * self.extent, apart, 0.0)


class Geometry:
    """Holds the cuts into 1 to `k_max` clusters, and the split that follows each."""

    def __init__(self, tree: Tree, points: Floats, k_max: int, progress: Progress) -> None:
        progress.stage("Measuring the clusters")
        self.n, self.d = points.shape
        self._k_max = k_max
        self._steps = merge_steps(tree, points)
        self.within = within_squares(self._steps)
        self.total: Floats = self._steps.T @ self._steps
        """The scatter matrix about the overall mean."""
        ordered = points[tree.order] - points.mean(axis=0)
        extent = np.abs(ordered).max()

        def measure(node: int) -> Cluster:
            members = ordered[tree.starts[node] :][: tree.sizes[node]]
            centre = members.mean(axis=0)
            squares = _denoised(members - centre, extent) ** 2
            return Cluster(members, centre, squares.mean(axis=0), np.sqrt(squares.sum(axis=1)).mean())

        splits = tree.children[::-1][:k_max].tolist()
        nodes = [tree.root, *(node for split in splits for node in split)]
        clusters = dict(zip(nodes, progress.map(measure, nodes), strict=True))
        self.levels = {
            k: Level([clusters[node] for node in tree.nodes_at(k).tolist()], extent)
            for k in range(1, k_max + 1)
        }
        self.split_size = np.append(np.nan, tree.sizes[::-1][:k_max])
        """Of the cluster that splits next."""
        after = np.array([np.nan, *(clusters[a].squares + clusters[b].squares for a, b in splits)])
        before = after + np.append(np.nan, (self._steps[::-1][:k_max] ** 2).sum(axis=1))
        self.split_ratio = np.divide(after, before, out=np.ones(k_max + 1), where=before != 0)
        """The share of its sum of squares that the split leaves; 1 if it has none."""

    def by_level(self, measure: Callable[[Level], float], progress: Progress) -> Floats:
        values = np.full(self._k_max + 1, np.nan)
        for k in range(2, self._k_max + 1):
            progress.update(k / self._k_max)
            values[k] = measure(self.levels[k])
        return values

    def by_scatter(self, measure: Callable[[Floats], ArrayLike], progress: Progress) -> Floats:
        """`measure` of the pooled scatter matrix within clusters. Position 0 repeats position 1."""
        values = [measure(scatter) for scatter in self._scatters(progress)]
        return np.array([*values, values[-1]][::-1])

    def _scatters(self, progress: Progress) -> Iterator[Floats]:
        deep, top = np.split(self._steps, [self.n - self._k_max])
        scatter = deep.T @ deep
        yield scatter
        for done, step in enumerate(top):
            progress.update(done / len(top))
            scatter = scatter + np.outer(step, step)
            yield scatter

    def within_shares(self, progress: Progress) -> Floats:
        """The eigenvalues of T⁻¹W, a row for each k; NaN where W is singular.

        They lie in (0, 1] whatever the units, so the determinants made from them cannot overflow.
        """
        scale = np.sqrt(np.diag(self.total))
        whiten = np.linalg.inv(np.linalg.cholesky(self.total / np.outer(scale, scale))) / scale
        shares = self.by_scatter(lambda scatter: np.linalg.eigvalsh(whiten @ scatter @ whiten.T), progress)
        shares[(shares[:, 0] < 1e-11) | (self.n - np.arange(len(shares)) < self.d)] = np.nan
        return shares
