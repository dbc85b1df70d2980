"""The building of an analysis' tree, as scenes to step through. A step counts the merges or splits made."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import joined, number
from explorer.engine.hierarchy.explanation import LISTED, braced
from explorer.engine.hierarchy.playback import MATRIX_LIMIT, Matrix, PlaybackStep, playback_step
from explorer.engine.metrics import between
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.partition import Cut, Partition
from explorer.engine.validity.embedding import plane

STRIDE = 0.1
"""The share of its clusters that a large tree gains or loses at each beat of playing."""


def clusters_at(analysis: Analysis, step: int) -> int:
    return step + 1 if analysis.settings.linkage.divisive else analysis.tree.n - step


def step_at(analysis: Analysis, k: int) -> int:
    return k - 1 if analysis.settings.linkage.divisive else analysis.tree.n - k


def step_of(cut: Partition) -> int:
    """The step at which there are as many clusters as the cut has branches."""
    k = len(cut.branches) if isinstance(cut, Cut) else max(cut.k, 1)
    return step_at(cut.analysis, cut.analysis.tree.attainable(k))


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


def map_of(analysis: Analysis, progress: Progress) -> tuple[Floats, str]:
    """A place on a plane for each leaf, and a title."""
    scaled = analysis.prepared.scaled
    if scaled and analysis.settings.metric.key == "euclidean" and scaled.series.block.shape[1:] == (2, 1):
        return scaled.series.block[analysis.places(analysis.rows), :, 0], "The points"
    places, share = plane(analysis.distances, progress)
    return places, f"Map, showing {share:.0%} of the variation"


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


def scene_at(analysis: Analysis, step: int, progress: Progress) -> Scene:
    tree, settings, scaled = analysis.tree, analysis.settings, analysis.prepared.scaled
    small = scaled is not None and tree.n <= MATRIX_LIMIT
    play = partial(
        playback_step,
        *(tree, analysis.distances, settings.linkage, settings.linkage_values, analysis.leaf_names),
        progress=progress,
        series=scaled.series.take(analysis.places(analysis.rows)) if scaled and small else None,
        measure=partial(
            between, metric=settings.metric, values=settings.metric_values, progress=progress.quiet()
        ),
    )
    last, first = play(step), stepped(analysis, step, -1)
    cut = Cut(analysis, last.nodes, {"k": len(last.nodes)})
    if step - first > 1:
        return _tie(cut, last, play(first + 1).before, tree.nodes_at(tree.n - first))
    sides = [] if last.node is None else [tree.leaves(side) for side in tree.children[last.node - tree.n]]
    return Scene(
        cut, last, sides, [last.marked] if last.marked else [], [] if last.new_row is None else [last.new_row]
    )


def _tie(cut: Cut, last: PlaybackStep, before: Matrix | None, earlier: Ints) -> Scene:
    """All the merges of one height as one scene."""
    analysis, tree = cut.analysis, cut.analysis.tree
    merging = earlier[~np.isin(earlier, cut.nodes)].tolist()
    groups = [
        list(nodes) for _, nodes in groupby(merging, lambda node: cut.leaf_labels[tree.leaves(node)[0]])
    ]

    def named(nodes: list[int]) -> str:
        if len(nodes) > LISTED:
            return f"{len(nodes):,} clusters"
        return joined([braced(analysis.leaf_names, np.sort(tree.leaves(node))) for node in nodes])

    who = (
        ", and also ".join(map(named, groups))
        if len(groups) <= 2
        else f"{named(merging)} into {len(groups):,}"
    )
    height = float(tree.node_heights[last.node])
    caption = f"{analysis.settings.linkage.label} linkage joins {who} at once: they tie at {number(height)}."
    marked, new_rows = [], []
    if before and last.after:
        marked = [
            (i, j) for i, j in np.argwhere(np.isclose(before.values, height, 1e-9, 0)).tolist() if i < j
        ]
        new_rows = [row for row, node in enumerate(last.after.nodes) if node not in before.nodes]
    step = replace(last, caption=caption, before=before, pairs=(), centres=())
    return Scene(cut, step, [tree.leaves(node) for node in merging], marked, new_rows)
