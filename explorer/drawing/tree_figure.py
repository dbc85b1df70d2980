"""The tree for a paper: branches, clusters, label strips, heat and names, in lanes along the leaves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes, round_ticks
from explorer.drawing.base import Drawing
from explorer.drawing.branches import Branches
from explorer.drawing.framing import AXIS_TITLE, LINE
from explorer.drawing.heat_panel import HeatPanel
from explorer.drawing.keys import (
    Pixels,
    cluster_colours,
    paint_cluster_number,
    strip_colours,
    takes_class_colours,
)
from explorer.drawing.legend import Block, Ramp, Swatches, cluster_swatches, paint_legend
from explorer.drawing.painter import CENTRE, LEFT, RIGHT, SMALL, Painter
from explorer.engine.core.arrays import Ints
from explorer.engine.core.text import counted, number, one_line
from explorer.engine.model.analysis import Cut, Partition
from explorer.engine.model.view import SavedView
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.strips import Strip
from explorer.engine.summaries.ticks import spread_out
from explorer.engine.summaries.tree_layout import TreeLayout, arranged

LEAST_NAME_ROW = 8
BAND = 17
STRIP = 12
LEADER = 14
"""The length of the line to a name, where only some series are named."""
NAMES_SHARE = 0.3
TREE_SHARE = 0.2
"""Of the width, beside a heat map."""
MOST_CALLED_OUT = 30
LONGEST_HEADING = 96
BRANCH_WIDTHS = 0.7, 1.4
FINENESS = 4
"""Branches fall on whole pixels, and paper has more of them than the layout has units."""


class _Lanes(NamedTuple):
    tree: QRectF
    band: QRectF
    strips: list[QRectF]
    heat: QRectF
    names: QRectF


@dataclass
class TreeFigure(Drawing):
    """With its root on the left, or on top if it is `upright`, which a heat map never is."""

    cut: Partition
    view: SavedView
    strips: Sequence[Strip]
    heat: HeatPanel | None = None
    upright: bool = False

    @cached_property
    def layout(self) -> TreeLayout:
        return arranged(self.cut.analysis, self.view.display)

    @cached_property
    def places(self) -> range:
        """Those in view, in leaf order."""
        zoom = self.view.zoom
        count = self.layout.count
        first = min(round(zoom.top * count), count - 1)
        return range(first, max(round(zoom.bottom * count), first + 1))

    @cached_property
    def leaves(self) -> Ints:
        return self.layout.order[self.places.start : self.places.stop]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        rect = paint_legend(painter, rect, self._legend(painter))
        # The heat's width and the height of its columns' names depend on each other: a guess comes first.
        heat_width = self._lay_out(painter, rect, rect.width() / 2).heat.width()
        lanes = self._lay_out(painter, rect, heat_width)
        if not lanes.tree.isEmpty():
            self._paint_tree(painter, lanes.tree)
        self._paint_strips(painter, lanes.strips)
        colours = cluster_colours(painter.theme, self.cut)[self.cut.leaf_labels[self.leaves]]
        self._paint_colours(painter, lanes.band, colours)
        if self.heat:
            self.heat.paint(painter, lanes.heat, self.places, heat_width)
        self._paint_cluster_marks(painter, lanes.band, lanes.band.united(lanes.heat))
        self._paint_names(painter, lanes.names, self._named)

    def _lay_out(self, painter: Painter, rect: QRectF, heat_width: float) -> _Lanes:
        self._body = body = self._inside_axes(painter, rect, heat_width)
        depth = body.height() if self.upright else body.width()
        self._pitch = (body.width() if self.upright else body.height()) / len(self.places)
        self._named = self._names() if painter.settings.shows("names") else {}
        names_depth = self._fit_names(painter, NAMES_SHARE * depth)
        gap = 10 if self.heat and self.strips else 2
        rest = depth - names_depth - BAND - STRIP * len(self.strips) - 2 - gap
        tree_depth = rest
        if self.heat:
            tree_depth = TREE_SHARE * depth if painter.settings.shows("tree") else 0
        depths = [tree_depth, 2, BAND, *[STRIP] * len(self.strips), gap, rest - tree_depth, names_depth]
        tree, _, band, *strips, _, heat, names = self._lanes(depths)
        return _Lanes(tree, band, strips, heat, names)

    @property
    def _head(self) -> float:
        return self.heat.head if self.heat else 0

    def _inside_axes(self, painter: Painter, rect: QRectF, heat_width: float) -> QRectF:
        """What is left for the lanes once the axes and the strips' headings have their room."""
        headings = max((painter.width(strip.heading, SMALL) for strip in self.strips), default=0)
        headings = min(headings, LONGEST_HEADING) + 6
        if self.upright:
            axis = Axes(rect, (0, 1), self._heights()).y_room(painter) + LINE + 4
            return rect.adjusted(max(axis, headings), LINE, -4, -LINE * bool(painter.settings.x_title))
        foot = max(2 * LINE + 4, headings, self.heat.foot(heat_width) if self.heat else 0)
        return rect.adjusted(LINE * bool(painter.settings.y_title) + 4, LINE + 2 + self._head, -6, -foot)

    def _lanes(self, depths: Sequence[float]) -> list[QRectF]:
        body = self._body
        starts = zip(accumulate(depths, initial=0.0), depths, strict=False)
        if self.upright:
            return [QRectF(body.left(), body.top() + start, body.width(), depth) for start, depth in starts]
        return [QRectF(body.left() + start, body.top(), depth, body.height()) for start, depth in starts]

    def _across(self, lane: QRectF, first: float, end: float) -> QRectF:
        """The part of a lane between two places, counted from the first in view."""
        length = (end - first) * self._pitch
        if self.upright:
            return QRectF(lane.left() + first * self._pitch, lane.top(), length, lane.height())
        return QRectF(lane.left(), lane.top() + first * self._pitch, lane.width(), length)

    def _heights(self) -> tuple[float, float]:
        """The lowest and the highest in view."""
        top = self.layout.top
        span = top - self.layout.floor
        return top - self.view.zoom.right * span, top - self.view.zoom.left * span

    def _paint_tree(self, painter: Painter, lane: QRectF) -> None:
        settings = painter.settings
        low, high = self._heights()
        places = self.places
        under = QRectF(lane.left(), self._body.bottom() + LINE + 4, lane.width(), LINE)
        if self.upright:
            axes = Axes(lane, (places.start, places.stop), (low, high))
            axes.y_axis(painter, round_ticks(low, high, lane.height() / 40))
            beside = QRectF(lane.left() - axes.y_room(painter) - LINE - 2, lane.top(), LINE, lane.height())
            painter.upright(beside, settings.y_title or "Height", size=AXIS_TITLE)
            painter.text(under.translated(0, -LINE - 4), settings.x_title, align=CENTRE, size=AXIS_TITLE)
        else:
            axes = Axes(lane, (high, low), (places.stop, places.start))
            ruler = Axes(lane.translated(0, 2), axes.x_range, axes.y_range)
            ruler.x_axis(painter, round_ticks(low, high, max(lane.width() / 60, 4)))
            painter.text(
                under, (not self.heat and settings.x_title) or "Height", align=CENTRE, size=AXIS_TITLE
            )
            beside = QRectF(lane.left() - LINE - 4, lane.top(), LINE, lane.height())
            painter.upright(beside, settings.y_title, size=AXIS_TITLE)
        cut = self.cut if isinstance(self.cut, Cut) else None
        with painter.clipped(lane.adjusted(-1, -1, 1, 1)):
            weight = float(np.clip(self._pitch / 4, *BRANCH_WIDTHS))
            with painter.finer(FINENESS, weight) as fine:
                magnified = Axes(
                    QRectF(lane.topLeft() * FINENESS, lane.size() * FINENESS), axes.x_range, axes.y_range
                )
                branches = Branches.of(self.layout, magnified, thin=True, upright=self.upright)
                branches.paint(fine, self.cut.leaf_labels, colours_of(self.cut), cut)
        if cut and cut.height is not None and low <= cut.height <= high and settings.shows("cut"):
            self._paint_cut(painter, axes, cut.height)

    def _paint_cut(self, painter: Painter, axes: Axes, height: float) -> None:
        lane = axes.rect
        colour = painter.theme.muted
        text = f"{counted(self.cut.k, 'cluster')} · height {number(height)}"
        width = painter.width(text, SMALL)
        if self.upright:
            y = axes.y(height)
            painter.line(lane.left(), y, lane.right(), y, colour, dashed=True)
            box = QRectF(lane.right() - width, lane.top() - LINE, width, LINE)
        else:
            x = axes.x(height)
            top = lane.top() - self._head - 2
            painter.line(x, top, x, lane.bottom() + 2, colour, dashed=True)
            left = max(lane.left(), min(x - width / 2, lane.right() + BAND - width))
            box = QRectF(left, top - LINE, width, LINE)
        painter.text(box, text, colour, size=SMALL)

    def _strip_colours(self, painter: Painter) -> list[Pixels]:
        """Each strip goes on where the one before it stopped, so that no colour has two meanings."""
        firsts = accumulate(
            (len(strip.kinds) * takes_class_colours(strip) for strip in self.strips), initial=0
        )
        return [
            strip_colours(painter.theme, strip, first)
            for strip, first in zip(self.strips, firsts, strict=False)
        ]

    def _paint_strips(self, painter: Painter, lanes: Sequence[QRectF]) -> None:
        rows = self.cut.analysis.leaf_rows[self.leaves]
        for strip, colours, lane in zip(self.strips, self._strip_colours(painter), lanes, strict=True):
            if self.upright:
                self._paint_colours(painter, lane.adjusted(0, 2, 0, 0), colours[strip.codes[rows]])
                box = QRectF(lane.left() - LONGEST_HEADING - 4, lane.top() + 1, LONGEST_HEADING, STRIP)
                painter.text(box, strip.heading, align=RIGHT, size=SMALL)
            else:
                self._paint_colours(painter, lane.adjusted(2, 0, 0, 0), colours[strip.codes[rows]])
                box = QRectF(lane.left() + 1, lane.bottom() + 4, STRIP, LONGEST_HEADING)
                painter.upright(box, strip.heading, align=RIGHT)

    def _paint_colours(self, painter: Painter, lane: QRectF, colours: Pixels) -> None:
        painter.image(lane, colours[None] if self.upright else colours[:, None])

    def _paint_cluster_marks(self, painter: Painter, band: QRectF, lanes: QRectF) -> None:
        """Each cluster's number, and a white line between clusters."""
        theme = painter.theme
        runs = self.layout.runs(self.cut.leaf_labels)
        ends = np.clip(runs[:, :2] - self.places.start, 0, len(self.places))
        for (first, end), label in zip(ends.tolist(), runs[:, 2].tolist(), strict=True):
            length = (end - first) * self._pitch
            if first and length >= 4:
                edge = self._across(lanes, first, first)
                painter.line(edge.left(), edge.top(), edge.right(), edge.bottom(), theme.panel, 2)
            if label and length >= (
                painter.width(str(label), SMALL, True) if self.upright else LEAST_NAME_ROW
            ):
                paint_cluster_number(painter, self._across(band, first, end), self.cut, label)

    def _names(self) -> dict[int, str]:
        """By place in view: every name if they fit, and otherwise those of the selection or of the medoids."""
        analysis = self.cut.analysis
        named: Sequence[int] = range(len(self.places))
        if self._pitch < LEAST_NAME_ROW:
            rows = list(self.view.selection) if self._names_selection else []
            if not rows and self.cut.k <= self._most_called_out:
                rows = [self.cut.medoid(label) for label in range(1, self.cut.k + 1)]
            named = np.flatnonzero(np.isin(analysis.leaf_rows[self.leaves], rows)).tolist()
        return {at: one_line(self.layout.name_at(self.places[at], analysis.leaf_names)) for at in named}

    @property
    def _most_called_out(self) -> int:
        return min(int(self._pitch * len(self.places) / LINE), MOST_CALLED_OUT)

    @property
    def _names_selection(self) -> bool:
        return 0 < len(self.view.selection) <= self._most_called_out

    def _fit_names(self, painter: Painter, room: float) -> float:
        """Choose the largest type in which the names are whole, and give the depth that they take."""
        called_out = self._pitch < LEAST_NAME_ROW
        texts = [*self._named.values(), "Selected "] if self._named and called_out else self._named.values()
        lead = LEADER + 3 if called_out else 5
        largest = SMALL if called_out else min(SMALL, math.floor(self._pitch))
        for size in range(largest, LEAST_NAME_ROW - 1, -1):
            self._name_size = size
            depth = max((painter.width(text, size) + lead for text in texts), default=0)
            if depth <= room:
                return depth
        if called_out:  # A few names are not worth the room if they must be cut short.
            self._named = {}
            return 0
        return room

    def _paint_names(self, painter: Painter, lane: QRectF, names: dict[int, str]) -> None:
        if not names:
            return
        called_out = self._pitch < LEAST_NAME_ROW
        wanted = np.array(list(names)) + 0.5
        half = LINE / 2 / self._pitch
        moved = spread_out(wanted, 2 * half, half, len(self.places) - half) if called_out else wanted
        lead = LEADER + 2 if called_out else 4
        heading = "Selected" if self._names_selection else "Medoid"
        if called_out and self.upright:
            painter.upright(QRectF(lane.left() - 2 * LINE, lane.top(), LINE, lane.height()), heading)
        elif called_out:
            box = QRectF(lane.left() + lead, lane.top() - LINE - 2, LONGEST_HEADING, LINE)
            painter.text(box, heading, size=SMALL, bold=True)
        for name, place, at in zip(names.values(), wanted.tolist(), moved.tolist(), strict=True):
            start = self._across(lane, place, place).topLeft()
            box = self._across(lane, at, at)
            if self.upright:
                bend = box.left(), box.top() + LEADER
                painter.upright(box.adjusted(-LINE, lead, LINE, 0), name, align=RIGHT, size=self._name_size)
            else:
                bend = box.left() + LEADER, box.top()
                painter.text(box.adjusted(lead, -LINE, 0, LINE), name, align=LEFT, size=self._name_size)
            if called_out:
                painter.line(start.x(), start.y(), *bend, painter.theme.muted, 0)

    def _legend(self, painter: Painter) -> list[Block]:
        blocks: list[Block] = [self.heat.ramp(painter)] if self.heat else []
        blocks.append(cluster_swatches(painter.theme, self.cut))
        for strip, colours in zip(self.strips, self._strip_colours(painter), strict=True):
            if strip.ramp:
                blocks.append(Ramp(strip.heading, colours[1:], float(strip.kinds[0]), float(strip.kinds[1])))
            else:
                kinds = strip.kinds if takes_class_colours(strip) else [kind[:3] for kind in strip.kinds]
                entries = list(zip(kinds, colours[1:].tolist(), strict=True))
                if not strip.codes[self.cut.analysis.leaf_rows].all():
                    entries.append(("no label", int(colours[0])))
                blocks.append(Swatches(strip.heading, entries))
        return blocks
