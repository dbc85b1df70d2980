"""The largest cross-correlation of two series over all shifts, by the fast Fourier transform.

Each pair takes one inverse transform. Those of short series run side by side in lanes. A complex number is
then two sets of lanes, its real part first.
"""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.lanes import (
    WIDTH,
    Lanes,
    every,
    fused,
    inlined,
    load,
    most,
    scratch,
    spread,
    store,
    whole_lanes,
)
from explorer.engine.metrics.metric import Measure
from explorer.engine.metrics.profiles import profiles, unit

MOST_IN_LANES = 4096
"""With more values than this in a series, a set of lanes would not stay in the processor's cache."""
BATCH = 4
"""Of the longer series, SciPy is given this many at a time: enough for its vectors, and few for the cache."""
COMPLEX = 2 * WIDTH
BLOCK = 64
"""Complex numbers whose lanes fit the first-level cache."""


def best_correlations(series: Series, progress: Progress) -> Measure:
    """Of the series scaled to length 1, with zeros beyond their ends. All channels share one shift."""
    return _in_lanes(series, progress) if _fits_lanes(series) else _in_batches(series, progress)


def pace(series: Series, values: Values) -> float:
    steps = series.channels * series.longest * series.longest.bit_length()
    return steps * (3e-10 if _fits_lanes(series) else 1.5e-9)


def _fits_lanes(series: Series) -> bool:
    return series.longest * series.channels <= MOST_IN_LANES


def _spectra(series: Series, size: int, progress: Progress) -> Floats:
    """A row for each series: real and imaginary parts in turn, with the channels end to end."""

    def spectrum(block: Floats) -> Floats:
        scaled = unit(block.reshape(len(block), -1)).reshape(block.shape)
        return np.fft.rfft(scaled, size).view(float)

    return profiles(series, spectrum, progress)


def _in_batches(series: Series, progress: Progress) -> Measure:
    from scipy import fft

    length = series.longest
    size = fft.next_fast_len(2 * length - 1, real=True)
    spectra = _spectra(series, size, progress).view(complex).reshape(len(series), series.channels, -1)

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        out = np.zeros((rows.stop - rows.start, columns.stop - columns.start))
        for i, target in enumerate(out, rows.start):
            query = spectra[i].conj()
            for first in range(max(columns.start, i + 1), columns.stop, BATCH):
                product = spectra[first : min(first + BATCH, columns.stop)] * query
                shifts = fft.irfft(product.sum(axis=1) if series.channels > 1 else product[:, 0], size)
                shifts[:, length : size - length + 1] = -1  # At these shifts the two do not overlap.
                target[first - columns.start :][:BATCH] = shifts.max(axis=1)
        return out

    return measure


def _in_lanes(series: Series, progress: Progress) -> Measure:
    half = 1 << (series.longest - 1).bit_length()
    spectra = _spectra(series, 2 * half, progress)
    turns = np.exp(1j * np.pi * np.arange(half) / half).view(float)
    shifts = np.arange(1 - series.longest, series.longest)
    overlaps = np.sort(_bit_reversal(half)[shifts // 2] * COMPLEX + shifts % 2 * WIDTH)

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        others = spectra[columns]
        out = np.zeros((rows.stop - rows.start, whole_lanes(len(others))))
        y = scratch(spectra.shape[1]).reshape(-1, WIDTH)
        work = scratch(2 * half + 2)
        for first in range(0, len(others), WIDTH):
            lanes = others[first : first + WIDTH]
            y[:, : len(lanes)] = lanes.T
            earlier = spectra[rows.start : min(rows.stop, columns.start + first + len(lanes) - 1)]
            _correlate(earlier, y, turns, overlaps, work, out, first)
        return out[:, : len(others)] / (2 * half)

    return measure


def _bit_reversal(count: int) -> Ints:
    order = np.zeros(1, np.int64)
    while len(order) < count:
        order = np.concatenate([2 * order, 2 * order + 1])
    return order


@kernel(_nrt=False)
def _correlate(
    spectra: Floats, y: Floats, turns: Floats, overlaps: Ints, work: Floats, out: Floats, column: int
) -> None:
    """Each of `spectra` against the lanes y, into `out` from `column` on.

    `turns` are evenly spaced round half the unit circle. `overlaps` are the places in `work` at which the
    transform leaves the shifts that count.
    """
    half = len(turns) // 2
    for row in range(len(spectra)):
        _multiply(spectra, row, y, half + 1, work)
        _halve(work, turns, half)
        _invert(work, turns, half)
        best = every(-np.inf)
        for shift in range(len(overlaps)):
            best = most(best, load(work, overlaps[shift]))
        store(out, row * out.shape[1] + column, best)


@inlined
def _times(real: Lanes, imaginary: Lanes, c: Lanes, s: Lanes) -> tuple[Lanes, Lanes]:
    """(real + i imaginary) × (c + i s)."""
    return fused(real, c, imaginary * (0.0 - s)), fused(real, s, imaginary * c)


@inlined
def _multiply(spectra: Floats, row: int, y: Floats, count: int, work: Floats) -> None:
    """The conjugate of one spectrum times those in y, summed over channels of `count` frequencies."""
    width = spectra.shape[1]
    for k in range(count):
        real = imaginary = every(0.0)
        at = 2 * k
        while at < width:
            c = spread(spectra, row * width + at)
            s = spread(spectra, row * width + at + 1)
            term = _times(load(y, at * WIDTH), load(y, (at + 1) * WIDTH), c, 0.0 - s)
            real = real + term[0]
            imaginary = imaginary + term[1]
            at += 2 * count
        store(work, k * COMPLEX, real)
        store(work, k * COMPLEX + WIDTH, imaginary)


@inlined
def _halve(work: Floats, turns: Floats, half: int) -> None:
    """From the spectrum of real values to that of half as many complex ones, each made of two in a row."""
    for k in range(half // 2 + 1):
        low = k * COMPLEX
        high = (half - k) * COMPLEX
        even_real = load(work, low) + load(work, high)
        even_imaginary = load(work, low + WIDTH) - load(work, high + WIDTH)
        odd_real, odd_imaginary = _times(
            load(work, low) - load(work, high),
            load(work, low + WIDTH) + load(work, high + WIDTH),
            spread(turns, 2 * k),
            spread(turns, 2 * k + 1),
        )
        store(work, high, even_real + odd_imaginary)
        store(work, high + WIDTH, odd_real - even_imaginary)
        store(work, low, even_real - odd_imaginary)
        store(work, low + WIDTH, odd_real + even_imaginary)


@inlined
def _invert(work: Floats, turns: Floats, count: int) -> None:
    """The inverse transform by halving (Gentleman and Sande), unscaled and in bit-reversed order."""
    block = min(count, BLOCK)
    for first in range(0, count, block):  # Depth first, so that late passes find their block in the cache.
        span = (first & -first if first else count) // 2  # Half the longest transform that begins here.
        while span:
            stride = 2 * count // span
            for pair in range(max(span, block // 2)):
                k = pair & (span - 1)
                low = (first + 2 * pair - k) * COMPLEX
                _butterfly(work, low, low + span * COMPLEX, turns, k * stride)
            span //= 2


@inlined
def _butterfly(work: Floats, low: int, high: int, turns: Floats, turn: int) -> None:
    """a and b become a + b, and a − b turned."""
    a_real = load(work, low)
    a_imaginary = load(work, low + WIDTH)
    b_real = load(work, high)
    b_imaginary = load(work, high + WIDTH)
    real, imaginary = _times(
        a_real - b_real, a_imaginary - b_imaginary, spread(turns, turn), spread(turns, turn + 1)
    )
    store(work, low, a_real + b_real)
    store(work, low + WIDTH, a_imaginary + b_imaginary)
    store(work, high, real)
    store(work, high + WIDTH, imaginary)
