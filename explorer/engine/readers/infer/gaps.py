"""Values that are not what they seem: codes and words for a gap, limits, and values on another scale."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.text import counted, listed
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.parse.numbers import prefixed, quoted

_USUAL_CODE = re.compile(r"-99+(\.9+)?|-9\.99+|-3276[78]|-9\.\d+e\+\d\d")
_LIKELY_CODE = re.compile(r"-[1-9]0*|-?[5-8]99+|-?(77|88)+[78]?|99+(\.9+)?|32767|65535|\d(\.\d+)?e\+[23]\d")
_FAR = 2
"""A likely code lies this many times the range of the other values away from them."""
_MOST_UNITS = 6
_VARIED = 6
"""So many different values show their range."""


def plan_values(table: Table, body: Body, *, by_column: bool) -> None:
    """Check the value columns, and note all that is read otherwise than it is written."""
    plan = table.plan
    table.check_cells(body, plan.values)
    written = [body.written[at] for at in plan.values if at in body.written]
    if below := sum(int(coded.matching(_is_limit).sum()) for coded in written):
        plan.notes.append(f"{counted(below, 'value')} like <1 read as half the limit")
    statuses = sorted({text for coded in written for text in body.statuses.intersection(coded.texts)})
    if statuses:
        plan.tell("missing", f"{listed([quoted(text) for text in statuses], 3)} read as missing")
    values = body.block(plan.values)
    if values.size and "missing" not in table.options:
        plan.codes = _codes(values, by_column=by_column)
        if marks := [f"{code:.12g}" for code in plan.codes]:
            plan.missing += marks
            plan.notes.append(f"{listed(marks)} read as missing")
            plan.reasons["missing"] = "far outside all other values"
    if any("%" in text for coded in written for text in coded.texts):
        fractions = _fractions(table, body, values)
        if count := int(fractions.sum()):
            plan.factors = np.where(fractions, 100.0, 1.0)
            plan.notes.append(f"{counted(count, 'fraction')} among percentages multiplied by 100")
    _in_one_unit(table, body)


def _in_one_unit(table: Table, body: Body) -> None:
    """Each value may have the prefix that suits it, in its cell or in a column that changes: 996 kW, then 1.04 MW."""
    plan = table.plan
    written = {at: body.written[at] for at in plan.values if at in body.written}
    for at, coded in body.labels.items() if len(plan.values) == 1 and not written else ():
        if table.columns[at].caption not in plan.annotations and _are_units(coded.texts):
            written = {plan.values[0]: coded.respelled("1 {}".format)}
    units = {text: unit for coded in written.values() for text in coded.texts if (unit := prefixed(text))}
    least = dict(sorted(set(units.values()), reverse=True))
    factors = {text: factor / least[base] for text, (base, factor) in units.items() if factor > least[base]}
    if not factors:
        return
    plan.factors = np.ones((len(body), len(plan.values))) if plan.factors is None else plan.factors
    for place, at in enumerate(plan.values):
        if own := written.get(at):
            plan.factors[:, place] *= np.array([factors.get(text, 1) for text in own.texts])[own.codes]
    plan.notes.append(f"values like {quoted(min(factors))} converted to the smallest unit")


def _are_units(texts: Sequence[str]) -> bool:
    return len(texts) < _MOST_UNITS and all(text.isalpha() and prefixed(f"1 {text}") for text in texts)


def _is_limit(text: str) -> bool:
    return text.startswith("<") and text[-1].isdecimal()


def _codes(values: Floats, *, by_column: bool) -> dict[float, Bools]:
    """A negative code that shows in one column holds in all. A positive one holds also where it stands alone."""
    codes: dict[float, Bools] = {}
    groups = values if by_column else values.reshape(-1, 1, order="A")
    for extreme in (np.fmin, np.fmax):
        for column, code in enumerate(extreme.reduce(groups, axis=0).tolist()):
            rest = groups[:, column]
            while (code not in codes or code > 0) and _is_code(code, rest):
                columns = codes.setdefault(code, np.full(values.shape[1], code < 0 or not by_column))
                columns[column] = True
                rest = rest[rest != code]
                code = float(extreme.reduce(rest))
    for code, columns in codes.items():
        columns |= (values == code).all(axis=0)
    return codes


def _is_code(code: float, values: Floats) -> bool:
    usual = _USUAL_CODE.fullmatch(f"{code:.12g}")
    if not (usual or _LIKELY_CODE.fullmatch(f"{code:.12g}")):
        return False
    rest = values[np.isfinite(values) & (values != code)]
    if not len(rest):
        return False
    if usual:
        return bool(code / 2 <= rest.min())
    far = np.abs(rest - code).min() > _FAR * np.ptp(rest)
    repeated = np.count_nonzero(values == code) > 1 or abs(code) >= 999
    return bool(far and repeated and len(np.unique(rest[:5000])) >= _VARIED)


def _fractions(table: Table, body: Body, values: Floats) -> Bools:
    """A spreadsheet writes 13% as 0.13 in the cells that have lost their format."""
    plan = table.plan
    signed = np.zeros(values.shape, bool)
    for place, at in enumerate(plan.values):
        if at in body.written:
            signed[:, place] = body.written[at].matching(lambda text: "%" in text)
    along = int(plan.layout == "rows")
    bare = ~signed & np.isfinite(values) & (values != 0)
    small = ~(bare & (np.abs(values) > 1)).any(axis=along, keepdims=True)
    large = (signed & (np.abs(values) > 1)).any(axis=along, keepdims=True)
    return np.asarray(bare & small & large)
