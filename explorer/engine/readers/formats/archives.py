"""The formats of the time series archives: .ts, .tsf and .arff."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, starmap
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.readers.build.assemble import assemble, numbered, scatter
from explorer.engine.readers.formats.body import Coded
from explorer.engine.readers.formats.files import Request, check_cells
from explorer.engine.readers.formats.text import Text, TextCells
from explorer.engine.readers.parse.numbers import number, quoted
from explorer.engine.readers.parse.times import read_times

_ARFF_CELL = re.compile(r"""\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,]*))\s*(?:,|$)""")
_START = re.compile(r"(?i)@(relation|problemname|attribute|timestamps|univariate|classlabel|data)\b")
_PAIR = re.compile(r"\(([^()]*),([^(),]*)\)")
_FREQUENCIES = {"yearly": "Y", "quarterly": "Q", "monthly": "M", "daily": "D", "hourly": "h"}
_FREQUENCIES |= {"weekly": "7D", "half_hourly": "30min", "10_minutes": "10min"}


Lines = Iterator[tuple[int, str]]
"""Those that are neither blank nor comments, each with its number."""
Attributes = list[tuple[str, str]]
"""The name and the type of each."""


def is_archive(text: Text) -> bool:
    return bool(_START.match(next(_lines(text, Progress()), (0, ""))[1]))


def read_archive(text: Text, request: Request) -> Dataset | TextCells:
    """A header of @ lines, then one series a line. A plain ARFF table gives its cells."""
    lines = _lines(text, request.progress)
    header = {}
    attributes = []
    for _, line in lines:
        key, _, rest = line.replace("\t", " ").partition(" ")
        header[key.lower()] = rest.strip().lower()
        attributes += [_attribute(rest.strip())] if key.lower() == "@attribute" else []
        if "@data" in header:
            break
    else:
        raise InputError("There is no @data line, which must come before the series.")
    if not attributes:
        data = _ts(lines, header, request.progress)
    elif attributes[0][0] == "series_name" or {"@frequency", "@equallength"} & header.keys():
        data = _tsf(lines, [name for name, _ in attributes], header.get("@frequency", ""))
    elif attributes[0][1] == "relational" or "@end" in header:
        data = _relational(lines, *attributes[-1])
    else:
        return _table(lines, attributes, text.whole)
    heading = request.options.get("class_column", data.class_column or "none")
    if heading not in (known := [*data.annotations, "none"]):
        raise InputError(Keyword("class_column"), f" must be one of: {', '.join(known)}.")
    return replace(data, class_column=None if heading == "none" else heading)


def _lines(text: Text, progress: Progress) -> Lines:
    size = 0
    for row, line in enumerate(text.lines(), 1):
        size += len(line)
        progress.update(size / len(text.data))
        if (line := line.strip()) and line[0] not in "#%":
            yield row, line


def _ts(lines: Lines, header: dict[str, str], progress: Progress) -> Dataset:
    heading = next(
        (name for name in ("class", "target") if header.get(f"@{name}label", "")[:4] == "true"), ""
    )
    items = []
    labels = []
    times: list[str] = []
    for row, line in lines:
        if heading:
            line, _, label = line.rpartition(":")
            labels.append(label.strip())
        parts = line.split(":")
        if header.get("@timestamps") == "true":
            channels = [dict(_PAIR.findall(part)) for part in re.split(r"(?<=\))\s*:", line)]
            own = list(dict.fromkeys(time for channel in channels for time in channel)) or [""]
            parts = [",".join(channel.get(time, "?") for time in own) for channel in channels]
            times += map(str.strip, own)
        items.append(_channels(parts, row))
    series = _series(items)
    fields: dict[str, Any] = {"annotations": {heading: labels} if heading else {}}
    fields["class_column"] = heading if heading == "class" else None
    if not times:
        return assemble(series, **fields)
    stamps = Coded.of_texts(times)
    axis, places = read_times(stamps.texts, "", None, ".", progress).axis()
    if places.min() < 0:
        raise InputError(f"{quoted(stamps.texts[int(places.argmin())])} is not a time. Correct it.")
    owners = np.repeat(np.arange(len(series)), series.lengths)
    return scatter(owners, places[stamps.codes], series.values, axis, numbered(len(series)), **fields)


def _tsf(lines: Lines, headings: list[str], frequency: str) -> Dataset:
    items = []
    labels = []
    for row, line in lines:
        *cells, values = line.split(":")
        if len(cells) != len(headings):
            raise InputError(f"Line {row:,} must have {', '.join(headings)} and values, with colons between.")
        labels.append(cells)
        items.append(_channels([values], row))
    series = _series(items)
    annotations = dict(zip(headings, map(list, zip(*labels, strict=True)), strict=True))
    calendar = _calendar(annotations.get("start_timestamp", []), frequency, series)
    return assemble(series, annotations.get("series_name"), annotations=annotations, **calendar)


def _relational(lines: Lines, heading: str, kind: str) -> Dataset:
    """`heading` and `kind` are those of the last attribute, which is the class if it lists its values."""
    items = []
    labels = []
    for row, line in lines:
        cells = _arff_cells(row, line)
        items.append(_channels(max(cells, key=len).split("\\n"), row))
        labels.append(cells[-1])
    if not kind.startswith("{"):
        return assemble(_series(items))
    return assemble(_series(items), annotations={heading: labels}, class_column=heading)


def _table(lines: Lines, attributes: Attributes, whole: bool) -> TextCells:
    rows = chain([[name for name, _ in attributes]], starmap(_arff_cells, lines))
    labels = [f"#{at}" for at, (_, kind) in enumerate(attributes, 1) if kind.startswith(("{", "string"))]
    cells = TextCells(Text.of_rows(rows, whole), {"separator": "tab"}, {})
    cells.implied = {"header_row": "1", "decimal": "point", "label_columns": labels}
    if attributes[-1][1].startswith("{"):
        cells.implied["class_column"] = labels[-1]
    return cells


def _attribute(rest: str) -> tuple[str, str]:
    name, kind = re.findall(r"""(?s)^('[^']*'|"[^"]*"|[^\s{]*)\s*(.*)""", rest)[0]
    return name.strip("'\""), kind.lower()


def _arff_cells(row: int, line: str) -> list[str]:
    if line.startswith("{"):
        raise InputError(f"Line {row:,} is sparse ARFF, which is not read. Save it in the full form.")
    line = re.sub(r",?\s*\{[\d.]+\}$", "", line)  # A row's weight.
    line = line if "," in line else line.replace("\t", ",")
    quotes = re.search("['\"]", line)
    return ["".join(cell).strip() for cell in _ARFF_CELL.findall(line)[:-1]] if quotes else line.split(",")


def _channels(parts: list[str], row: int) -> Floats:
    """(length, channels) from one text of values for each channel. Shorter channels end in gaps."""
    channels = [part.split(",") for part in parts]
    check_cells(max(map(len, channels)), len(channels))
    item = np.full((max(map(len, channels)), len(channels)), np.nan)
    for at, cells in enumerate(channels):
        try:
            item[: len(cells), at] = list(map(float, cells))
        except ValueError:
            values = [number(cell.strip()) for cell in cells]
            if None in values:
                place = values.index(None)
                where = f"value {place + 1:,} of line {row:,}"
                raise InputError(f"{quoted(cells[place])}, {where}, is not a number. Correct it.") from None
            item[: len(cells), at] = values
    return item


def _series(items: list[Floats]) -> Series:
    if not items:
        raise InputError("No series follow the @data line.")
    for place, item in enumerate(items, 1):
        if item.shape[1] != items[0].shape[1]:
            own = counted(item.shape[1], "channel")
            raise InputError(f"Series {place:,} has {own}, but the first has {items[0].shape[1]}.")
    return Series.of(items)


def _calendar(began: list[str], frequency: str, series: Series) -> dict[str, Any]:
    """The axis of a .tsf file whose series begin or end together. Others were never one panel."""
    import pandas as pd

    if frequency not in _FREQUENCIES or not began:
        return {}
    moments = pd.to_datetime(began, format="%Y-%m-%d %H-%M-%S", errors="coerce")
    periods = moments.to_period(_FREQUENCIES[frequency])
    starts = (periods.asi8 - periods.asi8.min()) // periods.freq.n
    if moments.hasnans or (np.ptp(starts) and np.ptp(starts + series.lengths)):
        return {}
    span = pd.period_range(periods.min(), periods=(starts + series.lengths).max())
    times = read_times(list(span.astype(str)), "", None, ".", Progress())
    return {"axis": times.axis()[0], "starts": starts}
