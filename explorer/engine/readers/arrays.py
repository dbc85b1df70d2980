"""Data that is already in memory, and NumPy's own files."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.readers import words
from explorer.engine.readers.assemble import assemble, unique
from explorer.engine.readers.cells import quoted
from explorer.engine.readers.headings import time_run
from explorer.engine.readers.matrices import from_condensed, from_square
from explorer.engine.readers.options import Options
from explorer.engine.readers.sources import check_cells, opening
from explorer.engine.readers.times import is_sorted, read_times


def as_dataset(data: Any, *, precomputed: bool = False) -> Dataset:
    """A `Dataset` as it is; an array or DataFrame with a series in each row; or a list of series.

    An empty row is kept, so that results line up with the rows. With `precomputed`, a square or
    condensed distance matrix.
    """
    if isinstance(data, Dataset):
        return data
    framed = "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)
    if precomputed:
        matrix = _floats(data)
        if matrix.ndim == 1:
            return from_condensed(matrix)
        if matrix.ndim == 0 or np.isnan(matrix).any():
            raise InputError("The distance matrix has missing values. Each pair needs a number from 0 up.")
        return from_square(matrix, _index_names(data) if framed else None)
    if framed:
        return _from_frame(data)
    if isinstance(data, list | tuple) or getattr(data, "dtype", None) == np.dtype(object):
        items = [_floats(item) for item in data]
        if len({item.shape[1:] for item in items}) != 1 or items[0].ndim not in (1, 2):
            raise InputError("Give a list of series, each a list of numbers, all with the same channels.")
        items = [item if len(item) else np.full((1, *item.shape[1:]), np.nan) for item in items]
        return assemble(Series.of(items), keep_empty=True)
    block = _floats(data)
    if block.ndim not in (2, 3):
        raise InputError(
            f"The array has the shape {block.shape}. Give one of (series, length) or (series, length, channels)."
        )
    return assemble(Series.of(block), keep_empty=True)


def _floats(data: Any) -> Floats:
    try:
        if np.iscomplexobj(data):
            raise TypeError("they are complex")
        if np.ma.isMaskedArray(data):
            data = np.ma.filled(data.astype(np.float64), np.nan)
        return np.asarray(data, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The values must be real numbers ({error}). To open a file, use load.") from error


def _index_names(frame: Any) -> list[str]:
    return [" / ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in frame.index.tolist()]


def _from_frame(frame: Any) -> Dataset:
    import pandas as pd

    frame = frame.infer_objects()
    headings = [str(heading) for heading in frame.columns]
    numeric = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind in "fiub"]
    annotations = {}
    for at in sorted(set(range(len(headings))) - set(numeric)):
        cells = frame.iloc[:, at].dropna()
        stray = cells[pd.to_numeric(cells.astype(str), errors="coerce").isna().to_numpy()]
        if 0 < 2 * len(stray) < len(cells) and not words.says_label(headings[at]):
            raise InputError(
                f"{quoted(str(stray.iloc[0]))} in row {stray.index[0]}, column {quoted(headings[at])} is not "
                "a number. Correct it, or drop the column."
            )
        annotations[headings[at]] = frame.iloc[:, at].astype(str).fillna("").tolist()
    labels = [headings[at] for at in numeric]
    block = frame.iloc[:, numeric].to_numpy(np.float64, na_value=np.nan)
    run = time_run(labels)
    axis = Axis(unique(labels))
    if run and len(run.columns) == len(labels) and run.timed:
        times = read_times(run.texts, "", None, ".", Progress(1))
        if is_sorted(times.values) and times.values[0] < times.values[-1]:
            axis = times.axis()[0]
    known = next(filter(words.says_class, annotations), None)
    names = _index_names(frame)
    return assemble(
        Series.of(block), names, keep_empty=True, axis=axis, annotations=annotations, class_column=known
    )


def read_npy(path: Path, options: Options, limit: int | None) -> tuple[Dataset, bool]:
    """The array in the file, and whether all of it was read."""
    with opening("array", ValueError, SyntaxError):
        array = np.lib.format.open_memmap(path, mode="r")
    if array.dtype.kind not in "fiub" or not array.ndim:
        raise InputError("The file holds no array of plain numbers. Save one with numpy.save.")
    check_cells(array.size, 1)
    layout = options.get("layout")
    if array.ndim == 1:
        return as_dataset(
            np.array(array if layout == "distances" else [array]), precomputed=layout == "distances"
        ), True
    if layout == "columns":
        array = array.swapaxes(0, 1)
    rows = len(array) if limit is None else max(limit // max(array[:1].nbytes, 1), 3)
    part = np.array(array[:rows], np.float64)
    if layout in (None, "distances") and array.shape == (len(array),) * 2:
        try:
            return from_square(part[:, :rows]), rows >= len(array)
        except InputError:
            if layout:
                raise
    data = as_dataset(part, precomputed=layout == "distances")
    if layout == "features" and part.ndim == 2:
        axis = Axis([f"column {at + 1}" for at in range(part.shape[1])])
        data = replace(assemble(Series.of(part), kind="features", keep_empty=True), axis=axis)
    return data, rows >= len(array)
