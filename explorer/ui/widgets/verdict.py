"""The verdict in words, which several views show."""

from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import column, label, row
from explorer.ui.widgets.view import View

WAITING = "Looking for groups…"


class VerdictText(View):
    watches = ("verdict",)

    def __init__(self, document: Document, *, leading: bool) -> None:
        """At the head of a page it is `leading`: larger, and it leaves the recommended cut to the page."""
        super().__init__(document)
        self.headline = label(role="subtitle" if leading else "heading")
        self.explanation = label(wrap=True)
        self._leading = leading
        self.setAccessibleName("Verdict")
        self.heading_row = row(self.headline)
        self.setLayout(column(self.heading_row, self.explanation, spacing=2))

    def draw(self, state: State) -> None:
        verdict = state.verdict
        words = (verdict.grounds if self._leading else verdict.explanation) if verdict else ""
        self.headline.setText(verdict.headline if verdict else WAITING)
        self.explanation.setText(words[:1].upper() + words[1:])
        self.setAccessibleDescription(str(verdict or WAITING))
