"""A table being read, and the role that each of its columns has been given."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.readers import words
from explorer.engine.readers.assemble import unique
from explorer.engine.readers.body import Body, Coded, read_body
from explorer.engine.readers.cells import any_number, guess_decimal, number, quoted
from explorer.engine.readers.frame import Frame
from explorer.engine.readers.grid import Grid, is_comment
from explorer.engine.readers.options import Options

NO_VALUE_COLUMNS = (
    "No column holds values. Choose them with ",
    Keyword("value_columns"),
    ", or check the ",
    Keyword("separator"),
    ".",
)


class CellError(InputError):
    """A fault in one cell. Rows and columns count from 0."""

    def __init__(self, *parts: str | Keyword, row: int, column: int) -> None:
        super().__init__(*parts)
        self.row, self.column = row, column


class SourceTable:
    """The roles are filled in as reading goes, so they can be shown even where it stops."""

    def __init__(self, grid: Grid, frame: Frame, options: Options, title: str, progress: Progress) -> None:
        self.grid, self.frame, self.options, self.title, self.progress = grid, frame, options, title, progress
        self.headings = [" / ".join(parts) for parts in frame.parts]
        self.layout = "rows"
        self.time: list[int] = []
        self.names: list[int] = []
        self.values: list[int] = []
        self.labels: list[int] = []
        self.known_class: int | None = None
        self.decimal = "."
        self.date_order: str | None = None
        self.missing: list[str] = []
        self.left_out: set[int] = set()
        """Rows below the headings that are not data."""
        self.notes: list[str] = []

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def caption(self, column: int) -> str:
        return self.heading(column) or f"column {column + 1}"

    def sample(self, column: int) -> list[str]:
        """The column's first cells, from the rows that have numbers."""
        grid = self.grid
        rows = range(self.frame.first, min(len(grid.rows), int(self.options.get("last_row", len(grid.rows)))))
        return [grid.cell(row, column) for row in rows if "n" in grid.kinds[row]]

    def numbers(self, column: int) -> Floats:
        """The numbers in the column's sample."""
        values = np.array([any_number(cell) for cell in self.sample(column)], np.float64)
        return values[np.isfinite(values)]

    def is_year_by_month(self) -> bool:
        """Years beside twelve values need no headings."""
        if self.frame.header is not None or self.frame.kinds.strip() != "n" * 13:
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
        places = {heading.lower(): at for at, heading in reversed(list(enumerate(self.headings))) if heading}
        places |= {heading: at for at, heading in reversed(list(enumerate(self.headings))) if heading}

        def find(text: str) -> int | None:
            if (place := places.get(text, places.get(text.lower()))) is not None:
                return place
            digits = text.removeprefix("#")
            return int(digits) - 1 if digits.isdecimal() and 0 < int(digits) <= len(self.headings) else None

        value = self.options[key]
        if isinstance(value, str):
            value = [value] if find(value) is not None else value.split(",")
        columns: list[int] = []
        for text in map(str.strip, value):
            first, last = (find(end) for end in text.partition(":")[::2])
            shared = [at for at, parts in enumerate(self.frame.parts) if text in parts and len(parts) > 1]
            if (place := find(text)) is not None:
                columns.append(place)
            elif first is not None and last is not None:
                columns += range(min(first, last), max(first, last) + 1)
            elif shared:
                columns += shared
            elif text.lower() not in ("", "none"):
                known = ", ".join(map(self.caption, range(min(len(self.headings), 12))))
                raise InputError(
                    Keyword(key), f": there is no column {quoted(text)}. The first are: {known}."
                )
        return list(dict.fromkeys(columns))

    def read(self, text: Iterable[int]) -> Body:
        """All rows of data, with the columns `text` as text."""
        text = sorted(set(text))
        numeric = [at for at, kind in enumerate(self.frame.kinds) if kind == "n" and at not in text]
        if "decimal" in self.options:
            self.decimal = "," if self.options["decimal"] == "comma" else "."
        else:
            rows = range(self.frame.first, len(self.grid.rows))
            cells = (self.grid.cell(row, at) for row in rows for at in numeric[:500])
            self.decimal = guess_decimal(
                cells, "," if self.grid.text.separator == "," else self.grid.separator
            )
        marks = self.options.get("missing", [])
        marks = [mark.strip() for mark in (marks.split(",") if isinstance(marks, str) else marks)]
        self.missing = [mark for mark in marks if mark and mark.lower() != "none"]
        last = int(self.options.get("last_row", 1 << 40))
        if last <= self.frame.first:
            raise InputError(
                Keyword("last_row"), f" is {last:,}, but the data begins in row {self.frame.first + 1:,}."
            )
        body = read_body(
            self.grid, range(self.frame.first, last), text, self.decimal, self.missing, self.progress
        )
        above = range(
            self.frame.first if self.frame.header is None and "first_row" not in self.options else 0
        )
        if skipped := sum(
            "n" in self.grid.kinds[row] and not is_comment(self.grid.rows[row]) for row in above
        ):
            self.notes.append(f"{counted(skipped, 'row')} above the table left out")
        if body.halved:
            self.notes.append(f"{counted(body.halved, 'value')} like <1 read as half the limit")
        return body

    def leave_out(self, body: Body, dropped: Bools) -> Body:
        self.left_out.update(body.rows[dropped & (body.rows < len(self.grid.rows))].tolist())
        return body.keep(~dropped)

    def repeats_headings(self, body: Body) -> Bools:
        """The rows in which the headings come again, as where files were joined."""
        again = np.full(len(body), any(self.heading(column) for column in body.labels))
        for column, coded in body.labels.items():
            again &= matching(coded, self.heading(column).__eq__)
        for row in np.flatnonzero(again).tolist():
            for column in list(body.numeric)[:20]:
                stray = body.strays.get(column, {}).get(int(body.rows[row]))
                heading = self.heading(column)
                same = stray == heading or number(heading, self.decimal) == body.column(column)[row]
                again[row] &= same or not heading
        return again

    def check_cells(self, body: Body, columns: Sequence[int]) -> None:
        """Refuse text among the values, and cells beyond the last heading."""
        kept = np.zeros(int(body.rows.max(initial=0)) + 1, bool)
        kept[body.rows] = True
        faults = [
            (row, column, text)
            for column in set(columns) & body.strays.keys()
            for row, text in body.strays[column].items()
            if row < len(kept) and kept[row]
        ]
        if faults:
            row, column, text = min(faults)
            other = "." if self.decimal == "," else ","
            cure: tuple[str | Keyword, ...] = "or set ", Keyword("decimal")
            if number(text, other) is None:
                cure = "add it to ", Keyword("missing"), ", or move the column to ", Keyword("label_columns")
            more = f" ({counted(len(faults) - 1, 'more cell')} like it)" if len(faults) > 1 else ""
            raise self.fault(row, column, f"{quoted(text)} is not a number{more}. Correct it, ", *cure, ".")
        if self.frame.header is None:
            return
        reach = max((at for at, heading in enumerate(self.headings) if heading), default=0)
        for column in (at for at in body.numeric if at > reach):
            held = ~np.isnan(body.column(column))
            if 0 < 2 * held.sum() < len(body) + 1:
                raise self.fault(
                    int(body.rows[held.argmax()]),
                    column,
                    "this cell has no heading. Look for a stray separator earlier in the row.",
                )

    def fault(self, row: int, column: int, *what: str | Keyword) -> CellError:
        where = quoted(self.heading(column)) if self.heading(column) else column + 1
        return CellError(f"Row {row + 1:,}, column {where}: ", *what, row=row, column=column)

    def without_sentinel(self, values: Floats) -> Floats:
        """-999 and its like mean no value where they lie far below all the rest."""
        lowest = np.fmin.reduce(values, axis=None, initial=np.inf)
        if "missing" in self.options or not re.fullmatch(r"-99+(\.9+)?|-9\.99+", mark := f"{lowest:.12g}"):
            return values
        marked = values == lowest
        rest = values[np.isfinite(values) & ~marked]
        if not len(rest) or (rest.min() < 0 and rest.min() < lowest / 2):
            return values
        self.missing.append(mark)
        self.notes.append(f"{mark} read as missing")
        return np.where(marked, np.nan, values)

    def annotate(self, texts: dict[int, list[str]]) -> dict[str, object]:
        """The fields of a `Dataset` that keep these label columns."""
        self.labels = [column for column in texts if column not in self.names]
        given = self.given("class_column")
        if given is not None:
            self.known_class = given[0] if given else None
            if given and given[0] not in texts:
                raise InputError(
                    f"{quoted(self.caption(given[0]))} has no one value for each series to be its class."
                )
        elif self.known_class is None:
            classes = (at for at in texts if self.says_class(at) and len(set(texts[at])) < len(texts[at]))
            self.known_class = next(classes, None)
        captions = [
            self.heading(at) or ("class" if at == self.known_class else self.caption(at)) for at in texts
        ]
        named = dict(zip(texts, unique(captions), strict=True))
        return {
            "annotations": {named[column]: cells for column, cells in texts.items()},
            "class_column": None if self.known_class is None else named[self.known_class],
        }

    def says_class(self, column: int) -> bool:
        declared = column < len(self.headings) and "class" in self.frame.roles[column]
        return declared or words.says_class(self.heading(column))


def matching(coded: Coded, test: Callable[[str], bool]) -> Bools:
    """For each row, whether its text passes the test."""
    return np.array(list(map(test, coded.texts)), bool)[coded.codes]


def is_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def is_counter(values: Floats) -> bool:
    """Whether the column only numbers the rows."""
    return len(values) > 2 and bool((np.diff(values) == 1).all())
