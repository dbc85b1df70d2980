"""All the evidence on where to cut one tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find
from explorer.engine.validity.assessment import Assessment
from explorer.engine.validity.formulas import total_is_extreme
from explorer.engine.validity.gap import GAP_SAMPLE
from explorer.engine.validity.index_results import evaluate
from explorer.engine.validity.indices import INDICES, Needs
from explorer.engine.validity.pairs import RANKED_PAIRS
from explorer.engine.validity.rules import RULES, accelerations, floors, sums_of_squares
from explorer.engine.validity.stability import recovery, subsample
from explorer.engine.validity.statistics import K_LIMIT, EvidenceStore, TreeStatistics

if TYPE_CHECKING:
    import pandas as pd

USUAL_RANGE = 15
CLEAR_PEAK = 0.05
"""A silhouette is a clear peak if it is this far above any in the usual range, and above that of the finest cuts."""


class Evidence(EvidenceStore):
    """Its methods may be called from several threads at once, and remember their results."""

    @cached_property
    def usual_k_max(self) -> int:
        """The range of the rules. Most favour clusters of one or two, so it widens only for a clear peak beyond."""
        n = self.tree.n
        usual = min(USUAL_RANGE, max(5, n // 2), n - 1)
        means = np.nan_to_num(TreeStatistics(self, usual, Progress(1)).silhouettes[: n * 2 // 3 + 1])
        peak = int(means.argmax())
        if means[peak] > CLEAR_PEAK + max(means[: usual - 1].max(initial=0), means[-1]):
            return min(max(usual, peak + 3), n - 1, K_LIMIT)
        return usual

    def curve(self, key: str, k_max: int, progress: Progress) -> Floats:
        """One index by k, up to `k_max` or n. It is NaN where it is not defined."""
        values = evaluate(find(INDICES, key, "index"), self._statistics(k_max, progress)).values
        return np.append(values, np.nan)[: k_max + 1]

    def pick(self, key: str, progress: Progress) -> int | None:
        """The number of clusters by one rule, or None if it has no answer."""
        return find(RULES, key, "rule").apply(TreeStatistics(self, self.usual_k_max, progress))

    def assess(self, k_max: int, progress: Progress) -> Iterator[Assessment]:
        """Ever fuller snapshots, the cheap results first."""
        statistics = self._statistics(k_max, progress)
        shown = slice(statistics.k_max + 1)
        assessment = Assessment(
            statistics.k_max,
            floors(self.tree)[shown],
            accelerations(self.tree)[shown],
            sums_of_squares(statistics),
            statistics.silhouettes[shown],
            {key: rule.apply(statistics) for key, rule in RULES.items() if rule.quick},
        )
        for needs in Needs:
            yield assessment
            fresh = {
                key: evaluate(index, statistics) for key, index in INDICES.items() if index.needs is needs
            }
            notes = (*assessment.notes, *self._notes(needs, statistics))
            assessment = replace(assessment, results={**assessment.results, **fresh}, notes=notes)
        simulated = np.isfinite(assessment.results["Gap"].values).any()
        yield replace(
            assessment,
            picks={key: rule.apply(statistics) for key, rule in RULES.items()},
            gap_errors=statistics.gap.errors[shown] if simulated else None,
        )

    def table(self, k_max: int, progress: Progress) -> "pd.DataFrame":
        """A row for each k from 2 and a column for each index. `attrs` says what they come to."""
        import pandas as pd

        *_, assessment = self.assess(k_max, progress)
        results = assessment.results
        columns = {key: result.values[2:] for key, result in results.items()}
        table = pd.DataFrame(columns, index=pd.RangeIndex(2, assessment.k_max + 1, name="k"))
        table.attrs = {
            "picks": {key: result.k for key, result in results.items()},
            "reasons": {key: result.reason for key, result in results.items() if result.reason},
            "rules": dict(assessment.picks),
            "notes": list(assessment.notes),
            "summary": assessment.summary,
        }
        return table

    def stability(self, labels: Ints, progress: Progress) -> Floats:
        """The mean Jaccard similarity of cluster 1, 2, … to its match in reclustered subsamples."""
        runs = self.remember("runs", lambda: subsample(self.distances, self.recluster, progress), progress)
        return recovery(self.tree, runs, labels, progress)

    def _statistics(self, k_max: int, progress: Progress) -> TreeStatistics:
        reached = min(k_max, self.tree.n - 1)
        if k_max < 2 or reached > K_LIMIT:
            raise InputError(
                f"The largest number of clusters to try must be from 2 to {K_LIMIT}, not {k_max}."
            )
        return TreeStatistics(self, reached, progress)

    def _notes(self, needs: Needs, statistics: TreeStatistics) -> Iterator[str]:
        if needs is Needs.RANKS and pair_count(self.tree.n) > RANKED_PAIRS:
            yield f"The C index, gamma, G(+) and tau use a sample of {RANKED_PAIRS:,} distances."
        if needs is Needs.COORDINATES:
            yield self.embedding(statistics.progress).note
        if needs is Needs.DETERMINANTS and total_is_extreme(statistics):
            yield "Marriott is divided by the total determinant, which is too large or small to hold."
        if needs is Needs.SIMULATION and self.tree.n > GAP_SAMPLE:
            yield f"The gap statistic uses a sample of {GAP_SAMPLE:,} series."
