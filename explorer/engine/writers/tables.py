"""The tables that a result can be saved as."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.insight.members import Column, membership
from explorer.engine.insight.second_opinion import saved_second_opinion
from explorer.engine.insight.typical import typical_curve
from explorer.engine.model.analysis import Partition
from explorer.engine.model.shown import STAGES, curves_at, nearest_stage
from explorer.engine.summaries.phrases import cluster_title
from explorer.engine.writers.content import Content, ExportRequest
from explorer.engine.writers.methods import methods_sentences
from explorer.engine.writers.sheets import Table, write_csv, write_workbook


def _labelled(cut: Partition, columns: dict[str, Column]) -> Table:
    if cut.analysis.approximate:
        length = len(next(iter(columns.values())))
        columns["approximate"] = [f"from a sample of {cut.analysis.tree.n}"] * length
    return Table.of(columns)


def _membership(cut: Partition, progress: Progress) -> Table:
    columns = membership(cut)
    if flat := saved_second_opinion(cut, progress):
        columns[f"{flat.label} cluster"] = flat.labels
        columns[f"{flat.label} silhouette"] = flat.silhouettes
    return Table.of(columns)


def _clusters(cut: Partition, progress: Progress) -> Table:
    labels = np.arange(1, cut.k + 1)
    columns: dict[str, Column] = {
        "cluster": labels,
        "name": cut.cluster_names[1:],
        "size": cut.sizes[1:],
        "mean silhouette": cut.mean_silhouettes[1:],
        "medoid": [cut.analysis.data.names[cut.medoid(label)] for label in labels.tolist()],
    }
    if cut.extras.view.display.stability and cut.k:
        columns["stability"] = cut.analysis.evidence.stability(cut.leaf_labels, progress.quiet())
    return _labelled(cut, columns)


def _curves(cut: Partition, progress: Progress) -> Table:
    prepared = cut.analysis.prepared
    stage = nearest_stage(prepared, cut.extras.view.display.stage)
    kind = cut.extras.view.display.typical
    if (curves := curves_at(prepared, stage)) is None:
        raise InputError("A distance matrix has no series, so its clusters have no typical curves.")
    length = curves.series.longest
    columns: dict[str, Column] = {"time": curves.axis.labels if curves.axis else np.arange(1, length + 1)}
    for label in range(1, cut.k + 1):
        progress.update(label / cut.k)
        curve = typical_curve(cut, label, curves, kind, progress)
        for channel, values in zip(curves.channels, curve.T, strict=True):
            heading = f"{cluster_title(cut, label)} {kind}, {STAGES[stage].label.lower()}" + (
                f", {channel}" if curve.shape[1] > 1 else ""
            )
            columns[heading] = np.pad(values, (0, length - len(values)), constant_values=np.nan)
    return _labelled(cut, columns)


def _indices(cut: Partition, progress: Progress) -> Table:
    evidence = cut.analysis.evidence
    frame = evidence.table(max(evidence.usual_k_max, 2), progress)
    columns: dict[str, Column] = {"index": list(frame.columns)}
    columns["picks"] = [str(frame.attrs["picks"][key] or "") for key in frame.columns]
    columns |= {f"k = {k}": values.to_numpy(float) for k, values in frame.iterrows()}
    columns["abstains because"] = [frame.attrs["reasons"].get(key, "") for key in frame.columns]
    return _labelled(cut, columns)


def _merges(cut: Partition, progress: Progress) -> Table:
    analysis = cut.analysis
    tree = analysis.tree
    nodes = [*analysis.leaf_names, *(f"merge {step}" for step in range(1, analysis.tree.n))]
    first, second = ([nodes[node] for node in side] for side in tree.children.T.tolist())
    columns: dict[str, Column] = {"merge": np.arange(1, tree.n), "first": first, "second": second}
    return _labelled(cut, columns | {"height": tree.heights, "size": tree.sizes[tree.n :]})


def _distances(cut: Partition, progress: Progress) -> Table:
    analysis = cut.analysis
    leaves = analysis.leaves[analysis.rows]
    names = [analysis.data.names[row] for row in analysis.rows.tolist()]

    def rows() -> Iterator[list[Any]]:
        for leaf, name in enumerate(names):
            yield [name, analysis.leaf_distances.block(leaves[leaf : leaf + 1], leaves)[0]]

    return Table(["name (a sample)" if analysis.approximate else "name", *names], rows(), len(leaves))


@dataclass(frozen=True, kw_only=True)
class TableKind(Method):
    make: Callable[[Partition, Progress], Table]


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


def _write_tables(keys: Sequence[str], file: BinaryIO, request: ExportRequest) -> None:
    cut = request.cut
    if len(keys) > 1 and cut.analysis.data.series is None:
        keys = [key for key in keys if key != "curves"]
    tables = {TABLES[key].label: TABLES[key].make(cut, request.progress) for key in keys}
    if request.suffix == ".csv":
        write_csv(file, tables[TABLES[keys[0]].label], request.progress)
    else:
        tables["Methods"] = Table.of({"Methods": methods_sentences(cut)})
        write_workbook(file, tables, request.progress)


WORKBOOK = Content(
    key="workbook",
    label="Workbook",
    summary="Membership, cluster summaries, typical curves and merges, a sheet each.",
    family="Tables",
    suffixes=(".xlsx",),
    write=partial(_write_tables, ("membership", "clusters", "curves", "merges")),
)
SINGLE_TABLES = tuple(
    Content(
        key=key,
        label=kind.label,
        summary=kind.summary,
        family="Tables",
        suffixes=(".csv", ".xlsx"),
        write=partial(_write_tables, (key,)),
    )
    for key, kind in TABLES.items()
)
