"""A table being read: its cells, its headings, the options, and the plan so far."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, listed
from explorer.engine.readers.build.assemble import unique
from explorer.engine.readers.formats.body import Body
from explorer.engine.readers.formats.cells import Cells, is_comment
from explorer.engine.readers.infer.column import Column
from explorer.engine.readers.infer.durations import with_durations
from explorer.engine.readers.infer.extent import first_table, repeats_headings, table_end
from explorer.engine.readers.infer.frame import find_frame
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import guess_decimal, number, quoted
from explorer.engine.readers.plan import Plan

_CURE = "Choose them with ", Keyword("value_columns"), ", or check the ", Keyword("separator"), "."
NO_VALUE_COLUMNS = "No column holds values. ", *_CURE
_FEW_KINDS = 60
_GENE_COLUMNS = 8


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
        cells = with_durations(cells)
        self.cells = cells.within(first_table(cells, self.options))
        self.frame = find_frame(self.cells, self.options)
        self.columns = self.frame.columns
        self.kinds = "".join(column.kind for column in self.columns)
        self.headed = self.frame.header is not None
        self.plan = Plan()

    @property
    def headings(self) -> list[str]:
        return [column.heading for column in self.columns]

    def is_year_by_month(self) -> bool:
        """Years beside twelve values need no headings."""
        if self.headed or self.kinds.strip() != "n" * 13:
            return False
        years = self.columns[0].numbers[:-1]
        return len(years) > 1 and 1700 < years[0] < 2100 and bool((np.diff(years[:20]) == 1).all())

    def has_genes(self) -> bool:
        names = self.columns[0].cells[:20]
        headed = any(
            words.says_genes(heading) or heading == "ID_REF" for heading in self.headings[:_GENE_COLUMNS]
        )
        return headed or 2 * sum(map(words.is_gene, names)) > len(names)

    def told_labels(self) -> list[int]:
        """The columns that the options keep from being values."""
        keys = "name_columns", "label_columns", "class_column"
        return [at for key in keys for at in self.given(key) or []]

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
            elif shared := [column.at for column in self.columns if text in column.parts]:
                columns += shared
            elif text.lower() not in ("", "none"):
                known = ", ".join(column.caption for column in self.columns[:12])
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
        return int(digits) - 1 if digits.isdecimal() and 0 < int(digits) <= len(self.columns) else None

    def read(self, text: Iterable[int]) -> Body:
        """All rows of data, with the columns `text` as text."""
        plan = self.plan
        text = sorted(set(text))
        first = self.frame.first
        last = int(self.options.get("last_row", 1 << 40))
        if last <= first:
            raise InputError(Keyword("last_row"), f" is {last:,}, but the data begins in row {first + 1:,}.")
        plan.labels = [at for at in text if at not in plan.time]
        plan.values = [at for at, kind in enumerate(self.kinds) if kind == "n" and at not in text]
        plan.decimal = self._decimal(plan.values)
        marks = self.options.get("missing", [])
        marks = [mark.strip() for mark in (marks.split(",") if isinstance(marks, str) else marks)]
        plan.missing = [mark for mark in marks if mark and mark.lower() != "none"]
        body = self.cells.read(first, text, plan.decimal, self.progress)
        beyond = range(len(self.columns), len(body.numeric) + len(body.labels))
        self.columns = [*self.columns, *map(Column, beyond)]
        body = body.keep(body.rows < last) if "last_row" in self.options else body
        body = body.parsed(plan.decimal, plan.missing)
        if "last_row" not in self.options and self.cells.heading_rows is None:
            body = self._first_of_several(body)
        self._note_rows_above()
        again = repeats_headings(body, self.headings, plan.decimal)
        return body if plan.keep_empty or again.all() else self.leave_out(body, again)

    def _note_rows_above(self) -> None:
        if self.cells.heading_rows or {"header_row", "first_row"} & self.options.keys():
            return
        if rows := [str(row + 1) for row in self.frame.heading_rows if self._may_be_data(row)]:
            self.plan.notes.append(
                f"the numbers in row{'s' * (len(rows) > 1)} {listed(rows, 3)} taken as headings"
            )
        above = zip(self.cells.rows[: self.frame.first], self.cells.kinds, strict=False)
        if not self.headed and (skipped := sum("n" in kinds and not is_comment(row) for row, kinds in above)):
            self.plan.notes.append(f"{counted(skipped, 'row')} above the table left out")

    def _may_be_data(self, row: int) -> bool:
        """Whether a row of headings is nothing but numbers, or is full of them and not the main one."""
        kinds = self.cells.kinds[row]
        full = kinds.count("n") >= max(3, self.kinds.count("n") - 1)
        return set(kinds) == {"n"} or (full and row != self.frame.header)

    def _decimal(self, numeric: list[int]) -> str:
        if "decimal" in self.options:
            return "," if self.options["decimal"] == "comma" else "."
        self.plan.reasons["decimal"] = "it makes numbers of most cells"
        rows = range(self.frame.first, len(self.cells.rows))
        columns = ([self.cells.cell(row, at) for row in rows] for at in numeric[:500])
        return guess_decimal(columns, self.cells.separator)

    def _first_of_several(self, body: Body) -> Body:
        if (found := table_end(body, self.headings, self.plan.decimal)) is None:
            return body
        end, heading = found
        self.plan.last_row = end
        self.plan.tell("last_row", f"the table from row {heading + 1:,} on not read")
        return body.keep(body.rows < end)

    def leave_out(self, body: Body, dropped: Bools) -> Body:
        self.plan.left_out.update(body.rows[dropped][: len(self.cells.rows)].tolist())
        return body.keep(~dropped)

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
            what = f"{quoted(text)} is not a number{more}. Correct it, "
            raise self.fault(body.rows[row], column, what, *cure, ".")
        if not self.headed or self.cells.heading_rows:
            return
        reach = max((at for at, heading in enumerate(self.headings) if heading), default=0)
        for column in (at for at in body.numeric if at > reach):
            held = ~np.isnan(body.column(column))
            if 0 < 2 * held.sum() < len(body) + 1:
                what = "this cell has no heading. Look for a stray separator earlier in the row."
                raise self.fault(body.rows[held.argmax()], column, what)

    def fault(self, row: int, column: int, *what: str | Keyword) -> CellError:
        where = self.columns[column] if self.columns[column].heading else column + 1
        return CellError(f"Row {row + 1:,}, column {where}: ", *what, row=int(row), column=column)

    def annotate(self, texts: dict[int, list[str]]) -> None:
        """Keep these columns as labels, and find the known class among them."""
        plan = self.plan
        plan.labels = [column for column in texts if column not in plan.names]
        plan.reasons.setdefault("label_columns", "they hold text, or one value for each series")
        if (given := self.given("class_column")) is not None:
            plan.known_class = given[0] if given else None
            if given and given[0] not in texts:
                raise InputError(
                    f"{self.columns[given[0]]} has no one value for each series to be its class."
                )
        elif plan.known_class is None:
            classes = (at for at in texts if self.columns[at].says_class and _are_few_kinds(texts[at]))
            plan.known_class = next(classes, None)
        plan.reasons["class_column"] = "it sorts the series into a few kinds"
        captions = [self.columns[at].caption for at in texts]
        if plan.known_class in texts and not self.columns[plan.known_class].heading:
            captions[list(texts).index(plan.known_class)] = "class"
        named = dict(zip(texts, unique(captions), strict=True))
        plan.annotations = {named[column]: list(map(str, cells)) for column, cells in texts.items()}
        plan.class_heading = None if plan.known_class is None else named[plan.known_class]


def _are_few_kinds(cells: list[str]) -> bool:
    return len(set(cells)) < min(len(cells), max(_FEW_KINDS, len(cells) / 3))
