"""Ways to read a number of clusters from values by k. NaN marks a k that is not in the running."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.tolerance import TIE


class Abstain(Exception):
    """An index or a rule has no answer. The message is the reason, as a sentence."""


def best(scores: Floats, size: float | None = None) -> int:
    """The k with the highest score, the smaller of equals. `size` is that of the values behind the scores."""
    running = np.flatnonzero(~np.isnan(scores))
    if len(running) < 2:
        raise Abstain("It is defined for too few cuts to compare them.")
    top = scores[running].max()
    if size is None:
        size = abs(top) if np.isfinite(top) else 0.0
    leading = running[scores[running] >= top - TIE * size]
    if len(leading) == len(running):
        raise Abstain("It rates every cut the same.")
    return int(leading[0])


def first(passed: Bools, start: int = 2) -> int:
    counts = np.flatnonzero(passed[start:])
    if not len(counts):
        raise Abstain("No k in the range passes its test.")
    return start + int(counts[0])


def knee(falling: Floats) -> int:
    """The position at which a falling curve lies farthest below the line between its ends."""
    below = np.linspace(falling[0], falling[-1], len(falling)) - falling
    if below.max() <= TIE * falling[0]:
        raise Abstain("The curve has no bend.")
    return best(below, falling[0])


def _steps(values: Floats) -> Floats:
    return np.abs(np.diff(values, prepend=np.nan))


def _bends(values: Floats) -> Floats:
    return np.diff(values, 2, prepend=np.nan, append=np.nan)


def _of_changes(score: Callable[[Floats], Floats]) -> Callable[[Floats], int]:
    def pick(values: Floats) -> int:
        finite = np.isfinite(values)
        return best(score(np.where(finite, values, np.nan)), np.abs(values[finite]).max(initial=0))

    return pick


class PickRule(NamedTuple):
    words: str
    pick: Callable[[Floats], int]


HIGHEST = PickRule("the highest value", best)
LOWEST = PickRule("the lowest value", lambda values: best(-values))
LARGEST_STEP = PickRule("the largest change from k − 1", _of_changes(_steps))
BEND_UP = PickRule("the sharpest bend upwards", _of_changes(_bends))
BEND_DOWN = PickRule("the sharpest bend downwards", _of_changes(lambda values: -_bends(values)))
