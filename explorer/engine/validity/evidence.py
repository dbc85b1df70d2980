"""All the evidence on where to cut one tree."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.errors import InputError
from explorer.engine.progress import Progress
from explorer.engine.registry import find
from explorer.engine.validity.facts import K_LIMIT, Facts, Sources
from explorer.engine.validity.formulas import total_is_extreme
from explorer.engine.validity.gap import GAP_SAMPLE
from explorer.engine.validity.indices import INDICES, Needs
from explorer.engine.validity.pairs import RANKED_PAIRS
from explorer.engine.validity.readings import read
from explorer.engine.validity.rules import RULES, accelerations, floors, sums_of_squares
from explorer.engine.validity.stability import recovery, subsample
from explorer.engine.validity.survey import Survey

if TYPE_CHECKING:
    import pandas as pd


class Evidence(Sources):
    """Its methods may be called from several threads at once, and remember their results."""

    @property
    def usual_k_max(self) -> int:
        """The range of the elbow, the gap and the vote. Most indices favour clusters of one or two."""
        return min(15, max(5, self.tree.n // 2), self.tree.n - 1)

    def curve(self, key: str, k_max: int, progress: Progress) -> Floats:
        """One index by k, up to `k_max` or n. It is NaN where it is not defined."""
        values = read(find(INDICES, key, "index"), self._facts(k_max, progress)).values
        return np.append(values, np.nan)[: k_max + 1]

    def pick(self, key: str, progress: Progress) -> int | None:
        """The number of clusters by one rule, or None if it has no answer."""
        return find(RULES, key, "rule").apply(Facts(self, self.usual_k_max, progress))

    def survey(self, k_max: int, progress: Progress) -> Iterator[Survey]:
        """Ever fuller snapshots, the cheap results first."""
        facts = self._facts(k_max, progress)
        shown = slice(facts.k_max + 1)
        survey = Survey(
            facts.k_max,
            self.tree.n,
            floors(self.tree)[shown],
            accelerations(self.tree)[shown],
            sums_of_squares(facts),
            facts.silhouettes[shown],
            float(np.nan_to_num(facts.silhouettes).max()),
            {key: rule.apply(facts) for key, rule in RULES.items() if rule.quick},
        )
        for needs in Needs:
            yield survey
            fresh = {key: read(index, facts) for key, index in INDICES.items() if index.needs is needs}
            notes = (*survey.notes, *self._notes(needs, facts))
            survey = replace(survey, readings={**survey.readings, **fresh}, notes=notes)
        simulated = np.isfinite(survey.readings["Gap"].values).any()
        yield replace(
            survey,
            picks={key: rule.apply(facts) for key, rule in RULES.items()},
            gap_errors=facts.gap.errors[shown] if simulated else None,
        )

    def table(self, k_max: int, progress: Progress) -> "pd.DataFrame":
        """A row for each k from 2 and a column for each index. `attrs` says what they come to."""
        import pandas as pd

        *_, survey = self.survey(k_max, progress)
        readings = survey.readings
        columns = {key: reading.values[2:] for key, reading in readings.items()}
        table = pd.DataFrame(columns, index=pd.RangeIndex(2, survey.k_max + 1, name="k"))
        table.attrs = {
            "picks": {key: reading.k for key, reading in readings.items()},
            "reasons": {key: reading.reason for key, reading in readings.items() if reading.reason},
            "rules": dict(survey.picks),
            "notes": list(survey.notes),
            "summary": survey.summary,
        }
        return table

    def stability(self, labels: Ints, progress: Progress) -> Floats:
        """The mean Jaccard similarity of cluster 1, 2, … to its match in reclustered subsamples."""
        runs = self.remember("runs", lambda: subsample(self.distances, self.recluster, progress), progress)
        return recovery(self.tree, runs, labels, progress)

    def _facts(self, k_max: int, progress: Progress) -> Facts:
        reached = min(k_max, self.tree.n - 1)
        if k_max < 2 or reached > K_LIMIT:
            raise InputError(
                f"The largest number of clusters to try must be from 2 to {K_LIMIT}, not {k_max}."
            )
        return Facts(self, reached, progress)

    def _notes(self, needs: Needs, facts: Facts) -> Iterator[str]:
        if needs is Needs.RANKS and len(self.distances) > RANKED_PAIRS:
            yield f"The C index, gamma, G(+) and tau use a sample of {RANKED_PAIRS:,} distances."
        if needs is Needs.COORDINATES:
            yield self.embedding(facts.progress).note
        if needs is Needs.DETERMINANTS and total_is_extreme(facts):
            yield "Marriott is divided by the total determinant, which is too large or small to hold."
        if needs is Needs.SIMULATION and self.tree.n > GAP_SAMPLE:
            yield f"The gap statistic uses a sample of {GAP_SAMPLE:,} series."
