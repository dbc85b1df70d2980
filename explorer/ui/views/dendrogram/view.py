"""The dendrogram, its cut line, and the evidence along its height axis."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from explorer.drawing.dendrogram.leaves import Leaves, leaves_for
from explorer.drawing.dendrogram.quality import Quality, quality_for, quality_of
from explorer.drawing.dendrogram.tree import TreeDrawing
from explorer.engine.model.analysis import Cut
from explorer.engine.summaries.readiness import first_silhouettes, is_small
from explorer.engine.summaries.tree_layout import arranged
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.views.dendrogram.header import Header
from explorer.ui.views.dendrogram.plot import TreePlot
from explorer.ui.widgets.controls import add_action, column
from explorer.ui.widgets.view import View


class Dendrogram(View):
    watches = (
        "visible",
        "scores",
        "extras",
        "theme",
        "zoom",
        "display",
        "selection",
        "hover",
        "flat",
        "playback",
        "asking",
        "verdict",
        "outdated",
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.header = Header(document)
        self.plot = TreePlot(document)
        self.setLayout(column(self.header, self.plot, spacing=0))
        self.setMinimumWidth(260)
        self.plot.menu_requested.connect(self._offer)
        self._leaves = Leaves()
        self._quality = Quality()
        self._leaves_queue, self._quality_queue = self.queue(), self.queue()

    def draw(self, state: State) -> None:
        analysis = state.analysis
        if self.is_new("header", state.visible, state.theme, state.display):
            self.header.display(state)
        if analysis is None or state.visible is None:
            self.plot.display(None)
            return
        if self.is_new("tree", analysis):
            self._leaves = Leaves()
            self._quality = Quality()
            if (
                is_small(analysis) and state.display.curve == "Silhouette"
            ):  # So that a live drag does not flicker.
                self._quality = quality_of(analysis, "Silhouette", first_silhouettes(analysis))
        display = state.display
        layout = arranged(analysis, display)
        if self.is_new("order", layout):
            self._leaves = Leaves(self._leaves.strips)
        if self.is_new("leaves", layout, display.strips, display.heat, display.heat_map, state.channel):
            self._leaves_queue.cancel()
            if is_small(analysis):
                self._leaves = leaves_for(analysis, state.display)
            else:
                self._leaves_queue.run(lambda _: leaves_for(analysis, state.display), self._take_leaves)
        if self.is_new("quality", analysis, state.display.curve, state.outdated):
            if state.outdated:  # The next tree needs the cores.
                self._quality_queue.cancel()
            else:
                index = state.display.curve
                self._quality_queue.run(
                    lambda progress: quality_for(analysis, index, progress.quiet(1)), self._take_quality
                )
        grabbed = self.plot.drawing is not None and self.plot.drawing.grabbed
        quality = replace(self._quality, doubtful=state.verdict is not None and not state.verdict.groups)
        self.plot.display(TreeDrawing(state, state.visible, self._leaves, quality, grabbed))

    def forget(self) -> None:
        self.document.cutting.release()  # A hidden widget never hears that the button is up.
        self.plot.display(None)

    def _take_leaves(self, leaves: Leaves) -> None:
        self._leaves = leaves
        self.redraw()

    def _take_quality(self, quality: Quality) -> None:
        self._quality = quality
        self.redraw()

    def _offer(self, node: int | None, place: QPoint) -> None:
        document = self.document
        cut = self.document.state.visible
        display = document.state.display
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if cut and node is not None:
            tree = cut.analysis.tree
            document.branches.select(node)
            if isinstance(cut, Cut):
                whole = add_action(
                    menu,
                    "Make this branch one cluster",
                    partial(document.cutting.cut_at, cut.with_branch(node)),
                )
                whole.setEnabled(node not in cut.branches)
                if node >= tree.n:
                    add_action(
                        menu,
                        "Split this branch in two",
                        partial(document.cutting.cut_at, cut.with_split(node)),
                    )
            add_action(menu, "Zoom to this branch", partial(self.plot.zoom_to, node))
            if node >= tree.n:
                add_action(menu, "Flip this branch", partial(document.branches.flip, node))
            if tree.n <= node < tree.root:
                verb = "Expand" if node in display.collapsed else "Collapse"
                add_action(menu, f"{verb} this branch", partial(document.branches.toggle_collapsed, node))
            menu.addSeparator()
            if node >= tree.n:
                add_action(menu, "Align its two sides", partial(document.update, tab="alignment"))
                add_action(menu, "Cluster only these", document.selection.cluster_alone)
            else:
                add_action(menu, "Why is this series here?", partial(document.update, tab="members"))
            add_action(menu, "Leave out", document.selection.leave_out)
            menu.addSeparator()
        add_action(menu, "Fit the whole tree", partial(self.plot.zoom_to, None))
        if display.flipped or display.collapsed:
            add_action(menu, "Expand and unflip all branches", document.branches.restore)
        menu.popup(place)
