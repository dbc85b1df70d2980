"""The one path from data to tree, shared by the window, the command line and the API."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count, restrict
from explorer.engine.core.cache import Cache
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress, require_memory
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.prepare.draft import Prepared, prepare
from explorer.engine.hierarchy import build_tree, order_leaves
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics import between, estimate_seconds, pairwise
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.spec import SUGGESTED_SAMPLE, Settings
from explorer.engine.validity.silhouette import NodeSums

BATCH = 8192
BYTES_A_PAIR = 24
"""The stored distances and the linkage's working copy."""


class TooLargeError(InputError):
    """The exact tree does not fit in memory. A sample would."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"{reason} Cluster a sample instead (--sample {SUGGESTED_SAMPLE}, or sample= in Python)."
        )
        self.reason = reason


@dataclass(frozen=True)
class Stored:
    """The slow parts of an analysis, as a project file holds them."""

    tree: Tree
    rows: Ints
    assigned_leaves: Ints
    distances: Floats | None


class Pipeline:
    """Runs the stages, and reuses each one whose inputs are unchanged."""

    def __init__(self, budget: int = 200_000_000) -> None:
        self._cache = Cache(budget)

    def prepared(self, data: Dataset, settings: Settings, progress: Progress) -> Prepared:
        return self._cache.get(
            _prepared_key(data, settings),
            lambda: prepare(data, settings.preparation, _elastic(settings), progress),
            lambda done: sum(curves.series.values.nbytes for curves in (done.raw, done.scaled) if curves),
        )

    def run(
        self,
        data: Dataset,
        settings: Settings,
        progress: Progress,
        previous: Analysis | None = None,
        stored: Stored | None = None,
    ) -> Analysis:
        """`previous` lends its distances where they still hold."""
        prepared = self.prepared(data, settings, progress)
        rows = stored.rows if stored else _sample(prepared.rows, settings.sample)
        if stored and not np.array_equal(np.flatnonzero(stored.assigned_leaves >= 0), prepared.rows):
            raise InputError("The project is damaged: its tree is not of its data.")
        series = _series(prepared, rows)
        distances_key = (
            _prepared_key(data, settings),
            settings.metric.key,
            *settings.metric_values.items(),
            len(rows),
        )
        tree_key = distances_key, settings.linkage.key, *settings.linkage_values.items(), settings.merge_ties
        measure = partial(
            between, metric=settings.metric, values=settings.metric_values, progress=progress.quiet()
        )

        def find_distances() -> Floats:
            if stored and stored.distances is not None:
                return stored.distances
            _require_room(len(rows))
            if previous and _still_holds(previous, data, settings, rows, series):
                return restrict(previous.distances, previous.leaves[rows])
            return distances_among(data, settings, rows, series, progress)

        def grow() -> Tree:
            method, values, ties = settings.linkage, settings.linkage_values, settings.merge_ties
            return build_tree(
                distances, method, values, progress, merge_ties=ties, series=series, measure=measure
            )

        def arrange() -> Tree:
            if stored:
                return stored.tree
            return order_leaves(
                self._cache.get(tree_key, grow, _tree_bytes), distances, settings.leaf_order, progress
            )

        distances = self._cache.get(distances_key, find_distances, lambda found: found.nbytes)
        tree = self._cache.get((tree_key, settings.leaf_order), arrange, _tree_bytes)
        assigned_leaves = stored.assigned_leaves if stored else np.full(len(data), -1)
        if not stored:
            if len(rows) < len(prepared.rows):
                assigned_leaves[prepared.rows] = self._cache.get(
                    (tree_key, "stand-ins"),
                    lambda: _nearest_prototypes(
                        data, prepared, rows, settings, NodeSums(tree, distances, progress), progress
                    ),
                    lambda found: found.nbytes,
                )
            assigned_leaves[rows] = np.arange(len(rows))
        return Analysis(data, settings, prepared, rows, distances, tree, assigned_leaves)


def distances_among(
    data: Dataset, settings: Settings, rows: Ints, series: Series | None, progress: Progress
) -> Floats:
    if series is None:
        assert data.distances is not None
        return data.distances if len(rows) == len(data) else restrict(data.distances, rows)
    categories = _categories(data)[rows] if data.kind == "features" else None
    scheduler = settings.scheduler or None
    return pairwise(
        series, settings.metric, settings.metric_values, progress, categories=categories, scheduler=scheduler
    )


def distance_seconds(analysis: Analysis) -> float:
    """About how long the analysis' distances take to compute."""
    series, settings = _series(analysis.prepared, analysis.rows), analysis.settings
    if series is None:
        return 0.0
    return estimate_seconds(series, settings.metric, settings.metric_values, Progress().threads)


def _elastic(settings: Settings) -> bool:
    return settings.metric.elastic and not settings.linkage.needs_series


def _prepared_key(data: Dataset, settings: Settings) -> Hashable:
    return data, settings.preparation, _elastic(settings)


def _tree_bytes(tree: Tree) -> int:
    return 200 * tree.n


def _sample(rows: Ints, size: int) -> Ints:
    return (
        np.sort(np.random.default_rng(0).choice(rows, size, replace=False)) if 0 < size < len(rows) else rows
    )


def _series(prepared: Prepared, rows: Ints) -> Series | None:
    if prepared.scaled is None:
        return None
    series = prepared.scaled.series
    return (
        series if np.array_equal(rows, prepared.rows) else series.take(np.searchsorted(prepared.rows, rows))
    )


def _require_room(n: int) -> None:
    try:
        require_memory(BYTES_A_PAIR * pair_count(n), f"An exact tree of {n:,} series", "")
    except InputError as error:
        raise TooLargeError(str(error).strip()) from None


def _still_holds(old: Analysis, data: Dataset, settings: Settings, rows: Ints, series: Series | None) -> bool:
    same = (old.data, old.settings.metric, old.settings.metric_values) == (
        data,
        settings.metric,
        settings.metric_values,
    )
    if not (same and settings.metric.separable and series is not None and (old.leaves[rows] >= 0).all()):
        return False
    before = _series(old.prepared, rows)
    assert before is not None
    return np.array_equal(before.offsets, series.offsets) and np.array_equal(before.values, series.values)


def _categories(data: Dataset) -> Ints:
    """Codes of the text columns that describe the rows: not their names, and not the known classes."""
    columns = []
    for heading, cells in data.annotations.items():
        kinds, codes = np.unique(np.array(cells), return_inverse=True)
        if heading != data.class_column and len(kinds) < len(data):
            columns.append(np.where(kinds[codes] == "", -1, codes))
    return np.array(columns, np.int64).reshape(len(columns), len(data)).T


def _nearest_prototypes(
    data: Dataset, prepared: Prepared, rows: Ints, settings: Settings, sums: NodeSums, progress: Progress
) -> Ints:
    """For each prepared series, the nearest among the medoids of the tree's finest stored cut."""
    nodes = sums.tree.nodes_at(sums.levels)
    own = sums.score(nodes).own
    leaves = np.array([min(sums.tree.leaves(node), key=lambda leaf: (own[leaf], leaf)) for node in nodes])
    codes = _categories(data) if data.kind == "features" else None
    prototypes, nearest = _series(prepared, rows[leaves]), []
    progress.stage("Assigning the other series")
    for first in range(0, len(prepared.rows), BATCH):
        batch = prepared.rows[first : first + BATCH]
        series, categories = (
            _series(prepared, batch),
            None if codes is None else (codes[batch], codes[rows[leaves]]),
        )
        assert series is not None and prototypes is not None
        found = between(
            series,
            prototypes,
            settings.metric,
            settings.metric_values,
            progress.quiet(),
            categories=categories,
        )
        nearest.append(leaves[found.argmin(axis=1)])
        progress.update(first / len(prepared.rows))
    return np.concatenate(nearest)
