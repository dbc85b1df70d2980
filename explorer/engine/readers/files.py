"""One file, read by the reader that its format needs."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer.engine.core.errors import InputError, Keyword, errors_in
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import readable
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers import sources
from explorer.engine.readers.archives import Archive, is_archive
from explorer.engine.readers.arrays import read_npy
from explorer.engine.readers.assemble import noting
from explorer.engine.readers.frame import find_frame
from explorer.engine.readers.grid import Grid
from explorer.engine.readers.layouts import read_table
from explorer.engine.readers.matrices import is_phylip, read_phylip
from explorer.engine.readers.options import Options
from explorer.engine.readers.sources import Pasted, SourceText
from explorer.engine.readers.table import SourceTable


@dataclass
class Reading:
    """One file being read. What is found on the way stays here, even if reading fails."""

    source: Path | Pasted
    options: Options
    progress: Progress
    limit: int | None = None
    """About how many bytes to read; None for all."""
    one_of_several: bool = False
    whole: bool = True
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    text: SourceText | None = None
    grid: Grid | None = None
    table: SourceTable | None = None

    @property
    def name(self) -> str:
        return "The pasted table" if isinstance(self.source, Pasted) else readable(self.source.name)

    @property
    def stem(self) -> str:
        return (
            "Pasted table"
            if isinstance(self.source, Pasted)
            else readable(sources.stem_and_suffix(self.source)[0])
        )

    def read(self) -> Dataset:
        with errors_in(self.name):
            data = self._dataset()
        return replace(data, title=self.stem, prices=data.prices or _are_quotes(data))

    def _dataset(self) -> Dataset:
        if isinstance(self.source, Pasted):
            return self._from_text(SourceText(self.source.text.encode(errors="replace")))
        suffix = self.source.suffix.lower()
        if suffix == ".npy":
            data, self.whole = read_npy(self.source, self.options, self.limit)
            return data
        if suffix == ".parquet":
            text = sources.parquet_text(self.source, self.limit, self.progress.check)
            return self._from_table(text, {"header_row": "1", "decimal": "point", **self.options})
        if suffix in sources.WORKBOOKS and sources.is_workbook(self.source):
            return self._from_workbook(sources.Workbook(self.source))
        return self._from_text(sources.read_text(self.source, self.options, self.limit, self.progress))

    def _from_text(self, text: SourceText) -> Dataset:
        self.text, self.whole = text, text.whole
        if is_archive(text):
            found = Archive(text, self.progress).read()
            if isinstance(found, Dataset):
                return _with_class(found, self.options.get("class_column"))
            return self._from_table(found[0], found[1] | dict(self.options))
        if self.options.get("layout", "distances") == "distances" and is_phylip(text):
            return read_phylip(text, self.progress)
        return self._from_table(text, self.options)

    def _from_table(self, text: SourceText, options: Options) -> Dataset:
        self.whole, self.grid, self.table = text.whole, None, None
        self.grid = Grid(text, options)
        self.table = SourceTable(self.grid, find_frame(self.grid, options), options, self.stem, self.progress)
        return read_table(self.table, self.one_of_several)

    def _from_workbook(self, book: sources.Workbook) -> Dataset:
        self.sheets = book.sheets
        if "sheet" in self.options or len(book.sheets) == 1:
            self.sheet = book.named(self.options.get("sheet", "1"))
        else:
            self.sheet = _fullest_sheet(book, self.progress)
        data = self._from_table(book.text(self.sheet, self.limit, self.progress), self.options)
        return noting(data, f'from sheet "{self.sheet}"') if len(book.sheets) > 1 else data


def _fullest_sheet(book: sources.Workbook, progress: Progress) -> str:
    """The first sheet that is about as full of numbers as any."""
    counts = {}
    for name in book.sheets[:30]:
        text = book.text(name, 20_000, progress)
        counts[name] = sum(row.count("n") for row in Grid(text, {}).kinds) if text.data.strip() else 0
        if counts[name] > 1000:
            break
    return next(name for name, count in counts.items() if 3 * count >= max(counts.values()))


def _with_class(data: Dataset, heading: str | None) -> Dataset:
    if heading not in (None, "none", *data.annotations):
        raise InputError(
            Keyword("class_column"), f" must be one of: {', '.join([*data.annotations, 'none'])}."
        )
    return replace(data, class_column=None if heading == "none" else heading or data.class_column)


def _are_quotes(data: Dataset) -> bool:
    """Ticker symbols with positive values, on a calendar without weekends."""
    if data.series is None or data.axis is None or data.axis.times is None or len(data.axis) < 20:
        return False
    tickers = all(re.fullmatch(r"\^?[A-Z][-.=A-Z]{0,9}|\d{4,6}\.[A-Z]+", name) for name in data.names)
    weekdays = re.match(r"\d{4}-\d\d-\d\d", data.axis.labels[0]) and ((data.axis.times + 3) % 7 < 5).all()
    return bool(tickers and weekdays and not (data.series.values <= 0).any())
