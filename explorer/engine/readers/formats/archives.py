"""The formats of the time series archives: .ts, .tsf and .arff."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError, Keyword
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.readers.build.assemble import assemble, numbered, scatter
from explorer.engine.readers.formats.files import Request, check_cells
from explorer.engine.readers.formats.text import Text, TextCells
from explorer.engine.readers.parse.numbers import number, quoted
from explorer.engine.readers.parse.times import read_times

_ARFF_CELL = re.compile(r"""\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^,]*))\s*(?:,|$)""")
_FREQUENCIES = {"yearly": "Y", "quarterly": "Q", "monthly": "M", "daily": "D", "hourly": "h"}
_FREQUENCIES |= {"weekly": "7D", "half_hourly": "30min", "10_minutes": "10min"}


class Archive:
    """A header of @ lines, then one series a line."""

    def __init__(self, text: Text, progress: Progress) -> None:
        self.text = text
        self.progress = progress
        self._lines = self._content()
        self.header: list[tuple[str, str]] = []
        for _, line in self._lines:
            key, _, rest = line.replace("\t", " ").partition(" ")
            if key.lower() == "@data":
                return
            self.header.append((key.lower(), rest.strip()))
        raise InputError("There is no @data line, which must come before the series.")

    def _content(self) -> Iterator[tuple[int, str]]:
        size = 0
        for row, line in enumerate(self.text.lines(), 1):
            size += len(line)
            self.progress.update(size / len(self.text.data))
            if (line := line.strip()) and line[0] not in "#%":
                yield row, line

    def says(self, key: str) -> str:
        return dict(self.header).get(key, "").lower()

    def read(self) -> Dataset | TextCells:
        """The series; or, for a plain ARFF table, its cells."""
        attributes = [_attribute(rest) for key, rest in self.header if key == "@attribute"]
        if not attributes:
            return self._ts()
        if attributes[0][0] == "series_name" or self.says("@frequency") or self.says("@equallength"):
            return self._tsf([name for name, _ in attributes])
        if attributes[0][1] == "relational" or any(key == "@end" for key, _ in self.header):
            return self._relational(attributes)
        return self._table(attributes)

    def _ts(self) -> Dataset:
        classed = self.says("@classlabel").startswith("true")
        labelled = classed or self.says("@targetlabel").startswith("true")
        stamped = self.says("@timestamps") == "true"
        items = []
        labels = []
        times = []
        for row, line in self._lines:
            if labelled:
                line, _, label = line.rpartition(":")
                labels.append(label.strip())
            if not stamped:
                items.append(_channels(line.split(":"), row))
                continue
            pairs = [re.findall(r"\(([^()]*),([^(),]*)\)", part) for part in re.split(r"(?<=\))\s*:", line)]
            own = list(dict.fromkeys(time for channel in pairs for time, _ in channel))
            found = [dict(channel) for channel in pairs]
            items.append(_channels([",".join(part.get(time, "?") for time in own) for part in found], row))
            times.append(own or [""])
        series = _series(items)
        heading = "class" if classed else "target"
        fields: dict[str, Any] = {
            "annotations": {heading: labels} if labelled else {},
            "class_column": heading if classed else None,
        }
        if not stamped:
            return assemble(series, **fields)
        texts = [time.strip() for own in times for time in own]
        distinct = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        axis, positions = read_times(list(distinct), "", None, ".", self.progress).axis()
        if positions.min() < 0:
            raise InputError(f"{quoted(list(distinct)[positions.argmin()])} is not a time. Correct it.")
        owners = np.repeat(np.arange(len(series)), series.lengths)
        positions = positions[[distinct[text] for text in texts]]
        return scatter(owners, positions, series.values, axis, numbered(len(series)), **fields)

    def _tsf(self, headings: list[str]) -> Dataset:
        items = []
        labels = []
        for row, line in self._lines:
            *cells, values = line.split(":")
            if len(cells) != len(headings):
                raise InputError(
                    f"Line {row:,} must have {', '.join(headings)} and values, with colons between."
                )
            labels.append(cells)
            items.append(_channels([values], row))
        series = _series(items)
        annotations = dict(zip(headings, map(list, zip(*labels, strict=True)), strict=True))
        calendar = _calendar(annotations.get("start_timestamp", []), self.says("@frequency"), series)
        return assemble(series, annotations.get("series_name"), annotations=annotations, **calendar)

    def _relational(self, attributes: list[tuple[str, str]]) -> Dataset:
        items = []
        labels = []
        for row, line in self._lines:
            cells = _arff_cells(line)
            items.append(_channels(max(cells, key=len).split("\\n"), row))
            labels.append(cells[-1])
        if not attributes[-1][1].startswith("{"):
            return assemble(_series(items))
        heading = attributes[-1][0]
        return assemble(_series(items), annotations={heading: labels}, class_column=heading)

    def _table(self, attributes: list[tuple[str, str]]) -> TextCells:
        out = io.StringIO()
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(name for name, _ in attributes)
        for row, line in self._lines:
            if line.startswith("{"):
                raise InputError(f"Line {row:,} is sparse ARFF, which is not read. Save it in the full form.")
            line = re.sub(r",?\s*\{[\d.]+\}$", "", line)  # A row's weight.
            line = line if "," in line else line.replace("\t", ",")
            writer.writerow(_arff_cells(line) if re.search("['\"]", line) else line.split(","))
        labels = [f"#{at}" for at, (_, kind) in enumerate(attributes, 1) if kind.startswith(("{", "string"))]
        implied: dict[str, Any] = {"header_row": "1", "decimal": "point", "label_columns": labels}
        if attributes[-1][1].startswith("{"):
            implied["class_column"] = labels[-1]
        cells = TextCells(Text(out.getvalue().encode(), self.text.whole), {"separator": "comma"}, {})
        cells.implied = implied
        return cells


def read_archive(text: Text, request: Request) -> Dataset | TextCells:
    found = Archive(text, request.progress).read()
    heading = request.options.get("class_column")
    if isinstance(found, TextCells) or heading is None:
        return found
    if heading not in (known := [*found.annotations, "none"]):
        raise InputError(Keyword("class_column"), f" must be one of: {', '.join(known)}.")
    return replace(found, class_column=None if heading == "none" else heading)


def is_archive(text: Text) -> bool:
    lines = (line.strip() for line in text.lines())
    first = next((line for line in lines if line and line[0] not in "#%"), "")
    return bool(
        re.match(r"(?i)@(relation|problemname|attribute|timestamps|univariate|classlabel|data)\b", first)
    )


def _attribute(rest: str) -> tuple[str, str]:
    name, kind = re.findall(r"""(?s)^('[^']*'|"[^"]*"|[^\s{]*)\s*(.*)""", rest)[0]
    return name.strip("'\""), kind.lower()


def _arff_cells(line: str) -> list[str]:
    return ["".join(cell).strip() for cell in _ARFF_CELL.findall(line)[:-1]]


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
            raise InputError(
                f"Series {place:,} has {counted(item.shape[1], 'channel')}, but the first has {items[0].shape[1]}."
            )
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
