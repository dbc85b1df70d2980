"""Turning each series into one row of numbers, which is how most metrics begin."""

from collections.abc import Callable

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Series

CHUNK = 1 << 16
"""Values handled at a time: few enough to stay in the processor's cache."""


TINY = 1e-140
MAGNIFIER = 2.0**600
"""A length under `TINY` is found again from values this many times larger."""


def flat(series: Series) -> Floats:
    return series.values.reshape(len(series), -1)


def distinct_rows(table: Floats) -> tuple[Ints, Ints]:
    """The first row of each kind, in an order that follows from their bytes, and the kind of every row."""
    whole_rows = np.ascontiguousarray(table).view(np.dtype((np.void, table[0].nbytes))).ravel()
    _, firsts, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
    return firsts, kinds


def profiles(series: Series, describe: Callable[[Floats], Floats], progress: Progress) -> Floats:
    """A row for each series. `describe` gets series of one length as (count, channels, length)."""
    order = np.argsort(series.lengths, kind="stable")
    chunks: list[Ints] = []
    for group in np.split(order, np.flatnonzero(np.diff(series.lengths[order])) + 1):
        count = max(1, CHUNK // (series.lengths[group[0]] * series.channels))
        chunks += [group[first : first + count] for first in range(0, len(group), count)]

    def rows(chunk: Ints) -> Floats:
        block = np.ascontiguousarray(series.take(chunk).block.transpose(0, 2, 1))
        return describe(block).reshape(len(chunk), -1)

    def fill(chunk: Ints) -> None:
        table[chunk] = rows(chunk)

    first = rows(chunks[0])
    table = np.empty((len(series), first.shape[1]))
    table[chunks[0]] = first
    progress.map(fill, chunks[1:])
    return table


def ratio(top: Floats, bottom: Floats, otherwise: float = 0.0) -> Floats:
    out = np.full(np.broadcast_shapes(top.shape, bottom.shape), otherwise)
    np.divide(top, bottom, out=out, where=bottom > 0)
    return out


def norms(block: Floats) -> Floats:
    """Lengths along the last axis, also of values whose squares are too small to hold."""
    lengths = np.asarray(np.sqrt(np.einsum("...t,...t->...", block, block)))
    tiny = lengths < TINY
    if tiny.any():
        magnified = block[tiny] * MAGNIFIER
        lengths[tiny] = np.sqrt(np.einsum("...t,...t->...", magnified, magnified)) / MAGNIFIER
    return lengths


def centred(block: Floats) -> Floats:
    """Less the mean along the last axis; exactly 0 where constant."""
    out = block - block[..., :1]
    out -= out.mean(axis=-1, keepdims=True)
    out[norms(out) <= ROUNDING * np.sqrt(block.shape[-1]) * np.abs(block[..., 0])] = 0
    return out


def unit(block: Floats) -> Floats:
    """Scaled to length 1 along the last axis. Zeros stay zeros."""
    length = norms(block)[..., None]
    return block / np.where(length > 0, length, 1)


def zscores(block: Floats) -> Floats:
    return unit(centred(block)) * float(np.sqrt(block.shape[-1] - 1))


def directions(block: Floats) -> Floats:
    """Unit vectors, half of whose squared distance is 1 − cosine. Zeros get a dimension of their own."""
    length = norms(block)[..., None]
    out = np.empty((*block.shape[:-1], block.shape[-1] + 1))
    np.divide(block, np.where(length > 0, length, 1), out=out[..., :-1])
    out[..., -1:] = length == 0
    return out
