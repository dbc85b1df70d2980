"""Other groupings to hold the cut against: the known classes, and the flat methods."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Values, find
from explorer.engine.model.partition import Partition, in_leaf_order
from explorer.engine.partitions import FLAT_METHODS, flat_labels
from explorer.engine.validity.agreement import adjusted_rand, matched


@dataclass(frozen=True, eq=False)
class Match:
    """How a grouping of the same series agrees with the cut."""

    adjusted_rand: float
    partners: Ints
    """By the other grouping's label: the cluster of the cut that it overlaps most, or one past the last."""
    differing: Ints
    """The series that both assign, but not to partners."""

    @classmethod
    def of(cls, cut: Ints, other: Ints) -> "Match":
        renumbered = matched(cut, other) if cut.max() * other.max() <= 1_000_000 else _by_majority(cut, other)
        partners = np.zeros(other.max() + 1, np.int64)
        partners[other] = renumbered
        differing = np.flatnonzero((cut != renumbered) & (cut > 0) & (other > 0))
        return cls(adjusted_rand(cut, other), partners, differing)

    def colours(self, cut: Partition) -> Ints:
        """By the other grouping's label: its partner's colour, or one that the cut does not use."""
        spare = cut.colours.max() + 1 + np.arange(max(self.partners.max() - cut.k, 0))
        return np.append(cut.colours, spare)[self.partners]


def _by_majority(cut: Ints, other: Ints) -> Ints:
    """For thousands of clusters, where the best one-to-one match would take too long."""
    pairs, counts = np.unique_counts(other * (cut.max() + 1) + cut)
    labels, partners = np.divmod(pairs[np.argsort(counts, kind="stable")], cut.max() + 1)
    best = np.zeros(other.max() + 1, np.int64)
    best[labels] = partners
    return np.where(other > 0, best[other], 0)


class FlatPartition(Partition):
    """A flat method's grouping, at the cut's k where the method takes one."""

    def __init__(self, cut: Partition, method: str, values: Values, progress: Progress) -> None:
        entry, analysis = find(FLAT_METHODS, method, "method"), cut.analysis
        labels = flat_labels(method, values, analysis.evidence, cut.leaf_labels, progress)
        recipe = {"method": method, "label": entry.label, "values": entry.values(values)}
        super().__init__(analysis, in_leaf_order(analysis.tree, labels), recipe)
        self.cut = cut
        self.match = Match.of(cut.labels, self.labels)
        self.score(progress)

    @cached_property
    def colours(self) -> Ints:
        return self.match.colours(self.cut)
