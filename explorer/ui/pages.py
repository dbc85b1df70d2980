"""The views beside the tree, and the pages that they are made of."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from explorer.engine.model.analysis import Analysis
from explorer.engine.teaching.plane import is_plane
from explorer.ui.document import Document
from explorer.ui.widgets.view import View

MOST_SIDE_BY_SIDE = 2000
VIEWS = {
    "Clusters": "What does each cluster look like?",
    "Members": "Which series is that, and why is it here?",
    "How many": "Are there groups, and how many?",
    "Explain": "What sets each cluster apart?",
    "Distances": "How far apart are the series, and why?",
    "Compare": "What would other settings give?",
    "Merges": "How was the tree built?",
}


@dataclass(frozen=True)
class Page:
    view: str
    title: str
    widget: str
    """A module of `explorer.ui.views` and a class in it. It is imported when the page is first opened."""
    footer: str = ""
    """Likewise, for what stands under it."""
    applies: Callable[[Analysis], bool] = lambda _: True
    """A page that does not apply is not offered. A lesson or a project can still open it."""


def _in_time(analysis: Analysis) -> bool:
    return analysis.data.kind == "series"


def _on_a_calendar(analysis: Analysis) -> bool:
    return analysis.data.pieces is not None


def _few_enough(analysis: Analysis) -> bool:
    """To score four trees at every move of the cut."""
    return analysis.tree.n <= MOST_SIDE_BY_SIDE


PAGES = {
    "cards": Page("Clusters", "Curves", "cards.Cards", footer="silhouettes.Silhouettes"),
    "calendar": Page("Clusters", "Calendar", "calendar.Calendar", applies=_on_a_calendar),
    "plane": Page("Clusters", "Plane", "plane.Board", applies=lambda analysis: is_plane(analysis.data)),
    "members": Page("Members", "Members", "members.Members"),
    "outliers": Page("Members", "Outliers", "outliers.Outliers"),
    "verdict": Page("How many", "Verdict", "choose_k.VerdictPage"),
    "choose_k": Page("How many", "Rules", "choose_k.Rules"),
    "indices": Page("How many", "Indices", "choose_k.Indices"),
    "silhouettes": Page("How many", "Silhouettes", "silhouettes.SilhouettePlot"),
    "findings": Page("Explain", "What sets them apart", "explain.Findings"),
    "agreement": Page("Explain", "Agreement", "agreement.Agreement"),
    "prepare": Page("Explain", "Preparation", "prepare.Prepare"),
    "map": Page("Distances", "Map", "map.Map"),
    "matrix": Page("Distances", "Matrix", "matrix.Matrix", footer="tree_fit.TreeFit"),
    "alignment": Page("Distances", "Alignment", "alignment.Inspector", applies=_in_time),
    "dtw_table": Page("Distances", "DTW by hand", "dtw_table.DtwTable", applies=_in_time),
    "compare": Page("Compare", "Pinned result", "compare.Compare"),
    "sweep": Page("Compare", "Other groupings", "sweep.Sweep"),
    "moves": Page("Compare", "New data", "moves.NewData"),
    "linkages": Page("Compare", "Linkages", "linkages.Linkages", applies=_few_enough),
    "merges": Page("Merges", "Merges", "merges.Merges"),
}
"""Lessons and projects name a page by its key."""
HOME = "cards"


def page_named(tab: str) -> str:
    return tab if tab in PAGES else HOME


def pages_of(view: str, analysis: Analysis | None) -> list[str]:
    """The keys of those that apply."""
    return [
        key
        for key, page in PAGES.items()
        if page.view == view and (analysis is None or page.applies(analysis))
    ]


def build(widget: str, document: Document) -> View:
    module, name = widget.rsplit(".", 1)
    view: View = getattr(import_module(f"explorer.ui.views.{module}"), name)(document)
    return view
