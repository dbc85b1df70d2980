"""The distance between the hidden Markov models of two series."""

import math
from typing import NamedTuple

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.jit import kernel
from explorer.engine.core.params import Number, Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.metric import Measure, Metric, Request, unitless

ROUNDS = 20
"""Of Baum and Welch's algorithm. A fixed number, so that rounding cannot change where it stops."""
STAYING = 0.8
"""The weight of the identity in the first transitions. The rest is spread evenly."""
LEAST_VARIANCE = 0.01
"""Added to each state's variance, as a share of the series' own."""
PRIOR_COUNT = 0.1
"""Added to the expected count of each transition."""
LEAST_WEIGHT = 1e-200


class Models(NamedTuple):
    """The last axis counts the series."""

    levels: Floats
    """(channels, n): the first values, from which the means are counted so that a large offset costs no digits."""
    means: Floats
    """(states, channels, n), as are `precisions`: half the reciprocals of the variances."""
    precisions: Floats
    log_peaks: Floats
    """(states, n): the logarithm of each state's density at its mean, but for a constant."""
    transitions: Floats
    """(from, to, n)."""


@kernel()
def _densities(x: Floats, means: Floats, variances: Floats) -> Floats:
    """(length, states). Each row is in proportion to the states' densities there."""
    out = np.empty((len(x), len(means)))
    log_peaks = -0.5 * np.log(variances).sum(axis=1)
    for t in range(len(x)):
        for state in range(len(means)):
            out[t, state] = log_peaks[state]
            for c in range(x.shape[1]):
                out[t, state] -= 0.5 * (x[t, c] - means[state, c]) ** 2 / variances[state, c]
        highest = out[t].max()
        for state in range(len(means)):
            out[t, state] = math.exp(out[t, state] - highest)
    return out


@kernel()
def _expect(densities: Floats, transitions: Floats) -> tuple[Floats, Floats]:
    """The chance of each state at each step, and the expected count of each transition."""
    length, states = densities.shape
    chances = densities.copy()
    totals = np.empty(length)
    for t in range(length):
        for j in range(states if t else 0):
            arriving = 0.0
            for i in range(states):
                arriving += chances[t - 1, i] * transitions[i, j]
            chances[t, j] *= arriving
        totals[t] = chances[t].sum()
        for j in range(states):
            chances[t, j] /= totals[t]
    counts = np.zeros((states, states))
    backward = np.zeros((length, states))
    backward[-1] = 1
    for t in range(length - 2, -1, -1):
        for i in range(states):
            for j in range(states):
                onward = transitions[i, j] * densities[t + 1, j] * backward[t + 1, j] / totals[t + 1]
                counts[i, j] += chances[t, i] * onward
                backward[t, i] += onward
    return chances * backward, counts


@kernel()
def _moments(x: Floats, chances: Floats, floors: Floats, means: Floats, variances: Floats) -> None:
    for state in range(len(means)):
        weight = chances[:, state].sum() + LEAST_WEIGHT
        for c in range(x.shape[1]):
            means[state, c] = (chances[:, state] * x[:, c]).sum() / weight
            squares = (chances[:, state] * (x[:, c] - means[state, c]) ** 2).sum()
            variances[state, c] = squares / weight + floors[c]


@kernel()
def _train(x: Floats, floors: Floats, means: Floats, variances: Floats, transitions: Floats) -> None:
    for _ in range(ROUNDS):
        chances, counts = _expect(_densities(x, means, variances), transitions)
        _moments(x, chances, floors, means, variances)
        for i in range(len(means)):
            total = counts[i].sum() + PRIOR_COUNT * len(means)
            for j in range(len(means)):
                transitions[i, j] = (counts[i, j] + PRIOR_COUNT) / total


def _fit(x: Floats, states: int) -> tuple[Floats, Floats, Floats]:
    """Means from the first value, variances and transitions. The states start evenly spaced over the mean ± 1 sd."""
    centred = x - x[0]
    spread = centred.var(axis=0)
    spread[spread == 0] = 1
    means = centred.mean(axis=0) + np.outer(np.linspace(-1, 1, states), np.sqrt(spread))
    variances = np.tile(spread, (states, 1))
    transitions = STAYING * np.eye(states) + (1 - STAYING) / states
    _train(centred, LEAST_VARIANCE * spread, means, variances, transitions)
    return means, variances, transitions


@kernel(fastmath={"contract"}, inline="always")
def _exp(x: float) -> float:
    """For x up to 0, to twelve digits, as a 1024th power of its series. Unlike `math.exp`, it runs in vector lanes."""
    small = max(x, -100.0) / 1024
    power = 1.0
    for term in range(10, 0, -1):
        power = 1 + power * small * (1 / term)
    for _ in range(10):
        power *= power
    return power


@kernel(fastmath={"contract"})
def _log_likelihoods(x: Floats, models: Models, out: Floats) -> None:
    """Of one series under each model, per step. The inner loops run across the models."""
    levels, means, precisions, log_peaks, transitions = models
    states, channels, n = means.shape
    arriving = np.full((states, n), 1 / states)
    chances = np.empty((states, n))
    highest = np.empty(n)
    totals = np.empty(n)
    product = np.ones(n)
    out[:] = 0
    for t in range(len(x)):
        highest[:] = -np.inf
        for state in range(states):
            row = chances[state]
            for m in range(n):
                row[m] = log_peaks[state, m]
            for c in range(channels):
                value = x[t, c]
                for m in range(n):
                    row[m] -= precisions[state, c, m] * (value - levels[c, m] - means[state, c, m]) ** 2
            for m in range(n):
                highest[m] = max(highest[m], row[m])
        totals[:] = 0
        for state in range(states):
            for m in range(n):
                chances[state, m] = arriving[state, m] * _exp(chances[state, m] - highest[m])
                totals[m] += chances[state, m]
        for m in range(n):
            out[m] += highest[m]
            product[m] *= totals[m]
            totals[m] = 1 / totals[m]
        arriving[:] = 0
        for i in range(states):
            for j in range(states):
                for m in range(n):
                    arriving[j, m] += chances[i, m] * totals[m] * transitions[i, j, m]
        if t % 32 == 31 or t == len(x) - 1:  # Before the product can underflow.
            for m in range(n):
                out[m] += math.log(product[m])
                product[m] = 1
    out /= len(x)


def _hmm(request: Request) -> Measure:
    series = request.series
    states = request.values["states"]
    fits = request.progress.map(lambda row: _fit(series[row], states), range(len(series)))
    means, variances, transitions = (np.stack(parts, axis=-1) for parts in zip(*fits, strict=True))
    levels = series.values[series.offsets[:-1]].T
    models = Models(levels, means, 0.5 / variances, -0.5 * np.log(variances).sum(axis=1), transitions)

    def scores(rows: slice, columns: slice, progress: Progress) -> Floats:
        some = Models(*(np.ascontiguousarray(part[..., columns]) for part in models))
        out = np.empty((rows.stop - rows.start, columns.stop - columns.start))
        for row, found in enumerate(out, rows.start):
            progress.check()
            _log_likelihoods(series[row], some, found)
        return out

    alone = [slice(row, row + 1) for row in range(len(series))]
    own = np.ravel([scores(row, row, request.progress) for row in alone])

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        forth = own[rows, None] - scores(rows, columns, progress)
        back = own[columns, None] - scores(columns, rows, progress)
        return np.asarray(np.maximum((forth + back.T) / 2, 0))

    return measure


def _pace(series: Series, values: Values) -> float:
    states = int(values["states"])
    return 1e-9 * float(series.lengths.mean()) * states * (2 + 0.3 * (states + series.channels))


HMM = Metric(
    key="hmm",
    label="Hidden Markov model",
    family="Model",
    summary="Groups series that switch between the same levels in the same way, whenever they do it.",
    formula="max(0, (l(x, mₓ) − l(x, mᵧ) + l(y, mᵧ) − l(y, mₓ)) / 2), where mₓ is the Gaussian model fitted to x, "
    "and l is the log-likelihood per step",
    notes=f"Each series is fitted at its own length, in {ROUNDS} rounds from a fixed start. All channels share the "
    "states, each of which is equally likely at first. Variances and transitions are kept off zero.",
    params=(
        Number(
            "states",
            "States",
            "How many levels a series may switch between.",
            default=3,
            low=2,
            high=8,
            whole=True,
        ),
    ),
    prepare=_hmm,
    floor=unitless,
    pace=_pace,
    elastic=True,
    kinds=("series",),
)
