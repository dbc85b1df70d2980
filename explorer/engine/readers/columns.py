"""A table as columns of text, such as labels to attach to series."""

from typing import Any

from explorer.engine.core.errors import InputError, errors_in
from explorer.engine.core.progress import Progress
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.formats.catalogue import SUFFIXES, format_of
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.formats.files import Request, files_in
from explorer.engine.readers.formats.frames import frame_cells, is_frame
from explorer.engine.readers.loading import given_paths


def read_columns(source: Any) -> dict[str, list[str]]:
    """From a file or a DataFrame, by heading."""
    if is_frame(source):
        return _columns(frame_cells(source, {}))
    path = given_paths([source])[0]
    with errors_in(path.name):
        file = files_in(path, SUFFIXES)[0]
        cells = format_of(file).read(Request(file, {}, Progress()))
        if not isinstance(cells, Cells):
            raise InputError("It is not a table of labels. Give one with headings, such as a CSV file.")
        return _columns(cells)


def _columns(cells: Cells) -> dict[str, list[str]]:
    """The headings are the first row that is more than a title."""
    header = next((row for row, kinds in enumerate(cells.kinds) if len(kinds.replace(" ", "")) > 1), 0)
    columns = range(cells.width)
    body = cells.read(header + 1, columns, ".", Progress())
    body = body.keep(body.label_counts() > 0)
    headings = unique([cells.cell(header, at) for at in columns])
    return {headings[at]: body.labels[at].at() for at in columns if any(body.labels[at].texts)}
