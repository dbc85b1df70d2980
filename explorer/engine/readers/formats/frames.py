"""Data frames, and the files that pandas reads into one: Parquet, Stata and JSON."""

import json
import struct
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.readers.formats.cells import kind_of
from explorer.engine.readers.formats.files import Request, check_cells, opening
from explorer.engine.readers.formats.text import read_text
from explorer.engine.readers.formats.typed import TypedCells, shown
from explorer.engine.readers.options import Options


def is_frame(data: Any) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def frame_cells(frame: Any, options: Options, *, numbered: bool = False) -> TypedCells:
    """The table that the frame shows, index first. Plain row numbers are left out unless it is `numbered`."""
    import pandas as pd

    index = frame.index
    plain = index.name is None and index.equals(pd.RangeIndex(len(index)))
    levels = [] if plain and not numbered else [index.get_level_values(at) for at in range(index.nlevels)]
    corner = [level.name for level in levels]
    headings = [[*corner, *frame.columns.get_level_values(at)] for at in range(frame.columns.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    cells = TypedCells([_array(column) for column in columns], headings, options)
    cells.index = () if plain else range(len(levels))
    return cells


def _array(column: Any) -> np.ndarray:
    """Times with a zone become the times on its clocks."""
    import pandas as pd

    if column.dtype.kind == "M":
        return np.asarray(pd.DatetimeIndex(column).tz_localize(None))
    if column.dtype.kind in "fiub":
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan) if column.hasnans else column)
    cells: np.ndarray = np.where(np.asarray(column.isna()), np.array(None), np.asarray(column.astype(object)))
    if pd.api.types.infer_dtype(cells) in ("mixed", "mixed-integer"):  # A cell may hold a list.
        cells[:] = [str(cell) if pd.api.types.is_list_like(cell) else cell for cell in cells]
    return cells


def read_parquet(request: Request) -> TypedCells:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs one more package: pip install pyarrow") from None
    with opening("Parquet file", pyarrow.ArrowException):
        file = pyarrow.parquet.ParquetFile(request.stream())
        check_cells(file.metadata.num_rows, file.metadata.num_columns)
        return frame_cells(file.read().to_pandas(), request.options)


def read_stata(request: Request) -> TypedCells:
    import pandas as pd

    with opening("Stata file", LookupError, struct.error):
        frame = pd.read_stata(request.stream())
    return frame_cells(frame, request.options)


def read_json(request: Request) -> TypedCells:
    """The largest table in the document, or a record on each line."""
    import pandas as pd

    request.limit = None
    lines = read_text(request).data.strip().splitlines()
    listed = len(lines) > 1 and all(line.startswith(b"{") for line in lines[:2])
    with opening("JSON file"):
        document = [json.loads(line) for line in lines if line] if listed else json.loads(b"".join(lines))
    tables = [table for table in _tables(document, pd) if _has_numbers(table)]
    if not tables:
        raise InputError("This JSON holds no plain table of records, rows or columns. Save it as CSV.")
    if len(tables) > 1:
        request.notes.append(f"from the largest of {len(tables):,} tables")
    frame = max(tables, key=lambda table: table.size)
    cells = frame_cells(frame, request.options)
    if isinstance(frame.columns, pd.RangeIndex):
        return TypedCells(cells.columns, [], request.options)
    return cells


def _tables(node: Any, pd: Any) -> Iterator[Any]:
    """Records, rows and columns of plain values. Records that hold lists are a publisher's own format."""
    items = _items(node)
    kinds = set(map(type, items))
    plain = kinds in ({list}, {dict}) and not any({list, dict} & set(map(type, _items(own))) for own in items)
    if kinds == {dict} and isinstance(node, list):
        if not any(map(_holds_list, items[:100])):
            yield pd.json_normalize(node)
    elif plain and max(map(len, items)) > 1:
        named = isinstance(node, dict)
        yield pd.DataFrame({key: pd.Series(own) for key, own in node.items()} if named else node)
    elif isinstance(node, dict) and {"columns", "data"} <= node.keys():
        with opening("JSON file", TypeError):
            yield pd.DataFrame(node["data"], node.get("index"), node["columns"])
    else:
        for item in items:
            yield from _tables(item, pd)


def _has_numbers(table: Any) -> bool:
    return any(kind_of(shown(cell)) == "n" for cell in table.head(100).to_numpy().ravel())


def _items(node: Any) -> list[Any]:
    return list(node.values()) if isinstance(node, dict) else node if isinstance(node, list) else []


def _holds_list(node: Any) -> bool:
    return bool(node) if isinstance(node, list) else any(map(_holds_list, _items(node)))
