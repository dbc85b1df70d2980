"""Conditions such as `max > 20000 and region = Europe`. They are parsed, and never evaluated as code."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Number
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Dataset, label_numbers
from explorer.engine.data.statistics import series_statistics

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
LONGEST = 2000
"""Characters."""
_QUOTES = "\"'`“”‘’"
_BOUND = Number("keep", "What a condition compares with", low=-math.inf)


@dataclass(frozen=True)
class Test:
    subject: str
    """The heading of a label, or else the key of a statistic."""
    comparison: str
    value: str


def meeting(data: Dataset, condition: str) -> Bools:
    """Which series meet the condition. "and" binds more tightly than "or"."""
    alternatives = _parsed(condition, [*data.annotations, *series_statistics(data), "name"])
    return np.asarray(
        np.any([np.all([_passing(data, test) for test in tests], 0) for tests in alternatives], 0)
    )


def _parsed(condition: str, subjects: Sequence[str]) -> list[list[Test]]:
    """A joining word counts only before another test, so that a value can be "Trinidad and Tobago"."""
    if len(condition) > LONGEST:
        raise InputError(f"A condition can have up to {LONGEST:,} characters.")
    known = {subject.casefold(): subject for subject in reversed(subjects)} | {
        each: each for each in subjects
    }
    names = "|".join(map(re.escape, sorted(filter(None, subjects), key=len, reverse=True)))
    head = rf"(?:^|\s(and|or)\s+)[{_QUOTES}]?({names})[{_QUOTES}]?\s*({'|'.join(COMPARISONS)})"
    condition = " ".join(condition.replace("≥", ">=").replace("≤", "<=").replace("≠", "!=").split())
    before, *parts = re.split(head, condition, flags=re.IGNORECASE)
    if (
        before
        or not parts
        or any(re.search("[<>=]", value) and value.strip()[0] not in _QUOTES for value in parts[3::4])
    ):
        raise InputError(
            f'The condition "{condition}" is not understood. Write it as in "max > 20000", '
            f"about one of: {listed(list(dict.fromkeys(subjects)), 20)}."
        )
    alternatives: list[list[Test]] = []
    for first in range(0, len(parts), 4):
        word, subject, comparison, value = parts[first : first + 4]
        if (word or "or").lower() == "or":
            alternatives.append([])
        heading = known.get(subject) or known[subject.casefold()]
        alternatives[-1].append(Test(heading, comparison, value.strip().strip(_QUOTES)))
    return alternatives


def _passing(data: Dataset, test: Test) -> Bools:
    compare = COMPARISONS[test.comparison]
    statistics = series_statistics(data)
    if test.subject in statistics and test.subject not in data.annotations:
        return np.asarray(compare(statistics[test.subject], _bound(test)))
    cells = data.annotations.get(test.subject, data.names)
    numbers = label_numbers(cells)
    if numbers is not None and test.value:
        return np.asarray(compare(numbers, _bound(test)))
    if compare in (operator.eq, operator.ne):
        return np.array([compare(cell.casefold(), test.value.casefold()) for cell in cells])
    if not re.match(r"\d{4}-", test.value):
        raise InputError(f'"{test.subject}" holds text, so compare it with = or !=.')
    return np.array([compare(cell[: len(test.value)], test.value) for cell in cells])


def _bound(test: Test) -> float:
    if test.subject == "missing":
        share = _BOUND.parse(test.value.removesuffix("%")) / (100 if test.value.endswith("%") else 1)
        if share > 1:
            raise InputError('"missing" is a share, so write it as in 0.1 or 10%.')
        return share
    return _BOUND.parse(test.value.replace(",", "") if test.value.endswith(",000") else test.value)
