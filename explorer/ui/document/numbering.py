"""A cluster keeps its number and colour through a change, and one that comes back has its old number.

Numbers run from 1 to k. A cluster whose number is past k borrows a free one for as long as that lasts.
"""

from weakref import WeakKeyDictionary

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import token
from explorer.engine.model.analysis import Analysis, Cut, Partition
from explorer.engine.model.spec import Spec
from explorer.engine.model.succession import continued_numbers, partners
from explorer.engine.summaries.colours import inherited_palette

MOST_MATCHED = 200
"""More clusters than this are numbered along the leaves."""


def _key(cut: Partition) -> tuple[object, Spec]:
    return token(cut.analysis.source), cut.spec


def _lineages(cut: Cut) -> list[int]:
    """A branch and the larger of its two sides are of one lineage. One that splits off later counts higher."""
    lineages: list[int] = cut.own_colours[1:].tolist()
    return lineages


class Numbering:
    def __init__(self) -> None:
        self._seen: dict[tuple[object, Spec], Ints] = {}
        self._owners: WeakKeyDictionary[Analysis, dict[int, int]] = WeakKeyDictionary()
        """For each tree, the lineage that each number belongs to."""

    def after(self, earlier: Partition, cut: Partition) -> Partition:
        """`cut` comes numbered along the leaves."""
        if cut.analysis is earlier.analysis and isinstance(earlier, Cut) and isinstance(cut, Cut):
            return self._moved(earlier, cut).with_extras(palette=earlier.extras.palette)
        self._owners.pop(cut.analysis, None)
        cut = self._matched(earlier, cut)
        return cut.with_extras(palette=inherited_palette(cut, earlier))

    def _moved(self, earlier: Cut, cut: Cut) -> Cut:
        """For other branches of the same tree."""
        owners = self._owners.setdefault(cut.analysis, {})
        held = dict(enumerate(_lineages(earlier), start=1)) if earlier.k <= MOST_MATCHED else {}
        settled = set(owners.values())
        owners.update((number, lineage) for number, lineage in held.items() if lineage not in settled)
        if cut.k > MOST_MATCHED:
            return cut
        lineages = _lineages(cut)
        free = set(range(1, cut.k + 1))
        waiting = set(lineages)
        numbers = {}
        for number, lineage in (*owners.items(), *held.items()):
            if number in free and lineage in waiting:
                numbers[lineage] = number
                free.remove(number)
                waiting.remove(lineage)
        numbers.update(zip(sorted(waiting), sorted(free), strict=True))
        return cut.renumbered(np.array([0, *(numbers[lineage] for lineage in lineages)]))

    def _matched(self, earlier: Partition, cut: Partition) -> Partition:
        """For another tree, and to or from a dynamic cut."""
        if max(earlier.k, cut.k) > MOST_MATCHED:
            return cut
        self._seen[_key(earlier)] = earlier.numbers
        numbers = self._seen.get(_key(cut))
        if numbers is not None and len(numbers) == cut.k + 1:
            return cut.renumbered(numbers)
        before = earlier.roster.labels_of(cut.analysis.data.names)
        return cut.renumbered(continued_numbers(partners(before, cut.labels)))
