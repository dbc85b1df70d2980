"""Everything that decides a tree, and the defaults that follow the data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from explorer.engine.core.errors import InputError
from explorer.engine.core.registry import Choice, Flag, Number, Param, Text, Values, find
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare.options import PREPARATION, Preparation
from explorer.engine.data.prepare.steps import SCALINGS
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES, Linkage
from explorer.engine.metrics import METRICS, Metric, find_metric

Options = Mapping[str, Any]
"""What the user chose, as the keywords of `explorer.cluster`. Whatever is absent follows the data."""

SUGGESTED_SAMPLE = 5000
PRICE_PRESET: Options = {"normalize": "returns", "metric": "pearson"}

MERGE_TIES = Flag(
    "merge_ties", "Merge ties at once", "Join equally near clusters in one node, drawn as a band."
)
LEAF_ORDER = Choice(
    "leaf_order",
    "Leaf order",
    "Which way round the branches are drawn. It never changes the clusters.",
    "similar",
    {key: order.label for key, order in LEAF_ORDERS.items()},
)
SAMPLE = Number(
    "sample",
    "Sample",
    "Build the tree from this many series and assign the rest. The result is approximate.",
    *(0, 0, 100_000, True, "all series"),
)
SCHEDULER = Text("scheduler", "Dask scheduler", "Compute the distances on the Dask cluster at this address.")
TREE_OPTIONS: tuple[Param, ...] = (MERGE_TIES, LEAF_ORDER, SAMPLE, SCHEDULER)

LINKAGE_PREFIX = "linkage_"
"""Before a parameter's key, it sends the value to the linkage even if the metric has that key too."""

METHOD_PARAMS: dict[str, Param] = {
    **{param.key: param for method in (*LINKAGES.values(), *METRICS.values()) for param in method.params},
    **{LINKAGE_PREFIX + param.key: param for linkage in LINKAGES.values() for param in linkage.params},
}
KEYWORDS = {"metric", "linkage", "normalize", *METHOD_PARAMS, *(p.key for p in (*PREPARATION, *TREE_OPTIONS))}


@dataclass(frozen=True)
class Settings:
    preparation: Preparation
    metric: Metric
    metric_values: Values
    linkage: Linkage
    linkage_values: Values
    merge_ties: bool
    leaf_order: str
    sample: int
    scheduler: str

    @property
    def keywords(self) -> dict[str, Any]:
        """Options that give these settings whatever the defaults of the data are."""
        values = asdict(self.preparation) | {param.key: getattr(self, param.key) for param in TREE_OPTIONS}
        changed = [
            p.key for p in (*PREPARATION, *TREE_OPTIONS) if values[p.key] != p.default and p != SCHEDULER
        ]
        return {
            "normalize": self.preparation.normalize,
            "metric": self.metric.key,
            **self.metric_values,
            "linkage": self.linkage.key,
            **{LINKAGE_PREFIX + key: value for key, value in self.linkage_values.items()},
            **{key: values[key] for key in changed},
        }

    @property
    def summary(self) -> str:
        """Short enough for a heading: "z-score, Dynamic time warping 10%, Ward"."""
        metric = " ".join([self.metric.label, *map(str, self.metric_values.values())])
        linkage = " ".join([self.linkage_label, *map(str, self.linkage_values.values())])
        plan = self.preparation
        scaling = [] if plan.normalize == "none" else [SCALINGS[plan.normalize].label]
        return ", ".join([*plan.steps, *scaling, metric, linkage])

    @property
    def linkage_label(self) -> str:
        generalised = self.linkage.key == "ward" and not self.metric.euclidean
        return "Generalised Ward" if generalised else self.linkage.label


def resolve(data: Dataset, options: Options) -> Settings:
    """Check the options, and fill in the rest to suit the data."""
    options = {key: value for key, value in options.items() if value is not None}
    if unknown := sorted(set(options) - KEYWORDS):
        raise InputError(
            f'There is no setting "{unknown[0]}". The settings are: {", ".join(sorted(KEYWORDS))}.'
        )
    points = data.series is not None and data.series.longest < 3  # Too short to have a shape.
    usual = {"distances": "precomputed", "features": "euclidean", "series": "euclidean" if points else "dtw"}
    metric = find_metric(options.get("metric", usual[data.kind]))
    linkage = find(LINKAGES, options.get("linkage", "average" if data.series is None else "ward"), "linkage")
    if reason := metric_refusal(metric, data, options) or linkage_refusal(linkage, metric, data):
        raise InputError(reason)
    scaling = metric.scaling
    if scaling == "zscore" and (points or data.kind == "features"):
        scaling = "columns" if data.kind == "features" and not points else "none"
    scaling = find(SCALINGS, options.get("normalize", scaling), "scaling").key
    metric_values = metric.values(options)
    for_linkage = {key: value for key, value in options.items() if key not in metric_values}
    for_linkage |= {
        key.removeprefix(LINKAGE_PREFIX): options[key] for key in options if LINKAGE_PREFIX in key
    }

    def parsed(params: tuple[Param, ...]) -> dict[str, Any]:
        return {param.key: param.parse(options.get(param.key, param.default)) for param in params}

    preparation = Preparation(normalize=scaling, **parsed(PREPARATION))
    settings = Settings(
        preparation, metric, metric_values, linkage, linkage.values(for_linkage), **parsed(TREE_OPTIONS)
    )
    if settings.merge_ties and not linkage.merges_ties:
        raise InputError(f"{linkage.label} linkage cannot merge ties at once.")
    if settings.sample == 1 or (settings.sample and data.series is None):
        raise InputError("A sample needs at least 2 series, and cannot be drawn from a distance matrix.")
    return settings


def revised(data: Dataset, options: Options, changes: Options) -> Options:
    """Apply the changes, and drop the earlier choices that cannot go with them."""
    before, merged = resolve(data, options), dict(options)
    if "metric" in changes:
        merged = {key: merged[key] for key in merged if key == "window" or key not in before.metric_values}
        if linkage_refusal(before.linkage, find_metric(changes["metric"]), data):
            merged.pop("linkage", None)
    if "linkage" in changes:
        merged = {key: merged[key] for key in merged if not key.startswith(LINKAGE_PREFIX)}
        if not find(LINKAGES, changes["linkage"], "linkage").merges_ties:
            merged.pop("merge_ties", None)
    return {**merged, **changes}


def metric_refusal(metric: Metric, data: Dataset, options: Options) -> str:
    """Why the metric cannot be used on this data, or nothing."""
    chosen = options.get("channels") if data.kind == "series" else None
    reason = metric.refusal(data.kind, 1 if isinstance(chosen, str) else len(chosen or data.channels))
    return reason and f"{metric.label} does not apply. {reason}"


def linkage_refusal(linkage: Linkage, metric: Metric, data: Dataset) -> str:
    """Why the linkage cannot be used with this metric and data, or nothing."""
    if linkage.needs_series and data.series is None:
        return f"{linkage.label} linkage averages the series, and a distance matrix has none."
    if linkage.needs_series and not metric.separable:
        return f"{linkage.label} linkage measures new mean series, which would change the scale of {metric.label}."
    if linkage.needs_euclidean and not metric.euclidean and data.series is not None:
        return f"{linkage.label} linkage needs Euclidean distances, which {metric.label} does not give."
    return ""
