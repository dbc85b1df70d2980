"""Quicker ways to a tree of long series, with the time that each would take."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.params import Keywords, Window
from explorer.engine.core.text import duration
from explorer.engine.insight.offers import Offer
from explorer.engine.metrics import METRICS, estimate_seconds
from explorer.engine.model.stages import Stages

SLOW_SECONDS = 20
FIRST_SECONDS = 2
"""A first result is shortened until it takes no longer."""
LENGTHS = (20_000, 10_000, 5000, 2000, 1000, 500, 200)
LONG = 1000
"""Shorter series are slow only by their number, for which there are samples."""
NARROW = Window(1, percent=True)


@dataclass(frozen=True)
class Shortcuts:
    seconds: float
    """That the exact distances would take."""
    first_length: int
    """Shortened to this, they take a few seconds."""
    others: list[Offer]
    """Ways between the two."""


def shortcuts(stages: Stages, threads: int) -> Shortcuts | None:
    """Nothing, unless the series are long, are not shortened already, and would be slow to compare."""
    spec = stages.spec
    scaled = stages.prepared.scaled
    if scaled is None or scaled.series.longest <= LONG or "shorten" in spec.preparation or spec.scheduler:
        return None
    series = scaled.series
    count = min(spec.sample or len(series), len(series))

    def seconds(
        metric: str = spec.metric, values: Keywords = spec.metric_values, length: int = series.longest
    ) -> float:
        parts = series.spans(series.offsets[:count], np.minimum(series.lengths[:count], length))
        return estimate_seconds(parts, METRICS[metric], METRICS[metric].values(values), threads)

    exact = seconds()
    if exact < SLOW_SECONDS:
        return None
    times = {length: seconds(length=length) for length in LENGTHS if length < series.longest}
    first = max((length for length, time in times.items() if time <= FIRST_SECONDS), default=LENGTHS[-1])
    middle = max((length for length, time in times.items() if time <= exact / 20), default=first)
    ways: list[tuple[str, Keywords, float]] = [
        (f"{middle:,} points", {"shorten": middle}, times[middle] if middle > first else exact),
        (
            f"Window {NARROW}",
            {"window": str(NARROW)},
            seconds(values={**spec.metric_values, "window": NARROW}),
        ),
        ("Euclidean", {"metric": "euclidean"}, seconds("euclidean")),
    ]
    others = [
        Offer(f"{name} ({duration(time)})", f"About {duration(time)}", keywords)
        for name, keywords, time in ways
        if time < exact / 2
    ]
    return Shortcuts(exact, first, others)
