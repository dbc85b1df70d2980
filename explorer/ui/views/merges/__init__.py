"""The Merges tab: the tree being built, step by step."""

from explorer.ui.views.merges.view import Merges

__all__ = ["Merges"]
