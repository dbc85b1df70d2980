"""The dendrogram, its cut line, and the controls above it."""

from explorer.ui.views.dendrogram.view import Dendrogram

__all__ = ["Dendrogram"]
