"""From values in any arrangement to a `Dataset`: empty ends cut off, empty series left out, names unique."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.text import counted, listed, unguarded
from explorer.engine.data.dataset import Axis, Dataset, Series, offsets_of


def numbered(count: int) -> list[str]:
    return [str(place) for place in range(1, count + 1)]


def joined_names(columns: Iterable[list[str]]) -> list[str]:
    return [" / ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def channel_names(count: int) -> list[str]:
    return ["value"] if count == 1 else [f"channel {place}" for place in numbered(count)]


def unique(names: Sequence[str]) -> list[str]:
    """The names, with a blank one replaced by its number, and "a", "a" made "a", "a (2)"."""
    names = [unguarded(str(name)) or str(place) for place, name in enumerate(names, 1)]
    taken = set(names)
    if len(taken) == len(names):
        return names
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[at] = f"{name} ({seen[name]})"
            taken.add(names[at])
    return names


def assemble(
    series: Series,
    names: Sequence[str] | None = None,
    *,
    unit: str = "series",
    keep_empty: bool = False,
    starts: Ints | None = None,
    annotations: Mapping[str, Sequence[str]] | None = None,
    notes: Sequence[str] = (),
    **fields: Any,
) -> Dataset:
    """`unit` is what an empty series is called in the notes, unless it is kept. `fields` are those of `Dataset`."""
    names = unique(names or numbered(len(series)))
    annotations = annotations or {}
    notes = list(notes)
    fields.setdefault("channels", channel_names(series.channels))
    finite = np.isfinite(series.values)
    if not finite.any():
        raise InputError("There are no values in it, only empty cells and labels.")
    if not (finite.all() and series.lengths.all()):
        if infinite := int(np.isinf(series.values).sum()):
            series = Series(np.where(finite, series.values, np.nan), series.offsets)
            notes.append(f"{counted(infinite, 'infinite value')} read as missing")
        held = np.flatnonzero(finite.any(axis=1))
        bounds = np.searchsorted(held, series.offsets)
        kept = np.flatnonzero(np.diff(bounds))
        if len(kept) < len(series) and not keep_empty:
            empty = counted(len(series) - len(kept), f"empty {unit}", f"empty {unit.removesuffix('s')}s")
            notes.insert(0, f"{empty} left out")
            names = [names[at] for at in kept]
            annotations = {key: [texts[at] for at in kept.tolist()] for key, texts in annotations.items()}
        firsts = series.offsets[:-1].copy()
        lengths = series.lengths.copy()
        if fields.get("kind") != "features":
            firsts[kept] = held[bounds[kept]]
            lengths[kept] = held[bounds[kept + 1] - 1] - firsts[kept] + 1
        rows = slice(None) if keep_empty else kept
        starts = (firsts - series.offsets[:-1] + (0 if starts is None else starts))[rows]
        series = series.spans(firsts[rows], lengths[rows])
    if starts is not None and not (starts.any() and fields.get("axis")):
        starts = None
    return Dataset(names=names, series=series, starts=starts, annotations=annotations, notes=notes, **fields)


def scatter(
    owners: Ints,
    positions: Ints,
    values: Floats,
    axis: Axis,
    names: Sequence[str],
    *,
    zeros: bool = False,
    **fields: Any,
) -> Dataset:
    """Series from single observations: `values[i]` belongs to series `owners[i]` at `positions[i]` of `axis`.

    Series that hardly share their times keep their own, one after another, and get no axis.
    With `zeros`, each series covers the whole axis, and is 0 where it has no observation.
    """
    count = len(names)
    if _is_in_order(owners, positions, count, len(axis)):
        return assemble(Series.of(values.reshape(count, len(axis), -1)), names, axis=axis, **fields)
    firsts = np.full(count, 0 if zeros else len(axis), positions.dtype)
    lasts = np.full(count, len(axis) - 1 if zeros else -1, positions.dtype)
    np.minimum.at(firsts, owners, positions)
    np.maximum.at(lasts, owners, positions)
    firsts = firsts.astype(np.int64)
    lengths = np.maximum(lasts - firsts + 1, 0)
    if not zeros and (lengths.sum() > 5 * len(owners) or (count > 2 and len(owners) < 1.5 * len(axis))):
        order = np.lexsort((positions, owners))
        offsets = offsets_of(np.bincount(owners, minlength=count))
        fields["notes"] = [*fields.get("notes", ()), "each on its own times"]
        return assemble(Series(np.ascontiguousarray(values[order]), offsets), names, **fields)
    offsets = offsets_of(lengths)
    require_memory(16 * offsets[-1] * values.shape[1], "Laying out the series", "Keep fewer series or times.")
    laid = np.full((offsets[-1], values.shape[1]), 0.0 if zeros else np.nan)
    laid[(offsets[:-1] - firsts)[owners] + positions] = values
    return assemble(Series(laid, offsets), names, starts=firsts, axis=axis, **fields)


def _is_in_order(owners: Ints, positions: Ints, count: int, span: int) -> bool:
    """Whether each series comes whole and oldest first, one after another."""
    whole = len(owners) == count * span and (positions.reshape(count, span) == np.arange(span)).all()
    return bool(whole and (np.arange(count) == owners.reshape(count, span).T).all())


def describe(data: Dataset) -> str:
    """What was read, in a sentence: "254 series, 1960 to 2017, 199 gaps, 10 empty rows left out"."""
    series = data.series
    if series is None:
        return ", ".join([f"Distances between {counted(len(data), 'item')}", *data.notes])
    if data.kind == "features":
        parts = [f"{counted(len(data), 'row')} of {counted(series.longest, 'feature')}"]
    elif data.axis is not None:
        parts = [f"{len(data):,} series", f"{data.axis.labels[0]} to {data.axis.labels[-1]}"]
    else:
        shortest = "" if series.even else f"{series.lengths.min():,} to "
        parts = [f"{len(data):,} series of {shortest}{counted(series.longest, 'value')}"]
    if series.channels > 1:
        named = list(data.channels) != channel_names(series.channels)
        parts.append(f"{series.channels:,} channels" + (f" ({listed(data.channels, 5)})" if named else ""))
    if data.classes is not None:
        parts.append(counted(len(set(data.classes) - {""}), "known class", "known classes"))
    if gaps := int(np.isnan(series.values).sum()):
        parts.append(counted(gaps, "gap"))
    return ", ".join([*parts, *data.notes])
