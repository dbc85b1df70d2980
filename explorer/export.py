"""Saving a result in any form. The window, the command line and the API all come through here."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from explorer.drawing.kinds import FIGURES, FigureKind
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Choice
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import find, registry
from explorer.engine.core.text import readable
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Partition
from explorer.engine.model.figure import FigureSettings
from explorer.engine.model.project import SUFFIX, write_project
from explorer.engine.writers import tables, trees
from explorer.engine.writers.atomic import replacing
from explorer.engine.writers.content import Content, ExportRequest, Size
from explorer.engine.writers.figure_sizes import NAME_UNITS, page_for, tall_page
from explorer.engine.writers.protection import protect_label_table, protect_source

IMAGES = ".png", ".svg", ".pdf"
_USUAL = FigureSettings()


def _write_figure(kind: str, file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import figures, rendering  # Only now, as they load Qt.

    drawing, page = figures.of_cut(request.cut, kind, request.progress, request.size)
    file.write(rendering.render(drawing, page, request.suffix))


def _write_report(file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import report_pages

    if request.suffix == ".pdf":
        file.write(report_pages.report_pdf(request.cut, request.progress))
    else:
        file.write(report_pages.report_html(request.cut, request.progress).encode())


def _write_slides(file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import handouts, rendering

    pages = handouts.slides(request.cut, request.progress)
    file.write(rendering.pdf_of(pages, handouts.SLIDE, request.progress))


def _write_worksheet(file: BinaryIO, request: ExportRequest) -> None:
    from explorer.drawing import handouts, rendering

    pages = handouts.worksheet(request.cut, request.progress)
    file.write(rendering.pdf_of(pages, handouts.A4, request.progress))


def _figure(kind: FigureKind) -> Content:
    return Content(
        key=kind.key,
        label=kind.label,
        summary=kind.summary,
        family="Figures",
        suffixes=IMAGES,
        write=partial(_write_figure, kind.key),
        draws=True,
    )


_handout = partial(Content, family="Handouts", suffixes=(".pdf",), draws=True)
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
    *map(_figure, FIGURES.values()),
    Content(
        key="report",
        label="Report",
        summary="The findings, with figures, evidence, members and methods.",
        suffixes=(".html", ".pdf"),
        write=_write_report,
        draws=True,
    ),
    _handout(
        key="steps",
        label="Slides",
        summary="A page for each merge, with the tree, the tables and the caption.",
        write=_write_slides,
    ),
    _handout(
        key="worksheet",
        label="Worksheet",
        summary="An exercise with blank tables, then its answers.",
        write=_write_worksheet,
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


def check(
    path: Path,
    content: Content,
    size: Size | None,
    source: Dataset,
    leaves: int,
    settings: FigureSettings = _USUAL,
) -> None:
    """Refuse what can be refused before anything is computed or written. The tree has about that many `leaves`."""
    protect_source(path, replace(source, project="") if content is PROJECT else source)
    if content.suffixes == IMAGES:
        paged = tall_page if content.key == "tall" else page_for
        paged(settings, leaves * NAME_UNITS, size).require_fit(path.suffix.lower())


def save(cut: Partition, path: Path, content: Content, progress: Progress, size: Size | None = None) -> None:
    """If the content `draws`, Qt must have been started."""
    check(path, content, size, cut.analysis.source, cut.analysis.tree.n, cut.extras.view.display.figure)
    protect_label_table(path, cut.spec)
    progress.stage(f"Writing {readable(path.name)}")
    cut.score(progress.quiet())
    with replacing(path) as file:
        content.write(file, ExportRequest(cut, path.suffix.lower(), size, progress))
