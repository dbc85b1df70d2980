"""How the linkages account for a merge, in words and numbers."""

import numpy as np

from explorer.engine.core.text import joined, number
from explorer.engine.hierarchy.diana import splinter
from explorer.engine.hierarchy.explanation import LISTED, Centre, Merge, Reason
from explorer.engine.hierarchy.pairs import MAX, MIN, SUM, within


def linked(merge: Merge) -> Reason:
    everyone = np.arange(merge.tree.n)
    i, j = merge.extreme_pair(MIN)
    height = (
        f"The sum of squares of all clusters is then {number(merge.value**2)}, whose root is {merge.height}"
    )
    for leaf, other in ((i, j), (j, i)):
        if merge.partner(MIN, leaf, everyone[everyone != leaf]) == other:
            return Reason(
                f"{merge.name(other)} is the nearest neighbour of {merge.name(leaf)}. {height}", [(i, j)]
            )
    return Reason(f"no two clusters are better linked by their neighbours. {height}", merge.pairs())


def ward(merge: Merge) -> Reason:
    rise = number(merge.value**2 / 2)
    text = f"the sum of squares rises by {rise}, so the height is √(2 × {rise}) = {merge.height}"
    return Reason(text, centres=merge.means())


def mean(merge: Merge, kind: str = "mean") -> Reason:
    pairs = merge.pairs()
    subject = f"the {kind} of {merge.all_distances()}" if len(pairs) > 1 else "their distance"
    return Reason(f"{subject} is {merge.height}", pairs)


def extreme(merge: Merge, how: int, word: str) -> Reason:
    i, j = merge.extreme_pair(how)
    return Reason(
        f"their {word} members, {merge.name(i)} and {merge.name(j)}, are {merge.height} apart", [(i, j)]
    )


def weighted(merge: Merge) -> Reason:
    if merge.halves is None:
        return _recalled(merge, "with the branches of every merge counting alike, their mean distance")
    first, second, _ = map(number, merge.halves)
    text = f"the newer one's halves were {first} and {second} from the other, and the mean of those is"
    return Reason(f"{text} {merge.height}", merge.pairs())


def flexible(merge: Merge) -> Reason:
    beta = number(merge.values["beta"])
    if merge.halves is None:
        return _recalled(merge, f"with β = {beta}, their distance")
    first, second, between = map(number, merge.halves)
    text = f"the newer one's halves were {first} and {second} from the other and {between} apart"
    return Reason(f"{text}, which with β = {beta} gives {merge.height}", merge.pairs())


def _recalled(merge: Merge, subject: str) -> Reason:
    return Reason(f"{subject} is {merge.height}", merge.pairs()) if len(merge.members) > 2 else mean(merge)


def energy(merge: Merge) -> Reason:
    a, b = merge.sides
    factor = len(a) * len(b) / (len(a) + len(b))
    in_a = merge.mean_within(a)
    in_b = merge.mean_within(b)
    between = number((merge.value / factor + in_a + in_b) / 2)
    inside = (number(in_a), number(in_b))
    return Reason(
        f"the mean distance is {between} between them and {joined(inside)} within them, "
        f"and {number(factor)} × (2 × {between} − {' − '.join(inside)}) is {merge.height}",
        merge.pairs(),
    )


def minimax(merge: Merge) -> Reason:
    leaf, _ = merge.central(MAX, merge.members)
    edge = merge.partner(MAX, leaf, merge.members[merge.members != leaf])
    text = f"every member lies within {merge.height} of {merge.name(leaf)}, the prototype"
    return Reason(text, [(leaf, edge)], [Centre.of([leaf])])


def hausdorff(merge: Merge) -> Reason:
    i, j = merge.loneliest_pair()
    text = f"{merge.name(i)} is farthest from the other cluster, {merge.height} from its nearest member"
    return Reason(f"{text} {merge.name(j)}", [(i, j)])


def medoid(merge: Merge) -> Reason:
    i, j = (merge.central(SUM, side)[0] for side in merge.sides)
    text = f"their medoids, {merge.name(i)} and {merge.name(j)}, are {merge.height} apart"
    return Reason(text, [(i, j)], [Centre.of([i]), Centre.of([j])])


def hacam(merge: Merge) -> Reason:
    leaf, total = merge.central(SUM, merge.members)
    first, second = (merge.central(SUM, side)[1] for side in merge.sides)
    return Reason(
        f"the distances to the new medoid, {merge.name(leaf)}, sum to {number(total)}; less the "
        f"{number(first)} and {number(second)} around the old ones, that is {number(total - first - second)}",
        centres=[Centre.of([leaf])],
    )


def diana(merge: Merge) -> Reason:
    totals = within(SUM, merge.distances, merge.members, merge.progress)
    turns, _ = splinter(merge.distances, merge.members, totals, merge.value, merge.progress)
    order = np.argsort(turns)[np.count_nonzero(turns == 0) :]
    first, *followers = merge.members[order].tolist()
    names = [merge.name(leaf) for leaf in followers[:LISTED]]
    if len(followers) > LISTED:
        names[-1] = f"{len(followers) - LISTED + 1:,} more"
    text = (
        f"it is the widest cluster, {merge.height} across. {merge.name(first)} leaves first, at a mean "
        f"distance of {number(totals[order[0]] / (len(turns) - 1))} from the rest"
    )
    text += f", followed by {joined(names)}" if names else ", and none follows"
    return Reason(text, [merge.widest_pair()], splinter=merge.members[order])
