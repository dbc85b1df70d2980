"""The result: a finished tree, and the partitions cut from it. Each refers to the other, so they share a module."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.core.tolerance import TIE
from explorer.engine.data.dataset import Dataset, rows_by_name
from explorer.engine.hierarchy.cuts import around, covering, height_bounds, in_leaf_order, why_no_height
from explorer.engine.hierarchy.dynamic import dynamic_cut, usual_min_size
from explorer.engine.model.clusters import Clusters, as_frame
from explorer.engine.model.criteria import (
    COUNT,
    ByCount,
    ByHeight,
    ByNodes,
    ByRule,
    Criterion,
    Dynamic,
    parse_cut,
)
from explorer.engine.model.examined import ExaminedTree
from explorer.engine.model.keywords import keywords_of
from explorer.engine.model.linked import LinkedData
from explorer.engine.model.names import ClusterName, ClusterNames
from explorer.engine.model.palette import in_palette, node_colours, palette_keeping
from explorer.engine.model.spec import Spec
from explorer.engine.model.stages import Stages
from explorer.engine.model.succession import (
    Roster,
    continued_numbers,
    for_other_data,
    moves_between,
    partners,
    view_for_other_data,
)
from explorer.engine.model.view import SavedView
from explorer.engine.readers import as_dataset
from explorer.engine.validity import RULES
from explorer.engine.validity.silhouette import Scores

if TYPE_CHECKING:
    import pandas as pd

QUICK_LEAVES = 500
"""Up to this many, a pass over the distances takes only a millisecond or so."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis(ExaminedTree):
    """A finished tree, as `explorer.cluster` gives it. It can be pickled.

    Attributes
    ----------
    data : Dataset
        The series that were clustered. `source` is what they were made from.
    rows, distances, linkage_matrix : numpy.ndarray
        The series of each leaf, their condensed distances, and their tree, all as SciPy has them.
    notes : tuple
        What was filled, stretched or left out. Each has a `kind`, a `text` and the series' `names`.

    Examples
    --------
    >>> analysis = explorer.cluster([[0], [1], [10], [12]], linkage="single")
    >>> analysis.linkage_matrix[:, 2]
    array([1., 2., 9.])
    >>> analysis.cut(k=2).labels
    array([1, 1, 2, 2])
    """

    @classmethod
    def of(cls, linked: LinkedData) -> "Analysis":
        return (
            linked
            if isinstance(linked, cls)
            else cls(**{each.name: getattr(linked, each.name) for each in fields(linked)})
        )

    def __repr__(self) -> str:
        return f"<Analysis of {self.tree.n:,} series: {keywords_of(self.spec)}>"

    def __getstate__(self) -> dict[str, Any]:
        """Without all that was worked out from it since, which holds locks."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def cut(
        self,
        k: int | str | None = None,
        *,
        height: float | None = None,
        nodes: Sequence[int] | None = None,
        dynamic: int | None = None,
        min_size: int = 1,
        numbers: Sequence[int] | None = None,
    ) -> "Partition":
        """Cut the tree in one of four ways. With none of them, make the recommended cut.

        Parameters
        ----------
        k : int or str
            The number of clusters, or the key of a rule that picks it, such as "silhouette" or "vote".
        height : float
            Make the merges up to this height.
        nodes : sequence of int
            Branches that hold every leaf once, numbered as in `linkage_matrix`.
        dynamic : int
            Cut each branch at its own height, from 0 (coarsely) to 4 (finely).
        min_size : int
            Leave smaller clusters unassigned.
        numbers : sequence of int
            The clusters' numbers in leaf order, if not 1, 2, 3 and so on.

        Returns
        -------
        Partition

        Examples
        --------
        >>> explorer.cluster([[0], [1], [10]]).cut(height=2, min_size=2).labels
        array([1, 1, 0])
        """
        keywords = {"k": k, "height": height, "nodes": nodes, "dynamic": dynamic, "min_size": min_size}
        cut = self.partition(parse_cut(keywords, self.tree.n), Progress())
        return cut if numbers is None else cut.numbered(numbers)

    def partition(self, criterion: Criterion, progress: Progress, *, clamp_k: bool = False) -> "Partition":
        """With `clamp_k`, a count above the number of leaves stands for all of them."""
        tree = self.tree
        least = criterion.min_size
        match criterion:
            case Dynamic(depth):
                least = least if least > 1 else usual_min_size(tree)
                labels = dynamic_cut(tree, self.leaf_distances, progress, min_size=least, depth=depth)
                return Partition(self, in_leaf_order(tree, labels), Dynamic(depth, min_size=least))
            case ByNodes(numbers):
                nodes = {number: node for node, number in enumerate(self.node_numbers.tolist())}
                branches = covering(tree, np.array([nodes.get(number, -1) for number in numbers], np.int64))
            case ByHeight(height):
                branches = tree.nodes_below(height)
            case ByRule(rule):
                return self.partition(ByCount(self._pick(rule, progress), min_size=least), progress)
            case ByCount(k):
                count = min(k, tree.n) if clamp_k else int(replace(COUNT, high=tree.n).parse(k))
                criterion = ByCount(tree.attainable(count), min_size=least)
                branches = tree.nodes_at(criterion.k)
        kept = branches[tree.sizes[branches] >= least]
        return Cut(self, tree.labels(kept), criterion, branches=branches, nodes=kept)

    def _pick(self, rule: str, progress: Progress) -> int:
        self.node_sums(progress)
        picked = self.evidence.pick(rule, progress) if rule else self.recommendation.k
        if picked is None:
            raise InputError(
                f'The rule "{RULES[rule].label}" picks no k for this tree. Give a number instead.'
            )
        return picked


@dataclass(frozen=True, eq=False)
class Extras:
    """What the user has added to a cut. It goes with the cut into projects, exports and windows."""

    names: ClusterNames = ()
    palette: tuple[int, ...] = ()
    """The order in which clusters take the theme's colours, if not the theme's own."""
    pinned: "Partition | None" = None
    """An earlier result, to compare with."""
    earlier: Roster | None = None
    """The result that this one repeats on new data."""
    view: SavedView = field(default_factory=SavedView)


NO_EXTRAS = Extras()


@dataclass(frozen=True, eq=False, repr=False)
class Partition(Clusters):
    """The clusters, as `Analysis.cut` and `explorer.open_project` give them.

    Attributes
    ----------
    labels : numpy.ndarray
        One for each series, in input order. Clusters count from 1, and an unassigned series has 0.
    silhouettes : numpy.ndarray
        Likewise. NaN for a series that is unassigned or outside a sample, and at k = 1 and k = n.
    k : int
        The number of clusters.
    analysis : Analysis
        The tree and the data.

    Examples
    --------
    >>> cut = explorer.cluster([[0], [1], [10], [12]]).cut(k=2)
    >>> cut.k, cut.labels, cut.silhouettes.round(2)
    (2, array([1, 1, 2, 2]), array([0.91, 0.9 , 0.79, 0.83]))
    """

    analysis: Analysis
    criterion: Criterion
    """What gave it, with any rule replaced by its pick."""
    _: KW_ONLY
    extras: Extras = NO_EXTRAS

    def __repr__(self) -> str:
        return f"<{len(self.labels):,} series in {counted(self.k, 'cluster')}>"

    def repeat(self, data: Any, progress: Progress | None = None) -> "Partition":
        """Cluster new data by the same steps and settings, into as many clusters.

        Parameters
        ----------
        data : Dataset, array, DataFrame or list of arrays
        progress : Progress, optional
            Lets another thread follow or cancel it.

        Returns
        -------
        Partition
            Each cluster has the number, name and colour of the old one that it continues.

        Examples
        --------
        >>> cut = explorer.cluster([[0], [1], [10], [12]]).cut(k=2)
        >>> cut.repeat([[11], [0], [1], [2]]).k
        2
        """
        source = as_dataset(data, precomputed=self.analysis.data.kind == "distances")
        spec = replace(self.spec, cut=self.portable_criterion)
        return self.succeeded_by(source, spec, progress or Progress())

    def moves(self, earlier: "Partition") -> "pd.DataFrame":
        """List the series whose cluster has changed since an earlier cut.

        Parameters
        ----------
        earlier : Partition

        Returns
        -------
        pandas.DataFrame
            With `name`, `from` and `to`. A series that came is from 0, and one that went goes to 0.

        Examples
        --------
        >>> cut = explorer.cluster([[0], [1], [2], [10], [12]]).cut(k=2)
        >>> cut.repeat([[0], [1], [11], [10], [12]]).moves(cut).values.tolist()
        [['3', 1, 2]]
        """
        return as_frame(moves_between(earlier.roster, self.roster).columns)

    def succeeded_by(self, source: Dataset, spec: Spec, progress: Progress) -> "Partition":
        """The result of `spec` on a new source, with this one's numbers, names and colours."""
        cache = Cache(0)
        data = Stages(source, spec, progress, cache).data
        linked = Stages(source, for_other_data(spec, data.names), progress, cache).linked(None, None)
        later = Analysis.of(linked).partition(spec.cut, progress, clamp_k=True)
        before = self.roster.labels_of(data.names)
        if 2 * np.count_nonzero(before) < min(len(data), len(self.labels)) and data.series:
            placement = self.placement(source, progress)  # Other series, such as the next year's days.
            before = np.append(placement.nearest, 0)[rows_by_name(data.names, placement.names)]
        later = later.renumbered(continued_numbers(partners(before, later.labels)))
        found = partners(before, later.labels)
        named = [
            (self.cluster_names[old], new)
            for new, old in enumerate(found.tolist())
            if self.cluster_names[old]
        ]
        return later.with_extras(
            names=tuple(ClusterName(text, data.names, later.members(label)) for text, label in named),
            palette=palette_keeping(
                later.own_colours, in_palette(self.own_colours, self.extras.palette)[found]
            ),
            earlier=self.roster,
            view=view_for_other_data(self.extras.view, self.analysis.data, data),
        )

    @property
    def roster(self) -> Roster:
        data = self.analysis.data
        return Roster(data.title, data.names, self.labels, self.cluster_names)

    @cached_property
    def cluster_names(self) -> list[str]:
        """By label: the name that the user gave, or nothing."""
        return self.grouping.named(self.extras.names) if self.extras.names else [""] * (self.k + 1)

    @property
    def spec(self) -> Spec:
        return replace(self.analysis.spec, cut=self.criterion)

    @property
    def portable_criterion(self) -> Criterion:
        """The same wish for another tree, where heights and nodes mean nothing."""
        if isinstance(self.criterion, ByHeight | ByNodes):
            return ByCount(max(self.k, 1), min_size=self.criterion.min_size)
        return self.criterion

    @property
    def branch_count(self) -> int:
        """The number of clusters, with any branches that are set aside as too small."""
        return self.k

    @property
    def caveat(self) -> str:
        """Why no height gives this cut, where that needs saying."""
        return ""

    @property
    def scores_are_quick(self) -> bool:
        """Whether `scores` takes no more than a millisecond or so."""
        return bool(self._scores) or self.analysis.tree.n <= QUICK_LEAVES

    def with_extras(self, **changes: Any) -> Self:
        return replace(self, extras=replace(self.extras, **changes))

    def following(self, earlier: "Partition") -> Self:
        """With the extras of an earlier cut of the same tree, and its scores too if the clusters are the same."""
        same = np.array_equal(self.leaf_labels, earlier.leaf_labels)
        return replace(self, extras=earlier.extras, _scores=earlier._scores if same else self._scores)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Cut(Partition):
    """A `Partition` whose clusters are branches of the tree, numbered in leaf order: any but a dynamic one.

    Attributes
    ----------
    height : float or None
        A height that gives this cut, if one does.

    Examples
    --------
    >>> explorer.cluster([[0], [1], [10]], linkage="single").cut(k=2).height
    5.0
    """

    branches: Ints
    """Nodes that cover all leaves: the clusters, and those set aside as too small."""
    nodes: Ints
    """Those of the clusters."""

    @property
    def branch_count(self) -> int:
        return len(self.branches)

    @property
    def own_colours(self) -> Ints:
        return np.append(-1, node_colours(self.analysis.tree)[self.nodes])

    def renumbered(self, numbers: Ints) -> Self:
        return replace(super().renumbered(numbers), nodes=self.nodes[np.argsort(numbers[1:])])

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return height_bounds(self.analysis.tree, self.branches)

    @cached_property
    def height(self) -> float | None:
        """A height that gives this cut, if one does."""
        if isinstance(self.criterion, ByHeight):
            return self.criterion.height
        low, high = self.bounds
        if high <= low * (1 + TIE):
            return None
        return (low + high) / 2 if np.isfinite(high) else low * 1.025

    @property
    def caveat(self) -> str:
        if self.height is not None:
            return ""
        if isinstance(self.criterion, ByNodes):
            return "Cut by hand, so no one height gives these clusters."
        return why_no_height(self.analysis.tree, self.branches)

    @property
    def scores_are_quick(self) -> bool:
        return super().scores_are_quick or self.analysis.node_sums(Progress(1)).covers(self.nodes)

    def _score(self, progress: Progress) -> Scores:
        sums = self.analysis.node_sums(progress)
        return sums.score(self.nodes) if sums.covers(self.nodes) else super()._score(progress)

    def with_branch(self, node: int) -> ByNodes:
        """The cut in which `node` is one cluster: what lies under it merges, and a cluster above it splits."""
        return self._by_hand(node, [node])

    def with_split(self, node: int) -> ByNodes:
        """The cut in which the two sides of `node` are clusters."""
        tree = self.analysis.tree
        return self._by_hand(node, tree.children[node - tree.n].tolist())

    def _by_hand(self, node: int, parts: list[int]) -> ByNodes:
        nodes = [*around(self.analysis.tree, self.branches, node), *parts]
        return ByNodes(
            tuple(sorted(self.analysis.node_numbers[nodes].tolist())), min_size=self.criterion.min_size
        )
