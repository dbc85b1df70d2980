"""The steps that combine values: the series of a group, and the readings of a period."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Choice, Text, Values
from explorer.engine.core.text import counted, joined, listed
from explorer.engine.data.dataset import Axis, Dataset, Series, class_codes, offsets_of, rows_by_name
from explorer.engine.data.reshape.cells import (
    axis_positions,
    combined,
    for_each_value,
    last_positions,
    series_of,
)
from explorer.engine.data.reshape.periods import (
    DAY,
    PERIODS,
    Period,
    period_options,
    required_times,
    spoken_step,
    usual_step,
)
from explorer.engine.data.reshape.step import Reshaped, ReshapingStep

COMBINE = Choice(
    "combine",
    "Combine by",
    "How the values of a group, or of a period, become one.",
    default="usual",
    options={
        "usual": "Sum groups, average periods",
        "sum": "Sum",
        "mean": "Mean",
        "median": "Median",
        "count": "Count",
    },
)
FULL_PERIOD = 0.7
"""A period with less than this share of the usual number of readings has a sum that is too low."""


def _way(values: Values, usual: str) -> str:
    return usual if values["combine"] == COMBINE.default else str(values["combine"])


def _group(data: Dataset, values: Values) -> Reshaped:
    heading = values["group_by"]
    if heading not in data.annotations:
        known = (
            f"The labels are: {listed(list(data.annotations))}" if data.annotations else "The data has none"
        )
        raise InputError(f'There is no label "{heading}" to group by. {known}.')
    labelled, notes = _labelled(data, heading)
    names = list(dict.fromkeys(labelled.annotations[heading]))
    groups = rows_by_name(labelled.annotations[heading], names)
    starts = np.full(len(names), np.iinfo(np.int64).max)
    lasts = np.zeros(len(names), np.int64)
    np.minimum.at(starts, groups, labelled.firsts)
    np.maximum.at(lasts, groups, last_positions(labelled))
    offsets = offsets_of(lasts - starts + 1)
    cells = axis_positions(labelled) + for_each_value(labelled, (offsets[:-1] - starts)[groups])
    how = _way(values, "sum")
    readings = series_of(labelled).values
    series = Series(combined(readings, cells, offsets[-1], how), offsets)
    if how == "sum":
        notes += _lacking_members(Series(combined(readings, cells, offsets[-1], "count"), offsets), names)
    annotations = _shared_labels(labelled, groups)
    grouped = replace(
        data,
        names=names,
        series=series,
        starts=starts if starts.any() else None,
        annotations=annotations,
        class_column=data.class_column if data.class_column in annotations.keys() - {heading} else None,
    )
    return Reshaped(grouped, f"{len(names):,} by {heading}", notes)


def _labelled(data: Dataset, heading: str) -> tuple[Dataset, tuple[Note, ...]]:
    cells = data.annotations[heading]
    bare = [name for name, cell in zip(data.names, cells, strict=True) if not cell]
    if not bare:
        return data, ()
    if len(bare) == len(data):
        raise InputError(f'No series has a value for "{heading}".')
    note = Note("left out", f"{len(bare):,} series left out, with no {heading}", names=bare)
    return data.take(np.flatnonzero([bool(cell) for cell in cells])), (note,)


def _lacking_members(counts: Series, names: Sequence[str]) -> tuple[Note, ...]:
    members = np.repeat(counts.ranges[1], counts.lengths)[:, None]
    lacking = counts.count_each((counts.values > 0) & (counts.values < members))
    if not lacking.any():
        return ()
    text = f"{counted(int(lacking.sum()), 'sum')} taken without a member that has a gap"
    return (Note("partial", text, names=[names[row] for row in np.flatnonzero(lacking).tolist()]),)


def _shared_labels(data: Dataset, groups: Ints) -> dict[str, Sequence[str]]:
    """A group keeps a label on which its members agree. A column goes if most groups of several disagree."""
    sizes = np.bincount(groups)
    first_members: list[int] = np.unique(groups, return_index=True)[1].tolist()
    shared: dict[str, Sequence[str]] = {}
    for heading, cells in data.annotations.items():
        codes = class_codes(cells)[1]
        mixed = np.bincount(groups, codes != codes[first_members][groups]) > 0
        if 2 * mixed.sum() <= (sizes > 1).sum():
            shared[heading] = [
                "" if differ else cells[row] for row, differ in zip(first_members, mixed, strict=True)
            ]
    return shared


def _resample(data: Dataset, values: Values) -> Reshaped:
    period = PERIODS[values["resample"]]
    times = required_times(data, Keyword("resample"))
    step = usual_step(times)
    if step > 1.5 * period.seconds:
        raise InputError(
            f"The readings are {spoken_step(step)} apart, so there is none for each {period.key}."
        )
    numbers = period.numbers(times)
    places = numbers - numbers[0]
    starts = places[data.firsts]
    offsets = offsets_of(places[last_positions(data)] - starts + 1)
    cells = places[axis_positions(data)] + for_each_value(data, offsets[:-1] - starts)
    how = _way(values, "mean")
    series = Series(combined(series_of(data).values, cells, offsets[-1], how), offsets)
    every = np.arange(numbers[0], numbers[-1] + 1)
    axis = Axis(period.names(every), period.beginnings(every) / DAY)
    resampled = replace(data, series=series, axis=axis, starts=starts if starts.any() else None)
    notes = _partial_ends(np.bincount(places), axis, period) if how in ("sum", "count") else ()
    return Reshaped(resampled, f"{how} of each {period.key}", notes)


def _partial_ends(counts: Ints, axis: Axis, period: Period) -> tuple[Note, ...]:
    short = [axis.labels[end] for end in (0, -1) if counts[end] < FULL_PERIOD * np.median(counts)]
    if not short:
        return ()
    return (Note("partial", f"Only part of the {period.key} is there for {joined(short)}"),)


GROUP = ReshapingStep(
    key="group",
    label="Combine series",
    summary="Make one series of all that share a label, such as the provinces of a country.",
    params=(
        Text("group_by", "Group by", "Combine the series that have the same value of this label."),
        COMBINE,
    ),
    runs=lambda given: "group_by" in given,
    apply=_group,
    phrase=lambda values: f"{_way(values, 'sum')} by {values['group_by']}",
    sentence=lambda values: (
        f"Series with the same {values['group_by']} were combined by their {_way(values, 'sum')}"
    ),
    kinds=("series", "features"),
)
RESAMPLE = ReshapingStep(
    key="resample",
    label="Resample",
    summary="Make one value of each hour, day, week, month, quarter or year.",
    params=(
        Choice(
            "resample",
            "One value each",
            "Combine the readings of each such period. Weeks begin on Monday.",
            options=period_options(*PERIODS),
        ),
        COMBINE,
    ),
    runs=lambda given: "resample" in given,
    apply=_resample,
    phrase=lambda values: f"{_way(values, 'mean')} of each {values['resample']}",
    sentence=lambda values: (
        f"The readings of each {values['resample']} were combined by their {_way(values, 'mean')}"
    ),
)
