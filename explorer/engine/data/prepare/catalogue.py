"""Every step of preparation, in the order in which they run. The scaling follows them."""

from explorer.engine.core.registry import registry
from explorer.engine.data.prepare import gaps, selection, span, transforms

PREPARATION = registry(
    selection.SELECT,
    selection.CHANNELS,
    span.PERIOD,
    span.SPAN,
    gaps.GAPS,
    transforms.DETREND,
    transforms.DIFFERENCE,
    transforms.SMOOTH,
    transforms.SHORTEN,
)
