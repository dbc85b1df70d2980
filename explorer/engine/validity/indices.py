"""The 30 validity indices. Each rates the cuts of a tree and picks a number of clusters, or abstains."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.registry import Method, registry
from explorer.engine.validity import formulas
from explorer.engine.validity.facts import Facts
from explorer.engine.validity.picking import BEND_DOWN, BEND_UP, HIGHEST, LARGEST_STEP, LOWEST, Criterion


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
    rate: Callable[[Facts], Floats]
    picks: str
    """How it picks, in words that follow "Picks"."""
    pick: Callable[[Floats, Facts], int]


Test = tuple[str, Callable[[Floats, Facts], int]]


def _index(
    key: str, label: str, summary: str, needs: Needs, rate: Callable[[Facts], Floats], by: Criterion | Test
) -> Index:
    pick = (lambda values, _: by.pick(values)) if isinstance(by, Criterion) else by[1]
    return Index(key=key, label=label, summary=summary, needs=needs, rate=rate, picks=by[0], pick=pick)


_NEEDLESS_SPLIT = "the first k whose next split is not significant"

# fmt: off
INDICES = registry(
    _index("Silhouette", "Silhouette",
           "Rewards series that are much nearer their own cluster than the next one.",
           Needs.DISTANCES, lambda f: f.silhouettes, HIGHEST),
    _index("Dunn", "Dunn",
           "Rewards a wide space between the closest two clusters, relative to the widest cluster.",
           Needs.DISTANCES, lambda f: f.pairs.nearest_between / f.pairs.widest_within, HIGHEST),
    _index("Ptbiserial", "Point-biserial",
           "Rewards a strong correlation between being far apart and being in different clusters.",
           Needs.DISTANCES, formulas.point_biserial, HIGHEST),
    _index("McClain", "McClain-Rao",
           "Rewards a small mean distance within clusters, relative to that between them.",
           Needs.DISTANCES, lambda f: f.pairs.within_mean / f.pairs.between_mean, LOWEST),
    _index("Frey", "Frey",
           "Rewards splits that change the distances between clusters more than those within.",
           Needs.DISTANCES, formulas.frey, ("the k before the first value below 1", formulas.frey_pick)),
    _index("Cindex", "C index",
           "Rewards clusters whose inner distances add up to nearly the least possible.",
           Needs.RANKS, lambda f: f.ranks.excess / f.ranks.greatest_excess, LOWEST),
    _index("Gamma", "Baker-Hubert gamma",
           "Rewards cuts where a distance within a cluster is nearly always shorter than one between.",
           Needs.RANKS, formulas.gamma, HIGHEST),
    _index("Gplus", "G(+)",
           "Rewards having few cases where a distance within a cluster is longer than one between.",
           Needs.RANKS, formulas.g_plus, LOWEST),
    _index("Tau", "Tau",
           "Rewards a strong rank correlation between distance and being in different clusters.",
           Needs.RANKS, formulas.tau, HIGHEST),
    _index("CH", "Calinski-Harabasz",
           "Rewards much variance between clusters for the variance left within them.",
           Needs.COORDINATES, formulas.calinski_harabasz, HIGHEST),
    _index("DB", "Davies-Bouldin",
           "Rewards clusters that are small beside the distance to their most similar neighbour.",
           Needs.COORDINATES, lambda f: f.geometry.by_level(formulas.davies_bouldin, f.progress), LOWEST),
    _index("Duda", "Duda-Hart",
           "Rewards splits that remove more scatter than splitting one round cloud would.",
           Needs.COORDINATES, lambda f: f.geometry.split_ratio, (_NEEDLESS_SPLIT, formulas.duda_pick)),
    _index("Pseudot2", "Pseudo t²",
           "Rewards splits whose two parts lie far apart for their scatter.",
           Needs.COORDINATES, formulas.pseudo_t2, (_NEEDLESS_SPLIT, formulas.duda_pick)),
    _index("Beale", "Beale",
           "Rewards splits that pass an F test of two clusters against one.",
           Needs.COORDINATES, formulas.beale, (_NEEDLESS_SPLIT, formulas.beale_pick)),
    _index("CCC", "Cubic clustering criterion",
           "Rewards explaining more variance than clusters in evenly spread data would.",
           Needs.COORDINATES, formulas.cubic_clustering, HIGHEST),
    _index("Hartigan", "Hartigan",
           "Rewards the k after which one more cluster stops removing much scatter.",
           Needs.COORDINATES, formulas.hartigan, LARGEST_STEP),
    _index("KL", "Krzanowski-Lai",
           "Rewards a large gain from this cluster followed by a small gain from the next.",
           Needs.COORDINATES, formulas.krzanowski_lai, HIGHEST),
    _index("Ratkowsky", "Ratkowsky-Lance",
           "Rewards explaining much of every coordinate with few clusters.",
           Needs.COORDINATES, formulas.ratkowsky_lance, HIGHEST),
    _index("Ball", "Ball-Hall",
           "Rewards a large fall in the scatter per cluster.",
           Needs.COORDINATES, lambda f: formulas.within(f) / f.k, LARGEST_STEP),
    _index("TraceW", "Trace W",
           "Rewards the k at which the scatter within clusters stops falling fast.",
           Needs.COORDINATES, formulas.within, BEND_UP),
    _index("TrCovW", "Trace Cov W",
           "Rewards a large fall in how uneven the scatter within clusters is.",
           Needs.COORDINATES, formulas.trace_cov_w, LARGEST_STEP),
    _index("Dindex", "D index",
           "Rewards the k at which the mean distance to the cluster's centre stops falling fast.",
           Needs.COORDINATES,
           lambda f: f.geometry.by_level(lambda cut: cut.radii.mean(), f.progress), BEND_UP),
    _index("Hubert", "Hubert's Γ",
           "Rewards the k at which distances between centres stop getting closer to the real distances.",
           Needs.COORDINATES,
           lambda f: f.geometry.by_level(lambda cut: f.pairs.correlation(cut.apart), f.progress), BEND_DOWN),
    _index("SDindex", "SD",
           "Rewards compact clusters whose centres are far apart and evenly spaced.",
           Needs.COORDINATES, formulas.sd, LOWEST),
    _index("SDbw", "S_Dbw",
           "Rewards compact clusters with few series in the space between them.",
           Needs.COORDINATES, formulas.s_dbw, LOWEST),
    _index("Scott", "Scott-Symons",
           "Rewards a large gain in the likelihood of clusters that share one shape.",
           Needs.DETERMINANTS, lambda f: f.n * formulas.log_determinant_ratio(f), LARGEST_STEP),
    _index("Marriot", "Marriott",
           "Rewards a volume within clusters that shrinks faster than more clusters alone would explain.",
           Needs.DETERMINANTS, formulas.marriott, BEND_UP),
    _index("Friedman", "Friedman",
           "Rewards a large gain in separation, measured against the clusters' own shape.",
           Needs.DETERMINANTS, lambda f: np.sum(1 / f.within_shares - 1, axis=1), LARGEST_STEP),
    _index("Rubin", "Rubin",
           "Rewards the k at which the whole volume, over that within clusters, stops rising fast.",
           Needs.DETERMINANTS, formulas.rubin, BEND_DOWN),
    _index("Gap", "Gap statistic",
           "Rewards clusters that are tighter than those found in data with no groups.",
           Needs.SIMULATION, lambda f: f.gap.values,
           ("the first k within one standard error of the next, or above it", formulas.gap_pick)),
)
# fmt: on
