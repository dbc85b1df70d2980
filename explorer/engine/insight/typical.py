"""What stands for a cluster: its typical curve, and the features that set it apart."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.params import WINDOW, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.draft import Curves
from explorer.engine.metrics.alignment import barycentre, warp_onto
from explorer.engine.metrics.features import FEATURE_NAMES
from explorer.engine.model.analysis import Analysis, Partition


def window_of(analysis: Analysis) -> Window:
    """The analysis' warping window, or the usual one if its metric has none."""
    window: Window = analysis.spec.metric_values.get(WINDOW.key, WINDOW.default)
    return window


def typical_curve(cut: Partition, label: int, curves: Curves, kind: str, progress: Progress) -> Floats:
    """An array (length, channels), by one of `TYPICALS`."""
    analysis = cut.analysis
    medoid = curves.series[int(analysis.prepared.places(np.array([cut.medoid(label)]))[0])]
    if kind == "medoid":
        return medoid
    members = curves.series.take(analysis.prepared.places(cut.members(label)))
    if kind == "dba":
        return barycentre(members, medoid, window_of(analysis), progress.quiet())
    at = members.positions
    return np.column_stack([np.bincount(at, column) / np.bincount(at) for column in members.values.T])


def warped(analysis: Analysis, series: Series, target: Floats, progress: Progress) -> Series:
    return warp_onto(series, target, window_of(analysis), progress.quiet())


def distinctive_features(features: Floats | None, members: Ints, channel: int) -> str:
    """The standardised features on which the members lie furthest from the average: "high trend, low spread"."""
    if features is None:
        return ""
    means = features[members].mean(axis=0).reshape(-1, len(FEATURE_NAMES))[channel]
    return ", ".join(
        f"{'high' if means[at] > 0 else 'low'} {FEATURE_NAMES[at].lower()}"
        for at in np.argsort(-np.abs(means))[:3]
        if abs(means[at]) > 0.5
    )
