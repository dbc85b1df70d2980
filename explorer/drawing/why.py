"""Why a series is in its cluster: how near it is to its own, and to the nearest other."""

import numpy as np

from explorer.drawing.base import Drawing, Hint, side_by_side
from explorer.drawing.curves import CurvesDrawing
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number, rating
from explorer.engine.data.dataset import Series
from explorer.engine.insight.members import nearest_others
from explorer.engine.insight.typical import typical_curve
from explorer.engine.model.analysis import Partition
from explorer.engine.model.shown import curves_at
from explorer.engine.model.view import TYPICALS, Display
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.phrases import cluster_title
from explorer.engine.summaries.preview import CurveSet


def explain(display: Display, cut: Partition, row: int, progress: Progress) -> tuple[str, Drawing]:
    """A sentence, and the series over the typical curves of the two clusters."""
    analysis = cut.analysis
    name = analysis.data.names[row]
    leaf = analysis.leaves[row]
    own = int(cut.labels[row])
    other = int(nearest_others(cut)[row])
    if not own:
        why = next(
            (note.text for note in analysis.notes if note.kind == "left out" and name in note.names), ""
        )
        return f"{name} is in no cluster.", Hint(
            f"It is among: {why}." if leaf < 0 else "The cut sets it aside as an outlier."
        )
    sides = [(own, "Its own:", cut.scores.own[leaf]), (other, "Nearest other:", cut.scores.other[leaf])][
        : 1 + (other > 0)
    ]
    silhouette = cut.silhouettes[row]
    if leaf < 0:
        sentence = f"{name} is outside the sample, and follows a near series in it."
    elif np.isnan(silhouette) or cut.sizes[own] == 1:
        sentence = f"{name} is in {cluster_title(cut, own)}{', alone' if cut.sizes[own] == 1 else ''}."
    else:
        fit = (
            "is nearer to another cluster"
            if silhouette < 0
            else "lies near a border"
            if silhouette < 0.25
            else "fits its cluster"
        )
        sentence = f"{name} {fit}: silhouette {rating(silhouette)}"
    captions = [
        f"Mean distance: {number(mean)}" if leaf >= 0 and cut.sizes[label] > (label == own) else ""
        for label, _, mean in sides
    ]
    titles = [f"{lead} {cluster_title(cut, label)}" for label, lead, _ in sides]
    curves = curves_at(analysis.prepared, display.stage_of(analysis.spec))
    if curves is None:
        return sentence, Hint(
            "\n\n".join(f"{title}\n{caption}" for title, caption in zip(titles, captions, strict=True))
        )
    series = curves.series[int(analysis.prepared.places(np.array([row]))[0])]
    kind = display.typical
    pairs = [Series.of([typical_curve(cut, label, curves, kind, progress), series]) for label, _, _ in sides]
    curve_sets = [CurveSet.of(curves, pair, display.channel_of(analysis.prepared)) for pair in pairs]
    y_range = (
        min(curve_set.y_range[0] for curve_set in curve_sets),
        max(curve_set.y_range[1] for curve_set in curve_sets),
    )
    tip = f"Thin line: {name}\nThick line: the cluster's {TYPICALS[kind].label}"
    charts = [
        CurvesDrawing(title, curve_set, (colours_of(cut)[side[0]], None), caption, y_range, tip)
        for side, title, curve_set, caption in zip(sides, titles, curve_sets, captions, strict=True)
    ]
    return sentence, side_by_side(*((chart, 1) for chart in charts))
