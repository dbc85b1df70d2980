"""The one owner of state. Views tell its parts what the user wants, and draw what it publishes."""

from explorer.ui.document.document import Document

__all__ = ["Document"]
