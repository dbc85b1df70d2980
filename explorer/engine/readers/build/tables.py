"""A table's values, laid out as its plan says."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.readers.build.assemble import assemble, scatter
from explorer.engine.readers.build.matrices import from_square
from explorer.engine.readers.plan import Plan


def build(values: Floats, plan: Plan) -> Dataset:
    """`values` has a row for each row of data, and a column for each of `plan.values`."""
    if plan.layout == "distances":
        return replace(from_square(values, plan.series_names), notes=plan.notes)
    for code, columns in plan.codes.items():
        values = np.where((values == code) & columns, np.nan, values)
    if plan.factors is not None:
        values = values * plan.factors
    fields: dict[str, Any] = {
        "axis": plan.axis,
        "annotations": plan.annotations,
        "class_column": plan.class_heading,
        "unordered": plan.unordered,
        "prices": plan.prices,
        "notes": plan.notes,
        "keep_empty": plan.keep_empty,
    }
    if plan.positions is not None:
        return _from_observations(values, plan, fields)
    if plan.owners is not None and plan.duplicates:
        values = _merged(values, plan.owners, plan.duplicates)[1]
    kind = "features" if plan.layout == "features" else "series"
    return assemble(Series.of(values), plan.series_names, unit="row", kind=kind, **fields)


def _from_observations(values: Floats, plan: Plan, fields: dict[str, Any]) -> Dataset:
    owners = plan.owners
    positions = plan.positions
    axis = plan.axis
    assert owners is not None and positions is not None and axis is not None
    if plan.duplicates:
        values = values if plan.values else np.ones((len(values), 1))
        cells, values = _merged(values, owners * np.int64(len(axis)) + positions, plan.duplicates)
        owners, positions = np.divmod(cells, len(axis))
    if plan.layout == "columns":
        if (np.diff(positions) < 0).any():
            values = values[np.argsort(positions, kind="stable")]
        fields["axis"] = axis if plan.time else None
        return assemble(Series.of(values.T), plan.series_names, unit="column", **fields)
    fields |= {"channels": plan.channels, "keep_empty": False}
    return scatter(owners, positions, values, names=plan.series_names, zeros=plan.zeros, **fields)


def _merged(values: Floats, groups: Ints, rule: str) -> tuple[Ints, Floats]:
    """The distinct groups, ascending, and one row of values for each."""
    import pandas as pd

    grouped = pd.DataFrame(values).groupby(groups)
    merged = grouped.sum(min_count=1) if rule == "sum" else grouped.agg(rule)
    return merged.index.to_numpy(), merged.to_numpy(np.float64)
