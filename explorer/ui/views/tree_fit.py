"""How faithful the tree is to its distances, in one line."""

from PySide6.QtCore import Qt

from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.model.analysis import Analysis
from explorer.engine.validity.comparison import coefficient, cophenetic_correlation
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import ShortLabel, row
from explorer.ui.widgets.view import View

MEANING = (
    "The cophenetic correlation is 1 when the heights at which series join follow their distances perfectly. "
    "The coefficient is near 1 when series join early, compared with the last merge."
)


def _fit(analysis: Analysis, progress: Progress) -> str:
    fit = cophenetic_correlation(analysis.tree, analysis.leaf_distances, progress.quiet(1))
    kind = "divisive" if analysis.linkage.divisive else "agglomerative"
    return f"Cophenetic correlation {number(fit)} · {kind} coefficient {number(coefficient(analysis.tree))}"


class TreeFit(View):
    watches = ("analysis",)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = ShortLabel("muted", fill=True)
        self._queue = self.queue()
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self.text, margins=(10, 6, 10, 6)))

    def draw(self, state: State) -> None:
        self.text.say("")
        if analysis := state.analysis:
            self._queue.run(
                lambda progress: _fit(analysis, progress),
                lambda text: self.text.say(text, f"{text}\n{MEANING}"),
            )
