"""Saving one table that is not part of a cut, such as where new series were placed."""

from collections.abc import Iterable
from pathlib import Path

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.writers.atomic import replacing
from explorer.engine.writers.protection import protect_source
from explorer.engine.writers.sheets import Table, write_csv
from explorer.engine.writers.workbook import write_workbook

SUFFIXES = ".csv", ".xlsx"


def save_table(title: str, table: Table, path: Path, sources: Iterable[Dataset], progress: Progress) -> None:
    """The files of the `sources` are never written over."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f'The name "{path.name}" must end in one of: {", ".join(SUFFIXES)}.')
    for source in sources:
        protect_source(path, source)
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            write_csv(file, table, progress)
        else:
            write_workbook(file, {title: table}, progress)
