"""The tables that a result can be saved as."""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.insight.members import Column, membership
from explorer.engine.insight.second_opinion import saved_second_opinion
from explorer.engine.insight.typical import typical_curve
from explorer.engine.model.analysis import Partition
from explorer.engine.model.shown import curves_at, nearest_stage
from explorer.engine.model.succession import moves_between
from explorer.engine.summaries.phrases import cluster_title
from explorer.engine.summaries.tree_layout import arranged
from explorer.engine.writers.content import Content, ExportRequest
from explorer.engine.writers.methods import methods_sentences
from explorer.engine.writers.sheets import Table, write_csv
from explorer.engine.writers.workbook import write_workbook

_STAGE_WORDS = {"read": "raw", "compared": "scaled"}
ROWS_AT_ONCE = 64
"""Of the distances."""


def _labelled(cut: Partition, columns: dict[str, Column], scores: Collection[str] = ()) -> Table:
    if cut.analysis.approximate:
        length = len(next(iter(columns.values())))
        columns["approximate"] = [f"from a sample of {cut.analysis.tree.n}"] * length
    return Table.of(columns, scores)


def _membership(cut: Partition, progress: Progress) -> Table:
    columns = membership(cut)
    scores = ["silhouette"]
    if flat := saved_second_opinion(cut, progress):
        columns[f"{flat.label} cluster"] = flat.labels
        columns[f"{flat.label} silhouette"] = flat.silhouettes
        scores.append(f"{flat.label} silhouette")
    return Table.of(columns, scores)


def ranked_members(cut: Partition, label: int) -> Ints:
    """The medoid, and then the others from the highest silhouette down."""
    rows = cut.members(label)
    medoid = cut.medoid(label) if label else -1
    return rows[np.lexsort((-cut.silhouettes[rows], rows != medoid))]


def _members(cut: Partition, progress: Progress) -> Table:
    names = cut.analysis.data.names
    labels = [label for label in (*range(1, cut.k + 1), 0) if cut.sizes[label]]
    lists = [[names[row] for row in ranked_members(cut, label).tolist()] for label in labels]
    note = " (from a sample)" if cut.analysis.approximate else ""
    longest = max(map(len, lists))
    return Table.of(
        {
            cluster_title(cut, label) + note: each + [""] * (longest - len(each))
            for label, each in zip(labels, lists, strict=True)
        }
    )


def _order(cut: Partition, progress: Progress) -> Table:
    analysis = cut.analysis
    leaves = arranged(analysis, replace(cut.extras.view.display, collapsed=())).order
    names = [analysis.leaf_names[leaf] for leaf in leaves.tolist()]
    places = np.arange(1, len(leaves) + 1)
    return _labelled(cut, {"place": places, "name": names, "cluster": cut.leaf_labels[leaves]})


def _prepared(cut: Partition, progress: Progress) -> Table:
    prepared = cut.analysis.prepared
    if (curves := prepared.scaled) is None:
        raise InputError("A distance matrix has no series, so it has no prepared values.")
    names = [cut.analysis.data.names[row] for row in prepared.rows.tolist()]
    several = len(curves.channels) > 1
    times = curves.axis.labels if curves.axis else [str(step + 1) for step in range(curves.series.longest)]

    def rows() -> Iterator[list[Any]]:
        for name, values in zip(names, curves.series, strict=True):
            for channel, column in zip(curves.channels, values.T, strict=True):
                yield [name, *[channel] * several, np.ascontiguousarray(column)]

    headings = ["name", *["channel"] * several, *times]
    columns = {"name": names, "channel": curves.channels}
    return Table(headings, rows(), len(names) * len(curves.channels), columns, labels=times)


def _explanation(cut: Partition, progress: Progress) -> Table:
    frame = cut.explain()
    columns: dict[str, Column] = {heading: cells.tolist() for heading, cells in frame.items()}
    return _labelled(cut, columns, ("share", "share_elsewhere"))


def _outliers(cut: Partition, progress: Progress) -> Table:
    scores = cut.analysis.unusual(progress).scores
    rows = np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]
    names = [cut.analysis.data.names[row] for row in rows.tolist()]
    return _labelled(
        cut, {"name": names, "outlier score": scores[rows], "cluster": cut.labels[rows]}, ["outlier score"]
    )


def _moves(cut: Partition, progress: Progress) -> Table:
    if (earlier := cut.extras.earlier) is None:
        raise InputError("Nothing has moved: this result does not repeat an earlier one on new data.")
    return _labelled(cut, dict(moves_between(earlier, cut.roster).columns))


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
    return _labelled(cut, columns, ("mean silhouette", "stability"))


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
            heading = f"cluster {label} {kind} ({_STAGE_WORDS.get(stage, stage)})"
            heading += f", {channel}" if curve.shape[1] > 1 else ""
            heading += f": {name}" if (name := cut.cluster_names[label]) else ""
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
    table = _labelled(cut, columns | {"height": tree.heights, "size": tree.sizes[tree.n :]})
    return replace(table, labels=analysis.leaf_names)


def _distances(cut: Partition, progress: Progress) -> Table:
    analysis = cut.analysis
    leaves = analysis.leaves[analysis.rows]
    names = [analysis.data.names[row] for row in analysis.rows.tolist()]

    def rows() -> Iterator[list[Any]]:
        """The next block is found while the last is written."""
        find = partial(analysis.leaf_distances.block, columns=leaves)
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(find, leaves[:ROWS_AT_ONCE])
            for first in range(0, len(leaves), ROWS_AT_ONCE):
                last = first + ROWS_AT_ONCE
                block = coming.result()
                if last < len(leaves):
                    coming = pool.submit(find, leaves[last : last + ROWS_AT_ONCE])
                yield from map(list, zip(names[first:last], block, strict=True))

    corner = "name (a sample)" if analysis.approximate else "name"
    return Table([corner, *names], rows(), len(leaves), {corner: names}, labels=names)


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
        key="members", label="Members by cluster", summary="A list of names for each cluster.", make=_members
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
        summary="Each cluster's typical curve.",
        make=_curves,
    ),
    TableKind(
        key="explanation",
        label="What sets clusters apart",
        summary="The labels that are over-represented in each cluster.",
        make=_explanation,
    ),
    TableKind(
        key="outliers",
        label="Unusual series",
        summary="The series from the most unusual down.",
        make=_outliers,
    ),
    TableKind(key="moves", label="Moves", summary="Who moved, came and went with the new data.", make=_moves),
    TableKind(key="order", label="Leaf order", summary="The series in the order of the tree.", make=_order),
    TableKind(
        key="prepared", label="Prepared values", summary="The series as the metric sees them.", make=_prepared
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
    summary="Membership, summaries, typical curves, merges and members by cluster, a sheet each.",
    family="Tables",
    suffixes=(".xlsx",),
    write=partial(_write_tables, ("membership", "clusters", "curves", "merges", "members")),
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
