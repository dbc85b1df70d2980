"""From one result to the next, on new data: what carries over, and who moved, came and went."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.data.dataset import Dataset, rows_by_name
from explorer.engine.model.keywords import revised
from explorer.engine.model.spec import Spec
from explorer.engine.model.view import SavedView, Zoom
from explorer.engine.validity.agreement import crosstab


@dataclass(frozen=True, eq=False)
class Roster:
    """Who was in which cluster of an earlier result."""

    title: str
    series: Sequence[str]
    labels: Ints
    cluster_names: Sequence[str]
    """By label."""

    def labels_of(self, series: Sequence[str]) -> Ints:
        """0 for a series that was not there."""
        return np.append(self.labels, 0)[rows_by_name(series, self.series)]


@dataclass(frozen=True, eq=False)
class Moves:
    """The series whose cluster changed. One that came has 0 `before`, and one that went has 0 `after`."""

    names: list[str]
    before: Ints
    after: Ints
    stayed: int

    @property
    def columns(self) -> dict[str, list[str] | Ints]:
        return {"name": self.names, "from": self.before, "to": self.after}

    def __str__(self) -> str:
        came = int((self.before == 0).sum())
        went = int((self.after == 0).sum())
        moved = len(self.names) - came - went
        return f"{self.stayed:,} stayed, {moved:,} moved, {came:,} came and {went:,} went."


def moves_between(earlier: Roster, later: Roster) -> Moves:
    """A series stayed if its two clusters are partners, whatever their numbers."""
    present = set(later.series)
    names = [*later.series, *(name for name in earlier.series if name not in present)]
    before = earlier.labels_of(names)
    after = later.labels_of(names)
    same = partners(before, after)[after] == before
    same &= (before == 0) == (after == 0)
    rows = np.flatnonzero(~same)
    rows = rows[np.lexsort((after[rows], before[rows], before[rows] == 0, after[rows] == 0))]
    stayed = int((same & (after > 0)).sum())
    return Moves([names[row] for row in rows.tolist()], before[rows], after[rows], stayed)


def partners(before: Ints, after: Ints) -> Ints:
    """By label of `after`: the label of `before` that it continues, or 0."""
    from scipy.optimize import linear_sum_assignment

    shared = crosstab(before, after)[1:, 1:]
    rows, columns = linear_sum_assignment(shared, maximize=True)
    found = np.zeros(after.max() + 1, np.int64)
    found[columns + 1] = np.where(shared[rows, columns] > 0, rows + 1, 0)
    return found


def continued_numbers(found: Ints) -> Ints:
    """By label: the number of its partner in `found` where that is within k, and else one that is free."""
    numbers = np.where(found < len(found), found, 0)
    numbers[1:][numbers[1:] == 0] = np.setdiff1d(np.arange(1, len(found)), numbers)
    return numbers


def for_other_data(spec: Spec, series: Sequence[str]) -> Spec:
    """Without the names of series that are no longer there."""
    present = set(series)
    chosen = {
        key: [name for name in spec.preparation.get(key, ()) if name in present]
        for key in ("only", "exclude")
    }
    return revised(spec, chosen)


def view_for_other_data(view: SavedView, old: Dataset, new: Dataset) -> SavedView:
    """Without what belongs to the old tree, or to labels that are no longer there."""
    display = replace(view.display, flipped=(), collapsed=())
    if list(old.annotations) != list(new.annotations):
        display = replace(display, strips=None, classes=None)
    return replace(view, display=display, zoom=Zoom(), selection=())
