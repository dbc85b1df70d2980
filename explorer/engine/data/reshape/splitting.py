"""The steps that cut long series into days, weeks, months or years, or average those into one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import Note, NoteKind
from explorer.engine.core.params import Choice, ChoiceOrCount, Number, Values
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import MONTHS, WEEKDAYS, Dataset, Pieces, Series, offsets_of
from explorer.engine.data.reshape.cells import (
    axis_positions,
    combined,
    for_each_value,
    last_positions,
    series_of,
)
from explorer.engine.data.reshape.periods import (
    DAY,
    HOUR,
    PERIODS,
    calendar_times,
    period_options,
    required_times,
    usual_step,
)
from explorer.engine.data.reshape.slots import Slots, calendar_slots, counted_slots
from explorer.engine.data.reshape.step import Reshaped, ReshapingStep

ENOUGH_VALUES = 0.75
"""A piece is left out with less than this share of the usual number of values."""
BARE_ENDS = 0.1
"""Or if this much more of it than usual is missing at its ends, where a gap cannot be bridged."""
MANY_YEARS = 6
"""From this many, daily readings are split into years rather than weeks."""
MOST_PIECES = 5_000_000


def usual_period(data: Dataset, resampled: str) -> str:
    """The shortest period that gives one long series pieces with a shape, or nothing."""
    times = calendar_times(data)
    if times is None:
        return ""
    step = PERIODS[resampled].seconds if resampled else usual_step(times)
    span = times[-1] - times[0] + step
    long = span >= MANY_YEARS * PERIODS["year"].seconds
    for key in ("day", "year") if long else ("day", "week", "year"):
        if 3.9 * step <= PERIODS[key].seconds <= span / 1.9:
            return key
    return ""


def profile_instead(data: Dataset) -> str:
    """The profile that would give one series for each source of these pieces, or nothing."""
    pieces = data.pieces
    return pieces.period if pieces and len(pieces.source_names) > 1 and pieces.period != "month" else ""


@dataclass(frozen=True, eq=False)
class _Cutting:
    """Every piece that each series touches, whether or not it has values."""

    series: Series
    sources: Ints
    pieces: Ints
    readings: Ints
    """The number of values that went into each."""


def _cut_up(data: Dataset, slots: Slots) -> _Cutting:
    first_pieces = slots.pieces[data.firsts]
    counts = slots.pieces[last_positions(data)] - first_pieces + 1
    if counts.sum() > MOST_PIECES:
        raise InputError(
            f"That gives {counts.sum():,} pieces, and the limit is {MOST_PIECES:,}. Use longer ones."
        )
    shifts = offsets_of(counts)[:-1] - first_pieces
    sources = np.repeat(np.arange(len(data)), counts)
    pieces = np.arange(len(sources)) - shifts[sources]
    offsets = offsets_of(slots.lengths[pieces])
    positions = axis_positions(data)
    rows = slots.pieces[positions] + for_each_value(data, shifts)
    values = series_of(data).values
    series = Series(combined(values, offsets[rows] + slots.slots[positions], offsets[-1], "mean"), offsets)
    readings = np.bincount(rows[~np.isnan(values).all(axis=1)], minlength=len(sources))
    return _Cutting(series, sources, pieces, readings)


def _complete(series: Series, filled: Bools, counts: Ints) -> Bools:
    """Which pieces have enough of their slots `filled`."""
    places = np.flatnonzero(filled)
    some = np.flatnonzero(counts)
    ends = np.cumsum(counts)[some]
    spans = places[ends - 1] - places[ends - counts[some]] + 1
    lengths = series.lengths[some]
    bare = lengths - spans
    complete = np.zeros(len(series), bool)
    usual_bare = np.quantile(bare, 0.25)
    complete[some] = (bare <= usual_bare + np.maximum(BARE_ENDS * lengths, 1)) & (
        counts[some] >= ENOUGH_VALUES * np.quantile(counts[some], 0.75)
    )
    return complete


def _split(data: Dataset, values: Values) -> Reshaped:
    period = PERIODS.get(values["split"])
    if period:
        slots = calendar_slots(required_times(data, Keyword("split")), period)
        dates = period.names(slots.first_number + np.arange(len(slots.lengths)))
    else:
        slots, dates = _steps(data, int(values["split"]))
    cutting = _cut_up(data, slots)
    names = [dates[piece] for piece in cutting.pieces.tolist()]
    if len(data) > 1:
        names = [
            f"{data.names[row]} / {date}" for row, date in zip(cutting.sources.tolist(), names, strict=True)
        ]
    filled = np.asarray(~np.isnan(cutting.series.values).all(axis=1))
    counts = cutting.series.count_each(filled[:, None])
    complete = _complete(cutting.series, filled, counts)
    if not period:
        complete &= (cutting.pieces + 1) * int(values["split"]) <= last_positions(data)[cutting.sources] + 1
    word = period.key if period else "piece"
    if not complete.any():
        raise InputError(f"The series hold no complete {word}.")
    outcome = counted(int(complete.sum()), word)
    notes = [Note("split", f"{len(data):,} series split into {outcome}")]
    notes += _noted("left out", word, "left out as incomplete", names, ~complete & (counts > 0))
    notes += _noted("left out", word, "left out, with no readings", names, counts == 0)
    if period and slots.step <= HOUR:
        hour = HOUR // slots.step
        short = complete & (cutting.series.lengths - counts == hour)
        notes += _noted("partial", word, "an hour short, as when clocks go forward", names, short)
    doubled = complete & (cutting.readings > counts)
    notes += _noted(
        "partial", word, "with a time that repeats, as when clocks go back, averaged", names, doubled
    )
    kept = np.flatnonzero(complete)
    pieces = None
    if period:
        numbers = slots.first_number + cutting.pieces[kept]
        firsts = period.beginnings(numbers) // DAY
        pieces = Pieces(
            word, firsts, period.beginnings(numbers + 1) // DAY, cutting.sources[kept], data.names
        )
    split = replace(
        data,
        names=[names[row] for row in kept.tolist()],
        series=cutting.series if complete.all() else cutting.series.take(kept),
        axis=slots.axis,
        starts=None,
        annotations=_piece_labels(data, cutting.sources[kept], pieces),
        pieces=pieces,
    )
    return Reshaped(split, outcome, tuple(notes))


def _steps(data: Dataset, size: int) -> tuple[Slots, list[str]]:
    """Pieces of `size` positions, each named by its first."""
    positions = int(last_positions(data).max()) + 1
    if size > positions:
        raise InputError(f"The series have {positions:,} steps, fewer than one piece of {size:,}.")
    firsts = range(0, positions, size)
    names = [data.axis.labels[first] if data.axis else f"{first + 1}–{first + size}" for first in firsts]
    return counted_slots(positions, size), names


def _noted(kind: NoteKind, word: str, what: str, names: Sequence[str], marked: Bools) -> list[Note]:
    chosen = [names[row] for row in np.flatnonzero(marked).tolist()]
    return [Note(kind, f"{counted(len(chosen), word)} {what}", names=chosen)] if chosen else []


def _piece_labels(data: Dataset, sources: Ints, pieces: Pieces | None) -> Mapping[str, Sequence[str]]:
    """Those of the date, then the source series' name and its own labels."""
    labels: dict[str, Sequence[str]] = {}
    if pieces:
        months = PERIODS["month"].numbers((pieces.firsts + pieces.ends) // 2 * DAY)
        if pieces.period == "day":
            labels["weekday"] = _chosen(WEEKDAYS, (pieces.firsts + PERIODS["week"].lead) % 7)
        if pieces.period != "year":
            labels["month"] = _chosen(MONTHS, months % 12)
        years = months // 12 + 1970
        if pieces.period != "year" and np.ptp(years):
            labels["year"] = list(map(str, years.tolist()))
    labels["source"] = _chosen(data.names, sources)
    for heading, cells in data.annotations.items():
        if heading in data.label_columns or heading == data.class_column:
            labels[heading] = _chosen(cells, sources)
    return labels


def _chosen(texts: Sequence[str], places: Ints) -> list[str]:
    return [texts[place] for place in places.tolist()]


def _profile(data: Dataset, values: Values) -> Reshaped:
    period = PERIODS[values["profile"]]
    slots = calendar_slots(required_times(data, Keyword("profile")), period)
    offsets = np.arange(len(data) + 1) * (slots.slots.max() + 1)
    cells = slots.slots[axis_positions(data)] + for_each_value(data, offsets[:-1])
    series = Series(combined(series_of(data).values, cells, offsets[-1], "mean"), offsets)
    return Reshaped(replace(data, series=series, axis=slots.axis, starts=None), f"mean {period.key}")


def _piece_phrase(values: Values) -> str:
    size = values["split"]
    return f"{size}s" if size in PERIODS else f"pieces of {size} steps"


SPLIT = ReshapingStep(
    key="split",
    label="Split",
    summary="Cut long series into days, weeks, months or years, and cluster those.",
    params=(
        ChoiceOrCount(
            "split",
            "Split into",
            "Cut each series into such pieces, or pieces of this many steps. One series alone is split unasked.",
            options={**period_options("day", "week", "month", "year"), "none": "Keep whole"},
            count=Number("split", "The steps in a piece", default=24, low=2, high=10_000_000, whole=True),
        ),
    ),
    runs=lambda given: given.get("split", "none") != "none",
    apply=_split,
    phrase=_piece_phrase,
    sentence=lambda values: f"The series were split into {_piece_phrase(values)}",
)
PROFILE = ReshapingStep(
    key="profile",
    label="Profile",
    summary="Reduce each series to its mean day, week or year.",
    params=(
        Choice(
            "profile",
            "Mean",
            "Reduce each series to its mean over all such periods.",
            options=period_options("day", "week", "year"),
        ),
    ),
    apply=_profile,
    phrase="mean {profile}".format_map,
    sentence="Each series was reduced to its mean {profile}".format_map,
)
