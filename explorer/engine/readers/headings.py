"""Whether a row of headings counts time."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from explorer.engine.readers import words
from explorer.engine.readers.cells import any_number
from explorer.engine.readers.stamps import any_stamp, stamp
from explorer.engine.readers.times import plain_way

_COUNTED = re.compile(r"(.*?)(\d+(?:\.\d+)?)(\D*)", re.DOTALL)
_AFFIXED = re.compile(r"([^\W\d]\D*)(\d{4}(?:[-._/]?[QM]?\d\d?){0,2}|\d\d?\.\d\d?\.\d\d(?:\d\d)?)(\D*)")
_DIGIT = re.compile(r"\d").search
_FEATURE_STEMS = {"feature", "feat", "pc", "dim", "component", "factor", "item"}


@dataclass(frozen=True)
class Run:
    """Headings that follow one another."""

    columns: list[int]
    """Places in the list of headings."""
    texts: list[str]
    timed: bool
    """Whether `texts` can be read as times or numbers. If not they are only in order: t0, t1, …"""
    certain: bool
    """False where they might as well number the series: s1, s2, … or 101, 102, …"""


def time_run(headings: list[str]) -> Run | None:
    """The headings that are times or numbered steps, if there are three of them or half of all."""
    enough = max(2, min(3, (len(headings) + 1) // 2))
    for find in (_dates, _numbers, _numbered):
        if (run := find(headings)) and len(run.columns) >= enough:
            return run
    return None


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
    years = [int(texts[at]) for at in columns if texts[at].isdecimal() and len(texts[at]) == 4]
    return Run(
        columns, [texts[at] for at in columns], True, min(years, default=2000) > 1500 and common != "step"
    )


def _numbers(headings: list[str]) -> Run:
    values = [any_number(heading) for heading in headings]
    columns = [at for at, value in enumerate(values) if value is not None and value == value]
    hours = [values[at] for at in columns] in (list(range(24)), list(range(1, 25)))
    return Run(columns, [headings[at] for at in columns], True, hours)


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
    if several:
        columns = [at for at, heading in enumerate(headings) if heading and not words.says_label(heading)]
    covered = sum(len(course) for _, course in courses) if several else len(columns)
    if name in _FEATURE_STEMS or (not timely and (covered < 6 or 2 * covered < len(headings))):
        return None
    certain = timely and not several and (len(name) > 1 or len(columns) >= 24) and name != "t"
    return Run(columns, [headings[at] for at in columns], False, certain)
