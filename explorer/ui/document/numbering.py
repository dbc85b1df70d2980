"""A cluster keeps its number through a change of settings, and a result that comes back has its old numbers."""

from explorer.engine.core.arrays import Ints
from explorer.engine.model.analysis import Partition
from explorer.engine.model.spec import Spec
from explorer.engine.model.succession import continued_numbers, partners

MOST_MATCHED = 200
"""More clusters than this are numbered along the leaves."""


class Numbering:
    def __init__(self) -> None:
        self._seen: dict[Spec, Ints] = {}

    def after(self, earlier: Partition, cut: Partition) -> Partition:
        """`cut` comes numbered along the leaves, and stays so if it is another cut of the same tree."""
        if max(earlier.k, cut.k) > MOST_MATCHED:
            return cut
        self._seen[earlier.spec] = earlier.numbers
        numbers = self._seen.get(cut.spec)
        if numbers is not None and len(numbers) == cut.k + 1:
            return cut.renumbered(numbers)
        if cut.analysis is earlier.analysis:
            return cut
        before = earlier.roster.labels_of(cut.analysis.data.names)
        return cut.renumbered(continued_numbers(partners(before, cut.labels)))
