"""How far two labellings of the same objects agree. Labels count from 1, and 0 means unassigned."""

import numpy as np

from explorer.engine.core.arrays import Ints


def crosstab(a: Ints, b: Ints) -> Ints:
    """`[i, j]` counts the objects labelled i in `a` and j in `b`. Row and column 0 hold the unassigned."""
    rows = a.max() + 1
    columns = b.max() + 1
    return np.bincount(a * columns + b, minlength=rows * columns).reshape(rows, columns)


def adjusted_rand(a: Ints, b: Ints) -> float:
    """1 for the same groups and about 0 for chance, over the objects that both assign; NaN under two."""
    both = (a > 0) & (b > 0)
    a = a[both]
    b = b[both]
    if len(a) < 2:
        return np.nan
    in_a = _pairs_together(a)
    in_b = _pairs_together(b)
    in_both = _pairs_together(a * (b.max() + 1) + b)
    if in_a == in_b == in_both:
        return 1.0
    chance = in_a * in_b / (len(a) * (len(a) - 1) // 2)
    return (in_both - chance) / ((in_a + in_b) / 2 - chance)


def _pairs_together(labels: Ints) -> int:
    sizes = np.unique_counts(labels).counts
    return int(sizes @ (sizes - 1)) // 2


def matched(reference: Ints, other: Ints) -> Ints:
    """`other`, renumbered to equal `reference` on as many objects as possible.

    0 stays 0, and a cluster left without a partner is numbered after the reference's last.
    """
    from scipy.optimize import linear_sum_assignment

    shared = crosstab(reference, other)[1:, 1:]
    rows, columns = linear_sum_assignment(shared, maximize=True)
    numbers = np.zeros(other.max() + 1, np.int64)
    numbers[columns + 1] = rows + 1
    spare = np.setdiff1d(other, np.append(columns + 1, 0))
    numbers[spare] = reference.max() + 1 + np.arange(len(spare))
    return numbers[other]
