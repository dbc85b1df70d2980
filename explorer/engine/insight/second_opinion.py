"""Other groupings to hold the cut against: the known classes, and the flat methods."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find
from explorer.engine.hierarchy.cuts import in_leaf_order
from explorer.engine.model.analysis import Partition
from explorer.engine.model.succession import continued_numbers
from explorer.engine.model.view import Display
from explorer.engine.partitions import FLAT_METHODS, flat_labels
from explorer.engine.validity.agreement import adjusted_rand, matched

MOST_PAIRS = 1_000_000
"""Of clusters, for a one-to-one match."""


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
        renumbered = (
            matched(cut, other) if cut.max() * other.max() <= MOST_PAIRS else _by_majority(cut, other)
        )
        partners = np.zeros(other.max() + 1, np.int64)
        partners[other] = renumbered
        differing = np.flatnonzero((cut != renumbered) & (cut > 0) & (other > 0))
        return cls(adjusted_rand(cut, other), partners, differing)


def _by_majority(cut: Ints, other: Ints) -> Ints:
    """For thousands of clusters, where the best one-to-one match would take too long."""
    pairs, counts = np.unique_counts(other * (cut.max() + 1) + cut)
    labels, partners = np.divmod(pairs[np.argsort(counts, kind="stable")], cut.max() + 1)
    best = np.zeros(other.max() + 1, np.int64)
    best[labels] = partners
    return np.where(other > 0, best[other], 0)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FlatPartition(Partition):
    """A flat method's grouping, at the k of `cut` where the method takes one."""

    cut: Partition
    label: str
    """Of the method."""

    @classmethod
    def against(cls, cut: Partition, leaf_labels: Ints, label: str, progress: Progress) -> "FlatPartition":
        """With each group numbered like the cluster that it matches, and its scores and its match ready."""
        flat = cls(
            cut.analysis, in_leaf_order(cut.analysis.tree, leaf_labels), cut.criterion, cut=cut, label=label
        )
        if cut.k * flat.k <= MOST_PAIRS:
            flat = flat.renumbered(continued_numbers(flat.match.partners))
        flat.score(progress)
        _ = flat.match
        return flat

    @cached_property
    def match(self) -> Match:
        return Match.of(self.cut.labels, self.labels)


def second_opinion(cut: Partition, display: Display, progress: Progress) -> FlatPartition:
    """By the flat method that `display` names."""
    method = find(FLAT_METHODS, display.second, "method")
    values = method.values(display.second_values)
    evidence = cut.analysis.evidence
    work = partial(flat_labels, method.key, values, evidence, cut.leaf_labels, progress)
    labels = evidence.remember((method.key, values, *cut.keys), work, progress)
    return FlatPartition.against(cut, labels, method.label, progress)


def saved_second_opinion(cut: Partition, progress: Progress) -> FlatPartition | None:
    """The one that the cut's view asks for, unless its method has no answer, as on screen."""
    if cut.extras.view.display.second:
        with suppress(InputError):
            return second_opinion(cut, cut.extras.view.display, progress.quiet())
    return None
