"""A grouping reduced to a glance: the top of its tree, and a typical curve for each of its largest clusters."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.insight.groupings import Aspect, OtherGrouping, other_groupings, usual_spec
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.spec import Spec
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.preview import CurveSet
from explorer.engine.summaries.tree_layout import TreeLayout

MOST_CURVES = 6
FINEST_BRANCH = 1 / 30
"""A branch with a smaller share of the leaves is one line."""


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """It keeps no distances."""

    aspect: Aspect
    spec: Spec
    k: int
    agreement: float
    lines: Floats
    """Rows of height, position, height, position, each from 0 to 1."""
    line_colours: Ints
    typical: list[tuple[int, int, Floats]]
    """Colour, size, and the medoid's values from 0 to 1. Empty for a distance matrix."""
    verdict: str = ""
    """Its headline, once it is known."""


def thumbnails(analysis: Analysis, progress: Progress) -> Iterator[list[Thumbnail]]:
    """The list so far, after each grouping and then after each verdict. Known classes put it in order."""
    cuts = []
    shown = []
    for grouping in other_groupings(analysis.source, usual_spec(analysis.spec), progress, analysis):
        cuts.append(grouping.cut)
        shown.append(_thumbnail(grouping))
        yield _ranked(shown)
    for place, cut in enumerate(cuts):
        shown[place] = replace(shown[place], verdict=cut.analysis.verdict(progress.quiet(1)).headline)
        yield _ranked(shown)


def _ranked(shown: list[Thumbnail]) -> list[Thumbnail]:
    return sorted(shown, key=lambda each: -np.nan_to_num(each.agreement))


def _thumbnail(grouping: OtherGrouping) -> Thumbnail:
    cut = grouping.cut
    tree = cut.analysis.tree
    layout = TreeLayout(tree)
    links = layout.links(0, tree.n, FINEST_BRANCH * tree.n)
    firsts = cut.leaf_labels[tree.order[tree.starts[links.nodes]]]
    lasts = cut.leaf_labels[tree.order[tree.starts[links.nodes] + tree.sizes[links.nodes] - 1]]
    return Thumbnail(
        aspect=grouping.aspect,
        spec=cut.analysis.spec,
        k=cut.k,
        agreement=grouping.agreement,
        lines=links.ends / np.tile([layout.top, tree.n], 2),
        line_colours=colours_of(cut)[np.where(firsts == lasts, firsts, 0)],
        typical=_typical(cut),
    )


def _typical(cut: Partition) -> list[tuple[int, int, Floats]]:
    prepared = cut.analysis.prepared
    if prepared.scaled is None:
        return []
    labels = np.sort(np.argsort(-cut.sizes[1:], kind="stable")[:MOST_CURVES] + 1).tolist()
    medoids = prepared.series_of(np.array([cut.medoid(label) for label in labels]))
    curves = CurveSet.of(prepared.scaled, medoids, 0)
    low, high = curves.y_range
    shares = (curves.y - low) / (high - low or 1)
    return [
        (int(colours_of(cut)[label]), int(cut.sizes[label]), share)
        for label, share in zip(labels, shares, strict=True)
    ]
