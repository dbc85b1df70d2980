"""What each column is called, given the rows of headings above it."""

import re
from collections import Counter

from explorer.engine.readers.formats.cells import Cells, is_comment
from explorer.engine.readers.infer.heading_rows import under
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.signs import GOOD, HINT, STRONG, weigh

Parts = tuple[str, ...]

_TRIED = 20


def column_titles(cells: Cells, block: list[int], first: int, kinds: str) -> tuple[int, list[Parts]]:
    """The row with the main headings, and each column's heading in as many parts as tell the columns apart."""
    reaches = Counter(len(line.rstrip()) for line in cells.kinds[first:] if "n" in line).most_common(1)
    reach = reaches[0][0] if reaches else 0
    levels = [_over_pairs(_level(cells, row, reach), kinds) for row in block]
    counts = [len(set(_over_values(level, kinds))) for level in levels]
    weights = [
        weigh(
            (_is_timed(level, kinds), STRONG, "it gives the times"),
            (count == max(counts), GOOD, "it tells the columns apart best"),
            ("t" in cells.kinds[row][1:], HINT, "it has words"),
            ({"t", "n"} <= set(under(cells.kinds[row], kinds)), -HINT, "it mixes words and numbers"),
            (words.says_time(level[0]), HINT, "it heads the times"),
            (len(cells.kinds[row].rstrip()) > 2 * reach, -STRONG, "it is far wider than the data"),
        ).weight
        for row, level, count in zip(block, levels, counts, strict=True)
    ]
    main = weights.index(max(weights))
    used = _needed(levels, counts, main, kinds)
    spread = [_spread(levels[at], kinds) for at in used]
    if used[1:] or 2 * counts[main] > kinds.count("n") or counts[main] < 2:
        spread[-1] = levels[used[-1]]  # Its blanks are no merged cells.
    corner_is_time = _is_timed(levels[main], kinds) and _has_time_corner(levels[main], kinds)
    start = next((at for at, cell in enumerate(levels[main]) if cell), 0)
    timely = [level[0] for level in levels if kinds[0] == "n" and words.says_time(level[0])]
    parts = []
    for column, kind in enumerate(kinds):
        own = [] if corner_is_time else [levels[main][column]]
        own += [level[column] for level in reversed(levels) if kind in "td" or column < start]
        own += [cells.cell(row, column) for row in range(block[-1] + 1, first)]
        told = tuple(level[column] for level in spread if level[column])
        parts.append(told if told and kind not in "td" else (next(filter(None, own), ""),))
    return block[main], [(timely[-1],), *parts[1:]] if timely else parts


def _over_values(level: list[str], kinds: str) -> list[str]:
    wanted = "n" if kinds.count("n") > 2 else "n "
    return [cell for cell, kind in zip(level, kinds, strict=False) if cell and kind in wanted]


def _has_time_corner(level: list[str], kinds: str) -> bool:
    return any(words.says_time(level[at]) for at, kind in enumerate(kinds[:_TRIED]) if kind == "t")


def _is_timed(level: list[str], kinds: str) -> bool:
    tried = list(dict.fromkeys(_over_values(level, kinds)))[-_TRIED:]
    if "d" in kinds or len(tried) < 2:
        return False
    if len(tried) > 2 and _has_time_corner(level, kinds) and any_number(tried[-1]) is not None:
        return True
    stamps = [found for cell in tried if (found := any_stamp(cell))]
    if stamps and stamps[0].family == "step":  # Some widths of fields, such as 5s, look like steps.
        return len(stamps) == len(tried)
    return 3 * len(stamps) > 2 * len(tried)


def _needed(levels: list[list[str]], counts: list[int], main: int, kinds: str) -> list[int]:
    """The main level, any years above it, and all others that vary if it does not tell the columns apart."""
    named = _over_values(levels[main], kinds)
    last = max(at for at, cell in enumerate(levels[main]) if cell) if named[2:] else len(kinds)
    partial = len(set(named)) < len(named) or 2 * len(named) <= kinds[: last + 2].count("n")
    used = {main, *(at for at, count in enumerate(counts) if partial and count > 1)}
    if main and all(re.fullmatch(r"\d{4}", cell) for cell in _over_values(levels[main - 1], kinds)):
        used.add(main - 1)
    return sorted(used)


def _level(cells: Cells, row: int, reach: int) -> list[str]:
    """A row of headings, each above its column: R leaves out the first, and NumPy puts a # before them."""
    line = [" ".join(cell.split()) if type(cell) is str else cell for cell in cells.rows[row]]
    if is_comment(line) and len(line[0]) > 1 and line[0][0] == "#":
        line[0] = line[0][1:].strip()
    elif line[:1] == ["#"] and len(line) == reach + 1 and cells.separator in " \t":
        del line[0]
    if line and len(line) == reach - 1 and not (words.says_label(line[0]) or words.says_time(line[0])):
        line.insert(0, "")
    return line + [""] * (cells.width - len(line))


def _over_pairs(level: list[str], kinds: str) -> list[str]:
    """Where each series has its own column of dates, a name above that heads the values too."""
    starts = [pair.start() for pair in re.finditer("dn", kinds)]
    if len(starts) < 2 or any(level[at + 1] or words.says_time(level[at]) for at in starts):
        return level
    return [level[at - 1] if at - 1 in starts else cell for at, cell in enumerate(level)]


def _spread(level: list[str], kinds: str) -> list[str]:
    """A merged cell heads the columns to its right too."""
    spread = list(level)
    for at in range(1, len(level)):
        if not level[at] and kinds[at - 1] not in "td":
            spread[at] = spread[at - 1]
    return spread
