"""New data: the same analysis on it and who moved, or its series placed in the clusters as they are."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from explorer.drawing.base import Drawing
from explorer.drawing.listing import MOST_ROWS, ListedColumn, Listing
from explorer.engine import readers
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.insight.members import Column
from explorer.engine.insight.wording import by_label
from explorer.engine.model.analysis import Partition
from explorer.engine.model.succession import moves_between
from explorer.engine.summaries.changes import moves_in_words, placement_in_words
from explorer.engine.summaries.readiness import ready_to_draw
from explorer.engine.writers.sheets import Table
from explorer.engine.writers.single_table import save_table
from explorer.ui.dialogs.prompts import ask_files, ask_target
from explorer.ui.document import Document
from explorer.ui.state import Message, State
from explorer.ui.widgets.controls import button, column, label, row
from explorer.ui.widgets.table import TextTableView
from explorer.ui.widgets.view import View

INVITATION = (
    "Repeat this analysis on new data: the steps, settings, k, names and colours carry over, and a table says "
    "who moved, came and went. Or place new series in the clusters as they are."
)


class NewData(View):
    watches = ("scores", "extras")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._new: Dataset | None = None
        """Series to place in the clusters of the source `_placed_in`."""
        self._placed_in: Dataset | None = None
        self._columns: Mapping[str, Column] = {}
        self.reload = button("Reload", self._reload, "Read the same files again, and repeat the analysis.")
        swap = button(
            "Repeat on a new file…",
            lambda: self._ask(self.repeat),
            "Cluster it in the same way.",
        )
        place = button(
            "Place new series…",
            lambda: self._ask(self.place),
            "Keep the clusters, and find each series' own.",
        )
        self._save = button("Save…", self._ask_to_save, "Save this table.")
        self.summary = label(wrap=True)
        self.table = TextTableView("New data")
        buttons = row(self.reload, swap, place, None, self._save)
        self.setLayout(column(buttons, self.summary, self.table, margins=(10, 8, 10, 6), spacing=10))
        self._queue = self.queue()

    def draw(self, state: State) -> None:
        if (cut := state.cut) is None:
            return
        source = cut.analysis.source
        new = self._new if self._placed_in is source else None
        earlier = cut.extras.earlier
        self.reload.setEnabled(bool(source.paths))
        if not self.is_new("table", new, earlier, (new or earlier) and cut):
            return

        def work(progress: Progress) -> tuple[Mapping[str, Column], str, Mapping[str, Sequence[str]]]:
            if new:
                placement = cut.placement(new, progress)
                return placement.columns, *placement_in_words(placement, cut)
            if earlier:
                moves = moves_between(earlier, cut.roster)
                return moves.columns, *moves_in_words(moves, earlier, cut)
            return {}, INVITATION, {}

        self._queue.run(
            work, lambda found: self._show(*found), lambda error: self._show({}, error.worded(by_label), {})
        )

    def figure(self) -> Drawing | None:
        shown = self.table.columns
        pairs = zip(shown.headings, shown.cells, strict=True)
        columns = [ListedColumn(heading, cells[:MOST_ROWS]) for heading, cells in pairs]
        return Listing(columns, shown.rowCount()) if columns else None

    def repeat(self, paths: Sequence[str]) -> None:
        document = self.document
        earlier = document.state.result()

        def work(progress: Progress) -> Partition:
            source = readers.load(paths, progress=progress, **earlier.analysis.source.options)
            return ready_to_draw(earlier.repeat(source, progress), progress)

        document.transfers.read(work, partial(document.clustering.carry_on, origin=list(paths)))

    def place(self, paths: Sequence[str]) -> None:
        source = self._source

        def take(new: Dataset) -> None:
            self._new = new
            self._placed_in = source
            self.redraw()

        self.document.transfers.read(
            lambda progress: readers.load(paths, progress=progress, **source.options), take
        )

    def save_to(self, path: Path) -> None:
        sources = [each for each in (self._source, self._new) if each]
        table = Table.of(self._columns)
        saved = Message(f"Saved {path.name}.", brief=True)
        self.document.transfers.write(
            lambda progress: save_table("New data", table, path, sources, progress),
            lambda _: self.document.update(message=saved),
        )

    @property
    def _source(self) -> Dataset:
        assert self.document.state.analysis is not None
        return self.document.state.analysis.source

    @property
    def _folder(self) -> Path:
        return Path(self._source.paths[0]).parent if self._source.paths else Path.home()

    def _show(self, columns: Mapping[str, Column], summary: str, words: Mapping[str, Sequence[str]]) -> None:
        self._columns = columns
        self.summary.setText(summary)
        self.table.columns.show(words)
        self._save.setVisible(bool(columns))

    def _reload(self) -> None:
        self.repeat(self._source.paths)

    def _ask(self, then: Callable[[list[str]], object]) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in readers.SUFFIXES)
        ask_files(self, str(self._folder), f"Data ({patterns})", then)

    def _ask_to_save(self) -> None:
        ask_target(self, "Save the table", self._folder / "changes.csv", (".csv", ".xlsx"), self.save_to)
