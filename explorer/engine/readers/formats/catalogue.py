"""The formats, each known by how its content begins. A file's suffix only says which files of a folder to try."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.formats.archives import is_archive, read_archive
from explorer.engine.readers.formats.arrays import read_matlab, read_npy
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.formats.files import File, Request
from explorer.engine.readers.formats.frames import read_json, read_parquet, read_stata
from explorer.engine.readers.formats.phylip import is_phylip, read_phylip
from explorer.engine.readers.formats.text import TextCells, read_text
from explorer.engine.readers.formats.workbooks import read_workbook

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".gct")


@dataclass(frozen=True)
class Format:
    start: bytes
    """A pattern for the first bytes."""
    read: Callable[[Request], Cells | Dataset]
    suffixes: tuple[str, ...] = ()


def _read_text(request: Request) -> Cells | Dataset:
    text = read_text(request)
    if is_archive(text):
        return read_archive(text, request)
    if request.options.get("layout", "distances") == "distances" and is_phylip(text):
        return read_phylip(text, request.progress)
    return TextCells(text, request.options, request.guesses)


def _unread(start: bytes, what: str) -> Format:
    def refuse(request: Request) -> NoReturn:
        raise InputError(f"This is {what}, which is not read. Save its table as CSV or as an Excel workbook.")

    return Format(start, refuse)


TEXT = Format(rb"", _read_text, (*_TABLES, ".dist", ".phy", ".ts", ".tsf", ".arff"))
FORMATS = (
    Format(rb"PK\x03\x04|\xd0\xcf\x11\xe0", read_workbook, (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")),
    Format(rb"\x93NUMPY", read_npy, (".npy",)),
    Format(rb"PAR1\x15", read_parquet, (".parquet",)),
    Format(rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", read_stata, (".dta",)),
    Format(rb"MATLAB 5", read_matlab, (".mat",)),
    Format(rb'\s*(\{\s*"|\[\s*[\[{])', read_json, (".json", ".jsonl")),
    _unread(rb"MATLAB 7", "a MATLAB 7.3 file (HDF5)"),
    _unread(rb"\x89HDF|CDF[\x01\x02\x05]", "an HDF5 or NetCDF file"),
    _unread(rb"100,NEM1[23],", "a meter file in the NEM12 format"),
    _unread(rb"LOCATION,.*\nDESIGN CONDITIONS,", "a weather file in the EPW format"),
    _unread(rb"(?i)\s*<(\?xml|!doctype|html|table|\w+:\w+ )", "XML or a web page"),
    _unread(rb"%PDF-", "a PDF document"),
    _unread(rb"\$FL[23]@", "an SPSS file"),
    _unread(rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*", "a SAS file"),
    _unread(rb"RD[AX][23]\n|X\n\x00\x00", "a data file of R"),
    _unread(rb"SQLite format 3", "an SQLite database"),
    _unread(rb"ARROW1", "an Arrow or Feather file"),
    _unread(rb"\x80[\x02-\x05]", "a Python pickle"),
    _unread(rb"\x89PNG|\xff\xd8\xff", "a picture"),
    _unread(rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ", "packed in another way than zip or gzip"),
    TEXT,
)
SUFFIXES = (*(suffix for entry in reversed(FORMATS) for suffix in entry.suffixes), ".gz", ".zip")


def format_of(file: File) -> Format:
    head = file.head.removeprefix(b"\xef\xbb\xbf")
    return next(entry for entry in FORMATS if re.match(entry.start, head))
