"""All that is worked out from a finished tree, wherever it is cut."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import Keyword
from explorer.engine.core.notes import Note, Remedy
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES, build_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.model.judging import judge
from explorer.engine.model.keywords import SAMPLE
from explorer.engine.model.linked import LinkedData
from explorer.engine.model.unusual import Unusual, find_unusual
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.silhouette import NodeSums
from explorer.engine.validity.suggestion import Recommendation, recommend
from explorer.engine.validity.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ExaminedTree(LinkedData):
    """The part of an `Analysis` that needs no cut. Each answer is kept once it is known."""

    def indices(self, k_max: int = 10) -> "pd.DataFrame":
        """Rate the cuts of the tree by every validity index.

        Parameters
        ----------
        k_max : int
            The most clusters to try, up to 200.

        Returns
        -------
        pandas.DataFrame
            A row for each k from 2, and a column for each index. Its `attrs` say what each picks.

        Examples
        --------
        >>> table = explorer.cluster([[0], [1], [10], [12], [30], [33]]).indices(k_max=4)
        >>> table.attrs["picks"]["Silhouette"]
        3
        """
        return self.evidence.table(k_max, Progress())

    def verdict(self, progress: Progress | None = None) -> Verdict:
        """Test whether the series fall into groups at all, against data like them that has none.

        Parameters
        ----------
        progress : Progress, optional
            Lets another thread follow or cancel the first call, which takes a second or two.

        Returns
        -------
        Verdict
            With `groups`, `p_value` and `k`. `str` puts it in words.

        Examples
        --------
        >>> print(explorer.cluster([[number] for number in range(30)]).verdict())
        No groups found: the clusters are slices of one cloud.
        """
        progress = progress or Progress()

        def work() -> Verdict:
            self.node_sums(progress)
            return judge(self, self.recommendation, progress)

        return self._once("_verdict", work)

    @property
    def outlier_scores(self) -> Floats:
        """One for each series, in input order. Higher is more unusual, and a series left out has NaN.

        >>> explorer.cluster([[0], [1], [2], [3], [50]]).outlier_scores.argmax().item()
        4
        """
        return self.unusual(Progress()).scores

    def unusual(self, progress: Progress) -> Unusual:
        return self._once("_unusual", lambda: find_unusual(self, progress))

    @cached_property
    def recommendation(self) -> Recommendation:
        """The cut that is made when none is asked for: its `k`, and its `reason` in a sentence.

        >>> explorer.cluster([[0], [1], [10], [11], [30], [31]]).recommendation.k
        3
        """
        return recommend(self.node_sums(Progress()), through_neighbours=bool(self.metric.plain))

    @cached_property
    def rows(self) -> Ints:
        """The series in the tree, ascending. It skips those left out, and those outside a sample."""
        return np.sort(self.leaf_rows)

    @cached_property
    def distances(self) -> Floats:
        """Among `rows`, condensed in SciPy's order."""
        return self.leaf_distances.subset(self.leaves[self.rows], Progress()).condensed()

    @property
    def linkage_matrix(self) -> Floats:
        """SciPy's, with leaf i for `rows[i]` and each merge's children in the order drawn."""
        matrix = self.tree.linkage_matrix
        matrix[:, :2] = self.node_numbers[self.tree.children]
        return matrix

    @property
    def notes(self) -> tuple[Note, ...]:
        """What was filled, stretched or left out."""
        notes = *(note for record in self.data.history for note in record.notes), *self.prepared.notes
        if not self.approximate:
            return notes
        counts = Values({"sample": self.tree.n, "others": len(self.prepared.rows) - self.tree.n})
        text = "Approximate: the tree is of a sample of {sample:,} series, and the other {others:,} follow a near one"
        remedy = Remedy("Make it exact", Keyword(SAMPLE.key, 0))
        return Note("approximate", text.format_map(counts), values=counts, remedy=remedy), *notes

    def node_sums(self, progress: Progress) -> NodeSums:
        """What silhouettes are read from. The first call takes a pass over the distances."""

        def work() -> NodeSums:
            progress.stage("Silhouettes")
            return NodeSums(self.tree, self.leaf_distances, progress)

        return self._once("_node_sums", work)

    @cached_property
    def evidence(self) -> Evidence:
        """All that speaks for one cut or another."""
        points = None
        if self.spec.metric == "euclidean" and not self.spec.neighbours:
            points = self.prepared.series_of(self.leaf_rows).block.reshape(self.tree.n, -1)
        linkage = self.linkage
        values = self.spec.linkage_values
        if (
            linkage.needs_series
        ):  # Simulated data has only distances, for which centroids are the counterpart.
            linkage = LINKAGES["centroid"]

        def recluster(distances: Distances, progress: Progress) -> Tree:
            return build_tree(distances, linkage, values, progress)

        return Evidence(self.tree, self.leaf_distances, self.node_sums(Progress()), points, recluster)

    def _once(self, name: str, work: Callable[[], T]) -> T:
        """Like a cached property, for work that takes a `Progress`."""
        kept: dict[str, T] = vars(self)
        if name not in kept:
            kept.setdefault(name, work())  # Another thread may have got there first.
        return kept[name]
