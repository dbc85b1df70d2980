"""The formulas of the indices that take more than a line. Each gives values by k."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.validity.geometry import Level
from explorer.engine.validity.picking import Abstain, first
from explorer.engine.validity.statistics import TreeStatistics


def point_biserial(statistics: TreeStatistics) -> Floats:
    pairs = statistics.pairs
    balance = np.sqrt(pairs.within_count * pairs.between_count) / pairs.count
    return np.asarray((pairs.between_mean - pairs.within_mean) * balance / pairs.deviation)


def frey(statistics: TreeStatistics) -> Floats:
    return np.diff(statistics.pairs.between_mean) / np.diff(statistics.pairs.within_mean)


def frey_pick(values: Floats, statistics: TreeStatistics) -> int:
    return first(values < 1) - 1


def gamma(statistics: TreeStatistics) -> Floats:
    ranks = statistics.ranks
    return np.asarray((ranks.concordant - ranks.discordant) / (ranks.concordant + ranks.discordant))


def g_plus(statistics: TreeStatistics) -> Floats:
    ranks = statistics.ranks
    return np.asarray(2 * ranks.discordant / (ranks.count * (ranks.count - 1)))


def tau(statistics: TreeStatistics) -> Floats:
    ranks = statistics.ranks
    couples = ranks.count * (ranks.count - 1) / 2
    return np.asarray((ranks.concordant - ranks.discordant) / np.sqrt(ranks.comparisons * couples))


def within(statistics: TreeStatistics, ahead: int = 0) -> Floats:
    """The sum of squares within k + `ahead` clusters."""
    return statistics.geometry.within[ahead : statistics.k_max + 1 + ahead]


def calinski_harabasz(statistics: TreeStatistics) -> Floats:
    w = within(statistics)
    k = statistics.k
    return np.asarray((w[1] - w) / (k - 1) / (w / (statistics.n - k)))


def hartigan(statistics: TreeStatistics) -> Floats:
    return (within(statistics) / within(statistics, 1) - 1) * (statistics.n - statistics.k - 1)


def krzanowski_lai(statistics: TreeStatistics) -> Floats:
    w = statistics.geometry.within[: statistics.k_max + 2]
    drops = np.diff(np.arange(len(w)) ** (2 / statistics.geometry.d) * w, prepend=np.nan)
    return np.asarray(np.abs(drops[:-1] / drops[1:]))


def duda_pick(values: Floats, statistics: TreeStatistics) -> int:
    """Pseudo t² is a function of Duda's ratio, and its test is the same test."""
    d = statistics.geometry.d
    size = statistics.geometry.split_size
    critical = 1 - 2 / (np.pi * d) - 3.2 * np.sqrt(2 * (1 - 8 / (np.pi**2 * d)) / (size * d))
    return first(statistics.geometry.split_ratio >= critical)


def pseudo_t2(statistics: TreeStatistics) -> Floats:
    return np.asarray((1 / statistics.geometry.split_ratio - 1) * (statistics.geometry.split_size - 2))


def beale(statistics: TreeStatistics) -> Floats:
    d = statistics.geometry.d
    size = statistics.geometry.split_size
    expected = np.where(size > 2, 2 ** (2 / d) * (size - 1) / (size - 2) - 1, np.nan)
    return np.asarray((1 / statistics.geometry.split_ratio - 1) / expected)


def beale_pick(values: Floats, statistics: TreeStatistics) -> int:
    from scipy.special import fdtrc

    d = statistics.geometry.d
    size = statistics.geometry.split_size
    return first(fdtrc(d, (size - 2) * d, values) >= 0.1)


def cubic_clustering(statistics: TreeStatistics) -> Floats:
    n = statistics.n
    w = within(statistics)
    sides = np.sqrt(np.linalg.eigvalsh(statistics.geometry.total)[::-1].clip(min=0) / (n - 1))
    trials = np.arange(1, len(sides) + 1)

    def at(k: int) -> float:
        edges = np.exp((np.log(sides).cumsum() - np.log(k)) / trials)
        p = trials[(sides >= edges) & (sides > 0) & (trials < k)].max()
        u = sides / edges[p - 1]
        unexplained = (np.where(trials <= p, 1, u**2) / (n + u)).sum() / (u**2).sum()
        expected = 1 - unexplained * (n - k) ** 2 / n * (1 + 4 / n)
        return float(np.log((1 - expected) * w[1] / w[k]) * np.sqrt(n * p / 2) / (0.001 + expected) ** 1.2)

    return np.array([np.nan, np.nan, *map(at, range(2, statistics.k_max + 1))])


def ratkowsky_lance(statistics: TreeStatistics) -> Floats:
    totals = np.diag(statistics.geometry.total)
    explained = statistics.geometry.by_scatter(
        lambda w: 1 - (np.diag(w) / totals).mean(), statistics.progress
    )
    return np.asarray(np.sqrt(explained.clip(min=0) / statistics.k))


def trace_cov_w(statistics: TreeStatistics) -> Floats:
    if statistics.geometry.d < 2:
        raise Abstain("It needs at least two coordinates.")
    return statistics.geometry.by_scatter(lambda w: w.var(axis=0, ddof=1).sum(), statistics.progress)


def log_determinant_ratio(statistics: TreeStatistics) -> Floats:
    """ln(det T / det W)."""
    return np.asarray(-np.log(statistics.within_shares).sum(axis=1))


def rubin(statistics: TreeStatistics) -> Floats:
    ratios = log_determinant_ratio(statistics)
    if (ratios > 700).any():
        raise Abstain("Its values are too large to hold. Scott-Symons shows their logarithm.")
    return np.exp(ratios)


def marriott(statistics: TreeStatistics) -> Floats:
    log_total = 0 if total_is_extreme(statistics) else np.linalg.slogdet(statistics.geometry.total).logabsdet
    return np.asarray(statistics.k**2 * np.exp(log_total - log_determinant_ratio(statistics)))


def total_is_extreme(statistics: TreeStatistics) -> bool:
    """Whether det T is too large or small to hold. It is then Marriott's unit, which changes no pick."""
    return bool(500 < abs(np.linalg.slogdet(statistics.geometry.total).logabsdet) < np.inf)


def davies_bouldin(level: Level) -> float:
    overlap = (level.radii + level.radii[:, None]) / level.apart
    np.fill_diagonal(overlap, 0)
    return float(overlap.max(axis=1).mean())


def _scattering(statistics: TreeStatistics) -> Floats:
    geometry = statistics.geometry
    spreads = geometry.by_level(lambda level: level.spreads.mean(), statistics.progress)
    return np.asarray(spreads / geometry.levels[1].spreads[0])


def _separation(level: Level) -> float:
    apart = level.apart[np.triu_indices_from(level.apart, 1)]
    return float(apart.max() / apart.min() * (1 / level.apart.sum(axis=1)).sum())


def sd(statistics: TreeStatistics) -> Floats:
    """The weight is the separation at the largest k at which no two centres coincide."""
    separation = statistics.geometry.by_level(_separation, statistics.progress)
    weight = np.append(np.nan, separation[np.isfinite(separation)])[-1]
    return np.asarray(weight * _scattering(statistics) + separation)


def _density_between(level: Level) -> float:
    k = len(level.clusters)
    reach = level.spreads.sum() / k**2
    near = np.empty((k, k))  # The members of one cluster that lie near its midpoint with another.
    for c, cluster in enumerate(level.clusters):
        offsets = cluster.members - cluster.centre
        halfway = (level.centres - cluster.centre) / 2
        slack = reach - (offsets**2).sum(axis=1, keepdims=True)
        near[c] = np.count_nonzero((halfway**2).sum(axis=1) - offsets @ (2 * halfway.T) <= slack, axis=0)
    peaks = np.maximum.outer(near.diagonal(), near.diagonal())
    counted = (peaks > 0) & ~np.eye(k, dtype=bool)
    return float(((near + near.T)[counted] / peaks[counted]).sum() / (k * (k - 1)))


def s_dbw(statistics: TreeStatistics) -> Floats:
    return _scattering(statistics) + statistics.geometry.by_level(_density_between, statistics.progress)


def gap_pick(values: Floats, statistics: TreeStatistics) -> int:
    """k = 1 means no groups, so it must also stand against every later k, not only against 2."""
    gap = statistics.gap
    later = slice(2, statistics.k_max + 1)
    outdone = gap.values[later] - gap.values[1] > 2 * np.hypot(gap.errors[later], gap.errors[1])
    unbeaten = gap.values[:-1] >= (gap.values - gap.errors)[1:]
    return first(unbeaten[: statistics.k_max + 1], start=2 if outdone.any() else 1)
