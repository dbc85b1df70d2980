"""The "Choose k" tab: what each rule and each index says about the number of clusters."""

from explorer.ui.views.choose_k.view import ChooseK

__all__ = ["ChooseK"]
