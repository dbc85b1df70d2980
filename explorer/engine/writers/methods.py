"""A methods paragraph: exactly what was done to the data."""

from importlib.metadata import version

from explorer.engine.core.registry import Method, Values, Window, radius
from explorer.engine.core.text import counted
from explorer.engine.data.prepare.options import GAPS
from explorer.engine.data.prepare.steps import SCALINGS
from explorer.engine.model.partition import Cut, Partition
from explorer.engine.readers import describe
from explorer.engine.validity.silhouette import silhouette_band


def methods_paragraph(cut: Partition) -> str:
    analysis = cut.analysis
    data, settings, scaled = analysis.data, analysis.settings, analysis.prepared.scaled
    plan = settings.preparation
    sentences = [f"The data{f' ({data.title})' if data.title else ''}: {describe(data)}"]
    if plan.channels:
        sentences.append(
            f"Only these {'columns' if data.kind == 'features' else 'channels'} were used: {', '.join(plan.channels)}"
        )
    if plan.start or plan.end:
        sentences.append(
            f"Times were limited to those from {plan.start or 'the start'} to {plan.end or 'the end'}"
        )
    for note in analysis.notes:
        by_column = data.kind == "features" and plan.gaps != "zero"
        rule = "the column's mean" if by_column else GAPS[plan.gaps].lower()
        sentences.append(note.text + (f" ({rule})" if "filled" in note.text else ""))
    if scaled:
        steps = (
            (plan.detrend, "detrended by subtracting its least-squares line"),
            (plan.difference, f"differenced at lag {plan.difference}"),
            (plan.smooth > 1, f"smoothed by a centred moving average of {plan.smooth} steps"),
            (plan.shorten, f"shortened to at most {plan.shorten} piecewise means"),
        )
        if done := [text for on, text in steps if on]:
            sentences.append(f"Each series was {', then '.join(done)}")
        scaling, length = SCALINGS[plan.normalize], scaled.series.longest
        sentences.append(
            "The values were not scaled"
            if plan.normalize == "none"
            else f"The scaling was {scaling.label}: {scaling.formula}"
        )
        sentences.append(
            f"The metric was {_stated(settings.metric.label, settings.metric, settings.metric_values, length)}"
        )
        if not scaled.series.even or scaled.series.channels > 1:
            sentences.append(settings.metric.notes)
    sentences.append(
        f"The linkage was {_stated(settings.linkage_label, settings.linkage, settings.linkage_values, 0)}"
    )
    if settings.merge_ties:
        sentences.append("Tied clusters were merged at once")
    sentences.append(
        f"The tree of {analysis.tree.n:,} series was cut {_way(cut)}, giving {counted(cut.k, 'cluster')}"
    )
    if aside := int((cut.leaf_labels == 0).sum()):
        sentences.append(
            f"Clusters needed {cut.recipe['min_size']} members, which left {aside:,} series unassigned"
        )
    mean = cut.scores.mean
    sentences.append(
        "The silhouette is not defined"
        if mean != mean
        else f"The mean silhouette, on the tree's own distances, was {mean:.2f} ({silhouette_band(mean)})"
    )
    sentences.append(f"The software was Dendrogram Explorer {version('dendrogram-explorer')}")
    return " ".join(sentence.rstrip(".") + "." for sentence in sentences)


def _stated(label: str, method: Method, values: Values, length: int) -> str:
    given = []
    for param in method.params:
        value = values[param.key]
        if isinstance(param, Window):
            share = "" if isinstance(value, int) else f"{value} of the longer series, at most "
            given.append(f"a window of {share}{counted(radius(value, length), 'step')}")
        else:
            given.append(f"{param.label} = {(value == 0 and getattr(param, 'zero_means', '')) or value}")
    return label + (f" with {' and '.join(given)}" if given else "") + f": {method.formula}"


def _way(cut: Partition) -> str:
    if not isinstance(cut, Cut):
        return f"by the hybrid dynamic method at depth {cut.recipe['dynamic']}"
    if cut.height is not None:
        return f"at height {cut.height:.4g}"
    return (
        "branch by branch, by hand"
        if "nodes" in cut.recipe
        else "by the order of its merges, as no height gives this cut"
    )
