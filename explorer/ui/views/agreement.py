"""The cut held against the known classes, and against a second opinion from a flat method."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from explorer.engine.arrays import Ints
from explorer.engine.cut import Partition
from explorer.engine.errors import InputError
from explorer.engine.opinion import Opinion
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.pictures.strips import Strip
from explorer.engine.registry import Method
from explorer.engine.validity.agreement import adjusted_rand, crosstab
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, Drawing, Hint, Hit
from explorer.ui.widgets.controls import Picker, button, column, empty, label, row
from explorer.ui.widgets.editors import editor_for, show_value
from explorer.ui.widgets.frame import rating
from explorer.ui.widgets.heat_table import Heading, HeatTable
from explorer.ui.widgets.view import View

MOST = 60
"""The most rows or columns of a table."""
SCALE = "(1 is the same groups, 0 is chance)"
NO_OPINION = Method(
    key="", label="None", summary="Choose a method that needs no tree, to check the cut against it."
)


def cross_table(title: str, cut: Partition, other: Ints, headings: Sequence[Heading]) -> Drawing:
    """`other` has a label for each series, and `headings` one for each label from 1."""
    if max(cut.k, len(headings)) > MOST:
        return Hint(f"{title}\nThe table is shown for up to {MOST} groups.")
    counts = np.zeros((len(headings), cut.k), np.int64)
    found = crosstab(other, cut.labels)[1:, 1:]
    counts[: found.shape[0], : found.shape[1]] = found

    def describe(line: int, place: int) -> Hit:
        heading = headings[line]
        group = heading if isinstance(heading, str) else f"group {heading[0]}"
        rows = np.flatnonzero((other == line + 1) & (cut.labels == place + 1))
        return Hit(f"{len(rows):,} series of {group} are in cluster {place + 1}", rows)

    columns = [(label, int(cut.colours[label])) for label in range(1, cut.k + 1)]
    shades = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return HeatTable(
        title, headings, columns, shades, lambda line, place: f"{counts[line, place]:,}", describe
    )


class Agreement(View):
    watches = ("scored", "opinion", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.column = Picker(lambda key: document.restyle(classes=key), "Known classes")
        self.column.setMaximumWidth(220)
        self.method = Picker(lambda key: document.restyle(second=key, second_values={}), "Second opinion")
        self.method.offer([NO_OPINION, *FLAT_METHODS.values()])
        self.classes, self.second, self._params = Canvas(document), Canvas(document), row()
        self._differing = button("Select where they differ", self._select_differing)
        margins = (10, 6, 8, 2)
        left = column(
            row(label("Known classes", "heading"), self.column, None, margins=margins),
            self.classes,
            spacing=0,
        )
        header = row(
            label("Second opinion", "heading"),
            self.method,
            self._params,
            None,
            self._differing,
            margins=margins,
        )
        layout = row(left, column(header, self.second, spacing=0))
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self.setLayout(layout)
        self._strip: Strip | None = None
        self._lane = (
            document.jobs.lane()
        )  # The strip beside the leaves follows the cut with the tab closed too.
        self._asked: tuple[object, ...] = ()
        document.changed.connect(self._seek_opinion)

    def draw(self, state: State) -> None:
        cut, style = state.scored, state.display
        if cut is None:
            return
        data = cut.analysis.data
        heading = style.classes if style.classes in data.annotations else data.class_column
        if self.is_new("classes", data, heading):
            self.column.list({each: each or "(no heading)" for each in data.labels})
            self.column.choose(heading)
            self.column.setEnabled(bool(data.labels))
            self._strip = (
                None if heading is None else Strip.of(heading, data.annotations[heading], ramp=False)
            )
        if strip := self._strip:
            title = f"Adjusted Rand index {rating(adjusted_rand(strip.codes, cut.labels))} {SCALE}"
            self.classes.display(cross_table(title, cut, strip.codes, strip.kinds))
        else:
            self.classes.display(
                Hint(
                    "Choose a label column to compare with."
                    if data.labels
                    else "This data has no label columns."
                )
            )
        if self.is_new("method", style.second):
            self._show_method(state)
        self._differing.setVisible(state.opinion is not None)
        if isinstance(opinion := state.opinion, Opinion):
            match = opinion.match
            title = f"Silhouette {rating(opinion.scores.mean)}"
            title += f" · adjusted Rand index {rating(match.adjusted_rand)} · {len(match.differing):,} differ"
            noise = np.count_nonzero(opinion.leaf_labels == 0)
            groups = [(label, int(opinion.colours[label])) for label in range(1, opinion.k + 1)]
            self.second.display(
                cross_table(
                    title + (f" · {noise:,} noise" if noise else ""), opinion.cut, opinion.labels, groups
                )
            )
        elif not style.second or self._lane.progress:
            self.second.display(Hint("Working…" if style.second else NO_OPINION.summary))

    def _show_method(self, state: State) -> None:
        self.method.choose(state.display.second)
        empty(self._params)
        for param in FLAT_METHODS.get(state.display.second, NO_OPINION).params:
            editor = editor_for(param, partial(self._set, param.key))
            show_value(editor, state.display.second_values.get(param.key, param.default))
            self._params.addWidget(label(param.label, "muted"))
            self._params.addWidget(editor)

    def _set(self, key: str, value: Any) -> None:
        self.document.restyle(second_values={**self.document.state.display.second_values, key: value})

    def _seek_opinion(self) -> None:
        state = self.document.state
        cut, method, values = state.scored, state.display.second, state.display.second_values
        if (asked := (cut if method else None, method, values)) == self._asked:
            return
        self._asked = asked
        if cut and method:
            self._lane.run(
                partial(Opinion, cut, method, values),
                lambda found: self.document.update(opinion=found),
                self._refuse,
            )
            self.redraw()
        else:
            self._lane.cancel()
            self.document.update(opinion=None)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.document.update(opinion=None)
        self.second.display(Hint(str(error)))

    def _select_differing(self) -> None:
        if isinstance(opinion := self.document.state.opinion, Opinion):
            self.document.select(opinion.match.differing)
