"""Cuts of a tree into branches: sets of nodes that hold every leaf once."""

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.tree import Tree


def covering(tree: Tree, nodes: Ints) -> Ints:
    """The `nodes` in leaf order, once it is checked that they are such a set."""
    if len(nodes) and ((nodes >= 0) & (nodes <= tree.root)).all():
        branches = nodes[np.argsort(tree.starts[nodes])]
        ends = tree.sizes[branches].cumsum()
        if np.array_equal(np.append(tree.starts[branches], tree.n), np.append(0, ends)):
            return branches
    raise InputError("The nodes of a cut must be branches of the tree that hold every leaf once.")


def around(tree: Tree, branches: Ints, node: int) -> list[int]:
    """Branches that hold all leaves but those of `node`, as like `branches` as can be."""
    first = tree.starts[node]
    starts = tree.starts[branches]
    apart = (starts + tree.sizes[branches] <= first) | (starts >= first + tree.sizes[node])
    nodes: list[int] = branches[apart].tolist()
    while tree.sizes[node] < tree.sizes[branches[~apart]].sum():
        parent = int(tree.parents[node])
        nodes.append(int(tree.children[parent - tree.n].sum()) - node)
        node = parent
    return nodes


def height_bounds(tree: Tree, branches: Ints) -> tuple[float, float]:
    """The highest merge that the cut applies, and the lowest that it does not."""
    reach = np.append(tree.reach, np.inf)
    return float(reach[branches].max()), float(reach[tree.parents[branches]].min())


def why_no_height(tree: Tree, branches: Ints) -> str:
    """For a cut by the order of the merges that no height gives."""
    low, high = height_bounds(tree, branches)
    unmade = slice(tree.n - len(branches), None)
    if tree.inversions[unmade].any() and np.isfinite(high) and tree.heights[unmade].min() < low * (1 - TIE):
        return "An inversion leaves no height for this cut: a later merge lies lower than an earlier one."
    return "This cut splits a tie: several merges have the same height, and their order decided."


def in_leaf_order(tree: Tree, labels: Ints) -> Ints:
    """The same grouping, with its clusters numbered as they first appear among the leaves."""
    found, firsts = np.unique(labels[tree.order], return_index=True)
    found = found[np.argsort(firsts)]
    numbers = np.zeros(labels.max() + 1, np.int64)
    numbers[found[found > 0]] = np.arange(1, np.count_nonzero(found) + 1)
    return numbers[labels]
