"""Tables with an item in each row: series across the columns, or features."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.build.assemble import joined_names, unique
from explorer.engine.readers.formats.body import Body, Coded, first_rows
from explorer.engine.readers.infer.clock import row_times
from explorer.engine.readers.infer.direction import are_unlike_measures, runs_down
from explorer.engine.readers.infer.distances import plan_distances
from explorer.engine.readers.infer.gaps import plan_values
from explorer.engine.readers.infer.grid import Grid, Keys, crossed
from explorer.engine.readers.infer.headings import Run, as_samples
from explorer.engine.readers.infer.other_rows import other_rows
from explorer.engine.readers.infer.roles import note_set_aside, numeric_labels, text_columns, unheaded_label
from explorer.engine.readers.infer.table import NO_VALUE_COLUMNS, Doubt, Table
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.order import in_order
from explorer.engine.readers.parse.times import counted_steps, is_sorted, read_times
from explorer.engine.readers.signs import GOOD, HINT, STRONG, weigh

_NEARLY_ALL = 0.9
_FEW_ROWS = 9
"""Fewer rows than this may each be of another class. Among more, such a column gives names."""


def plan_wide(table: Table, run: Run | None, insist: bool) -> Floats:
    plan = table.plan
    layout = table.options.get("layout")
    plan.layout = layout or ("features" if table.headed and not run else "rows")
    steps = list(run.texts) if run and plan.layout == "rows" else []
    body = table.read(_text_columns(table, steps))
    if layout in (None, "distances") and (square := plan_distances(table, body)) is not None:
        return square
    body = _plan_columns(table, body, steps)
    if layout is None and not table.headed and are_unlike_measures(body.block(plan.values)):
        plan.layout = "features"
        plan.tell("layout", "no series, as the columns are of very unlike sizes")
    if not insist and (doubt := runs_down(table, body.block(plan.values), body.labels)):
        raise Doubt(doubt)
    if layout is None and table.headed and as_samples(table, body.block(plan.values[:200]), run):
        plan.layout = "rows"
        plan.unordered = True
        plan.tell("layout", "the columns taken for samples, not times")
    plan_values(table, body, by_column=False)
    _plan_names(table, body, by_date=bool(run))
    if steps and "value_columns" not in table.options:
        others = [table.columns[at] for at in plan.labels if at not in table.told_labels()]
        others = [
            other for other in others if other.kind == "n" and not (other.says_label or other.says_time)
        ]
        note_set_aside(table, [other.at for other in others])
    values = body.block(plan.values)
    if plan.layout == "features":
        plan.axis = Axis(unique([table.columns[at].caption for at in plan.values]))
    elif table.headed and (order := _plan_axis(table, run)) is not None:
        plan.factors = None if plan.factors is None else plan.factors[:, order]
        return values[:, order]
    return values


def _text_columns(table: Table, steps: list[int]) -> list[int]:
    """Where the headings or the options say which columns are values, all the others."""
    if (values := table.given("value_columns")) is not None:
        text = {column.at for column in table.columns}.difference(values, steps)
    elif steps:
        text = {column.at for column in table.columns if column.heading or column.at < steps[-1]}
        text = text.union(text_columns(table)).difference(steps)
    else:
        first = table.columns[len(table.kinds) - len(table.kinds.lstrip()) if table.kinds.strip() else 0]
        unnamed = (table.headed and not first.heading) or table.is_year_by_month()
        text = {*text_columns(table), *[first.at] * unnamed}
    return sorted(text.union(table.told_labels(), table.cells.index))


def _plan_columns(table: Table, body: Body, steps: list[int]) -> Body:
    """Plan the values. Gives the rows of data, with all the labels that are kept."""
    plan = table.plan
    plan.values = _value_columns(table, body, steps)
    codes = [] if steps or not table.headed else numeric_labels(table, body)
    if len(codes) == len(plan.values):
        codes = [at for at in codes if words.says_name(table.columns[at].heading)]
    body = _with_labels(table, body, codes)
    body = body if plan.keep_empty else table.leave_out(body, other_rows(table, body))
    if not plan.values or not len(body):
        raise InputError(*NO_VALUE_COLUMNS)
    body = _with_labels(table, body, unheaded_label(table, body))
    plan.reasons["value_columns"] = "their headings follow one another" if steps else "they hold numbers"
    kept = {at: coded for at, coded in body.labels.items() if _is_kept(table, at, coded)}
    if unheaded := sum(table.kinds[at : at + 1] == "n" for at in body.labels.keys() - kept):
        plan.notes.append(f"{counted(unheaded, 'column')} with no heading left out")
    for group, member in list(pairwise(table.columns[at] for at in kept))[:1]:
        if member.at < plan.values[0] and group.is_patchy and member.repeats:  # It is written only once.
            kept[group.at] = kept[group.at].filled_down()
    return replace(body, labels=kept)


def _with_labels(table: Table, body: Body, columns: list[int]) -> Body:
    table.plan.values = [at for at in table.plan.values if at not in columns]
    return replace(body, labels={at: body.coded(at) for at in sorted([*body.labels, *columns])})


def _value_columns(table: Table, body: Body, steps: list[int]) -> list[int]:
    given = table.given("value_columns")
    if given is not None or steps:
        return [at for at in (steps if given is None else given) if at in body.numeric]
    held = body.filled()
    if not table.headed and held:
        return [at for at in body.numeric if held[0] <= at <= held[-1]]
    if empty := [at for at in body.numeric.keys() - held if table.columns[at].heading]:
        table.plan.notes.append(f"{counted(len(empty), 'empty column')} left out")
    return held


def _is_kept(table: Table, column: int, coded: Coded) -> bool:
    """Columns without a heading among the values only hold their flags."""
    flags = table.headed and table.plan.values[0] < column and not table.columns[column].heading
    told = column in [*(table.given("name_columns") or []), *(table.given("class_column") or [])]
    return told or (any(coded.texts) and not flags)


def _plan_names(table: Table, body: Body, *, by_date: bool) -> None:
    """With `by_date`, a row whose year, month and day each have a column is named by that date."""
    plan = table.plan
    units = {words.time_unit(table.columns[at].heading): at for at in reversed(body.labels)}
    parts = [units[unit] for unit in ("year", "month", "day") if unit in units]
    dates = []
    rows: slice | Ints = slice(None)
    if by_date and len(parts) > 1 and "month" in units and "name_columns" not in table.options:
        times, stamps = row_times(table, body, parts)
        axis, places = times.axis()
        dates = [[axis.labels[at] if at >= 0 else "" for at in places[stamps.codes].tolist()]]
        others = {at: coded for at, coded in body.labels.items() if at not in parts}
        plan.names = list(Grid(Axis(stamps.texts), stamps.codes, times.family, {}).fewest(others).keys)
    else:
        plan.names = _name_columns(table, body.labels, len(body))
    plan.reasons["name_columns"] = "the fewest columns that tell the rows apart"
    if "duplicates" in table.options and plan.names and not dates:
        plan.owners = crossed([body.labels[at] for at in plan.names])
        rows = first_rows(plan.owners)
        plan.duplicates = table.options["duplicates"]
        plan.notes.append(f"{counted(len(body) - len(rows), 'repeated row')} merged")
    texts = {at: coded.at(rows) for at, coded in body.labels.items()}
    plan.series_names = joined_names([*(texts[at] for at in plan.names), *dates])
    table.annotate(texts)
    if dates:
        plan.annotations.setdefault("date", dates[0])


def _name_columns(table: Table, labels: Keys, rows: int) -> list[int]:
    """The fewest labels that tell the rows apart, words before numbers."""
    plan = table.plan
    if (given := table.given("name_columns")) is not None:
        return given
    if table.cells.index and labels.keys() >= set(table.cells.index):
        return list(table.cells.index)
    classes = {plan.known_class, *(table.given("class_column") or [])}
    classes |= {
        at for at in labels if table.columns[at].says_class and len(labels[at].texts) < max(rows, _FEW_ROWS)
    }
    able = [at for at in labels if at not in classes]
    wordy = [at for at in able if table.kinds[at] != "n"]
    named = [at for at in able if words.says_name(table.columns[at].heading)]
    ids = sorted({*able[:1], *named})
    weighed = []
    told = [
        at for at in labels if len(labels) == 2 or table.columns[at].says_label or table.columns[at].says_time
    ]
    grouped = told if plan.layout == "rows" and table.headed else []
    for columns in (wordy, *([at] for at in wordy), ids, sorted({*ids, *wordy}), grouped):
        grid = Grid.timeless(rows).fewest({at: labels[at] for at in columns})
        keys = list(grid.keys)
        mixed = not (set(keys) <= set(wordy) or set(keys) <= set(ids))
        described = plan.layout == "features" and keys[1:] and (mixed or grid.count < rows)
        evidence = weigh(
            (2 * grid.count > rows, HINT, "they tell most rows apart"),
            (grid.count >= _NEARLY_ALL * rows and set(keys) <= set(wordy), GOOD, "they are words"),
            (grid.count == rows, GOOD, "they tell all rows apart"),
            (described, -STRONG, "they are features"),
        )
        weighed += [(evidence.weight, keys)] if evidence and keys else []
    if weighed or rows == 1:
        return max(weighed, key=lambda pair: pair[0], default=(0, able[:1]))[1]
    if len(able) == 1 and not named and plan.known_class is None and len(labels[able[0]].texts) > 1:
        plan.known_class = able[0]
    return [at for at in named if len(labels[at].texts) > 1][:1]


def _plan_axis(table: Table, run: Run | None) -> Ints | None:
    """Plan the axis that the headings make. Gives the order of the columns along it, if that is another."""
    plan = table.plan
    headings = [str(table.columns[at].heading) for at in plan.values]
    steps = run and run.evidence.weight > HINT and counted_steps(list(run.texts.values()))
    texts = run.texts if run and (run.family or steps) else {}
    plan.axis = Axis(headings) if all(headings) else None
    if not all(at in texts for at in plan.values):
        return None
    given = table.options.get("date_order")
    times = in_order(read_times([texts[at] for at in plan.values], "", given, plan.decimal, table.progress))
    plan.date_order = times.order
    axis, positions = times.axis()
    if len(axis) < len(headings) or (times.family == "number" and not is_sorted(times.values)):
        return None
    plan.notes += times.notes
    plan.axis = axis
    return None if (np.diff(positions) > 0).all() else np.argsort(positions)
