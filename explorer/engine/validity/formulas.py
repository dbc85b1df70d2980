"""The formulas of the indices that take more than a line. Each gives values by k."""

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.validity.facts import Facts
from explorer.engine.validity.geometry import Level
from explorer.engine.validity.picking import Abstain, first


def point_biserial(facts: Facts) -> Floats:
    pairs = facts.pairs
    balance = np.sqrt(pairs.within_count * pairs.between_count) / pairs.count
    return np.asarray((pairs.between_mean - pairs.within_mean) * balance / pairs.deviation)


def frey(facts: Facts) -> Floats:
    return np.diff(facts.pairs.between_mean) / np.diff(facts.pairs.within_mean)


def frey_pick(values: Floats, facts: Facts) -> int:
    return first(values < 1) - 1


def gamma(facts: Facts) -> Floats:
    ranks = facts.ranks
    return np.asarray((ranks.concordant - ranks.discordant) / (ranks.concordant + ranks.discordant))


def g_plus(facts: Facts) -> Floats:
    ranks = facts.ranks
    return np.asarray(2 * ranks.discordant / (ranks.count * (ranks.count - 1)))


def tau(facts: Facts) -> Floats:
    ranks = facts.ranks
    couples = ranks.count * (ranks.count - 1) / 2
    return np.asarray((ranks.concordant - ranks.discordant) / np.sqrt(ranks.comparisons * couples))


def within(facts: Facts, ahead: int = 0) -> Floats:
    """The sum of squares within k + `ahead` clusters."""
    return facts.geometry.within[ahead : facts.k_max + 1 + ahead]


def calinski_harabasz(facts: Facts) -> Floats:
    w, k = within(facts), facts.k
    return np.asarray((w[1] - w) / (k - 1) / (w / (facts.n - k)))


def hartigan(facts: Facts) -> Floats:
    return (within(facts) / within(facts, 1) - 1) * (facts.n - facts.k - 1)


def krzanowski_lai(facts: Facts) -> Floats:
    w = facts.geometry.within[: facts.k_max + 2]
    drops = np.diff(np.arange(len(w)) ** (2 / facts.geometry.d) * w, prepend=np.nan)
    return np.asarray(np.abs(drops[:-1] / drops[1:]))


def duda_pick(values: Floats, facts: Facts) -> int:
    """Pseudo t² is a function of Duda's ratio, and its test is the same test."""
    d, size = facts.geometry.d, facts.geometry.split_size
    critical = 1 - 2 / (np.pi * d) - 3.2 * np.sqrt(2 * (1 - 8 / (np.pi**2 * d)) / (size * d))
    return first(facts.geometry.split_ratio >= critical)


def pseudo_t2(facts: Facts) -> Floats:
    return np.asarray((1 / facts.geometry.split_ratio - 1) * (facts.geometry.split_size - 2))


def beale(facts: Facts) -> Floats:
    d, size = facts.geometry.d, facts.geometry.split_size
    expected = np.where(size > 2, 2 ** (2 / d) * (size - 1) / (size - 2) - 1, np.nan)
    return np.asarray((1 / facts.geometry.split_ratio - 1) / expected)


def beale_pick(values: Floats, facts: Facts) -> int:
    from scipy.special import fdtrc

    d, size = facts.geometry.d, facts.geometry.split_size
    return first(fdtrc(d, (size - 2) * d, values) >= 0.1)


def cubic_clustering(facts: Facts) -> Floats:
    n, w = facts.n, within(facts)
    sides = np.sqrt(np.linalg.eigvalsh(facts.geometry.total)[::-1].clip(min=0) / (n - 1))
    trials = np.arange(1, len(sides) + 1)

    def at(k: int) -> float:
        edges = np.exp((np.log(sides).cumsum() - np.log(k)) / trials)
        p = trials[(sides >= edges) & (sides > 0) & (trials < k)].max()
        u = sides / edges[p - 1]
        unexplained = (np.where(trials <= p, 1, u**2) / (n + u)).sum() / (u**2).sum()
        expected = 1 - unexplained * (n - k) ** 2 / n * (1 + 4 / n)
        return float(np.log((1 - expected) * w[1] / w[k]) * np.sqrt(n * p / 2) / (0.001 + expected) ** 1.2)

    return np.array([np.nan, np.nan, *map(at, range(2, facts.k_max + 1))])


def ratkowsky_lance(facts: Facts) -> Floats:
    totals = np.diag(facts.geometry.total)
    explained = facts.geometry.by_scatter(lambda w: 1 - (np.diag(w) / totals).mean(), facts.progress)
    return np.asarray(np.sqrt(explained.clip(min=0) / facts.k))


def trace_cov_w(facts: Facts) -> Floats:
    if facts.geometry.d < 2:
        raise Abstain("It needs at least two coordinates.")
    return facts.geometry.by_scatter(lambda w: w.var(axis=0, ddof=1).sum(), facts.progress)


def log_determinant_ratio(facts: Facts) -> Floats:
    """ln(det T / det W)."""
    return np.asarray(-np.log(facts.within_shares).sum(axis=1))


def rubin(facts: Facts) -> Floats:
    ratios = log_determinant_ratio(facts)
    if (ratios > 700).any():
        raise Abstain("Its values are too large to hold. Scott-Symons shows their logarithm.")
    return np.exp(ratios)


def marriott(facts: Facts) -> Floats:
    log_total = 0 if total_is_extreme(facts) else np.linalg.slogdet(facts.geometry.total).logabsdet
    return np.asarray(facts.k**2 * np.exp(log_total - log_determinant_ratio(facts)))


def total_is_extreme(facts: Facts) -> bool:
    """Whether det T is too large or small to hold. It is then Marriott's unit, which changes no pick."""
    return bool(500 < abs(np.linalg.slogdet(facts.geometry.total).logabsdet) < np.inf)


def davies_bouldin(level: Level) -> float:
    overlap = (level.radii + level.radii[:, None]) / level.apart
    np.fill_diagonal(overlap, 0)
    return float(overlap.max(axis=1).mean())


def _scattering(facts: Facts) -> Floats:
    geometry = facts.geometry
    spreads = geometry.by_level(lambda level: level.spreads.mean(), facts.progress)
    return np.asarray(spreads / geometry.levels[1].spreads[0])


def _separation(level: Level) -> float:
    apart = level.apart[np.triu_indices_from(level.apart, 1)]
    return float(apart.max() / apart.min() * (1 / level.apart.sum(axis=1)).sum())


def sd(facts: Facts) -> Floats:
    """The weight is the separation at the largest k at which no two centres coincide."""
    separation = facts.geometry.by_level(_separation, facts.progress)
    weight = np.append(np.nan, separation[np.isfinite(separation)])[-1]
    return np.asarray(weight * _scattering(facts) + separation)


def _density_between(level: Level) -> float:
    k = len(level.clusters)
    reach = level.spreads.sum() / k**2
    near = np.empty((k, k))  # The members of one cluster that lie near its midpoint with another.
    for c, cluster in enumerate(level.clusters):
        offsets, halfway = cluster.members - cluster.centre, (level.centres - cluster.centre) / 2
        slack = reach - (offsets**2).sum(axis=1, keepdims=True)
        near[c] = np.count_nonzero((halfway**2).sum(axis=1) - offsets @ (2 * halfway.T) <= slack, axis=0)
    peaks = np.maximum.outer(near.diagonal(), near.diagonal())
    counted = (peaks > 0) & ~np.eye(k, dtype=bool)
    return float(((near + near.T)[counted] / peaks[counted]).sum() / (k * (k - 1)))


def s_dbw(facts: Facts) -> Floats:
    return _scattering(facts) + facts.geometry.by_level(_density_between, facts.progress)


def gap_pick(values: Floats, facts: Facts) -> int:
    gap = facts.gap
    return first((gap.values[:-1] >= (gap.values - gap.errors)[1:])[: facts.k_max + 1], start=1)
