"""The tab itself: the summing-up, the range of k, and the charts or the table."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from explorer.drawing.base import Drawing, Hint
from explorer.drawing.k_chart import Charts
from explorer.drawing.k_evidence import index_chart, rule_charts
from explorer.engine.model.criteria import ByCount
from explorer.engine.validity import INDICES
from explorer.engine.validity.assessment import Assessment
from explorer.engine.validity.statistics import K_LIMIT
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.views.choose_k.table import IndexTable
from explorer.ui.widgets.canvas import Canvas, tip
from explorer.ui.widgets.controls import button, column, label, row
from explorer.ui.widgets.view import View


class ChooseK(View):
    watches = ("analysis", "visible", "theme")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.assessment: Assessment | None = None
        self._wished_k_max = 0
        self._assessing = self.queue()
        self.summary = label(wrap=True)
        self.notes = label(role="muted", wrap=True)
        self.k_max = QSpinBox(minimum=2)
        self.k_max.setKeyboardTracking(False)
        self.k_max.setAccessibleName("Largest k to try")
        self.k_max.setToolTip(tip("The largest number of clusters that the elbow, the gap and the vote try."))
        self.k_max.valueChanged.connect(self._widen)
        self.details = button(f"All {len(INDICES)} indices", hint="Each index's pick and curve, in a table.")
        self.details.setCheckable(True)
        self.details.toggled.connect(self.redraw)
        self.canvas = Canvas(document)
        self.table = IndexTable()
        self.table.hide()
        self.table.itemSelectionChanged.connect(self.redraw)
        for source in (self.canvas, self.table):
            source.chosen.connect(lambda k: document.cutting.cut_at(ByCount(k)))
        document.opened.connect(lambda: self._widen(0))

        top = row(self.summary, label("Up to k =", "muted"), self.k_max, self.details, margins=(8, 0, 6, 0))
        top.setStretch(0, 1)
        body = row(self.table, self.canvas, margins=(4, 0, 0, 0))
        body.setStretch(0, 10)
        body.setStretch(1, 3)
        whole = column(top, body, row(self.notes, margins=(8, 0, 6, 0)), margins=(2, 6, 2, 3), spacing=2)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.setProperty("role", "panel")

    def draw(self, state: State) -> None:
        if state.analysis is None or state.visible is None:
            return
        evidence = state.analysis.evidence
        limit = max(2, min(K_LIMIT, evidence.tree.n - 1))
        k_max = max(2, min(self._wished_k_max or evidence.usual_k_max, limit))
        if self.is_new("survey", evidence, k_max):
            self.assessment = None
            self._assessing.stream(lambda progress: evidence.assess(k_max, progress), self._receive)
            with QSignalBlocker(self.k_max):
                self.k_max.setMaximum(limit)
                self.k_max.setValue(k_max)
        if self.is_new("words", self.assessment, state.theme):
            self.summary.setText(self.assessment.summary if self.assessment else "Weighing the cuts…")
            self.notes.setText(" ".join(self.assessment.notes) if self.assessment else "")
            self.table.display(self.assessment, state.theme)
        k = state.visible.branch_count
        key = self.table.key if self.details.isChecked() else ""
        if self.is_new("charts", self.assessment, key):
            self.table.setVisible(bool(key))
            self.canvas.display(self._charts(key, k))
        elif isinstance(self.canvas.drawing, Charts):
            self.canvas.display(replace(self.canvas.drawing, k=k))
        self.table.mark(k)

    def forget(self) -> None:
        super().forget()
        self.assessment = None

    def _charts(self, key: str, k: int) -> Drawing:
        if self.assessment is None or self.assessment.k_max < 2:
            return Hint()
        return Charts([index_chart(self.assessment, key)] if key else rule_charts(self.assessment), k)

    def _receive(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.redraw()

    def _widen(self, k_max: int) -> None:
        self._wished_k_max = k_max
        self.redraw()
