"""The stages at which series can be shown, whichever of them was compared."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.cache import memoised
from explorer.engine.core.registry import Method, registry
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare import Prepared
from explorer.engine.data.prepare.draft import Curves

STAGES = registry(
    Method(key="read", label="As read", summary="In the file's units."),
    Method(key="stepped", label="After the steps", summary="Smoothed or differenced, but not scaled."),
    Method(key="indexed", label="Indexed to 100", summary="Growth: each series as read, starting from 100."),
    Method(key="compared", label="As compared", summary="As the metric sees them."),
)


def stages_of(prepared: Prepared) -> list[str]:
    """The stages that these series have, and that differ. A distance matrix has none."""
    raw = prepared.raw
    stepped = prepared.stepped
    scaled = prepared.scaled
    if not (raw and stepped and scaled):
        return []
    offered = {
        "read": raw.series is not scaled.series,
        "stepped": stepped.series is not raw.series and stepped.series is not scaled.series,
        "indexed": raw.series.longest > 1 and bool((_first_values(raw.series) > 0).all()),
        "compared": True,
    }
    return [stage for stage in STAGES if offered[stage]]


def nearest_stage(prepared: Prepared, wanted: str) -> str:
    """The stage wanted, or the offered one that stands for it."""
    offered = stages_of(prepared)
    if wanted in offered:
        return wanted
    unchanged = prepared.stepped and prepared.raw and prepared.stepped.series is prepared.raw.series
    as_read = wanted == "indexed" or (wanted == "stepped" and unchanged)
    return "read" if as_read and "read" in offered else "compared"


def curves_at(prepared: Prepared, wanted: str) -> Curves | None:
    """One for each of `prepared.rows`, or None for a distance matrix."""
    stage = nearest_stage(prepared, wanted)
    if stage == "indexed":
        return _indexed(prepared)
    return {"read": prepared.raw, "stepped": prepared.stepped, "compared": prepared.scaled}[stage]


def _first_values(series: Series) -> Floats:
    return series.values[series.offsets[:-1]]


@memoised
def _indexed(prepared: Prepared) -> Curves:
    raw = prepared.raw
    assert raw is not None
    bases = np.repeat(_first_values(raw.series), raw.series.lengths, axis=0)
    return Curves(Series(100 * raw.series.values / bases, raw.series.offsets), raw.axis, raw.channels)
