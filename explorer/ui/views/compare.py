"""The result on screen against one that was pinned earlier."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy

from explorer.drawing.base import Hint
from explorer.drawing.tanglegram import Tanglegram
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted, listed, rating
from explorer.engine.insight.comparison import Comparison
from explorer.engine.insight.second_opinion import Match
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.spec import Spec
from explorer.engine.summaries.tree_layout import facing_layouts
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import button, column, having, row
from explorer.ui.widgets.view import View


class Compare(View):
    watches = ("scores", "extras", "selection", "hover", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "The pinned tree facing this one")
        self.facts = having(
            QPlainTextEdit(), readOnly=True, frameShape=QFrame.Shape.NoFrame, accessibleName="Comparison"
        )
        self.pin = button(
            "Pin this",
            lambda: document.cutting.pin(document.state.scored),
            "Keep this result to compare with.",
            "primary",
        )
        self._when_pinned = (
            button("Unpin", lambda: document.cutting.pin(None)),
            button("Go back", self._go_back, "Use the pinned settings and cut again."),
            button("Select moved", self._select_moved, "Select the series that changed cluster."),
        )
        buttons = row(self.pin, *self._when_pinned, None)
        self.facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = column(buttons, self.canvas, self.facts, margins=(10, 6, 8, 4))
        layout.setStretch(1, 3)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._comparison: Comparison | None = None
        self._found: tuple[Partition, Match] | None = None
        self._trees_queue, self._match_queue = self.queue(), self.queue()

    def draw(self, state: State) -> None:
        cut = state.scored
        pinned = state.extras.pinned
        if cut is None:
            return
        for widget in self._when_pinned:
            widget.setVisible(pinned is not None)
        if self.is_new("trees", pinned, cut.analysis):
            self._comparison = self._found = None
            self._trees_queue.cancel()
            self._match_queue.cancel()
            self.facts.clear()
            self.canvas.display(
                Hint(
                    "Comparing…"
                    if pinned
                    else "Pin this result, then change any setting to see what it changes."
                )
            )
            if pinned:
                self._trees_queue.run(partial(_compared, pinned.analysis, cut.analysis), self._take_trees)
        if self.is_new("cuts", pinned, cut.scores) and pinned:
            self._match_queue.run(
                lambda _: (cut, Match.of(cut.labels, pinned.labels)), self._take_match, finish_running=True
            )
        if pinned and self._comparison and self._found:
            self.canvas.display(Tanglegram(state, pinned, self._found[0], self._comparison, self._found[1]))
            if self.is_new("facts", self._comparison, self._found):
                self.facts.setPlainText(_facts(pinned, *self._found, self._comparison))

    def forget(self) -> None:
        super().forget()
        self._comparison = self._found = None

    def _take_trees(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.redraw()

    def _take_match(self, found: tuple[Partition, Match]) -> None:
        self._found = found
        self.redraw()

    def _go_back(self) -> None:
        state = self.document.state
        if state.revision and (pinned := state.extras.pinned):
            self.document.clustering.revise(replace(state.revision, spec=pinned.spec))

    def _select_moved(self) -> None:
        if self._found:
            self.document.selection.select(self._found[1].differing)


def _compared(pinned: Analysis, current: Analysis, progress: Progress) -> Comparison:
    comparison = Comparison.of(pinned, current, progress)
    facing_layouts(comparison)  # Here, on the worker.
    return comparison


def _facts(pinned: Partition, cut: Partition, match: Match, comparison: Comparison) -> str:
    moved = [cut.analysis.data.names[row] for row in match.differing.tolist()]
    before = pinned.analysis.spec
    now = cut.analysis.spec
    if not moved:
        headline = "No series moved."
    elif pinned.k == cut.k:
        headline = f"{len(moved):,} series moved, drawn in red: {listed(moved, 6)}"
    else:
        headline = (
            f"The pinned cut has {counted(pinned.k, 'cluster')} and this one {cut.k:,}, so they cannot match. "
            f"The {len(moved):,} series outside the best match are drawn in red."
        )
    same_distances = (before.metric, before.metric_values, before.scaling) == (
        now.metric,
        now.metric_values,
        now.scaling,
    )
    caveat = "" if same_distances else " The distances differ, so these are only roughly comparable."
    lines = [
        _change(before, now),
        headline,
        f"Cuts: adjusted Rand index {rating(match.adjusted_rand)}",
        f"Silhouette: {rating(pinned.scores.mean)} pinned, {rating(cut.scores.mean)} now.{caveat}",
        f"Trees: cophenetic correlation {rating(comparison.agreement.cophenetic)}, "
        f"Baker's gamma {rating(comparison.agreement.bakers_gamma)}",
    ]
    return "\n".join(filter(None, lines))


def _change(before: Spec, now: Spec) -> str:
    """The settings that differ."""
    old = before.summary.split(", ")
    new = now.summary.split(", ")
    went = ", ".join(part for part in old if part not in new)
    came = ", ".join(part for part in new if part not in old)
    return f"From {went} to {came}." if went and came else ""
