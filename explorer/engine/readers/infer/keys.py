"""The columns that tell one series from another."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.text import counted
from explorer.engine.readers.formats.body import Body, Coded, factorize, first_rows
from explorer.engine.readers.infer.column import Column, is_whole
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.times import is_sorted

Keys = dict[int, Coded]
"""Columns of labels, by their place in the table."""

_MOST_ROWS = 0.7


def combined(columns: Sequence[Coded], rows: int) -> tuple[Ints, int]:
    """A code for each distinct combination of the columns' texts, in order of appearance, and how many."""
    codes = np.zeros(rows, np.int64)
    count = 1
    for column in columns:
        if count == 1:
            codes = column.codes
            count = len(column.texts)
        elif len(column.texts) > 1:
            codes, firsts = factorize(codes * len(column.texts) + column.codes)
            count = len(firsts)
    return codes, count


def count_pairs(first: Ints, firsts: int, second: Ints, seconds: int) -> int:
    """How many distinct pairs two columns of codes make, given how many codes each has."""
    pairs = first * seconds
    pairs += second
    if firsts * seconds > 16 * len(pairs):
        pairs.sort()
        return int(np.count_nonzero(np.diff(pairs))) + 1
    seen = np.zeros(firsts * seconds, bool)
    seen[pairs] = True
    return int(np.count_nonzero(seen))


def fewest_keys(candidates: Keys, times: Ints, span: int) -> tuple[list[int], int]:
    """As few of the columns as tell the rows apart at each time, and how many rows they do tell apart."""

    def told_apart(keys: list[int]) -> int:
        return count_pairs(*combined([candidates[key] for key in keys], len(times)), times, span)

    keys: list[int] = []
    best = span
    for column, coded in candidates.items():
        if best < len(times) and len(coded.texts) > 1 and (count := told_apart([*keys, column])) > best:
            keys = [*keys, column]
            best = count
    for column in keys[:-1]:
        if told_apart(others := [key for key in keys if key != column]) == best:
            keys = others
    return keys, best


def joined_names(columns: Iterable[list[str]]) -> list[str]:
    return [" / ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def filled_down(coded: Coded, wanted: Bools | bool = True) -> Coded:
    """A merged cell is written in its first row only."""
    said = coded.matching(bool)
    if said.all() or not said[0] or said.sum() >= len(coded.texts) * 2:
        return coded
    rows = np.arange(len(said))
    return coded.take(np.where(wanted, np.maximum.accumulate(np.where(said, rows, 0)), rows))


def series_keys(table: Table, body: Body, positions: Ints, span: int) -> Keys:
    """The columns that say which series a row belongs to."""
    if (given := table.given("name_columns")) is not None:
        return {at: filled_down(body.coded(at)) for at in given}
    values = table.plan.values
    if table.options.get("layout") == "columns" or not values:
        return {}
    able = values if len(values) > 1 else []
    able = sorted(body.numeric.keys() - values) if "value_columns" in table.options else able
    able = [at for at in dict.fromkeys(able[:12] + able[-3:]) if _may_name(table, body, at)]
    labels = {
        at: filled_down(coded) if at < values[0] else coded
        for at, coded in body.labels.items()
        if _may_name(table, body, at)
    }
    labels |= {at: body.coded(at) for at in able if table.columns[at].says_label or at in body.strays}
    labels = {at: labels[at] for at in sorted(labels, key=lambda at: _rank(table.columns[at]))}
    keys, apart = fewest_keys(labels, positions, span)
    if apart < _MOST_ROWS * len(body):  # Perhaps the names are numbers, under headings that do not say so.
        numbers = {at: body.coded(at) for at in able if at not in labels}
        labels |= dict(sorted(numbers.items(), key=lambda item: _runs(item[1])))
        wider, apart = fewest_keys(labels, positions, span)
        count = combined([labels[at] for at in wider], len(body))[1]
        dense = 2 * count <= len(body) and count * span <= 3 * len(body)
        keys = wider if apart >= 0.99 * len(body) and dense and set(values) - set(wider) else keys
    if not keys and span == len(body):
        keys = _key_without_shared_times(table, labels, positions)
    return {at: labels[at] for at in sorted(keys)}


def _may_name(table: Table, body: Body, at: int) -> bool:
    """Not times, remarks, measures, or numbers that only count the rows."""
    column = table.columns[at]
    timely = at in table.plan.time or column.says_time or (column.kind == "d" and not column.says_label)
    if timely or words.says_remark(column.heading):
        return False
    if at in body.labels or words.says_place(column.heading):
        return True
    values = body.column(at)[:1000]
    values = values[np.isfinite(values)]
    coded = at not in body.strays or column.says_label or at < min(table.plan.time, default=0)
    return is_whole(values) and coded and not (len(values) > 2 and (np.diff(values) == 1).all())


def _rank(column: Column) -> tuple[bool, bool]:
    """Sorts names before classes, and words before numbers."""
    return column.says_class, column.kind == "n"


def respelled(table: Table, keys: Keys, positions: Ints, span: int) -> Keys:
    """The keys, with "NORTH" and "North." read as "North", unless two of them have a value at one time."""

    def apart(columns: Keys) -> int:
        return count_pairs(*combined(list(columns.values()), len(positions)), positions, span)

    for column, coded in keys.items():
        plain = [unicodedata.normalize("NFKC", text).casefold().rstrip(".") for text in coded.texts]
        if len(set(plain)) < len(plain):
            by_use = np.argsort(-np.bincount(coded.codes), kind="stable").tolist()
            usual = {plain[code]: code for code in reversed(by_use)}
            chosen = np.array([usual[text] for text in plain])
            mended = keys | {column: Coded(chosen[coded.codes], coded.texts).take(slice(None))}
            if apart(mended) == apart(keys):
                other = int(np.flatnonzero(chosen != np.arange(len(plain)))[0])
                example = f"{quoted(coded.texts[other])} as {quoted(coded.texts[chosen[other]])}"
                table.plan.notes.append(
                    f"{counted(len(plain) - len(usual), 'name')} respelled, such as {example}"
                )
                keys = mended
    return keys


def _runs(coded: Coded) -> tuple[int, int]:
    """Sorts names before values: they change less often, or have fewer spellings."""
    return int(np.count_nonzero(np.diff(coded.codes))), len(coded.texts)


def _key_without_shared_times(table: Table, labels: Keys, positions: Ints) -> list[int]:
    """Where no two rows share a time, a label that repeats names series only if they overlap in time."""
    repeating = [at for at, coded in labels.items() if 1 < len(coded.texts) <= len(positions) / 2]
    named = [at for at in repeating if words.says_name(table.columns[at].heading)]
    likely = len(table.plan.values) == 1 or table.plan.layout == "long" or not is_sorted(positions)
    overlapping = [
        at
        for at in repeating
        if _runs(labels[at].take(np.argsort(positions)))[0] >= 2 * len(labels[at].texts)
    ]
    return (named or [at for at in overlapping if likely and at < table.plan.values[-1]])[:1]


def steady_labels(table: Table, body: Body, owners: Ints, keys: Keys) -> dict[int, list[str]]:
    """The columns that say one thing for each series, and what they say."""
    firsts = first_rows(owners)
    steady = {at: coded.at(firsts) for at, coded in keys.items()}
    for at, coded in body.labels.items():
        other = at not in steady and at not in table.plan.time and any(coded.texts)
        if other and (coded.codes == coded.codes[firsts][owners]).all():
            steady[at] = coded.at(firsts)
    numeric = [at for at in table.plan.values if at not in keys]
    if len(numeric) > 1 and "value_columns" not in table.options and len(firsts) < len(body):
        fixed = {}
        for at in numeric:
            values = body.column(at)
            if np.array_equal(values, values[firsts][owners], equal_nan=True):
                fixed[at] = Coded.of(values[firsts]).at()
        steady |= fixed if len(fixed) < len(numeric) else dict(list(fixed.items())[:-1])
    return dict(sorted(steady.items()))
