"""The edge: keywords, options and project files become a `Spec` here, and a `Spec` becomes keywords again."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import Note
from explorer.engine.core.params import (
    Choice,
    Flag,
    Keywords,
    Number,
    Param,
    TableParam,
    Text,
    TextTable,
    Values,
    Window,
)
from explorer.engine.core.registry import Method, find
from explorer.engine.data.prepare import PREPARATION, SCALINGS
from explorer.engine.data.reshape import RESHAPING
from explorer.engine.data.samples import Sample
from explorer.engine.data.steps import Step, params_of
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES, Linkage
from explorer.engine.metrics import METRICS, find_metric
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.spec import Spec, linkage_refusal
from explorer.engine.readers.columns import read_columns

SUGGESTED_SAMPLE = 5000
LINKAGE_PREFIX = "linkage_"
"""Before a parameter's key, it sends the value to the linkage even if the metric has that key too."""

MERGE_TIES = Flag(
    "merge_ties", "Merge ties at once", "Join equally near clusters in one node, drawn as a band."
)
LEAF_ORDER = Choice(
    "leaf_order",
    "Leaf order",
    "Which way round the branches are drawn. It never changes the clusters.",
    default=Spec.leaf_order,
    options={key: order.label for key, order in LEAF_ORDERS.items()},
)
SAMPLE = Number(
    "sample",
    "Sample",
    "Build the tree from this many series and assign the rest. The result is approximate.",
    high=100_000,
    whole=True,
    zero_means="all series",
)
NEIGHBOURS = Flag(
    "neighbours",
    "Through neighbours",
    "Use only the ranks of each series' nearest neighbours, which follows long, curved groups.",
)
SCHEDULER = Text("scheduler", "Dask scheduler", "Compute the distances on the Dask cluster at this address.")
TREE_OPTIONS: dict[str, Param] = {
    param.key: param for param in (NEIGHBOURS, MERGE_TIES, LEAF_ORDER, SAMPLE, SCHEDULER)
}
"""Each is a field of `Spec`."""


def method_choices() -> dict[str, Param]:
    def choice(key: str, label: str, summary: str, entries: Mapping[str, Method]) -> Choice:
        return Choice(key, label, summary, options={each.key: each.label for each in entries.values()})

    choices = (
        choice("normalize", "Scaling", "What is done to the values before they are compared.", SCALINGS),
        choice("metric", "Metric", "The distance between two series.", METRICS),
        choice("linkage", "Linkage", "The distance between two clusters.", LINKAGES),
    )
    return {each.key: each for each in choices}


def method_params() -> dict[str, Param]:
    """Those of every metric and linkage, each saying which methods have it."""
    params: dict[str, Param] = {}
    for prefix, methods in (
        ("", [*METRICS.values(), *LINKAGES.values()]),
        (LINKAGE_PREFIX, [*LINKAGES.values()]),
    ):
        for param in (param for method in methods for param in method.params):
            users = ", ".join(method.key for method in methods if method.param(param.key))
            params.setdefault(prefix + param.key, replace(param, summary=f"{param.summary} For {users}."))
    return params


def settings() -> dict[str, Param]:
    """Every keyword of `explorer.cluster` that goes into a `Spec`, from the registries as they stand."""
    return params_of(RESHAPING) | params_of(PREPARATION) | method_choices() | method_params() | TREE_OPTIONS


def parse_spec(keywords: Keywords) -> Spec:
    return revised(Spec(), keywords)


def sample_spec(sample: Sample) -> Spec:
    return replace(parse_spec(sample.settings), cut=ByCount(sample.k))


def revised(spec: Spec, changes: Keywords) -> Spec:
    """`spec` with the changes, less any earlier choice that cannot go with them. None restores a default."""
    known = settings()
    if unknown := sorted(changes.keys() - known.keys()):
        raise InputError(f'There is no setting "{unknown[0]}". The settings are: {", ".join(sorted(known))}.')
    if changes.get("profile") and "split" not in changes:
        changes = {**changes, "split": None}
    elif changes.get("split") and "profile" not in changes:
        changes = {**changes, "profile": None}
    spec = _with_methods(spec, changes)
    options = {
        key: param.default if changes[key] is None else param.parse(changes[key])
        for key, param in TREE_OPTIONS.items()
        if key in changes
    }
    spec = replace(
        spec,
        reshaping=_step_values(RESHAPING, spec.reshaping, changes),
        preparation=_step_values(PREPARATION, spec.preparation, changes),
        **cast(dict[str, Any], options),
    )
    for key in [key for key in method_params() if key in changes]:
        spec = _with_parameter(spec, key, changes[key])
    return spec


def _with_methods(spec: Spec, changes: Keywords) -> Spec:
    if "normalize" in changes:
        key = changes["normalize"]
        spec = replace(spec, scaling="" if key is None else find(SCALINGS, key, "scaling").key)
    if "metric" in changes:
        metric = "" if changes["metric"] is None else find_metric(changes["metric"]).key
        if metric != spec.metric:
            lasting = {key: value for key, value in spec.metric_values.items() if isinstance(value, Window)}
            spec = replace(spec, metric=metric, metric_values=Values(lasting))
        if metric and spec.linkage and linkage_refusal(LINKAGES[spec.linkage], METRICS[metric]):
            spec = replace(spec, linkage="")
    if "linkage" in changes:
        linkage = "" if changes["linkage"] is None else find(LINKAGES, changes["linkage"], "linkage").key
        merges_ties = not linkage or LINKAGES[linkage].merges_ties
        spec = replace(spec, linkage=linkage, merge_ties=spec.merge_ties and merges_ties)
    return spec


def _step_values(steps: Mapping[str, Step], values: Values, changes: Keywords) -> Values:
    changed = {}
    for key, param in params_of(steps).items():
        if key not in changes:
            value = values.get(key, param.default)
        elif changes[key] is None:
            value = param.default
        elif isinstance(param, TableParam) and not isinstance(changes[key], TextTable | dict):
            value = read_table(changes[key])
        else:
            value = param.parse(changes[key])
        if value != param.default:
            changed[key] = value
    return Values(changed)


def read_table(source: object) -> TextTable:
    """From a file or a DataFrame."""
    path = str(Path(source).absolute()) if isinstance(source, str | os.PathLike) else ""
    return TextTable.of(read_columns(source), path)


def _with_parameter(spec: Spec, keyword: str, value: object) -> Spec:
    """It goes to the chosen metric or linkage, or else waits for a method that has it."""
    key = keyword.removeprefix(LINKAGE_PREFIX)
    methods: list[Method | None] = [METRICS.get(spec.metric), LINKAGES.get(spec.linkage)]
    methods += [*METRICS.values(), *LINKAGES.values()]
    if key != keyword:
        methods = [method for method in methods if isinstance(method, Linkage)]
    owner, param = next((method, param) for method in methods if method and (param := method.param(key)))
    values = dict(spec.linkage_values if isinstance(owner, Linkage) else spec.metric_values)
    if value is None:
        values.pop(key, None)
    else:
        values[key] = param.parse(value)
    if isinstance(owner, Linkage):
        return replace(spec, linkage_values=Values(values))
    return replace(spec, metric_values=Values(values))


def keywords_of(spec: Spec) -> dict[str, Any]:
    """Plain JSON values that give a complete spec again, but for its cut and its scheduler."""
    options = {key: getattr(spec, key) for key in TREE_OPTIONS if key != SCHEDULER.key}
    return {
        **spec.reshaping.keywords,
        "normalize": spec.scaling,
        "metric": spec.metric,
        **spec.metric_values.keywords,
        "linkage": spec.linkage,
        **{LINKAGE_PREFIX + key: value for key, value in spec.linkage_values.keywords.items()},
        **spec.preparation.keywords,
        **{key: value for key, value in options.items() if value != TREE_OPTIONS[key].default},
    }


def unused(keywords: Keywords, spec: Spec, spell: Callable[[Keyword], str]) -> list[Note]:
    """A note for each of the `keywords` that neither the metric nor the linkage of a complete spec has."""
    used = {*spec.metric_values, *spec.linkage_values, *(LINKAGE_PREFIX + key for key in spec.linkage_values)}
    return [
        Note(
            "unused",
            f"{spell(Keyword(key))} has no effect with this metric and linkage",
            values=Values({"key": key}),
        )
        for key in sorted((keywords.keys() & method_params().keys()) - used)
        if keywords[key] is not None
    ]
