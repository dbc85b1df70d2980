"""Which positions of a shared time axis the series are compared over. Spans are half-open."""

from bisect import bisect_left, bisect_right

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Axis, Dataset

MOST = 0.8
"""The share of the series that the default span must be covered by."""


def on_one_calendar(data: Dataset) -> bool:
    """False where the axis only counts the steps of series that each start from their own beginning."""
    if data.axis is None:
        return False
    if data.starts is not None and data.starts.any():
        return True
    times = data.axis.times
    return times is not None and (times[0] not in (0, 1) or data.axis.labels[0].startswith("1970"))


def common_span(starts: Ints, ends: Ints, share: float) -> tuple[int, int] | None:
    """The longest span that `share` of the series cover, or None if it is too short to be of use."""
    needed = max(2, round(share * len(starts)))
    spans = [
        (int(first), int(-np.partition(-begun, needed - 1)[needed - 1]))
        for first in np.unique(starts)
        if len(begun := ends[starts <= first]) >= needed
    ]
    first, last = max(spans, key=lambda span: (span[1] - span[0], span[0]))
    if last - first < (2 if share == 1 else max(3, np.median(ends - starts) / 5)):
        return None
    # Give up a few positions at the ends where that lets in series which just miss them.
    slack = max((last - first) // 30, int(last - first >= 12))
    near = (starts <= first + slack) & (ends >= last - slack)
    return int(starts[near].max()), int(ends[near].min())


def time_range(axis: Axis | None, length: int, start: str, end: str) -> tuple[int, int]:
    """The positions from `start` to `end`, both included. "2020" stands for all of a year."""
    first = _positions(axis, length, start)[0] if start else 0
    last = _positions(axis, length, end)[1] if end else length
    if first >= last:
        raise InputError(f'There are no times from "{start or "the start"}" to "{end or "the end"}".')
    return first, last


def _positions(axis: Axis | None, length: int, text: str) -> tuple[int, int]:
    labels = [str(step + 1) for step in range(length)] if axis is None else list(axis.labels)
    if text in labels:
        return labels.index(text), labels.index(text) + 1
    if text[:4].isdigit() and all(label[:4].isdigit() for label in labels) and labels == sorted(labels):
        heads = [label[: len(text)] for label in labels]  # Dates that sort as text: 2020-01-22, 2002 Q1.
        if text.translate(_DIGITS) == heads[0].translate(_DIGITS):
            return bisect_left(heads, text), bisect_right(heads, text)
    raise InputError(f'"{text}" is not a time of this data, which runs from {labels[0]} to {labels[-1]}.')


_DIGITS = str.maketrans("123456789", "000000000")
