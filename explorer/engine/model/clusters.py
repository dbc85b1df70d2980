"""All that follows from which cluster each series is in."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.notes import log_notes
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import first_least
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.criteria import NUMBERS
from explorer.engine.model.enrichment import Excess, excesses
from explorer.engine.model.examined import ExaminedTree
from explorer.engine.model.names import Grouping, cluster_keys
from explorer.engine.model.placing import Placement, place
from explorer.engine.readers import as_dataset
from explorer.engine.validity.silhouette import Scores, score

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Clusters:
    """The part of a `Partition` that depends neither on how the tree was cut nor on what the user has added."""

    analysis: ExaminedTree
    leaf_labels: Ints
    _: KW_ONLY
    _scores: list[Scores] = field(default_factory=list)
    """Once they are known. Copies with the same clusters share them."""

    def members(self, label: int) -> Ints:
        """The rows of the series in the cluster `label`, or of the unassigned for 0.

        >>> explorer.cluster([[0], [1], [10], [12]]).cut(k=2).members(1)
        array([0, 1])
        """
        return np.flatnonzero(self.labels == label)

    def medoid(self, label: int) -> int:
        """The row of the series with the least summed distance to the rest of the cluster `label`.

        >>> explorer.cluster([[0], [1], [3]]).cut(k=1).medoid(1)
        1
        """
        return int(
            self.analysis.leaf_rows[first_least(np.where(self.leaf_labels == label, self.scores.own, np.inf))]
        )

    def explain(self) -> "pd.DataFrame":
        """Find the labels that are more common in a cluster than in the others.

        Returns
        -------
        pandas.DataFrame
            With `cluster`, `label`, `value`, `share`, `share_elsewhere` and `p_value`. The test is Fisher's, with
            Bonferroni's correction. A numeric label is divided at its median.

        Examples
        --------
        >>> data = explorer.cluster([[0], [1], [10], [12]]).data
        >>> list(explorer.cluster(data).cut(k=2).explain())
        ['cluster', 'label', 'value', 'share', 'share_elsewhere', 'p_value']
        """
        headings = "cluster", "label", "value", "share", "share_elsewhere", "p_value"
        return as_frame({heading: [getattr(each, heading) for each in self.excesses] for heading in headings})

    def assign(self, data: Any) -> "pd.DataFrame":
        """Place new series in these clusters, with the same steps, scaling and metric.

        Parameters
        ----------
        data : Dataset, array, DataFrame or list of arrays

        Returns
        -------
        pandas.DataFrame
            Each series' `name`, its `distance` to the nearest old one, and that one's `cluster`: 0 if it is
            much farther than the members of that cluster are from one another.

        Examples
        --------
        >>> cut = explorer.cluster([[0], [1], [10], [12]]).cut(k=2)
        >>> cut.assign([[11], [99]]).cluster.tolist()
        [2, 0]
        """
        placement = self.placement(as_dataset(data), Progress())
        log_notes(placement.notes)
        return as_frame(placement.columns)

    @cached_property
    def k(self) -> int:
        """The number of clusters."""
        return int(self.leaf_labels.max())

    @cached_property
    def labels(self) -> Ints:
        """In input order."""
        return np.append(self.leaf_labels, 0)[self.analysis.assigned_leaves]

    @cached_property
    def silhouettes(self) -> Floats:
        """In input order."""
        return np.append(self.scores.silhouettes, np.nan)[self.analysis.leaves]

    @cached_property
    def sizes(self) -> Ints:
        """By label: entry 0 counts the unassigned."""
        return np.bincount(self.labels, minlength=self.k + 1)

    @cached_property
    def mean_silhouettes(self) -> Floats:
        """By label."""
        totals = np.bincount(self.leaf_labels, self.scores.silhouettes)
        return np.asarray(totals / np.maximum(np.bincount(self.leaf_labels), 1))

    @cached_property
    def keys(self) -> list[int]:
        """By label: a number that depends only on who the members are."""
        return cluster_keys(self.analysis.data, self.labels, self.k)

    @property
    def grouping(self) -> Grouping:
        return Grouping(self.analysis.data.names, self.labels, self.sizes, self.keys)

    @property
    def numbers(self) -> Ints:
        """0, then the labels in the order in which the clusters are drawn."""
        drawn = np.append(0, self.leaf_labels[np.argsort(self.analysis.tree.starts[: self.analysis.tree.n])])
        return drawn[np.sort(np.unique(drawn, return_index=True)[1])]

    @property
    def own_colours(self) -> Ints:
        """By label, before the order of the palette is applied."""
        return np.arange(-1, self.k)

    @cached_property
    def excesses(self) -> list[Excess]:
        return excesses(self.analysis.data, self.labels, compared=self.analysis.spec.metric == "gower")

    def placement(self, source: Dataset, progress: Progress) -> Placement:
        return place(self.analysis, self.labels, self.analysis.unusual(progress), source, progress)

    def numbered(self, numbers: Sequence[int] | str) -> Self:
        """With these numbers for the clusters, in leaf order. As text, they have commas between them."""
        words = numbers.split(",") if isinstance(numbers, str) else numbers
        parsed = [int(NUMBERS.parse(word)) for word in words]
        if sorted(parsed) != list(range(1, self.k + 1)):
            raise InputError(Keyword(NUMBERS.key), f" must hold each number from 1 to {self.k:,} once.")
        return self.renumbered(np.array([0, *parsed])[np.argsort(self.numbers)])

    def renumbered(self, numbers: Ints) -> Self:
        """`numbers` has each cluster's new label at its old one, and 0 at 0."""
        return replace(self, leaf_labels=numbers[self.leaf_labels], _scores=[])

    @property
    def scores(self) -> Scores:
        return self._scores[0] if self._scores else self.score(Progress())

    def score(self, progress: Progress) -> Scores:
        if not self._scores:
            self._scores.append(self._score(progress))
        return self._scores[0]

    def _score(self, progress: Progress) -> Scores:
        return score(self.analysis.leaf_distances, self.leaf_labels, progress)


def as_frame(columns: Mapping[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)
