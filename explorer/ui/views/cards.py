"""The clusters, one card each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QInputDialog, QMenu, QScrollBar

from explorer.drawing.cards import Card, CardsDrawing, summaries_for, with_pictures
from explorer.drawing.overlay import OverlayDrawing
from explorer.engine.core.arrays import NO_ROWS, Floats
from explorer.engine.model.analysis import Cut, Partition
from explorer.engine.model.shown import STAGES, nearest_stage, stages_of
from explorer.engine.model.view import TYPICALS
from explorer.engine.summaries.clusters import ClusterSummaries
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.controls import (
    Picker,
    ShortLabel,
    add_action,
    button,
    column,
    having,
    menu_button,
    row,
)
from explorer.ui.widgets.time_zoom import HINT, TimeCanvas
from explorer.ui.widgets.view import View


class CardsCanvas(TimeCanvas):
    resized = Signal()
    scrolled = Signal(int)
    activated = Signal(int)
    menu_requested = Signal(int, object)

    def _label_at(self, point: QPointF) -> int:
        return (
            self.drawing.label_at(point) if self.hit(point) and isinstance(self.drawing, CardsDrawing) else 0
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.scrolled.emit(self.height() * (1 if event.key() == Qt.Key.Key_PageUp else -1))
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scrolled.emit(event.pixelDelta().y() or event.angleDelta().y() // 2)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.activated.emit(self._label_at(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if label := self._label_at(QPointF(event.pos())):
            self.menu_requested.emit(label, event.globalPos())


class Cards(View):
    watches = ("scores", "extras", "theme", "display", "selection", "hover")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        restyle = document.restyle
        self.canvas = CardsCanvas(document, "The clusters")
        self.bar = having(QScrollBar(), singleStep=40, accessibleName="Scroll the cards")
        self.values = Picker(lambda key: restyle(stage=key), "Values")
        self.form = Picker(
            lambda key: restyle(overlay=key == "overlay"),
            "Layout",
            {"cards": "Cards", "overlay": "One chart"},
        )
        self.channel = Picker(lambda key: restyle(channel=int(key)), "Channel")
        self.channel.setMaximumWidth(130)
        self._back = button("‹ All clusters", partial(self.enlarge, 0), role="link")
        self._key = ShortLabel("muted", fill=True)
        more = menu_button("More", self._fill_menu, "The typical curve, warping, axes and stability.")
        header = row(
            self._back,
            self._key,
            self.form,
            self.channel,
            self.values,
            more,
            margins=(10, 6, 8, 2),
        )
        self.setLayout(column(header, row(self.canvas, self.bar, spacing=0), spacing=0))
        self._back.hide()
        self.channel.hide()
        self.bar.valueChanged.connect(self.redraw)
        self.canvas.resized.connect(self.redraw)
        self.canvas.zoomed.connect(self.redraw)
        self.canvas.scrolled.connect(lambda pixels: self.bar.setValue(self.bar.value() - pixels))
        self.canvas.activated.connect(lambda label: self.enlarge(0 if self._enlarged else label))
        self.canvas.menu_requested.connect(self._offer)
        self._summaries: ClusterSummaries | None = None
        self._stability: Floats | None = None
        self._key_texts = "", ""
        self._enlarged: int = 0
        """The key of the enlarged cluster."""
        self._pictures_queue = self.queue()
        self._detail: ClusterSummaries | None = None
        self._detail_queue = self.queue()
        self._ahead_queue = self.queue()
        self._stability_queue = self.queue()

    def draw(self, state: State) -> None:
        cut = state.scored
        style = state.display
        if cut is None:  # The last cards stay until the scores are there.
            return
        if self.is_new("style", cut.analysis, style.stage, style.typical, style.warp, style.shared_axes):
            self._summaries = summaries_for(cut.analysis, style)
        if self.is_new("header", self._summaries, state.channel, state.theme, style.overlay):
            self._show_header(state)
            if self._summaries and cut.analysis.tree.n > 500:
                self._ahead_queue.run(
                    partial(self._summaries.prepare_first_cuts, state.channel), lambda _: None
                )
        if self.is_new("stability", cut.scores, style.stability):
            self._stability = None
            self._stability_queue.cancel()
            if style.stability and cut.k:
                self._stability_queue.run(
                    partial(cut.analysis.evidence.stability, cut.leaf_labels), self._take_stability
                )
        enlarged = cut.keys.index(self._enlarged, 1) if self._enlarged in cut.keys[1:] else 0
        self._back.setVisible(enlarged > 0)
        self.form.setVisible(self._summaries is not None and not enlarged)
        kind = OverlayDrawing if style.overlay and self._summaries and not enlarged else CardsDrawing
        self.canvas.allow_zoom(self._summaries.span if self._summaries and enlarged else None)
        drawing = kind(
            state, cut, self._summaries, enlarged, self.bar.value(), self._stability, span=self.canvas.span
        )
        drawing = self._in_detail(drawing)
        grid = drawing.grid(QRectF(self.canvas.rect()), state.theme.scale)
        self.bar.setPageStep(self.canvas.height())
        self.bar.setMaximum(grid.overflow)
        self.bar.setEnabled(grid.overflow > 0)
        self._display(drawing, drawing.cards[grid.visible.start : grid.visible.stop])
        if self.is_new("selection", state.selection.tobytes()) and len(state.selection) and not enlarged:
            index = int(cut.labels[state.selection[0]]) - 1
            if index >= 0 and index not in grid.visible:
                self.bar.setValue(round(index // grid.columns * grid.height))

    def _in_detail(self, drawing: CardsDrawing) -> CardsDrawing:
        """A zoomed card is stretched until its times are summarised afresh."""
        if self.is_new("detail", drawing.summaries, drawing.span):
            self._detail = (
                drawing.summaries.within(drawing.span) if drawing.summaries and drawing.span else None
            )
        if (detail := self._detail) is None:
            return drawing
        detailed = replace(drawing, summaries=detail)
        if all(detail.peek(drawing.cut, *card) for card in drawing.cards):
            return detailed
        self._detail_queue.run(partial(with_pictures, detailed, drawing.cards), self._take_detail)
        return drawing

    def _take_detail(self, drawing: CardsDrawing) -> None:
        if drawing.summaries is self._detail:
            self._take_cards(drawing)

    def _display(self, drawing: CardsDrawing, cards: Sequence[Card]) -> None:
        """At once if the pictures are at hand; otherwise the old cards stay until they are."""
        summaries = drawing.summaries
        found = {card: each for card in cards if summaries and (each := summaries.peek(drawing.cut, *card))}
        if summaries is None or len(found) == len(cards):
            self._pictures_queue.cancel()
            self._take_cards(replace(drawing, pictures=found))
            return
        shown = self.canvas.drawing
        same_style = isinstance(shown, CardsDrawing) and shown.summaries is summaries
        if (
            not isinstance(shown, CardsDrawing)
            or shown.cut.analysis.data is not drawing.cut.analysis.data
            or (same_style and shown.cut.scores is drawing.cut.scores)
        ):
            self.canvas.display(replace(drawing, pictures=found))
        if summaries.warp or summaries.typical == "dba":
            self._key.say("Warping…")
        self._pictures_queue.run(
            partial(with_pictures, drawing, cards), self._take_cards, finish_running=same_style
        )

    def _take_cards(self, drawing: CardsDrawing) -> None:
        self.canvas.display(drawing)
        self._key.say(*((HINT,) if self.canvas.whole else self._key_texts))

    def _show_header(self, state: State) -> None:
        channels = self._summaries.curves.channels if self._summaries else ()
        self.channel.list({str(index): name for index, name in enumerate(channels)})
        self.channel.choose(str(state.channel))
        self.channel.setVisible(len(channels) > 1)
        if analysis := state.analysis:
            self.values.offer(STAGES[key] for key in stages_of(analysis.prepared))
            self.values.choose(nearest_stage(analysis.prepared, state.display.stage_of(analysis.spec)))
        self.form.choose("overlay" if state.display.overlay else "cards")
        self.values.setVisible(self.values.count() > 1)
        if state.display.overlay and channels:
            self._key_texts = (
                "Typical curves",
                "With up to four clusters, a band holds the middle 80% of each.",
            )
            return
        members = "warped members" if state.display.warp else "members"
        band = "Band: middle 80%", f"Each card shows its {members}, and a band that holds their middle 80%."
        self._key_texts = band if channels else ("", "")

    def forget(self) -> None:
        super().forget()
        self._summaries = self._detail = None

    def enlarge(self, label: int) -> None:
        cut = self.document.state.scored
        self._enlarged = cut.keys[label] if cut and label else 0
        self.document.selection.select(NO_ROWS)

    def ask_name(self, cut: Partition, label: int) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Name the cluster")
        dialog.setLabelText(f"Name of cluster {label}:")
        dialog.setTextValue(cut.cluster_names[label])
        dialog.textValueSelected.connect(partial(self.document.cutting.rename, cut, label))
        dialog.open()

    def _take_stability(self, stability: Floats) -> None:
        self._stability = stability
        self.redraw()

    def _fill_menu(self, menu: QMenu) -> None:
        state = self.document.state
        for typical in TYPICALS.values() if self._summaries else ():
            choose = partial(self.document.restyle, typical=typical.key)
            chosen = typical.key == state.display.typical
            add_action(menu, f"Typical curve: {typical.label}", choose, typical.summary, chosen)
        menu.addSeparator()
        for key, text, hint in (
            (
                "warp",
                "Warp the members onto the typical curve",
                "Shows what is left once timing is taken out.",
            ),
            ("shared_axes", "The same vertical axis on all cards", ""),
            (
                "stability",
                "Show each cluster's stability",
                "How well it comes back when subsamples are reclustered.",
            ),
        ):
            on = getattr(state.display, key)
            action = add_action(menu, text, partial(self.document.restyle, **{key: not on}), hint, checked=on)
            action.setEnabled(key == "stability" or self._summaries is not None)
        if (cut := state.scored) and cut.k:
            menu.addSeparator()
            label = max(int(cut.labels[state.selection[0]]), 1) if len(state.selection) else 1
            self._add_cluster_actions(menu, cut, label)

    def _offer(self, label: int, place: QPoint) -> None:
        if isinstance(drawing := self.canvas.drawing, CardsDrawing):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._add_cluster_actions(menu, drawing.cut, label)
            menu.popup(place)

    def _add_cluster_actions(self, menu: QMenu, cut: Partition, label: int) -> None:
        document = self.document
        tree = cut.analysis.tree
        add_action(menu, f"Name cluster {label}…", partial(self.ask_name, cut, label))
        add_action(menu, f"Enlarge cluster {label}", partial(self.enlarge, label))
        if isinstance(cut, Cut):
            node = int(cut.nodes[label - 1])
            if node >= tree.n:
                add_action(menu, "Split it in two", partial(document.cutting.cut_at, cut.with_split(node)))
            if node < tree.root:
                merged = cut.with_branch(int(tree.parents[node]))
                add_action(
                    menu, "Merge it with the branch beside it", partial(document.cutting.cut_at, merged)
                )
