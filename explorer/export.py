"""Saving a result in any form. The window, the command line and the API all come through here."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Choice
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find, registry
from explorer.engine.core.text import printable, readable
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.model.project import SUFFIX, write_project
from explorer.engine.writers import tables, trees
from explorer.engine.writers.atomic import replacing
from explorer.engine.writers.content import Content, ExportRequest, Size
from explorer.engine.writers.figure_sizes import figure_size
from explorer.engine.writers.protection import protect_source

IMAGES = ".png", ".svg", ".pdf"


def _write_figure(kind: str, file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import figures  # Only now, as it loads Qt.

    file.write(figures.of_cut(request.cut, kind, request.suffix, request.size, request.progress))


def _write_report(file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import figures

    file.write(printable(figures.report_page(request.cut, request.progress)).encode())


def _figure(key: str, label: str, summary: str) -> Content:
    write = partial(_write_figure, key)
    return Content(
        key=key, label=label, summary=summary, family="Figures", suffixes=IMAGES, write=write, draws=True
    )


PROJECT = Content(
    key="project",
    label="Project",
    summary="Everything needed to go on later.",
    suffixes=(SUFFIX,),
    write=lambda file, request: write_project(file, request.cut, request.progress),
)
CONTENTS = registry(
    tables.WORKBOOK,
    *tables.SINGLE_TABLES,
    trees.NEWICK,
    trees.LINKAGE_MATRIX,
    _figure("overview", "Tree, clusters and silhouettes", "The three main views together."),
    _figure("dendrogram", "Dendrogram", "The tree with its cut."),
    _figure("tall", "Dendrogram with every name", "As tall as it takes to name every leaf."),
    _figure("cards", "Cluster cards", "A card for each cluster."),
    _figure("silhouettes", "Silhouettes", "The silhouette plot."),
    Content(
        key="report",
        label="Report",
        summary="One page with figures, clusters, evidence and methods.",
        suffixes=(".html",),
        write=_write_report,
        draws=True,
    ),
    PROJECT,
)
"""The first with a suffix is what that suffix usually holds."""


def content_choice() -> Choice:
    labels = {key: content.label for key, content in CONTENTS.items()}
    return Choice("content", "Content", "What to write, if not the usual for the suffix.", options=labels)


def content_for(path: Path, key: str | None) -> Content:
    """The content named, or else the first that has the path's suffix."""
    offered = [find(CONTENTS, key, "content")] if key else list(CONTENTS.values())
    for content in offered:
        if path.suffix.lower() in content.suffixes:
            return content
    suffixes = dict.fromkeys(suffix for content in offered for suffix in content.suffixes)
    raise InputError(f'The name "{path.name}" must end in one of: {", ".join(suffixes)}.')


def check(path: Path, content: Content, size: Size | None, source: Dataset, leaves: int) -> None:
    """Refuse what can be refused before anything is computed or written. The tree has about that many `leaves`."""
    protect_source(path, replace(source, project="") if content is PROJECT else source)
    if content.suffixes == IMAGES:
        figure_size(content.key, path.suffix.lower(), size, leaves=leaves, k=1)


def save(cut: Partition, path: Path, content: Content, progress: Progress, size: Size | None = None) -> None:
    """If the content `draws`, Qt must have been started."""
    check(path, content, size, cut.analysis.source, cut.analysis.tree.n)
    progress.stage(f"Writing {readable(path.name)}")
    cut.score(progress.quiet())
    with replacing(path) as file:
        content.write(file, ExportRequest(cut, path.suffix.lower(), size, progress))
