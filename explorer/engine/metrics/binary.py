"""Metrics for on/off data, all from two counts: positions that differ, and positions on in both."""

from collections.abc import Callable

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.metric import STRETCHED, Measure, Metric, Request
from explorer.engine.metrics.profiles import flat
from explorer.engine.metrics.reductions import reduce_pairs, squares


def _entry(
    key: str, label: str, summary: str, formula: str, share: Callable[[Floats, Floats, int], Floats]
) -> Metric:
    """The distance is m / `share(m, a, n)`, in the letters of the formula."""

    def prepare(request: Request) -> Measure:
        on = (flat(request.series) != 0).astype(float)
        differing = reduce_pairs(on, squares)
        counts = on.sum(axis=1)

        def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
            m = differing(rows, columns, progress)
            both = (counts[rows, None] + counts[columns] - m) / 2
            return m / np.maximum(
                share(m, both, on.shape[1]), 0.5
            )  # Any share below a half is 0, as is its m.

        return measure

    return Metric(
        key=key,
        label=label,
        family="Binary",
        summary=summary,
        formula=f"{formula}, where m of the n positions differ and a are on in both",
        notes=f"Any value but 0 is on. {STRETCHED} Channels are laid end to end. Series with nothing on are "
        "at 0 from each other.",
        prepare=prepare,
        scaling="none",
    )


BINARY = (
    _entry(
        "jaccard",
        "Jaccard",
        "For on/off data where being off together says nothing.",
        "m / (a + m)",
        lambda m, a, n: a + m,
    ),
    _entry(
        "matching",
        "Simple matching",
        "For on/off data where both states say as much.",
        "m / n",
        lambda m, a, n: np.array(n),
    ),
    _entry(
        "sokal_sneath",
        "Sokal-Sneath",
        "Like Jaccard, with differences counted twice.",
        "2m / (a + 2m)",
        lambda m, a, n: a / 2 + m,
    ),
    _entry(
        "rogers_tanimoto",
        "Rogers-Tanimoto",
        "Like simple matching, with differences counted twice.",
        "2m / (n + m)",
        lambda m, a, n: (n + m) / 2,
    ),
    _entry(
        "dice",
        "Dice",
        "Like Jaccard, with what is on in both counted twice.",
        "m / (2a + m)",
        lambda m, a, n: 2 * a + m,
    ),
    _entry(
        "hamann",
        "Hamann",
        "Sets agreements against differences: simple matching on a scale from 0 to 2.",
        "2m / n",
        lambda m, a, n: np.array(n / 2),
    ),
)
