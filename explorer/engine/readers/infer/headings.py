"""Whether a row of headings counts time, or names samples."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp, names_period, stamp
from explorer.engine.readers.parse.times import plain_way

_COUNTED = re.compile(r"(.*?)(\d+(?:\.\d+)?)(\D*)", re.DOTALL)
_AFFIXED = re.compile(r"([^\W\d]\D*)(\d{4}(?:[-._/]?[QM]?\d\d?){0,2}|\d\d?\.\d\d?\.\d\d(?:\d\d)?)(\D*)")
_DIGIT = re.compile(r"\d").search
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_TIME_TOKEN = re.compile(
    r"(?i)(?<![a-z])(?:t|tp|time|timepoint|zt|ct|d|day|wk|week|h|hr|hour)[ _.]?(\d+(?:\.\d+)?)"
    r"|(\d+(?:\.\d+)?)[ _.]?(?:s|sec|m|mins?|h|hrs?|hours?|d|days?|wks?|weeks?|[hd]p[aift])(?![a-z])"
)
_SAMPLE_STEMS = {"sample", "patient", "subject", "donor", "rep", "replicate", "array", "chip", "cell"}
_ACCESSION = re.compile(r"[A-Z]{2,5}\d{5,}")
_MOST = 0.75
_PARTS_OF_A_DAY = (24, 25, 48, 96)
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
    headings = [" ".join(parts) for parts in table.frame.parts]
    rows = table.cells.kinds[table.frame.first :]
    columns = [
        at
        for at, kind in enumerate(table.kinds)
        if headings[at]
        and (kind in "n " or any_stamp(headings[at]) or (at and any(row[at] == "n" for row in rows)))
        and not words.says_label(headings[at])
        and (
            any_stamp(headings[at])
            or not (words.says_time(headings[at]) or words.says_position(headings[at]))
        )
    ]
    if (
        words.are_wells([headings[at] for at in columns[2:]])
        and len({headings[at][0] for at in columns[2:]}) > 1
    ):
        return None
    enough = max(2, min(3, (len(columns) + 1) // 2))
    for find in (_dates, _periods, _numbers, _time_course, _numbered) if len(columns) > 1 else ():
        if (run := find([headings[at] for at in columns])) and len(run.columns) >= enough:
            return replace(run, columns=[columns[at] for at in run.columns])
    return None


def are_samples(headings: list[str]) -> bool:
    """Whether the headings name separate samples: GSM524662, GSM524663, or patient 1, patient 2."""
    stems = {re.sub(r"[\W\d_]+", "", heading).lower() for heading in headings}
    return len(headings) > 3 and (stems <= _SAMPLE_STEMS or all(map(_ACCESSION.fullmatch, headings)))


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
        return replace(run, kind="day" if len(columns) in _PARTS_OF_A_DAY else "course")
    return run if min(years, default=2000) > 1500 else replace(run, kind="numbers")


def _numbers(headings: list[str]) -> Run:
    values = [any_number(heading) for heading in headings]
    columns = [at for at, value in enumerate(values) if value is not None and value == value]
    counts = [values[at] for at in columns] in (list(range(len(columns))), list(range(1, len(columns) + 1)))
    daily = counts and len(columns) in _PARTS_OF_A_DAY
    return Run(columns, [headings[at] for at in columns], timed=True, kind="day" if daily else "numbers")


def _numbered(headings: list[str]) -> Run | None:
    """One stem with rising numbers, or several such courses laid end to end."""
    found = [_COUNTED.fullmatch(heading[:100]) for heading in headings]
    stems = [(match[1], match[3]) if match else None for match in found]
    courses = [
        (stem, [at for at, _ in group]) for stem, group in groupby(enumerate(stems), lambda pair: pair[1])
    ]
    courses = [(stem, columns) for stem, columns in courses if stem and len(columns) > 1]
    if not courses:
        return None
    stem, columns = max(courses, key=lambda course: len(course[1]))
    name = " ".join(words.words("".join(stem or ())))
    timely = words.says_time(name) or name in ("h", "d", "w", "m")
    several = sum(len(course) > 2 for _, course in courses) > 1 and len(columns) >= 6
    several &= not (timely and 2 * len(columns) >= sum(len(course) for _, course in courses))
    if several:
        columns = [at for at, heading in enumerate(headings) if heading and not words.says_label(heading)]
    covered = sum(len(course) for _, course in courses) if several else len(columns)
    if name in _FEATURE_STEMS or (not timely and (covered < 6 or covered < _MOST * len(headings))):
        return None
    run = Run(
        columns,
        [headings[at] for at in columns],
        timed=False,
        kind="course" if timely or several else "stems",
    )
    plain = timely and not several and (len(name) > 1 or len(columns) >= 24) and name != "t"
    return replace(run, kind="dates") if plain else run
