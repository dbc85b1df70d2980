"""Every metric, in the order of the menu."""

from explorer.engine.core.registry import find, registry
from explorer.engine.metrics import (
    binary,
    blend,
    correlation,
    elastic,
    envelopes,
    features,
    hmm,
    models,
    pointwise,
    shape,
)
from explorer.engine.metrics.metric import Metric

PRECOMPUTED = Metric(
    key="precomputed",
    label="Given distances",
    family="Given",
    summary="Uses the distances in the file as they are.",
    notes="The table must be symmetric.",
    scaling="none",
    kinds=("distances",),
)

METRICS = registry(
    blend.BLEND,
    elastic.DTW,
    pointwise.EUCLIDEAN,
    pointwise.MANHATTAN,
    correlation.PEARSON,
    *pointwise.OTHERS,
    *correlation.RANKED,
    *elastic.OTHERS,
    *shape.SHAPE,
    envelopes.LB_KEOGH,
    envelopes.LB_HUST,
    envelopes.SAX,
    *models.MODELS,
    hmm.HMM,
    features.FEATURES,
    *binary.BINARY,
    pointwise.GOWER,
    PRECOMPUTED,
)


def find_metric(key: str) -> Metric:
    return find(METRICS, "jaccard" if key == "binary" else key, "metric")
