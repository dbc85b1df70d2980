"""The steps that choose series and channels by name."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import Remedy
from explorer.engine.core.params import Names, Values
from explorer.engine.core.text import listed
from explorer.engine.data.dataset import Kind, Series
from explorer.engine.data.prepare.draft import Draft, PreparationStep

ALL_KINDS: tuple[Kind, ...] = ("series", "features", "distances")


def _chosen(names: Sequence[str], wanted: Sequence[str], kind: str) -> Bools:
    chosen = set(wanted)
    if unknown := sorted(chosen.difference(names)):
        raise InputError(f'There is no {kind} named "{unknown[0]}". The names are: {listed(names)}.')
    return np.array([name in chosen for name in names])


def _select(draft: Draft, values: Values) -> None:
    names = draft.data.names
    if values["only"]:
        outside = ~_chosen(names, values["only"], "series")[draft.rows]
        draft.leave_out(outside, "outside the selection", Remedy("Show all", Keyword("only", ())))
    if values["exclude"]:
        excluded = _chosen(names, values["exclude"], "series")[draft.rows]
        draft.leave_out(excluded, "left out by choice", Remedy("Bring back", Keyword("exclude", ())))


def _keep_channels(draft: Draft, values: Values) -> None:
    series = draft.series
    if draft.data.kind == "series":
        used = np.flatnonzero(_chosen(draft.channels, values["channels"], "channel"))
        draft.series = Series(np.ascontiguousarray(series.values[:, used]), series.offsets)
        draft.channels = [draft.channels[channel] for channel in used.tolist()]
    elif draft.axis is not None:
        used = np.flatnonzero(_chosen(draft.axis.labels, values["channels"], "column"))
        draft.series = Series.of(series.block[:, used])
        draft.axis = draft.axis.take(used)


SELECT = PreparationStep(
    key="select",
    label="Choose by name",
    summary="Keep or leave out series, by name.",
    params=(
        Names("exclude", "Leave out", "Leave out the series with these names."),
        Names("only", "Only", "Cluster only the series with these names."),
    ),
    apply=_select,
    kinds=ALL_KINDS,
)
CHANNELS = PreparationStep(
    key="channels",
    label="Channels",
    summary="Compare only some of what was measured.",
    params=(Names("channels", "Channels", "Use only these channels, or these columns of a feature table."),),
    apply=_keep_channels,
    phrase=lambda values: f"only {listed(values['channels'], 3)}",
    sentence=lambda values: f"Only these measures were used: {', '.join(values['channels'])}",
    kinds=("series", "features"),
)
