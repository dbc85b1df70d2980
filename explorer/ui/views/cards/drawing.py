"""One card for each cluster, or for each channel of one enlarged cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.engine.arrays import Floats, Ints
from explorer.engine.cut import Partition
from explorer.engine.pictures.columns import time_ticks
from explorer.engine.pictures.portraits import Portrait, Portraits
from explorer.ui.state import State
from explorer.ui.views.cards.grid import Grid
from explorer.ui.widgets.canvas import Drawing, Hit
from explorer.ui.widgets.frame import Frame, rating
from explorer.ui.widgets.ink import RIGHT, SMALL, Ink, blend, faded, gradient

Card = tuple[int, int]
"""A cluster's label and a channel."""
MOST_HIGHLIGHTED = 8


@dataclass
class CardsDrawing(Drawing):
    state: State
    cut: Partition
    portraits: Portraits | None
    """None for a distance matrix, whose cards list names."""
    enlarged: int = 0
    scroll: float = 0
    stability: Floats | None = None
    largest: int | None = None
    """In a figure of the whole result: show at most this many clusters, the largest, with no scrolling."""
    pictures: Mapping[Card, Portrait] = field(default_factory=dict)

    @cached_property
    def cards(self) -> Sequence[Card]:
        if self.enlarged:
            channels = len(self.portraits.curves.channels) if self.portraits else 1
            return [(self.enlarged, channel) for channel in range(channels)]
        channel = self.state.channel
        labels = np.sort(np.argsort(-self.cut.sizes[1:], kind="stable")[: self.largest]) + 1
        return [(label, channel) for label in labels.tolist()]

    def grid(self, rect: QRectF, scale: float) -> Grid:
        return Grid.of(
            rect.adjusted(4, 0, -4, -2), len(self.cards), scale, self.scroll, scrolls=not self.largest
        )

    def paint(self, ink: Ink, rect: QRectF) -> None:
        if self.largest and self.cut.k > self.largest:
            rect = rect.adjusted(0, 1.3 * ink.em, 0, 0)
            note = f"The {self.largest} largest of {self.cut.k:,} clusters"
            ink.text(
                QRectF(rect.left() + 8, rect.top() - 1.3 * ink.em, rect.width(), 1.3 * ink.em),
                note,
                ink.theme.muted,
                size=SMALL,
            )
        self._grid = grid = self.grid(rect, ink.theme.scale)
        self._frames: dict[int, Frame] = {}
        if not self.cards:
            ink.hint(rect, "Every cluster is set aside as too small.")
            return
        for index in grid.visible:
            cell, (label, channel) = grid.cell(index), self.cards[index]
            selected, hovered = (
                rows[self.cut.labels[rows] == label] for rows in (self.state.selection, self.state.hover)
            )
            if len(selected) or len(hovered):
                ink.fill(
                    QRectF(cell.left(), cell.top() + 2, cell.width() - 3, 1.7 * ink.em), ink.theme.tint, 4
                )
            self._heading(ink, cell, label, channel, len(selected))
            body = cell.adjusted(2, 2.3 * ink.em, -0.7 * ink.em, -1.5 * ink.em)
            if self.portraits is None:
                self._names(ink, cell.adjusted(6, 2.1 * ink.em, -8, -4), label)
            elif portrait := self.pictures.get((label, channel)):
                self._frames[index] = frame = self._frame(ink, body, self.portraits, portrait)
                colour = ink.theme.cluster(self.cut.colours[label])
                plot = partial(self._plot, frame, self.portraits, portrait, colour)
                ink.cached((portrait.token, colour), cell.adjusted(0, round(1.9 * ink.em), 0, 0), plot)
                with ink.clipped(frame.rect.adjusted(-2, -2, 2, 2)):
                    for rows, colour in ((selected, ink.theme.text), (hovered, ink.theme.alarm)):
                        self._highlight(ink, frame, self.portraits, portrait, channel, rows, colour)

    def _heading(self, ink: Ink, cell: QRectF, label: int, channel: int, selected: int) -> None:
        cut, theme = self.cut, ink.theme
        line = QRectF(cell.left() + 4, cell.top() + 2, cell.width() - 12, 1.7 * ink.em)
        wide = ink.width(str(label), SMALL, True) + 0.66 * ink.em
        centre = QPointF(line.left() + max(wide, 1.3 * ink.em) / 2, line.center().y())
        line.setLeft(ink.badge(centre, str(label), theme.cluster(cut.colours[label])).right() + 5)
        size = (
            f"{selected:,} of {cut.sizes[label]:,}"
            if 0 < selected < cut.sizes[label]
            else f"{cut.sizes[label]:,}"
        )
        name = self.state.cluster_name(cut, label)
        title = (
            f"{name} · {size}"
            if name
            else f"{size} series"
            if cut.analysis.data.kind == "series"
            else f"Size {size}"
        )
        if self.enlarged and self.portraits and len(self.cards) > 1:
            ink.text(line, self.portraits.curves.channels[channel], size=12, bold=True)
            return
        score = rating(cut.mean_silhouettes[label])
        stable = "" if self.stability is None else f" · stable {rating(self.stability[label - 1])}"
        roomy = cell.width() > (28 if stable else 19) * ink.em
        facts = f"silhouette {score}{stable}" if roomy else f"s {score}{stable}"
        ink.text(line, facts, theme.muted, RIGHT, SMALL)
        line.setRight(line.right() - ink.width(facts, SMALL) - 4)
        ink.text(
            line, title if name or ink.width(title, 12, True) <= line.width() else size, size=12, bold=True
        )

    @staticmethod
    def _frame(ink: Ink, body: QRectF, portraits: Portraits, portrait: Portrait) -> Frame:
        ranges = (float(portraits.times[0]), float(portraits.times[-1])), portrait.y_range
        body = body.adjusted(0, 1.2 * ink.em if portrait.caption else 0, 0, 0)
        room = max(Frame(body, *ranges).y_room(ink), 1.8 * ink.em)
        return Frame(QRectF(body.adjusted(room, 0, 0, 0).toRect()), *ranges)

    @staticmethod
    def _plot(frame: Frame, portraits: Portraits, portrait: Portrait, colour: str, ink: Ink) -> None:
        theme = ink.theme
        caption = QRectF(frame.rect.left(), frame.rect.top() - 1.5 * ink.em, frame.rect.width(), 1.2 * ink.em)
        ink.text(caption, portrait.caption, theme.muted, size=SMALL)
        if portrait.density is not None:
            ink.image(
                frame.rect,
                gradient((theme.panel, blend(theme.panel, colour, 0.8).name()))[portrait.density],
                smooth=True,
            )
        frame.y_axis(ink, grid=portrait.density is None)
        frame.x_axis(ink, time_ticks(portraits.curves, frame.rect.width() / (3 * ink.em)), whole=True)
        with ink.clipped(frame.rect.adjusted(-2, -1, 2, 0)):
            x, low, high = frame.x(portrait.band[0]), frame.y(portrait.band[1]), frame.y(portrait.band[2])
            if portrait.density is None:
                ink.band(x, low, high, faded(colour, 0.14))
                if len(portrait.rows) > 1:
                    ink.curves(frame.x(portrait.x), frame.y(portrait.members), faded(colour, 0.5), 0)
            else:
                ink.curves(x, np.stack([low, high]), colour, 0)
            typical = blend(colour, theme.text, 0.45 if len(portrait.rows) > 1 else 0)
            ink.curve(frame.x(portrait.typical[0]), frame.y(portrait.typical[1]), typical, 1.7)

    def _highlight(
        self,
        ink: Ink,
        frame: Frame,
        portraits: Portraits,
        portrait: Portrait,
        channel: int,
        rows: Ints,
        colour: str,
    ) -> None:
        if len(rows) and len(rows) < max(
            self.cut.sizes[self.cut.labels[rows[0]]], 2
        ):  # A whole cluster shows in its heading.
            for row in rows[:: -(-len(rows) // MOST_HIGHLIGHTED)].tolist():
                x, y = portraits.member(portrait, row, channel)
                if len(rows) == 1:
                    ink.curve(frame.x(x), frame.y(y), ink.theme.panel, 3.5)
                ink.curve(frame.x(x), frame.y(y), colour, 1.5 if len(rows) == 1 else 0)

    def _names(self, ink: Ink, rect: QRectF, label: int) -> None:
        names, medoid = self.cut.analysis.data.names, self.cut.medoid(label)
        others = [names[row] for row in self.cut.members(label)[:120].tolist() if row != medoid]
        ink.text(
            QRectF(rect.left(), rect.top(), rect.width(), 1.3 * ink.em), f"{names[medoid]} (medoid)", size=12
        )
        rest = rect.adjusted(0, 1.4 * ink.em, 0, 0)
        ink.text(rest, ", ".join(others), ink.theme.muted, Qt.AlignmentFlag.AlignTop, 12, wrap=True)

    def label_at(self, point: QPointF) -> int:
        index = self._grid.index_at(point) if self.cards else None
        return 0 if index is None else self.cards[index][0]

    def hit(self, point: QPointF) -> Hit | None:
        if not (label := self.label_at(point)):
            return None
        for index, frame in self._frames.items():
            if frame.rect.contains(point):
                row, gap = self.pictures[self.cards[index]].nearest(
                    frame.x_at(point.x()), frame.y_at(point.y())
                )
                if gap <= abs(frame.y_at(0) - frame.y_at(10)):
                    return Hit(self.state.describe(row), np.array([row]))
        cut = self.cut
        lines = [
            f"{cut.sizes[label]:,} series in {self.state.cluster_title(cut, label)}",
            f"Mean silhouette: {rating(cut.mean_silhouettes[label])}",
            f"Medoid: {cut.analysis.data.names[cut.medoid(label)]}",
        ]
        if self.stability is not None:
            lines.append(
                f"Comes back in subsamples with a mean Jaccard similarity of {rating(self.stability[label - 1])}"
            )
        return Hit("\n".join([*lines, "Double-click to enlarge, right-click to name"]), cut.members(label))
