"""Data that is drawn by hand: points on a plane, and sketched series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from string import ascii_lowercase

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Axis, Dataset, Series

Range = tuple[float, float]
FIELD: tuple[Range, Range] = (0.0, 16.0), (0.0, 10.0)
"""Where generated points lie."""
CORNER = 0.3
"""Points that all lie within this share of the field, from its origin, are on a smaller scale of their own."""
PAD: Range = (-3.0, 3.0)
"""The least range of values that there is room to sketch in."""
MOST_POINTS = 1000


def _letters() -> Iterator[str]:
    return (f"{letter}{lap if lap > 1 else ''}" for lap in count(1) for letter in ascii_lowercase)


def letters(n: int) -> list[str]:
    """a to z, then a2 to z2, and so on."""
    return list(islice(_letters(), n))


def points(places: Floats, names: Sequence[str] = ()) -> Dataset:
    return Dataset(
        names=names or letters(len(places)), series=Series.of(places), kind="features", axis=Axis(("x", "y"))
    )


def is_plane(data: Dataset) -> bool:
    """Whether every row is a point with two coordinates, and they are few enough to handle one by one."""
    if data.kind != "features" or data.series is None or len(data) > MOST_POINTS:
        return False
    return data.series.values.shape == (2 * len(data), 1) and not np.isnan(data.series.values).any()


def is_drawable(data: Dataset) -> bool:
    """Whether the board can show it: one channel, one length, and no gaps."""
    series = data.series
    if series is None or len(data) > MOST_POINTS:
        return False
    return series.even and series.channels == 1 and not np.isnan(series.values).any()


def rows_of(data: Dataset) -> Floats:
    """(n, length), for data of one length and one channel."""
    assert data.series is not None
    return data.series.block[:, :, 0]


def extent(data: Dataset, sketching: bool = False) -> tuple[Range, Range]:
    """The ranges across and upwards in which to show the data. Edits within them leave them as they are."""
    rows = rows_of(data)
    low = rows.min(axis=0)
    high = rows.max(axis=0)
    if not is_plane(data):
        times = 0.0, rows.shape[1] - 1.0
        if low.min() > PAD[1] or not sketching:
            return times, (low.min(), high.max())
        return times, (min(PAD[0], low.min()), max(PAD[1], high.max()))
    corners = np.transpose(FIELD)
    inside = (low >= corners[0]).all() and (high <= corners[1]).all()
    if inside and (high / corners[1]).max() > CORNER:
        return FIELD
    margin = 0.1 * (high - low).max() or 1.0
    return (low[0] - margin, high[0] + margin), (low[1] - margin, high[1] + margin)


def traced(curve: Floats | None, length: int, start: Range, end: Range) -> Floats:
    """The curve with a stroke from one (time, value) to another. Where none has been yet, it is NaN."""
    curve = np.full(length, np.nan) if curve is None else curve.copy()
    (first, low), (last, high) = sorted((round(time), value) for time, value in (start, end))
    curve[first : last + 1] = np.linspace(low, high, last - first + 1)
    curve[round(end[0])] = end[1]
    return curve


def finished(curve: Floats) -> Floats:
    """A traced curve, held level before its start and after its end."""
    drawn = np.flatnonzero(~np.isnan(curve))
    return np.asarray(np.interp(np.arange(len(curve)), drawn, curve[drawn]))


def with_row(data: Dataset, row: int, values: Floats | Range) -> Dataset:
    """The data with new values in one row. The row after the last is added, under the first free letter."""
    rows = rows_of(data)
    changed = replace(data, series=Series.of(np.vstack([rows[:row], values, rows[row + 1 :]])))
    if row < len(data):
        return changed
    name = next(each for each in _letters() if each not in data.names)
    annotations = {heading: [*cells, "added"] for heading, cells in data.annotations.items()}
    return replace(changed, names=[*data.names, name], annotations=annotations)


def without_row(data: Dataset, row: int) -> Dataset:
    if len(data) <= 2:
        raise InputError("A tree needs at least two. Add another before you remove this one.")
    return replace(
        data,
        names=[*data.names[:row], *data.names[row + 1 :]],
        series=Series.of(np.delete(rows_of(data), row, axis=0)),
        annotations={key: [*cells[:row], *cells[row + 1 :]] for key, cells in data.annotations.items()},
    )
