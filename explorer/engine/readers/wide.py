"""Tables with an item in each row: series across the columns, features, or distances."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.readers import words
from explorer.engine.readers.assemble import assemble, unique
from explorer.engine.readers.body import Body, Coded
from explorer.engine.readers.cells import quoted
from explorer.engine.readers.grid import kind_of
from explorer.engine.readers.headings import Run
from explorer.engine.readers.keys import fewest_keys, joined_names
from explorer.engine.readers.matrices import from_square
from explorer.engine.readers.table import NO_VALUE_COLUMNS, SourceTable, is_counter, is_whole, matching
from explorer.engine.readers.times import is_sorted, read_times


class NotWide(Exception):
    """The values show that time runs down the table, although no column says so."""


def read_wide(table: SourceTable, run: Run | None, per_file: bool) -> Dataset:
    layout, headed = table.options.get("layout"), table.frame.header is not None
    table.layout = layout or ("features" if headed and not run else "rows")
    text = _text_columns(table, run)
    table.labels, table.values = text, [at for at in range(table.grid.width) if at not in text]
    body = table.read(text)
    if layout in (None, "distances") and (matrix := _distances(table, body)):
        return matrix
    table.values = _value_columns(table, body, run)
    body = _data_rows(table, body)
    table.check_cells(body, table.values)
    labels = {at: coded for at, coded in body.labels.items() if _is_kept(table, at, coded)}
    if "value_columns" not in table.options and not run:
        labels |= {at: body.coded(at) for at in _hidden_labels(table, body)}
        table.values = [at for at in table.values if at not in labels]
    if not table.values or not len(body):
        raise InputError(*NO_VALUE_COLUMNS)
    block = body.block(table.values)
    if layout is None and not (run and run.certain) and _runs_down(table, block, labels, per_file):
        raise NotWide
    table.names = _name_columns(table, dict(sorted(labels.items())), len(body))
    texts = {at: labels[at].at(slice(None)) for at in sorted(labels)}
    fields: dict[str, Any] = table.annotate(texts)
    block = table.without_sentinel(block)
    if table.layout == "features":
        fields |= {"kind": "features", "axis": Axis(unique([table.caption(at) for at in table.values]))}
    elif headed:
        fields["axis"], order = _axis(table, run)
        block = block[:, order]
    names = joined_names(texts[at] for at in table.names)
    return assemble(Series.of(block), names, unit="row", notes=table.notes, **fields)


def _text_columns(table: SourceTable, run: Run | None) -> list[int]:
    kinds, values = table.frame.kinds, table.given("value_columns")
    timed = set(run.columns if run else [])
    first = len(kinds) - len(kinds.lstrip())

    @cache
    def is_label(at: int) -> bool:
        heading = table.headings[at]
        if values is not None:
            return at not in values and at not in timed
        if run and table.layout == "rows":
            return at not in timed and (bool(heading) or at < run.columns[-1] or kinds[at] in "td")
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


def _is_coded(table: SourceTable, column: int) -> bool:
    """Whether a first column that is mostly numbers holds names: 007, or 12 beside 12b."""
    if (table.frame.header is not None and not table.headings[column]) or table.is_year_by_month():
        return True
    cells = table.sample(column)
    texts = sum(kind_of(cell) == "t" for cell in cells)
    padded = any(re.fullmatch(r"0\d+|\d{16,}", cell) for cell in cells)
    return is_whole(table.numbers(column)) and (padded or (texts > 1 and 5 * texts > len(cells)))


def _value_columns(table: SourceTable, body: Body, run: Run | None) -> list[int]:
    if (given := table.given("value_columns")) is not None:
        return [at for at in given if at in body.numeric]
    if run and table.layout == "rows":
        later = {at for at in body.labels if at > run.columns[0]} - set(table.told_labels())
        numeric = [table.headings[at] for at in sorted(later) if table.frame.kinds[at] == "n"]
        if odd := [heading for heading in numeric if heading and not words.says_label(heading)]:
            table.notes.append(f"{quoted(odd[0])}{' and others' * (len(odd) > 1)} kept apart from the values")
        return [at for at in run.columns if at in body.numeric]
    held = body.filled()
    if table.frame.header is None and held:
        return [at for at in body.numeric if held[0] <= at <= held[-1]]
    if empty := [at for at in body.numeric.keys() - held if table.heading(at)]:
        table.notes.append(f"{counted(len(empty), 'empty column')} left out")
    return held


def _is_kept(table: SourceTable, column: int, coded: Coded) -> bool:
    """Columns without a heading among the values only hold their flags."""
    among = bool(table.values) and table.values[0] < column and table.frame.header is not None
    told = column in [*(table.given("name_columns") or []), *(table.given("class_column") or [])]
    return told or (any(coded.texts) and (bool(table.heading(column)) or not among))


def _data_rows(table: SourceTable, body: Body) -> Body:
    """Without blank rows, repeated headings, and the notes and totals below the table."""
    held = body.held(table.values)
    said = sum((matching(coded, bool) for coded in body.labels.values()), np.zeros(len(body), np.int64))
    strayed = np.isin(body.rows, [row for at in table.values for row in body.strays.get(at, ())])
    dropped = table.repeats_headings(body) | ~(held | strayed | (said > 0))
    first = next(iter(body.labels.values()), None)
    for row in range(len(body) - 1, 0, -1):
        label = first.texts[first.codes[row]] if first else ""
        if dropped[row]:
            continue
        if held[row] and (words.is_total(label) or words.is_footnote(label)):
            if first and (first.codes == first.codes[row]).sum() > 1:
                break
            table.notes.append(f"the row {quoted(label)} left out")
        elif (
            held[row]
            or (said[row] > 1 and not strayed[row])
            or (strayed[row] and held[row - 1] and len(table.values) == 1 and not words.is_footnote(label))
        ):
            break
        dropped[row] = True
    return table.leave_out(body, dropped)


def _hidden_labels(table: SourceTable, body: Body) -> list[int]:
    """Numbers at either end that are row numbers, ids or classes, although no heading says so."""
    if len(table.values) < 2:
        return []
    first, last = table.values[0], table.values[-1]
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
    inner = body.block(table.values[1:-1] or table.values[1:])[:2000, :50]
    known = inner[np.isfinite(inner)]
    measured = len(table.values) > 4 and len(known) > 0 and np.mean(known % 1 != 0) > 0.5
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
            table.known_class = column
        if table.known_class == column or ids:
            return [column]
    return []


def _runs_down(table: SourceTable, block: Floats, labels: dict[int, Coded], per_file: bool) -> bool:
    """Whether the values change smoothly down the columns, or ids stand beside runs of them."""
    if per_file and not labels and (table.layout == "features" or block.shape[1] == 1):
        return True
    if len(block) < 8 or "name_columns" in table.options:
        return False
    for column, coded in labels.items():
        runs = np.count_nonzero(np.diff(coded.codes)) + 1
        lone = block.shape[1] == 1 and len(labels) == 1
        named = words.says_name(table.heading(column)) and table.layout == "features"
        if (named or lone) and 1 < runs == len(coded.texts) <= len(block) / 4:
            alike = np.ptp(np.bincount(coded.codes)) == 0
            return bool((lone and (alike or named)) or _roughness(block[:2000, :200]) < (1 if alike else 0.4))
    counters = all(
        len(coded.texts) == len(block) and coded.texts[-1].isdecimal() for coded in labels.values()
    )
    if not counters or any(
        words.says_name(table.heading(at)) and table.heading(at) != "index" for at in labels
    ):
        return False
    corner = block[:2000, :200]
    if corner.shape[1] == 1:
        return not labels
    across = table.layout == "features" or corner.shape[1] < 4 or _roughness(corner.T) > 1
    steps = np.diff(corner, axis=0)
    rising = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
    sorted_by_one = table.layout == "features" and 0 < rising.mean() <= 0.5
    smooth = len(block) >= 24 and _roughness(corner) < 0.4 and np.mean(steps == 0) < 0.5
    return bool(smooth and across and not sorted_by_one)


def _roughness(block: Floats) -> float:
    """Steps against spread in the rougher columns: 2 for values in no order, near 0 for a smooth curve."""
    columns = [column[np.isfinite(column)] for column in block.T]
    with np.errstate(all="ignore"):
        ratios = [np.mean(np.diff(column) ** 2) / column.var() for column in columns if len(column) > 2]
    ratios = [ratio for ratio in ratios if np.isfinite(ratio)]
    return float(np.quantile(ratios, 0.75)) if ratios else 2.0


def _name_columns(table: SourceTable, labels: dict[int, Coded], rows: int) -> list[int]:
    """The fewest labels that tell the rows apart, words before numbers."""
    if (given := table.given("name_columns")) is not None:
        return given
    classes = {table.known_class, *(table.given("class_column") or [])}
    able = {at: coded for at, coded in labels.items() if at not in classes and not table.says_class(at)}
    wordy = {at: coded for at, coded in able.items() if table.frame.kinds[at] != "n"}
    ids = {at: coded for at, coded in able.items() if at == min(able) or words.says_name(table.heading(at))}
    lone = [{at: coded} for at, coded in wordy.items()]
    times = np.zeros(rows, np.int64)
    for share, choices in (
        (1, [*lone[:1], wordy, *lone[1:]]),
        (0.9, [wordy]),
        (1, [ids]),
        (0.51, [wordy, ids]),
    ):
        for candidates in choices:
            keys, count = fewest_keys(candidates, times, 1)
            if (
                keys
                and count >= share * rows
                and (len(keys) == 1 or table.layout != "features" or share == 1)
            ):
                return keys
    if rows == 1:
        return list(able)[:1]
    if len(able) == 1 and table.known_class is None and not words.says_name(table.heading(min(able))):
        table.known_class = min(able) if len(able[min(able)].texts) > 1 else None
    return [at for at in able if words.says_name(table.heading(at)) and len(able[at].texts) > 1][:1]


def _axis(table: SourceTable, run: Run | None) -> tuple[Axis | None, Any]:
    """The axis that the headings make, and the order of the columns along it."""
    headings = [table.heading(at) for at in table.values]
    texts = dict(zip(run.columns, run.texts, strict=True)) if run and run.timed else {}
    if not all(at in texts for at in table.values):
        return (Axis(headings) if all(headings) else None), slice(None)
    given = table.options.get("date_order")
    times = read_times([texts[at] for at in table.values], "", given, table.decimal, table.progress)
    table.date_order = times.order
    axis, positions = times.axis()
    if len(axis) < len(headings) or (times.family == "number" and not is_sorted(times.values)):
        return Axis(headings), slice(None)
    table.notes += times.notes
    return axis, slice(None) if (np.diff(positions) > 0).all() else np.argsort(positions)


def _distances(table: SourceTable, body: Body) -> Dataset | None:
    """The distance matrix, if the table is one."""
    filled = body.filled()
    columns = [at for at in body.numeric if table.heading(at) or (filled and filled[0] <= at <= filled[-1])]
    headings = [table.heading(at) for at in columns]
    rows, names = body.held(), None
    if table.layout != "distances" and rows.sum() > 2 * len(columns) + 2:
        return None
    named = next((at for at, coded in body.labels.items() if any(coded.texts)), None)
    if named is not None:
        rows |= matching(body.labels[named], (set(headings) - {""}).__contains__)
        rows &= ~matching(body.labels[named], lambda name: words.is_total(name) and name not in headings)
        names = body.labels[named].at(rows)
    count = int(rows.sum())
    if not table.grid.text.whole and count < len(columns):
        columns, headings = columns[:count], headings[:count]
    if count != len(columns) and table.layout != "distances":
        return None
    matched = (
        names is not None and count > 1 and sorted(names) == sorted(headings) and len(set(names)) == count
    )
    if names and matched:
        place = dict(zip(headings, columns, strict=True))
        columns = [place[name] for name in names]
    square = body.keep(rows).block(columns)
    if _lacks_diagonal(square) and (names[:-1] == headings[1:] if names and any(headings) else names):
        above = table.grid.rows[table.frame.first - 1][:1] if table.frame.first else []
        if first := headings[0] or "".join(above):
            square = np.pad(square, ((1, 0), (0, 1)), constant_values=np.nan)
            names, matched = [first, *(names or [])], True
    certain = (matched and not (names or [""])[0].isdecimal()) or table.layout == "distances"
    if certain:
        table.layout, table.values = "distances", columns
        table.check_cells(body.keep(rows), columns)
    try:
        data = from_square(square, names or headings)
    except InputError as error:
        if certain:
            raise InputError(
                *error.parts, " If it is no distance matrix, choose another ", Keyword("layout"), "."
            ) from error
        return None
    if not certain and (count < 3 or not square.any()):
        return None
    table.layout, table.values, table.names = "distances", columns, [] if named is None else [named]
    return replace(data, notes=table.notes)


def _lacks_diagonal(square: Floats) -> bool:
    """Whether this is a lower triangle whose first item, having no distances, has no row."""
    if square.shape != (len(square),) * 2 or len(square) < 2:
        return False
    return bool(np.isnan(square[0, 1:]).all() and np.isnan(square.diagonal(1)).all() and square[0, 0] > 0)
