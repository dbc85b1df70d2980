"""Which columns hold values, and which only say something about them."""

import re

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import listed
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.column import Column, is_whole
from explorer.engine.readers.infer.heading_rows import counts_round
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.times import is_sorted
from explorer.engine.readers.signs import GOOD, HINT, STRONG, Evidence, weigh

ENOUGH = GOOD + HINT
"""Numbers are values unless the signs against that weigh this much."""
_LEADING = 12
"""Further right, only a column's heading can say that it holds no values."""
_LEADING_UNHEADED = 100
_TRIED = 2000
_FEW_CODES = 10
_UNLIKE = 5
_GRADES = 5
_JITTER = 0.1
_MOSTLY = 0.8
_MANY_ROWS = 30
_CODE = re.compile(r"0\d+|\d{16,}").fullmatch
_DECIMAL = re.compile(r"-?\d+[.,]\d+").fullmatch


def text_columns(table: Table) -> list[int]:
    """The columns that are not even read as numbers, because their spelling counts."""
    time = table.plan.time
    told = table.given("value_columns") or []
    first = len(table.kinds) - len(table.kinds.lstrip())
    values = next((at for at, kind in enumerate(table.kinds) if kind == "n" and at not in time), 0)

    def is_text(column: Column) -> bool:
        remark = words.says_remark(column.heading)
        if column.kind == " ":
            return remark
        if column.kind != "n":  # Unless it is a measure with more words than numbers.
            return remark or not (time and column.at > values and any(map(_DECIMAL, column.cells)))
        keys = column.at == values and table.headed and column.repeats and "n" in table.kinds[values + 1 :]
        if not (column.at <= min(time, default=first) or column.says_label or remark or (time and keys)):
            return False
        if not column.whole:  # Among codes, 1.10 is not 1.1.
            return column.at < min(time, default=0) and _is_name(column.heading)
        return any(map(_CODE, column.cells))

    guessed = [column.at for column in table.columns if column.at not in told and is_text(column)]
    return sorted({*guessed, *time, *table.told_labels()})


def _is_name(heading: str) -> bool:
    return words.says_name(heading) and not words.may_be_measure(heading)


def numeric_labels(table: Table, body: Body) -> list[int]:
    """The columns among the planned values that hold codes, counts of the rows or the time once more."""
    plan = table.plan
    if "value_columns" in table.options or (len(plan.values) < 2 and not body.labels.keys() - plan.time):
        return []
    step = len(body) // _TRIED + 1
    about_genes = _about_genes(table, body) if table.has_genes() else []
    leading = _LEADING if table.headed else _LEADING_UNHEADED
    found: dict[int, str] = {}
    for place, at in enumerate(plan.values):
        column = table.columns[at]
        if place < leading or at == plan.values[-1] or at in about_genes or _is_suspect(column):
            values = body.column(at)[::step]
            values = values[np.isfinite(values)]
            leads = at < plan.time[0] < plan.values[-1] if plan.time else place == len(found)
            signs = [_by_heading(table, column, values), _by_cells(table, body, column, values, leads)]
            signs.append(weigh((at in about_genes, STRONG, "describes a gene")))
            if len(values) and sum(evidence.weight for evidence in signs) >= ENOUGH:
                found[at] = f"{column} {max(signs).reason}"
    if found:
        plan.reasons["label_columns"] = next(iter(found.values()))
    return list(found)


def _about_genes(table: Table, body: Body) -> list[int]:
    """The columns that are headed as facts about a gene, or differ from numbered samples in heading and scale."""
    headings = {at: table.columns[at].heading for at in table.plan.values}
    samples = [at for at, heading in headings.items() if heading[-1:].isdecimal()]
    found = [at for at, heading in headings.items() if words.describes_gene(heading)]
    if 2 * len(samples) > len(headings):
        sizes = np.nan_to_num(np.abs(body.block(list(headings))[:_TRIED])).mean(axis=0)
        usual = np.median(sizes)
        odd = (
            at
            for at, size in zip(headings, sizes, strict=True)
            if not usual / _UNLIKE <= size <= usual * _UNLIKE
        )
        found += set(odd).difference(samples)
    return found


def _is_suspect(column: Column) -> bool:
    asides = (words.says_label, words.says_remark, words.says_time, words.says_position)
    return bool(column.declared or column.parts[1:]) or any(says(column.parts[-1]) for says in asides)


def _by_heading(table: Table, column: Column, values: Floats) -> Evidence:
    heading = column.heading
    whole = is_whole(values)
    few = whole and len(np.unique(values)) < _FEW_CODES
    first = not table.kinds[: column.at].strip()
    timely = len(heading) > 2 and (
        words.says_time(column.parts[-1]) if column.parts[1:] else column.says_time
    )
    if table.plan.time:
        timely = _follows_time(table, column, values, headed_so=timely)
    paired = column.parts[0] == table.columns[column.at - 1].parts[0] and (column.parts[1:] or not heading)
    others = {other.heading for other in table.columns[max(column.at - 2, 0) : column.at + 3]} - {heading}
    return weigh(
        (timely and (first or table.plan.time), STRONG, "tells of the time"),
        ({"meta", "class"}.intersection(column.declared), STRONG, "is declared a label"),
        (words.says_place(heading), ENOUGH, "gives a place"),
        (words.says_place(heading) and any(map(words.says_place, others)), HINT, "stands beside another"),
        (few and words.says_remark(heading) and table.plan.time, STRONG, "flags other values"),
        (whole and column.says_label, GOOD, "is headed as a name or a class"),
        (whole and first and table.headed and words.is_index(heading), GOOD, "is an index"),
        (words.says_id(heading) or (column.says_class and (values < 100).all()), HINT, "holds codes"),
        (paired, HINT, "goes with the column before it"),
        (column.says_time and len(heading) > 1, HINT, "tells of the time"),
        (sum(map(_is_initials, others)) > 1 and _is_initials(heading), -HINT, "is headed like the values"),
    )


def _follows_time(table: Table, column: Column, values: Floats, *, headed_so: bool) -> bool:
    """Whether a column gives the time once more, or a part of it. `headed_so` says that its heading is a time's."""
    heading = column.heading
    time = table.columns[table.plan.time[0]]
    whole = is_whole(values)
    steps = np.diff(values)
    part = whole and words.time_unit(heading) not in (None, "interval") and not _are_varied(values)
    ordered = counts_round(values) or is_sorted(values) or (steps >= 0).all()
    twin = column.cells[:_LEADING] == time.cells[:_LEADING]
    signs = (
        headed_so and (part or ordered or twin),
        twin and heading == time.heading,
        column.family == "day",
        words.mentions_time(heading) and len(values) >= _MANY_ROWS and (steps > 0).all(),
        words.says_age(heading) and len(values) > 4 and np.mean(steps > 0) > _MOSTLY,
        words.says_year(heading) and whole and ((values > 1800) & (values < 2100)).all(),
    )
    return any(signs)


def _are_varied(values: Floats) -> bool:
    """Whether they lie further apart than years, days or clock times can."""
    return len(values) > 0 and bool(np.ptp(values) > 2400)


def _is_initials(heading: str) -> bool:
    return 2 <= len(heading) <= 4 and heading.isupper()


def _by_cells(table: Table, body: Body, column: Column, values: Floats, leads: bool) -> Evidence:
    """`leads` says that the column stands before the times, or else before all values."""
    whole = is_whole(values)
    timed = bool(table.plan.time)
    counts = len(values) > 2 and (np.diff(values) == len(body) // _TRIED + 1).all()
    from_one = len(values) > 4 and values[0] in (0, 1) and table.headed and not timed
    lettered = body.strays[column.at][body.held()].sum() > 1 if column.at in body.strays else False
    counter = counts and (column.says_label or from_one or (timed and len(values) >= _LEADING))
    bare = table.plan.layout == "columns" and not table.headed and len(values) >= _MANY_ROWS
    return weigh(
        (bare and leads and _ticks(values), ENOUGH, "ticks like a clock"),
        (bare and _is_among_flags(table, column), ENOUGH, "flags the column before it"),
        (leads and (whole or timed), HINT, "stands before the values"),
        (counter, GOOD, "numbers the rows"),
        (timed and len(values) and np.ptp(values) == 0, GOOD, "is the same in every row"),
        (
            whole and lettered and (timed or column.at == 0 or column.says_label),
            GOOD,
            "holds codes, some with letters",
        ),
    )


def _ticks(values: Floats) -> bool:
    """Whether the numbers only stand, start again, or go on by one and the same step."""
    steps = np.diff(values)
    rises = steps[steps > 0]
    even = not len(rises) or np.ptp(rises) <= _JITTER * rises.min()
    return bool(even and (values[1:][steps < 0] <= 1).all() and _FEW_CODES * (steps < 0).sum() < len(steps))


def _is_among_flags(table: Table, column: Column) -> bool:
    """Whether it holds grades, as does the next but one on either side, and each follows values with decimals."""
    pairs = (table.columns[max(at - 1, 0) : at + 1] for at in (column.at - 2, column.at, column.at + 2))
    left, own, right = (len(pair) == 2 and not pair[0].whole and is_graded(pair[1].numbers) for pair in pairs)
    return own and (left or right)


def unheaded_label(table: Table, body: Body) -> list[int]:
    """In a table of bare numbers, a column at either end that holds ids or classes."""
    columns = table.plan.values
    archived = bool(re.search(r"(?i)_(train|test)$", table.title))
    if table.headed or len(columns) < 2 or "value_columns" in table.options or (body.labels and not archived):
        return []
    inner = body.block(columns[1:-1] or columns[1:])[:_TRIED, :50]
    known = inner[np.isfinite(inner)]
    measured = len(columns) > 4 and len(known) > 0 and np.mean(known % 1 != 0) > 0.5
    for at, beside in ((columns[0], inner[:, 0]), (columns[-1], inner[:, -1])):
        distinct = np.unique(body.column(at))
        first = at == columns[0]
        unique = len(distinct) == len(body)
        varied = unique or len(distinct) > max(_FEW_CODES, len(body) / 2)
        numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
        few = 2 * len(distinct) <= min(len(body), len(np.unique(beside)))
        evidence = weigh(
            (archived and first, STRONG, "the archive's files have the class first"),
            (measured, HINT, "one column has whole numbers, beside values with decimals"),
            (numbered and len(body) >= _FEW_CODES and few, HINT, "one column numbers a few classes"),
            (numbered and len(body) >= _FEW_CODES - 2 and unique, HINT, "one column numbers the rows"),
            (len(distinct) < 2 or (varied and not (first and len(body) > 2)), -GOOD, "it sorts nothing"),
        )
        if evidence and is_whole(distinct):
            table.plan.known_class = at if archived or not unique else None
            table.plan.reasons["label_columns"] = evidence.reason
            return [at]
    return []


def is_graded(values: Floats) -> bool:
    """Whether many numbers are the same few whole ones, as flags and priorities are."""
    tried = values[:: len(values) // _TRIED + 1]
    tried = tried[np.isfinite(tried)]
    return len(tried) >= _MANY_ROWS and is_whole(tried) and len(np.unique(tried)) <= _GRADES


def note_set_aside(table: Table, columns: list[int]) -> None:
    told = [at for at in columns if not (table.headed and words.is_index(table.columns[at].heading))]
    if shown := [str(table.columns[at]) for at in told]:
        table.plan.notes.append(f"{listed(shown, 3)} kept apart from the values")
