"""Distance matrices in the PHYLIP format."""

import re
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.build.matrices import from_square
from explorer.engine.readers.formats.files import check_cells
from explorer.engine.readers.formats.text import Text
from explorer.engine.readers.parse.numbers import number, quoted

_NAME_WIDTH = 10
"""In the strict form a name fills this many places, and may hold spaces or touch its first distance."""


def is_phylip(text: Text) -> bool:
    """A count alone on the first line, then a name with no distance or with a row of them."""
    lines = text.data[:2000].decode(errors="ignore").strip().splitlines()
    if len(lines) < 3 or not re.fullmatch(r"[1-9]\d{0,5}", lines[0].strip()) or re.search("[,;]", lines[1]):
        return False
    first = lines[1].split() or [""]
    second = lines[2].split()
    return number(first[-1]) is None or number(first[0]) is None or len(second) > 1


def read_phylip(text: Text, progress: Progress) -> Dataset:
    count, *lines = (line for line in text.lines() if line.strip())
    n = int(count)
    check_cells(n, n)
    loose = ([""] * line[0].isspace() + line.split() for line in lines)
    strict = ([line[:_NAME_WIDTH].strip(), *line[_NAME_WIDTH:].split()] for line in lines)
    try:
        return _matrix(loose, n, text, progress)
    except InputError:
        with suppress(InputError):
            return _matrix(strict, n, text, progress)
        raise


def _matrix(lines: Iterable[list[str]], n: int, text: Text, progress: Progress) -> Dataset:
    """Each line begins with a name, or with nothing where it goes on with the line above."""
    names: list[str] = []
    rows: list[Floats] = []
    for cells in lines:
        progress.check()
        words = 1
        while words < len(cells) and number(cells[words]) is None:
            words += 1
        if (name := " ".join(cells[:words]).strip()) or not rows:
            names.append(name)
            rows.append(np.empty(0))
        values = [number(cell) for cell in cells[words:]]
        if None in values:
            stray = quoted(cells[words + values.index(None)])
            raise InputError(f"{stray} in the row of {quoted(names[-1])} is not a number. Correct it.")
        rows[-1] = np.append(rows[-1], np.array(values, np.float64))
    if text.whole and len(rows) != n:
        raise InputError(f"The first line promises a matrix of {n:,} items, but {len(rows):,} follow.")
    growth = np.sign(len(rows[-1]) - len(rows[0]))
    square = np.full((len(rows), n), np.nan)
    for at, row in enumerate(rows):
        if len(row) != len(rows[0]) + growth * at or len(row) > n:
            raise InputError(f"The row of {quoted(names[at])} cannot have {len(row):,} distances.")
        square[at, slice(len(row)) if growth > 0 else slice(n - len(row), n)] = row
    return from_square(square[:, : len(rows)], names)
