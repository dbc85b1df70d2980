"""One step in the building of a tree, with what it takes to show and explain it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy.clusters import SeriesMetric
from explorer.engine.hierarchy.explanation import Centre, LeafNames, Merge, Reason
from explorer.engine.hierarchy.linkage import Linkage, LinkageInput
from explorer.engine.hierarchy.tree import Tree

MATRIX_LIMIT = 12
"""The most objects for which a step has its matrices."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """The distances between clusters, with the rows in the order of their first series in the data."""

    nodes: list[int]
    labels: list[str]
    values: Floats

    def between(self, a: int, b: int) -> float:
        return float(self.values[self.nodes.index(a), self.nodes.index(b)])


@dataclass(frozen=True, eq=False)
class PlaybackStep:
    nodes: Ints
    """The clusters after the step, in leaf order."""
    caption: str
    node: int | None = None
    """The node that the step makes or splits. Step 0 has none."""
    before: Matrix | None = None
    """For a split, the distances among the members of the cluster that splits."""
    marked: tuple[int, int] | None = None
    """The row and column in `before` of the entry that decided: the smallest, or for a split the largest.

    Inside a tie that is merged at once, it is the entry of the two clusters that join.
    """
    after: Matrix | None = None
    """Step 0 has only this one, and a split has none."""
    new_row: int | None = None
    """The row of `node` in `after`."""
    pairs: Sequence[tuple[int, int]] = ()
    """The pairs of leaves whose distances decided."""
    centres: Sequence[Centre] = ()
    """The centres that decided: two with the distance between them, or the one of the new cluster."""
    splinter: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """For a split, the leaves in the order in which they left."""


def playback_step(
    tree: Tree,
    distances: Distances,
    linkage: Linkage,
    values: Values,
    names: LeafNames,
    step: int,
    progress: Progress,
    *,
    series: Series | None = None,
    measure: SeriesMetric | None = None,
) -> PlaybackStep:
    """The state after `step` merges or splits, from 0 to n − 1. `names` are those of the leaves.

    A linkage that needs the series has matrices only if `series` and `measure` are given.
    """
    n = tree.n
    if not 0 <= step < n:
        raise InputError(f"This tree has steps 0 to {n - 1:,}, not {step:,}.")
    if linkage.divisive:
        return _split(Merge(tree, 2 * n - 1 - step, distances, values, names, progress), linkage, step)
    matrices = []
    if n <= MATRIX_LIMIT and linkage.clusters and (series is not None or not linkage.needs_series):
        matrices = _replay(
            tree, linkage, LinkageInput(distances, values, progress, series, measure), names, step
        )
    if step == 0:
        caption = f"Each of the {n:,} starts as a cluster of its own."
        return PlaybackStep(tree.nodes_at(n), caption, after=matrices[0] if matrices else None)

    node = n + step - 1
    older, newer = sorted(tree.children[step - 1].tolist())
    merge = Merge(tree, node, distances, values, names, progress)
    if matrices and newer >= n and tree.parts[newer - n] == 1:
        then = matrices[newer - n]
        (a, b) = tree.children[newer - n].tolist()
        merge = replace(merge, halves=(then.between(a, older), then.between(b, older), then.between(a, b)))
    tied = 2 if tree.groups is None else np.count_nonzero(tree.groups == tree.groups[step - 1]) + 1
    if tied > 2:
        reason = Reason(f"they are part of a tie, in which {tied:,} clusters join at once at {merge.height}")
    else:
        reason = linkage.explain(merge)
    first, second = (names.braced(side) for side in merge.sides)
    caption = f"{linkage.label} linkage joins {first} and {second}: {reason.text}."
    if tree.inversions[step - 1]:
        caption += " That is lower than a merge inside it: an inversion."
    result = PlaybackStep(tree.nodes_at(n - step), caption, node, pairs=reason.pairs, centres=reason.centres)
    if not matrices:
        return result
    before, after = matrices[-2:]
    row, column = sorted((before.nodes.index(older), before.nodes.index(newer)))
    return replace(result, before=before, marked=(row, column), after=after, new_row=after.nodes.index(node))


def _replay(tree: Tree, linkage: Linkage, given: LinkageInput, names: LeafNames, steps: int) -> list[Matrix]:
    """The matrix at the start, and after each of the first merges."""
    assert linkage.clusters
    clusters = linkage.clusters(given)
    live = {leaf: leaf for leaf in range(tree.n)}

    def matrix() -> Matrix:
        nodes = sorted(live, key=lambda node: names.rows[tree.leaves(node)].min())
        handles = np.array([live[node] for node in nodes])
        values = np.zeros((len(nodes), len(nodes)))
        for i in range(1, len(nodes)):
            values[i, :i] = values[:i, i] = clusters.apart(handles[i], handles[:i])
        return Matrix(nodes, [names.braced(tree.leaves(node)) for node in nodes], values)

    matrices = [matrix()]
    for merge, (older, newer) in enumerate(np.sort(tree.children[:steps]).tolist()):
        clusters.join(live[newer], live.pop(older), tree.parts[merge])
        live[tree.n + merge] = live.pop(newer)
        matrices.append(matrix())
    return matrices


def _split(merge: Merge, linkage: Linkage, step: int) -> PlaybackStep:
    tree = merge.tree
    names = merge.names

    def matrix(leaves: Ints) -> Matrix | None:
        if len(leaves) > MATRIX_LIMIT:
            return None
        leaves = names.by_row(leaves)
        labels = [names.braced(leaf) for leaf in leaves[:, None]]
        return Matrix(leaves.tolist(), labels, merge.distances.block(leaves, leaves))

    if step == 0:
        return PlaybackStep(
            tree.nodes_at(1), f"All {tree.n:,} start in one cluster.", after=matrix(np.arange(tree.n))
        )
    reason = linkage.explain(merge)
    before = matrix(merge.members)
    row, column = np.flatnonzero(np.isin(names.by_row(merge.members), reason.pairs[0])).tolist()
    return PlaybackStep(
        tree.nodes_at(step + 1),
        f"{linkage.label} splits {names.braced(merge.members)}: {reason.text}.",
        merge.node,
        before,
        marked=(row, column) if before else None,
        pairs=reason.pairs,
        splinter=reason.splinter,
    )
