"""Everything that was opened together, read as one data set."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from explorer.engine.core.progress import Progress
from explorer.engine.core.text import readable
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.files import Reading
from explorer.engine.readers.options import checked
from explorer.engine.readers.several import combine, common_title, guess_files
from explorer.engine.readers.sources import Pasted, Source, files_in, given_paths

_PREVIEW_FILES = 12


class Loading:
    """With a `limit`, only the first files, and about that many bytes in all."""

    def __init__(
        self, source: Source, options: Mapping[str, Any], progress: Progress, limit: int | None
    ) -> None:
        self.options, self.progress, self.paths = checked(options), progress, given_paths(source)
        files = [source] if isinstance(source, Pasted) else files_in(self.paths)
        self.file_count = len(files)
        if limit:
            files = files[:_PREVIEW_FILES]
            limit //= len(files)
        several = self.file_count > 1
        self.readings = [
            Reading(file, self.options, progress.quiet() if several else progress, limit, several)
            for file in files
        ]
        self.current = self.readings[0]
        """The file in which reading stopped, or else the first."""
        self.way: str | None = None

    @property
    def whole(self) -> bool:
        return len(self.readings) == self.file_count and all(reading.whole for reading in self.readings)

    def read(self) -> Dataset:
        self.progress.stage("Reading")
        parts, by_column = [], True
        for reading in self.readings:
            self.current = reading
            parts.append(reading.read())
            by_column &= reading.table is not None and reading.table.layout == "columns"
            if reading is not self.readings[0]:  # Free the text.
                reading.text = reading.grid = reading.table = None
            self.progress.update(len(parts) / len(self.readings))
        self.current, data = self.readings[0], parts[0]
        if len(parts) > 1:
            self.way = self.options.get("files") or guess_files(parts, by_column)
            title = readable(self.paths[0].name) if len(self.paths) == 1 else common_title(parts)
            data = replace(combine(parts, self.way), title=title)
        return replace(data, paths=[str(path) for path in self.paths], options=self.options)


def load(source: Source, *, progress: Progress | None = None, **options: Any) -> Dataset:
    """Read a file, several files, a folder or a `Pasted` table. `OPTIONS` lists the keywords."""
    return Loading(source, options, progress or Progress(), None).read()
