"""The project file: the source, the specification, the tree and the user's extras. docs/saving.md has the format."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import pair_count
from explorer.engine.core.cache import Cache
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series, rows_by_name
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics import estimate_seconds
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.archive import Archive, Arrays, opened_archive, require, texts, write_archive
from explorer.engine.model.criteria import cut_keywords, parse_cut
from explorer.engine.model.keywords import SCHEDULER, keywords_of, parse_spec
from explorer.engine.model.linked import StoredTree
from explorer.engine.model.names import ClusterName
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.model.succession import Roster
from explorer.engine.model.view import parse_view

SUFFIX = ".dendro"
FORMAT = 2
QUICK_SECONDS = 1.5
"""Distances that take less than this to compute again are not stored."""
PINNED = "pinned/"
"""Before the names of the pinned result's arrays."""


@dataclass(frozen=True)
class Project:
    """A project as it is read, before anything is computed."""

    source: Dataset
    spec: Spec
    stored: StoredTree
    described: Keywords
    pinned: tuple[Spec, StoredTree] | None
    earlier: Roster | None

    def run(self, progress: Progress, cache: Cache | None = None) -> Partition:
        """The saved cut, with its extras."""
        cut = _numbered(
            run(self.source, self.spec, progress, cache=cache, stored=self.stored), self.described
        )
        pinned = None
        if self.pinned:
            spec, stored = self.pinned
            pinned = run(self.source, spec, progress, cache=cache, previous=cut.analysis, stored=stored)
            pinned = _numbered(pinned, self.described["pinned"])
        names = tuple(_cluster_name(entry, cut) for entry in self.described["cluster_names"])
        view = parse_view(self.described["view"], len(cut.labels))
        return cut.with_extras(names=names, pinned=pinned, earlier=self.earlier, view=view)


def _numbered(cut: Partition, described: Keywords) -> Partition:
    """With the numbers and colours that its clusters had."""
    numbers = described.get("numbers", [])
    if sorted(numbers) == list(range(1, cut.k + 1)):
        cut = cut.renumbered(np.array([0, *numbers], np.int64))
    return cut.with_extras(palette=tuple(described["palette"]))


def project_among(paths: Sequence[str | PathLike[str]]) -> Path | None:
    """The project, if that is what the paths are."""
    projects = [Path(path) for path in paths if Path(path).suffix.lower() == SUFFIX]
    if projects and len(paths) > 1:
        raise InputError(f'"{projects[0].name}" is a project, which holds its own data. Open it alone.')
    return projects[0] if projects else None


# Writing


def write_project(file: BinaryIO, cut: Partition, progress: Progress) -> None:
    about_source, source_arrays = source_part(cut.analysis.source)
    about_result, result_arrays = result_part(cut, with_distances=True)
    write_archive(file, about_result | about_source, {**source_arrays, **result_arrays}, progress)


def source_part(data: Dataset) -> tuple[dict[str, Any], Arrays]:
    about = {
        "title": data.title,
        "kind": data.kind,
        "names": list(data.names),
        "channels": list(data.channels),
        "axis": data.axis and list(data.axis.labels),
        "annotations": {heading: list(cells) for heading, cells in data.annotations.items()},
        "class_column": data.class_column,
        "prices": data.prices,
        "unordered": data.unordered,
        "notes": list(data.notes),
        "options": dict(data.options),
        "paths": list(data.paths),
    }
    arrays = {
        "values": data.series.values if data.series else None,
        "offsets": data.series.offsets if data.series else None,
        "starts": data.starts,
        "times": data.axis.times if data.axis else None,
        "matrix": data.distances,
    }
    return {"data": about}, arrays


def result_part(cut: Partition, *, with_distances: bool) -> tuple[dict[str, Any], Arrays]:
    extras = cut.extras
    described = {
        "version": FORMAT,
        **_described_cut(cut),
        "cluster_names": [_described_name(name) for name in extras.names],
        "view": extras.view.keywords,
        "pinned": extras.pinned and _described_cut(extras.pinned),
        "earlier": extras.earlier and _described_roster(extras.earlier),
    }
    arrays = _tree_arrays(cut.analysis, "", with_distances=with_distances)
    if pinned := extras.pinned:
        own_distances = pinned.analysis.leaf_distances is not cut.analysis.leaf_distances
        arrays |= _tree_arrays(pinned.analysis, PINNED, with_distances=with_distances and own_distances)
    return described, arrays


def _described_cut(cut: Partition) -> dict[str, Any]:
    return {
        "settings": keywords_of(cut.spec),
        "cut": cut_keywords(cut.criterion),
        "palette": cut.extras.palette,
        "numbers": cut.numbers[1:].tolist(),
    }


def _described_roster(roster: Roster) -> dict[str, Any]:
    return {
        "title": roster.title,
        "series": list(roster.series),
        "clusters": roster.labels.tolist(),
        "cluster_names": list(roster.cluster_names),
    }


def _described_name(name: ClusterName) -> dict[str, Any]:
    return {"name": name.text, "members": [name.series[row] for row in name.rows.tolist()], "key": name.key}


def _tree_arrays(analysis: Analysis, prefix: str, *, with_distances: bool) -> dict[str, NDArray[Any] | None]:
    tree = analysis.tree
    stored = with_distances and analysis.leaf_distances.points is None
    slow = stored and _distance_seconds(analysis) > QUICK_SECONDS
    arrays = {
        "rows": analysis.leaf_rows,
        "stand_ins": analysis.assigned_leaves,
        "children": tree.children,
        "heights": tree.heights,
        "groups": tree.groups,
        "ranges": tree.ranges,
        "distances": analysis.leaf_distances.condensed() if slow else None,
    }
    return {prefix + name: array for name, array in arrays.items()}


def _distance_seconds(analysis: Analysis) -> float:
    if analysis.prepared.scaled is None:
        return 0.0
    series = analysis.prepared.series_of(analysis.rows)
    return estimate_seconds(series, analysis.metric, analysis.spec.metric_values, Progress().threads)


# Reading


def read_project(path: Path, progress: Progress, *more_parts: Path) -> Project:
    """A recovery copy keeps its source in a part of its own."""
    progress.stage("Opening the project")
    with opened_archive([path, *more_parts], progress) as archive:
        described = archive.described
        if described["version"] > FORMAT:
            raise InputError(
                f'"{path.name}" was saved by a newer Dendrogram Explorer. Update the program to open it.'
            )
        if described["version"] == 1:
            described = _from_version_1(described)
        source = _dataset(described["data"], archive)
        spec, stored = _stored_tree(described, archive, "")
        pinned = described["pinned"] and _stored_tree(described["pinned"], archive, PINNED)
        _check_extras(described)
        return Project(source, spec, stored, described, pinned, _roster(described.get("earlier")))


def _roster(described: Keywords | None) -> Roster | None:
    if described is None:
        return None
    labels = np.array(described["clusters"], np.int64)
    names = texts(described["cluster_names"], "earlier result")
    require(labels.ndim == 1 and labels.min() >= 0 and labels.max() < len(names), "earlier result")
    return Roster(
        str(described["title"]), texts(described["series"], "earlier result", len(labels)), labels, names
    )


def _from_version_1(described: dict[str, Any]) -> dict[str, Any]:
    names = [
        {"name": name, "members": [], "key": int(key)} for key, name in described["cluster_names"].items()
    ]
    data = described["data"] | {"paths": []}
    return described | {"data": data, "cluster_names": names, "palette": [], "pinned": None}


def _check_extras(described: Keywords) -> None:
    for entry in described["cluster_names"]:
        texts([entry["name"], *entry["members"]], "cluster names")
        require(type(entry["key"]) is int, "cluster names")

    require(isinstance(described["view"], dict), "view")


def _cluster_name(entry: Keywords, cut: Partition) -> ClusterName:
    series = cut.analysis.data.names
    if entry["key"] and entry["key"] in cut.keys[1:]:
        return ClusterName(entry["name"], series, cut.members(cut.keys.index(entry["key"], 1)))
    rows = rows_by_name(entry["members"], series)
    if (rows < 0).any():  # It was given to other data, which the user may come back to.
        return ClusterName(entry["name"], entry["members"], np.arange(len(rows)))
    return ClusterName(entry["name"], series, rows, entry["key"])


def _dataset(about: Any, archive: Archive) -> Dataset:
    names = texts(about["names"], "names")
    channels = texts(about["channels"], "channels")
    n = len(names)
    series = None
    matrix = None
    axis = None
    starts = None
    require(
        about["kind"] in ("series", "features", "distances")
        and about["class_column"] in (None, *about["annotations"]),
        "data",
    )
    if about["kind"] == "distances":
        matrix = archive.get("matrix", np.float64, pair_count(n), low=0)
    else:
        series = Series(
            archive.get("values", np.float64, None, len(channels)), archive.get("offsets", np.int64, n + 1)
        )
        require(
            series.offsets[0] == 0 and series.offsets[-1] == len(series.values) and series.lengths.min() > 0,
            "offsets",
        )
        require(series.even or about["kind"] == "series", "offsets")
        if about["axis"] is not None:
            labels = texts(about["axis"], "time axis")
            axis = Axis(labels, archive.optional("times", np.float64, len(labels)))
            starts = archive.optional("starts", np.int64, n, low=0, high=len(labels))
            require((series.lengths + (0 if starts is None else starts)).max() <= len(labels), "time axis")
    return Dataset(
        names=names,
        series=series,
        distances=matrix,
        kind=about["kind"],
        channels=channels,
        axis=axis,
        starts=starts,
        annotations={heading: texts(cells, "labels", n) for heading, cells in about["annotations"].items()},
        class_column=about["class_column"],
        prices=bool(about["prices"]),
        unordered=bool(about.get("unordered")),
        title=str(about["title"]),
        notes=texts(about["notes"], "notes"),
        paths=texts(about["paths"], "paths"),
        project=str(archive.path.absolute()),
        options=dict(about["options"]),
    )


def _stored_tree(described: Keywords, archive: Archive, prefix: str) -> tuple[Spec, StoredTree]:
    palette = described["palette"]
    require(
        sorted(palette) == list(range(len(palette))) and all(type(each) is int for each in palette), "palette"
    )
    require(all(type(each) is int for each in described.get("numbers", [])), "cluster numbers")
    rows = archive.get(prefix + "rows", np.int64, None, low=0)
    n = len(rows)
    assigned = archive.get(prefix + "stand_ins", np.int64, None, low=-1, high=n - 1)
    require(np.array_equal(assigned[rows], np.arange(n)), "tree")
    children = archive.get(prefix + "children", np.int64, n - 1, 2)
    require(np.array_equal(np.sort(children, axis=None), np.arange(2 * n - 2)), "tree")
    require((children.max(axis=1) < np.arange(n, 2 * n - 1)).all(), "tree")
    heights = archive.get(prefix + "heights", np.float64, n - 1)
    groups = archive.optional(prefix + "groups", np.int64, n - 1, low=0)
    ranges = None if groups is None else archive.optional(prefix + "ranges", np.float64, n - 1)
    condensed = archive.optional(prefix + "distances", np.float64, pair_count(n), low=0)
    try:
        cut = parse_cut(described["cut"], n)
    except InputError as error:
        raise ValueError(f"its cut cannot be right: {error}") from error
    keywords = described["settings"] | {SCHEDULER.key: None}  # A file never leads to the network.
    require(isinstance(keywords.get("label_table", {}), dict), "label table")  # Nor to another file.
    spec = replace(parse_spec(keywords), cut=cut)
    distances = None if condensed is None else DistanceMatrix(condensed)
    return spec, StoredTree(spec, rows, Tree(children, heights, groups, ranges), assigned, distances)
