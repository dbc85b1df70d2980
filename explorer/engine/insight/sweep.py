"""The same data under many settings, each judged in three ways."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.model.partition import Partition
from explorer.engine.model.pipeline import Pipeline
from explorer.engine.model.spec import Options, resolve, revised
from explorer.engine.summaries.strips import Strip
from explorer.engine.validity.agreement import adjusted_rand
from explorer.engine.validity.comparison import cophenetic_correlation

WINDOWS = 0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100
"""In percent."""
MOST_SERIES = 2000
"""Larger data is swept on a sample of this many series."""


@dataclass(frozen=True)
class Trial:
    changes: Options
    scores: tuple[float, float, float] = (np.nan, np.nan, np.nan)
    """Mean silhouette, cophenetic correlation, and adjusted Rand index with the known classes."""
    refusal: str = ""


def window_changes() -> list[Options]:
    return [{"window": f"{percent}%"} for percent in WINDOWS]


def method_changes(metrics: Sequence[str], linkages: Sequence[str]) -> list[Options]:
    return [{"metric": metric, "linkage": linkage} for metric in metrics for linkage in linkages]


def sweep(
    cut: Partition, options: Options, changes: Sequence[Options], progress: Progress
) -> Iterator[Trial]:
    """Try each change to the options, at the cut's number of clusters."""
    data, pipeline = cut.analysis.data, Pipeline()
    classes = Strip.of("", data.classes, ramp=False).codes if data.classes else None
    if data.series is not None and cut.analysis.tree.n > MOST_SERIES:
        options = {**options, "sample": MOST_SERIES}
    progress.stage("Sweep")
    for done, change in enumerate(changes):
        progress.update(done / len(changes))
        inner = progress.quiet()
        try:
            analysis = pipeline.run(data, resolve(data, revised(data, options, change)), inner)
        except InputError as error:
            yield Trial(change, refusal=str(error))
            continue
        found = analysis.cut(k=max(1, min(cut.k, analysis.tree.n)))
        fit = cophenetic_correlation(analysis.tree, analysis.distances, inner)
        yield Trial(
            change,
            (
                found.score(inner).mean,
                fit,
                np.nan if classes is None else adjusted_rand(classes, found.labels),
            ),
        )
