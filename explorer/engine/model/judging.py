"""The verdict on an analysis: which series are tested, and how they and their reference sets are measured."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.params import NO_VALUES, Values, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.data.prepare.blocks import transformed
from explorer.engine.data.prepare.transforms import shorten, stretch
from explorer.engine.metrics import Metric, estimate_seconds, pairwise
from explorer.engine.metrics.neighbours import one_blas_thread
from explorer.engine.model.linked import LinkedData
from explorer.engine.model.spec import SHORTEST_BLENDED, Spec, has_shape, plain
from explorer.engine.validity.references import coordinates, euclidean
from explorer.engine.validity.suggestion import Recommendation
from explorer.engine.validity.trials import Specimen, run_trials
from explorer.engine.validity.verdict import Finding, Verdict

SECOND_LOOK_LEVEL = 0.001
FEWEST = 6
"""With fewer different series, nothing is tested."""
ENOUGH = 12
"""With fewer, only very clear groups show, so that finding none says little."""
MOST_ORIGINALS = 20
"""Copies of up to this many different series are groups, if none of them stands alone."""
MOST_TESTED = 300
SMALLEST_SAMPLE = 120
KEPT_OF_A_CLUSTER = 6
"""A sample holds this many of each recommended cluster, or all of it, so that no rare group is lost."""
SECONDS_A_SET = 0.03
"""Series are shortened, or fewer are taken, until one set's distances are estimated to take no longer."""
MOST_VALUES = 60_000
"""In one set, likewise."""
SHORTEST = 64
FAITHFUL = 0.9
"""Shortening that keeps this share of the variance is preferred to a smaller sample."""

BY_DESCRIPTION = ("Model", "Features", "Mixed columns")
"""Metrics of these families do not compare the values themselves, so only their distances are imitated."""
STEPPED = ("ar", "features")
"""Except these. A chosen order or a count of cycles makes lumps of any data, so it must of the references too."""


@one_blas_thread()
def judge(linked: LinkedData, recommended: Recommendation, progress: Progress) -> Verdict:
    """Warping can blur groups that the blend sees clearly, as in heavy noise. Those get a look without it."""
    progress.stage("Looking for groups")
    spec = plain(linked.spec)
    verdict = _judged(linked, spec, recommended.k, progress)
    if verdict.finding is Finding.CLOUD and linked.spec.metric == "blend" and recommended.clear:
        unwarped = _judged(
            linked, replace(spec, metric="euclidean", metric_values=NO_VALUES), recommended.k, progress
        )
        return unwarped if unwarped.p_value < SECOND_LOOK_LEVEL else verdict
    return verdict


def _judged(linked: LinkedData, spec: Spec, k: int, progress: Progress) -> Verdict:
    """By the plain metric of `spec`."""
    leaves = _sample(linked.tree.labels(linked.tree.nodes_at(k)))
    originals, copies = _originals(linked, leaves)
    if len(originals) == 1:
        return Verdict(Finding.IDENTICAL, k, 1)
    if len(originals) <= MOST_ORIGINALS and copies.min() > 1 and len(leaves) >= FEWEST:
        return Verdict(Finding.COPIES, k, len(originals), p_value=0.0)
    if len(originals) < FEWEST:
        return Verdict(Finding.TOO_FEW, k, len(originals))
    specimen = _specimen(linked, spec, originals, progress.quiet(1))
    trials = run_trials(specimen, progress)
    tested = len(specimen.block)
    otherwise = Finding.CLOUD if tested >= ENOUGH else Finding.TOO_FEW
    finding = Finding.GROUPS if any(trial.passed for trial in trials) else otherwise
    return Verdict(finding, k, tested, min(trial.p_value for trial in trials), trials)


def _sample(labels: Ints) -> Ints:
    """Leaves, such that the first few are a sample too. Leaves are numbered by their values, never by row."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    turns = np.empty(len(labels))
    for label in np.unique(labels):
        members = labels[shuffled] == label
        turns[members] = np.minimum(np.arange(members.sum()), KEPT_OF_A_CLUSTER)
    return shuffled[np.argsort(turns, kind="stable")[:MOST_TESTED]]


def _originals(linked: LinkedData, leaves: Ints) -> tuple[Ints, Ints]:
    """The leaves that copy no earlier one, and how often each occurs. Copies would pass for tight groups."""
    same = linked.leaf_distances.block(leaves, leaves) == 0
    firsts, counts = np.unique(same.argmax(axis=1), return_counts=True)
    return leaves[firsts], counts


def _specimen(linked: LinkedData, spec: Spec, leaves: Ints, progress: Progress) -> Specimen:
    rows = linked.leaf_rows[leaves]
    if linked.data.distances is not None:
        return _points(DistanceMatrix(linked.data.distances).block(rows, rows))
    series = linked.prepared.series_of(rows)
    metric = spec.measure
    values = spec.metric_values
    described = metric.family in BY_DESCRIPTION and metric.key not in STEPPED
    if described and spec == linked.spec:
        return _points(linked.leaf_distances.block(leaves, leaves))
    if described:
        codes = linked.data.categories
        return _points(_square(series, metric, values, progress, None if codes is None else codes[rows]))
    length = int(np.median(series.lengths))
    if "window" in values:
        share = 100 * values["window"].radius(length) / length
        values = Values({**values, "window": Window(share, percent=True)})
    block = transformed(partial(stretch, length=length), series, progress).block
    binary = metric.family == "Binary"
    if binary:
        block = (block != 0).astype(float)
    elif linked.data.kind == "series":
        block = _affordable(block, metric, values)
    scale = SCALINGS[linked.spec.scaling].transform if linked.spec.scaling in ("zscore", "minmax") else None

    def measure(drawn: Floats) -> Floats:
        return _square(Series.of(drawn), metric, values, progress.quiet())

    block = scale(block) if scale else block
    shaped = has_shape(linked.data) and not binary and length >= SHORTEST_BLENDED
    return Specimen(measure(block), block, measure, scale, binary, shaped)


def _points(square: Floats) -> Specimen:
    return Specimen(square, coordinates(square), euclidean, embedded=True)


def _affordable(whole: Floats, metric: Metric, values: Values) -> Floats:
    """The first of the series, shortened: as much of them as can be measured many times over."""
    room = MOST_VALUES // (min(len(whole), SMALLEST_SAMPLE) * whole.shape[2])
    block = whole = shorten(whole, max(SHORTEST, room))
    while block.size > MOST_VALUES or estimate_seconds(Series.of(block), metric, values, 1) > SECONDS_A_SET:
        count, length, _ = block.shape
        shorter = shorten(whole[:count], max(SHORTEST, length * 7 // 8))
        faithful = shorter.var(axis=1).sum() >= FAITHFUL * whole[:count].var(axis=1).sum()
        if length > SHORTEST and (faithful or count <= SMALLEST_SAMPLE):
            block = shorter
        elif count > SMALLEST_SAMPLE:
            block = block[: max(SMALLEST_SAMPLE, count * 7 // 8)]
        else:
            break
    return block


def _square(
    series: Series, metric: Metric, values: Values, progress: Progress, categories: Ints | None = None
) -> Floats:
    from scipy.spatial.distance import squareform

    return np.asarray(squareform(pairwise(series, metric, values, progress, categories=categories)))
