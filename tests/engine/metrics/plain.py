"""Plain versions of the definitions, for arrays (length, channels), and a short way to call the engine."""

import math

import numpy as np

from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import METRICS, pairwise


def distances(items, key, threads=1, categories=None, scheduler=None, **given):
    metric, progress = METRICS[key], Progress(threads)
    return pairwise(
        Series.of(items), metric, metric.values(given), progress, categories=categories, scheduler=scheduler
    )


def all_pairs(items, distance):
    return np.array([distance(a, b) for i, a in enumerate(items) for b in items[i + 1 :]])


def close(actual, expected, rtol=1e-8, atol=1e-12):
    np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol, equal_nan=False)


def walks(lengths, channels=1, seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(length, channels)).cumsum(axis=0) for length in lengths]


def band(n, m, window):
    """The cells that a path may visit, row by row."""
    r = window if isinstance(window, int) else int(window[:-1]) * max(n, m) // 100
    for i in range(n):
        for j in range(max(0, i - r - max(0, n - m)), min(m, i + r + max(0, m - n) + 1)):
            yield i, j


def dtw(a, b, window):
    table, costs = {(-1, -1): 0.0}, ((a[:, None] - b) ** 2).sum(axis=2).tolist()
    for i, j in band(len(a), len(b), window):
        before = (i - 1, j - 1), (i - 1, j), (i, j - 1)
        table[i, j] = costs[i][j] + min(table.get(cell, math.inf) for cell in before)
    return math.sqrt(table[len(a) - 1, len(b) - 1])


def ddtw(a, b, window):
    def slopes(x):
        inner = [((x[i] - x[i - 1]) + (x[i + 1] - x[i - 1]) / 2) / 2 for i in range(1, len(x) - 1)]
        return np.array(inner or [x[-1] - x[0]])

    steps = window if isinstance(window, int) else int(window[:-1]) * max(len(a), len(b)) // 100
    return dtw(slopes(a), slopes(b), steps)


def msm(a, b, window, cost=1):
    def price(new, one, other):
        return cost + (
            0 if min(one, other) <= new <= max(one, other) else min(abs(new - one), abs(new - other))
        )

    def channel(x, y):
        table = {(-1, -1): 0.0}
        for i, j in band(len(x), len(y), window):
            table[i, j] = min(
                table.get((i - 1, j - 1), math.inf) + abs(x[i] - y[j]),
                table.get((i - 1, j), math.inf) + price(x[i], x[i - 1], y[j]),
                table.get((i, j - 1), math.inf) + price(y[j], x[i], y[j - 1]),
            )
        return table[len(x) - 1, len(y) - 1]

    return sum(map(channel, a.T.tolist(), b.T.tolist()))
