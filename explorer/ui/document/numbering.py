"""A cluster keeps its number through a change of settings, and a result that comes back has its old numbers."""

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import token
from explorer.engine.model.analysis import Partition
from explorer.engine.model.spec import Spec
from explorer.engine.model.succession import continued_numbers, partners

MOST_MATCHED = 200
"""More clusters than this are numbered along the leaves."""


def _key(cut: Partition) -> tuple[object, Spec]:
    return token(cut.analysis.source), cut.spec


class Numbering:
    def __init__(self) -> None:
        self._seen: dict[tuple[object, Spec], Ints] = {}

    def after(self, earlier: Partition, cut: Partition) -> Partition:
        """`cut` comes numbered along the leaves, and stays so if it is another cut of the same tree."""
        if max(earlier.k, cut.k) > MOST_MATCHED:
            return cut
        self._seen[_key(earlier)] = earlier.numbers
        numbers = self._seen.get(_key(cut))
        if numbers is not None and len(numbers) == cut.k + 1:
            return cut.renumbered(numbers)
        if cut.analysis is earlier.analysis:
            return cut
        before = earlier.roster.labels_of(cut.analysis.data.names)
        return cut.renumbered(continued_numbers(partners(before, cut.labels)))
