"""The specification: everything that decides a result, and the defaults that follow the data."""

from dataclasses import dataclass, replace

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import NO_VALUES, WINDOW, Values, Window
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import PREPARATION, SCALINGS
from explorer.engine.data.prepare.span import on_one_calendar
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.reshape.cycles import cycle_of
from explorer.engine.data.steps import Step, steps_to_run
from explorer.engine.hierarchy import LINKAGES, Linkage
from explorer.engine.metrics import METRICS, Metric
from explorer.engine.model.criteria import SUGGESTED, Criterion

SHORTEST_SHAPE = 3
"""Series of fewer values have no shape, and are compared as points."""
FEWEST_BLENDED = 20
SHORTEST_BLENDED = 12
"""Undated series are blended by default if there are that many, and they have this many values."""


@dataclass(frozen=True, kw_only=True)
class Spec:
    """It holds keys and parsed values. An empty key follows the data, until `completed` fills it in."""

    reshaping: Values = NO_VALUES
    preparation: Values = NO_VALUES
    """Both hold only the values that differ from their step's default."""
    scaling: str = ""
    metric: str = ""
    metric_values: Values = NO_VALUES
    neighbours: bool = False
    """Whether the metric's distances are replaced by those within its neighbour graph."""
    linkage: str = ""
    linkage_values: Values = NO_VALUES
    merge_ties: bool = False
    leaf_order: str = "similar"
    sample: int = 0
    scheduler: str = ""
    cut: Criterion = SUGGESTED

    @property
    def uncut(self) -> "Spec":
        return replace(self, cut=SUGGESTED)

    def same_merges(self, other: "Spec") -> bool:
        """Whether both give one tree, whichever way round its branches are drawn."""
        return replace(self, leaf_order=other.leaf_order, scheduler=other.scheduler, cut=other.cut) == other

    @property
    def measure(self) -> Metric:
        """Of a complete one: the metric whose distances the tree is built from."""
        metric = METRICS[self.metric]
        return metric.through_neighbours() if self.neighbours and not metric.plain else metric

    @property
    def steps(self) -> list[tuple[Step, Values]]:
        """All that run before the scaling, in order."""
        return [*steps_to_run(RESHAPING, self.reshaping), *steps_to_run(PREPARATION, self.preparation)]

    @property
    def step_phrases(self) -> list[str]:
        return [phrase for step, values in self.steps if (phrase := step.phrase(values))]

    @property
    def summary(self) -> str:
        """Of a complete one, short enough for a heading: "z-score, Dynamic time warping 10%, Ward"."""
        metric = " ".join([self.measure.label, *map(str, self.metric_values.values())])
        linkage = " ".join([self.linkage_label, *map(str, self.linkage_values.values())])
        scaling = [] if self.scaling == "none" else [SCALINGS[self.scaling].label]
        return ", ".join([*self.step_phrases, *scaling, metric, linkage])

    @property
    def linkage_label(self) -> str:
        generalised = self.linkage == "ward" and not self.measure.euclidean
        return "Generalised Ward" if generalised else LINKAGES[self.linkage].label


def has_shape(data: Dataset) -> bool:
    """Whether it holds series whose values follow one another, and not mere points."""
    in_order = data.kind == "series" and not data.unordered
    return in_order and data.series is not None and data.series.longest >= SHORTEST_SHAPE


def is_dated(data: Dataset) -> bool:
    """Whether the series share a calendar, are days, weeks or the like cut from one, or repeat by the day."""
    timed = on_one_calendar(replace(data, starts=None))  # A late start alone makes no calendar.
    return timed or data.pieces is not None or cycle_of(data) is not None


def _usual_metric(spec: Spec, data: Dataset, may_blend: bool) -> str:
    if data.series is None:
        return "precomputed"
    if not has_shape(data):
        return "euclidean"
    enough = len(data) >= FEWEST_BLENDED and data.series.longest >= SHORTEST_BLENDED
    needs_pairs = spec.scheduler or (spec.linkage and LINKAGES[spec.linkage].needs_series)
    return "blend" if may_blend and enough and not is_dated(data) and not needs_pairs else "dtw"


def _with_usual_window(values: Values, data: Dataset) -> Values:
    """A share of the whole length would warp night onto day. Series that repeat get that share of one cycle."""
    cycle = None if WINDOW.key in values else cycle_of(data)
    if cycle is None:
        return values
    return Values({**values, WINDOW.key: Window(WINDOW.default.radius(cycle.steps), percent=False)})


def completed(spec: Spec, data: Dataset, *, may_blend: bool = True) -> Spec:
    """With every choice made to suit `data`, which is reshaped already, and checked against the others."""
    points = data.series is not None and data.series.longest < SHORTEST_SHAPE
    metric = replace(spec, metric=spec.metric or _usual_metric(spec, data, may_blend)).measure
    linkage = LINKAGES[spec.linkage or ("average" if data.series is None else "ward")]
    if reason := metric_refusal(metric, data) or linkage_refusal(linkage, metric):
        raise InputError(reason)
    if spec.merge_ties and not linkage.merges_ties:
        raise InputError(f"{linkage.label} linkage cannot merge ties at once.")
    if spec.sample == 1 or (spec.sample and data.series is None):
        raise InputError("A sample needs at least 2 series, and cannot be drawn from a distance matrix.")
    scaling = metric.scaling
    if scaling == "zscore" and points:
        scaling = "none"
    elif scaling == "zscore" and data.kind == "features":
        scaling = "columns"
    return replace(
        spec,
        scaling=spec.scaling or scaling,
        metric=metric.key,
        metric_values=metric.values(_with_usual_window(spec.metric_values, data)),
        neighbours=spec.neighbours and metric.plain == metric.key,
        linkage=linkage.key,
        linkage_values=linkage.values(spec.linkage_values),
    )


def plain(spec: Spec) -> Spec:
    """A complete spec with a metric that measures each pair alone, in the data's own units.

    Distances through neighbours hide outliers, flatter data with no groups, and cannot place a new series.
    """
    if not spec.measure.plain:
        return spec
    metric = METRICS[spec.measure.plain]
    spec = replace(spec, metric=metric.key, metric_values=metric.values(spec.metric_values), neighbours=False)
    if linkage_refusal(LINKAGES[spec.linkage], metric):
        return replace(spec, linkage="ward", linkage_values=NO_VALUES)
    return spec


def metric_refusal(metric: Metric, data: Dataset) -> str:
    """Why the metric cannot be used on this data, or nothing."""
    reason = metric.refusal(data.kind)
    return reason and f"{metric.label} does not apply. {reason}"


def linkage_refusal(linkage: Linkage, metric: Metric) -> str:
    """Why the linkage cannot be used with this metric, or nothing."""
    given = "distances" in metric.kinds
    if linkage.needs_series and given:
        return f"{linkage.label} linkage averages the series, and a distance matrix has none."
    if linkage.needs_series and not metric.separable:
        return f"{linkage.label} linkage measures new mean series, which would change the scale of {metric.label}."
    if linkage.needs_euclidean and not (metric.euclidean or given):
        return f"{linkage.label} linkage needs Euclidean distances, which {metric.label} does not give."
    return ""
