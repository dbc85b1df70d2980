"""What a lesson says about its data, in a form that can be checked by running it."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.core.tolerance import TIE
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.model.keywords import revised
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.validity.agreement import adjusted_rand


class Written(float):
    """A number that remembers its last written place: 0.80 stands for 0.795 to 0.805."""

    def __init__(self, text: str) -> None:
        place = Decimal(text).as_tuple().exponent
        self.slack = float(f"0.5000001e{place}") if isinstance(place, int) else 0.0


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
    def leaves(self) -> Any:
        leaves = self.cut.analysis.leaves[rows_named(self.setup.data, self.of)]
        if (leaves < 0).any():
            raise InputError("A series that it names is not in the tree.")
        return leaves


@dataclass(frozen=True, kw_only=True)
class ClaimMeasure(Method):
    take: Callable[[Case], Any]
    takes: Container[int]
    """How many words "of" may hold."""


def _measure(
    key: str, summary: str, take: Callable[[Case], Any], takes: Container[int] = (0,)
) -> ClaimMeasure:
    return ClaimMeasure(key=key, label=key, summary=summary, take=take, takes=takes)


def _groups(case: Case) -> list[str]:
    cut = case.cut
    names = case.setup.data.names
    return sorted(" ".join(sorted(names[row] for row in cut.members(label + 1))) for label in range(cut.k))


def _agreement(case: Case) -> float:
    data = case.setup.data
    heading = case.of[0] if case.of else data.class_column or ""
    if heading not in data.annotations:
        raise InputError(f'The data has no labels "{heading or "of known classes"}".')
    kinds = np.unique(np.array(data.annotations[heading]), return_inverse=True)[1]
    return adjusted_rand(kinds + 1, case.cut.labels)


def _height(case: Case) -> float:
    tree = case.cut.analysis.tree
    return float(tree.node_heights[tree.meeting(case.leaves)])


def _exceeding(case: Case) -> int:
    setup = case.setup
    other = replace(setup, spec=revised(setup.spec, {"metric": case.of[0]})).run(case.progress)
    return int(np.count_nonzero(case.cut.analysis.distances > other.analysis.distances * (1 + TIE)))


MEASURES = registry(
    _measure("count", "The number of series.", lambda case: len(case.setup.data)),
    _measure("clusters", "The number of clusters.", lambda case: case.cut.k),
    _measure(
        "sizes", "The clusters' sizes, largest first.", lambda case: sorted(case.cut.sizes[1:].tolist())[::-1]
    ),
    _measure("groups", 'The clusters in alphabetical order, as in ["a b", "c"].', _groups),
    _measure(
        "agreement",
        "The adjusted Rand index with the known classes, or with one column of labels.",
        _agreement,
        takes=(0, 1),
    ),
    _measure(
        "silhouette",
        "The mean silhouette, or that of one series.",
        lambda case: case.cut.scores.silhouettes[case.leaves[0]] if case.of else case.cut.scores.mean,
        takes=(0, 1),
    ),
    _measure(
        "own",
        "The mean distance of one series to the rest of its cluster.",
        lambda case: case.cut.scores.own[case.leaves[0]],
        takes=(1,),
    ),
    _measure(
        "other",
        "The mean distance of one series to the nearest other cluster.",
        lambda case: case.cut.scores.other[case.leaves[0]],
        takes=(1,),
    ),
    _measure(
        "distance",
        "The distance between two series.",
        lambda case: case.cut.analysis.leaf_distances.block(case.leaves[:1], case.leaves[1:])[0, 0],
        takes=(2,),
    ),
    _measure("height", "The height at which two series join.", _height, takes=(2,)),
    _measure("inversions", "The number of inversions.", lambda case: case.cut.analysis.tree.inversions.sum()),
    _measure(
        "rule",
        "The number of clusters that one rule picks.",
        lambda case: case.cut.analysis.evidence.pick(case.of[0], case.progress),
        takes=(1,),
    ),
    _measure(
        "exceeding",
        "The number of pairs that are farther apart than under one other metric.",
        _exceeding,
        takes=(1,),
    ),
    _measure(
        "zeros", "The share of pairs at distance 0.", lambda case: np.mean(case.cut.analysis.distances == 0)
    ),
)


@dataclass(frozen=True)
class Claim:
    says: str
    """The words of the step that make the claim."""
    setup: Setup
    measure: str
    of: Sequence[str]
    equals: Any
    above: float | None
    below: float | None

    def fault(self, progress: Progress) -> str:
        """What is found instead, or nothing if the claim holds."""
        try:
            found = MEASURES[self.measure].take(Case(self.setup, self.setup.run(progress), self.of, progress))
        except InputError as error:
            return f"that cannot be checked. {error}"
        if isinstance(found, int | float | np.number):
            holds = (
                (self.equals is None or _matches(float(found), self.equals))
                and (self.above is None or found > self.above)
                and (self.below is None or found < self.below)
            )
            found = f"{found:.4g}"
        else:
            holds = found is not None and found == self.equals
        return "" if holds else f'the measure "{self.measure}" gives {found}.'


def _matches(found: float, written: object) -> bool:
    slack = written.slack if isinstance(written, Written) else 1e-9
    return isinstance(written, int | float) and abs(found - written) <= slack
