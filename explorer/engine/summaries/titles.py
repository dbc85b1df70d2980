"""What a figure calls its axes, unless the user has said."""

import re

from explorer.engine.data.prepare import SCALINGS
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.shown import nearest_stage

_TIMES = (
    (r"\d\d?:\d\d(:\d\d)?", "Time of day"),
    (r"\w+ \d\d?:\d\d", "Day"),
    (r"\d{4}-\d\d-\d\d.*", "Date"),
    (r"\d{4}-\d\d", "Month"),
    (r"\d{4} Q\d", "Quarter"),
    (r"(1[6-9]|20)\d\d", "Year"),
)
_SCALED = {
    "columns": "z-score",
    "minmax": "Share of range",
    "returns": "Log return",
    "index": "Index (start = 100)",
}
_UNNAMED = "", "value"


def time_title(analysis: Analysis) -> str:
    curves = analysis.prepared.scaled
    if curves is None:
        return ""
    if analysis.data.kind == "features":
        return "Feature"
    if analysis.data.unordered:
        return "Sample"
    if curves.axis is None:
        return "Time step"
    ends = curves.axis.labels[0], curves.axis.labels[-1]
    for pattern, title in _TIMES:
        if all(re.fullmatch(pattern, label) for label in ends):
            return title
    return "" if curves.axis.times is None else "Time"


def value_title(analysis: Analysis, stage: str, channel: int, unit: str) -> str:
    """Such as "z-score" or "Load (MW)"."""
    curves = analysis.prepared.scaled
    if curves is None:
        return ""
    stage = nearest_stage(analysis.prepared, stage)
    name = "" if curves.channels[channel] in _UNNAMED else curves.channels[channel]
    scaling = SCALINGS[{"compared": analysis.spec.scaling, "indexed": "index"}.get(stage, "none")]
    if scaling.transform and scaling.key != "center":
        measure = _SCALED.get(scaling.key, scaling.label)
        return f"{name}, {measure[0].lower()}{measure[1:]}" if len(curves.channels) > 1 else measure
    title = name or "Value"
    if scaling.transform:
        title += ", centred"
    return f"{title} ({unit})" if unit else title
