"""The pages behind the verdict: what each rule and each index says about the number of clusters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QSpinBox

from explorer.drawing.base import Hint
from explorer.drawing.k_chart import Chart, Charts
from explorer.drawing.k_evidence import index_chart, rule_charts
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.criteria import ByCount
from explorer.engine.validity.assessment import Assessment
from explorer.engine.validity.statistics import K_LIMIT
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.views.choose_k.table import IndexTable
from explorer.ui.widgets.canvas import Canvas, tip
from explorer.ui.widgets.controls import column, label, row
from explorer.ui.widgets.view import View


def _assess(analysis: Analysis, wished_k_max: int, progress: Progress) -> Iterator[Assessment]:
    """Unless a range is wished for, it holds the recommended cut."""
    evidence = analysis.evidence
    k_max = wished_k_max or max(evidence.usual_k_max, min(analysis.recommendation.k + 1, K_LIMIT), 2)
    return evidence.assess(k_max, progress)


class _Assessed(View):
    """Charts by k, under a word on how to read them and the range of k."""

    watches = ("analysis", "visible", "theme")

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document)
        self.assessment: Assessment | None = None
        self._wished_k_max = 0
        self._assessing = self.queue()
        self.summary = label(role="muted", wrap=True)
        self.k_max = QSpinBox(minimum=2)
        self.k_max.setKeyboardTracking(False)
        self.k_max.setAccessibleName("Largest k to try")
        self.k_max.setToolTip(tip("The largest number of clusters that the rules and indices try."))
        self.k_max.valueChanged.connect(self._widen)
        self.canvas = Canvas(document, name)
        self.canvas.chosen.connect(self._cut)
        document.opened.connect(lambda: self._widen(0))

    def charts(self, assessment: Assessment) -> list[Chart]:
        raise NotImplementedError

    def draw(self, state: State) -> None:
        analysis = state.analysis
        if analysis is None or state.visible is None:
            return
        if self.is_new("assessment", analysis, self._wished_k_max):
            self.assessment = None
            self._assessing.stream(partial(_assess, analysis, self._wished_k_max), self._receive)
        assessment = self.assessment
        k = state.visible.branch_count
        if self.is_new("charts", assessment):
            self._show_charts(analysis, assessment, k)
        elif isinstance(self.canvas.drawing, Charts):
            self.canvas.display(replace(self.canvas.drawing, k=k))

    def forget(self) -> None:
        super().forget()
        self.assessment = None

    def _arrange(self, body: QBoxLayout) -> None:
        top = row(self.summary, label("Up to k =", "muted"), self.k_max, margins=(10, 0, 8, 0))
        top.setStretch(0, 1)
        whole = column(top, body, margins=(2, 6, 2, 6), spacing=4)
        whole.setStretch(1, 1)
        self.setLayout(whole)

    def _show_charts(self, analysis: Analysis, assessment: Assessment | None, k: int) -> None:
        if assessment is None:
            self.canvas.display(Hint("Weighing the cuts…"))
            return
        self.canvas.display(
            Charts(self.charts(assessment), k) if assessment.k_max > 1 else Hint(assessment.summary)
        )
        with QSignalBlocker(self.k_max):
            self.k_max.setMaximum(max(2, min(K_LIMIT, analysis.tree.n - 1)))
            self.k_max.setValue(assessment.k_max)

    def _cut(self, k: int) -> None:
        self.document.cutting.cut_at(ByCount(k))

    def _receive(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.redraw()

    def _widen(self, k_max: int) -> None:
        self._wished_k_max = k_max
        self.redraw()


class Rules(_Assessed):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "The rules' charts")
        self.summary.setText(
            "Each rule rewards something different, and most pick a k even where there are no groups."
        )
        self._arrange(column(self.canvas))

    def charts(self, assessment: Assessment) -> list[Chart]:
        return rule_charts(assessment)


class Indices(_Assessed):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "The chosen index's chart")
        self.table = IndexTable()
        self.table.itemSelectionChanged.connect(self._show_index)
        self.table.chosen.connect(self._cut)
        self.meaning = label(wrap=True)
        body = column(
            row(self.table, margins=(8, 0, 8, 0)), self.canvas, row(self.meaning, margins=(10, 0, 8, 0))
        )
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self._arrange(body)

    def charts(self, assessment: Assessment) -> list[Chart]:
        return [index_chart(assessment, self.table.key)]

    def draw(self, state: State) -> None:
        super().draw(state)
        if self.is_new("table", self.assessment, state.theme):
            self.table.display(self.assessment, state.theme)
            self.summary.setText(" ".join(self.assessment.notes) if self.assessment else "")
            self._show_index()
        if state.visible:
            self.table.mark(state.visible.branch_count)

    def _show_index(self) -> None:
        shown = self.canvas.drawing
        if self.assessment and isinstance(shown, Charts):
            self.canvas.display(Charts(self.charts(self.assessment), shown.k))
        self.meaning.setText(self.table.meaning)
