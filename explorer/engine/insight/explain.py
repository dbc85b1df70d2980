"""What sets each cluster apart: who is in it, its labels, and when its curve departs from the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import joined, listed, number
from explorer.engine.data.dataset import Series, class_codes
from explorer.engine.data.prepare import Curves
from explorer.engine.model.analysis import Partition
from explorer.engine.model.enrichment import Excess

LEVEL = 0.05
"""An excess with a larger corrected p-value is not told of."""
NAMED = 3
TOLD_LABELS = 3
TOLD_VALUES = 6
LEAST_DEPARTURE = 0.5
"""In standard deviations of all series at that time."""
MOST_EXPLAINED = 60
"""Of more clusters, only the largest are explained."""


@dataclass(frozen=True, eq=False)
class Departure:
    """The stretch of time, or the column, where a cluster's mean lies farthest from the rest's, as compared."""

    channel: int
    first: int
    last: int
    above: bool
    when: str
    """Such as "from 06:00 to 09:00"."""
    inside: Floats
    outside: Floats
    """The two means at each position."""

    def span(self, times: Floats) -> Floats:
        return times[[self.first, self.last]]


@dataclass(frozen=True, eq=False)
class Finding:
    label: int
    size: int
    typical: Sequence[str]
    """The names of the members nearest to its middle."""
    excesses: Sequence[Excess]
    """Those that chance does not explain, the surest first."""
    unlabelled: dict[str, int]
    """By heading, the members that lack a label which is told of."""
    departure: Departure | None

    @property
    def who(self) -> str:
        return f"{self.size:,} series{', such as' if self.size > len(self.typical) else ':'} {listed(self.typical)}."

    @property
    def sentence(self) -> str:
        """On its curve and its labels."""
        parts = [self._on_label(heading) for heading in _told_headings(self.excesses)]
        if self.departure:
            side = "above" if self.departure.above else "below"
            parts.insert(0, f"It lies farthest {side} the rest {self.departure.when}.")
        return " ".join(parts) or "Nothing sets it clearly apart."

    def __str__(self) -> str:
        return f"{self.who} {self.sentence}"

    def _on_label(self, heading: str) -> str:
        found = [excess for excess in self.excesses if excess.label == heading]
        lacking = f" ({self.unlabelled[heading]:,} unlabelled)" if self.unlabelled[heading] else ""
        if medians := found[0].medians:
            return f"Its median {heading} is {number(medians[0])}, against {number(medians[1])} elsewhere{lacking}."
        found = found[:TOLD_VALUES]
        values = joined(class_codes([excess.value for excess in found])[0], "or")
        share = sum(excess.share for excess in found)
        elsewhere = sum(excess.share_elsewhere for excess in found)
        return f"The {heading or 'label'} is {values} for {share:.0%}, against {elsewhere:.0%} elsewhere{lacking}."


def _told_headings(excesses: Sequence[Excess]) -> list[str]:
    return list(dict.fromkeys(excess.label for excess in excesses))[:TOLD_LABELS]


def findings(cut: Partition, progress: Progress) -> list[Finding]:
    """In the order of the labels."""
    cut.score(progress)
    labels = np.sort(np.argsort(-cut.sizes[1:], kind="stable")[:MOST_EXPLAINED] + 1).tolist()
    sums = _Sums.of(cut) if cut.analysis.prepared.scaled and cut.k > 1 else None
    found = []
    for label in labels:
        progress.check()
        found.append(_finding(cut, label, sums.departure(label) if sums else None))
    return found


def _finding(cut: Partition, label: int, departure: Departure | None) -> Finding:
    analysis = cut.analysis
    leaves = np.flatnonzero(cut.leaf_labels == label)
    central = leaves[np.argsort(cut.scores.own[leaves], kind="stable")[:NAMED]]
    sure = [excess for excess in cut.excesses if excess.cluster == label and excess.p_value < LEVEL]
    told = _told_headings(sure)
    members = cut.members(label).tolist()
    return Finding(
        label=label,
        size=len(members),
        typical=[analysis.leaf_names[leaf] for leaf in central.tolist()],
        excesses=[excess for excess in sure if excess.label in told],
        unlabelled={
            heading: sum(not analysis.data.annotations[heading][row] for row in members) for heading in told
        },
        departure=departure,
    )


@dataclass(frozen=True, eq=False)
class _Sums:
    """Of the compared values, at the positions that most series reach."""

    curves: Curves
    features: bool
    labels: Ints
    block: Floats
    """(series, positions, channels), with NaN past a series' end."""
    total: Floats
    counts: Floats
    spreads: Floats

    @classmethod
    def of(cls, cut: Partition) -> "_Sums":
        prepared = cut.analysis.prepared
        assert prepared.scaled is not None
        labels = cut.labels[prepared.rows]
        block = _padded(prepared.scaled.series)[labels > 0]
        spreads = np.nanstd(block, axis=0)
        counts = (~np.isnan(block)).sum(axis=0)
        features = cut.analysis.data.kind == "features"
        return cls(
            prepared.scaled, features, labels[labels > 0], block, np.nansum(block, axis=0), counts, spreads
        )

    def departure(self, label: int) -> Departure | None:
        members = self.block[self.labels == label]
        total = np.nansum(members, axis=0)
        counts = (~np.isnan(members)).sum(axis=0)
        with np.errstate(all="ignore"):
            inside = total / counts
            outside = (self.total - total) / (self.counts - counts)
            gaps = np.nan_to_num(
                (inside - outside) / (self.spreads if self.features else 1), posinf=0, neginf=0
            )
        at, channel = map(int, np.unravel_index(np.abs(gaps).argmax(), gaps.shape))
        if not abs(inside - outside)[at, channel] > LEAST_DEPARTURE * self.spreads[at, channel]:
            return None
        first, last = (
            (at, at) if self.features else _run_around(gaps[:, channel] / gaps[at, channel] > 0.7, at)
        )
        when = self._when(first, last, channel)
        return Departure(
            channel, first, last, gaps[at, channel] > 0, when, inside[:, channel], outside[:, channel]
        )

    def _when(self, first: int, last: int, channel: int) -> str:
        axis = self.curves.axis
        start, end = (axis.labels[at] if axis else f"step {at + 1}" for at in (first, last))
        when = (
            f"in {start}" if self.features else f"at {start}" if first == last else f"from {start} to {end}"
        )
        return f"in {self.curves.channels[channel]}, {when}" if len(self.curves.channels) > 1 else when


def _padded(series: Series) -> Floats:
    if series.even:
        return series.block
    length = int(np.median(series.lengths))
    block = np.full((len(series), length, series.channels), np.nan)
    block[np.arange(length) < series.lengths[:, None]] = series.values[series.positions < length]
    return block


def _run_around(marked: Bools, at: int) -> tuple[int, int]:
    """The first and last place of the unbroken run of marks that holds `at`."""
    breaks = np.flatnonzero(~marked)
    return int(breaks[breaks < at].max(initial=-1)) + 1, int(breaks[breaks > at].min(initial=len(marked))) - 1
