"""Divisive clustering: the widest cluster splits, until every object stands alone."""

import heapq

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE, on_grid
from explorer.engine.hierarchy.pairs import MAX, PIECE, SUM, within
from explorer.engine.hierarchy.tree import Tree

_SHRINKAGE = 64
"""Summed distances come from subtraction until they have shrunk this many times, which costs digits."""


@kernel()
def _between(distances: Floats, n: int, i: int, j: int) -> float:
    low = min(i, j)
    high = max(i, j)
    return distances[np.uint64(low * (2 * n - low - 3) // 2 + high - 1)] if low < high else 0.0


@kernel()
def _move(
    distances: Floats, n: int, members: Ints, totals: Floats, slack: float, toward: Floats, turns: Ints
) -> bool:
    """Move members to the splinter group for a while, and say whether it is complete."""
    size = len(members)
    moved = turns.max()
    for _ in range(PIECE // size + 1):
        best = 0.0 if moved else -np.inf
        mover = -1
        for i in range(size):
            gain = (totals[i] - toward[i]) / (size - moved - 1) - toward[i] / max(moved, 1)
            if gain > best + slack and turns[i] == 0:
                best = gain
                mover = i
        if mover < 0 or moved == size - 1:
            return True
        moved += 1
        turns[mover] = moved
        for i in range(size):
            toward[i] += _between(distances, n, members[mover], members[i])
    return False


@kernel()
def _tighten(distances: Floats, n: int, members: Ints, farthest: Floats) -> float:
    """Lower the bounds on each member's largest distance for a while. The diameter once known, else −1."""
    for _ in range(PIECE // len(members) + 1):
        widest = farthest.argmax()
        exact = 0.0
        for member in members:
            exact = max(exact, _between(distances, n, members[widest], member))
        if exact >= farthest[widest]:
            return exact
        farthest[widest] = exact
    return -1.0


def splinter(
    distances: Distances, members: Ints, totals: Floats, diameter: float, progress: Progress
) -> tuple[Ints, Floats]:
    """When each member moves (from 1, or 0 if it stays), and its summed distance to those that move.

    `totals` are the summed distances to all members. Of members that gain alike, the earliest moves.
    """
    turns = np.zeros(len(members), np.int64)
    toward = np.zeros(len(members))
    while not _move(distances.condensed(), distances.n, members, totals, diameter * TIE, toward, turns):
        progress.check()
    return turns, toward


def diana_tree(distances: Distances, progress: Progress) -> Tree:
    n = distances.n
    children = np.empty((n - 1, 2), np.int64)
    heights = np.empty(n - 1)
    waiting: list[tuple[int, int, float, Ints, Floats, Floats, float, Ints]] = []

    def add(members: Ints, totals: Floats, farthest: Floats, scale: float, place: Ints) -> None:
        """Queue a cluster, whose node number will go to `place`. `scale` is that of the last exact totals."""
        if len(members) == 1:
            place[0] = members[0]
            return
        while (diameter := _tighten(distances.condensed(), n, members, farthest)) < 0:
            progress.check()
        if diameter * len(members) * _SHRINKAGE < scale:
            totals = within(SUM, distances, members, progress)
            scale = diameter * len(members)
        heapq.heappush(
            waiting, (-int(on_grid(diameter)), members[0], diameter, members, totals, farthest, scale, place)
        )

    everyone = np.arange(n)
    done = 0.0
    add(everyone, np.zeros(n), within(MAX, distances, everyone, progress), np.inf, np.empty(1, np.int64))
    for merge in range(n - 2, -1, -1):
        _, _, width, members, totals, farthest, scale, place = heapq.heappop(waiting)
        place[0] = n + merge
        heights[merge] = width
        turns, toward = splinter(distances, members, totals, width, progress)
        left = turns > 0
        stayed = turns == 0
        add(members[left], toward[left], farthest[left], scale, children[merge, :1])
        add(members[stayed], (totals - toward)[stayed], farthest[stayed], scale, children[merge, 1:])
        done += 2.0 * np.count_nonzero(left) * np.count_nonzero(stayed)
        progress.update((done / (n * (n - 1))) ** 2)
    return Tree(np.sort(children), heights)
