"""The verdict on an analysis: which series are tested, and how they and their reference sets are measured."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.params import Values, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.data.prepare.blocks import Transform, transformed
from explorer.engine.data.prepare.transforms import shorten, stretch
from explorer.engine.metrics import METRICS, Metric, estimate_seconds, pairwise
from explorer.engine.model.linked import LinkedData
from explorer.engine.validity.references import Cloud, coordinates
from explorer.engine.validity.verdict import ENOUGH, FEWEST, LEVEL, Finding, Verdict, run_trials

MOST_TESTED = 400
KEPT_OF_A_CLUSTER = 8
"""A sample holds this many of each recommended cluster, or all of it, so that no rare group is lost."""
SECONDS_A_SET = 0.06
"""Series are shortened until one set's distances are estimated to take no longer."""
SHORTEST = 64
MOST_ORIGINALS = 20
"""Copies of up to this many different series are groups, if none of them stands alone."""


@dataclass(frozen=True, eq=False)
class Specimen:
    """What is tested: a row for each object, and what the reference sets need to be treated alike."""

    block: Floats
    measure: Callable[[Floats], Floats]
    scale: Transform | None = None


def judge(linked: LinkedData, labels: Ints, progress: Progress) -> Verdict:
    """`labels` are those of the recommended cut, by leaf."""
    progress.stage("Looking for groups")
    leaves = _sample(labels)
    k = int(labels.max())
    quiet = progress.quiet()
    originals, copies = _originals(linked, leaves)
    count = len(originals)
    if count == 1:
        return Verdict(Finding.IDENTICAL, k, count)
    if count <= MOST_ORIGINALS and copies.min() > 1 and len(leaves) >= FEWEST:
        return Verdict(Finding.COPIES, k, count, p_value=0.0)
    if count < FEWEST:
        return Verdict(Finding.TOO_FEW, k, count)
    specimen = _specimen(linked, linked.leaf_rows[originals], quiet)
    trials = run_trials(specimen.block, Cloud(specimen.block, specimen.scale), specimen.measure, progress)
    p_value = min(trial.p_value for trial in trials)
    otherwise = Finding.CLOUD if count >= ENOUGH else Finding.TOO_FEW
    finding = Finding.GROUPS if p_value < LEVEL else otherwise
    return Verdict(finding, k, count, p_value, trials, sampled=len(leaves) < len(linked.prepared.rows))


def _sample(labels: Ints) -> Ints:
    """Leaves, ascending. Their numbers follow from the values, and so the sample does too."""
    priority = np.random.default_rng(0).random(len(labels))
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        priority[members[np.argsort(priority[members])[:KEPT_OF_A_CLUSTER]]] -= 1
    return np.sort(np.argsort(priority)[:MOST_TESTED])


def _originals(linked: LinkedData, leaves: Ints) -> tuple[Ints, Ints]:
    """The leaves that copy no earlier one, and how often each occurs. Copies would pass for tight groups."""
    same = linked.leaf_distances.block(leaves, leaves) == 0
    firsts, counts = np.unique(same.argmax(axis=1), return_counts=True)
    return leaves[firsts], counts


def _specimen(linked: LinkedData, rows: Ints, progress: Progress) -> Specimen:
    """Series where the metric compares their values, and else points that lie as far apart as they do."""
    if linked.data.distances is not None:
        return _points(DistanceMatrix(linked.data.distances).block(rows, rows))
    series = linked.prepared.series_of(rows)
    metric, values = _plain_metric(linked)
    scale = SCALINGS[linked.spec.scaling].transform if linked.spec.scaling in ("zscore", "minmax") else None
    if metric.family != "Model" and metric.separable and (metric.elastic or scale):
        return _curves(series, metric, values, scale, progress)
    codes = linked.data.categories
    return _points(_square(series, metric, values, progress, None if codes is None else codes[rows]))


def _plain_metric(linked: LinkedData) -> tuple[Metric, Values]:
    """A blend's coordinates flatter even data with no groups, so one of its measures stands in for it."""
    if linked.spec.metric != "blend":
        return linked.metric, linked.spec.metric_values
    metric = METRICS["dtw" if linked.data.kind == "series" else "euclidean"]
    return metric, metric.values(linked.spec.metric_values)


def _points(square: Floats) -> Specimen:
    from scipy.spatial.distance import pdist, squareform

    return Specimen(coordinates(square), lambda points: squareform(pdist(points)))


def _curves(
    series: Series, metric: Metric, values: Values, scale: Transform | None, progress: Progress
) -> Specimen:
    length = int(np.median(series.lengths))
    if "window" in values:
        share = 100 * values["window"].radius(length) / length
        values = Values({**values, "window": Window(share, percent=True)})
    whole = transformed(partial(stretch, length=length), series, progress).block
    block = whole
    while length > SHORTEST and estimate_seconds(Series.of(block), metric, values, 1) > SECONDS_A_SET:
        length = length * 3 // 4
        block = shorten(whole, length)

    def measure(drawn: Floats) -> Floats:
        return _square(Series.of(drawn), metric, values, progress.quiet(1))

    return Specimen(scale(block) if scale else block, measure, scale)


def _square(
    series: Series, metric: Metric, values: Values, progress: Progress, categories: Ints | None = None
) -> Floats:
    from scipy.spatial.distance import squareform

    return np.asarray(squareform(pairwise(series, metric, values, progress, categories=categories)))
