"""The chart for each rule and for each index."""

from functools import partial

import numpy as np

from explorer.drawing.k_chart import Chart
from explorer.engine.core.text import number
from explorer.engine.validity import INDICES, RULES
from explorer.engine.validity.assessment import Assessment
from explorer.engine.validity.silhouette import BANDS


def rule_charts(assessment: Assessment) -> list[Chart]:
    def rule(key: str) -> partial[Chart]:
        entry = RULES[key]
        waiting = key not in assessment.picks
        return partial(
            Chart, entry.label, about=entry.summary, pick=assessment.picks.get(key), waiting=waiting
        )

    zeros = np.zeros(assessment.k_max + 1)
    floors = assessment.floors
    ceilings = np.roll(assessment.floors, 1)
    ceilings[0] = np.nan
    spans = {
        k: f"At heights from {number(floors[k])} to {number(ceilings[k])}" for k in range(2, len(floors))
    }
    bands = [(floor, words.split()[0]) for floor, words in BANDS] + [(-1.0, "none")]
    gap = index_chart(assessment, "Gap")
    voters = {
        k: ", ".join(INDICES[key].label for key, result in assessment.results.items() if result.k == k)
        for k in range(len(zeros))
    }
    voted = "the" if len(assessment.results) == len(INDICES) else f"{len(assessment.results)} of"
    return [
        rule("largest_gap")("heights that give k clusters", values=ceilings, feet=floors, details=spans),
        rule("acceleration")("growth of the height gap", values=assessment.accelerations, feet=zeros),
        rule("elbow")("sum of squares within", values=assessment.squares),
        rule("silhouette")("mean silhouette", values=assessment.silhouettes, bands=bands),
        rule("gap")("gap ± standard error", values=gap.values, errors=gap.errors, reason=gap.reason),
        rule("vote")(
            f"picks by {voted} {len(INDICES)} indices",
            values=np.append(np.nan, assessment.votes[1:]),
            feet=zeros,
            details={k: f"Picked by {names or 'no index'}" for k, names in voters.items()},
            whole=True,
        ),
    ]


def index_chart(assessment: Assessment, key: str) -> Chart:
    index = INDICES[key]
    result = assessment.results.get(key)
    chart = partial(Chart, index.label, f"picks {index.picks}", index.summary)
    if result is None:
        return chart(np.full(assessment.k_max + 1, np.nan), waiting=True)
    return chart(
        result.values,
        result.k,
        reason=result.reason,
        errors=assessment.gap_errors if key == "Gap" else None,
        details={k: f"{index.label}: {number(value)}" for k, value in enumerate(result.values)},
    )
