"""Saving a result in any form. The window, the command line and the API all come through here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, find, registry
from explorer.engine.model.project import SUFFIX, write_project
from explorer.engine.writers.atomic import protect, replacing
from explorer.engine.writers.contents import TABLES, Result
from explorer.engine.writers.methods import methods_paragraph
from explorer.engine.writers.newick import newick
from explorer.engine.writers.tables import Table, write_csv, write_workbook
from explorer.qt import has_display

IMAGES = ".png", ".svg", ".pdf"
Size = tuple[int, int]


@dataclass(frozen=True)
class Order:
    result: Result
    suffix: str
    size: Size | None
    progress: Progress


@dataclass(frozen=True, kw_only=True)
class Content(Method):
    suffixes: tuple[str, ...]
    write: Callable[[BinaryIO, Order], object]


def _tables(keys: tuple[str, ...], file: BinaryIO, order: Order) -> None:
    result = order.result
    if len(keys) > 1 and result.cut.analysis.data.series is None:
        keys = tuple(key for key in keys if key != "curves")
    tables = {TABLES[key].label: TABLES[key].make(result, order.progress) for key in keys}
    if order.suffix == ".csv":
        write_csv(file, tables[TABLES[keys[0]].label], order.progress)
    else:
        about = Table.of({"Methods": methods_paragraph(result.cut).replace(". ", ".\n").splitlines()})
        write_workbook(file, {**tables, "Methods": about}, order.progress)


def _figure(kind: str, file: BinaryIO, order: Order) -> None:
    pass

    from explorer.drawing import figures

    file.write(figures.of_result(order.result, kind, order.suffix, order.size, order.progress))


def _report(file: BinaryIO, order: Order) -> None:
    pass

    from explorer.drawing import figures

    file.write(figures.report_page(order.result, order.progress).encode())


CONTENTS = registry(
    Content(
        key="workbook",
        label="Workbook",
        summary="Membership, cluster summaries, typical curves and merges, a sheet each.",
        family="Tables",
        suffixes=(".xlsx",),
        write=partial(_tables, ("membership", "clusters", "curves", "merges")),
    ),
    *(
        Content(
            key=key,
            label=kind.label,
            summary=kind.summary,
            family="Tables",
            suffixes=(".csv", ".xlsx"),
            write=partial(_tables, (key,)),
        )
        for key, kind in TABLES.items()
    ),
    Content(
        key="newick",
        label="Newick",
        summary="The tree, for tree viewers and R.",
        family="Tree",
        suffixes=(".nwk", ".newick", ".tre"),
        write=lambda file, order: file.write(newick(order.result.cut.analysis).encode()),
    ),
    Content(
        key="linkage",
        label="SciPy linkage matrix",
        summary="The tree as an array for numpy.load.",
        family="Tree",
        suffixes=(".npy",),
        write=lambda file, order: np.save(file, order.result.cut.analysis.linkage_matrix),
    ),
    *(
        Content(
            key=key,
            label=label,
            summary=summary,
            family="Figures",
            suffixes=IMAGES,
            write=partial(_figure, key),
        )
        for key, label, summary in (
            ("overview", "Tree, clusters and silhouettes", "The three main views together."),
            ("dendrogram", "Dendrogram", "The tree with its cut."),
            ("tall", "Dendrogram with every name", "As tall as it takes to name every leaf."),
            ("cards", "Cluster cards", "A card for each cluster."),
            ("silhouettes", "Silhouettes", "The silhouette plot."),
        )
    ),
    Content(
        key="report",
        label="Report",
        summary="One page with figures, clusters, evidence and methods.",
        suffixes=(".html",),
        write=_report,
    ),
    Content(
        key="project",
        label="Project",
        summary="Everything needed to go on later.",
        suffixes=(SUFFIX,),
        write=lambda file, order: write_project(file, order.result, order.progress),
    ),
)


def content_for(path: Path, key: str | None) -> Content:
    """The content named, or else the first that has the path's suffix."""
    offered = [find(CONTENTS, key, "content")] if key else list(CONTENTS.values())
    for content in offered:
        if path.suffix.lower() in content.suffixes:
            return content
    suffixes = dict.fromkeys(suffix for content in offered for suffix in content.suffixes)
    raise InputError(f'The name "{path.name}" must end in one of: {", ".join(suffixes)}.')


def prepare_to_draw(path: Path, key: str | None, offscreen: bool = True) -> None:
    """Text is drawn by Qt, which must be started on the main thread before any figure is."""
    if content_for(path, key).suffixes in (IMAGES, (".html",)):
        from explorer.ui import app

        app.application(offscreen or not has_display())


def save(result: Result, path: Path, key: str | None, progress: Progress, size: Size | None = None) -> None:
    content = content_for(path, key)
    if content.key != "project":
        protect(path, result.cut.analysis.data.paths)
    progress.stage(f"Writing {path.name}")
    result.cut.score(progress.quiet())
    with replacing(path) as file:
        content.write(file, Order(result, path.suffix.lower(), size, progress))
