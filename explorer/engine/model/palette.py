"""Each cluster's place in the palette. It is part of what a cluster keeps from one result to the next."""

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import memoised
from explorer.engine.hierarchy.tree import Tree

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
    for node, pair in zip(range(tree.root, 0, -1), tree.pairs(-1), strict=False):
        smaller, larger = sorted(pair, key=lambda child: (sizes[child], -child))
        near = colours[node], ending.get(starts[node], 0), beginning.get(starts[node] + sizes[node], 0)
        fresh += 1
        while fresh >= PALETTE and any((fresh - colour) % PALETTE == 0 for colour in near):
            fresh += 1
        for child, colour in ((larger, colours[node]), (smaller, fresh)):
            colours[child] = beginning[starts[child]] = ending[starts[child] + sizes[child]] = colour
    return np.array(colours)


def in_palette(colours: Ints, palette: tuple[int, ...]) -> Ints:
    """Places in a palette of this order, or in the theme's own if it is empty. −1 stays."""
    order = np.array(palette if len(palette) == PALETTE else range(PALETTE))
    return np.where(colours < 0, -1, order[colours % PALETTE])


def palette_keeping(colours: Ints, places: Ints) -> tuple[int, ...]:
    """The order that takes the most entries of `colours` to the same entries of `places`."""
    both = (colours >= 0) & (places >= 0)
    shared = np.bincount(colours[both] % PALETTE * PALETTE + places[both], minlength=PALETTE**2)
    order: dict[int, int] = {}
    for cell in np.argsort(-shared, kind="stable").tolist():
        own, old = divmod(cell, PALETTE)
        if own not in order and old not in order.values():
            order[own] = old
    return tuple(order[own] for own in range(PALETTE))
