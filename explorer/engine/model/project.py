"""The project file: JSON and arrays in a zip. docs/projects.md describes the format."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import pair_count
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress, require_memory
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.model.partition import Partition, Recipe
from explorer.engine.model.pipeline import Pipeline, Stored, distance_seconds
from explorer.engine.model.spec import Options, resolve
from explorer.engine.writers.contents import Result

SUFFIX = ".dendro"
VERSION = 1
QUICK_SECONDS = 1.5
"""Distances that take less than this to compute again are not stored."""
JSON_LIMIT = 500_000_000
CHUNK = 1 << 23
CUT_KEYS = {"k": int, "height": float, "nodes": list, "dynamic": int, "min_size": int}


@dataclass(frozen=True)
class Project:
    data: Dataset
    options: Options
    recipe: Recipe
    names: Mapping[int, str]
    view: Mapping[str, Any]
    stored: Stored

    def cut(self, progress: Progress) -> Partition:
        analysis = Pipeline().run(self.data, resolve(self.data, self.options), progress, stored=self.stored)
        return analysis.cut(**self.recipe, progress=progress)


def is_project(paths: Sequence[str | Path]) -> bool:
    return len(paths) == 1 and Path(paths[0]).suffix.lower() == SUFFIX


def write_project(file: BinaryIO, result: Result, progress: Progress, with_distances: bool = True) -> None:
    analysis = result.cut.analysis
    data, tree = analysis.data, analysis.tree
    described = {
        "version": VERSION,
        "data": {
            "title": data.title,
            "kind": data.kind,
            "names": list(data.names),
            "channels": list(data.channels),
            "axis": data.axis and list(data.axis.labels),
            "annotations": {heading: list(cells) for heading, cells in data.annotations.items()},
            "class_column": data.class_column,
            "prices": data.prices,
            "notes": list(data.notes),
            "options": dict(data.options),
        },
        "settings": analysis.settings.keywords,
        "cut": dict(result.cut.recipe),
        "cluster_names": {str(key): name for key, name in result.names.items()},
        "view": dict(result.view),
    }
    slow = with_distances and distance_seconds(analysis) > QUICK_SECONDS
    arrays: dict[str, NDArray[Any] | None] = {
        "values": data.series.values if data.series else None,
        "offsets": data.series.offsets if data.series else None,
        "starts": data.starts,
        "times": data.axis.times if data.axis else None,
        "matrix": data.distances,
        "rows": analysis.rows,
        "stand_ins": analysis.assigned_leaves,
        "children": tree.children,
        "heights": tree.heights,
        "groups": tree.groups,
        "ranges": tree.ranges,
        "distances": analysis.distances if slow else None,
    }
    total = sum(array.nbytes for array in arrays.values() if array is not None)
    progress.stage("Saving")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("project.json", json.dumps(described, allow_nan=False), zipfile.ZIP_DEFLATED)
        for name, array in arrays.items():
            if array is not None:
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    array = np.ascontiguousarray(array, "<f8" if array.dtype.kind == "f" else "<i8")
                    np.lib.format.write_array_header_1_0(
                        member, np.lib.format.header_data_from_array_1_0(array)
                    )
                    for first in range(0, array.size, CHUNK // 8):
                        member.write(array.reshape(-1)[first : first + CHUNK // 8].data)
                        progress.update(min(file.tell() / total, 1))


def read_project(path: str | Path, progress: Progress) -> Project:
    progress.stage("Opening the project")
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.getinfo("project.json").file_size > JSON_LIMIT:
                raise InputError(
                    f'"{name}" holds over {JSON_LIMIT // 10**6} MB of text, more than any project has.'
                )
            require_memory(sum(each.file_size for each in archive.infolist()), f'Opening "{name}"', "")
            described = json.loads(archive.read("project.json"))
            if described["version"] > VERSION:
                raise InputError(
                    f'"{name}" was saved by a newer Dendrogram Explorer. Update the program to open it.'
                )
            return _project(described, _Arrays(archive, progress), str(path))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f'Could not open "{path}": {error.strerror or "it is damaged"}.') from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,
        MemoryError,
    ) as error:
        raise InputError(f'"{name}" is damaged, or is not a project file ({error}).') from error


@dataclass(frozen=True)
class _Arrays:
    """The kernels trust their input, so every array is checked on its way in."""

    archive: zipfile.ZipFile
    progress: Progress

    def has(self, name: str) -> bool:
        return f"{name}.npy" in self.archive.namelist()

    def get(self, name: str, kind: type, *shape: int | None, low: float = -1e308, high: float = 1e308) -> Any:
        self.progress.check()
        with self.archive.open(f"{name}.npy") as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
        fits = array.ndim == len(shape) and all(
            size in (None, found) for size, found in zip(shape, array.shape, strict=True)
        )
        _require(array.dtype == kind and fits and array.size > 0, name)
        least, most = (
            (np.fmin.reduce(array, None), np.fmax.reduce(array, None))
            if name == "values"
            else (array.min(), array.max())
        )
        _require(low <= least and most <= high, name)
        return np.ascontiguousarray(array)

    def optional(
        self, name: str, kind: type, *shape: int | None, low: float = -1e308, high: float = 1e308
    ) -> Any:
        return self.get(name, kind, *shape, low=low, high=high) if self.has(name) else None


def _require(sound: object, part: str) -> None:
    if not sound:
        raise ValueError(f"its {part} cannot be right")


def _texts(cells: Any, part: str, count: int | None = None) -> list[str]:
    _require(
        isinstance(cells, list)
        and all(isinstance(cell, str) for cell in cells)
        and count in (None, len(cells)),
        part,
    )
    return list(cells)


def _dataset(about: Any, arrays: _Arrays, path: str) -> Dataset:
    names, channels = _texts(about["names"], "names"), _texts(about["channels"], "channels")
    n, series, matrix, axis, starts = len(names), None, None, None, None
    _require(
        about["kind"] in ("series", "features", "distances")
        and about["class_column"] in (None, *about["annotations"]),
        "data",
    )
    if about["kind"] == "distances":
        matrix = arrays.get("matrix", np.float64, pair_count(n), low=0)
    else:
        series = Series(
            arrays.get("values", np.float64, None, len(channels)), arrays.get("offsets", np.int64, n + 1)
        )
        _require(
            series.offsets[0] == 0 and series.offsets[-1] == len(series.values) and series.lengths.min() > 0,
            "offsets",
        )
        _require(series.even or about["kind"] == "series", "offsets")
        if about["axis"] is not None:
            labels = _texts(about["axis"], "time axis")
            axis = Axis(labels, arrays.optional("times", np.float64, len(labels)))
            starts = arrays.optional("starts", np.int64, n, low=0, high=len(labels))
            _require((series.lengths + (0 if starts is None else starts)).max() <= len(labels), "time axis")
    return Dataset(
        names=names,
        series=series,
        distances=matrix,
        kind=about["kind"],
        channels=channels,
        axis=axis,
        starts=starts,
        annotations={heading: _texts(cells, "labels", n) for heading, cells in about["annotations"].items()},
        class_column=about["class_column"],
        prices=bool(about["prices"]),
        title=str(about["title"]),
        notes=_texts(about["notes"], "notes"),
        paths=(path,),
        options=dict(about["options"]),
    )


def _project(described: Any, arrays: _Arrays, path: str) -> Project:
    data = _dataset(described["data"], arrays, path)
    rows = arrays.get("rows", np.int64, None, low=0, high=len(data) - 1)
    n = len(rows)
    children = arrays.get("children", np.int64, n - 1, 2)
    each_once = np.array_equal(np.sort(children, axis=None), np.arange(2 * n - 2))
    _require(
        (np.diff(rows) > 0).all() and each_once and (children.max(axis=1) < np.arange(n, 2 * n - 1)).all(),
        "tree",
    )
    groups, ranges = (
        arrays.optional("groups", np.int64, n - 1, low=0),
        arrays.optional("ranges", np.float64, n - 1),
    )
    tree = Tree(
        children, arrays.get("heights", np.float64, n - 1), groups, None if groups is None else ranges
    )
    assigned_leaves = arrays.get("stand_ins", np.int64, len(data), low=-1, high=n - 1)
    _require(np.array_equal(assigned_leaves[rows], np.arange(n)), "tree")
    stored = Stored(
        tree, rows, assigned_leaves, arrays.optional("distances", np.float64, pair_count(n), low=0)
    )
    options = {
        key: value for key, value in described["settings"].items() if key != "scheduler"
    }  # A file never leads to the network.
    resolve(data, options)
    recipe = {key: CUT_KEYS[key](value) for key, value in described["cut"].items()}
    _require(all(isinstance(node, int) and 0 <= node < 2 * n for node in recipe.get("nodes", ())), "cut")
    names = {int(key): str(name) for key, name in described["cluster_names"].items()}
    return Project(data, options, recipe, names, dict(described["view"]), stored)
