"""Several files as one data set."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise, takewhile
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import AmbiguousError, InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.reshape.cells import axis_positions, series_of
from explorer.engine.readers.build.assemble import assemble, scatter, unique
from explorer.engine.readers.options import Guess
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.order import in_order
from explorer.engine.readers.parse.stamps import period_in, stem_of
from explorer.engine.readers.parse.times import read_times

_APPEND = "Set ", Keyword("files"), " to append."
_YEAR = re.compile(r"(19|20)\d\d")
_PERIOD = re.compile(r"[-_ ]?(?<!\d)(19|20)\d\d([-_]?\d\d){0,2}(?!\d)")


def guess_files(parts: Sequence[Dataset], by_column: bool) -> Guess:
    """A value of the option `files`. `by_column` says that each file had a series in each column."""
    shared = set(parts[0].names).intersection(*(part.names for part in parts[1:]))
    dated = len({stem_of(part.title) for part in parts}) == 1 and all(map(_is_dated, parts))
    if _are_in_turn(parts) and shared and (not by_column or (dated and len(shared) > 1)):
        return Guess("join", "they hold the same series, for one period after another")
    if 2 * len(shared) > len(parts[0]) > 1 and _are_snapshots(parts):
        return Guess("join", "each holds one value for the same names")
    named = 2 * sum(not name.isdecimal() for name in shared) > len(parts[0]) > 1
    featured = len(parts) > 2 and all(part.kind == "features" for part in parts)
    if named and featured and (dated or _main_measure(parts[0])):
        return Guess("join", "each holds the features of the same names")
    alike = all(2 * len(shared) >= len(part) for part in parts) or all(len(part) == 1 for part in parts)
    if by_column and alike:
        return Guess("series", "each has a column of times and the same measures")
    return Guess("append", "they hold different series")


def _is_dated(part: Dataset) -> bool:
    return bool(_YEAR.search(part.title) or period_in(part.title))


def _are_in_turn(parts: Sequence[Dataset]) -> bool:
    timed = [part.axis.times for part in parts if part.axis and part.axis.times is not None]
    spans = sorted((times[0], times[-1]) for times in timed)
    return len(spans) == len(parts) and all(a[1] < b[0] for a, b in pairwise(spans))


def _are_unbroken(parts: Sequence[Dataset]) -> bool:
    """Whether each begins about where another ends, as separate recordings do not."""
    if not _are_in_turn(parts):
        return False
    timed = sorted((part.axis.times for part in parts if part.axis and part.axis.times is not None), key=min)
    return all(later[0] - earlier[-1] < np.ptp(earlier) / 2 for earlier, later in pairwise(timed))


def _are_snapshots(parts: Sequence[Dataset]) -> bool:
    return all(part.series is not None and part.series.longest == 1 and not _is_timed(part) for part in parts)


def _is_timed(data: Dataset) -> bool:
    return data.axis is not None and data.axis.times is not None


def combine(parts: Sequence[Dataset], way: str) -> Dataset:
    for part in parts:
        if part.series is None:
            raise InputError(f"{part.title} is a distance matrix, which stands alone. Open it by itself.")
    if way == "series":
        parts = [_as_one_series(part, name) for part, name in zip(parts, _short_names(parts), strict=True)]
    if way == "join":
        parts = [_as_one_time(part) if part.kind == "features" else part for part in _oldest_first(parts)]
    parts = _with_shared_channels(parts)
    first = parts[0]
    for part in parts:
        same_columns = part.kind != "features" or _labels(part) == _labels(first)
        if len(part.channels) != len(first.channels) or part.kind != first.kind or not same_columns:
            raise _unlike(part, first)
    names = [name for part in parts for name in part.names]
    headings = dict.fromkeys(heading for part in parts for heading in part.annotations)
    annotations = {
        heading: [text for part in parts for text in part.annotations.get(heading, [""] * len(part))]
        for heading in headings
    }
    owners = np.arange(len(names))
    if way == "series":
        names = _without_periods(parts) or names
    if way == "join" or (way == "series" and len(set(names)) < len(names)):
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        owners = np.array([places[name] for name in names])
        names = list(places)
        firsts = np.unique(owners, return_index=True)[1]
        annotations = {heading: [texts[at] for at in firsts] for heading, texts in annotations.items()}
    elif way == "append":
        files = [name for part, name in zip(parts, _short_names(parts), strict=True) for _ in part.names]
        annotations.setdefault("file", files)
        if len(set(names)) < len(names):
            names = [f"{file} {name}" for file, name in zip(files, names, strict=True)]
    fields: dict[str, Any] = {
        "annotations": annotations,
        "class_column": first.class_column,
        "channels": first.channels if first.channels[1:] or way != "series" else ["value"],
        "prices": all(part.prices for part in parts),
        "unordered": first.unordered,
        "notes": _notes(parts),
    }
    series = Series.of([item for part in parts for item in series_of(part)])
    if all(map(_is_timed, parts)):
        axis, positions = _one_calendar(parts)
        owners = np.repeat(owners, series.lengths)
        if way == "join" and len(np.unique(owners * len(axis) + positions)) < len(owners):
            raise InputError("The files overlap in time, so they cannot be joined. ", *_APPEND)
        return scatter(owners, positions, series.values, axis, names, **fields)
    if way == "join" and _are_snapshots(parts):
        positions = np.repeat(np.arange(len(parts)), list(map(len, parts)))
        fields["unordered"] = not all(_YEAR.search(part.title) for part in parts)
        return scatter(owners, positions, series.values, Axis(_short_names(parts)), names, **fields)
    if way == "join":
        raise InputError("Only files with times can be joined. ", *_APPEND)
    if first.axis and all(_labels(part) == _labels(first) for part in parts):
        fields |= {"axis": first.axis, "starts": np.concatenate([part.firsts for part in parts])}
    return assemble(series, names, kind=first.kind, **fields)


def _short_names(parts: Sequence[Dataset]) -> list[str]:
    """The files' names; for CBF_TRAIN and CBF_TEST, only the part that differs."""
    titles = [part.title for part in parts]
    halves = [re.fullmatch(r"(?i)(.*)_(train|test)", title) for title in titles]
    if all(halves) and len({half[1] for half in halves if half}) == 1:
        titles = [half[2] for half in halves if half]
    return unique(titles)


def _without_periods(parts: Sequence[Dataset]) -> list[str] | None:
    """The files' names less their dates, where each of several things has a file for one period after another."""
    names = [_PERIOD.sub("", part.title).strip("-_ ") for part in parts]
    own: dict[str, list[Dataset]] = {}
    for name, part in zip(names, parts, strict=True):
        own.setdefault(name, []).append(part)
    return names if 1 < len(own) < len(parts) and all(map(_are_unbroken, own.values())) else None


def _as_one_series(data: Dataset, name: str) -> Dataset:
    """A file's series as the channels of one."""
    series = series_of(data)
    positions = axis_positions(data)
    if series.channels > 1:
        raise InputError(f"{quoted(data.title)} holds several series with channels. ", *_APPEND)
    block = np.full((positions.max() + 1, len(data)), np.nan)
    block[positions, np.repeat(np.arange(len(data)), series.lengths)] = series.values[:, 0]
    one = assemble(Series.of([block]), [name], axis=data.axis, channels=data.names, notes=data.notes)
    return replace(one, title=data.title, prices=data.prices)


def _main_measure(data: Dataset) -> str | None:
    headings = list(_labels(data) or ())
    return words.closing_price(headings) or next(filter(words.says_activity, headings), None)


def _oldest_first(parts: Sequence[Dataset]) -> Sequence[Dataset]:
    """By the periods in their titles, if all have one that leaves no doubt."""
    periods = [period_in(part.title) or "" for part in parts]
    try:
        times = in_order(read_times(periods, "", None, ".", Progress())).values
    except AmbiguousError:
        return parts
    return parts if np.isnan(times).any() else [parts[at] for at in np.argsort(times, kind="stable")]


def _as_one_time(data: Dataset) -> Dataset:
    """A table's features as the channels of series with one value. Of quotes and genes, only the main one."""
    headings = list(_labels(data) or ())
    if len(headings) == 1:
        return replace(data, kind="series", axis=None)
    used = [at for at, heading in enumerate(headings) if heading == _main_measure(data)]
    notes = [*data.notes, *(f"values from {quoted(headings[at])}" for at in used)]
    used = used or list(range(len(headings)))
    series = Series.of(series_of(data).values.reshape(len(data), 1, -1)[:, :, used])
    channels = [headings[at] for at in used]
    return replace(data, kind="series", series=series, axis=None, channels=channels, notes=notes)


def _with_shared_channels(parts: Sequence[Dataset]) -> Sequence[Dataset]:
    """Only the channels that all the files have, in one order. Lone channels go together whatever their names."""
    unlike = [part for part in parts if part.channels != parts[0].channels]
    if not unlike or all(len(part.channels) == 1 for part in parts):
        return parts
    shared = [name for name in parts[0].channels if all(name in part.channels for part in unlike)]
    if not shared:
        raise _unlike(unlike[0], parts[0])
    kept = []
    for part in parts:
        series = series_of(part)
        series = Series(series.values[:, list(map(part.channels.index, shared))], series.offsets)
        lost = [quoted(name) for name in part.channels if name not in shared]
        notes = [*part.notes, *(f"{name} left out, which not all files have" for name in lost)]
        kept.append(replace(part, series=series, channels=shared, notes=notes))
    return kept


def _labels(data: Dataset) -> Sequence[str] | None:
    return data.axis.labels if data.axis else None


def _unlike(part: Dataset, first: Dataset) -> InputError:
    fault = f"{quoted(part.title)} does not have the same columns or channels as {quoted(first.title)}. "
    return InputError(fault, "Open them one at a time, or choose the ", Keyword("value_columns"), ".")


def _one_calendar(parts: Sequence[Dataset]) -> tuple[Axis, Ints]:
    """All the files' times, and where each value lies among them."""
    axes = [part.axis for part in parts if part.axis is not None]
    owns: list[Floats] = [axis.times for axis in axes if axis.times is not None]
    dated = [
        bool(re.match(r"\d{4}(-\d\d| [QHW]\d)", axis.labels[0])) and axis.labels[0][:4] != f"{own[0]:.0f}"
        for axis, own in zip(axes, owns, strict=True)
    ]
    if len(set(dated)) > 1:
        odd = quoted(parts[dated.index(not dated[0])].title)
        raise InputError(f"{odd} counts time unlike {quoted(parts[0].title)}. Open them one at a time.")
    times, firsts = np.unique(np.concatenate(owns), return_index=True)
    labels = list(chain.from_iterable(axis.labels for axis in axes))
    positions = [
        np.searchsorted(times, own)[axis_positions(part)] for part, own in zip(parts, owns, strict=True)
    ]
    return Axis([labels[at] for at in firsts.tolist()], times), np.concatenate(positions)


def _notes(parts: Sequence[Dataset]) -> list[str]:
    """Each note once, with its counts added up."""
    totals: dict[str, int] = {}
    for note in (note for part in parts for note in part.notes):
        count, rest = re.findall(r"(?s)^(?:([\d,]+) )?(.*)", note)[0]
        totals[rest] = totals.get(rest, 0) + int(count.replace(",", "") or 0)
    return [f"{count:,} {rest}" if count else rest for rest, count in totals.items()]


def common_title(parts: Sequence[Dataset]) -> str:
    """The words that all the files' names begin with."""
    columns = zip(*(re.split(r"(?=[-_ .])", part.title) for part in parts), strict=False)
    start = "".join(pieces[0] for pieces in takewhile(lambda pieces: len(set(pieces)) == 1, columns))
    return start or f"{len(parts):,} files"
