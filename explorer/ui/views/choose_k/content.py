"""The chart for each rule and for each index."""

from functools import partial

import numpy as np

from explorer.engine.validity import INDICES, RULES
from explorer.engine.validity.silhouette import BANDS
from explorer.engine.validity.survey import Survey
from explorer.ui.views.choose_k.chart import Chart
from explorer.ui.widgets.frame import number


def rule_charts(survey: Survey) -> list[Chart]:
    def rule(key: str) -> partial[Chart]:
        entry, waiting = RULES[key], key not in survey.picks
        return partial(Chart, entry.label, about=entry.summary, pick=survey.picks.get(key), waiting=waiting)

    zeros, floors, ceilings = np.zeros(survey.k_max + 1), survey.floors, np.roll(survey.floors, 1)
    ceilings[0] = np.nan
    spans = {
        k: f"At heights from {number(floors[k])} to {number(ceilings[k])}" for k in range(2, len(floors))
    }
    bands = [(floor, words.split()[0]) for floor, words in BANDS] + [(-1.0, "none")]
    gap = index_chart(survey, "Gap")
    voters = {
        k: ", ".join(INDICES[key].label for key, reading in survey.readings.items() if reading.k == k)
        for k in range(len(zeros))
    }
    return [
        rule("largest_gap")("heights that give k clusters", values=ceilings, feet=floors, details=spans),
        rule("acceleration")("growth of the height gap", values=survey.accelerations, feet=zeros),
        rule("elbow")("sum of squares within", values=survey.squares),
        rule("silhouette")("mean silhouette", values=survey.silhouettes, bands=bands),
        rule("gap")("gap ± standard error", values=gap.values, errors=gap.errors, reason=gap.reason),
        rule("vote")(
            f"picks by the {len(INDICES)} indices",
            values=np.append(np.nan, survey.votes[1:]),
            feet=zeros,
            details={k: f"Picked by {names or 'no index'}" for k, names in voters.items()},
            whole=True,
        ),
    ]


def index_chart(survey: Survey, key: str) -> Chart:
    index, reading = INDICES[key], survey.readings.get(key)
    chart = partial(Chart, index.label, f"picks {index.picks}", index.summary)
    if reading is None:
        return chart(np.full(survey.k_max + 1, np.nan), waiting=True)
    return chart(
        reading.values,
        reading.k,
        reason=reading.reason,
        errors=survey.gap_errors if key == "Gap" else None,
        details={k: f"{index.label}: {number(value)}" for k, value in enumerate(reading.values)},
    )
