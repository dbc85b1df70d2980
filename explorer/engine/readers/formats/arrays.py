"""Arrays: in memory, and in the files of NumPy and MATLAB."""

from contextlib import suppress
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.readers.build.assemble import assemble
from explorer.engine.readers.build.matrices import from_condensed, from_square
from explorer.engine.readers.formats.files import Request, check_cells, opening
from explorer.engine.readers.options import Guess

_FEW_CHANNELS = 12
_LONGER = 4
"""A last axis this many times as long as a short middle one is time, as aeon and sktime have it."""


def floats(data: Any) -> Floats:
    try:
        if np.iscomplexobj(data):
            raise TypeError("they are complex")
        if np.ma.isMaskedArray(data):
            data = np.ma.filled(data.astype(np.float64), np.nan)
        return np.asarray(data, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The values must be real numbers ({error}). To open a file, use load.") from error


def from_list(data: Any) -> Dataset:
    items = [floats(item) for item in data]
    if len({item.shape[1:] for item in items}) != 1 or items[0].ndim not in (1, 2):
        raise InputError("Give a list of series, each a list of numbers, all with the same channels.")
    items = [item if len(item) else np.full((1, *item.shape[1:]), np.nan) for item in items]
    return assemble(Series.of(items), keep_empty=True)


def from_array(block: Floats, *, as_given: bool = False) -> Dataset:
    if block.ndim not in (2, 3):
        raise InputError(
            f"The array has the shape {block.shape}. Give one of (series, length) or (series, length, channels)."
        )
    notes = []
    if block.ndim == 3 and not as_given:
        middle, last = block.shape[1:]
        if middle == 1 < last or (middle <= _FEW_CHANNELS and last >= _LONGER * middle):
            block = block.swapaxes(1, 2)
            notes.append("the array read as (series, channels, length)")
    return assemble(Series.of(block), keep_empty=True, notes=notes)


def read_npy(request: Request) -> Dataset:
    with opening("array", SyntaxError, MemoryError):
        array = np.load(request.stream(), allow_pickle=False)
    if not _is_numeric(array):
        raise InputError("The file holds no array of plain numbers. Save one with numpy.save.")
    return _laid_out(array, request)


def read_matlab(request: Request) -> Dataset:
    """The largest array, or the one that the option `sheet` names."""
    from scipy.io import matlab

    with opening("MATLAB file", TypeError, LookupError, matlab.MatReadError):
        found = matlab.loadmat(request.stream())
    arrays = {name: array for name, array in found.items() if _is_numeric(array)}
    if not arrays:
        raise InputError("This MATLAB file holds no plain array. Save one outside any struct or cell.")
    request.sheets = list(arrays)
    name = request.options.get("sheet") or max(arrays, key=lambda name: arrays[name].size)
    if name not in arrays:
        raise InputError(Keyword("sheet"), f" must name one of the arrays: {', '.join(arrays)}.")
    request.guesses["sheet"] = Guess(name, "the largest array")
    request.notes.append(f'from array "{name}"')
    return _laid_out(arrays[name], request)


def _is_numeric(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.dtype.kind in "fiub" and array.ndim > 0


def _laid_out(array: np.ndarray, request: Request) -> Dataset:
    check_cells(array.size, 1)
    block = floats(array)
    layout = request.options.get("layout")
    if layout == "distances":
        return from_condensed(block) if block.ndim == 1 else from_square(block)
    if layout is None and block.shape == (len(block),) * 2:
        with suppress(InputError):
            data = from_square(block)
            request.guesses["layout"] = Guess("distances", "the array is symmetric, with a zero diagonal")
            return data
    request.guesses["layout"] = Guess("rows", "the first axis of an array counts the series")
    block = np.atleast_2d(block.swapaxes(0, 1) if layout == "columns" and block.ndim > 1 else block)
    if layout == "features" and block.ndim == 2:
        axis = Axis([f"column {at + 1}" for at in range(block.shape[1])])
        return assemble(Series.of(block), kind="features", keep_empty=True, axis=axis)
    return from_array(block, as_given=layout is not None)
