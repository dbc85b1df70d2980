"""Which colour each cluster has. It keeps it while the cut moves, and through a change of tree."""

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import rows_by_name
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.insight.second_opinion import FlatPartition, Match
from explorer.engine.model.analysis import Cut, Partition

PALETTE = 12
"""The number of cluster colours that a theme has."""


@memoised
def node_colours(tree: Tree) -> Ints:
    """A colour for each node; modulo `PALETTE` it is a place in the palette.

    At a split the larger part keeps the colour, and the other takes the next that neither neighbour has.
    """
    colours = [0] * (tree.root + 1)
    sizes = tree.sizes.tolist()
    starts = tree.starts.tolist()
    # The colours of the clusters on either side of a position.
    beginning = {0: 0}
    ending = {tree.n: 0}
    fresh = 0
    for node, pair in zip(range(tree.root, 0, -1), tree.children[::-1].tolist(), strict=False):
        smaller, larger = sorted(pair, key=lambda child: (sizes[child], -child))
        near = colours[node], ending.get(starts[node], 0), beginning.get(starts[node] + sizes[node], 0)
        fresh += 1
        while fresh >= PALETTE and any((fresh - colour) % PALETTE == 0 for colour in near):
            fresh += 1
        for child, colour in ((larger, colours[node]), (smaller, fresh)):
            colours[child] = beginning[starts[child]] = ending[starts[child] + sizes[child]] = colour
    return np.array(colours)


def _own_colours(cut: Partition) -> Ints:
    """By label, before the cut's own order of the palette is applied."""
    if isinstance(cut, FlatPartition):
        return _partners(cut.match, cut.cut)
    if isinstance(cut, Cut):
        return np.append(-1, node_colours(cut.analysis.tree)[cut.nodes])
    return np.arange(-1, cut.k)


def _partners(match: Match, cut: Partition) -> Ints:
    own = _own_colours(cut)
    spare = own.max() + 1 + np.arange(max(match.partners.max() - cut.k, 0))
    return np.append(own, spare)[match.partners]


def _in_palette(colours: Ints, cut: Partition) -> Ints:
    order = np.array(cut.extras.palette if len(cut.extras.palette) == PALETTE else range(PALETTE))
    return np.where(colours < 0, -1, order[colours % PALETTE])


@memoised
def colours_of(cut: Partition) -> Ints:
    """By label: a place in the palette, and −1 for the unassigned."""
    return _in_palette(_own_colours(cut), cut.cut if isinstance(cut, FlatPartition) else cut)


def partner_colours(match: Match, cut: Partition) -> Ints:
    """By the label of the grouping matched with `cut`: its partner's colour, or one that the cut does not use."""
    return _in_palette(_partners(match, cut), cut)


def inherited_palette(cut: Partition, earlier: Partition) -> tuple[int, ...]:
    """The order of the palette in which the most series keep the colour that they had in an earlier result."""
    rows = rows_by_name(cut.analysis.data.names, earlier.analysis.data.names)
    before = np.append(colours_of(earlier)[earlier.labels], -1)[rows]
    now = _own_colours(cut)[cut.labels]
    both = (before >= 0) & (now >= 0)
    shared = np.bincount(now[both] % PALETTE * PALETTE + before[both], minlength=PALETTE**2)
    order: dict[int, int] = {}
    for cell in np.argsort(-shared, kind="stable").tolist():
        own, old = divmod(cell, PALETTE)
        if own not in order and old not in order.values():
            order[own] = old
    return tuple(order[own] for own in range(PALETTE))
