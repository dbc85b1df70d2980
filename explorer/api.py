"""The functions that scripts call. docs/scripting.md describes them."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer import export
from explorer.engine import readers
from explorer.engine.core.arrays import Floats
from explorer.engine.core.notes import Note
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.partition import Partition
from explorer.engine.model.pipeline import Pipeline, distances_among
from explorer.engine.model.project import is_project, read_project
from explorer.engine.model.spec import resolve
from explorer.engine.writers.contents import Result

if TYPE_CHECKING:
    from explorer.ui.main_window import MainWindow

FilePath = str | os.PathLike[str]


def load(source: readers.Source, **options: Any) -> Dataset:
    """Read a file, several files or a folder. The keywords override what would be guessed."""
    if isinstance(source, str | os.PathLike) and is_project([Path(source)]):
        return read_project(Path(source), Progress()).data
    return readers.load(source, **options)


def distances(data: Any, metric: str | None = None, *, threads: int | None = None, **options: Any) -> Floats:
    """Condensed distances, in SciPy's order, among the series that can be compared."""
    data, progress = readers.as_dataset(data, precomputed=metric == "precomputed"), Progress(threads)
    settings = resolve(data, {"metric": metric, **options})
    prepared = Pipeline().prepared(data, settings, progress)
    _tell(prepared.notes)
    series = prepared.scaled.series if prepared.scaled else None
    return distances_among(data, settings, prepared.rows, series, progress)


def cluster(
    data: Any,
    metric: str | None = None,
    linkage: str | None = None,
    *,
    threads: int | None = None,
    **options: Any,
) -> Analysis:
    """Build the tree. Settings that are not given follow the data."""
    data = readers.as_dataset(data, precomputed=metric == "precomputed")
    analysis = Pipeline().run(
        data, resolve(data, {"metric": metric, "linkage": linkage, **options}), Progress(threads)
    )
    _tell(analysis.notes)
    return analysis


def open_project(path: FilePath) -> Partition:
    """The cut that a project file holds. Its `analysis` has the tree and the data."""
    return read_project(Path(path), Progress()).cut(Progress())


def save(cut: Partition, path: FilePath, content: str | None = None) -> None:
    """Write a table, tree, figure, report or project. The suffix picks the format and the usual content."""
    export.prepare_to_draw(Path(path), content, offscreen=False)
    export.save(Result(cut), Path(path), content, Progress())


def show(result: Analysis | Partition | Dataset | None = None, block: bool | None = None) -> "MainWindow":
    """Open the window. By default a script waits until it is closed, and IPython or Jupyter goes on."""
    from explorer.ui import app

    return app.show(result.cut() if isinstance(result, Analysis) else result, block)


def _tell(notes: Iterable[Note]) -> None:
    for note in notes:
        logging.getLogger("explorer").warning("%s", note)
