"""A table being read: its cells, its headings, the options, and the plan so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.cells import Cells, is_comment, is_data
from explorer.engine.readers.infer.extent import first_table, repeats_headings, table_end
from explorer.engine.readers.infer.frame import find_frame
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number, guess_decimal, number, quoted
from explorer.engine.readers.plan import Plan

NO_VALUE_COLUMNS = (
    "No column holds values. Choose them with ",
    Keyword("value_columns"),
    ", or check the ",
    Keyword("separator"),
    ".",
)
_FEW_KINDS = 60


class CellError(InputError):
    """A fault in one cell. Rows and columns count from 0."""

    def __init__(self, *parts: str | Keyword, row: int, column: int) -> None:
        super().__init__(*parts)
        self.row = row
        self.column = column


class Doubt(Exception):
    """The rows speak against the reading that is being planned. The text says how."""


class Table:
    def __init__(
        self, cells: Cells, options: Options, title: str, progress: Progress, *, per_file: bool = False
    ) -> None:
        """`per_file` says that the table is one of several, and may be a single series with channels."""
        self.options = {**cells.implied, **options}
        self.title = title
        self.progress = progress
        self.per_file = per_file
        self.cells = cells.within(first_table(cells, self.options))
        self.frame = find_frame(self.cells, self.options)
        self.kinds = self.frame.kinds
        self.headings = [" / ".join(parts) for parts in self.frame.parts]
        self.plan = Plan()
        self._decimals: dict[tuple[int, ...], str] = {}

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def caption(self, column: int) -> str:
        return self.heading(column) or f"column {column + 1}"

    @cached_property
    def _sample_rows(self) -> list[list[str]]:
        rows = range(self.frame.first, min(len(self.cells.rows), int(self.options.get("last_row", 1 << 40))))
        kinds = self.cells.kinds
        data = [row for row in rows if "n" in kinds[row]] or [row for row in rows if is_data(kinds[row])]
        full = [row for row in data if kinds[row].count(" ") < self.cells.width - 1]
        return [self.cells.rows[row] for row in (full if len(full) > 1 else data)]

    def sample(self, column: int) -> list[str]:
        """The column's first cells, from the rows that have values."""
        return [row[column] if column < len(row) else "" for row in self._sample_rows]

    def numbers(self, column: int) -> Floats:
        """The numbers in the column's sample."""
        values = np.array([any_number(cell) for cell in self.sample(column)], np.float64)
        return values[np.isfinite(values)]

    def is_year_by_month(self) -> bool:
        """Years beside twelve values need no headings."""
        if self.frame.header is not None or self.kinds.strip() != "n" * 13:
            return False
        years = self.numbers(0)[:-1]
        return len(years) > 1 and 1700 < years[0] < 2100 and bool((np.diff(years[:20]) == 1).all())

    def told_labels(self) -> list[int]:
        """The columns that the options keep from being values."""
        return [
            at for key in ("name_columns", "label_columns", "class_column") for at in self.given(key) or []
        ]

    def given(self, key: str) -> list[int] | None:
        """The columns that an option names: by heading, as 3 or #3, or as a range FIRST:LAST."""
        if key not in self.options:
            return None
        value = self.options[key]
        if isinstance(value, str):
            value = [value] if self._place(value) is not None else value.split(",")
        columns: list[int] = []
        for text in map(str.strip, value):
            first, last = (self._place(end) for end in text.partition(":")[::2])
            if (place := self._place(text)) is not None:
                columns.append(place)
            elif first is not None and last is not None:
                columns += range(min(first, last), max(first, last) + 1)
            elif shared := [at for at, parts in enumerate(self.frame.parts) if text in parts and parts[1:]]:
                columns += shared
            elif text.lower() not in ("", "none"):
                known = ", ".join(map(self.caption, range(min(len(self.headings), 12))))
                raise InputError(
                    Keyword(key), f": there is no column {quoted(text)}. The first are: {known}."
                )
        return list(dict.fromkeys(columns))

    @cached_property
    def _places(self) -> dict[str, int]:
        headed = [(heading, at) for at, heading in enumerate(self.headings) if heading][::-1]
        return {heading.lower(): at for heading, at in headed} | dict(headed)

    def _place(self, text: str) -> int | None:
        if (place := self._places.get(text, self._places.get(text.lower()))) is not None:
            return place
        digits = text.removeprefix("#")
        return int(digits) - 1 if digits.isdecimal() and 0 < int(digits) <= len(self.headings) else None

    def read(self, text: Iterable[int]) -> Body:
        """All rows of data, with the columns `text` as text."""
        plan = self.plan
        text = sorted(set(text))
        first = self.frame.first
        last = int(self.options.get("last_row", 1 << 40))
        if last <= first:
            raise InputError(Keyword("last_row"), f" is {last:,}, but the data begins in row {first + 1:,}.")
        plan.decimal = self._decimal(text)
        marks = self.options.get("missing", [])
        marks = [mark.strip() for mark in (marks.split(",") if isinstance(marks, str) else marks)]
        plan.missing = [mark for mark in marks if mark and mark.lower() != "none"]
        body = self.cells.read(first, text, plan.decimal, self.progress)
        body = body.keep(body.rows < last) if "last_row" in self.options else body
        body = body.parsed(plan.decimal, plan.missing)
        if "last_row" not in self.options and self.cells.heading_rows is None:
            body = self._first_of_several(body)
        if (
            self.frame.header == 0
            and set(self.cells.kinds[0]) == {"n"}
            and not (self.cells.heading_rows or "header_row" in self.options)
        ):
            plan.notes.append("the numbers in row 1 taken as headings")
        if self.frame.header is None and "first_row" not in self.options:
            above = zip(self.cells.rows[:first], self.cells.kinds, strict=False)
            if skipped := sum("n" in kinds and not is_comment(row) for row, kinds in above):
                plan.notes.append(f"{counted(skipped, 'row')} above the table left out")
        return body

    def _decimal(self, text: list[int]) -> str:
        if "decimal" in self.options:
            return "," if self.options["decimal"] == "comma" else "."
        self.plan.reasons["decimal"] = "it makes numbers of most cells"
        if tuple(text) in self._decimals:
            return self._decimals[tuple(text)]
        cells = self.cells
        numeric = [at for at, kind in enumerate(self.kinds) if kind == "n" and at not in text][:500]
        rows = range(self.frame.first, len(cells.rows))
        written = (cells.cell(row, at) for row in rows for at in numeric if cells.is_written(row, at))
        return self._decimals.setdefault(tuple(text), guess_decimal(written, cells.separator))

    def _first_of_several(self, body: Body) -> Body:
        if (found := table_end(body, self.headings, self.plan.decimal)) is None:
            return body
        end, heading = found
        self.plan.last_row = end
        self.plan.tell("last_row", f"the table from row {heading + 1:,} on not read")
        return body.keep(body.rows < end)

    def leave_out(self, body: Body, dropped: Bools) -> Body:
        self.plan.left_out.update(body.rows[dropped & (body.rows < len(self.cells.rows))].tolist())
        return body.keep(~dropped)

    def repeats_headings(self, body: Body) -> Bools:
        return repeats_headings(body, self.headings, self.plan.decimal)

    def check_cells(self, body: Body, columns: Sequence[int]) -> None:
        """Refuse text among the values, and cells beyond the last heading."""
        if (strays := body.stray_counts(columns)).any():
            row = int(np.argmax(strays > 0))
            column = min(at for at in body.strays.keys() & columns if body.strays[at][row])
            (text,) = body.written[column].at([row])
            cure: tuple[str | Keyword, ...] = "or set ", Keyword("decimal")
            if number(text, "." if self.plan.decimal == "," else ",") is None:
                cure = "add it to ", Keyword("missing"), ", or move the column to ", Keyword("label_columns")
            more = f" ({counted(strays.sum() - 1, 'more cell')} like it)" if strays.sum() > 1 else ""
            raise self.fault(
                int(body.rows[row]), column, f"{quoted(text)} is not a number{more}. Correct it, ", *cure, "."
            )
        if self.frame.header is None or self.cells.heading_rows:
            return
        reach = max((at for at, heading in enumerate(self.headings) if heading), default=0)
        for column in (at for at in body.numeric if at > reach):
            held = ~np.isnan(body.column(column))
            if 0 < 2 * held.sum() < len(body) + 1:
                what = "this cell has no heading. Look for a stray separator earlier in the row."
                raise self.fault(int(body.rows[held.argmax()]), column, what)

    def fault(self, row: int, column: int, *what: str | Keyword) -> CellError:
        where = quoted(self.heading(column)) if self.heading(column) else column + 1
        return CellError(f"Row {row + 1:,}, column {where}: ", *what, row=row, column=column)

    def annotate(self, texts: dict[int, list[str]]) -> None:
        """Keep these columns as labels, and find the known class among them."""
        plan = self.plan
        plan.labels = [column for column in texts if column not in plan.names]
        plan.reasons["label_columns"] = "they hold text, codes or one value for each series"
        if (given := self.given("class_column")) is not None:
            plan.known_class = given[0] if given else None
            if given and given[0] not in texts:
                raise InputError(
                    f"{quoted(self.caption(given[0]))} has no one value for each series to be its class."
                )
        elif plan.known_class is None:
            classes = (at for at in texts if self.says_class(at) and _are_few_kinds(texts[at]))
            plan.known_class = next(classes, None)
        plan.reasons["class_column"] = "it sorts the series into a few kinds"
        captions = [
            self.heading(at) or ("class" if at == plan.known_class else self.caption(at)) for at in texts
        ]
        named = dict(zip(texts, unique(captions), strict=True))
        plan.annotations = {named[column]: cells for column, cells in texts.items()}
        plan.class_heading = None if plan.known_class is None else named[plan.known_class]

    def says_class(self, column: int) -> bool:
        declared = column < len(self.headings) and "class" in self.frame.roles[column]
        return declared or words.says_class(self.heading(column))


def _are_few_kinds(cells: list[str]) -> bool:
    return len(set(cells)) < min(len(cells), max(_FEW_KINDS, len(cells) / 3))


def is_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def is_counter(values: Floats) -> bool:
    """Whether the column only numbers the rows."""
    return len(values) > 2 and bool((np.diff(values) == 1).all())
