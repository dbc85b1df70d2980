"""The reading options: one for each guess that reading makes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Choice, Items, Keywords, Number, Param, Text

_LAYOUTS = {
    "rows": "A series in each row",
    "columns": "A series in each column",
    "long": "A row per name and time",
    "features": "Features, not times",
    "distances": "A distance matrix",
}
_FILES = {
    "series": "Each file is one series",
    "append": "Each file adds its series",
    "join": "The files continue one another",
}
_SEPARATORS = {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "pipe": "Bar |", "space": "Spaces"}
_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
_RULES = {
    "mean": "Take the mean",
    "sum": "Add them up",
    "first": "Keep the first",
    "last": "Keep the last",
    "count": "Count the rows",
}

OPTIONS: tuple[Param, ...] = (
    Choice("layout", "Layout", "How the table holds the series.", options=_LAYOUTS),
    Choice("files", "Several files", "How several files make one data set.", options=_FILES),
    Text("sheet", "Sheet", "The sheet of a workbook, by name or number, or the array of a MATLAB file."),
    Number("header_row", "Heading row", "The number of the row of headings, or 0 for none.", whole=True),
    Number("first_row", "First row", "The number of the first row of data.", whole=True),
    Number("last_row", "Last row", "The number of the last row of data.", whole=True),
    Items("time_columns", "Time", "The columns that give the time, such as Year,Month, or none."),
    Items("name_columns", "Names", "The columns that name each series, or none."),
    Items("value_columns", "Values", "The columns of values. In a long table each is a channel."),
    Items("label_columns", "Labels", "Columns to keep as labels, never as values."),
    Text("class_column", "Known class", "The column that holds the known classes, or none."),
    Choice("separator", "Separator", "What stands between the cells of a text file.", options=_SEPARATORS),
    Choice("decimal", "Numbers", "The decimal mark.", options={"point": "1,234.5", "comma": "1.234,5"}),
    Choice("date_order", "Dates", "What comes first in a date such as 01/02/03.", options=_ORDERS),
    Items("missing", "Missing marks", "More texts or numbers that mean no value, such as -999."),
    Choice("duplicates", "Repeated times", "What to do with values for one name and time.", options=_RULES),
    Text("encoding", "Encoding", "The encoding of a text file, such as utf-8, cp1252 or gb18030."),
)

Options = Mapping[str, Any]
"""Parsed reading options, which are plain JSON values."""


class Guess(NamedTuple):
    """The value that reading chose for an option, and why."""

    value: Any
    reason: str = ""


def checked(given: Keywords) -> dict[str, Any]:
    """The options that are set, parsed."""
    known = {option.key: option for option in OPTIONS}
    if unknown := [key for key in given if key not in known]:
        raise InputError(f'There is no reading option "{unknown[0]}". The options are: {", ".join(known)}.')
    return {key: known[key].parse(value) for key, value in given.items() if value is not None}
