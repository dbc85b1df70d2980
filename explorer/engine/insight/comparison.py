"""Two results for the same data, side by side."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree, restricted
from explorer.engine.model.analysis import Analysis
from explorer.engine.validity.comparison import TreeAgreement, compare_trees, untangle


@dataclass(frozen=True, eq=False)
class Comparison:
    rows: Ints
    """The series that are in both trees. Leaf i of either tree is `rows[i]`."""
    trees: tuple[Tree, Tree]
    """Untangled."""
    agreement: TreeAgreement

    @classmethod
    def of(cls, a: Analysis, b: Analysis, progress: Progress) -> "Comparison":
        rows = np.intersect1d(a.leaf_rows, b.leaf_rows)
        if len(rows) < 2:
            raise InputError("The two results have fewer than 2 series in common.")
        first, second = (restricted(each.tree, each.leaves[rows]) for each in (a, b))
        agreement = compare_trees(first, second, progress)
        return cls(rows, untangle(first, second, progress), agreement)
