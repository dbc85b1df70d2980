from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

import explorer
from tests.engine.metrics.plain import distances, walks


def paths(x, means, variances, transitions):
    """Every run of states, and the logarithm of its chance together with x."""
    runs = np.array(list(product(range(len(means)), repeat=len(x))))
    emitted = norm.logpdf(x, means[runs], np.sqrt(variances[runs])).sum(axis=(1, 2))
    return runs, emitted + np.log(transitions[runs[:, :-1], runs[:, 1:]]).sum(axis=1) - np.log(len(means))


def plain_fit(x, states):
    means = x.mean(axis=0) + np.outer(np.linspace(-1, 1, states), x.std(axis=0))
    variances = np.tile(x.var(axis=0), (states, 1))
    transitions = 0.8 * np.eye(states) + 0.2 / states
    for _ in range(20):
        runs, logs = paths(x, means, variances, transitions)
        chances = np.exp(logs - logsumexp(logs))
        at = runs[:, :, None] == np.arange(states)
        shares = np.einsum("r,rts->st", chances, at)
        shares /= shares.sum(axis=1, keepdims=True)
        means = shares @ x
        variances = np.einsum("st,stc->sc", shares, (x - means[:, None]) ** 2) + 0.01 * x.var(axis=0)
        counts = np.einsum("r,rti,rtj->ij", chances, at[:, :-1], at[:, 1:]) + 0.1
        transitions = counts / counts.sum(axis=1, keepdims=True)
    return means, variances, transitions


@pytest.mark.parametrize(("states", "channels"), [(2, 1), (3, 1), (3, 2)])
def test_hmm_matches_a_sum_over_every_path(states, channels):
    items = [item.reshape(len(item), -1) for item in walks([6, 5, 7, 6], channels)]
    models = [plain_fit(item, states) for item in items]
    fits = np.array([[logsumexp(paths(x, *model)[1]) / len(x) for model in models] for x in items])
    expected = [
        max(0, fits[i, i] - fits[i, j] + fits[j, j] - fits[j, i]) / 2 for i, j in combinations(range(4), 2)
    ]
    assert distances(items, "hmm", states=states) == pytest.approx(expected, rel=1e-8)


def test_long_series_are_grouped_by_how_often_they_switch():
    random = np.random.default_rng(0)
    switches = random.random((12, 3000)) < np.repeat([0.02, 0.3], 6)[:, None]
    values = switches.cumsum(axis=1) % 2 + random.normal(0, 0.2, switches.shape)
    labels = explorer.cluster(values, metric="hmm").cut(k=2).labels
    assert (labels == labels[0]).tolist() == [True] * 6 + [False] * 6
