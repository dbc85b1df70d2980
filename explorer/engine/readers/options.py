"""The reading options: one for each guess that reading makes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from explorer.engine.core.errors import InputError, flag


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    summary: str
    choices: Mapping[str, str] | None = None
    """Each value that is allowed, with its label. None where the option takes any text."""
    many: bool = False
    """Whether it takes a list, which may be written as one text with commas."""


OPTIONS = (
    Option(
        "layout",
        "Layout",
        "How the table holds the series.",
        {
            "rows": "A series in each row",
            "columns": "A series in each column",
            "long": "A row per name and time",
            "features": "Features, not times",
            "distances": "A distance matrix",
        },
    ),
    Option(
        "files",
        "Several files",
        "How several files make one data set.",
        {
            "series": "Each file is one series",
            "append": "Each file adds its series",
            "join": "The files continue one another",
        },
    ),
    Option("sheet", "Sheet", "The sheet of a workbook, by name or number."),
    Option(
        "header_row", "Heading row", "The number of the row that holds the headings, or 0 if there are none."
    ),
    Option("first_row", "First row", "The number of the first row of data."),
    Option("last_row", "Last row", "The number of the last row of data."),
    Option("time_columns", "Time", "The columns that give the time, such as Year,Month, or none.", many=True),
    Option("name_columns", "Names", "The columns that name each series, or none.", many=True),
    Option("value_columns", "Values", "The columns of values. In a long table each is a channel.", many=True),
    Option("label_columns", "Labels", "Columns to keep as labels, never as values.", many=True),
    Option("class_column", "Known class", "The column that holds the known classes, or none."),
    Option(
        "separator",
        "Separator",
        "What stands between the cells of a text file.",
        {"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "pipe": "Bar |", "space": "Spaces"},
    ),
    Option("decimal", "Numbers", "The decimal mark.", {"point": "1,234.5", "comma": "1.234,5"}),
    Option(
        "date_order",
        "Dates",
        "What comes first in a date such as 01/02/03.",
        {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    ),
    Option("missing", "Missing marks", "More texts or numbers that mean no value, such as -999.", many=True),
    Option(
        "duplicates",
        "Repeated times",
        "What to do with several values for one name and time.",
        {"mean": "Take the mean", "sum": "Add them up", "first": "Keep the first", "last": "Keep the last"},
    ),
    Option("encoding", "Encoding", "The encoding of a text file, such as utf-8, cp1252 or gb18030."),
)

Options = Mapping[str, Any]
"""Checked options: text, or a list of texts."""


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, as plain JSON values."""
    known = {option.key: option for option in OPTIONS}
    options: dict[str, Any] = {}
    for key, value in given.items():
        if key not in known:
            raise InputError(f'There is no reading option "{key}". The options are: {", ".join(known)}.')
        if value is None:
            continue
        option = known[key]
        if option.many and isinstance(value, list | tuple):
            options[key] = [str(item) for item in value]
        elif option.choices and value not in list(option.choices):
            raise InputError(f'{flag(key)} must be one of {", ".join(option.choices)}, not "{value}".')
        elif key.endswith("_row") and not str(value).isdecimal():
            raise InputError(f'{flag(key)} must be the number of a row, not "{value}".')
        else:
            options[key] = str(value)
    return options
