"""The first page: whether there are groups, where to cut, and the evidence."""

from explorer.drawing.base import Hint
from explorer.drawing.verdict import VerdictDrawing
from explorer.engine.core.text import counted, number
from explorer.engine.model.criteria import SUGGESTED
from explorer.engine.validity.verdict import Verdict
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import button, column, label, row
from explorer.ui.widgets.verdict import VerdictText
from explorer.ui.widgets.view import View

LEAST_P = 0.001
"""Smaller p-values are too rough to quote."""
NO_BREAK = "\N{NO-BREAK SPACE}"


class VerdictPage(View):
    watches = ("visible", "verdict")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = VerdictText(document, leading=True)
        self.advice = label(role="heading")
        self.reason = label(wrap=True)
        self.take = button("Cut there", lambda: document.cutting.cut_at(SUGGESTED), role="primary")
        self.canvas = Canvas(document, "Evidence for groups")
        self.notes = label(role="muted", wrap=True)
        advice = column(row(self.advice, None, self.take), self.reason, spacing=2)
        words = column(self.text, advice, margins=(14, 8, 14, 4), spacing=10)
        whole = column(words, self.canvas, row(self.notes, margins=(14, 0, 14, 8)))
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def draw(self, state: State) -> None:
        if state.analysis is None or state.visible is None:
            return
        verdict = state.verdict
        recommended = state.analysis.recommendation
        clusters = counted(recommended.k, "cluster")
        doubtful = verdict and not verdict.groups and recommended.k > 1
        self.advice.setText("If you need a cut anyway" if doubtful else "The recommended cut")
        self.reason.setText(recommended.reason)
        there = state.visible.branch_count == recommended.k
        self.take.setEnabled(not there)
        self.take.setText("The cut is there" if there else f"Cut into {clusters}")
        if self.is_new("evidence", verdict):
            self.canvas.display(VerdictDrawing(verdict) if verdict else Hint())
            self.notes.setText(_notes(verdict, len(state.analysis.prepared.rows)) if verdict else "")


def _notes(verdict: Verdict, total: int) -> str:
    if not verdict.trials:
        return ""
    tested = f"all {total:,}" if verdict.tested == total else f"{verdict.tested:,} of the {total:,}"
    p = f"p < {LEAST_P}" if verdict.p_value < LEAST_P else f"p = {number(verdict.p_value, 2)}"
    limit = (
        "One sign is enough. It shows that there are groups, not that every cluster is one."
        if verdict.groups
        else "Groups that overlap, or that this metric does not see, would be missed."
    )
    return f"{limit} Tested on {tested} series; {p.replace(' ', NO_BREAK)}."
