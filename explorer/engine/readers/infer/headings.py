"""Whether a row of headings counts time, or names samples."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import Literal

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp, names_period, stamp
from explorer.engine.readers.parse.times import is_sorted, plain_way
from explorer.engine.readers.signs import GOOD, HINT, STRONG, Evidence, weigh

_COUNTED = re.compile(r"(.*?)(\d+(?:\.\d+)?)(\D*)", re.DOTALL)
_AFFIXED = re.compile(
    r"([^\W\d]\D*)((?:1[5-9]|2[01])\d\d(?:[-._/]?[QM]?\d\d?){0,2}|\d\d?\.\d\d?\.\d\d(?:\d\d)?)(\D*)"
)
_DIGIT = re.compile(r"\d").search
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME_TOKEN = re.compile(
    r"(?i)(?<![a-z])(?:t|tp|time|timepoint|zt|ct|d|day|wk|week|h|hr|hour)[ _.]?(\d+(?:\.\d+)?)"
    r"|(\d+(?:\.\d+)?)[ _.]?(?:s|sec|m|mins?|h|hrs?|hours?|d|days?|wks?|weeks?|[hd]p[aift]|[hd]a[afgipst])(?![a-z])"
)
_SAMPLE_STEMS = {"sample", "patient", "subject", "donor", "rep", "replicate", "array", "chip", "cell"}
_ACCESSION = re.compile(r"[A-Z]{2,5}\d{5,}")
_MOST = 0.75
_FEWEST_STEPS = 6
_MANY_ROWS = 100
_SKEW = 20
"""The largest of many genes is this many times as large as the typical one, and of a few `_UNLIKE` times."""
_UNLIKE = 3
PARTS_OF_A_DAY = (24, 25, 48, 96)
_FEATURE_STEMS = {"feature", "feat", "pc", "dim", "component", "factor", "item"}


@dataclass(frozen=True)
class Run:
    """Headings that follow one another."""

    columns: list[int]
    """Places in the list of headings."""
    texts: list[str]
    timed: bool
    """Whether `texts` can be read as times or numbers. If not they are only in order: t0, t1, …"""
    kind: Literal["dates", "day", "course", "numbers", "stems"]
    """Plainly times; the parts of a day; steps that speak of time; bare numbers; or words with numbers."""


def heading_run(table: Table) -> Run | None:
    """The headings that are times or numbered steps, if there are three of them or half of all."""
    rows = table.cells.kinds[table.frame.first :]
    columns = [column for column in table.columns if _may_be_step(column, rows)]
    headings = [" ".join(column.parts) if column.parts[1:] else column.heading for column in columns]
    if len(headings) < 2 or (words.are_wells(headings[2:]) and len({well[0] for well in headings[2:]}) > 1):
        return None
    enough = max(2, min(3, (len(headings) + 1) // 2))
    for find in (_dates, _periods, _numbers, _time_course, _numbered):
        if (run := find(headings)) and len(run.columns) >= enough:
            run = _with_baseline(run, headings) if run.kind in ("course", "dates") else run
            return replace(run, columns=[columns[at].at for at in run.columns])
    return None


def _with_baseline(run: Run, headings: list[str]) -> Run:
    """What was measured before the first time of an experiment is part of its course."""
    before = list(takewhile(lambda at: words.says_baseline(headings[at]), reversed(range(run.columns[0]))))
    if not before or _YEAR.search(run.texts[0]):
        return run
    columns = [*reversed(before), *run.columns]
    return Run(columns, [headings[at] for at in columns], timed=False, kind=run.kind)


def _may_be_step(column: Column, rows: list[str]) -> bool:
    """`rows` are the kinds of the cells below the headings."""
    if not column.heading or column.says_label:
        return False
    if any_stamp(column.heading):
        return True
    numeric = column.kind in "n " or (column.at > 0 and any(row[column.at] == "n" for row in rows))
    return numeric and not (column.says_time or words.says_position(column.heading))


def as_samples(table: Table, block: Floats, run: Run | None) -> Evidence:
    """The signs that one thing, such as a gene's activity, was measured in separate samples."""
    headings = [table.columns[at].heading for at in table.plan.values]
    if (run and run.kind != "stems") or len(headings) < 4:
        return Evidence()
    stems = {re.sub(r"[\W\d_]+", "", heading).lower() for heading in headings}
    values = np.abs(block[:2000])
    values = values[np.isfinite(values).all(axis=1)]
    alike = len(values) > 1 and np.ptp(levels := np.median(values, axis=0)) <= 2 * levels.min() + 1
    sizes = values.mean(axis=1)
    typical = np.median(sizes) if len(sizes) else 0
    skewed = len(values) >= _MANY_ROWS and sizes.max() > _SKEW * typical
    replicated = 1 < len(stems) <= len(headings) / 2 and all(heading[-1:].isdecimal() for heading in headings)
    return weigh(
        (
            stems <= _SAMPLE_STEMS or all(map(_ACCESSION.fullmatch, headings)),
            STRONG,
            "the headings name samples",
        ),
        (table.has_genes(), HINT, "the rows are genes"),
        (skewed and not run and len(headings) >= 6, HINT, "many rows are of very unlike sizes"),
        (replicated and sizes.max(initial=0) > _UNLIKE * typical, HINT, "the headings number replicates"),
        (not alike, -GOOD, "the columns are on different scales"),
    )


def _periods(headings: list[str]) -> Run | None:
    """Rising years, each above its periods, in words that need not be understood."""
    years = {at: found[0] for at, heading in enumerate(headings) if (found := _YEAR.search(heading))}
    named = sum(names_period(_YEAR.sub("", headings[at])) for at in years)
    if (
        2 * named <= len(headings)
        or len(set(years.values())) < 2
        or list(years.values()) != sorted(years.values())
    ):
        return None
    return Run(list(years), [headings[at] for at in years], timed=False, kind="dates")


def _time_course(headings: list[str]) -> Run | None:
    """Times among other words, as with replicates or conditions: time0_rep1, or WT_2h_a."""
    found = {at: match for at, heading in enumerate(headings) if (match := _TIME_TOKEN.search(heading[:100]))}
    times = Counter(match[1] or match[2] for match in found.values())
    bare = all(len(match[0]) == len(headings[at]) for at, match in found.items())
    if bare or len(times) < 3 or 3 * len(found) < 2 * len(headings):
        return None
    return Run(list(found), [headings[at] for at in found], timed=False, kind="course")


def _dates(headings: list[str]) -> Run | None:
    """Also with the same letters around each, as in X1990 or pop_1990."""
    affixed = [_AFFIXED.fullmatch(heading) for heading in headings]
    affixes = Counter((match[1], match[3]) for match in affixed if match)
    texts = headings
    if len(affixes) == 1 and 3 * affixes.total() >= 2 * sum(bool(_DIGIT(heading)) for heading in headings):
        pairs = zip(affixed, headings, strict=True)
        texts = [match[2] if match and not any_stamp(heading) else heading for match, heading in pairs]
    probe = [text for text in texts[:: len(texts) // 300 + 1] if any_stamp(text)]
    if not probe or (len(texts) > 300 and len(probe) < 50):
        return None
    way = plain_way(probe)
    families = [found.family if (found := stamp(text, way) or any_stamp(text)) else None for text in texts]
    common = Counter(filter(None, families)).most_common(1)[0][0]
    columns = [at for at, family in enumerate(families) if family == common]
    others = (text for text, family in zip(texts, families, strict=True) if not family)
    if sum(bool(re.fullmatch(r"[Qq]?[\d.]+", text)) for text in others) > len(columns) / 20:
        return None  # Numbers or questions, some of which happen to look like years or quarters.
    if (periods := _periods(headings)) and 2 * len(columns) <= len(periods.columns):
        return None
    years = [int(texts[at]) for at in columns if texts[at].isdecimal() and len(texts[at]) == 4]
    run = Run(columns, [texts[at] for at in columns], timed=True, kind="dates")
    if common == "step":
        return replace(run, kind="day" if len(columns) in PARTS_OF_A_DAY else "course")
    return run if min(years, default=2000) > 1500 else replace(run, kind="numbers")


def _numbers(headings: list[str]) -> Run:
    values = [any_number(heading) for heading in headings]
    columns = [at for at, value in enumerate(values) if value is not None and value == value]
    counts = [values[at] for at in columns] in (list(range(len(columns))), list(range(1, len(columns) + 1)))
    daily = counts and len(columns) in PARTS_OF_A_DAY
    return Run(columns, [headings[at] for at in columns], timed=True, kind="day" if daily else "numbers")


def _numbered(headings: list[str]) -> Run | None:
    """One stem with rising numbers, or several such courses laid end to end."""
    courses = _courses(headings)
    if not courses:
        return None
    stem, longest = max(courses, key=lambda course: len(course[1]))
    columns = list(longest)
    covered = sum(len(steps) for _, steps in courses)
    timely = words.says_time(stem) or stem in ("h", "d", "w", "m")
    several = sum(len(steps) > 2 for _, steps in courses) > 1 and not (timely and 2 * len(columns) >= covered)
    share = (covered if several else len(columns)) / len(headings)
    if stem in _FEATURE_STEMS or not (timely or (len(columns) >= _FEWEST_STEPS and share >= _MOST)):
        return None
    columns = list(range(len(headings))) if several else columns
    run = Run(columns, [headings[at] for at in columns], timed=False, kind="stems")
    if timely and not several and (len(stem) > 1 or len(columns) >= 24) and stem != "t":
        return replace(run, kind="dates")
    counted = all((np.diff(list(steps.values())) == 1).all() for _, steps in courses)  # As replicates are.
    return replace(run, kind="course") if timely or (several and not counted) else run


def _courses(headings: list[str]) -> list[tuple[str, dict[int, float]]]:
    """Each stretch of headings that differ only in a number that rises or falls: its words, and the numbers."""
    found = [
        (at, match) for at, heading in enumerate(headings) if (match := _COUNTED.fullmatch(heading[:100]))
    ]
    stretches = [
        (" ".join(words.words(stem)), {at: float(match[2]) for at, match in group})
        for stem, group in groupby(found, lambda pair: pair[1][1] + pair[1][3])
    ]
    return [
        (stem, steps)
        for stem, steps in stretches
        if len(steps) > 1 and is_sorted(np.array(list(steps.values())))
    ]
