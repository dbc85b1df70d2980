"""The functions that scripts call. docs/scripting.md describes them."""

import os
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import cleandoc
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from explorer import export, qt
from explorer.engine import readers
from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import log_notes
from explorer.engine.core.params import WINDOW, Choice, Param
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.groupings import other_groupings
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.figure import FIGURE_PARAMS
from explorer.engine.model.keywords import parse_spec, settings, unused
from explorer.engine.model.pipeline import run
from explorer.engine.model.project import project_among, read_project
from explorer.engine.model.stages import Stages
from explorer.engine.writers.content import with_figure

if TYPE_CHECKING:
    from explorer.ui.main_window import MainWindow

FilePath = str | os.PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])


def _listing(params: Mapping[str, Param]) -> Callable[[Function], Function]:
    """Put the keywords that the registries give in the place of {keywords} in a docstring."""

    def decorate(function: Function) -> Function:
        lines = []
        for key, param in params.items():
            choices = f" One of: {', '.join(param.options)}." if isinstance(param, Choice) else ""
            lines += [
                key,
                *textwrap.wrap(param.summary + choices, 100, initial_indent="    ", subsequent_indent="    "),
            ]
        function.__doc__ = cleandoc(function.__doc__ or "").replace("{keywords}", "\n".join(lines))
        return function

    return decorate


@_listing({option.key: option for option in readers.OPTIONS})
def load(source: readers.Source, **options: Any) -> Dataset:
    """Read a file, several files or a folder. Each keyword overrides what would be guessed.

    Parameters
    ----------
    source : path, or a list of paths
        A project file gives the data that it holds.
    {keywords}

    Returns
    -------
    Dataset

    Examples
    --------
    >>> data = explorer.load("prices.csv", value_columns=["A", "B", "C"])
    >>> data.names, data.series[0].shape
    (['A', 'B', 'C'], (48, 1))
    """
    if project := project_among(readers.given_paths(source)):
        return read_project(project, Progress()).source
    return readers.load(source, **options)


def distances(data: Any, metric: str | None = None, *, threads: int | None = None, **options: Any) -> Floats:
    """The distance between every two series.

    Parameters
    ----------
    data, metric, threads, **options
        As for `cluster`, but series are compared by DTW unless a metric is named.

    Returns
    -------
    numpy.ndarray
        Condensed, in SciPy's order, among the series that can be compared.

    Examples
    --------
    >>> explorer.distances([[0, 0, 0], [0, 3, 4], [0, 0, 1]], "manhattan", normalize="none")
    array([7., 1., 6.])
    """
    source = readers.as_dataset(data, precomputed=metric == "precomputed")
    spec = parse_spec({"metric": metric, WINDOW.key: WINDOW.default, **options})
    stages = Stages(source, spec, Progress(threads), may_blend=False)
    log_notes([*unused(options, stages.spec, str), *stages.prepared.notes])
    return stages.distances(stages.prepared.rows).condensed()


@_listing(settings())
def cluster(
    data: Any,
    metric: str | None = None,
    linkage: str | None = None,
    *,
    threads: int | None = None,
    **options: Any,
) -> Analysis:
    """Build the tree. Settings that are not given follow the data.

    Whatever is filled, stretched, left out or not used is logged as a warning of the logger "explorer".

    Parameters
    ----------
    data : Dataset, array, DataFrame or list of arrays
        A DataFrame is read like the same table in a file. An array has a series in each row, or is
        (series, length, channels). With metric="precomputed", a square or condensed matrix of distances.
    threads
        How many cores to use; all by default. Results do not depend on it.
    {keywords}

    Returns
    -------
    Analysis
        Its `cut` gives the clusters.

    Examples
    --------
    >>> series = [[0, 1, 0, 0], [0, 0, 1, 0], [3, 2, 1, 0], [4, 3, 1, 0]]
    >>> explorer.cluster(series, "dtw", "ward", window=1).cut(k=2).labels
    array([1, 1, 2, 2])
    """
    source = readers.as_dataset(data, precomputed=metric == "precomputed")
    spec = parse_spec({"metric": metric, "linkage": linkage, **options})
    analysis = run(source, replace(spec, cut=ByCount(1)), Progress(threads)).analysis
    log_notes([*unused(options, analysis.spec, str), *analysis.notes])
    return analysis


def suggest(data: Any, *, threads: int | None = None, **options: Any) -> list[Analysis]:
    """Build up to five unlike trees of the same data, by level, timing, shape, rhythm and so on.

    Parameters
    ----------
    data, threads, **options
        As for `cluster`. Options of reshaping and preparation hold for all the trees.

    Returns
    -------
    list of Analysis
        The first is what `cluster` gives. Above 2,000 series, the others are of a sample.

    Examples
    --------
    >>> series = [[0, 1, 0, 0], [9, 10, 9, 9], [3, 2, 1, 0], [12, 11, 10, 9]]
    >>> [analysis.cut(k=2).labels.tolist() for analysis in explorer.suggest(series)][:2]
    [[1, 1, 2, 2], [1, 2, 1, 2]]
    """
    source = readers.as_dataset(data, precomputed=options.get("metric") == "precomputed")
    analyses = [each.cut.analysis for each in other_groupings(source, parse_spec(options), Progress(threads))]
    log_notes([*unused(options, analyses[0].spec, str), *analyses[0].notes])
    return analyses


def open_project(path: FilePath) -> Partition:
    """Open a project file.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Partition
        The saved cut, which keeps its cluster names, pin and view. Its `analysis` has the tree and the data.

    Examples
    --------
    >>> explorer.save(explorer.cluster([[0], [1], [10], [12]]).cut(k=2), "work.dendro")
    >>> explorer.open_project("work.dendro").labels
    array([1, 1, 2, 2])
    """
    return read_project(Path(path), Progress()).run(Progress())


@_listing({"content": export.content_choice(), **FIGURE_PARAMS})
def save(cut: Partition | Analysis, path: FilePath, content: str | None = None, **figure: Any) -> None:
    """Write a table, tree, figure, report or project. An existing file is replaced only by a complete one.

    Parameters
    ----------
    cut : Partition or Analysis
        An analysis stands for its recommended cut.
    path : str or path
        Its suffix picks the format, and the usual content for that.
    {keywords}

    Examples
    --------
    >>> cut = explorer.cluster(explorer.load("prices.csv")).cut(k=3)
    >>> explorer.save(cut, "clusters.xlsx")
    >>> explorer.save(cut, "tree.pdf", content="dendrogram")
    >>> explorer.save(cut, "figure.pdf", content="heatmap", title="Prices", width_mm=170, font_size=8)
    """
    if not isinstance(cut, Partition | Analysis):
        raise InputError(f"Only a cut or an analysis can be saved, not a {type(cut).__name__}.")
    entry = export.content_for(Path(path), content)
    if entry.draws:
        qt.application(offscreen=not qt.has_display())
    result = cut.cut() if isinstance(cut, Analysis) else cut
    export.save(with_figure(result, **figure), Path(path), entry, Progress())


def show(result: Analysis | Partition | Dataset | None = None, block: bool | None = None) -> "MainWindow":
    """Open the window.

    Parameters
    ----------
    result : Analysis, Partition or Dataset
        With none, the window opens on its start page.
    block : bool
        Whether to wait until the window is closed. By default a script waits, and IPython or Jupyter goes on.

    Returns
    -------
    MainWindow
        Its `cut` is the one chosen by eye, and `is_settled()` says whether every visible view is current.

    Examples
    --------
    >>> window = explorer.show(explorer.cluster([[0], [1], [10]]).cut(k=2), block=False)
    >>> window.cut.k, window.close()
    (2, True)
    """
    if not isinstance(result, Analysis | Partition | Dataset | None):
        result = readers.as_dataset(result)
    from explorer.ui import app  # Only now, as it loads Qt.

    return app.show(result.cut() if isinstance(result, Analysis) else result, block)
