"""Invented data whose answer is known: families with no groups, and families with planted ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.spatial.distance import pdist
from scipy.special import expit

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import Dataset, Series

LENGTH = 64
TIME = np.linspace(0, 1, LENGTH)


def series(values: Floats | list[Floats]) -> Dataset:
    made = Series.of(values)
    channels = [f"channel {number}" for number in range(made.channels)]
    return Dataset(names=[str(row) for row in range(len(made))], series=made, channels=channels)


def table(values: Floats) -> Dataset:
    return replace(series(values), kind="features")


def matrix(values: Floats, metric: str = "euclidean") -> Dataset:
    return replace(series(values), series=None, distances=pdist(values, metric), kind="distances")


def noise(random: Generator, n: int, size: float = 1) -> Floats:
    return random.normal(0, size, (n, LENGTH))


def noisy(random: Generator, curves: Floats, size: float) -> Dataset:
    return series(curves + random.normal(0, size, curves.shape))


def times(length: int) -> Floats:
    return np.linspace(0, 1, length)


def walks(random: Generator, n: int) -> Floats:
    return noise(random, n).cumsum(axis=1)


def peaks(at: Floats, width: float | Floats = 0.07) -> Floats:
    return np.exp(-(((TIME - at) / width) ** 2))


def waves(cycles: float | Floats, phase: float | Floats = 0) -> Floats:
    return np.sin(2 * np.pi * (cycles * TIME + phase))


def evenly(random: Generator, n: int, low: float = 0, high: float = 1) -> Floats:
    return random.uniform(low, high, (n, 1))


def doses(middle: Floats, slope: float | Floats = 2) -> Floats:
    """The response to 16 doses, whose logarithms run from −4 to 4."""
    return expit(slope * (np.linspace(-4, 4, 16) - middle))


def prices(random: Generator, n: int) -> Floats:
    market = noise(random, 1, 0.01) * random.normal(1, 0.3, (n, 1))
    return 100 * np.exp((market + noise(random, n, 0.01)).cumsum(axis=1))


def mixtures(random: Generator, n: int) -> Floats:
    share = evenly(random, n)
    return share * waves(1) + (1 - share) * waves(3) + noise(random, n, 0.1)


def switched_on(at: Floats) -> Floats:
    """For 20 of a day's 96 quarters of an hour."""
    return 1.0 * (abs(np.arange(96) - at - 10) < 10)


def ringing(since: Floats) -> Floats:
    return (since > 0) * np.exp(-abs(since) / 10) * np.cos(since / 2)


Family = Callable[[Generator, int], Dataset]

WITHOUT_GROUPS: dict[str, Family] = {
    "random walks": lambda r, n: series(walks(r, n)),
    "AR(1)": lambda r, n: series(lfilter([1], [1, -0.7], noise(r, n))),
    "white noise": lambda r, n: series(noise(r, n)),
    "a peak at normal times": lambda r, n: series(peaks(r.normal(0.5, 0.08, (n, 1))) + noise(r, n, 0.05)),
    "a curve at varying strength": lambda r, n: series(
        r.normal(1, 0.4, (n, 1)) * waves(2) + noise(r, n, 0.3)
    ),
    "prices with a common factor": lambda r, n: series(prices(r, n)),
    "walks with drift": lambda r, n: series((noise(r, n) + r.normal(0, 0.3, (n, 1))).cumsum(axis=1)),
    "walks of unequal length": lambda r, n: series([walk[: r.integers(30, LENGTH)] for walk in walks(r, n)]),
    "walks in three channels": lambda r, n: series(r.normal(size=(n, 40, 3)).cumsum(axis=1)),
    "heavy-tailed noise": lambda r, n: series(r.standard_t(2.5, (n, LENGTH))),
    "heavy-tailed walks": lambda r, n: series(r.standard_t(2.5, (n, LENGTH)).cumsum(axis=1)),
    "log-normal noise": lambda r, n: series(np.exp(noise(r, n))),
    "counts": lambda r, n: series(r.poisson(3 + 2 * waves(2), (n, LENGTH)).astype(float)),
    "sparse counts": lambda r, n: series(r.poisson(0.3, (n, 24)).astype(float)),
    "a peak at even times": lambda r, n: series(peaks(evenly(r, n, 0.2, 0.8)) + noise(r, n, 0.05)),
    "waves of every phase": lambda r, n: series(waves(2, evenly(r, n)) + noise(r, n, 0.2)),
    "waves of every period": lambda r, n: series(waves(evenly(r, n, 1, 4)) + noise(r, n, 0.2)),
    "every mixture of two curves": lambda r, n: series(mixtures(r, n)),
    "a peak of any time and width": lambda r, n: series(
        peaks(evenly(r, n, 0.3, 0.7), evenly(r, n, 0.05, 0.2)) + noise(r, n, 0.05)
    ),
    "a dip of any time and depth": lambda r, n: series(
        TIME - evenly(r, n, 0.3, 1.5) * peaks(evenly(r, n, 0.2, 0.8)) + noise(r, n, 0.03)
    ),
    "a ramp between any two times": lambda r, n: series(
        ((TIME - evenly(r, n, 0, 0.5)) / evenly(r, n, 0.1, 0.5)).clip(0, 1) + noise(r, n, 0.03)
    ),
    "a burst at any time": lambda r, n: series(
        waves(8) * peaks(evenly(r, n, 0.2, 0.8), 0.12) + noise(r, n, 0.05)
    ),
    "a trend with waves of any period": lambda r, n: series(
        3 * TIME + waves(evenly(r, n, 2, 6)) + noise(r, n, 0.15)
    ),
    "uptake and decay at any rates": lambda r, n: series(
        np.exp(-TIME * evenly(r, n, 0.5, 6)) - np.exp(-TIME * evenly(r, n, 8, 30)) + noise(r, n, 0.02)
    ),
    "chirps of any rate": lambda r, n: noisy(
        r, np.sin(2 * np.pi * (times(96) + evenly(r, n, 0, 3) * times(96) ** 2)), 0.15
    ),
    "logistic growth at any rate": lambda r, n: noisy(
        r, expit(evenly(r, n, 4, 20) * (times(48) - 0.5)), 0.01
    ),
    "logistic growth at any rate and time": lambda r, n: noisy(
        r, expit(evenly(r, n, 6, 25) * (times(48) - evenly(r, n, 0.25, 0.75))), 0.02
    ),
    "a step at any time": lambda r, n: noisy(r, times(80) > evenly(r, n, 0.15, 0.85), 0.1),
    "waves of any damping": lambda r, n: noisy(r, np.exp(-evenly(r, n, 0, 6) * TIME) * waves(4), 0.03),
    "damped waves of any period": lambda r, n: noisy(
        r, np.exp(-2 * times(128)) * np.cos(2 * np.pi * evenly(r, n, 2, 6) * times(128)), 0.05
    ),
    "waves of any damping and period": lambda r, n: noisy(
        r, np.exp(-evenly(r, n, 0.5, 4) * TIME) * waves(evenly(r, n, 2, 5)), 0.05
    ),
    "a season of any phase": lambda r, n: noisy(
        r, np.exp(1.5 * np.cos(2 * np.pi * (np.arange(52) / 52 - evenly(r, n)))), 0.2
    ),
    "dose responses": lambda r, n: noisy(r, doses(evenly(r, n, -2, 2), evenly(r, n, 1, 3)), 0.02),
    "two peaks at any distance": lambda r, n: noisy(r, peaks(0.2) + peaks(evenly(r, n, 0.3, 0.9)), 0.04),
    "noisy waves of every period": lambda r, n: noisy(
        r, np.sin(2 * np.pi * evenly(r, n, 2, 5) * times(100)), 0.5
    ),
    "pulses of any duration": lambda r, n: noisy(
        r, expit(60 * (evenly(r, n, 0.05, 0.4) - abs(times(40) - 0.5))), 0.02
    ),
    "a noisy dip of any time and depth": lambda r, n: noisy(
        r, TIME - evenly(r, n, 0.3, 1.5) * peaks(evenly(r, n, 0.2, 0.8)), 0.15
    ),
    "saw teeth of every period": lambda r, n: noisy(r, times(72) * evenly(r, n, 1.5, 3) % 1, 0.08),
    "square waves of every period": lambda r, n: noisy(r, times(96) * evenly(r, n, 1.5, 3.5) % 1 < 0.5, 0.1),
    "boxes of any duration": lambda r, n: noisy(r, abs(times(60) - 0.5) < evenly(r, n, 0.05, 0.4), 0.05),
    "a ramp that drops at any time": lambda r, n: noisy(r, TIME * (evenly(r, n, 0.4, 0.9) > TIME), 0.02),
    "a load switched on at any time": lambda r, n: noisy(r, switched_on(evenly(r, n, 20, 60)), 0.05),
    "an impulse at any time": lambda r, n: noisy(r, ringing(np.arange(80) - evenly(r, n, 5, 50)), 0.03),
    "a tank emptied at any time": lambda r, n: noisy(r, (times(56) + evenly(r, n)) % 1, 0.03),
    "one blob of points": lambda r, n: series(r.normal(size=(n, 2)) * (3, 1)),
    "an even square": lambda r, n: series(r.random((n, 2))),
    "an even line": lambda r, n: series(evenly(r, n)),
    "heavy-tailed points": lambda r, n: series(r.standard_t(3, (n, 2))),
    "a normal table": lambda r, n: table(r.normal(size=(n, 6)) @ r.normal(size=(6, 6))),
    "a skewed table": lambda r, n: table(np.exp(r.normal(size=(n, 4)) + r.normal(size=(n, 1)))),
    "a table of counts": lambda r, n: table(r.poisson(2, (n, 3)).astype(float)),
    "a binary table": lambda r, n: table((r.random((n, 15)) < 0.3).astype(float)),
    "distances in a blob": lambda r, n: matrix(r.normal(size=(n, 4)), "cityblock"),
    "Bray-Curtis distances of amounts": lambda r, n: matrix(r.gamma(2, size=(n, 8)), "braycurtis"),
    "correlations of walks": lambda r, n: matrix(walks(r, n), "correlation"),
}


def kinds(*sizes: int) -> Ints:
    return np.repeat(np.arange(len(sizes)), sizes)


def shapes(random: Generator, sizes: list[int], size_of_noise: float = 0.1) -> Floats:
    """Each kind is a smooth random curve."""
    basis = np.array([waves(cycles, phase) for cycles in (0.5, 1, 2, 3, 4, 5) for phase in (0, 0.25)])
    weights = np.linalg.qr(random.normal(size=(len(basis), len(basis))))[0]
    return (weights @ basis)[kinds(*sizes)] + noise(random, sum(sizes), size_of_noise)


def meters(random: Generator) -> Floats:
    """Four kinds of hourly meter over twelve weeks, with far more noise than pattern."""
    hours = np.arange(24 * 7 * 12)
    day = hours % 24
    workday = hours // 24 % 7 < 5
    patterns = np.array([(abs(day - 13) < 5) & workday, abs(day - 19) < 3, day < 6, (day > 9) & ~workday])
    return patterns[kinds(15, 15, 15, 15)] + random.normal(size=(60, len(hours)))


def one_or_two_peaks(widths: Floats) -> Floats:
    """Every other series has the second."""
    return peaks(0.3, widths) + np.arange(len(widths))[:, None] % 2 * peaks(0.7, widths)


def lopsided_peaks(at: Floats) -> Floats:
    """Every other series rises fast and falls slowly, and the rest do the reverse."""
    since = (TIME - at) * (-1) ** np.arange(len(at))[:, None]
    return np.exp(np.where(since > 0, -8, 60) * since)


def overshooting(at: Floats) -> Floats:
    """Every other series goes too far before it settles."""
    return expit(40 * (TIME - at)) + np.arange(len(at))[:, None] % 2 * 0.5 * peaks(at + 0.08, 0.04)


def blobs(random: Generator, sizes: list[int], apart: float = 12) -> Floats:
    places = np.array([divmod(kind, 3) for kind in range(len(sizes))])
    return apart * places[kinds(*sizes)] + random.normal(size=(sum(sizes), 2))


def switches(random: Generator) -> Floats:
    patterns = random.random((3, 30)) < 0.5
    return (patterns[kinds(15, 15, 15)] ^ (random.random((45, 30)) < 0.08)).astype(float)


WITH_GROUPS: dict[str, Callable[[Generator], Dataset]] = {
    "4 of 2": lambda r: series(shapes(r, [2] * 4, 0.05)),
    "2 of 4": lambda r: series(shapes(r, [4] * 2)),
    "6 of 3": lambda r: series(shapes(r, [3] * 6)),
    "2 of 30": lambda r: series(shapes(r, [30] * 2)),
    "12 of 20": lambda r: series(shapes(r, [20] * 12)),
    "400 and 5": lambda r: series(shapes(r, [400, 5])),
    "400, 10 and 5": lambda r: series(shapes(r, [400, 10, 5])),
    "3 noisy shapes": lambda r: series(shapes(r, [20] * 3, 0.7)),
    "rising and falling": lambda r: series((2 * kinds(20, 20)[:, None] - 1) * TIME + noise(r, 40, 0.05)),
    "mirror images, 2 of 6": lambda r: series((2 * kinds(6, 6)[:, None] - 1) * waves(1) + noise(r, 12, 0.15)),
    "3 times of peak": lambda r: series(peaks(0.2 + 0.3 * kinds(15, 15, 15)[:, None]) + noise(r, 45, 0.1)),
    "2 shapes at any time": lambda r: series(
        peaks(evenly(r, 50, 0.35, 0.65)) * np.where(kinds(25, 25)[:, None], 1, waves(5)) + noise(r, 50, 0.03)
    ),
    "2 periods at any phase": lambda r: series(
        waves(2 + 3 * kinds(20, 20)[:, None], evenly(r, 40)) + noise(r, 40, 0.1)
    ),
    "2 bands of period": lambda r: noisy(
        r, waves(evenly(r, 60, 1, 1.5) + 2.5 * kinds(30, 30)[:, None]), 0.15
    ),
    "peaks and dips at any time": lambda r: noisy(
        r, (2 * kinds(25, 25)[:, None] - 1) * peaks(evenly(r, 50, 0.3, 0.7)), 0.05
    ),
    "early and late steps": lambda r: noisy(
        r, expit(40 * (TIME - evenly(r, 40, 0.2, 0.3) - 0.45 * kinds(20, 20)[:, None])), 0.05
    ),
    "growth and decay at any rate": lambda r: noisy(
        r, np.exp(evenly(r, 40, 1, 4) * np.where(kinds(20, 20)[:, None], TIME - 1, -TIME)), 0.02
    ),
    "3 shapes at varying strength": lambda r: noisy(
        r, shapes(r, [15] * 3, 0) * evenly(r, 45, 0.5, 1.5), 0.15
    ),
    "one or two peaks of any width": lambda r: noisy(r, one_or_two_peaks(evenly(r, 40, 0.04, 0.12)), 0.05),
    "fast rise or fast fall": lambda r: noisy(r, lopsided_peaks(evenly(r, 40, 0.35, 0.6)), 0.04),
    "steps at any time, half overshooting": lambda r: noisy(r, overshooting(evenly(r, 80, 0.3, 0.7)), 0.03),
    "steps at any time, half with a spike": lambda r: noisy(
        r, (evenly(r, 60, 0.4, 0.8) < TIME) + kinds(30, 30)[:, None] * peaks(0.15, 0.03), 0.05
    ),
    "switched off at 4 hours in a row": lambda r: noisy(
        r, (np.arange(24) - 6) % 24 // (3 + kinds(15, 15, 15, 15)[:, None]) == 0, 0.05
    ),
    "4 doses": lambda r: noisy(r, doses(kinds(8, 8, 8, 8)[:, None] - 1.5), 0.02),
    "a range and a rare kind": lambda r: noisy(
        r, np.vstack([peaks(evenly(r, 80, 0.3, 0.7)), np.tile(waves(3), (6, 1))]), 0.05
    ),
    "3 noisy shapes of 8": lambda r: series(shapes(r, [8] * 3, 0.5)),
    "noisy meters": lambda r: series(meters(r)),
    "3 of unequal length": lambda r: series([row[: r.integers(56, LENGTH)] for row in shapes(r, [12] * 3)]),
    "3 in two channels": lambda r: series(np.dstack([shapes(r, [12] * 3), noise(r, 36)])),
    "4 blobs of 2": lambda r: series(blobs(r, [2] * 4, 60)),
    "3 blobs of 6": lambda r: series(blobs(r, [6] * 3)),
    "2 blobs of 50": lambda r: series(blobs(r, [50] * 2, 8)),
    "5 blobs of 30": lambda r: series(blobs(r, [30] * 5, 8)),
    "blobs of 200 and 5": lambda r: series(blobs(r, [200, 5], 20)),
    "3 in a table": lambda r: table(shapes(r, [15] * 3, 0.15)[:, 5::10]),
    "3 in a binary table": lambda r: table(switches(r)),
    "3 in distances": lambda r: matrix(shapes(r, [10] * 3, 0.3), "cityblock"),
}
