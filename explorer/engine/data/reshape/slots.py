"""The slots of a period: the times within a day, week, month or year at which readings fall."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import MONTHS, WEEKDAYS, Axis
from explorer.engine.data.reshape.periods import DAY, MONTH, PERIODS, Period, spoken_step, usual_step

FEWEST_SLOTS = 3
"""A piece with fewer values has no shape."""


@dataclass(frozen=True, eq=False)
class Slots:
    """The piece and the slot of each position on an axis. Slots that no reading ever fills are skipped."""

    pieces: Ints
    """Counted from the first."""
    slots: Ints
    lengths: Ints
    """The number of slots in each piece: February has fewer than March."""
    axis: Axis | None
    step: int = 0
    """The seconds that a slot lasts, on a calendar."""
    first_number: int = 0
    """That of the first piece among all periods."""


def counted_slots(positions: int, size: int) -> Slots:
    pieces, slots = np.divmod(np.arange(positions), size)
    return Slots(pieces, slots, np.full(pieces[-1] + 1, size), None)


def calendar_slots(times: Ints, period: Period) -> Slots:
    step = usual_step(times)
    if period.seconds < 0.95 * FEWEST_SLOTS * step:
        raise InputError(
            f"The readings are {spoken_step(step)} apart, too few to give a {period.key} a shape."
        )
    monthly = step > 0.9 * MONTH
    if not monthly:
        times = _snapped(times, step)
    numbers = period.numbers(times)
    pieces = numbers - numbers[0]
    edges = period.beginnings(np.arange(numbers[0], numbers[-1] + 2))
    if monthly:
        ticks = PERIODS["month"].numbers(times) % 12 // round(step / MONTH)
        ticks_in_piece = np.full(len(edges) - 1, 12.0)
    else:
        ticks = (times - edges[pieces]) // step
        ticks_in_piece = np.diff(edges) / step
    used = np.flatnonzero(np.bincount(ticks))
    lengths = np.searchsorted(used, ticks_in_piece)
    slots = np.searchsorted(used, ticks)
    examples = times[slots.argmax()] + (used - used[-1]) * step
    if monthly:
        examples[slots] = times
    axis = Axis(_labels(examples, period, step), (used - used[0]).astype(float))
    return Slots(pieces, slots, lengths, axis, step, int(numbers[0]))


def _snapped(times: Ints, step: int) -> Ints:
    """On a regular grid, so that a reading logged at 23:59:58 counts as the next day's first."""
    deviations = (times - times[0] + step // 2) % step - step // 2
    phase = int(times[0] + np.median(deviations))
    if abs(nearest := (phase + step // 2) % step - step // 2) <= step / 50:
        phase -= nearest
    return (times - phase + step // 2) // step * step + phase


def _labels(times: Ints, period: Period, step: int) -> list[str]:
    """Such as "06:00", "Mon 06:00", "day 17", "17 Mar" and "Mar"."""
    dates = {"day": "", "week": "{weekday}", "month": "day {day}", "year": "{day} {month}"}
    date = "{month}" if step > 0.9 * MONTH else dates[period.key]
    clock = "" if step >= DAY else "%H:%M:%S" if step % 60 else "%H:%M"
    labels = []
    for time in times.tolist():
        moment = datetime(1970, 1, 1) + timedelta(seconds=time)
        day = date.format(
            weekday=WEEKDAYS[moment.weekday()][:3], day=moment.day, month=MONTHS[moment.month - 1][:3]
        )
        labels.append(f"{day} {moment.strftime(clock)}".strip())
    return labels
