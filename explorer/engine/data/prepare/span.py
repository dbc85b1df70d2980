"""Which positions of a shared time axis the series are compared over. Spans are half-open."""

from bisect import bisect_left, bisect_right

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import Note, Remedy
from explorer.engine.core.params import Choice, Text, Values
from explorer.engine.data.dataset import Axis, Dataset
from explorer.engine.data.prepare.draft import TOO_FEW, Draft, PreparationStep

MOST = 0.8
"""The share of the series that the default span must be covered by."""
HANDFUL = 5
"""A series with no more values than this is left out by default, if most have over three times as many."""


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


SPANS = {
    "most": "Dates that most series cover",
    "all": "Dates that all series cover",
    "own": "Each series over its own dates",
    "stretch": "Each series stretched to one length",
}


def _limit_times(draft: Draft, values: Values) -> None:
    if draft.data.kind == "series":
        length = int(draft.ends.max()) if draft.axis is None else len(draft.axis)
        first, end = time_range(draft.axis, length, values["start"], values["end"])
        draft.firsts = np.maximum(draft.firsts, first)
        draft.ends = np.minimum(draft.ends, end)


def _align(draft: Draft, values: Values) -> None:
    if draft.data.kind != "series":
        return
    lengths = draft.ends - draft.firsts
    fewest = max(min(2, int(lengths.max())), 1) + draft.dropped
    draft.leave_out(lengths < fewest, TOO_FEW)
    if values["span"] == "most":
        _leave_out_stubs(draft)
    axis = draft.axis
    unequal = np.ptp(draft.firsts) or np.ptp(draft.ends)
    shared = values["span"] == "all" or (values["span"] == "most" and on_one_calendar(draft.data))
    if axis is None or not (unequal and shared):
        return
    common = common_span(draft.firsts, draft.ends, MOST if values["span"] == "most" else 1)
    if common is None or common[1] - common[0] < fewest:
        draft.notes.append(
            Note("span", "The series share no useful span, so each is taken over its own dates")
        )
        return
    first, end = common
    dates = Values({"start": axis.labels[first], "end": axis.labels[end - 1]})
    draft.notes.append(Note("span", "Compared from {start} to {end}".format_map(dates), values=dates))
    widest = "all" if common_span(draft.firsts, draft.ends, 1) else "own"
    short = (draft.firsts > first) | (draft.ends < end)
    draft.leave_out(
        short, "left out, not covering those dates", Remedy("Include all", Keyword("span", widest))
    )
    draft.firsts = np.full(len(draft.rows), first)
    draft.ends = np.full(len(draft.rows), end)


def _leave_out_stubs(draft: Draft) -> None:
    """A handful of values has no shape, lies far from every whole series, and would take the first cut."""
    counts = draft.series.count_each(np.isfinite(draft.series.values)) / draft.series.channels
    stubs = (counts <= HANDFUL) & (3 * counts < np.median(counts))
    if np.count_nonzero(~stubs) > 1:
        draft.leave_out(
            stubs, "left out, with only a handful of values", Remedy("Include all", Keyword("span", "own"))
        )


def _period_phrase(values: Values) -> str:
    return ", ".join(
        f"{word} {values[key]}" for word, key in (("from", "start"), ("to", "end")) if values[key]
    )


_TIME = "time to use: a label of the time axis, or a step number if there is none."
PERIOD = PreparationStep(
    key="period",
    label="Period",
    summary="Use only some of the times.",
    params=(Text("start", "From", f"The first {_TIME}"), Text("end", "To", f"The last {_TIME}")),
    apply=_limit_times,
    phrase=_period_phrase,
    sentence=lambda values: (
        f"Times were limited to those from {values['start'] or 'the start'} to {values['end'] or 'the end'}"
    ),
)
SPAN = PreparationStep(
    key="span",
    label="Unequal spans",
    summary="Compare series on one calendar over the same dates.",
    params=(
        Choice(
            "span",
            "Unequal spans",
            "What to compare when series begin or end at different times.",
            default="most",
            options=SPANS,
        ),
    ),
    apply=_align,
    always=True,
)
