"""How a source is read, for the user to check and change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, Literal

from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.assemble import describe
from explorer.engine.readers.files import Reading
from explorer.engine.readers.grid import SEPARATORS
from explorer.engine.readers.loading import Loading
from explorer.engine.readers.options import OPTIONS
from explorer.engine.readers.sources import Pasted, Source
from explorer.engine.readers.table import SourceTable

RowRole = Literal["heading", "data", "unused"]
ColumnRole = Literal["time", "name", "value", "class", "label", "unused"]

_LIMIT = 3_000_000
_KEYS = {"time": "time_columns", "name": "name_columns", "value": "value_columns", "label": "label_columns"}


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
    data: Dataset | None = None
    whole: bool = True
    """Whether `data` is all of the source, not only its start."""
    error: InputError | None = None

    def with_option(self, key: str, value: str | None) -> dict[str, Any]:
        """The options with one changed, and without those that it makes obsolete."""
        obsolete = {"sheet": ("row", "column"), "separator": ("column",), "header_row": ("row", "column")}
        words = ("column",) if key == "layout" else obsolete.get(key, ())
        kept = {name: old for name, old in self.given.items() if not any(word in name for word in words)}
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
    data, fault = None, None
    try:
        data = loading.read()
    except InputError as error:
        fault = error
    reading = loading.current
    return Preview(
        name=reading.name,
        file_count=loading.file_count,
        sheets=reading.sheets,
        given=loading.options,
        effective=_effective(reading) | ({"files": loading.way} if loading.way else {}) | loading.options,
        data=data,
        whole=loading.whole,
        error=fault,
        **_cells(reading),
    )


def _cells(reading: Reading) -> dict[str, Any]:
    grid, table = reading.grid, reading.table
    if grid is None:
        lines = islice(reading.text.stream(), 200) if reading.text else ()
        return {"cells": [[line[:300].rstrip()] for line in lines]}
    if table is None:
        return {"cells": grid.rows}
    last = int(table.options.get("last_row", len(grid.rows)))
    rows = [
        "heading"
        if row in table.frame.heading_rows
        else "data"
        if table.frame.first <= row < last and row not in table.left_out
        else "unused"
        for row in range(len(grid.rows))
    ]
    roles = dict.fromkeys(table.labels, "label") | dict.fromkeys(table.values, "value")
    roles |= dict.fromkeys(table.names, "name") | dict.fromkeys(table.time, "time")
    if table.known_class is not None:
        roles[table.known_class] = "class"
    columns = [roles.get(at, "unused") for at in range(grid.width)]
    return {"cells": grid.rows, "row_roles": rows, "column_roles": columns, "references": _references(table)}


def _references(table: SourceTable) -> list[str]:
    firsts = {heading: at for at, heading in reversed(list(enumerate(table.headings)))}
    plain = [bool(text) and firsts[text] == at and ":" not in text for at, text in enumerate(table.headings)]
    return [heading if plain[at] else f"#{at + 1}" for at, heading in enumerate(table.headings)]


def _listed(columns: Sequence[int], references: Sequence[str]) -> list[str]:
    """The columns as an option's value, with long runs as ranges."""
    listed = []
    for _, group in groupby(
        enumerate(at for at in columns if at < len(references)), lambda pair: pair[1] - pair[0]
    ):
        run = [references[at] for _, at in group]
        listed += [f"{run[0]}:{run[-1]}"] if len(run) > 3 else run
    return listed


def _effective(reading: Reading) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if len(reading.sheets) > 1:
        found["sheet"] = reading.sheet
    if reading.text is not None and not isinstance(reading.source, Pasted):
        found["encoding"] = reading.text.encoding.replace("_", "-")
    if reading.grid is not None and reading.text is not None:
        found["separator"] = next(key for key, mark in SEPARATORS.items() if mark == reading.grid.separator)
    if reading.name.lower().endswith(".npy"):
        found["layout"] = "rows"
    if (table := reading.table) is None:
        return found
    references, header = _references(table), table.frame.header
    columns = {"time": table.time, "name": table.names, "value": table.values, "label": table.labels}
    found |= {_KEYS[role]: _listed(listed, references) for role, listed in columns.items()}
    found |= {
        "layout": table.layout,
        "header_row": "0" if header is None else str(header + 1),
        "first_row": str(table.frame.first + 1),
        "last_row": None,
        "class_column": "none" if table.known_class is None else references[table.known_class],
        "decimal": "comma" if table.decimal == "," else "point",
        "missing": table.missing,
    }
    if table.date_order:
        found["date_order"] = table.date_order
    return found


def inspect(source: Source, spell: Callable[[Keyword], str] = str, **options: Any) -> str:
    """How the source is read, as text, with each option as `spell` names it. Raises what `load` would."""
    seen = preview(source, whole=True, **options)
    if (data := seen.data) is None:
        raise seen.error or InputError("There is nothing to read.")
    lines = [f"{data.title}: {describe(data)}", ""]
    for option in OPTIONS:
        if (value := seen.effective.get(option.key)) is not None:
            shown = ",".join(value) or "none" if isinstance(value, list) else value
            lines.append(
                f"  {spell(Keyword(option.key)):<16} {shown}{'  (given)' * (option.key in seen.given)}"
            )
    lines.append("")
    for at, name in enumerate(data.names[:5]):
        values = [] if data.series is None else [f"{value:.6g}" for value in data.series[at][:7, 0]]
        lines.append(
            f"  {name}: {', '.join(values[:6])}{', …' * (len(values) > 6)}" if values else f"  {name}"
        )
    if len(data) > 5:
        lines.append(f"  and {len(data) - 5:,} more")
    return "\n".join(lines)
