"""Whether a row heads the columns, or holds data."""

import re
from collections.abc import Collection

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.formats.cells import Cells, is_comment
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number, has_digit
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.parse.times import is_sorted
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_COLUMNS_TRIED = 100
_ROWS_TRIED = 30
_RARE = 0.2
"""A pattern that fewer than this share of the values below follow sets the row apart."""
_SHORTEST_ROUND = 7
_APART = 3
"""Wavelengths and the like are at least this many times as large as the values below them."""


def under(row: str, kinds: str, wanted: str = "n") -> str:
    """The kinds of a row's cells in the first columns of the wanted kinds."""
    return "".join(cell for cell, kind in zip(row[:1000], kinds, strict=False) if kind in wanted)


def fits(row: str, kinds: str) -> bool:
    """Whether a row holds what the columns below it hold."""
    values = under(row, kinds)
    if dates := under(row, kinds, "d"):
        dated = "d" in dates and set(values.replace("-", "").replace(" ", "")) == {"n"}
        return dated or (dates[0] in "dn" and "t" not in dates[: 1 + ("n" not in values)])
    return values.count("n") >= max(1, values.count("t") + values.count("d"))


def covers(row: str, kinds: str) -> bool:
    """Whether a row says something above about half of the numbers and times, and is more than a title."""
    above = under(row, kinds, "nd")
    said = len(above.replace(" ", "").replace("-", ""))
    title = len(row.replace(" ", "")) == 1 and len(kinds.replace(" ", "")) > 2
    return 2 * said >= len(above) and said > 0 and not title


def as_words(cells: Cells, kinds: str, row: int) -> Evidence:
    """The signs that a row is one of headings in words, not one of data with a typo."""
    line = cells.kinds[row]
    if fits(line, kinds) or not covers(line, kinds):
        return Evidence()
    values = under(line, kinds)
    second = row > 0 and " " not in under(cells.kinds[row - 1], kinds) and not is_comment(cells.rows[row - 1])
    if "d" in kinds:
        when = cells.cell(row, kinds.index("d"))
        like_data = (
            "n" in values and "t" not in values and (when[:1].isdecimal() or words.says_baseline(when))
        )
    else:
        like_data = kinds[0] == line[0] == "t" and ("n" in values or values == "t")
    return weigh(
        (True, HINT, "it has words above the numbers"),
        (second and like_data and not fits(cells.kinds[row - 1], kinds), -GOOD, "it begins like the data"),
        (_is_telling(cells.cell(row, 0)), GOOD, "it has words above the numbers"),
    )


def as_scale(cells: Cells, kinds: str, row: int, *, headings: Collection[int]) -> Evidence:
    """The signs that a row of numbers holds years, times or ids. `headings` are those found above it."""
    columns = [at for at, kind in enumerate(cells.kinds[row]) if kind == "n"][:_COLUMNS_TRIED]
    below = [other for other in range(row + 1, len(cells.rows))[:_ROWS_TRIED] if "n" in cells.kinds[other]]
    if not below or not columns or under(cells.kinds[row], kinds, "d")[:1] == "d":
        return Evidence()
    block = np.array([[any_number(cells.cell(each, at)) for at in columns] for each in [row, *below]], float)
    block[np.abs(block) > 1e150] = np.nan
    run = block[0]
    above = [cells.cell(row - 1, at) for at in columns if row - 1 in headings]
    corner = cells.rows[row][: columns[0]]
    names = [cells.cell(below[0], at) for at in range(columns[0])]
    own = [cell for cell, name in zip(corner, names, strict=True) if cell != name]
    ordered = len(run) > 1 and is_sorted(run)
    nameless = any(names) and not any(corner)
    telling = any(map(_is_telling, own))
    grouped = 0 < 2 * len(set(above)) <= len(run) and len(set(run)) > 2 and (ordered or not (run % 1).any())
    dated = above and all(map(any_stamp, above))
    timely = ordered and len(run) > 2 and "d" not in kinds and not dated
    worded = "t" in under(cells.kinds[row][: columns[0]], kinds) and not has_digit("".join(own))
    years = all(any_stamp(cells.cell(row, at)) for at in columns) and _are_years(run, block[1:])
    years &= not (dated and len(set(above)) == len(above))
    short = all(len(cells.rows[other]) == len(cells.rows[row]) + 1 for other in below)
    numbered = [cells.cell(other, 0) for other in below[:3]] == ["1", "2", "3"]
    return weigh(
        (short and numbered, GOOD, "it has no cell above the row numbers"),
        (years and (_is_even(run) or 2 * len(set(above)) <= len(run) + 2), SURE, "its numbers are years"),
        (timely and any(words.says_time(cell) for cell in own if len(cell) > 2), SURE, "it gives the times"),
        (grouped and (telling or nameless), SURE, "it tells columns with one heading apart"),
        (telling, GOOD, "it begins with a word such as Name"),
        (worded, GOOD, "it has a word above a column of numbers"),
        (ordered and nameless, HINT, "its numbers are in order, and it has no name"),
        (counts_round(run), HINT, "its numbers count up and start again"),
        (ordered and _marks_off(run, block[1:]), HINT, "its numbers mark off a scale"),
        (any(map(_are_alike, corner, names)), -HINT, "it is named like the next row"),
        (
            any(covers(cells.kinds[other], cells.kinds[row]) for other in headings),
            -STRONG,
            "there are headings above it",
        ),
        (_is_mirrored(block), -STRONG, "it begins a distance matrix"),
    )


def _is_telling(cell: str) -> bool:
    return len(cell) > 1 and not has_digit(cell) and (words.says_label(cell) or words.says_time(cell))


def _are_alike(name: str, other: str) -> bool:
    """A and B, or s1 and s2."""
    stems = {re.sub(r"\d+", "0", text) for text in (name, other)}
    return bool(name) and (len(stems) == 1 or len(name) == len(other) == 1)


def _is_even(run: Floats) -> bool:
    return bool(run[0] != run[1] and np.allclose(np.diff(run), run[1] - run[0], rtol=1e-3, atol=0))


def counts_round(run: Floats) -> bool:
    """As days do under their months, or hours under their days."""
    restarts = np.diff(run) != 1
    return bool(0 < _SHORTEST_ROUND * restarts.sum() < len(run) and np.isin(run[1:][restarts], (0, 1)).all())


def _are_years(run: Floats, body: Floats) -> bool:
    """Whether numbers that could be years or dates are close together, and unlike the values below."""
    if len(run) < 2 or (run % 1).any() or (run.min() < 1e5 and np.diff(np.unique(run)).max(initial=0) > 100):
        return False
    unlike = np.mean(np.abs(body - run) <= 0.05 * run) < _RARE
    return bool(unlike or len(run) > 3) if _is_even(run) else bool(unlike and len(run) > 2)


def _marks_off(run: Floats, body: Floats) -> bool:
    """Whether sorted numbers go in even steps, alone rise from 0, or are unlike the values below."""
    steps = np.diff(body, axis=1)
    even = _is_even(run) and (run.round(3) == run).all()
    decimals = np.mean(np.nan_to_num(body) % 1 != 0) > 0.5
    whole = decimals and (run % 1 == 0).all()
    if even and np.isclose(steps, steps[:, :1]).all(axis=1).mean() < _RARE:
        counts = run.min() in (0, 1) and (whole or (abs(run[1] - run[0]) == 1 and len(run) > 3))
        return len(run) >= (3 if counts else 8)
    if whole and len(run) > 3:
        return True
    monotone = np.any((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
    from_zero = len(run) > 4 and run[0] == 0 and (np.diff(body[:, 0]) < 0).any()  # No column of times.
    if from_zero and (not monotone or body[:, 0].all()):
        return True
    apart = np.abs(run).min() > _APART * np.abs(np.nan_to_num(body)).max()
    rounder = (run.round(1) == run).all() and np.mean(body.round(1) != body) > 0.5
    return len(run) >= 12 and len(body) >= 5 and bool((apart or rounder) and not monotone)


def _is_mirrored(block: Floats) -> bool:
    """Whether this is the corner of a distance matrix."""
    side = min(block.shape)
    corner = block[:side, :side]
    return side > 2 and not corner.diagonal().any() and np.array_equal(corner, corner.T)
