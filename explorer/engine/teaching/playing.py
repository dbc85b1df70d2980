"""The building of an analysis' tree, as scenes to step through. A step counts the merges or splits made."""

from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import joined, number
from explorer.engine.hierarchy.explanation import LISTED, LeafNames
from explorer.engine.hierarchy.playback import MATRIX_LIMIT, Matrix, PlaybackStep, playback_step
from explorer.engine.model.analysis import Analysis, Cut, Partition
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.stages import series_metric
from explorer.engine.teaching.plane import is_plane

STRIDE = 0.1
"""The share of its clusters that a large tree gains or loses at each beat of playing."""


def clusters_at(analysis: Analysis, step: int) -> int:
    return step + 1 if analysis.linkage.divisive else analysis.tree.n - step


def step_at(analysis: Analysis, k: int) -> int:
    return k - 1 if analysis.linkage.divisive else analysis.tree.n - k


def step_of(cut: Partition) -> int:
    """The step at which there are as many clusters as the cut has branches."""
    k = max(cut.branch_count, 1)
    return step_at(cut.analysis, cut.analysis.tree.attainable(k))


def step_title(analysis: Analysis, step: int) -> str:
    return f"{'Split' if analysis.linkage.divisive else 'Merge'} {step:,} of {analysis.tree.n - 1:,}"


def stepped(analysis: Analysis, step: int, by: int) -> int:
    """At least `by` steps on or back, as far as the ends allow, and never inside a tie that merges at once."""
    tree = analysis.tree
    step = min(max(step + by, 0), tree.n - 1)
    while tree.groups is not None and 0 < step < tree.n - 1 and tree.heights[step] == tree.heights[step - 1]:
        step += 1 if by > 0 else -1
    return step


def next_beat(analysis: Analysis, step: int) -> int:
    """One step at a time among few clusters, and in strides among many, so that any tree plays in a minute."""
    return stepped(analysis, step, max(1, int(STRIDE * clusters_at(analysis, step))))


def shows_own_plane(analysis: Analysis) -> bool:
    """Whether the data are points whose distances are those that the eye sees."""
    return is_plane(analysis.data) and analysis.spec.metric == "euclidean" and analysis.spec.scaling == "none"


@dataclass(frozen=True, eq=False)
class Scene:
    cut: Cut
    step: PlaybackStep
    joining: list[Ints]
    """The leaves of each cluster that joins, or of the two that a split makes."""
    marked: list[tuple[int, int]]
    """The entries of `step.before` that decided."""
    new_rows: list[int]
    """Of `step.after`."""

    @property
    def title(self) -> str:
        """Such as "Merge 2 of 5"."""
        return step_title(self.cut.analysis, step_at(self.cut.analysis, self.cut.k))


def scene_at(analysis: Analysis, step: int, progress: Progress) -> Scene:
    tree = analysis.tree
    small = analysis.prepared.scaled is not None and tree.n <= MATRIX_LIMIT

    def play(at: int) -> PlaybackStep:
        return playback_step(
            tree,
            analysis.leaf_distances,
            analysis.linkage,
            analysis.spec.linkage_values,
            leaf_names(analysis),
            at,
            progress,
            series=analysis.prepared.series_of(analysis.leaf_rows) if small else None,
            measure=series_metric(analysis.spec, progress),
        )

    last = play(step)
    first = stepped(analysis, step, -1)
    cut = Cut(
        analysis, tree.labels(last.nodes), ByCount(len(last.nodes)), branches=last.nodes, nodes=last.nodes
    )
    if step - first > 1:
        return _tie(cut, last, play(first + 1).before, tree.nodes_at(tree.n - first))
    sides = [] if last.node is None else [tree.leaves(side) for side in tree.children[last.node - tree.n]]
    marked = [last.marked] if last.marked else []
    return Scene(cut, last, sides, marked, [] if last.new_row is None else [last.new_row])


def scenes(analysis: Analysis, progress: Progress) -> list[Scene]:
    """One for each merge or split, in order."""
    found = []
    step = 0
    while step < analysis.tree.n - 1:
        progress.check()
        step = stepped(analysis, step, 1)
        found.append(scene_at(analysis, step, progress))
    return found


def leaf_names(analysis: Analysis) -> LeafNames:
    return LeafNames(analysis.leaf_names, analysis.leaf_rows)


def _tie(cut: Cut, last: PlaybackStep, before: Matrix | None, earlier: Ints) -> Scene:
    """All the merges of one height as one scene."""
    analysis = cut.analysis
    tree = cut.analysis.tree
    merging = earlier[~np.isin(earlier, cut.nodes)].tolist()
    groups = [
        list(nodes) for _, nodes in groupby(merging, lambda node: cut.leaf_labels[tree.leaves(node)[0]])
    ]

    def named(nodes: list[int]) -> str:
        if len(nodes) > LISTED:
            return f"{len(nodes):,} clusters"
        in_row_order = sorted(map(tree.leaves, nodes), key=lambda leaves: analysis.leaf_rows[leaves].min())
        return joined([leaf_names(analysis).braced(leaves) for leaves in in_row_order])

    who = (
        ", and also ".join(map(named, groups))
        if len(groups) <= 2
        else f"{named(merging)} into {len(groups):,}"
    )
    height = float(tree.node_heights[last.node])
    caption = f"{analysis.linkage.label} linkage joins {who} at once: they tie at {number(height)}."
    marked = []
    new_rows = []
    if before and last.after:
        marked = [
            (i, j) for i, j in np.argwhere(np.isclose(before.values, height, 1e-9, 0)).tolist() if i < j
        ]
        new_rows = [row for row, node in enumerate(last.after.nodes) if node not in before.nodes]
    step = replace(last, caption=caption, before=before, pairs=(), centres=())
    return Scene(cut, step, [tree.leaves(node) for node in merging], marked, new_rows)
