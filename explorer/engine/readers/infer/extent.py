"""Where one table ends and the next begins, in a file or sheet that holds several."""

from itertools import pairwise

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.cells import Cells, is_comment, sample_span
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse.numbers import any_number, number
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.parse.times import Dates
from explorer.engine.readers.signs import HINT, weigh

_SLIGHT = 3
"""A table with this many times fewer numbers than another is only a block of details."""
_BREAKS = 5000
"""So many interruptions of the data are looked into."""


def first_table(cells: Cells, options: Options) -> range:
    """The rows of the first table in the sample that is about as full of numbers as any."""
    if cells.heading_rows or "last_row" in options:
        return range(len(cells.rows))
    wanted = sample_span(options).start
    tables = [range(*ends) for ends in pairwise([0, *_breaks(cells, wanted), len(cells.rows)])]
    if len(tables) == 1 or {"header_row", "first_row"} & options.keys():
        return tables[0]
    counts = [[count for row in rows if (count := cells.kinds[row].count("n"))] for rows in tables]
    sizes = [sum(rows) * (len(rows) > 1) for rows in counts]
    return next(rows for rows, size in zip(tables, sizes, strict=True) if _SLIGHT * size >= max(sizes))


def _breaks(cells: Cells, start: int) -> list[int]:
    """The blank rows that have numbers above them and new headings below."""
    breaks = []
    data = ""
    gap = None
    for row, kinds in enumerate(cells.kinds[start:], start):
        if not kinds.strip():
            gap = row if data and gap is None else gap
        elif gap is not None and _heads_a_table(kinds, data):
            breaks.append(gap)
            data = ""
            gap = None
        elif "n" in kinds and not is_comment(cells.rows[row]):
            data = kinds
            gap = None
    return breaks


def _heads_a_table(kinds: str, data: str) -> bool:
    """Whether a row has several words more than the row of `data` above, and next to no numbers."""
    more = kinds.count("t") + kinds.count("d") - data.count("t") - data.count("d")
    return more > 0 and kinds.count("t") + kinds.count("d") > max(1, 2 * kinds.count("n"))


def repeats_headings(body: Body, headings: list[str], decimal: str) -> Bools:
    """The rows in which the headings come again, as where files were joined."""
    again = np.full(len(body), any(headings))
    for column, coded in body.labels.items():
        if isinstance(coded.texts, Dates) or headings[column] not in coded.texts:
            return np.zeros(len(body), bool)
        again &= coded.matching(headings[column].__eq__)
    for column in [at for at in body.numeric if at < len(headings) and headings[at]][:20]:
        written = body.written[column].matching(headings[column].__eq__) if column in body.written else False
        again &= written | (body.column(column) == number(headings[column], decimal))
    return again


def table_end(body: Body, headings: list[str], decimal: str) -> tuple[int, int] | None:
    """The row before which the first table ends, and the row with the next one's headings, if there is one.

    Headings that come again only go on with the table, unless its first name or time comes again too.
    """
    held = body.held()
    if held.all() or not held.any():
        return None
    again = repeats_headings(body, headings, decimal)
    data = np.flatnonzero(held & ~again)
    strays = body.stray_counts(body.numeric)
    said = strays + body.label_counts()
    restarts = np.ones(len(body), bool)
    for coded in body.labels.values() or [body.coded(0)]:
        restarts &= coded.codes == coded.codes[data[:1]].sum()
    interruptions = np.unique(np.searchsorted(data, np.flatnonzero(again | (~held & (said < 2)))))
    for place in interruptions[(interruptions > 0) & (interruptions < len(data))][:_BREAKS].tolist():
        following = data[place]
        between = np.arange(data[place - 1] + 1, following)
        repeated = between[again[between]]
        worded = between[(strays[between] >= min(2, len(body.numeric))) & (said[between] > 1)]
        others = set(said[between[~again[between]]].tolist())
        blank = 0 in others
        titled = 1 in others
        anew = restarts[following] or _goes_back(body, data[[0, place - 1, place]])
        renamed = blank and titled and restarts[following:][:3].any()
        evidence = weigh(
            (blank or titled, HINT, "a blank row or a title interrupts the data"),
            (blank and len(worded) and not len(repeated), HINT, "other headings follow"),
            (len(repeated) and anew, HINT, "the headings come again, and the names or times too"),
            (renamed, HINT, "the names come again"),
        )
        if evidence.weight > HINT:
            return int(body.rows[data[place - 1]]) + 1, int(body.rows[[*repeated, *worded, following][0]])
    return None


def _goes_back(body: Body, rows: Ints) -> bool:
    """Given a table's first row, its last and the one after: whether the time in that one falls between them."""
    if len(body.labels) != 1:
        return False
    (coded,) = body.labels.values()
    times = [found.value if (found := any_stamp(text)) else any_number(text) for text in coded.at(rows)]
    first, last, following = np.array(times, np.float64)
    return bool(min(first, last) <= following <= max(first, last))
