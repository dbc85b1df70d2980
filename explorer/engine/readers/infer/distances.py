"""Whether a table is a distance matrix."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.readers.build.matrices import from_square
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse import words


def plan_distances(table: Table, body: Body) -> Floats | None:
    """The square of distances, if the table is one."""
    plan = table.plan
    filled = body.filled()
    within = range(filled[0], filled[-1] + 1) if filled else ()
    columns = [at for at in body.numeric if table.columns[at].heading or at in within]
    headings = [table.columns[at].heading for at in columns]
    rows = body.held()
    names: list[str] = []
    if plan.layout != "distances" and rows.sum() > 2 * len(columns) + 2:
        return None
    named = next((at for at, coded in body.labels.items() if any(coded.texts)), None)
    if named is not None:
        rows |= body.labels[named].matching((set(headings) - {""}).__contains__)
        rows &= ~body.labels[named].matching(lambda name: words.is_total(name) and name not in headings)
        names = body.labels[named].at(rows)
    count = int(rows.sum())
    if not table.cells.whole and count < len(columns):
        columns = columns[:count]
        headings = headings[:count]
    if count != len(columns) and plan.layout != "distances":
        return None
    matched = count > 1 and sorted(set(names)) == sorted(headings)
    if matched:
        place = dict(zip(headings, columns, strict=True))
        columns = [place[name] for name in names]
    square = body.keep(rows).block(columns)
    if _lacks_diagonal(square) and (names[:-1] == headings[1:] if names and any(headings) else names):
        above = table.cells.rows[table.frame.first - 1][:1] if table.frame.first else []
        if first := headings[0] or "".join(above):
            square = np.pad(square, ((1, 0), (0, 1)), constant_values=np.nan)
            names = [first, *names]
            matched = True
    certain = (matched and not names[0].isdecimal()) or plan.layout == "distances"
    if certain:
        plan.layout = "distances"
        table.check_cells(body.keep(rows), columns)
    try:
        from_square(square, names or headings)
    except InputError as error:
        if certain:
            cure = " If it is no distance matrix, choose another ", Keyword("layout"), "."
            raise InputError(*error.parts, *cure) from error
        return None
    if not certain and (count < 3 or not square.any()):
        return None
    plan.layout = "distances"
    plan.reasons["layout"] = "the table is symmetric, with a zero diagonal"
    plan.values = columns
    plan.names = [] if named is None else [named]
    plan.series_names = names or headings
    return square


def _lacks_diagonal(square: Floats) -> bool:
    """Whether this is a lower triangle whose first item, having no distances, has no row."""
    if square.shape != (len(square),) * 2 or len(square) < 2:
        return False
    return bool(np.isnan(square[0, 1:]).all() and np.isnan(square.diagonal(1)).all() and square[0, 0] > 0)
