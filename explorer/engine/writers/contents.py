"""The tables that a result can be saved as."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from explorer.engine.core.arrays import lookup
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.insight.members import Column, membership
from explorer.engine.insight.typical import typical_curve
from explorer.engine.model.partition import Partition
from explorer.engine.writers.tables import Table


@dataclass(frozen=True)
class Result:
    """A cut, and what the user has added to it."""

    cut: Partition
    names: Mapping[int, str] = field(default_factory=dict)
    """Of clusters, by `Partition.keys`."""
    view: Mapping[str, Any] = field(default_factory=dict)
    """How the window shows it, as plain JSON values."""
    opinion: Partition | None = None

    @property
    def titles(self) -> list[str]:
        return [self.names.get(key, "") for key in self.cut.keys[1:]]


def _labelled(result: Result, columns: dict[str, Column]) -> Table:
    if result.cut.analysis.approximate:
        length = len(next(iter(columns.values())))
        columns["approximate"] = [f"from a sample of {result.cut.analysis.tree.n}"] * length
    return Table.of(columns)


def _membership(result: Result, progress: Progress) -> Table:
    columns = membership(result.cut, result.names)
    if opinion := result.opinion:
        columns[f"{opinion.recipe['label']} cluster"] = opinion.labels
        columns[f"{opinion.recipe['label']} silhouette"] = opinion.silhouettes
    return Table.of(columns)


def _clusters(result: Result, progress: Progress) -> Table:
    cut, labels = result.cut, np.arange(1, result.cut.k + 1)
    columns: dict[str, Column] = {
        "cluster": labels,
        "name": result.titles,
        "size": cut.sizes[1:],
        "mean silhouette": cut.mean_silhouettes[1:],
        "medoid": [cut.analysis.data.names[cut.medoid(label)] for label in labels.tolist()],
    }
    if result.view.get("stability") and cut.k:
        columns["stability"] = cut.analysis.evidence.stability(cut.leaf_labels, progress.quiet())
    return _labelled(result, columns)


def _curves(result: Result, progress: Progress) -> Table:
    cut, prepared = result.cut, result.cut.analysis.prepared
    raw, kind = result.view.get("raw", False), result.view.get("typical", "medoid")
    if (curves := prepared.raw if raw else prepared.scaled) is None:
        raise InputError("A distance matrix has no series, so its clusters have no typical curves.")
    length = curves.series.longest
    columns: dict[str, Column] = {"time": curves.axis.labels if curves.axis else np.arange(1, length + 1)}
    for label in range(1, cut.k + 1):
        progress.update(label / cut.k)
        curve = typical_curve(cut, label, curves, kind, progress)
        for channel, values in zip(curves.channels, curve.T, strict=True):
            heading = f"cluster {label} {kind} ({'raw' if raw else 'scaled'})" + (
                f", {channel}" if curve.shape[1] > 1 else ""
            )
            columns[heading] = np.pad(values, (0, length - len(values)), constant_values=np.nan)
    return _labelled(result, columns)


def _indices(result: Result, progress: Progress) -> Table:
    evidence = result.cut.analysis.evidence
    frame = evidence.table(max(evidence.usual_k_max, 2), progress)
    columns: dict[str, Column] = {"index": list(frame.columns)}
    columns["picks"] = [str(frame.attrs["picks"][key] or "") for key in frame.columns]
    columns |= {f"k = {k}": values.to_numpy(float) for k, values in frame.iterrows()}
    columns["abstains because"] = [frame.attrs["reasons"].get(key, "") for key in frame.columns]
    return _labelled(result, columns)


def _merges(result: Result, progress: Progress) -> Table:
    analysis = result.cut.analysis
    tree, nodes = (
        analysis.tree,
        [*analysis.leaf_names, *(f"merge {step}" for step in range(1, analysis.tree.n))],
    )
    first, second = ([nodes[node] for node in side] for side in tree.children.T.tolist())
    columns: dict[str, Column] = {"merge": np.arange(1, tree.n), "first": first, "second": second}
    return _labelled(result, columns | {"height": tree.heights, "size": tree.sizes[tree.n :]})


def _distances(result: Result, progress: Progress) -> Table:
    analysis = result.cut.analysis
    leaves = np.arange(analysis.tree.n)

    def rows() -> Iterator[list[Any]]:
        for leaf, name in enumerate(analysis.leaf_names):
            yield [name, lookup(analysis.distances, leaves[leaf : leaf + 1], leaves)[0]]

    return Table(
        ["name (a sample)" if analysis.approximate else "name", *analysis.leaf_names], rows(), len(leaves)
    )


@dataclass(frozen=True, kw_only=True)
class TableKind(Method):
    make: Callable[[Result, Progress], Table]


TABLES = registry(
    TableKind(
        key="membership",
        label="Membership",
        summary="Each series' cluster, silhouette and labels.",
        make=_membership,
    ),
    TableKind(
        key="clusters",
        label="Cluster summaries",
        summary="Each cluster's size, silhouette and medoid.",
        make=_clusters,
    ),
    TableKind(
        key="curves",
        label="Typical curves",
        summary="Each cluster's typical curve, as on its card.",
        make=_curves,
    ),
    TableKind(
        key="indices", label="Validity indices", summary="Each index at each k, and its pick.", make=_indices
    ),
    TableKind(
        key="merges", label="Merges", summary="What was joined at each step, and how high.", make=_merges
    ),
    TableKind(
        key="distances",
        label="Distance matrix",
        summary="The distance between every two series.",
        make=_distances,
    ),
)
