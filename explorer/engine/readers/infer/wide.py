"""Tables with an item in each row: series across the columns, or features."""

import re
from functools import cache

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.formats.body import Body, Coded, first_rows
from explorer.engine.readers.formats.cells import kind_of
from explorer.engine.readers.infer.clock import row_times
from explorer.engine.readers.infer.direction import runs_down
from explorer.engine.readers.infer.distances import plan_distances
from explorer.engine.readers.infer.gaps import plan_values
from explorer.engine.readers.infer.headings import Run, are_samples
from explorer.engine.readers.infer.keys import combined, fewest_keys, joined_names
from explorer.engine.readers.infer.measures import note_set_aside
from explorer.engine.readers.infer.table import NO_VALUE_COLUMNS, Doubt, Table, is_counter, is_whole
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import quoted
from explorer.engine.readers.parse.times import is_sorted, read_times

_MANY_ROWS = 200
_SKEW = 20
_ROUNDING = 0.02
"""The share by which a row of totals may miss the sum or the mean of the rows."""


def plan_wide(table: Table, run: Run | None, insist: bool) -> Floats:
    plan = table.plan
    layout = table.options.get("layout")
    headed = table.frame.header is not None
    plan.layout = layout or ("features" if headed and not run else "rows")
    plan.labels = _text_columns(table, run)
    plan.values = sorted(set(range(table.cells.width)) - set(plan.labels))
    body = table.read(plan.labels)
    if layout in (None, "distances") and (square := plan_distances(table, body)) is not None:
        return square
    plan.values = _value_columns(table, body, run)
    body = body if plan.keep_empty else _data_rows(table, body)
    labels = {at: coded for at, coded in body.labels.items() if _is_kept(table, at, coded)}
    if "value_columns" not in table.options and not run:
        labels |= {at: body.coded(at) for at in _hidden_labels(table, body)}
        plan.values = [at for at in plan.values if at not in labels]
    if not plan.values or not len(body):
        raise InputError(*NO_VALUE_COLUMNS)
    if not insist and (doubt := runs_down(table, body.block(plan.values), labels)):
        raise Doubt(doubt)
    if layout is None and headed and _are_samples(table, body, run):
        plan.layout = "rows"
        plan.unordered = True
        plan.tell("layout", "the columns taken for samples, not times")
    plan_values(table, body)
    _plan_names(table, body, dict(sorted(labels.items())), run)
    if run and "value_columns" not in table.options:
        numeric = [at for at in plan.labels if table.kinds[at] == "n" and at not in table.told_labels()]
        note_set_aside(
            table,
            [
                at
                for at in numeric
                if not (words.says_label(table.headings[at]) or words.says_time(table.headings[at]))
            ],
        )
    values = body.block(plan.values)
    if plan.layout == "features":
        plan.axis = Axis(unique([table.caption(at) for at in plan.values]))
    elif headed and (order := _plan_axis(table, run)) is not None:
        plan.fractions = None if plan.fractions is None else plan.fractions[:, order]
        return values[:, order]
    return values


def _are_samples(table: Table, body: Body, run: Run | None) -> bool:
    """Whether one thing, such as a gene's activity, was measured in separate samples."""
    columns = table.plan.values
    headings = [table.heading(at) for at in columns]
    if (run and run.kind != "stems") or len(columns) < 4:
        return False
    if are_samples(headings):
        return True
    values = np.abs(body.block(columns[:200])[:2000])
    values = values[np.isfinite(values).all(axis=1)]
    if len(values) < 2 or np.ptp(levels := np.median(values, axis=0)) > 2 * levels.min() + 1:
        return False
    if _has_genes(table):
        return True
    sizes = values.mean(axis=1)  # Many rows of very unlike sizes, each alike in all its columns.
    return (
        not run and len(values) >= _MANY_ROWS and sizes.max() > _SKEW * np.median(sizes) and len(columns) >= 6
    )


def _has_genes(table: Table) -> bool:
    return any(map(words.says_genes, table.headings[:3])) or all(map(words.is_gene, table.sample(0)[:20]))


def _plan_names(table: Table, body: Body, labels: dict[int, Coded], run: Run | None) -> None:
    plan = table.plan
    parts = _date_columns(table, labels) if run else []
    others = {at: coded for at, coded in labels.items() if at not in parts}
    dates = []
    if parts:
        times, stamps = row_times(table, body, parts)
        axis, places = times.axis()
        dates = [[axis.labels[at] if at >= 0 else "" for at in places[stamps.codes].tolist()]]
        plan.names = fewest_keys(others, stamps.codes, len(stamps.texts))[0]
    else:
        plan.names = _name_columns(table, labels, len(body))
    plan.reasons["name_columns"] = "the fewest columns that tell the rows apart"
    plan.reasons.setdefault(
        "value_columns", "their headings follow one another" if run else "they hold numbers"
    )
    rows: slice | np.ndarray = slice(None)
    if "duplicates" in table.options and plan.names and not parts:
        plan.owners, count = combined([labels[at] for at in plan.names], len(body))
        plan.duplicates = table.options["duplicates"]
        plan.notes.append(f"{counted(len(body) - count, 'repeated row')} merged")
        rows = first_rows(plan.owners)
    texts = {at: coded.at(rows) for at, coded in labels.items()}
    plan.series_names = joined_names([*(texts[at] for at in plan.names), *dates])
    table.annotate(texts)
    if dates:
        plan.annotations.setdefault("date", dates[0])


def _date_columns(table: Table, labels: dict[int, Coded]) -> list[int]:
    """The year, month and day of a row that holds one day, where each has a column of its own."""
    units = {words.time_unit(table.heading(at)): at for at in reversed(labels)}
    parts = [units[unit] for unit in ("year", "month", "day") if unit in units]
    return parts if len(parts) > 1 and "month" in units and "name_columns" not in table.options else []


def _text_columns(table: Table, run: Run | None) -> list[int]:
    kinds = table.kinds
    values = table.given("value_columns")
    timed = set(run.columns if run else [])
    first = len(kinds) - len(kinds.lstrip())

    @cache
    def is_label(at: int) -> bool:
        heading = table.headings[at]
        if at in table.cells.index:
            return True
        if values is not None:
            return at not in values and at not in timed
        if run and table.plan.layout == "rows":
            return at not in timed and (bool(heading) or at < run.columns[-1] or kinds[at] in "td")
        if words.says_locus(heading) and _has_genes(table):
            return True
        if kinds[at] in "td" or "meta" in table.frame.roles[at]:
            return at not in timed
        if heading and (words.says_label(heading) or table.says_class(at)):
            leads = all(kinds[left] != "n" or is_label(left) for left in range(min(at, 12))) and at < 12
            sure = leads or words.says_id(heading) or table.says_class(at)
            return words.says_place(heading) or (sure and is_whole(table.numbers(at)))
        return at == first and (_is_coded(table, at) or (len(heading) > 1 and words.says_time(heading)))

    guessed = [at for at in range(len(kinds)) if is_label(at)]
    if not any(kind == "n" and at not in guessed for at, kind in enumerate(kinds)) and values is None:
        guessed = [at for at in guessed if not words.says_place(table.headings[at])]
    return sorted({*table.told_labels(), *guessed})


def _is_coded(table: Table, column: int) -> bool:
    """Whether a first column that is mostly numbers holds names: 007, or 12 beside 12b."""
    if (table.frame.header is not None and not table.headings[column]) or table.is_year_by_month():
        return True
    cells = table.sample(column)
    texts = sum(kind_of(cell) == "t" for cell in cells)
    padded = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in cells)
    return is_whole(table.numbers(column)) and (padded or (texts > 1 and 5 * texts > len(cells)))


def _value_columns(table: Table, body: Body, run: Run | None) -> list[int]:
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    if run and table.plan.layout == "rows":
        return [at for at in run.columns if at in body.numeric]
    held = body.filled()
    if table.frame.header is None and held:
        return [at for at in body.numeric if held[0] <= at <= held[-1]]
    if empty := [at for at in body.numeric.keys() - held if table.heading(at)]:
        table.plan.notes.append(f"{counted(len(empty), 'empty column')} left out")
    return held


def _is_kept(table: Table, column: int, coded: Coded) -> bool:
    """Columns without a heading among the values only hold their flags."""
    among = bool(table.plan.values) and table.plan.values[0] < column and table.frame.header is not None
    told = column in [*(table.given("name_columns") or []), *(table.given("class_column") or [])]
    return told or (any(coded.texts) and (bool(table.heading(column)) or not among))


def _data_rows(table: Table, body: Body) -> Body:
    """Without blank rows, repeated headings, a plate's temperature, and the notes and totals below the table."""
    plan = table.plan
    held = body.held(plan.values)
    said = body.label_counts()
    strayed = body.stray_counts(plan.values) > 0
    dropped = table.repeats_headings(body) | ~(held | strayed | (said > 0))
    first = next(iter(body.labels.values()), Coded(np.zeros(len(body), np.int64), [""]))
    for row in range(len(body) - 1, 0, -1):
        label = first.texts[first.codes[row]]
        if dropped[row]:
            continue
        if held[row]:
            aside = words.is_footnote(label) or (
                words.is_total(label) and _adds_up(body.block(plan.values), row)
            )
            if not aside or (first.codes == first.codes[row]).sum() > 1:
                break
            plan.notes.append(f"the row {quoted(label)} left out")
        elif strayed[row]:
            if held[row - 1] and len(plan.values) == 1 and not words.is_footnote(label):
                break
        elif said[row] > 1:
            break
        dropped[row] = True
    if (
        len(body) > 3
        and (words.says_temperature(first.texts[0]) or not first.texts[0])
        and words.are_wells(first.at(held & ~dropped)[1:])
    ):
        plan.notes.append("the row of temperatures above the wells left out")
        dropped[0] = True
    return table.leave_out(body, dropped)


def _adds_up(values: Floats, row: int) -> bool:
    """Whether a row is the sum or the mean of those above, perhaps with subtotals or totals among them."""
    for above in (values[:row], values[: row - 1]):
        sums = np.nansum(above, axis=0)
        means = sums / np.maximum(np.isfinite(above).sum(axis=0), 1)
        for total in (sums, sums / 2, means):
            close = np.isclose(values[row], total, rtol=_ROUNDING) | np.isnan(values[row])
            if close.mean() > 0.8:
                return True
    return False


def _hidden_labels(table: Table, body: Body) -> list[int]:
    """Numbers at either end that are row numbers, ids or classes, although no heading says so."""
    if len(table.plan.values) < 2:
        return []
    first = table.plan.values[0]
    last = table.plan.values[-1]
    if table.frame.header is not None:
        counts = is_counter(body.column(first)) and body.column(first)[0] in (0, 1) and len(body) > 4
        return (
            [first]
            if counts or (words.is_index(table.heading(first)) and is_whole(body.column(first)))
            else []
        )
    archived = bool(re.search(r"(?i)_(train|test)$", table.title))
    if body.labels and not archived:
        return []
    inner = body.block(table.plan.values[1:-1] or table.plan.values[1:])[:2000, :50]
    known = inner[np.isfinite(inner)]
    measured = len(table.plan.values) > 4 and len(known) > 0 and np.mean(known % 1 != 0) > 0.5
    for column, beside in ((first, inner[:, 0]), (last, inner[:, -1])):
        values = body.column(column)
        if not is_whole(values):
            continue
        distinct = np.unique(values)
        few = 1 < len(distinct) <= len(body) / 2 and 2 * len(distinct) <= len(np.unique(beside))
        numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
        ids = (
            column == first and len(distinct) == len(body) > 2 and (measured or (numbered and len(body) > 7))
        )
        classes = (measured and 1 < len(distinct) < len(body)) or (few and numbered and len(body) >= 10)
        if classes or (archived and column == first):
            table.plan.known_class = column
        if table.plan.known_class == column or ids:
            return [column]
    return []


def _name_columns(table: Table, labels: dict[int, Coded], rows: int) -> list[int]:
    """The fewest labels that tell the rows apart, words before numbers."""
    if (given := table.given("name_columns")) is not None:
        return given
    if table.cells.index and labels.keys() >= set(table.cells.index):
        return list(table.cells.index)
    classes = {table.plan.known_class, *(table.given("class_column") or [])}
    able = {at: coded for at, coded in labels.items() if at not in classes and not table.says_class(at)}
    wordy = {at: coded for at, coded in able.items() if table.kinds[at] != "n"}
    ids = {at: coded for at, coded in able.items() if at == min(able) or words.says_name(table.heading(at))}
    lone = [{at: coded} for at, coded in wordy.items()]
    times = np.zeros(rows, np.int64)
    for share, choices in (
        (1, [*lone[:1], wordy, *lone[1:]]),
        (0.9, [wordy]),
        (1, [ids, dict(sorted((ids | wordy).items())) if table.plan.layout == "rows" else {}]),
        (0.51, [wordy, ids]),
    ):
        for candidates in choices:
            keys, count = fewest_keys(candidates, times, 1)
            if (
                keys
                and count >= share * rows
                and (len(keys) == 1 or table.plan.layout != "features" or share == 1)
            ):
                return keys
    if rows == 1:
        return list(able)[:1]
    if len(able) == 1 and table.plan.known_class is None and not words.says_name(table.heading(min(able))):
        table.plan.known_class = min(able) if len(able[min(able)].texts) > 1 else None
    return [at for at in able if words.says_name(table.heading(at)) and len(able[at].texts) > 1][:1]


def _plan_axis(table: Table, run: Run | None) -> np.ndarray | None:
    """Plan the axis that the headings make. Gives the order of the columns along it, if that is another."""
    headings = [table.heading(at) for at in table.plan.values]
    texts = dict(zip(run.columns, run.texts, strict=True)) if run and run.timed else {}
    table.plan.axis = Axis(headings) if all(headings) else None
    if not all(at in texts for at in table.plan.values):
        return None
    given = table.options.get("date_order")
    times = read_times([texts[at] for at in table.plan.values], "", given, table.plan.decimal, table.progress)
    table.plan.date_order = times.order
    axis, positions = times.axis()
    if (
        len(axis) < len(headings)
        or positions.min() < 0
        or (times.family == "number" and not is_sorted(times.values))
    ):
        return None
    table.plan.notes += times.notes
    table.plan.axis = axis
    return None if (np.diff(positions) > 0).all() else np.argsort(positions)
