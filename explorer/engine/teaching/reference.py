"""The method reference, written from the registries."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from explorer.engine.core.params import Choice, Number, Param
from explorer.engine.core.registry import M, Method
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES, TIE_RULE, Linkage
from explorer.engine.metrics import METRICS
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.validity import INDICES, RULES

SYMBOLS = (
    "There are n series in d coordinates. T, W and B are the total, within and between scatter matrices, and "
    "R² = tr B / tr T. The next cluster to split has m members and the sum of squares J₁, and its two parts "
    "have J₂ together. Of the P ways to choose two distances, s⁺ counts those where a distance within a "
    "cluster is shorter than one between clusters, and s⁻ those where it is longer."
)


ADVICE = (
    ("Which are of one kind, in whatever way?", "zscore", "blend", "ward"),
    ("Which have the same shape, even if early or late?", "zscore", "dtw", "ward"),
    ("Which rise and fall at the same times?", "zscore", "pearson", "ward"),
    ("Which are at the same level at the same times?", "none", "euclidean", "ward"),
    ("Which prices move together?", "returns", "pearson", "ward"),
    ("Which are the same pattern, shifted as a whole?", "zscore", "sbd", "average"),
    ("Which behave alike, though their events are unrelated?", "none", "features", "ward"),
    ("Which have the same memory or cycles?", "zscore", "acf", "ward"),
    ("Which are unlike all the others?", "zscore", "dtw", "single"),
    ("Which rows of a table of measurements are alike?", "columns", "euclidean", "ward"),
    ("The same, with categories among the columns?", "none", "gower", "average"),
    ("Which are on and off at the same times?", "none", "jaccard", "average"),
)


def method_reference() -> str:
    """Markdown, with a table for each kind of method."""
    sections = [
        _advice(),
        _section("Scalings", "What is done to the values before they are compared.", SCALINGS),
        _section(
            "Metrics",
            "How far apart two series, x and y, are.",
            METRICS,
            lambda metric: f"{metric.notes} Usual scaling: {SCALINGS[metric.scaling].label}.",
        ),
        _section(
            "Linkages",
            f"How far apart two clusters, A and B, are: the height at which they join. {TIE_RULE}",
            LINKAGES,
            _limits,
        ),
        _section("Leaf orders", "Which way round the branches are drawn. The clusters stay.", LEAF_ORDERS),
        _section("Rules for k", "Ways to pick the number of clusters, k.", RULES),
        _section(
            "Indices",
            f"Each rates the cuts of a tree, and has one vote on k. {SYMBOLS}",
            INDICES,
            lambda index: f"Picks {index.picks}.",
        ),
        _section("Flat methods", "Groupings made without a tree, as a second opinion.", FLAT_METHODS),
    ]
    lead = "After each name is the key that the command line, Python and lessons use."
    return "\n\n".join(["# Methods", lead, *sections]) + "\n"


def _advice() -> str:
    rows = [
        (question, SCALINGS[scaling].label, METRICS[metric].label, LINKAGES[linkage].label)
        for question, scaling, metric, linkage in ADVICE
    ]
    return "## Which to choose\n\n" + table(("Your question", "Scaling", "Metric", "Linkage"), rows)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, ["---"] * len(headings), *rows))


def escaped(text: str) -> str:
    return re.sub(r"([\\`*_|<\[\]~])", r"\\\1", " ".join(text.split()))


def _section(
    title: str, lead: str, methods: Mapping[str, M], notes: Callable[[M], str] = lambda _: ""
) -> str:
    columns = {
        "Name": [f"**{escaped(each.label)}** `{each.key}`" for each in methods.values()],
        "What it does": [_use(each) for each in methods.values()],
        "Definition": [escaped(each.formula) for each in methods.values()],
        "Notes": [escaped(notes(each)) for each in methods.values()],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return f"## {title}\n\n{escaped(lead)}\n\n{table(list(filled), zip(*filled.values(), strict=True))}"


def _use(method: Method) -> str:
    return " ".join([escaped(method.summary), *map(_param, method.params)])


def _param(param: Param) -> str:
    limits = ""
    default = str(param.default)
    if isinstance(param, Number):
        limits = f"{param.low:,g} to {param.high:,g}; "
        default = param.zero_means if param.zero_means and not param.default else f"{param.default:g}"
    elif isinstance(param, Choice):
        limits = f"{', '.join(param.options)}; "
    return f"*{escaped(param.label)}* (`{param.key}`, {limits}default {default}): {escaped(param.summary)}"


def _limits(linkage: Linkage) -> str:
    limits = {
        "Needs Euclidean distances.": linkage.needs_euclidean,
        "Needs the series, not only their distances.": linkage.needs_series,
        "Cannot merge ties at once.": not linkage.merges_ties,
    }
    return " ".join(text for text, holds in limits.items() if holds)
