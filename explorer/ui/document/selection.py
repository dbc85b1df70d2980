"""The series that are selected, and those under the pointer."""

from dataclasses import replace

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.model.keywords import revised
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.tree_layout import arranged
from explorer.ui.document.clustering import Clustering
from explorer.ui.document.store import Store

FEWEST_REVEALED = 16
"""Leaves in view after zooming to a selection."""


class Selection:
    def __init__(self, store: Store, clustering: Clustering) -> None:
        self._store = store
        self._clustering = clustering

    def select(self, rows: Ints, toggle: bool = False) -> None:
        if toggle:
            selected = self._store.state.selection
            rows = (
                np.setdiff1d(selected, rows) if np.isin(rows, selected).all() else np.union1d(selected, rows)
            )
        self._store.update(selection=np.sort(rows))

    def point_at(self, rows: Ints) -> None:
        if not np.array_equal(rows, self._store.state.hover):
            self._store.update(hover=rows)

    def reveal(self, rows: Ints) -> None:
        """Zoom the tree to where the series are, close enough for names if they are few."""
        state = self._store.state
        if state.analysis and len(leaves := state.analysis.leaves_of(rows)):
            layout = arranged(state.analysis, state.display)
            places = layout.positions[leaves]
            height = float(min(max(1.1 * (np.ptp(places) + 1), FEWEST_REVEALED) / layout.count, 1.0))
            middle = float((places.min() + places.max()) / 2 / layout.count)
            self._store.update(zoom=Zoom.at(left=0.0, top=middle - height / 2, width=1.0, height=height))

    def leave_out(self) -> None:
        if (revision := self._store.state.revision) and (names := self._names()):
            self._clustering.configure(exclude=(*revision.spec.preparation.get("exclude", ()), *names))

    def cluster_alone(self) -> None:
        if (revision := self._store.state.revision) and (names := self._names()):
            self._clustering.revise(replace(revision, spec=revised(revision.spec.uncut, {"only": names})))

    def _names(self) -> list[str]:
        state = self._store.state
        if state.analysis is None or state.data is not state.analysis.data:
            return []
        return [state.analysis.data.names[row] for row in state.selection.tolist()]
