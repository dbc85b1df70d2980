"""The 30 validity indices. Each rates the cuts of a tree and picks a number of clusters, or abstains.

The symbols in the formulas are explained in docs/choosing-k.md.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.registry import Method, registry
from explorer.engine.validity import formulas
from explorer.engine.validity.picking import BEND_DOWN, BEND_UP, HIGHEST, LARGEST_STEP, LOWEST, PickRule
from explorer.engine.validity.statistics import TreeStatistics


class Needs(IntEnum):
    """What an index is worked out from, the cheapest first."""

    DISTANCES = 0
    RANKS = 1
    COORDINATES = 2
    DETERMINANTS = 3
    SIMULATION = 4


@dataclass(frozen=True, kw_only=True)
class Index(Method):
    needs: Needs
    rate: Callable[[TreeStatistics], Floats]
    picks: str
    """How it picks, in words that follow "Picks"."""
    pick: Callable[[Floats, TreeStatistics], int]


Test = tuple[str, Callable[[Floats, TreeStatistics], int]]


def _index(
    key: str,
    label: str,
    summary: str,
    formula: str,
    needs: Needs,
    rate: Callable[[TreeStatistics], Floats],
    by: PickRule | Test,
) -> Index:
    pick = (lambda values, _: by.pick(values)) if isinstance(by, PickRule) else by[1]
    return Index(
        key=key, label=label, summary=summary, formula=formula, needs=needs, rate=rate, picks=by[0], pick=pick
    )


_NEEDLESS_SPLIT = "the first k whose next split is not significant"

# fmt: off
INDICES = registry(
    _index("Silhouette", "Silhouette",
           "Rewards series that are much nearer their own cluster than the next one.",
           "mean of (b − a) / max(a, b), for the mean distances a to the own and b to the next cluster",
           Needs.DISTANCES, lambda f: f.silhouettes, HIGHEST),
    _index("Dunn", "Dunn",
           "Rewards a wide space between the closest two clusters, relative to the widest cluster.",
           "least distance between clusters / greatest distance within one",
           Needs.DISTANCES, lambda f: f.pairs.nearest_between / f.pairs.widest_within, HIGHEST),
    _index("Ptbiserial", "Point-biserial",
           "Rewards a strong correlation between being far apart and being in different clusters.",
           "correlation, over pairs, of distance with being in different clusters",
           Needs.DISTANCES, formulas.point_biserial, HIGHEST),
    _index("McClain", "McClain-Rao",
           "Rewards a small mean distance within clusters, relative to that between them.",
           "mean distance within / mean distance between",
           Needs.DISTANCES, lambda f: f.pairs.within_mean / f.pairs.between_mean, LOWEST),
    _index("Frey", "Frey",
           "Rewards splits that change the distances between clusters more than those within.",
           "change in the mean distance between / change in that within, from k to k + 1",
           Needs.DISTANCES, formulas.frey, ("the k before the first value below 1", formulas.frey_pick)),
    _index("Cindex", "C index",
           "Rewards clusters whose inner distances add up to nearly the least possible.",
           "(S − least S) / (greatest S − least S), for the summed distance S within clusters",
           Needs.RANKS, lambda f: f.ranks.excess / f.ranks.greatest_excess, LOWEST),
    _index("Gamma", "Baker-Hubert gamma",
           "Rewards cuts where a distance within a cluster is nearly always shorter than one between.",
           "(s⁺ − s⁻) / (s⁺ + s⁻)",
           Needs.RANKS, formulas.gamma, HIGHEST),
    _index("Gplus", "G(+)",
           "Rewards having few cases where a distance within a cluster is longer than one between.",
           "s⁻ / P",
           Needs.RANKS, formulas.g_plus, LOWEST),
    _index("Tau", "Tau",
           "Rewards a strong rank correlation between distance and being in different clusters.",
           "(s⁺ − s⁻) / √(P × pairs within × pairs between)",
           Needs.RANKS, formulas.tau, HIGHEST),
    _index("CH", "Calinski-Harabasz",
           "Rewards much variance between clusters for the variance left within them.",
           "(tr B / (k − 1)) / (tr W / (n − k))",
           Needs.COORDINATES, formulas.calinski_harabasz, HIGHEST),
    _index("DB", "Davies-Bouldin",
           "Rewards clusters that are small beside the distance to their most similar neighbour.",
           "mean over clusters of the greatest (sum of two mean radii / distance between the centres)",
           Needs.COORDINATES, lambda f: f.geometry.by_level(formulas.davies_bouldin, f.progress), LOWEST),
    _index("Duda", "Duda-Hart",
           "Rewards splits that remove more scatter than splitting one round cloud would.",
           "J₂ / J₁",
           Needs.COORDINATES, lambda f: f.geometry.split_ratio, (_NEEDLESS_SPLIT, formulas.duda_pick)),
    _index("Pseudot2", "Pseudo t²",
           "Rewards splits whose two parts lie far apart for their scatter.",
           "(m − 2) (J₁ − J₂) / J₂",
           Needs.COORDINATES, formulas.pseudo_t2, (_NEEDLESS_SPLIT, formulas.duda_pick)),
    _index("Beale", "Beale",
           "Rewards splits that pass an F test of two clusters against one.",
           "((J₁ − J₂) / J₂) / (2^(2/d) (m − 1) / (m − 2) − 1)",
           Needs.COORDINATES, formulas.beale, (_NEEDLESS_SPLIT, formulas.beale_pick)),
    _index("CCC", "Cubic clustering criterion",
           "Rewards explaining more variance than clusters in evenly spread data would.",
           "ln((1 − E) / (1 − R²)) √(np / 2) / (0.001 + E)^1.2, E being R² for a p-dimensional box",
           Needs.COORDINATES, formulas.cubic_clustering, HIGHEST),
    _index("Hartigan", "Hartigan",
           "Rewards the k after which one more cluster stops removing much scatter.",
           "(tr W(k) / tr W(k + 1) − 1) (n − k − 1)",
           Needs.COORDINATES, formulas.hartigan, LARGEST_STEP),
    _index("KL", "Krzanowski-Lai",
           "Rewards a large gain from this cluster followed by a small gain from the next.",
           "abs(F(k) / F(k + 1)), with F(k) = (k − 1)^(2/d) tr W(k − 1) − k^(2/d) tr W(k)",
           Needs.COORDINATES, formulas.krzanowski_lai, HIGHEST),
    _index("Ratkowsky", "Ratkowsky-Lance",
           "Rewards explaining much of every coordinate with few clusters.",
           "√(mean over coordinates of (Bⱼⱼ / Tⱼⱼ) / k)",
           Needs.COORDINATES, formulas.ratkowsky_lance, HIGHEST),
    _index("Ball", "Ball-Hall",
           "Rewards a large fall in the scatter per cluster.",
           "tr W / k",
           Needs.COORDINATES, lambda f: formulas.within(f) / f.k, LARGEST_STEP),
    _index("TraceW", "Trace W",
           "Rewards the k at which the scatter within clusters stops falling fast.",
           "tr W",
           Needs.COORDINATES, formulas.within, BEND_UP),
    _index("TrCovW", "Trace Cov W",
           "Rewards a large fall in how uneven the scatter within clusters is.",
           "sum of the variances of the columns of W",
           Needs.COORDINATES, formulas.trace_cov_w, LARGEST_STEP),
    _index("Dindex", "D index",
           "Rewards the k at which the mean distance to the cluster's centre stops falling fast.",
           "mean over clusters of the mean distance to the centre",
           Needs.COORDINATES,
           lambda f: f.geometry.by_level(lambda cut: cut.radii.mean(), f.progress), BEND_UP),
    _index("Hubert", "Hubert's Γ",
           "Rewards the k at which distances between centres stop getting closer to the real distances.",
           "correlation, over pairs, of distance with the distance between their centres",
           Needs.COORDINATES,
           lambda f: f.geometry.by_level(lambda cut: f.pairs.correlation(cut.apart), f.progress), BEND_DOWN),
    _index("SDindex", "SD",
           "Rewards compact clusters whose centres are far apart and evenly spaced.",
           "scattering × separation at the largest k + separation",
           Needs.COORDINATES, formulas.sd, LOWEST),
    _index("SDbw", "S_Dbw",
           "Rewards compact clusters with few series in the space between them.",
           "scattering + density midway between centres, relative to that at them",
           Needs.COORDINATES, formulas.s_dbw, LOWEST),
    _index("Scott", "Scott-Symons",
           "Rewards a large gain in the likelihood of clusters that share one shape.",
           "n ln(det T / det W)",
           Needs.DETERMINANTS, lambda f: f.n * formulas.log_determinant_ratio(f), LARGEST_STEP),
    _index("Marriot", "Marriott",
           "Rewards a volume within clusters that shrinks faster than more clusters alone would explain.",
           "k² det W",
           Needs.DETERMINANTS, formulas.marriott, BEND_UP),
    _index("Friedman", "Friedman",
           "Rewards a large gain in separation, measured against the clusters' own shape.",
           "tr(W⁻¹B)",
           Needs.DETERMINANTS, lambda f: np.sum(1 / f.within_shares - 1, axis=1), LARGEST_STEP),
    _index("Rubin", "Rubin",
           "Rewards the k at which the whole volume, over that within clusters, stops rising fast.",
           "det T / det W",
           Needs.DETERMINANTS, formulas.rubin, BEND_DOWN),
    _index("Gap", "Gap statistic",
           "Rewards clusters that are tighter than those found in data with no groups.",
           "mean of ln tr W over evenly spread reference sets − ln tr W",
           Needs.SIMULATION, lambda f: f.gap.values,
           ("the first k that k + 1 does not clearly beat", formulas.gap_pick)),
)
# fmt: on
