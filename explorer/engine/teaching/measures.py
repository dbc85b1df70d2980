"""What can be measured on a lesson's data, and how each measurement is put to a student."""

from collections import Counter
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Number
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.core.text import counted, joined, listed, number, rating
from explorer.engine.core.tolerance import TIE
from explorer.engine.data.dataset import Dataset
from explorer.engine.metrics import METRICS
from explorer.engine.model.analysis import Partition
from explorer.engine.model.keywords import revised
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.teaching.playing import leaf_names, scene_at, step_at
from explorer.engine.teaching.warping_table import table_for
from explorer.engine.validity import RULES
from explorer.engine.validity.agreement import adjusted_rand

MOST_LISTED = 6


@dataclass(frozen=True)
class Setup:
    data: Dataset
    spec: Spec = field(default_factory=Spec)

    def run(self, progress: Progress) -> Partition:
        return run(self.data, self.spec, progress)


def rows_named(data: Dataset, names: Sequence[str]) -> list[int]:
    if unknown := [name for name in names if name not in data.names]:
        raise InputError(f'The data has no series "{unknown[0]}". Its first is "{data.names[0]}".')
    return [data.names.index(name) for name in names]


@dataclass(frozen=True)
class Case:
    """What a measure is taken from."""

    setup: Setup
    cut: Partition
    of: Sequence[str]
    progress: Progress

    @property
    def data(self) -> Dataset:
        return self.cut.analysis.data

    @property
    def leaves(self) -> Ints:
        leaves = self.cut.analysis.leaves[rows_named(self.data, self.of)]
        if (leaves < 0).any():
            raise InputError("A series that it names is not in the tree.")
        return leaves


@dataclass(frozen=True)
class Measurement:
    value: Any
    sentence: str
    """The value in words, with the numbers that it comes from."""


@dataclass(frozen=True, kw_only=True)
class Measure(Method):
    take: Callable[[Case], Measurement]
    takes: Container[int]
    """How many words "of" may hold."""
    numeric: bool


def _few(items: list[str]) -> str:
    return joined(items) if len(items) <= MOST_LISTED else listed(items, MOST_LISTED)


def _count(case: Case) -> Measurement:
    return Measurement(len(case.data), f"There are {len(case.data):,} series.")


def _clusters(case: Case) -> Measurement:
    return Measurement(case.cut.k, _sizes(case).sentence)


def _sizes(case: Case) -> Measurement:
    sizes = sorted(case.cut.sizes[1:].tolist(), reverse=True)
    members = f", of {_few([str(size) for size in sizes])}" if sizes else ""
    return Measurement(sizes, f"The cut gives {counted(len(sizes), 'cluster')}{members}.")


def _groups(case: Case) -> Measurement:
    cut = case.cut
    members = [cut.members(label + 1) for label in range(cut.k)]
    groups = sorted(" ".join(sorted(case.data.names[row] for row in rows)) for rows in members)
    names = leaf_names(cut.analysis)
    braced = sorted(names.braced(cut.analysis.leaves_of(rows)) for rows in members)
    return Measurement(groups, f"The clusters are {_few(braced)}.")


def _agreement(case: Case) -> Measurement:
    heading = case.of[0] if case.of else case.data.class_column or ""
    if heading not in case.data.annotations:
        raise InputError(f'The data has no labels "{heading or "of known classes"}".')
    cut = case.cut
    labels = np.array(case.data.annotations[heading])
    value = adjusted_rand(np.unique(labels, return_inverse=True)[1] + 1, cut.labels)
    contents = _few([_tally(labels[cut.members(cluster + 1)].tolist()) for cluster in range(cut.k)])
    return Measurement(
        value, f"The clusters hold {contents}: an agreement of {rating(value)} (0 is chance, 1 is perfect)."
    )


def _tally(labels: list[str]) -> str:
    """Such as "{5 summer, 3 winter}"."""
    counts = [f"{count} {label}" for label, count in Counter(labels).most_common()]
    return "{" + listed(counts, MOST_LISTED) + "}"


def _silhouette(case: Case) -> Measurement:
    scores = case.cut.scores
    if not case.of:
        return Measurement(scores.mean, f"The mean silhouette is {rating(scores.mean)}.")
    leaf = case.leaves[0]
    value = scores.silhouettes[leaf]
    own = scores.own[leaf]
    other = scores.other[leaf]
    if case.cut.sizes[case.cut.leaf_labels[leaf]] == 1:
        return Measurement(
            value, f"{case.of[0]} is alone in its cluster, so its silhouette is {rating(value)}."
        )
    working = f"({number(other)} − {number(own)}) / {number(max(own, other))}"
    return Measurement(value, f"The silhouette of {case.of[0]} is {working} = {rating(value)}.")


def _own(case: Case) -> Measurement:
    value = case.cut.scores.own[case.leaves[0]]
    return Measurement(
        value, f"The mean distance from {case.of[0]} to the rest of its cluster is {number(value)}."
    )


def _other(case: Case) -> Measurement:
    value = case.cut.scores.other[case.leaves[0]]
    return Measurement(
        value, f"The mean distance from {case.of[0]} to the nearest other cluster is {number(value)}."
    )


def _distance(case: Case) -> Measurement:
    analysis = case.cut.analysis
    value = analysis.leaf_distances.block(case.leaves[:1], case.leaves[1:])[0, 0]
    metric = METRICS[analysis.spec.metric].label
    return Measurement(value, f"The distance between {joined(case.of)} is {number(value)} ({metric}).")


def _height(case: Case) -> Measurement:
    analysis = case.cut.analysis
    tree = analysis.tree
    node = tree.meeting(case.leaves)
    clusters_without_it = tree.root - node + 2
    step = step_at(analysis, clusters_without_it if analysis.linkage.divisive else clusters_without_it - 1)
    return Measurement(float(tree.node_heights[node]), scene_at(analysis, step, case.progress).step.caption)


def _together(case: Case) -> Measurement:
    first, second = case.cut.leaf_labels[case.leaves].tolist()
    together = first == second != 0
    where = "one cluster" if together else "different clusters"
    height = number(_height(case).value)
    return Measurement(
        together, f"Here {joined(case.of)} are in {where}. Their branches meet at height {height}."
    )


def _inversions(case: Case) -> Measurement:
    tree = case.cut.analysis.tree
    count = int(tree.inversions.sum())
    heights = _few([number(height) for height in tree.heights.tolist()])
    return Measurement(count, f"The merges come at heights {heights}, with {counted(count, 'inversion')}.")


def _rule(case: Case) -> Measurement:
    k = case.cut.analysis.evidence.pick(case.of[0], case.progress)
    return Measurement(k, f"The rule “{RULES[case.of[0]].label}” picks {k or 'no number'}.")


def _verdict(case: Case) -> Measurement:
    verdict = case.cut.analysis.verdict(case.progress)
    sentence = f"{verdict.headline}: {verdict.grounds}"
    if trials := verdict.trials:
        passed = sum(trial.passed for trial in trials)
        sentence += f" Of {len(trials)} signs of groups, the data shows {passed or 'none'} beyond chance."
    return Measurement(verdict.groups, sentence)


def _recommended(case: Case) -> Measurement:
    recommended = case.cut.analysis.recommendation
    return Measurement(recommended.k, f"It recommends {recommended.reason}")


def _cell(case: Case) -> Measurement:
    *names, place = case.of
    if case.data.kind != "series":
        raise InputError("Only series in time can be warped.")
    table = table_for(case.cut.analysis, np.sort(rows_named(case.data, names)), channel=0)
    step = int(Number("of", "The cell", low=1, high=len(table.cells), whole=True).parse(place))
    return Measurement(table.totals[table.cells[step - 1]], table.caption(step))


def _exceeding(case: Case) -> Measurement:
    analysis = case.cut.analysis
    spec = revised(case.setup.spec, {"metric": case.of[0]})
    other = run(case.setup.data, spec, case.progress).analysis
    count = int(np.count_nonzero(analysis.distances > other.distances * (1 + TIE)))
    first, second = (METRICS[each.spec.metric].label for each in (analysis, other))
    return Measurement(count, f"{first} exceeds {second} for {count:,} of {len(analysis.distances):,} pairs.")


def _zeros(case: Case) -> Measurement:
    share = np.mean(case.cut.analysis.distances == 0)
    return Measurement(share, f"A share of {share:.2f} of all pairs are at distance 0.")


def _measure(
    key: str,
    summary: str,
    take: Callable[[Case], Measurement],
    takes: Container[int] = (0,),
    numeric: bool = True,
) -> Measure:
    return Measure(key=key, label=key, summary=summary, take=take, takes=takes, numeric=numeric)


MEASURES = registry(
    _measure("count", "The number of series.", _count),
    _measure("clusters", "The number of clusters.", _clusters),
    _measure("sizes", "The clusters' sizes, largest first.", _sizes, numeric=False),
    _measure("groups", 'The clusters in alphabetical order, as in ["a b", "c"].', _groups, numeric=False),
    _measure("together", "Whether two series are in one cluster.", _together, (2,), numeric=False),
    _measure(
        "agreement",
        "The adjusted Rand index with the known classes, or with one column of labels.",
        _agreement,
        (0, 1),
    ),
    _measure("silhouette", "The mean silhouette, or that of one series.", _silhouette, (0, 1)),
    _measure("own", "The mean distance of one series to the rest of its cluster.", _own, (1,)),
    _measure("other", "The mean distance of one series to the nearest other cluster.", _other, (1,)),
    _measure("distance", "The distance between two series.", _distance, (2,)),
    _measure("height", "The height at which two series join.", _height, (2,)),
    _measure("cell", "A cell of two series' DTW table, counted in the order of filling.", _cell, (3,)),
    _measure("verdict", "Whether there are real groups.", _verdict, numeric=False),
    _measure("recommended", "The number of clusters in the recommended cut.", _recommended),
    _measure("inversions", "The number of inversions.", _inversions),
    _measure("rule", "The number of clusters that one rule picks.", _rule, (1,)),
    _measure(
        "exceeding",
        "The number of pairs that are farther apart than under one other metric.",
        _exceeding,
        (1,),
    ),
    _measure("zeros", "The share of pairs at distance 0.", _zeros),
)
