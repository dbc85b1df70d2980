"""Choosing a label table, and matching by hand the names that it lacks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QComboBox, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import TextTable, Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.labelling import MATCH_SIGN, Join, hand_matches, join
from explorer.engine.insight.wording import by_label
from explorer.engine.model.keywords import read_table
from explorer.ui.dialogs.prompts import ask_files
from explorer.ui.document import Document
from explorer.ui.widgets.controls import button, column, having, label, restyle, row

MOST_MATCHED = 200
"""Names offered for matching at once."""
NO_MATCH = "(no match)"

Candidates = dict[str, list[str]]
"""For each name that needs a match, the keys that it likely stands for."""


class LabelTableField(QWidget):
    def __init__(
        self, document: Document, data: Dataset, values: Values, changed: Callable[..., object]
    ) -> None:
        """`changed` takes keywords."""
        super().__init__()
        self._data = data
        self._changed = changed
        self._matches: dict[str, str] = {}
        self.queue = document.jobs.queue()
        self.about = label("No table is chosen yet.", "muted", wrap=True)
        self.names = having(QTableWidget(0, 2), accessibleName="Names that the table lacks")
        self.names.setHorizontalHeaderLabels(["Not found", "Is in the table as"])
        self.names.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.names.verticalHeader().hide()
        self.names.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._accept = button(
            "Take clear matches", self._take_clear, "Match each name that has just one likely key."
        )
        self._clear: list[QComboBox] = []
        choose = button("Choose a file…", self._ask)
        layout = column(row(choose, None, self._accept), self.about, self.names, None)
        layout.setStretchFactor(self.names, 100)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._show_names(False)
        if table := values.get("label_table"):
            self._join(lambda: table, values.get("label_match", ()))

    def read(self, path: str) -> None:
        self._join(partial(read_table, path), ())

    def _ask(self) -> None:
        folder = str(Path(self._data.paths[0]).parent) if self._data.paths else ""
        ask_files(
            self, folder, "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods)", lambda paths: self.read(paths[0])
        )

    def _join(self, table: Callable[[], TextTable], by_hand: Sequence[str]) -> None:
        def work(_: Progress) -> tuple[Join, Candidates]:
            joined = join(self._data, table())
            return joined, {name: joined.likely_keys(name) for name in joined.unmatched[:MOST_MATCHED]}

        self.queue.run(work, lambda found: self._take(*found, by_hand), self._refuse)

    def _refuse(self, error: InputError) -> None:
        self.about.setText(error.worded(by_label))
        restyle(self.about, role="error")

    def _take(self, joined: Join, candidates: Candidates, by_hand: Sequence[str]) -> None:
        table = joined.table
        self._matches = hand_matches(by_hand, joined.names)
        self._clear = []
        self.about.setText(
            f"{Path(table.path).name or 'The table'}, joined on its column “{table.headings[joined.key]}”."
        )
        restyle(self.about, role="muted")
        self.names.setRowCount(len(candidates))
        keys = sorted(set(joined.keys) - {""})
        for place, (name, likely) in enumerate(candidates.items()):
            self.names.setItem(place, 0, QTableWidgetItem(name))
            self.names.setCellWidget(place, 1, self._picker(name, likely, keys))
        self._show_names(bool(candidates))
        self._changed(label_table=table, label_match=by_hand)

    def _show_names(self, shown: bool) -> None:
        self.names.setVisible(shown)
        self._accept.setVisible(shown and bool(self._clear))

    def _picker(self, name: str, likely: list[str], keys: list[str]) -> QComboBox:
        picker = having(QComboBox(), accessibleName=f"Match for {name}")
        picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        picker.setModel(QStringListModel([NO_MATCH, *likely, *keys], picker))
        picker.setCurrentText(self._matches.get(name, NO_MATCH))
        picker.currentIndexChanged.connect(
            lambda place: self._match(name, picker.currentText() if place else "")
        )
        if len(likely) == 1:
            self._clear.append(picker)
        return picker

    def _take_clear(self) -> None:
        for picker in self._clear:
            picker.setCurrentIndex(picker.currentIndex() or 1)

    def _match(self, name: str, key: str) -> None:
        self._matches[name] = key
        self._changed(label_match=[f"{name}{MATCH_SIGN}{key}" for name, key in self._matches.items() if key])
