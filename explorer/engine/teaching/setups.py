"""The data, settings and cut that a table of a lesson file gives."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.engine import readers
from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import WINDOW, Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.reshape import completed_reshaping, reshape
from explorer.engine.data.reshape.cycles import cycle_of
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.criteria import CUT_KEYWORDS, NODES, parse_cut
from explorer.engine.model.keywords import SCHEDULER, revised, sample_spec, settings
from explorer.engine.model.spec import SHORTEST_SHAPE, Spec, completed
from explorer.engine.teaching.claims import Written
from explorer.engine.teaching.generators import GENERATORS, SEED
from explorer.engine.teaching.keys import Section
from explorer.engine.teaching.measures import Setup, rows_named
from explorer.engine.teaching.plane import is_plane, points, with_row

SETUP = "data", "move", "settings", "cut"


def read_setup(table: Section, before: Setup | None, path: Path, progress: Progress) -> Setup:
    """What the table leaves unsaid stays as it was. New data starts from its own defaults."""
    setup = (
        _data(table.get("data", dict), path, progress) if before is None or "data" in table.values else before
    )
    changes = Section(table.get("settings", dict, {}), sorted(settings().keys() - {SCHEDULER.key}))
    if "label_table" in changes.values:
        changes.values = changes.values | {"label_table": _beside(path, changes.get("label_table", str))}
    spec = revised(setup.spec, changes.values)
    clustered = clustered_data(Setup(setup.data, spec), progress)
    spec = with_plain_metric(spec, clustered)
    completed(spec, clustered)
    if "cut" in table.values:
        cut = Section(table.get("cut", dict), [key for key in CUT_KEYWORDS if key != NODES.key])
        spec = replace(spec, cut=parse_cut(cut.values, len(clustered)))
    return Setup(_moved(setup.data, table.get("move", dict, {})), spec)


def clustered_data(setup: Setup, progress: Progress) -> Dataset:
    return reshape(setup.data, completed_reshaping(setup.data, setup.spec.reshaping), progress)


def with_plain_metric(spec: Spec, data: Dataset) -> Spec:
    """Series are taught with DTW at its usual window unless others are named, whatever their number or dates."""
    if cycle_of(data):
        spec = replace(spec, metric_values=Values({WINDOW.key: WINDOW.default, **spec.metric_values}))
    has_shape = data.kind == "series" and data.series is not None and data.series.longest >= SHORTEST_SHAPE
    return replace(spec, metric="dtw") if has_shape and not spec.metric else spec


def _moved(data: Dataset, places: Mapping[str, Any]) -> Dataset:
    if places and not is_plane(data):
        raise InputError('"move" is for points on a plane.')
    for row, name in zip(rows_named(data, list(places)), places, strict=True):
        data = with_row(data, row, _numbers(name, places[name], "points"))
    return data


def _data(values: Mapping[str, Any], path: Path, progress: Progress) -> Setup:
    if "sample" in values:
        sample = find(SAMPLES, Section(values, ("sample",)).get("sample", str), "sample")
        return Setup(sample.data(), sample_spec(sample))
    if "generator" in values:
        generator = find(GENERATORS, str(values["generator"]), "generator")
        table = Section(values, ("generator", "title", SEED.key, *(param.key for param in generator.params)))
        return Setup(replace(generator.data(values), title=table.get("title", str, generator.label)))
    if "file" in values:
        name = Section(values, ("file", *(option.key for option in readers.OPTIONS))).get("file", str)
        options = {key: value for key, value in values.items() if key != "file"}
        return Setup(readers.load(_beside(path, name), progress=progress, **options))
    table = Section(values, ("sample", "generator", "file", "points", "series", "title"))
    kind = "series" if "series" in values else "points"
    data = _inline(table.get(kind, dict, {}), kind)
    return Setup(replace(data, title=table.get("title", str, path.stem)))


def _beside(lesson: Path, name: str) -> str:
    """A lesson reads no file but those in its own folder."""
    folder = lesson.resolve().parent
    file = folder / name
    if set(name) & set("/\\:\0") or file.resolve().parent != folder or not file.is_file():
        raise InputError(f'There is no file "{name}" beside the lesson. Give its name alone, with no folder.')
    return str(file)


def _inline(rows: Mapping[str, Any], kind: str) -> Dataset:
    if len(rows) < 2:
        raise InputError('"data" needs a sample, a generator, a file, or at least two points or series.')
    arrays = [_numbers(name, row, kind) for name, row in rows.items()]
    if kind == "points":
        return points(np.array(arrays), list(rows))
    return Dataset(names=list(rows), series=Series.of(arrays))


def _numbers(name: str, row: Any, kind: str) -> Floats:
    numbers = isinstance(row, list) and all(
        type(each) in (int, Written) and abs(each) < 1e100 for each in row
    )
    if not (numbers and (len(row) == 2 if kind == "points" else len(row) >= 1)):
        raise InputError(
            f'"{name}" must be a list of {"two " * (kind == "points")}numbers, such as [1, 2.5].'
        )
    return np.array(row, float)
