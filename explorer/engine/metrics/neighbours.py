"""From lists of nearest neighbours to coordinates, in which objects are near if many short chains link them.

Far distances between series say little, and near ones are reliable. So only the ranks of near neighbours count.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.core.sharing import shared
from explorer.engine.core.tolerance import on_grid
from explorer.engine.metrics.islands import island_axes
from explorer.engine.metrics.nearest import nearest_points
from explorer.engine.metrics.profiles import unit

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LISTED = 48
"""The neighbours that are ranked for each object."""
LANDMARKS = 4
"""Objects that every other is also measured against, so that no group is left without a link to the rest."""
BLOCK_PAIRS = 1 << 19
"""Distances that are looked through at a time."""
SEARCHED_FROM = 2000
"""Fewer points are listed in less time than the search takes to compile."""
AGREEMENT = 2
"""The summed weights of a link are raised to this power, which favours the links on which the lists agree."""
AXES = 40
"""The eigenvectors of the graph that are kept."""
DAMPING = 0.05
"""A chain of neighbours counts for this share less with each link."""
LEAST_MODE = 0.02
"""Every eigenvector counts a little, which keeps different objects apart in a very small graph."""
DENSE_UP_TO = 400
"""A larger part of the graph has its eigenvectors found by iteration."""
LINKS_AT_ONCE = 1_000_000
"""A thread's share of one step of that iteration."""


@contextmanager
@shared
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads would compete with ours, and change the last bits."""
    import_module("scipy.linalg")  # It brings a second BLAS, and only a loaded one can be limited.
    with threadpool_limits(1, "blas"):
        yield


def nearest(n: int, distances_from: Callable[[Ints], Floats], progress: Progress) -> Ints:
    """For each object, the `LISTED` others that are nearest, in order. Of equals the lower number is first."""
    count = min(LISTED, n - 1)
    bits = n.bit_length()

    def listed(rows: Ints) -> Ints:
        keys = on_grid(distances_from(rows)) >> max(bits - 18, 0) << bits | np.arange(n)
        keys[np.arange(len(rows)), rows] = np.iinfo(np.int64).max
        keys.partition(count - 1)
        return np.sort(keys[:, :count]) & (1 << bits) - 1

    return np.concatenate(progress.map(listed, _blocks(n)))


def listed_points(points: Floats, progress: Progress) -> Ints:
    """`nearest` by Euclidean distance."""
    if len(points) >= SEARCHED_FROM:
        return nearest_points(points, LISTED, progress)
    centred = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", centred, centred)

    def squared_distances(rows: Ints) -> Floats:
        block = (-2 * centred[rows]) @ centred.T
        block += squares
        block += squares[rows, None]
        return np.asarray(block)

    return nearest(len(points), squared_distances, progress)


def _blocks(n: int) -> list[Ints]:
    return np.array_split(np.arange(n), min(1 + n * n // BLOCK_PAIRS, n))


def landmarks(n: int) -> Ints:
    """The same for each object: an array (n, `LANDMARKS`)."""
    return np.tile(np.linspace(0, n - 1, LANDMARKS).astype(np.int64), (n, 1))


def reach(n: int) -> float:
    """The number of ranks over which a neighbour's weight falls to 1/e."""
    return float(np.interp(n, (10, 100, 800, 2000), (2, 5, 5, 12)))


def neighbour_graph(lists: Sequence[Ints]) -> "csr_array":
    """The weights from all lists, added both ways."""
    from scipy.sparse import csr_array

    n, count = lists[0].shape
    weights = np.tile(np.exp(-np.arange(count) / reach(n)), n)
    starts = np.arange(n + 1, dtype=np.int32) * count
    total = csr_array((n, n))
    for listed in lists:
        total += csr_array((weights, listed.astype(np.int32).ravel(), starts), (n, n))
    return (total + total.T).power(AGREEMENT)


def graph_coordinates(graph: "csr_array", progress: Progress) -> Floats:
    """A point on the unit sphere for each object, from the slowest modes of a random walk on the graph."""
    from scipy.sparse import csr_array

    scale = graph.sum(axis=1) ** -0.5
    walk = csr_array(graph * scale * scale[:, None])
    values, vectors = _leading_modes(walk, progress)
    vectors *= scale[:, None]
    vectors -= vectors.mean(axis=0)
    staying = values.clip(LEAST_MODE)
    return unit(vectors * staying / (1 - staying + DAMPING))


def _leading_modes(walk: "csr_array", progress: Progress) -> tuple[Floats, Floats]:
    """Each unlinked part is solved alone, as iteration would miss their equal eigenvalues."""
    from scipy.sparse import csgraph

    count, parts = csgraph.connected_components(walk, directed=False)
    modes: list[tuple[float, Ints, Floats]] = []
    for part in range(count):
        progress.check()
        members = np.flatnonzero(parts == part)
        values, vectors = _eigenpairs(walk if count == 1 else walk[members][:, members], progress.quiet())
        modes += [(value, members, vector) for value, vector in zip(values, vectors.T, strict=True)]
    modes.sort(key=lambda mode: -mode[0])
    kept = modes[: AXES + count - 1]
    vectors = np.zeros((len(parts), len(kept)))
    for axis, (_, members, vector) in enumerate(kept):
        vectors[members, axis] = vector
    return np.array([mode[0] for mode in kept]), vectors


def _eigenpairs(walk: "csr_array", progress: Progress) -> tuple[Floats, Floats]:
    from scipy import linalg
    from scipy.sparse.linalg import LinearOperator, eigsh

    n = walk.shape[0]
    if n <= DENSE_UP_TO:
        values, vectors = linalg.eigh(walk.toarray(), driver="evd")
        return values[-AXES:], vectors[:, -AXES:]
    height = 1 + n * LINKS_AT_ONCE // walk.nnz
    bands = [walk[first : first + height] for first in range(0, n, height)]

    def step(vector: Floats) -> Floats:
        return np.concatenate(progress.map(lambda band: band @ vector, bands))

    stepping = LinearOperator(walk.shape, step, dtype=float)
    values, vectors = eigsh(stepping, AXES, which="LA", v0=np.random.default_rng(0).random(n), tol=1e-6)
    return values, vectors


def placed(
    lists: Sequence[Ints], others: Ints, distances: Floats, copies: Ints, progress: Progress
) -> Floats:
    """Coordinates from lists of neighbours among distinct objects, with a row for each of `copies`.

    `distances` are plain ones, from each object to some `others`. They keep rare groups and outliers apart.
    """
    points = graph_coordinates(neighbour_graph(lists), progress)
    return np.hstack([points[copies], island_axes(others, distances, copies)])


@one_blas_thread()
def neighbour_coordinates(distances: Distances, progress: Progress) -> Floats:
    """A point for each object, from its nearest neighbours by `distances`. Objects at 0 share one."""
    progress.stage("Neighbours")
    firsts, copies = np.unique(_first_copies(distances, progress), return_inverse=True)
    n = len(firsts)
    if n == 1:
        return np.zeros((distances.n, 1))
    listed = nearest(n, lambda rows: distances.block(firsts[rows], firsts), progress)
    others = np.hstack([listed, landmarks(n)])
    near = np.vstack([distances.block(firsts[row : row + 1], firsts[others[row]]) for row in range(n)])
    return placed([listed], others, near, copies, progress)


def _first_copies(distances: Distances, progress: Progress) -> Ints:
    everyone = np.arange(distances.n)
    found = progress.map(lambda rows: distances.block(rows, everyone).argmin(axis=1), _blocks(distances.n))
    return np.concatenate(found)
