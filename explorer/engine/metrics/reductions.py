"""The kernel behind every metric that runs once along two rows of numbers, and the steps it can take.

A step adds one position to a running total. It reads one row from `x` at `i`, and a row for each lane
from `y` at `j`. A position may have several parts: those of `x` are 1 apart, those of `y` WIDTH apart.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.lanes import (
    ROOMY,
    WIDTH,
    Lanes,
    every,
    exponent,
    fused,
    inlined,
    least,
    load,
    most,
    rounded,
    scratch,
    size,
    spread,
    store,
    two_to,
    variant,
    whole_lanes,
)
from explorer.engine.metrics.metric import Measure

Accumulator = Callable[[Lanes, Floats, int, Floats, int, float], Lanes]

STRIP = 132
"""Numbers of each row held in the first-level cache at a time. A multiple of every count of parts."""
BURST = 1000 * STRIP
"""Numbers of each row between two checks for Cancel."""
HEIGHT = 4 if ROOMY else 2
"""Rows whose sums of squares fit the registers together."""

_LOG_TERMS = tuple(2 / math.log(2) / k for k in range(17, 0, -2))
_EXP_TERMS = tuple(math.log(2) ** k / math.factorial(k) for k in range(11, -1, -1))


@inlined
def squares(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    difference = spread(x, i) - load(y, j)
    return fused(difference, difference, total)


@inlined
def absolutes(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    return total + size(spread(x, i) - load(y, j))


@inlined
def largest(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    return most(total, size(spread(x, i) - load(y, j)))


@inlined
def products(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    return fused(spread(x, i), load(y, j), total)


@inlined
def relatives(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    a = spread(x, i)
    b = load(y, j)
    return total + size(a - b) / most(size(a) + size(b), 1e-300)


@inlined
def powers(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    """|x − y|^p as 2^(p log2 |x − y|), by two power series: C's `pow` takes one number at a time."""
    base = size(spread(x, i) - load(y, j))
    octave = exponent(base * math.sqrt(2))
    near_one = base * two_to(0.0 - octave)
    s = (near_one - 1.0) / (near_one + 1.0)
    logarithm = every(0.0)
    power = every(0.0)
    for term in _LOG_TERMS:
        logarithm = fused(logarithm, s * s, term)
    logarithm = most(p * fused(logarithm, s, octave), -1023.0)
    whole = rounded(logarithm)
    for term in _EXP_TERMS:
        power = fused(power, logarithm - whole, term)
    return fused(power, two_to(whole), total)


@inlined
def mismatches(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    """Parts: a value, and 1 if it is known, else 0. No difference counts for more than 1."""
    return total + least(size(spread(x, i) - load(y, j)), spread(x, i + 1) * load(y, j + WIDTH))


@inlined
def gaps(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    """Parts: the low and high end of an interval. Sums the squared gaps between the intervals."""
    gap = most(most(spread(x, i) - load(y, j + WIDTH), load(y, j) - spread(x, i + 1)), 0.0)
    return fused(gap, gap, total)


@inlined
def _add_excess(total: Lanes, low: Lanes, high: Lanes, value: Lanes) -> Lanes:
    excess = value - least(most(value, low), high)
    return fused(excess, excess, total)


@inlined
def row_excess(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    """Parts: low, high and value. Sums the squared excess of x's values over y's intervals."""
    return _add_excess(total, load(y, j), load(y, j + WIDTH), spread(x, i + 2))


@inlined
def column_excess(total: Lanes, x: Floats, i: int, y: Floats, j: int, p: float) -> Lanes:
    """As `row_excess`, of y over x."""
    return _add_excess(total, spread(x, i), spread(x, i + 1), load(y, j + 2 * WIDTH))


@cache
def _kernel(step: Accumulator) -> Callable[..., None]:
    height = HEIGHT if step is squares else 2

    def fold(table: Floats, box: tuple[int, ...], parts: int, p: float, y: Floats, out: Floats) -> None:
        top, bottom, left, right, begin, end = box
        length = table.shape[1]
        stride = out.shape[1]
        for first in range(begin, end, STRIP):
            count = min(STRIP, length - first)
            for column in range(left, right, WIDTH):
                lanes = min(WIDTH, right - column)
                for t in range(count):
                    for lane in range(WIDTH):
                        source = np.uint64(column + min(lane, lanes - 1))
                        y[np.uint64(t * WIDTH + lane)] = table[source, np.uint64(first + t)]
                for row in range(top, min(bottom, column + lanes - 1), height):  # They share each load of y.
                    at = (row - top) * stride + column - left
                    i = row * length + first
                    a = load(out, at)
                    b = load(out, at + stride)
                    c = load(out, at + 2 * stride)
                    d = load(out, at + 3 * stride)
                    ahead = i + 2 * length if row + 2 < bottom else i  # Never past the end of the table.
                    t = 0
                    while t < count:  # LLVM would unroll a `for` loop here, and run out of registers.
                        a = step(a, table, i + t, y, t * WIDTH, p)
                        b = step(b, table, i + length + t, y, t * WIDTH, p)
                        c = step(c, table, ahead + t, y, t * WIDTH, p)
                        d = step(d, table, ahead + length + t, y, t * WIDTH, p)
                        t += parts
                    store(out, at, a)
                    store(out, at + stride, b)
                    if height == 4:  # Otherwise the compiler drops all work on c and d.
                        store(out, at + 2 * stride, c)
                        store(out, at + 3 * stride, d)

    return variant(fold, f"fold_{step.__name__}")


def reduce_pairs(
    table: Floats,
    step: Accumulator,
    finish: Callable[[Floats], Floats] | None = None,
    parts: int = 1,
    p: float = 0.0,
) -> Measure:
    """The total of `step` along each pair of rows of `table`, passed through `finish`."""
    fold = _kernel(step)
    table = np.require(table, np.float64, ("C", "W"))
    length = table.shape[1]

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        height = rows.stop - rows.start
        width = columns.stop - columns.start
        out = np.zeros((height + 3, whole_lanes(width)))
        for begin in range(0, length, BURST):
            progress.check()
            box = rows.start, rows.stop, columns.start, columns.stop, begin, min(begin + BURST, length)
            fold(table, box, parts, p, scratch(STRIP), out)
        return out[:height, :width] if finish is None else finish(out[:height, :width])

    return measure


@inlined
def squares_to_rows(lanes: Floats, table: Floats, first: int, count: int, out: Floats) -> None:
    """The squared distances over `count` columns from each lane to HEIGHT rows of `table`, from row `first` on."""
    length = table.shape[1]
    i = first * length
    a = b = c = d = every(0.0)
    t = 0
    while t < count:
        a = squares(a, table, i + t, lanes, t * WIDTH, 0.0)
        b = squares(b, table, i + length + t, lanes, t * WIDTH, 0.0)
        c = squares(c, table, i + 2 * length + t, lanes, t * WIDTH, 0.0)
        d = squares(d, table, i + 3 * length + t, lanes, t * WIDTH, 0.0)
        t += 1
    store(out, 0, a)
    store(out, WIDTH, b)
    if HEIGHT == 4:
        store(out, 2 * WIDTH, c)
        store(out, 3 * WIDTH, d)


def euclidean(table: Floats) -> Measure:
    return reduce_pairs(table, squares, root)


def root(totals: Floats) -> Floats:
    totals = np.ascontiguousarray(totals)
    _take_roots(totals.ravel())
    return totals


@kernel(_nrt=False)
def _take_roots(values: Floats) -> None:
    """NumPy's own does not use the processor's widest registers."""
    for at in range(len(values)):
        values[at] = math.sqrt(values[at])
