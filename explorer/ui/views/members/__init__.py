"""Every series in a table to search and sort, and why the selected one is where it is."""

from explorer.ui.views.members.view import Members

__all__ = ["Members"]
