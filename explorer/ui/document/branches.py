"""The branches as they are drawn: flipping and collapsing them, and walking among them. No cluster changes."""

from dataclasses import replace
from typing import Any

from explorer.engine.summaries.tree_layout import arranged
from explorer.ui.document.selection import Selection
from explorer.ui.document.store import Store


def _toggled(nodes: tuple[int, ...], node: int) -> tuple[int, ...]:
    return tuple(sorted(set(nodes) ^ {node}))


class Branches:
    def __init__(self, store: Store, selection: Selection) -> None:
        self._store = store
        self._selection = selection

    @property
    def selected(self) -> int | None:
        """The lowest node that holds the selection."""
        state = self._store.state
        if state.analysis is None or not len(leaves := state.analysis.leaves_of(state.selection)):
            return None
        return state.analysis.tree.meeting(leaves)

    def select(self, node: int) -> None:
        if analysis := self._store.state.analysis:
            self._selection.select(analysis.leaf_rows[analysis.tree.leaves(node)])

    def walk(self, deeper: int, onward: int) -> None:
        """Move the selection towards the leaves or the root, or along the leaves."""
        state = self._store.state
        if state.analysis:
            layout = arranged(state.analysis, state.display)
            node = self.selected
            self.select(layout.tree.root if node is None else layout.beside(node, deeper, onward))

    def flip(self, node: int) -> None:
        self._arrange(flipped=_toggled(self._store.state.display.flipped, node))

    def toggle_collapsed(self, node: int) -> None:
        self._arrange(collapsed=_toggled(self._store.state.display.collapsed, node))

    def restore(self) -> None:
        self._arrange(flipped=(), collapsed=())

    def _arrange(self, **nodes: Any) -> None:
        """As a step of undo. The nodes mean nothing in a tree that is still on its way."""
        if shown := self._store.state.shown:
            self._store.amend(lambda each: replace(each, **nodes) if each.has_tree_of(shown) else each)
            self._store.restyle(**nodes)
