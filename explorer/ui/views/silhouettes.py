"""The silhouette plot: as a page, and small beside the verdict under the cards."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from explorer.drawing.silhouettes import MEANING, SilhouetteDrawing, profile_of
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas
from explorer.ui.widgets.controls import button, column, holder, label, row
from explorer.ui.widgets.verdict import VerdictText
from explorer.ui.widgets.view import View

FOOTER_HEIGHT = 96
ROOM_FOR_BARS = 440
"""In a narrower footer the verdict stands alone."""
CONVENTION = "By convention a mean above 0.70 is strong, above 0.50 reasonable and above 0.25 weak."
CAUTION = "Noisy groups can score low and data with no groups high, so trust the verdict first."


class _Bars(View):
    watches = ("scores", "extras", "theme", "selection", "hover")

    def __init__(self, document: Document, *, banded: bool) -> None:
        super().__init__(document)
        self.canvas = Canvas(document, "Silhouettes")
        self._banded = banded

    def draw(self, state: State) -> None:
        shown = self.canvas.drawing
        cut = state.scored
        if cut is None:  # The last bars stay until the scores are there.
            return
        if isinstance(shown, SilhouetteDrawing) and shown.cut.scores is cut.scores:
            self.canvas.display(replace(shown, state=state, cut=cut))
        else:
            self.canvas.display(SilhouetteDrawing(state, cut, profile_of(cut), self._banded))


class SilhouettePlot(_Bars):
    def __init__(self, document: Document) -> None:
        super().__init__(document, banded=True)
        notes = label(f"{MEANING} {CONVENTION} {CAUTION}", "muted", wrap=True)
        layout = column(self.canvas, row(notes, margins=(10, 0, 10, 8)))
        layout.setStretch(0, 1)
        self.setLayout(layout)


class Silhouettes(_Bars):
    def __init__(self, document: Document) -> None:
        super().__init__(document, banded=False)
        self.text = VerdictText(document, leading=False)
        why = button("Why?", partial(document.update, tab="verdict"), "See the evidence.", role="link")
        self.text.heading_row.addWidget(why)
        self.text.heading_row.addStretch(1)
        words = holder(column(self.text, None, margins=(12, 6, 0, 2), spacing=0))
        words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = row(words, self.canvas)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def draw(self, state: State) -> None:
        self.setFixedHeight(round(FOOTER_HEIGHT * state.theme.scale))
        super().draw(state)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.canvas.setVisible(self.width() >= ROOM_FOR_BARS * self.document.state.theme.scale)
