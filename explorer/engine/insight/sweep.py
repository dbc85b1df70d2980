"""The same data under many settings, each judged in three ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.cache import Cache, memoised
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import class_codes
from explorer.engine.model.analysis import Analysis, Partition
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
CACHE_BYTES = 200_000_000
SCORE_TITLES = "Mean silhouette", "Cophenetic correlation", "Agreement with known classes"


@dataclass(frozen=True)
class Trial:
    changes: Keywords
    scores: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    """As in `SCORE_TITLES`."""
    refusal: InputError | None = None
    summary: str = ""
    """The settings in words."""
    k: int = 0


def window_changes() -> list[Keywords]:
    return [{"window": f"{percent}%"} for percent in WINDOWS]


def method_changes(metrics: Sequence[str], linkages: Sequence[str]) -> list[Keywords]:
    return [{"metric": metric, "linkage": linkage} for metric in metrics for linkage in linkages]


def is_sampled(analysis: Analysis) -> bool:
    """Whether other settings are tried on a sample."""
    return analysis.data.series is not None and analysis.tree.n > MOST_SERIES


def affordable(spec: Spec, analysis: Analysis) -> Spec:
    return replace(spec, sample=MOST_SERIES) if is_sampled(analysis) else spec


def class_agreement(cut: Partition) -> float:
    """The adjusted Rand index with the known classes, or NaN if there are none."""
    classes = cut.analysis.data.classes
    return adjusted_rand(class_codes(classes)[1], cut.labels) if classes else np.nan


def tried(analysis: Analysis) -> list[Trial]:
    """The settings that sweeps from this analysis have scored."""
    return list(_scored(analysis).values())


def record(analysis: Analysis, trial: Trial) -> None:
    _scored(analysis)[trial.summary, trial.k] = trial


@memoised
def _scored(analysis: Analysis) -> dict[tuple[str, int], Trial]:
    return {}


def sweep(cut: Partition, spec: Spec, changes: Sequence[Keywords], progress: Progress) -> Iterator[Trial]:
    """Try each change to the spec, at the cut's number of clusters."""
    spec = replace(affordable(spec, cut.analysis), cut=ByCount(max(cut.k, 1)))
    cache = Cache(CACHE_BYTES)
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
        scores = found.score(inner).mean, fit, class_agreement(found)
        trial = Trial(change, scores, summary=found.spec.summary, k=found.k)
        record(cut.analysis, trial)
        yield trial
