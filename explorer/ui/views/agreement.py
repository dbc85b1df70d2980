"""The cut held against the known classes, and against a second opinion from a flat method."""

from functools import partial
from typing import Any

import numpy as np

from explorer.drawing.base import Hint
from explorer.drawing.cross_table import cross_table
from explorer.engine.core.params import NO_VALUES, Values
from explorer.engine.core.registry import Method
from explorer.engine.core.text import rating
from explorer.engine.partitions import FLAT_METHODS
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.strips import Strip
from explorer.engine.validity.agreement import adjusted_rand
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import Picker, ShortLabel, button, column, empty, holder, label, row
from explorer.ui.widgets.editors import editor_for, show_value
from explorer.ui.widgets.view import View

SCALE = "(1 is the same groups, 0 is chance)"
NO_OPINION = Method(
    key="", label="None", summary="Choose a method that needs no tree, to check the cut against it."
)


class Agreement(View):
    watches = ("scores", "flat", "flat_refusal", "display")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.column = Picker(lambda key: document.restyle(classes=key), "Known classes")
        self.column.setPlaceholderText("Choose…")
        self.column.setMaximumWidth(220)
        self.method = Picker(
            lambda key: document.restyle(second=key, second_values=NO_VALUES), "Second opinion"
        )
        self.method.offer([NO_OPINION, *FLAT_METHODS.values()])
        self.classes = Canvas(document, "Known classes by cluster")
        self.second = Canvas(document, "The second opinion by cluster")
        self.unlabelled = ShortLabel("muted", fill=True)
        self._params = row(margins=(10, 2, 8, 0))
        self._differing = button("Select differing", self._select_differing, role="link")
        margins = (10, 6, 8, 2)
        choice = row(label("Known classes", "heading"), self.column, self.unlabelled, margins=margins)
        self._known = holder(column(choice, self.classes, spacing=0))
        header = row(
            label("Second opinion", "heading"),
            self.method,
            None,
            self._differing,
            margins=margins,
        )
        layout = column(self._known, header, self._params, self.second, spacing=2)
        layout.setStretchFactor(self._known, 1)
        layout.setStretchFactor(self.second, 1)
        self.setLayout(layout)
        self._strip: Strip | None = None

    def draw(self, state: State) -> None:
        cut = state.scored
        style = state.display
        if cut is None:
            return
        data = cut.analysis.data
        heading = style.classes if style.classes in data.annotations else data.class_column
        if self.is_new("classes", data, heading):
            self.column.list({each: each or "(no heading)" for each in data.label_columns})
            self.column.choose(heading)
            self._known.setVisible(bool(data.label_columns))
            self._strip = (
                None if heading is None else Strip.of(heading, data.annotations[heading], may_ramp=False)
            )
            missing = np.count_nonzero(self._strip.codes == 0) if self._strip else 0
            self.unlabelled.say(f"{missing:,} series with no class take no part" if missing else "")
        if strip := self._strip:
            title = f"Adjusted Rand index {rating(adjusted_rand(strip.codes, cut.labels))} {SCALE}"
            self.classes.display(cross_table(title, cut, strip.codes, strip.kinds))
        else:
            self.classes.display(Hint("Choose a label column to compare with."))
        if self.is_new("method", style.second):
            self._show_method(state)
        self.second.setVisible(bool(style.second or not data.label_columns))
        self._differing.setVisible(state.flat is not None)
        if flat := state.flat:
            match = flat.match
            title = f"Silhouette {rating(flat.scores.mean)}"
            title += f" · adjusted Rand index {rating(match.adjusted_rand)} · {len(match.differing):,} differ"
            noise = np.count_nonzero(flat.leaf_labels == 0)
            groups = [(label, int(colours_of(flat)[label])) for label in range(1, flat.k + 1)]
            self.second.display(
                cross_table(title + (f" · {noise:,} noise" if noise else ""), flat.cut, flat.labels, groups)
            )
        else:
            self.second.display(
                Hint(state.flat_refusal or ("Working…" if style.second else NO_OPINION.summary))
            )

    def _show_method(self, state: State) -> None:
        self.method.choose(state.display.second)
        empty(self._params)
        for param in FLAT_METHODS.get(state.display.second, NO_OPINION).params:
            editor = editor_for(param, partial(self._set, param.key))
            show_value(editor, state.display.second_values.get(param.key, param.default))
            self._params.addWidget(label(param.label, "muted"))
            self._params.addWidget(editor)
        self._params.addStretch(1)

    def _set(self, key: str, value: Any) -> None:
        self.document.restyle(second_values=Values({**self.document.state.display.second_values, key: value}))

    def _select_differing(self) -> None:
        if flat := self.document.state.flat:
            self.document.selection.select(flat.match.differing)
