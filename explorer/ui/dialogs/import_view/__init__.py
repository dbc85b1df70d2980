"""The import view: how a file is read, with every guess open to change."""

from explorer.ui.dialogs.import_view.dialog import ImportDialog

__all__ = ["ImportDialog"]
