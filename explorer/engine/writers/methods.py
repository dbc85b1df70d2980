"""A methods paragraph: exactly what was done to the data."""

import math
from collections.abc import Iterator

from explorer.engine.core.params import Values, Window
from explorer.engine.core.registry import Method
from explorer.engine.core.text import counted
from explorer.engine.core.version import VERSION
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.model.analysis import Analysis, Cut, Partition
from explorer.engine.model.criteria import ByNodes, Dynamic
from explorer.engine.readers import describe


def methods_paragraph(cut: Partition) -> str:
    return " ".join(methods_sentences(cut))


def methods_sentences(cut: Partition) -> list[str]:
    sentences = [*_on_data(cut.analysis), *_on_methods(cut.analysis), *_on_cut(cut)]
    sentences.append(f"The software was Dendrogram Explorer {VERSION}")
    return [sentence.rstrip(".") + "." for sentence in sentences if sentence]


def _on_data(analysis: Analysis) -> Iterator[str]:
    source = analysis.source
    title = f" ({source.title})" if source.title else ""
    yield f"The data{title}: {describe(source)}"
    for step, values in analysis.spec.steps:
        if analysis.prepared.scaled or source.kind in step.kinds:
            yield step.sentence(values)
    for note in analysis.notes:
        yield f"{note.text} ({note.values['rule']})" if note.kind == "filled" else note.text


def _on_methods(analysis: Analysis) -> Iterator[str]:
    spec = analysis.spec
    if scaled := analysis.prepared.scaled:
        scaling = SCALINGS[spec.scaling]
        yield (
            f"The scaling was {scaling.label}: {scaling.formula}"
            if scaling.transform
            else "The values were not scaled"
        )
        metric = analysis.metric
        yield f"The metric was {_stated(metric.label, metric, spec.metric_values, scaled.series.longest)}"
        if not scaled.series.even or scaled.series.channels > 1:
            yield metric.notes
    yield f"The linkage was {_stated(spec.linkage_label, analysis.linkage, spec.linkage_values, 0)}"
    if spec.merge_ties:
        yield "Tied clusters were merged at once"


def _on_cut(cut: Partition) -> Iterator[str]:
    yield f"The tree of {cut.analysis.tree.n:,} series was cut {_way(cut)}, giving {counted(cut.k, 'cluster')}"
    if aside := int((cut.leaf_labels == 0).sum()):
        yield f"Clusters needed {cut.criterion.min_size} members, which left {aside:,} series unassigned"
    mean = cut.scores.mean
    if math.isnan(mean):
        yield "The silhouette is not defined"
    else:
        yield f"The mean silhouette, on the tree's own distances, was {mean:.2f}"


def _stated(label: str, method: Method, values: Values, length: int) -> str:
    given = []
    for param in method.params:
        value = values[param.key]
        if isinstance(value, Window):
            share = f"{value} of the longer series, at most " if value.percent else ""
            given.append(f"a window of {share}{counted(value.radius(length), 'step')}")
        else:
            given.append(f"{param.label} = {(value == 0 and getattr(param, 'zero_means', '')) or value}")
    return label + (f" with {' and '.join(given)}" if given else "") + f": {method.formula}"


def _way(cut: Partition) -> str:
    if isinstance(cut.criterion, Dynamic):
        return f"by the hybrid dynamic method at depth {cut.criterion.depth}"
    if isinstance(cut, Cut) and cut.height is not None:
        return f"at height {cut.height:.4g}"
    if isinstance(cut.criterion, ByNodes):
        return "branch by branch, by hand"
    return "by the order of its merges, as no height gives this cut"
