"""The columns that tell one series from another, where time runs down."""

import re
import unicodedata

import numpy as np

from explorer.engine.core.text import counted
from explorer.engine.readers.formats.body import Body, Coded, first_rows
from explorer.engine.readers.infer.column import is_whole
from explorer.engine.readers.infer.grid import MOST_REPLICATES, Grid, Keys, falls_between, is_regular
from explorer.engine.readers.infer.repeats import second_pass
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import has_digit, quoted
from explorer.engine.readers.parse.times import is_sorted
from explorer.engine.readers.signs import GOOD, HINT, STRONG, SURE, Evidence, weigh

_MOST_ROWS = 0.7
_NEARLY_ALL = 0.97
_FEW_SHARED = 1.25
"""With fewer rows than this for each time, those that share one may be mere repeats."""
_FEW_SERIES = 3
_UNEVEN = 2
_TRIED = 5000
_FLAG = re.compile(r"\D{0,3}").fullmatch


def keyed_rows(table: Table, body: Body, rows: Grid) -> Grid:
    """The rows with the keys that say which series each belongs to."""
    if (given := table.given("name_columns")) is not None:
        return _respelled(table, rows.keyed({at: body.coded(at).filled_down() for at in given}))
    if table.options.get("layout") == "columns" or not table.plan.values:
        return rows
    labels, numbers = _possible_keys(table, body)
    best = rows.fewest(labels)
    if best.filled < len(rows) and (
        flags := [at for at in best.keys if _are_rare_flags(table, at, labels[at])]
    ):
        labels = {at: coded for at, coded in labels.items() if at not in flags}
        best = rows.fewest(labels)
    hardly_shared = len(rows) < _FEW_SHARED * len(rows.axis)
    if best.filled < (_MOST_ROWS if hardly_shared else _NEARLY_ALL) * len(rows) or not _are_repeated(best):
        repeating = {at: coded for at, coded in labels.items() if _recurs(rows.keyed({at: coded}))}
        numbered = dict(sorted(((at, body.coded(at)) for at in numbers), key=lambda item: _runs(item[1])))
        candidates = [best, rows.fewest(repeating), rows.fewest(repeating | numbered)]
        best = max(candidates, key=lambda grid: _as_keys(table, grid, numbers).weight)
    elif len(rows.axis) == len(rows) or (best.filled < len(rows) and hardly_shared):
        best = rows.keyed(_key_without_shared_times(table, labels, rows))
    if list(best.keys) != sorted(best.keys):
        best = best.keyed(dict(sorted(best.keys.items())))
    return _without_idle(table, _respelled(table, best))


def _possible_keys(table: Table, body: Body) -> tuple[Keys, list[int]]:
    """The labels, names before classes and words before numbers; and the numbers that no heading calls names."""
    values = table.plan.values
    able = values if len(values) > 1 else []
    able = sorted(body.numeric.keys() - values) if "value_columns" in table.options else able
    able = [at for at in dict.fromkeys([*body.labels, *able[:12], *able[-3:]]) if _may_name(table, body, at)]
    able.sort(
        key=lambda at: (
            table.columns[at].says_class,
            table.columns[at].kind == "n",
            not table.columns[at].says_label,
        )
    )
    named = [at for at in able if at in body.labels or at in body.strays or table.columns[at].says_label]
    labels = {at: body.coded(at).filled_down(at < values[0]) for at in named}
    return labels, [at for at in able if at not in named]


def _may_name(table: Table, body: Body, at: int) -> bool:
    """Not times, remarks, measures, or numbers that only count the rows."""
    column = table.columns[at]
    dated = column.kind == "d" and not column.says_label and column.family != "step"
    timely = dated or (column.says_time and column.kind != "t")
    if timely or at in table.plan.time or words.says_remark(column.heading):
        return False
    if at in body.labels:
        return True
    values = body.column(at)[:_TRIED]
    values = values[np.isfinite(values)]
    if not is_whole(values):  # Depths, doses and fixed places each come about equally often.
        counts = np.unique(values, return_counts=True)[1]
        return bool(np.median(counts) >= max(3, counts.max() / 2))
    coded = at not in body.strays or column.says_label or at < min(table.plan.time, default=0)
    return coded and not (len(values) > 2 and (np.diff(values) == 1).all())


def _are_rare_flags(table: Table, at: int, coded: Coded) -> bool:
    return table.columns[at].is_patchy and at > table.plan.values[-1] and all(map(_FLAG, coded.texts))


def _recurs(grid: Grid) -> bool:
    """Whether the names come at several times, as that of a sample does not."""
    return grid.filled > grid.count


def _are_repeated(grid: Grid) -> bool:
    return 2 * grid.count <= len(grid)


def _as_keys(table: Table, grid: Grid, numbers: list[int]) -> Evidence:
    """The signs that the keys name series. Those among `numbers` may well be values."""
    apart = grid.filled / len(grid)
    in_turn = falls_between(np.diff(grid.positions) < 0, np.diff(grid.owners) != 0)
    panel = apart >= 0.99 and _are_repeated(grid) and (in_turn or grid.size <= 3 * len(grid))
    full = len(grid.axis) > 2 and grid.filled == grid.size and (panel or grid.has_replicates())
    numbered = grid.keys.keys() & numbers
    return weigh(
        (apart >= _MOST_ROWS, GOOD, "they tell the rows of one time apart"),
        (full, STRONG, "each series has rows at each time"),
        (panel and not full and (numbered or grid.is_experiment()), HINT, "they come again and again"),
        (numbered and not (panel and set(table.plan.values) - set(grid.keys)), -SURE, "they are values"),
    )


def _runs(coded: Coded) -> tuple[int, int]:
    """Sorts names before values: they change less often, or have fewer spellings."""
    return int(np.count_nonzero(np.diff(coded.codes))), len(coded.texts)


def _key_without_shared_times(table: Table, labels: Keys, rows: Grid) -> Keys:
    """Where hardly any rows share a time, a label that repeats names series only if they overlap in time."""
    several = [at for at, coded in labels.items() if sum(map(bool, coded.texts)) > 1]
    repeating = [at for at in several if np.median(np.bincount(labels[at].codes)) >= 2]
    named = [at for at in repeating if words.says_name(table.columns[at].heading)]
    counts = [
        at for at in named if table.kinds[at] == "n" and is_regular(rows.axis) and _are_uneven(labels[at])
    ]
    keys = [at for at in named if at not in counts and not _belongs_to_values(table, at, labels[at])]
    if len(table.plan.values) == 1 or table.plan.layout == "long" or not is_sorted(rows.positions):
        for at in repeating:
            changes, names = _runs(labels[at].take(np.argsort(rows.positions)))
            keys += [at] if changes >= 2 * names and at < table.plan.values[-1] else []
    return {at: labels[at] for at in keys[:1]}


def _are_uneven(coded: Coded) -> bool:
    """Whether some come far less often than others, as small counts do and things that take turns do not."""
    sizes = np.bincount(coded.codes)
    return bool(_UNEVEN * sizes.min() < sizes.max())


def _belongs_to_values(table: Table, at: int, coded: Coded) -> bool:
    """Whether these are numbers amid the values, or short flags after some."""
    values = table.plan.values
    return at in values[2:-1] or (at > values[0] and all(map(_FLAG, coded.texts)))


def _respelled(table: Table, grid: Grid) -> Grid:
    """With "NORTH" and "North." read as "North", unless two of them have a value at one time."""
    for column, coded in grid.keys.items() if table.plan.time else ():
        plain = {text: unicodedata.normalize("NFKC", text).casefold().rstrip(".") for text in coded.texts}
        if spared := len(plain) - len(set(plain.values())):
            by_use = [coded.texts[code] for code in np.argsort(-np.bincount(coded.codes), kind="stable")]
            usual = {plain[text]: text for text in reversed(by_use)}
            chosen = {text: usual[plain[text]] for text in plain}
            mended = grid.keyed(grid.keys | {column: coded.respelled(chosen.__getitem__)})
            if mended.filled == grid.filled:
                other = next(text for text in chosen if chosen[text] != text)
                example = f"{quoted(other)} as {quoted(chosen[other])}"
                table.plan.notes.append(f"{counted(spared, 'name')} respelled, such as {example}")
                grid = mended
    return grid


def _without_idle(table: Table, grid: Grid) -> Grid:
    """Without a key that only marks the hour that repeats, or numbers the replicates of many series."""
    for column, coded in grid.keys.items():
        others = grid.without(column)
        values = [at for at in table.plan.values if at != column]
        numbered = len(coded.texts) <= MOST_REPLICATES and all(
            len(text) < 2 or has_digit(text) for text in coded.texts
        )
        replicates = words.says_replicate(table.columns[column].heading) and numbered and grid.is_experiment()
        if replicates and (others.count if others.keys else len(values)) > _FEW_SERIES:
            table.plan.values = values
            table.plan.replicated = True
            return others
        if len(coded.texts) == 2 and second_pass(others) is not None:
            return others
    return grid


def steady_labels(table: Table, body: Body, grid: Grid) -> dict[int, list[str]]:
    """The columns that say one thing for each series, and what they say."""
    firsts = first_rows(grid.owners)

    def is_steady(cells: np.ndarray) -> bool:
        return np.array_equal(cells, cells[firsts][grid.owners], equal_nan=True)

    others = body.labels.keys() - {*grid.keys, *table.plan.time}
    steady = [at for at in others if any(body.labels[at].texts) and is_steady(body.labels[at].codes)]
    numeric = [at for at in table.plan.values if at not in grid.keys]
    if len(numeric) > 1 and "value_columns" not in table.options and grid.count < len(grid):
        steady += [at for at in numeric if is_steady(body.column(at))][: len(numeric) - 1]
    labels = grid.keys | {at: body.coded(at) for at in steady}
    return {at: labels[at].at(firsts) for at in sorted(labels)}
