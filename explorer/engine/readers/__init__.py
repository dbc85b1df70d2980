"""From the files that people have to a `Dataset`."""

from explorer.engine.readers.arrays import as_dataset
from explorer.engine.readers.assemble import describe
from explorer.engine.readers.loading import load
from explorer.engine.readers.options import OPTIONS
from explorer.engine.readers.previews import ColumnRole, Preview, inspect, preview
from explorer.engine.readers.sources import SUFFIXES, Pasted, Source, given_paths
from explorer.engine.readers.table import CellError

__all__ = [
    "OPTIONS",
    "SUFFIXES",
    "CellError",
    "ColumnRole",
    "Pasted",
    "Preview",
    "Source",
    "as_dataset",
    "describe",
    "given_paths",
    "inspect",
    "load",
    "preview",
]
