"""Other groupings: a few unlike trees of the same data, each of which groups on something else."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import NO_VALUES, Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.sweep import CACHE_BYTES, Trial, affordable, class_agreement, record
from explorer.engine.metrics import estimate_seconds
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.criteria import SUGGESTED
from explorer.engine.model.keywords import revised
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import SHORTEST_SHAPE, Spec, has_shape, is_dated
from explorer.engine.model.stages import Stages
from explorer.engine.validity.agreement import adjusted_rand

MOST_GROUPINGS = 5
ALIKE = 0.9
"""Two trees whose recommended cuts have this adjusted Rand index count as one grouping."""
SLOW_SECONDS = 30
"""An aspect whose distances would take one core longer is not tried."""
DEFAULTS: Keywords = dict.fromkeys(("normalize", "metric", "window", "neighbours", "linkage", "merge_ties"))


@dataclass(frozen=True, eq=False)
class Aspect:
    name: str
    meaning: str
    settings: Keywords

    @property
    def changes(self) -> Keywords:
        """What turns any settings into these. The preparation stays."""
        return {**DEFAULTS, **self.settings}


USUAL_NAMES = {"blend": "Pattern", "dtw": "Warped shape", "euclidean": "Values", "precomputed": "Distances"}
LEVEL = Aspect("Level", "How high the values are", {"normalize": "none", "metric": "euclidean"})
TIMING = Aspect("Timing", "High and low at the same times", {"metric": "euclidean", "neighbours": True})
SHAPE = Aspect("Shape", "The same course, early or late", {"metric": "sbd", "neighbours": True})
SLOPES = Aspect("Slopes", "The same rises and falls", {"metric": "ddtw", "neighbours": True})
CHARACTER = Aspect("Character", "Similar trend, spread and noise", {"metric": "features"})
RHYTHM = Aspect("Rhythm", "The same cycles and smoothness", {"metric": "acf", "neighbours": True})
PATTERN = Aspect("Pattern", "Alike by many measures at once", {"metric": "blend"})
PROFILE = Aspect("Profile", "High and low in the same columns", {"metric": "pearson"})
COMPACT = Aspect("Compact groups", "Round groups of similar size", {"linkage": "ward"})
CHAINS = Aspect("Neighbours", "Linked through near neighbours", {"neighbours": True, "linkage": "ward"})
GAPS = Aspect("Gaps", "Parted only by empty space", {"linkage": "single"})


@dataclass(frozen=True, eq=False)
class OtherGrouping:
    aspect: Aspect
    cut: Partition
    """The recommended one."""
    agreement: float
    """The adjusted Rand index with the known classes, or NaN. It plays no part in which groupings are found."""


def usual_spec(spec: Spec) -> Spec:
    """With the same steps of reshaping and preparation, and every method left to follow the data."""
    return replace(revised(spec, DEFAULTS), metric_values=NO_VALUES, linkage_values=NO_VALUES)


def _aspects(data: Dataset) -> tuple[Aspect, ...]:
    """The most useful first."""
    if has_shape(data) and is_dated(data):
        return LEVEL, TIMING, PATTERN, RHYTHM, SHAPE, SLOPES
    if has_shape(data):
        return LEVEL, SHAPE, SLOPES, CHARACTER, TIMING, RHYTHM
    if data.series is None:
        return COMPACT, CHAINS, GAPS
    if data.series.longest < SHORTEST_SHAPE:
        return LEVEL, CHAINS, COMPACT, GAPS
    return LEVEL, CHAINS, PROFILE, COMPACT, GAPS


def other_groupings(
    source: Dataset, spec: Spec, progress: Progress, known: Analysis | None = None
) -> Iterator[OtherGrouping]:
    """That of `spec` first, and then the unlike ones. A `known` analysis is not worked out again."""
    cache = Cache(CACHE_BYTES)
    spec = replace(spec, cut=SUGGESTED)
    progress.stage("Other groupings")
    found = [run(source, spec, progress.quiet(), cache=cache, previous=known)]
    name = USUAL_NAMES.get(found[0].spec.metric, found[0].analysis.metric.label)
    yield OtherGrouping(Aspect(name, "The default for this data", {}), found[0], class_agreement(found[0]))
    base = affordable(spec, found[0].analysis)
    aspects = _aspects(found[0].analysis.data)
    for done, aspect in enumerate(aspects, start=1):
        progress.update(done / (len(aspects) + 1))
        cut = _tried(source, revised(base, aspect.changes), cache, progress.quiet())
        if cut and cut.k > 1 and not any(adjusted_rand(cut.labels, each.labels) >= ALIKE for each in found):
            found.append(cut)
            scores = cut.score(progress.quiet()).mean, math.nan, class_agreement(cut)
            record(
                known or found[0].analysis, Trial(aspect.changes, scores, summary=cut.spec.summary, k=cut.k)
            )
            yield OtherGrouping(aspect, cut, class_agreement(cut))
        if len(found) == MOST_GROUPINGS:
            return


def _tried(source: Dataset, spec: Spec, cache: Cache, progress: Progress) -> Partition | None:
    """Nothing where the settings do not suit the data, or would be slow."""
    try:
        stages = Stages(source, spec, progress, cache)
        if stages.prepared.scaled:
            rows = stages.prepared.rows
            series = stages.prepared.series_of(rows[: spec.sample or len(rows)])
            if estimate_seconds(series, stages.spec.measure, stages.spec.metric_values, 1) > SLOW_SECONDS:
                return None
        return run(source, spec, progress, cache=cache)
    except InputError:
        return None
