"""How a source is read, for the user to check and change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.build.assemble import describe
from explorer.engine.readers.infer.table import Table
from explorer.engine.readers.loading import Loading, Pasted, Source
from explorer.engine.readers.options import OPTIONS, Guess
from explorer.engine.readers.parse import words
from explorer.engine.readers.plan import Plan

RowRole = Literal["heading", "data", "unused"]
ColumnRole = Literal["time", "name", "value", "class", "label", "unused"]

_LIMIT = 3_000_000
_LISTED: tuple[ColumnRole, ...] = ("time", "name", "value", "label")
_KEYS = {role: f"{role}_columns" for role in _LISTED}


@dataclass(frozen=True)
class Preview:
    name: str = ""
    """The file that `cells` come from."""
    file_count: int = 1
    cells: Sequence[Sequence[str]] = ()
    """Its first rows. Rows differ in length; a file that is no table has one cell for each line."""
    row_roles: Sequence[RowRole] = ()
    column_roles: Sequence[ColumnRole] = ()
    """Empty unless the file was read as a table."""
    references: Sequence[str] = ()
    """What each column is called in an option."""
    sheets: Sequence[str] = ()
    given: dict[str, Any] = field(default_factory=dict)
    effective: dict[str, Any] = field(default_factory=dict)
    """The value, given or guessed, of each option that applies to the file."""
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each guess was made, by option."""
    measures: Sequence[int] = ()
    """The columns of a long table that could each be clustered alone."""
    data: Dataset | None = None
    whole: bool = True
    """Whether `data` is all of the source, not only its start."""
    error: InputError | None = None

    def with_option(self, key: str, value: str | None) -> dict[str, Any]:
        """The options with one changed, and without those that it makes obsolete."""
        obsolete = {"sheet": ("row", "column"), "separator": ("column",), "header_row": ("row", "column")}
        stale = ("column",) if key == "layout" else obsolete.get(key, ())
        kept = {name: old for name, old in self.given.items() if not any(word in name for word in stale)}
        return {name: new for name, new in (kept | {key: value}).items() if new is not None}

    def with_values(self, columns: Sequence[int]) -> dict[str, Any]:
        """The options that make these the only value columns."""
        return self.with_role(columns, "value") | {"value_columns": _listed(columns, self.references)}

    def with_role(self, columns: Sequence[int], role: ColumnRole) -> dict[str, Any]:
        """The options that give these columns a role and leave the others as they are."""
        chosen = set(columns)
        roles = [role if at in chosen else old for at, old in enumerate(self.column_roles)]
        options = dict(self.given)
        touched = {role, *(self.column_roles[at] for at in columns)}
        if role == "class":
            roles = ["label" if old == "class" and at != columns[0] else old for at, old in enumerate(roles)]
        if "class" in touched:
            options["class_column"] = self.references[roles.index("class")] if "class" in roles else "none"
        for kind, key in _KEYS.items():
            if kind in touched:
                options[key] = _listed([at for at, new in enumerate(roles) if new == kind], self.references)
        if role == "time" and options.get("layout") not in ("columns", "long"):
            options.pop("layout", None)
        if role == "name" and options.get("layout") == "columns":
            options["layout"] = "long"
        return options


def preview(
    source: Source, *, progress: Progress | None = None, whole: bool = False, **options: Any
) -> Preview:
    """Read the start of the source, or the `whole` of it. A fault is returned in the preview, not raised."""
    try:
        loading = Loading(source, options, progress or Progress(), None if whole else _LIMIT)
    except InputError as error:
        return Preview(given=options, error=error)
    data = None
    fault = None
    try:
        data = loading.read()
    except InputError as error:
        fault = error
    reading = loading.current
    guesses = reading.request.guesses | (_guesses(reading.table) if reading.table else {})
    if isinstance(source, Pasted):
        guesses.pop("encoding", None)
    made = {key: guess for key, guess in guesses.items() if key not in loading.options}
    lines = [[line[:300]] for line in reading.request.start.splitlines()[:200]]
    seen = Preview(
        name=reading.request.file.name,
        file_count=loading.file_count,
        cells=reading.cells.rows if reading.cells else lines,
        sheets=reading.request.sheets,
        given=loading.options,
        effective={key: guess.value for key, guess in guesses.items()} | loading.options,
        reasons={key: why for key, (value, why) in made.items() if why and value not in (None, [], "none")},
        data=data,
        whole=loading.whole,
        error=fault,
    )
    return _with_roles(seen, reading.table) if reading.table else seen


def _with_roles(seen: Preview, table: Table) -> Preview:
    plan = table.plan
    last = plan.last_row or int(table.options.get("last_row", len(seen.cells)))
    rows: dict[int, RowRole] = dict.fromkeys(table.frame.heading_rows, "heading")
    rows |= dict.fromkeys(set(range(table.frame.first, min(last, len(seen.cells)))) - plan.left_out, "data")
    roles = {at: role for role, columns in _roles(plan).items() for at in columns}
    return replace(
        seen,
        row_roles=[rows.get(row, "unused") for row in range(len(seen.cells))],
        column_roles=[roles.get(at, "unused") for at in range(table.cells.width)],
        references=_references(table)[: table.cells.width],
        measures=_measures(table, roles),
    )


def _roles(plan: Plan) -> dict[ColumnRole, list[int]]:
    """A later role counts for more."""
    classes = [] if plan.known_class is None else [plan.known_class]
    return {
        "label": plan.labels,
        "value": plan.values,
        "name": plan.names,
        "time": plan.time,
        "class": classes,
    }


def _measures(table: Table, roles: dict[int, ColumnRole]) -> list[int]:
    if not (table.plan.layout == "long" or (table.plan.layout == "columns" and table.per_file)):
        return []
    numeric = [at for at, kind in enumerate(table.kinds) if kind == "n" and roles.get(at, "value") == "value"]
    if table.plan.zeros:  # A log, in which only amounts add up.
        return [at for at in numeric if words.says_amount(table.columns[at].heading)]
    asides = (words.says_time, words.says_remark, words.says_id)
    return [
        at for at in numeric if at in roles or not any(says(table.columns[at].heading) for says in asides)
    ]


def _references(table: Table) -> list[str]:
    headings = list(map(str, table.headings))
    firsts = {heading: at for at, heading in reversed(list(enumerate(headings)))}
    return [
        heading if heading and firsts[heading] == at and ":" not in heading else f"#{at + 1}"
        for at, heading in enumerate(headings)
    ]


def _listed(columns: Sequence[int], references: Sequence[str]) -> list[str]:
    """The columns as an option's value, with long runs as ranges."""
    listed = []
    known = [at for at in columns if at < len(references)]
    for _, group in groupby(enumerate(known), lambda pair: pair[1] - pair[0]):
        run = [references[at] for _, at in group]
        listed += [f"{run[0]}:{run[-1]}"] if len(run) > 3 else run
    return listed


def _guesses(table: Table) -> dict[str, Guess]:
    plan = table.plan
    header = table.frame.header
    references = _references(table)
    values: dict[str, Any] = {key: _listed(_roles(plan)[role], references) for role, key in _KEYS.items()}
    values |= {
        "layout": plan.layout,
        "header_row": "0" if header is None else str(header + 1),
        "first_row": str(table.frame.first + 1),
        "last_row": plan.last_row and str(plan.last_row),
        "class_column": "none" if plan.known_class is None else references[plan.known_class],
        "decimal": "comma" if plan.decimal == "," else "point",
        "missing": plan.missing,
    }
    arisen = {"date_order": plan.date_order, "duplicates": plan.duplicates}
    values |= {key: value for key, value in arisen.items() if value}
    reasons = {"header_row": table.frame.reason, "first_row": "the first row that is like the rows below it"}
    reasons |= plan.reasons
    return {key: Guess(value, reasons.get(key, "")) for key, value in values.items()}


def inspect(source: Source, spell: Callable[[Keyword], str] = str, **options: Any) -> str:
    """How the source is read, as text, with each option as `spell` names it. Raises what `load` would."""
    seen = preview(source, whole=True, **options)
    if (data := seen.data) is None:
        raise seen.error or InputError("There is nothing to read.")
    lines = [f"{data.title}: {describe(data)}", ""]
    for option in OPTIONS:
        if (value := seen.effective.get(option.key)) is not None:
            shown = ",".join(value) or "none" if isinstance(value, list) else value
            why = "given" if option.key in seen.given else seen.reasons.get(option.key)
            lines.append(f"  {spell(Keyword(option.key)):<16} {shown}" + (f"  ({why})" if why else ""))
    lines.append("")
    for at, name in enumerate(data.names[:5]):
        values = [] if data.series is None else [f"{value:.6g}" for value in data.series[at][:7, 0]]
        start = ", ".join(values[:6] + ["…"] * (len(values) > 6))
        lines.append(f"  {name}: {start}" if values else f"  {name}")
    if len(data) > 5:
        lines.append(f"  and {len(data) - 5:,} more")
    return "\n".join(lines)
