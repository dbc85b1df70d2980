"""From the files that people have to a `Dataset`."""

from explorer.engine.readers.build.assemble import describe
from explorer.engine.readers.formats.catalogue import SUFFIXES
from explorer.engine.readers.infer.table import CellError
from explorer.engine.readers.loading import Pasted, Source, as_dataset, given_paths, load
from explorer.engine.readers.options import OPTIONS
from explorer.engine.readers.previews import ColumnRole, Preview, inspect, preview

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
