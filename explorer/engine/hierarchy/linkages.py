"""The linkages, each with its definition."""

from collections.abc import Callable
from functools import partial
from typing import Any

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Number, Values
from explorer.engine.core.registry import registry
from explorer.engine.core.text import number
from explorer.engine.hierarchy import lance_williams as rules
from explorer.engine.hierarchy import reasons
from explorer.engine.hierarchy.agglomeration import join_pairs
from explorer.engine.hierarchy.centroids import centre_tree
from explorer.engine.hierarchy.clusters import ByFormula, ByMeans, ByMedoids, ByReach
from explorer.engine.hierarchy.diana import diana_tree
from explorer.engine.hierarchy.explanation import Centre, Reason
from explorer.engine.hierarchy.graphs import Affinity, Graph, graph_degree, graph_tree, path_integral
from explorer.engine.hierarchy.lance_williams import Formula, formula_tree
from explorer.engine.hierarchy.linkage import Linkage, LinkageInput
from explorer.engine.hierarchy.pairs import MAX, MIN, SUM
from explorer.engine.hierarchy.points import originals_among, spanning_tree, ward_tree
from explorer.engine.hierarchy.single import single_tree
from explorer.engine.hierarchy.squares import ByLikelihood
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics.profiles import flat

AVERAGES = "Other averages"
CENTRES = "Centres"
SPREAD = "Spread"
MEMBERS = "Deciding members"
_SS = "SS(C) is the sum of d² over the pairs in C, divided by |C|"
_LINKS = Number(
    "links",
    "Links",
    "How many nearest neighbours each series is linked to.",
    default=20,
    low=1,
    high=100,
    whole=True,
)


def _by_formula(formula: Callable[[Values], Formula], /, **entry: Any) -> Linkage:
    return Linkage(
        clusters=lambda given: ByFormula(given.distances, formula(given.values), given.progress),
        direct=lambda given: formula_tree(given.distances, formula(given.values), given.progress),
        **{"working_bytes": 8, **entry},
    )


def _by_graph(affinity_in: Callable[[Graph], Affinity], /, formula: str, **entry: Any) -> Linkage:
    return Linkage(
        family="Neighbour graphs",
        formula="Each series first joins its nearest neighbour. W then links each to its K nearest, with weights "
        f"exp(−d² / σ²), where σ² is the mean d² of those links. {formula} Parts that are not linked both ways "
        "join last, by Ward's rule. A height is the root of the sum of SS over all the clusters after that merge.",
        params=(_LINKS,),
        direct=lambda given: graph_tree(given.distances, given.values["links"], affinity_in, given.progress),
        explain=reasons.linked,
        merges_ties=False,
        working_bytes=12,
        **entry,
    )


def _mean_series(given: LinkageInput) -> ByMeans:
    if given.series is None or given.measure is None or not given.series.even:
        raise InputError(
            "Centre linkage averages the series, so it needs the series themselves, all of one length. "
            "Choose another linkage, such as Average or Medoid."
        )
    return ByMeans(given.distances, given.series, given.measure, given.progress)


def _mean_series_tree(given: LinkageInput) -> Tree:
    """Copies join first: a mean with any other series, even one at distance 0, may be far from them."""
    means = _mean_series(given)
    assert given.series is not None
    *_, copies = originals_among(flat(given.series))
    return join_pairs(means, given.distances.n, given.progress, copies)


LINKAGES = registry(
    _by_formula(
        lambda _: Formula(rules.WARD, power=2),
        key="ward",
        label="Ward",
        summary="Makes compact clusters of similar size; a good first choice.",
        formula=f"√(2 (SS(A∪B) − SS(A) − SS(B))). {_SS}: the sum of squares for Euclidean distances, "
        "and what generalised Ward keeps small for any other.",
        explain=reasons.ward,
        from_points=ward_tree,
    ),
    _by_formula(
        lambda _: Formula(rules.MEAN),
        key="average",
        label="Average",
        summary="Stays close to the original distances, and lets unusual series stand apart.",
        formula="The mean of all distances between A and B (UPGMA).",
        explain=reasons.mean,
    ),
    _by_formula(
        lambda _: Formula(rules.GREATEST),
        key="complete",
        label="Complete",
        summary="Makes tight clusters, in which every member is near every other.",
        formula="The largest distance between a member of A and a member of B.",
        explain=lambda merge: reasons.extreme(merge, MAX, "farthest"),
    ),
    Linkage(
        key="single",
        label="Single",
        summary="Follows chains of near neighbours, so it finds long shapes and outliers.",
        formula="The least distance between a member of A and a member of B.",
        clusters=lambda given: ByFormula(given.distances, Formula(rules.LEAST), given.progress),
        direct=lambda given: single_tree(given.distances, given.progress),
        explain=lambda merge: reasons.extreme(merge, MIN, "closest"),
        from_points=spanning_tree,
        pace=4e-9,
        working_bytes=3,
    ),
    _by_formula(
        lambda _: Formula(rules.MEAN, by_size=False),
        key="weighted",
        label="Weighted",
        family=AVERAGES,
        summary="Like Average, but a small branch counts as much as a large one.",
        formula="d(A∪B, X) = (d(A, X) + d(B, X)) / 2 (WPGMA).",
        explain=reasons.weighted,
    ),
    _by_formula(
        lambda values: Formula(rules.MEAN, beta=values["beta"]),
        key="flexible",
        label="Flexible",
        family=AVERAGES,
        summary="Like Average, with a dial between compact clusters and chains.",
        formula="d(A∪B, X) = (1 − β) (|A| d(A, X) + |B| d(B, X)) / (|A| + |B|) + β d(A, B).",
        params=(
            Number(
                "beta",
                "Beta",
                "Below 0 clusters are more compact; above 0 they chain.",
                default=-0.25,
                low=-1,
                high=0.99,
            ),
        ),
        explain=reasons.flexible,
        merges_ties=False,
    ),
    _by_formula(
        # Very near 0, a power keeps fewer digits than its limit, the logarithm, gets wrong.
        lambda values: Formula(rules.MEAN, power=values["p"] if abs(values["p"]) > 1e-8 else 0),
        key="versatile",
        label="Versatile",
        family=AVERAGES,
        summary="Slides from near Single (low power) through Average (1) to near Complete (high power).",
        formula="(The mean of dᵖ over all distances between A and B)^(1/p); the geometric mean at p = 0.",
        params=(
            Number(
                "p",
                "Power",
                "−1 is the harmonic mean, 0 the geometric and 1 the plain mean.",
                default=2,
                low=-10,
                high=10,
            ),
        ),
        explain=lambda merge: reasons.mean(merge, f"power mean (p = {number(merge.values['p'])})"),
        pace=3e-8,
        working_bytes=16,
    ),
    _by_formula(
        lambda _: Formula(rules.CENTROID, power=2),
        key="centroid",
        label="Centroid",
        family=CENTRES,
        summary="Joins the clusters whose means are closest; a merge can lie lower than the one before.",
        formula="The Euclidean distance between the means of A and B (UPGMC).",
        explain=lambda merge: Reason(f"their centroids are {merge.height} apart", centres=merge.means()),
        from_points=partial(centre_tree, by_size=True),
        needs_euclidean=True,
    ),
    _by_formula(
        lambda _: Formula(rules.CENTROID, power=2, by_size=False),
        key="median",
        label="Median",
        family=CENTRES,
        summary="Like Centroid, but a small branch counts as much as a large one.",
        formula="The Euclidean distance between two centres; a new centre is midway between the old (WPGMC).",
        explain=lambda merge: Reason(f"their midpoints are {merge.height} apart", centres=merge.midpoints()),
        from_points=partial(centre_tree, by_size=False),
        needs_euclidean=True,
    ),
    Linkage(
        key="center",
        label="Centre",
        family=CENTRES,
        summary="Compares the clusters' mean series under the chosen metric.",
        formula="The chosen metric between the mean series of A and of B, computed anew after each merge.",
        clusters=_mean_series,
        direct=_mean_series_tree,
        explain=lambda merge: Reason(f"their mean series are {merge.height} apart", centres=merge.means()),
        needs_series=True,
        pace=1e-6,
    ),
    Linkage(
        key="medoid",
        label="Medoid",
        family=CENTRES,
        summary="Compares the clusters' most typical members, so outliers have little say.",
        formula="The distance between the medoids of A and B: the members with the least summed distance "
        "to the rest, and the lowest ranked of several such.",
        clusters=lambda given: ByMedoids(given.distances, given.progress),
        explain=reasons.medoid,
        merges_ties=False,
        pace=6e-8,
        working_bytes=0,
    ),
    _by_formula(
        lambda _: Formula(rules.WARD),
        key="energy",
        label="Energy",
        family=SPREAD,
        summary="Like Ward, but it also tells apart clusters that differ in spread alone.",
        formula="|A| |B| / (|A| + |B|) × (2 M(A, B) − M(A, A) − M(B, B)), where M is the mean distance.",
        explain=reasons.energy,
    ),
    _by_formula(
        lambda _: Formula(rules.SUM_OF_SQUARES, power=2, unit=1 / 2),
        key="min_sum_squares",
        label="Least sum of squares",
        family=SPREAD,
        summary="Makes clusters that hold about equal amounts of variation.",
        formula=f"SS(A∪B). {_SS}.",
        explain=lambda merge: Reason(
            f"together their sum of squares is {merge.height}", centres=[Centre.of(merge.members)]
        ),
    ),
    _by_formula(
        lambda _: Formula(rules.VARIANCE, power=2, unit=1 / 4),
        key="min_variance",
        label="Least variance",
        family=SPREAD,
        summary="Grows the densest clusters first, whatever their size.",
        formula=f"Var(A∪B), where Var(C) = SS(C) / |C|. {_SS}.",
        explain=lambda merge: Reason(
            f"together their variance is {merge.height}", centres=[Centre.of(merge.members)]
        ),
    ),
    _by_formula(
        lambda _: Formula(rules.VARIANCE_RISE, power=2, unit=1 / 4),
        key="min_variance_increase",
        label="Least variance increase",
        family=SPREAD,
        summary="Lets large clusters take in small ones, as long as their variance barely changes.",
        formula=f"Var(A∪B) − (|A| Var(A) + |B| Var(B)) / (|A| + |B|), where Var(C) = SS(C) / |C|. {_SS}.",
        explain=lambda merge: Reason(f"the variance rises by {merge.height}", centres=merge.means()),
    ),
    Linkage(
        key="likelihood",
        label="Likelihood",
        family=SPREAD,
        summary="Like Ward, but a tight cluster may lie beside a loose one.",
        formula="c(A∪B) − c(A) − c(B), where c(C) = |C| ln((SS(C) + α) / |C|), and α is the prior times the "
        f"squared median distance to a nearest neighbour. {_SS}. A merge that gains likelihood is drawn at height 0.",
        params=(
            Number(
                "prior",
                "Prior",
                "The spread that every cluster is assumed to have. Higher values favour clusters of like spread.",
                default=0.25,
                low=1e-6,
                high=100,
            ),
        ),
        clusters=lambda given: ByLikelihood(given.distances, given.values["prior"], given.progress),
        explain=lambda merge: Reason(
            f"one round cloud in place of two loses {merge.height} in likelihood", centres=merge.means()
        ),
        merges_ties=False,
        pace=3e-7,
        working_bytes=8,
    ),
    Linkage(
        key="minimax",
        label="Minimax",
        family=MEMBERS,
        summary="Gives every cluster a prototype, and the height is how far any member lies from it.",
        formula="The smallest radius around one member that covers A∪B.",
        clusters=lambda given: ByReach(given.distances, MAX, given.progress),
        explain=reasons.minimax,
        pace=1e-7,
    ),
    Linkage(
        key="hausdorff",
        label="Hausdorff",
        family=MEMBERS,
        summary="Joins clusters only when each member has a near match in the other.",
        formula="The largest distance from a member of either cluster to its nearest member of the other.",
        clusters=lambda given: ByReach(given.distances, MIN, given.progress),
        explain=reasons.hausdorff,
        pace=1e-7,
    ),
    Linkage(
        key="hacam",
        label="HACAM",
        family=MEMBERS,
        summary="Like Ward, but around medoids and without squaring, so outliers weigh less.",
        formula="The least summed distance from one member of A∪B to the rest, less the same for A and for "
        "B. A merge that lowers the sum is drawn at height 0.",
        clusters=lambda given: ByReach(given.distances, SUM, given.progress),
        explain=reasons.hacam,
        pace=1e-7,
    ),
    _by_graph(
        graph_degree,
        key="graph_degree",
        label="Graph degree",
        summary="Joins clusters whose members are each other's neighbours, whatever their shape or density.",
        formula="The pair with the largest 1ᵀ W_AB W_BA 1 / |A|² + 1ᵀ W_BA W_AB 1 / |B|² joins.",
        pace=5e-7,
    ),
    _by_graph(
        path_integral,
        key="path_integral",
        label="Path integral",
        summary="Like Graph degree, but longer paths through the neighbours count too.",
        formula="P is W with rows that sum to 1, and S(A in C) = 1_Aᵀ (I − 0.01 P_C)⁻¹ 1_A / |A|². The pair with "
        "the largest S(A in A∪B) − S(A in A) + S(B in A∪B) − S(B in B) joins.",
        pace=1e-6,
    ),
    Linkage(
        key="diana",
        label="DIANA",
        family="Divisive",
        summary="Works from the top down, so the largest groups are settled first.",
        formula="The widest cluster splits: the member farthest on average from the rest starts a splinter "
        "group, and the member that gains most follows for as long as one gains. The height is the diameter.",
        direct=lambda given: diana_tree(given.distances, given.progress),
        explain=reasons.diana,
        divisive=True,
        merges_ties=False,
        pace=5e-8,
        working_bytes=0,
    ),
)
