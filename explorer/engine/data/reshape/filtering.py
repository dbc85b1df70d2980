"""The steps that keep some of the series."""

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Choice, Number, Text, Values
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.conditions import meeting
from explorer.engine.data.reshape.step import Reshaped, ReshapingStep
from explorer.engine.data.statistics import STATISTICS, series_statistics


def _kept(data: Dataset, kept: Bools, why: str) -> Reshaped:
    dropped = [data.names[row] for row in np.flatnonzero(~kept).tolist()]
    outcome = f"{kept.sum():,} {why}"
    if not dropped:
        return Reshaped(data, outcome)
    note = Note("left out", f"{len(dropped):,} series left out, to keep the {outcome}", names=dropped)
    return Reshaped(data.take(np.flatnonzero(kept)), outcome, (note,))


def _keep(data: Dataset, values: Values) -> Reshaped:
    kept = meeting(data, values["keep"])
    if kept.sum() < 2:
        met = "No series meets" if not kept.any() else "Only one series meets"
        raise InputError(f'{met} the condition "{values["keep"]}", and clustering needs at least 2.')
    return _kept(data, kept, f"with {values['keep']}")


def _top(data: Dataset, values: Values) -> Reshaped:
    """Names break ties, so that the order of the rows does not."""
    sizes = series_statistics(data)[values["top_by"]]
    kept = np.zeros(len(data), bool)
    kept[np.lexsort((np.array(data.names), -sizes))[: values["top"]]] = True
    return _kept(data, kept, _highest(values))


def _highest(values: Values) -> str:
    return "most varied" if values["top_by"] == "sd" else f"highest by {STATISTICS[values['top_by']].lower()}"


KEEP = ReshapingStep(
    key="keep",
    label="Keep by a condition",
    summary="Keep the series whose total, mean, spread or label passes a test.",
    params=(
        Text(
            "keep",
            "Condition",
            'Keep the series that meet a condition, such as "max > 20000 and region = Europe". '
            f"It can test a label, or one of: {', '.join(STATISTICS)}.",
        ),
    ),
    apply=_keep,
    phrase="with {keep}".format_map,
    sentence='Only series with "{keep}" were kept'.format_map,
    kinds=("series", "features", "distances"),
)
TOP = ReshapingStep(
    key="top",
    label="Keep the top",
    summary="Keep the most varied series, or the largest.",
    params=(
        Number(
            "top", "How many", "Keep only this many series.", high=10_000_000, whole=True, zero_means="all"
        ),
        Choice(
            "top_by",
            "Ranked by",
            "What the series that are kept have most of.",
            default="sd",
            options=STATISTICS,
        ),
    ),
    runs=lambda given: "top" in given,
    apply=_top,
    phrase=lambda values: f"{values['top']:,} {_highest(values)}",
    sentence=lambda values: f"Only the {values['top']:,} {_highest(values)} were kept",
    kinds=("series", "features"),
)
