"""The same data under many settings, each judged in three ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import class_codes
from explorer.engine.model.analysis import Partition
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.keywords import revised
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.validity.agreement import adjusted_rand
from explorer.engine.validity.comparison import cophenetic_correlation

WINDOWS = 0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100
"""In percent."""
MOST_SERIES = 2000
"""Larger data is swept on a sample of this many series."""


@dataclass(frozen=True)
class Trial:
    changes: Keywords
    scores: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    """Mean silhouette, cophenetic correlation, and adjusted Rand index with the known classes."""
    refusal: InputError | None = None


def window_changes() -> list[Keywords]:
    return [{"window": f"{percent}%"} for percent in WINDOWS]


def method_changes(metrics: Sequence[str], linkages: Sequence[str]) -> list[Keywords]:
    return [{"metric": metric, "linkage": linkage} for metric in metrics for linkage in linkages]


def sweep(cut: Partition, spec: Spec, changes: Sequence[Keywords], progress: Progress) -> Iterator[Trial]:
    """Try each change to the spec, at the cut's number of clusters."""
    data = cut.analysis.data
    classes = class_codes(data.classes)[1] if data.classes else None
    spec = replace(spec, cut=ByCount(max(cut.k, 1)))
    if data.series is not None and cut.analysis.tree.n > MOST_SERIES:
        spec = replace(spec, sample=MOST_SERIES)
    cache = Cache(200_000_000)
    progress.stage("Sweep")
    for done, change in enumerate(changes):
        progress.update(done / len(changes))
        inner = progress.quiet()
        try:
            found = run(cut.analysis.source, revised(spec, change), inner, cache=cache, clamp_k=True)
        except InputError as error:
            yield Trial(change, refusal=error)
            continue
        fit = cophenetic_correlation(found.analysis.tree, found.analysis.leaf_distances, inner)
        agreement = np.nan if classes is None else adjusted_rand(classes, found.labels)
        yield Trial(change, (found.score(inner).mean, fit, agreement))
