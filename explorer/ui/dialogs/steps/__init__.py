"""Adding or changing a step, with a preview."""

from explorer.ui.dialogs.steps.dialog import StepDialog

__all__ = ["StepDialog"]
