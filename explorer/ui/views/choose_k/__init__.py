"""The "How many" view: the verdict and the recommendation, and behind them the rules and the indices."""

from explorer.ui.views.choose_k.rules import Indices, Rules
from explorer.ui.views.choose_k.verdict import VerdictPage

__all__ = ["Indices", "Rules", "VerdictPage"]
