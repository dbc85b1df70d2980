"""The stages from a source to its tree, none of which is repeated while its inputs are unchanged."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count
from explorer.engine.core.cache import Cache, token
from explorer.engine.core.distances import DistanceMatrix, Distances
from explorer.engine.core.errors import InputError, TooLargeError
from explorer.engine.core.memory import memory_refusal
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import SCALINGS, Prepared, prepare
from explorer.engine.data.reshape import completed_reshaping, reshape
from explorer.engine.data.reshape.splitting import profile_instead
from explorer.engine.hierarchy import LEAF_ORDERS, LINKAGES, Linkage, build_tree, order_leaves
from explorer.engine.hierarchy.clusters import SeriesMetric
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics import METRICS, between, pairwise, through_neighbours
from explorer.engine.metrics.driver import points_of
from explorer.engine.metrics.neighbours import neighbour_coordinates
from explorer.engine.metrics.points import PointDistances, as_copies
from explorer.engine.metrics.pointwise import EUCLIDEAN
from explorer.engine.model.keywords import SUGGESTED_SAMPLE
from explorer.engine.model.linked import LinkedData, StoredTree, node_numbers
from explorer.engine.model.ranking import rank_objects, rank_series
from explorer.engine.model.sampling import drawn_sample, nearest_leaves
from explorer.engine.model.spec import Spec, completed, plain
from explorer.engine.validity.silhouette import NodeSums

MATRIX_UP_TO = 20_000
MOST_POINTS = 200_000
"""Between these numbers of series, Euclidean distances are not stored. Beyond them, a tree would take too long."""
SHORT_MATRIX_UP_TO = 5000
SHORT_ROW = 32
"""Rows up to this length, and summaries of series, are searched more quickly, and so from fewer series on."""
BYTES_A_DISTANCE = 8
BYTES_A_BLENDED_SERIES = 30_000
"""The most that the blend holds, while it describes the series."""
BYTES_A_LEAF = 200
"""Of a tree, with all that is worked out from it."""


class Stages:
    """The stages of one run. Each is worked out when it is first asked for, or found in the cache."""

    def __init__(
        self,
        source: Dataset,
        spec: Spec,
        progress: Progress,
        cache: Cache | None = None,
        *,
        may_blend: bool = True,
    ) -> None:
        """Without `may_blend`, a metric that is left open is one that measures each pair alone."""
        self._source = source
        self._progress = progress
        self._cache = cache or Cache(0)
        spec = replace(spec, reshaping=completed_reshaping(source, spec.reshaping))
        self.data = source
        if spec.reshaping:
            key = token(source), spec.reshaping
            self.data = self._cache.get(
                key, lambda: reshape(source, spec.reshaping, progress), lambda data: data.nbytes
            )
        self.spec = completed(spec.uncut, self.data, may_blend=may_blend)
        self._metric = self.spec.measure
        self._linkage = LINKAGES[self.spec.linkage]
        self._elastic = self._metric.elastic and not self._linkage.needs_series
        self._key = token(self.data), self.spec.preparation, self.spec.scaling, self._elastic

    @cached_property
    def prepared(self) -> Prepared:
        scaling = SCALINGS[self.spec.scaling]
        work = partial(
            prepare, self.data, self.spec.preparation, scaling, self._progress, elastic=self._elastic
        )
        return self._cache.get(self._key, work, lambda prepared: prepared.nbytes)

    def distances(self, rows: Ints) -> Distances:
        """Among some of the prepared series, in that order."""
        measured = self._measured(rows)
        if not self.spec.neighbours:
            return measured
        if measured.points is not None:
            return PointDistances(neighbour_coordinates(measured, self._progress))
        return DistanceMatrix(through_neighbours(measured, self._progress))

    def _measured(self, rows: Ints) -> Distances:
        if self.data.distances is not None:
            return DistanceMatrix(self.data.distances).subset(rows, self._progress)
        series = self.prepared.series_of(rows)
        if self._as_points(len(rows)):
            points = points_of(series, self._metric, self.spec.metric_values, self._progress, self._cache)
            return PointDistances(as_copies(points, self.prepared.rounding))
        categories = self.data.categories
        condensed = pairwise(
            series,
            METRICS[self.spec.metric],
            self.spec.metric_values,
            self._progress,
            categories=None if categories is None else categories[rows],
            scheduler=self.spec.scheduler or None,
            rounding=self.prepared.rounding,
            cache=self._cache,
        )
        return DistanceMatrix(condensed)

    def _as_points(self, n: int) -> bool:
        scaled = self.prepared.scaled
        if scaled is None or not (self._metric.transform or self._metric.coordinates):
            return False
        summarised = self._metric.elastic
        short = summarised or scaled.series.longest * scaled.series.channels <= SHORT_ROW
        return (SHORT_MATRIX_UP_TO if short else MATRIX_UP_TO) < n <= MOST_POINTS

    def linked(self, previous: LinkedData | None, stored: StoredTree | None) -> LinkedData:
        if previous and previous.source is self._source and previous.spec == self.spec:
            return previous
        if stored and not stored.spec.same_merges(self.spec):
            stored = None
        if stored:
            self._check(stored)
        else:
            self._require_room()
        rows = stored.leaf_rows if stored else drawn_sample(self._ranked_rows, self.spec.sample)
        LEAF_ORDERS[self.spec.leaf_order].require_room(len(rows))
        distances_key = (
            self._key,
            self.spec.metric,
            self.spec.metric_values,
            self.spec.neighbours,
            rows.tobytes(),
        )
        distances = self._cache.get(
            distances_key, lambda: self._found_distances(rows, previous, stored), lambda found: found.nbytes
        )
        tree_key = distances_key, self.spec.linkage, self.spec.linkage_values, self.spec.merge_ties
        tree = stored.tree if stored else self._cached_tree(tree_key, lambda: self._linked(rows, distances))
        if not stored or stored.spec.leaf_order != self.spec.leaf_order:
            order_key = token(tree), self.spec.leaf_order
            tree = self._cached_tree(order_key, partial(self._ordered, tree, rows, distances))
        if stored:
            assigned = stored.assigned_leaves
        else:
            assign = partial(self._assigned_leaves, rows, tree, distances)
            assigned = self._cache.get((tree_key, "assigned"), assign, lambda found: found.nbytes)
        return LinkedData(
            source=self._source,
            data=self.data,
            spec=self.spec,
            prepared=self.prepared,
            leaf_rows=rows,
            leaf_distances=distances,
            tree=tree,
            assigned_leaves=assigned,
        )

    def _check(self, stored: StoredTree) -> None:
        assigned = np.flatnonzero(stored.assigned_leaves >= 0)
        if len(stored.assigned_leaves) != len(self.data) or not np.array_equal(assigned, self.prepared.rows):
            raise InputError("The project is damaged: its tree is not of its data.")

    def _require_room(self) -> None:
        n = int(min(self.spec.sample or math.inf, len(self.prepared.rows)))
        working = Linkage.working_bytes if self.spec.merge_ties else self._linkage.working_bytes
        size = (BYTES_A_DISTANCE + working) * pair_count(n)
        if self._as_points(n) and self._linkage.from_points and not self.spec.merge_ties:
            size = 0
        if self._metric.coordinates:
            size = max(size, BYTES_A_BLENDED_SERIES * n)
        if reason := memory_refusal(size, f"An exact tree of {n:,} series"):
            raise TooLargeError(reason, SUGGESTED_SAMPLE, profile_instead(self.data))

    @cached_property
    def _ranked_rows(self) -> Ints:
        return self._cache.get((self._key, "ranked"), self._rank, lambda rows: rows.nbytes)

    def _rank(self) -> Ints:
        rows = self.prepared.rows
        names = [self.data.names[row] for row in rows.tolist()]
        if self.prepared.scaled is None:
            return rows[rank_objects(self._measured(rows), names, self._progress)]
        categories = self.data.categories
        return rows[
            rank_series(self.prepared.scaled.series, None if categories is None else categories[rows], names)
        ]

    def _found_distances(
        self, rows: Ints, previous: LinkedData | None, stored: StoredTree | None
    ) -> Distances:
        if stored and stored.distances:
            return stored.distances
        if previous and self._still_holds(previous, rows):
            return previous.leaf_distances.subset(previous.leaves[rows], self._progress)
        if stored:
            self._require_room()
        return self.distances(rows)

    def _still_holds(self, old: LinkedData, rows: Ints) -> bool:
        """Whether an earlier run measured these very series in the same way."""
        if old.data is not self.data or self.data.series is None or (old.leaves[rows] < 0).any():
            return False
        if old.metric != self._metric or old.spec.metric_values != self.spec.metric_values:
            return False
        if not (self._metric.separable or np.array_equal(rows, old.leaf_rows)):
            return False
        before = old.prepared.series_of(rows)
        now = self.prepared.series_of(rows)
        return np.array_equal(before.offsets, now.offsets) and np.array_equal(before.values, now.values)

    def _cached_tree(self, key: Hashable, work: Callable[[], Tree]) -> Tree:
        return self._cache.get(key, work, lambda tree: BYTES_A_LEAF * tree.n)

    def _linked(self, rows: Ints, distances: Distances) -> Tree:
        by_centroids = self._linkage.needs_series and self._metric is EUCLIDEAN  # The same tree, sooner.
        return build_tree(
            distances,
            LINKAGES["centroid"] if by_centroids else self._linkage,
            self.spec.linkage_values,
            self._progress,
            merge_ties=self.spec.merge_ties,
            series=self.prepared.series_of(rows) if self._linkage.needs_series else None,
            measure=series_metric(self.spec, self._progress),
        )

    def _ordered(self, tree: Tree, rows: Ints, distances: Distances) -> Tree:
        """Each merge starts with its children in the order of the rows, so earlier series tend to come first."""
        first, second = node_numbers(rows)[tree.children].T
        return order_leaves(tree.flipped(first > second), distances, self.spec.leaf_order, self._progress)

    def _assigned_leaves(self, rows: Ints, tree: Tree, distances: Distances) -> Ints:
        assigned = np.full(len(self.data), -1)
        assigned[rows] = np.arange(len(rows))
        others = self._ranked_rows[assigned[self._ranked_rows] < 0]
        if len(others):
            sums = NodeSums(tree, distances, self._progress)
            mixed = np.random.default_rng(0).permutation(
                others
            )  # Some metrics take statistics from each batch.
            assigned[mixed] = nearest_leaves(mixed, rows, sums, self._between, self._progress)
        return assigned

    def _between(self, rows: Ints, columns: Ints) -> Floats:
        codes = self.data.categories
        spec = plain(self.spec)
        return between(
            self.prepared.series_of(rows),
            self.prepared.series_of(columns),
            spec.measure,
            spec.metric_values,
            self._progress.quiet(),
            categories=None if codes is None else (codes[rows], codes[columns]),
        )


def series_metric(spec: Spec, progress: Progress) -> SeriesMetric:
    """The plain metric of a complete spec, for series that are in no data set, such as means."""
    spec = plain(spec)
    return partial(between, metric=METRICS[spec.metric], values=spec.metric_values, progress=progress.quiet())
