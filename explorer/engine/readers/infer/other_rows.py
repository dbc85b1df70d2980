"""The rows that are no items, in a table with an item in each row."""

from itertools import pairwise

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.text import listed
from explorer.engine.readers.formats.body import Body, Coded
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_TRIED = 50
_MOST_MEMBERS = 200
_ROUNDING = 0.02
"""The share by which a row of totals may miss the sum or the mean of the rows."""


def other_rows(table: Table, body: Body) -> Bools:
    """Blank rows, subtotals, rows about the columns, and the notes and totals below the table."""
    plan = table.plan
    values = body.block(plan.values)
    held = body.held(plan.values)
    said = body.label_counts()
    strayed = body.stray_counts(plan.values) > 0
    dropped = ~(held | strayed | (said > 0))
    first = _captions(body)
    dropped[:1] |= len(body) > 3 and _is_about_columns(first.at(held), values[0])
    summary = first.matching(may_sum_up)
    group = np.arange(0)
    for above, row in pairwise([-1, *np.flatnonzero(summary & held).tolist()]):
        between = above + 1 + np.flatnonzero((held & ~dropped)[above + 1 : row])
        group = between if len(between) else group  # Mean and SD have one group.
        dropped[row] = len(group) > 1 and sums_up(values, row, group, first.texts[first.codes[row]])
    if words.words(table.headings[0]) == ("row", "labels"):
        dropped |= _above_members(np.nan_to_num(values))
    for row in np.flatnonzero(~dropped)[:0:-1].tolist():
        footnote = words.is_footnote(first.texts[first.codes[row]])
        if held[row]:
            total = sums_up(
                values, row, np.flatnonzero(~(dropped | summary)[:row]), first.texts[first.codes[row]]
            )
            dropped[row] = (total or footnote) and (first.codes == first.codes[row]).sum() == 1
        else:
            typo = strayed[row] and held[row - 1] and len(plan.values) == 1 and not footnote
            dropped[row] = not typo and (said[row] < 2 or strayed[row])
        if not dropped[row]:
            break
    if names := [quoted(name) if name else "without a name" for name in first.at(held & dropped)]:
        plan.notes.append(f"the {'rows' if names[1:] else 'row'} {listed(names, 3)} left out")
    return dropped


def _above_members(values: Floats) -> Bools:
    """The groups of a pivot table: each is the sum of the rows that follow it, up to the next."""
    found = np.zeros(len(values), bool)
    row = 0
    while row < len(values) - 1:
        sums = values[row + 1 : row + _MOST_MEMBERS, :_TRIED].cumsum(axis=0)
        ends = np.flatnonzero(np.isclose(sums, values[row, :_TRIED]).all(axis=1))
        if not len(ends):
            return np.zeros(len(values), bool)
        found[row] = True
        row += ends[-1] + 2
    return found


def _captions(body: Body) -> Coded:
    """What each row is called: its first label, or the second where it has no first."""
    labels = [*body.labels.values()][:2] or [Coded(np.zeros(len(body), np.int64), [""])]
    if all(labels[0].texts):
        return labels[0]
    return Coded.of_texts([one or other for one, other in zip(labels[0].at(), labels[-1].at(), strict=True)])


def may_sum_up(name: str) -> bool:
    return _says_summary(name) or words.mentions_total(name)


def _says_summary(name: str) -> bool:
    return words.is_total(name) or words.says_spread(name)


def _is_about_columns(names: list[str], first: Floats) -> bool:
    """Whether the first row gives the temperature of a plate, or the weights or full marks of the columns."""
    if len(names) < 2:
        return False
    weights = names[0].lower().endswith("weight") and bool((first == 1).all())
    condition = (words.says_condition(names[0]) or not names[0]) and words.are_wells(names[1:])
    return weights or condition or words.is_full_marks(names[0])


def sums_up(values: Floats, row: int, others: Ints, name: str) -> bool:
    """Whether a row is the sum of the others or, if its `name` says so, their mean, spread or an extreme."""
    named = _says_summary(name)
    tried = np.flatnonzero(np.isfinite(values[row]))
    tried = tried[:: len(tried) // _TRIED + 1]
    if len(others) < (1 if named else 3) or not (named or np.count_nonzero(values[row, tried]) > 3):
        return False
    block = np.ma.masked_invalid(values[np.ix_(others, tried)])
    sums = block.sum(axis=0)
    if words.is_total(name):
        totals = [sums, sums / 2, block.mean(axis=0), block.max(axis=0), block.min(axis=0)]
    elif named:
        spread = block.std(axis=0, ddof=1)
        totals = [spread, block.std(axis=0), spread / len(others) ** 0.5]
    else:
        totals = [sums]
    tolerance = _ROUNDING if named else _ROUNDING / 20
    return any(np.isclose(values[row, tried], total.filled(0), tolerance).mean() > 0.8 for total in totals)
