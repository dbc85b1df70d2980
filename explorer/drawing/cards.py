"""One card for each cluster, or for each channel of one enlarged cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.card_grid import CardGrid
from explorer.drawing.painter import RIGHT, SMALL, Painter, blend, faded, gradient
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import rating
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.view import Display
from explorer.engine.summaries.clusters import ClusterSummaries, ClusterSummary
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.phrases import cluster_title, describe_series

Card = tuple[int, int]
"""A cluster's label and a channel."""
MOST_HIGHLIGHTED = 8
MOST_VECTOR_POINTS = 120_000
MOST_SCREEN_POINTS = 8000
MOST_SCREEN_LINES = 150
MOST_UNLISTED = 5
"""A card with room for fewer of its members than all but these names only its medoid."""
LINE = 1.1
"""The height of a line under a card's heading, in ems."""
JOINT = " · "
"""Between names, which may have commas of their own."""


@dataclass
class CardsDrawing(Drawing):
    state: ViewState
    cut: Partition
    summaries: ClusterSummaries | None
    """None for a distance matrix, whose cards list names."""
    enlarged: int = 0
    scroll: float = 0
    stability: Floats | None = None
    largest: int | None = None
    """In a figure of the whole result: show at most this many clusters, the largest, with no scrolling."""
    span: tuple[float, float] | None = None
    """The times in view, if not all."""
    pictures: Mapping[Card, ClusterSummary] = field(default_factory=dict)

    @cached_property
    def cards(self) -> Sequence[Card]:
        if self.enlarged:
            channels = len(self.summaries.curves.channels) if self.summaries else 1
            return [(self.enlarged, channel) for channel in range(channels)]
        channel = self.state.display.channel_of(self.cut.analysis.prepared)
        labels = np.sort(np.argsort(-self.cut.sizes[1:], kind="stable")[: self.largest]) + 1
        return [(label, channel) for label in labels.tolist()]

    def grid(self, rect: QRectF, scale: float) -> CardGrid:
        return CardGrid.of(
            rect.adjusted(4, 0, -4, -2), len(self.cards), scale, self.scroll, scrolls=not self.largest
        )

    def paint(self, painter: Painter, rect: QRectF) -> None:
        rect = self._below_note(painter, rect)
        self._grid = grid = self.grid(rect, painter.theme.scale)
        self._all_axes: dict[int, Axes] = {}
        if not self.cards:
            painter.hint(rect, "Every cluster is set aside as too small.")
            return
        subtitles = [_subtitles(painter, grid.cell(0), each) for each in self.pictures.values()]
        self._lines = max(map(len, subtitles), default=0)  # The same on all, so that the charts line up.
        self._all_as_lines = self._affords_lines(painter)
        for index in grid.visible:
            cell = grid.cell(index)
            (label, channel) = self.cards[index]
            selected, hovered = (
                rows[self.cut.labels[rows] == label] for rows in (self.state.selection, self.state.hover)
            )
            if (len(selected) or len(hovered)) and not painter.figure:
                painter.fill(
                    QRectF(cell.left(), cell.top() + 2, cell.width() - 3, 1.7 * painter.em),
                    painter.theme.tint,
                    4,
                )
            self._heading(painter, cell, label, channel, 0 if painter.figure else len(selected))
            if self.summaries is None:
                self._names(painter, cell.adjusted(6, 2.1 * painter.em, -8, -4), label)
            elif summary := self.pictures.get((label, channel)):
                self._all_axes[index] = axes = self._axes(painter, cell, self.summaries, summary)
                colour = painter.theme.cluster(colours_of(self.cut)[label])
                plot = partial(self._plot, cell, axes, self.summaries, summary, colour)
                painter.cached(
                    (summary.token, colour, self.span, self._lines, self._all_as_lines),
                    cell.adjusted(0, round(1.9 * painter.em), 0, 0),
                    plot,
                )
                with painter.clipped(axes.rect.adjusted(-2, -2, 2, 2)):
                    for rows, colour in ((selected, painter.theme.text), (hovered, painter.theme.alarm)):
                        self._highlight(painter, axes, self.summaries, summary, channel, rows, colour)

    def _affords_lines(self, painter: Painter) -> bool:
        """Whether every member can be a line, even in the clusters that have a density image."""
        members = [each.members for each in self.pictures.values()]
        points = sum(each.size for each in members)
        if painter.figure:
            return points <= MOST_VECTOR_POINTS
        return points <= MOST_SCREEN_POINTS and sum(map(len, members)) <= MOST_SCREEN_LINES

    def _below_note(self, painter: Painter, rect: QRectF) -> QRectF:
        """Say so if some clusters are not shown, and give the room that is left."""
        if not (self.largest and self.cut.k > self.largest):
            return rect
        line = QRectF(rect.left() + 8, rect.top(), rect.width(), 1.3 * painter.em)
        note = f"The {self.largest} largest of {self.cut.k:,} clusters"
        painter.text(line, note, painter.theme.muted, size=SMALL)
        return rect.adjusted(0, line.height(), 0, 0)

    def _heading(self, painter: Painter, cell: QRectF, label: int, channel: int, selected: int) -> None:
        cut = self.cut
        theme = painter.theme
        line = QRectF(cell.left() + 4, cell.top() + 2, cell.width() - 12, 1.7 * painter.em)
        wide = painter.width(str(label), SMALL, True) + 0.66 * painter.em
        centre = QPointF(line.left() + max(wide, 1.3 * painter.em) / 2, line.center().y())
        line.setLeft(painter.badge(centre, str(label), theme.cluster(colours_of(cut)[label])).right() + 5)
        size = (
            f"{selected:,} of {cut.sizes[label]:,}"
            if 0 < selected < cut.sizes[label]
            else f"{cut.sizes[label]:,}"
        )
        name = cut.cluster_names[label]
        title = (
            f"{name} · {size}"
            if name
            else f"{size} series"
            if cut.analysis.data.kind == "series"
            else f"Size {size}"
        )
        if self.enlarged and self.summaries and len(self.cards) > 1:
            painter.text(line, self.summaries.curves.channels[channel], size=12, bold=True)
            return
        facts = [f"silhouette {rating(cut.mean_silhouettes[label])}"]
        if self.stability is not None:
            facts.append(f"stable {rating(self.stability[label - 1])}")
        if (
            painter.width(title, 12, True) + painter.width(JOINT.join(facts), SMALL) + painter.em
            > line.width()
        ):
            del facts[0]
        painter.text(line, JOINT.join(facts), theme.muted, RIGHT, SMALL)
        line.setRight(line.right() - painter.width(JOINT.join(facts), SMALL) - 4)
        painter.text(
            line,
            title if name or painter.width(title, 12, True) <= line.width() else size,
            size=12,
            bold=True,
        )

    def _axes(
        self, painter: Painter, cell: QRectF, summaries: ClusterSummaries, summary: ClusterSummary
    ) -> Axes:
        ranges = self.span or summaries.span, summary.y_range
        top = 2.4 + LINE * self._lines
        foot = 2 if painter.figure else 1.5
        body = cell.adjusted(2, top * painter.em, -0.7 * painter.em, -foot * painter.em)
        room = max(Axes(body, *ranges).y_room(painter), 1.8 * painter.em)
        return Axes(QRectF(body.adjusted(room, 0, 0, 0).toRect()), *ranges)

    def _plot(
        self,
        cell: QRectF,
        axes: Axes,
        summaries: ClusterSummaries,
        summary: ClusterSummary,
        colour: str,
        painter: Painter,
    ) -> None:
        theme = painter.theme
        for index, text in enumerate(_subtitles(painter, cell, summary)):
            top = cell.top() + (1.9 + LINE * index) * painter.em
            box = QRectF(cell.left() + 4, top, cell.width() - 12, LINE * painter.em)
            painter.text(box, text, theme.muted, size=SMALL)
        with_members = painter.settings.shows("members") and len(summary.rows) > 1
        as_lines = summary.density is None or self._all_as_lines
        if with_members and not as_lines and summary.density is not None:
            whole = QRectF(axes.rect)
            whole.setLeft(axes.x(summaries.span[0]))
            whole.setRight(axes.x(summaries.span[1]))
            shades = gradient((theme.panel, blend(theme.panel, colour, 0.8).name()))
            with painter.clipped(axes.rect):
                painter.image(whole, shades[summary.density], smooth=True)
        axes.y_axis(painter, grid=as_lines)
        axes.time_axis(painter, summaries.curves)
        with painter.clipped(axes.rect.adjusted(-2, -1, 2, 0)):
            x = axes.x(summary.band[0])
            low = axes.y(summary.band[1])
            high = axes.y(summary.band[2])
            if as_lines or not with_members:
                painter.band(x, low, high, faded(colour, 0.14))
            else:
                painter.curves(x, np.stack([low, high]), colour, 0)
            if as_lines and with_members:
                opacity = min(0.5, 2.2 / len(summary.rows) ** 0.5)
                painter.curves(axes.x(summary.x), axes.y(summary.members), faded(colour, opacity), 0)
            typical = blend(colour, theme.text, 0.45 if len(summary.rows) > 1 else 0)
            painter.curve(axes.x(summary.typical[0]), axes.y(summary.typical[1]), typical, 1.7)

    def _highlight(
        self,
        painter: Painter,
        axes: Axes,
        summaries: ClusterSummaries,
        summary: ClusterSummary,
        channel: int,
        rows: Ints,
        colour: str,
    ) -> None:
        if len(rows) and len(rows) < max(
            self.cut.sizes[self.cut.labels[rows[0]]], 2
        ):  # A whole cluster shows in its heading.
            for row in rows[:: -(-len(rows) // MOST_HIGHLIGHTED)].tolist():
                x, y = summaries.member(summary, row, channel)
                if len(rows) == 1:
                    painter.curve(axes.x(x), axes.y(y), painter.theme.panel, 3.5)
                painter.curve(axes.x(x), axes.y(y), colour, 1.5 if len(rows) == 1 else 0)

    def _names(self, painter: Painter, rect: QRectF, label: int) -> None:
        names = self.cut.analysis.data.names
        medoid = self.cut.medoid(label)
        others = [names[row] for row in self.cut.members(label)[:120].tolist() if row != medoid]
        painter.text(
            QRectF(rect.left(), rect.top(), rect.width(), 1.3 * painter.em),
            f"{names[medoid]} (medoid)",
            size=12,
        )
        rest = rect.adjusted(0, 1.4 * painter.em, 0, 0)
        painter.text(rest, " · ".join(others), painter.theme.muted, Qt.AlignmentFlag.AlignTop, 12, wrap=True)

    def axes_at(self, point: QPointF) -> Axes | None:
        return next((axes for axes in self._all_axes.values() if axes.rect.contains(point)), None)

    def label_at(self, point: QPointF) -> int:
        index = self._grid.index_at(point) if self.cards else None
        return 0 if index is None else self.cards[index][0]

    def hit(self, point: QPointF) -> Hit | None:
        if not (label := self.label_at(point)):
            return None
        for index, axes in self._all_axes.items():
            if axes.rect.contains(point):
                row, gap = self.pictures[self.cards[index]].nearest(
                    axes.x_at(point.x()), axes.y_at(point.y())
                )
                if gap <= abs(axes.y_at(0) - axes.y_at(10)):
                    return Hit(describe_series(self.cut, row), np.array([row]))
        return self._cluster_hit(label)

    def _cluster_hit(self, label: int) -> Hit:
        cut = self.cut
        lines = [
            f"{cut.sizes[label]:,} series in {cluster_title(cut, label)}",
            f"Mean silhouette: {rating(cut.mean_silhouettes[label])}",
            f"Medoid: {cut.analysis.data.names[cut.medoid(label)]}",
        ]
        if self.stability is not None:
            lines.append(
                f"Comes back in subsamples with a mean Jaccard similarity of {rating(self.stability[label - 1])}"
            )
        return Hit("\n".join([*lines, "Double-click to enlarge, right-click to name"]), cut.members(label))


def _subtitles(painter: Painter, cell: QRectF, summary: ClusterSummary) -> list[str]:
    """Who is in the cluster, in as many lines as the card can spare, and then any caption."""
    caption = [summary.caption] if summary.caption else []
    if not painter.settings.shows("names"):
        return caption
    medoid, *others = summary.names
    like = f"like series {medoid}" if medoid.isdigit() else f"like {medoid}"
    if not others:
        return [like if len(summary.rows) > 1 else medoid, *caption]
    width = cell.width() - 12
    most = min(max(int(cell.height() / (5 * painter.em)), 1), 3)
    names = [f"{medoid} (medoid)", *others]
    shown = len(names)
    while len(lines := painter.lines(names, JOINT, width)) > most:
        if shown == 1 or len(summary.names) - shown == MOST_UNLISTED:
            return [like, *caption]
        shown -= 1
        names = [*names[:shown], f"{len(summary.names) - shown} more"]
    return [*map(JOINT.join, lines), *caption]


def summaries_for(analysis: Analysis, display: Display) -> ClusterSummaries | None:
    return ClusterSummaries(analysis, display) if analysis.prepared.scaled else None


def with_pictures(drawing: CardsDrawing, cards: Sequence[Card], progress: Progress) -> CardsDrawing:
    """The drawing with the pictures of these cards."""
    if (summaries := drawing.summaries) is None:
        return drawing
    pictures = progress.map(lambda card: summaries.get(drawing.cut, *card, progress), cards)
    return replace(drawing, pictures=dict(zip(cards, pictures, strict=True)))
