"""Which of the columns of numbers are clustered, where time runs down."""

import re
from collections import Counter
from functools import partial
from itertools import pairwise

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.grid import Grid
from explorer.engine.readers.infer.other_rows import may_sum_up, sums_up
from explorer.engine.readers.infer.roles import is_graded, note_set_aside
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted

_TRIED = 2000
_MOST_SUMMED = 12
_MOST_SUMMARIES = 400
_FEWEST_SUMMED = 3
"""Beside fewer series, their total is a series too."""
_FEWEST_COUNTED = 12


def choose_measures(table: Table, body: Body, grid: Grid, columns: list[int], codes: list[int]) -> list[int]:
    """Of quotes the closing price, of channels the one called Value, and else all but `codes` and asides."""
    plan = table.plan
    plan.reasons.setdefault("value_columns", "they hold numbers that are neither times nor codes")
    places = [at for at in columns if words.says_place(table.columns[at].heading)]
    measures = [at for at in columns if at not in codes] or places or columns[-1:]
    if "value_columns" not in table.options and len(measures) > 1:
        asides = _asides(table, body, grid, measures)
        measures = [at for at in measures if at not in asides] or measures
    note_set_aside(table, sorted(set(columns) - set(measures)))
    close = words.closing_price([part for column in table.columns for part in column.parts])
    closes = [at for at in measures if close in table.columns[at].parts]
    headings = [table.columns[at].heading for at in measures]
    plan.prices = bool(closes) or (len(measures) == 1 and "price" in words.words(headings[0]))
    if "value_columns" in table.options or len(measures) < 2:
        return measures
    if close and closes and closes != measures and (plan.names or table.per_file or len(closes) > 1):
        plan.tell("value_columns", f"values from {quoted(close)}")
        return closes
    if plan.names and list(filter(words.says_value, headings)) == headings[-1:]:
        plan.tell("value_columns", f"values from {quoted(headings[-1])}")
        return measures[-1:]
    pairs = pairwise(measures if plan.names else [])
    copies = [at for before, at in pairs if _is_copy(body.column(before), body.column(at))]
    note_set_aside(table, copies)
    return [at for at in measures if at not in copies]


def _asides(table: Table, body: Body, grid: Grid, columns: list[int]) -> list[int]:
    """The conditions beside a plate's wells, figures derived from the series, or channels that say little."""
    headings = {at: table.columns[at].heading for at in columns}
    conditions = [at for at in columns if words.says_condition(headings[at])]
    if words.are_wells([heading for at, heading in headings.items() if at not in conditions]):
        return conditions
    if not (table.plan.names or table.per_file):
        return beside_means(headings) or _spreads(headings) or _costs(headings) or _summaries(body, headings)
    once = {at for at in columns if 0 < np.isfinite(body.column(at)).sum() <= grid.count < len(grid)}
    signs = (is_graded, partial(_counts_readings, grid.owners), partial(_is_shared, grid.positions))
    return [at for at in columns if at in once or any(shows(body.column(at)) for shows in signs)]


def _spreads(headings: dict[int, str]) -> list[int]:
    """The columns of errors, where each series has one."""
    spreads = [at for at, heading in headings.items() if words.mentions_spread(heading)]
    if not 1 < len(spreads) == len(headings) / 2:
        return []
    means = [heading for at, heading in headings.items() if at not in spreads]
    pairs = zip(spreads, means, strict=True)
    return spreads if all(_stem(mean) <= _stem(headings[at]) for at, mean in pairs) else []


def _stem(heading: str) -> set[str]:
    return set(words.words(heading)) - {"mean", "average", "avg"}


def _costs(headings: dict[int, str]) -> list[int]:
    """What was paid, beside one meter's usage."""
    costs = [at for at, heading in headings.items() if words.says_cost(heading)]
    others = [heading for at, heading in headings.items() if at not in costs]
    return costs if len(others) == 1 and words.says_usage(others[0]) else []


def beside_means(headings: dict[int, str]) -> list[int]:
    """All but the means, where numbered things each have the same figures, as in Area1, Mean1, Area2, Mean2."""
    stems = {at: re.sub(r"\d+|\(.*", "", heading).strip(" _").lower() for at, heading in headings.items()}
    counts = Counter(stems.values())
    alike = counts["mean"] > 1 and len(set(counts.values())) == 1
    return [at for at, stem in stems.items() if alike and stem != "mean"]


def _is_copy(values: Floats, other: Floats) -> bool:
    return all(np.array_equal(values[:rows], other[:rows], equal_nan=True) for rows in (_TRIED, None))


def _summaries(body: Body, headings: dict[int, str]) -> list[int]:
    """The columns that are headed as a total, mean or spread, and are that of all others or of those just before."""
    named = list(map(may_sum_up, headings.values()))
    if not 0 < sum(named) <= _MOST_SUMMARIES or named.count(False) < _FEWEST_SUMMED:
        return []
    columns = list(headings)
    values = body.block(columns)[:: len(body) // _TRIED + 1].T
    others = np.flatnonzero(np.logical_not(named))

    def is_summary(place: int) -> bool:
        before = others[others < place]
        groups = [others, *(before[-count:] for count in range(2, min(len(before), _MOST_SUMMED) + 1))]
        return any(
            len(group) > 1 and sums_up(values, place, group, headings[columns[place]]) for group in groups
        )

    return [columns[place] for place in np.flatnonzero(named).tolist() if is_summary(place)]


def _is_shared(positions: Ints, values: Floats) -> bool:
    """Whether all the series have the same value at each time, so that it cannot tell them apart."""
    if len(values) < 2 * (positions.max() + 1):
        return False
    common = np.empty(positions.max() + 1)
    common[positions] = values
    return np.array_equal(common[positions], values, equal_nan=True)


def _counts_readings(owners: Ints, values: Floats) -> bool:
    """Whether the column numbers the rows of the first series and of the last."""
    if values[0] not in (0, 1):
        return False
    steps = np.concatenate([np.diff(values[owners == owner]) for owner in owners[[0, -1]]])
    return len(steps) >= _FEWEST_COUNTED and bool((steps == 1).all())
