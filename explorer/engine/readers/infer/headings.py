"""Whether a row of headings counts time, or names samples."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from statistics import mode

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.formats.cells import kind_of
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import has_digit
from explorer.engine.readers.parse.stamps import any_stamp, is_month, names_period, stamp
from explorer.engine.readers.parse.times import is_sorted, plain_way
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_COUNTED = re.compile(r"(.*?)(\d+(?:\.\d+)?)(\D*)", re.DOTALL)
_DATE = r"(?:1[5-9]|2[01])\d\d(?:[-._/ ]?[QM]?\d\d?){0,2}|\d\d?[-./]\d\d?[-./]\d\d(?:\d\d)?|\d\d?:\d\d"
_AFFIXED = re.compile(rf"(\D*?)((?:[^\W\d_]+\d? )?)({_DATE})(\D*)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME_TOKEN = re.compile(
    r"(?i)(?<![a-z])(?:t|tp|time|timepoint|zt|ct|d|day|wk|week|h|hr|hour|month|year|visit)[ _.]?(\d+(?:\.\d+)?)"
    r"|(\d+(?:\.\d+)?)[ _.]?(?:s|sec|m|mins?|h|hrs?|hours?|d|days?|wks?|weeks?|[hd]p[aift]|[hd]a[afgipst])(?![a-z])"
)
_SAMPLE_STEMS = {"sample", "patient", "subject", "donor", "rep", "replicate", "array", "chip", "cell"}
_ACCESSION = re.compile(r"[A-Z]{2,5}\d{5,}").fullmatch
_MOST = 0.75
_FEWEST_STEPS = 6
_MANY_ROWS = 100
_SKEW = 20
"""The largest of many genes is this many times as large as the typical one, and of a few `_UNLIKE` times."""
_UNLIKE = 3
_OTHER_SCALE = 100
_FEATURE_STEMS = {"feature", "feat", "pc", "dim", "component", "factor", "item", "otu", "asv"}
_TIMES = Evidence(SURE, "the headings are times")
_STEPS = Evidence(GOOD + HINT, "the headings are steps in time")
_IN_ORDER = Evidence(HINT, "the headings follow one another")


@dataclass(frozen=True)
class Run:
    """Headings that follow one another."""

    texts: dict[int, str]
    """By column."""
    evidence: Evidence
    """That they count time."""
    family: str = ""
    """As in `Times`, or nothing if they are only in order: t0, t1, …"""


def heading_run(table: Table) -> Run | None:
    """The plainest run that is about as long as any, if it has three headings or half of all."""
    rows = table.cells.kinds[table.frame.first :]
    columns = [column for column in table.columns if _may_be_step(column, rows)]
    headings = {each.at: " ".join(each.parts) if each.parts[1:] else each.heading for each in columns}
    later = list(headings.values())[2:]
    if words.are_wells(later) and len({well[0] for well in later}) > 1:
        return None
    enough = max(2, min(3, (len(headings) + 1) // 2))
    found = [find(headings) for find in (_dates, _periods, _numbers, _time_course, _numbered) if headings]
    runs = [run for run in found if run and run.evidence and len(run.texts) >= enough]
    if runs and runs[0].evidence == _TIMES:
        runs = [run for run in runs if run.evidence == _TIMES]
    longest = max((len(run.texts) for run in runs), default=0)
    run = next((run for run in runs if 2 * len(run.texts) > longest), None)
    return run and _with_strays(_one_measure(table, run), headings)


def _one_measure(table: Table, run: Run) -> Run:
    """Of courses that differ in unit or scale, the first that is about as varied as any. Conditions stay joined."""
    courses: dict[str, list[Column]] = {}
    for column in (table.columns[at] for at in run.texts):
        stem = " ".join(column.parts[:-1]) or _TIME_TOKEN.sub("", column.heading)
        courses.setdefault(stem, []).append(column)
    if len(courses) < 2 or run.evidence == _TIMES or min(map(len, courses.values())) < 3:
        return run
    values = [np.abs(np.concatenate([each.numbers for each in own])) for own in courses.values()]
    sizes = [own.mean() if len(own) else 0 for own in values]
    units = all("(" in stem for stem in courses) and len({stem.partition("(")[0] for stem in courses}) > 1
    if not (units or max(sizes) > _OTHER_SCALE * min(sizes) > 0):
        return run
    variety = [len(np.unique(own)) for own in values]
    chosen = list(courses.values())[[_UNLIKE * count > max(variety) for count in variety].index(True)]
    return replace(run, texts={column.at: run.texts[column.at] for column in chosen})


def _with_strays(run: Run, headings: dict[int, str]) -> Run:
    """What was measured before the first time of an experiment is part of its course, as is a misspelt month."""
    first = min(run.texts)
    earlier = [at for at in reversed(headings) if at < first]
    before = list(takewhile(lambda at: words.says_baseline(headings[at]), earlier))
    before = before if run.evidence.weight >= GOOD and run.family in ("", "step") else []
    months = {at: found.value for at, text in run.texts.items() if is_month(text) and (found := stamp(text))}
    skipped = [at for at in headings if months.get(at + 1, 0) - months.get(at - 1, 99) == 2]
    texts = {at: headings[at] for at in sorted({*before, *skipped, *run.texts})}
    return run if len(texts) == len(run.texts) else Run(texts, run.evidence)


def _may_be_step(column: Column, rows: list[str]) -> bool:
    """`rows` are the kinds of the cells below the headings."""
    if not column.heading or column.says_label or words.says_spread(column.heading):
        return False
    if any_stamp(column.heading):
        return True
    numeric = column.kind in "n " or (column.at > 0 and any(row[column.at] == "n" for row in rows))
    return numeric and not (column.says_time or words.says_position(column.heading))


def as_samples(table: Table, block: Floats, run: Run | None) -> Evidence:
    """The signs that one thing, such as a gene's activity, was measured in separate samples."""
    headings = [table.columns[at].heading for at in table.plan.values]
    if (run and (run.family or run.evidence.weight > HINT)) or len(headings) < 4:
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
        (stems <= _SAMPLE_STEMS or all(map(_ACCESSION, headings)), STRONG, "the headings name samples"),
        (table.has_genes(), HINT, "the rows are genes"),
        (skewed and not run and len(headings) >= 6, HINT, "many rows are of very unlike sizes"),
        (replicated and sizes.max(initial=0) > _UNLIKE * typical, HINT, "the headings number replicates"),
        (not alike, -GOOD, "the columns are on different scales"),
    )


def _dates(headings: dict[int, str]) -> Run | None:
    headings = headings | _without_affixes(headings)
    probe = list(filter(any_stamp, list(headings.values())[:: len(headings) // 300 + 1]))
    if not probe or (len(headings) > 300 and len(probe) < 50):
        return None
    way = plain_way(probe)
    stamps = {at: found for at, text in headings.items() if (found := stamp(text, way) or any_stamp(text))}
    family = mode(found.family for found in stamps.values())
    texts = {at: headings[at] for at, found in stamps.items() if found.family == family}
    strays = [
        text for at, text in headings.items() if at not in stamps and re.fullmatch(r"[Qq]?[\d.]+", text)
    ]
    early = family == "year" and min(stamps[at].value for at in texts) <= 1500
    if early or len(strays) > len(texts) / 20:
        return None  # Numbers or questions, some of which happen to look like years or quarters.
    return Run(texts, _STEPS if family == "step" else _TIMES, family)


def _without_affixes(headings: dict[int, str]) -> dict[int, str]:
    """The dates in X1990 or "Jan Budget". Where several measures have the same dates, those of the first."""
    measures: dict[str, dict[int, str]] = {}
    for at, heading in headings.items():
        if (date := _date_in(heading[:100])) and not any_stamp(heading):
            measures.setdefault(heading.replace(date, ""), {})[at] = date
    dates = {at: date for own in measures.values() for at, date in own.items()}
    if all(map(is_month, dates.values())) and len(set(dates.values())) < 3:
        return {}  # Such as the temperatures of January and July, among other features.
    if 3 * len(dates) < 2 * sum(map(has_digit, headings.values())) or any(map(names_period, measures)):
        return {}
    following = len(set(dates.values())) == len(dates) >= 2 * len(measures)
    return dates if following else max(measures.values(), key=len, default={})


def _date_in(heading: str) -> str | None:
    if match := _AFFIXED.fullmatch(heading):
        return match[2] + match[3] if any_stamp(match[2] + match[3]) else match[3]
    return None if has_digit(heading) else next(filter(is_month, heading.split()), None)


def _periods(headings: dict[int, str]) -> Run | None:
    """Rising years, each above its periods, in words that need not be understood."""
    years = {at: found[0] for at, heading in headings.items() if (found := _YEAR.search(heading))}
    named = sum(names_period(_YEAR.sub("", headings[at])) for at in years)
    rising = len(set(years.values())) > 1 and list(years.values()) == sorted(years.values())
    return Run({at: headings[at] for at in years}, _TIMES) if rising and 2 * named > len(headings) else None


def _numbers(headings: dict[int, str]) -> Run:
    return Run({at: text for at, text in headings.items() if kind_of(text) == "n"}, _IN_ORDER, "number")


def _time_course(headings: dict[int, str]) -> Run | None:
    """Times among other words, as with replicates or conditions: time0_rep1, or WT_2h_a."""
    found = {at: match for at, heading in headings.items() if (match := _TIME_TOKEN.search(heading[:100]))}
    times = [float(match[1] or match[2]) for match in found.values()]
    steps = np.diff(times)
    shuffled = min(np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)) > len(times) / 3
    bare = all(match[0] == headings[at] for at, match in found.items())
    if bare or shuffled or len(set(times)) < 3 or 3 * len(found) < 2 * len(headings):
        return None
    return Run({at: headings[at] for at in found}, _STEPS)


def _numbered(headings: dict[int, str]) -> Run | None:
    """One stem with rising numbers, or several such courses laid end to end."""
    if not (courses := _courses(headings)):
        return None
    stem, longest = max(courses, key=lambda course: len(course[1]))
    covered = sum(len(steps) for _, steps in courses)
    timely = words.says_time(stem) or stem in ("h", "d", "w", "m")
    several = sum(len(steps) > 2 for _, steps in courses) > 1 and not (timely and 2 * len(longest) >= covered)
    most = len(longest) >= _FEWEST_STEPS and (covered if several else len(longest)) >= _MOST * len(headings)
    counted = all((np.diff(list(steps.values())) == 1).all() for _, steps in courses)  # As replicates are.
    plain = not several and (len(stem) > 1 or (len(longest) >= 24 and stem in ("h", "d")))
    evidence = weigh(
        (timely and plain, *_TIMES),
        (timely or (most and several and not counted), *_STEPS),
        (most and not timely and stem not in _FEATURE_STEMS, *_IN_ORDER),
    )
    return Run(headings if several else {at: headings[at] for at in longest}, evidence)


def _courses(headings: dict[int, str]) -> list[tuple[str, dict[int, float]]]:
    """Each stretch of headings that differ only in a number that rises or falls: its words, and the numbers."""
    found = [(at, match) for at, text in headings.items() if (match := _COUNTED.fullmatch(text[:100]))]
    courses = []
    for stem, group in groupby(found, lambda pair: pair[1][1] + pair[1][3]):
        steps = {at: float(match[2]) for at, match in group}
        if len(steps) > 1 and is_sorted(np.array(list(steps.values()))):
            courses.append((" ".join(words.words(stem)), steps))
    return courses
