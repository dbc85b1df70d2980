"""Signs in the values that time does not run along the rows of a table, although no column gives it."""

import re

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.grid import Keys
from explorer.engine.readers.infer.measures import beside_means
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.signs import GOOD, SURE, weigh

_SMOOTH = 0.4
"""The roughness below which values follow one another."""
_SMOOTHER_THAN_SORTED = 0.02
"""Sorting by one feature gives this to another only if they correlate by 0.995."""
_ROUGH = 1.0
_JUMP = 3
_SPAN = 50
"""Unlike measures differ by this factor in all, and most neighbours by `_JUMP`."""
_FEWEST_ROWS = 8
_FEWEST_SMOOTH_ROWS = 24
_CORNER = np.s_[:2000, :200]


def are_unlike_measures(block: Floats) -> bool:
    """Whether the typical size jumps up and down from one column to the next, as that of a series does not."""
    if len(block) < _FEWEST_ROWS or block.shape[1] > _CORNER[1].stop:
        return False
    sizes = np.median(np.abs(np.nan_to_num(block[_CORNER], posinf=0, neginf=0)), axis=0)
    sizes = np.log10(sizes[sizes > 0])
    steps = np.diff(sizes)
    jumps = steps[np.abs(steps) > np.log10(_JUMP)]
    both_ways = len(jumps) > 2 and jumps.min() < 0 < jumps.max()
    return bool(both_ways and len(jumps) >= len(steps) / 2 and np.ptp(sizes) > np.log10(_SPAN))


def runs_down(table: Table, block: Floats, labels: Keys) -> str:
    """The best sign, if there is one."""
    features = table.plan.layout == "features"
    single = block.shape[1] == 1
    settled = "name_columns" in table.options or (table.cells.every_row and not features)
    numbered = [at for at in labels if _numbers_rows(table, labels, at)]
    unnamed = all(at in numbered or (numbered and _is_caption(table.columns[at])) for at in labels)
    smooth = unnamed and _is_smooth(block[_CORNER], features)
    headings = {at: table.columns[at].heading for at in table.plan.values}
    evidence = weigh(
        (table.per_file and not labels and (features or single), 2 * SURE, "each file holds a series"),
        (_has_named_runs(table, block[_CORNER], labels), GOOD, "each name stands beside a run of values"),
        (single and not labels, GOOD, "there is one column of values"),
        (smooth, GOOD, "the columns change smoothly"),
        (unnamed and beside_means(headings), GOOD, "each row measures the same things again"),
        (settled or len(block) < _FEWEST_ROWS, -SURE, "the rows are the items"),
    )
    return evidence.reason if evidence else ""


def _has_named_runs(table: Table, block: Floats, labels: Keys) -> bool:
    lone = block.shape[1] == 1 and len(labels) == 1
    for column, coded in labels.items():
        runs = np.count_nonzero(np.diff(coded.codes)) + 1
        named = _names_things(table.columns[column]) and table.plan.layout == "features"
        if (named or lone) and 1 < runs == len(coded.texts) <= len(coded.codes) / 4:
            alike = np.ptp(np.bincount(coded.codes)) == 0
            return bool(lone and (alike or named)) or _roughness(block) < (_ROUGH if alike else _SMOOTH)
    return False


def _names_things(column: Column) -> bool:
    return words.says_name(column.heading) and not (column.says_class or words.is_index(column.heading))


def _numbers_rows(table: Table, labels: Keys, column: int) -> bool:
    coded = labels[column]
    names = _names_things(table.columns[column])
    return len(coded.texts) == len(coded.codes) and coded.texts[-1].isdecimal() and not names


def _is_caption(column: Column) -> bool:
    """Whether the cells are one text with a number that changes, such as "stack 3/300", and name nothing."""
    stems = {re.sub(r"\d+", "", cell) for cell in column.cells}
    return len(stems) == 1 and not column.repeats and not _names_things(column)


def _is_smooth(block: Floats, features: bool) -> bool:
    """Down the columns and not along the rows, nor only because the table is sorted."""
    if len(block) < _FEWEST_SMOOTH_ROWS:
        return False
    with np.errstate(invalid="ignore"):
        steps = np.diff(block, axis=0)
    steps = steps[:, np.nan_to_num(steps).any(axis=0)]
    if not steps.size or np.mean(steps == 0) >= 0.5:
        return False
    monotone = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    if block.shape[1] == 1 and monotone.all():
        return False
    if features and 0 < monotone.mean() <= 0.5:
        return _roughness(block) < _SMOOTHER_THAN_SORTED
    if features or block.shape[1] < 4:
        return _roughness(block) < _SMOOTH
    across = _roughness(block.T)
    return across > _ROUGH and _roughness(block) < _SMOOTH * across


def _roughness(block: Floats) -> float:
    """Steps against spread in the rougher columns: 2 for values in no order, near 0 for a smooth curve."""
    columns = [column[np.isfinite(column)] for column in block.T]
    with np.errstate(all="ignore"):
        ratios = [np.mean(np.diff(column) ** 2) / column.var() for column in columns if len(column) > 2]
    ratios = [ratio for ratio in ratios if np.isfinite(ratio)]
    return float(np.quantile(ratios, 0.75)) if ratios else 2.0
