"""Everything beside the leaves: cluster numbers, colour strips, the series and their names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.dendrogram.heat import has_room_for_curves, paint_curves, paint_heat, paint_scales
from explorer.drawing.dendrogram.regions import LEGEND_LINE, Regions
from explorer.drawing.keys import cluster_colours, strip_colours
from explorer.drawing.painter import CENTRE, SMALL, Painter
from explorer.drawing.view_state import ViewState
from explorer.engine.core.cache import token
from explorer.engine.insight.second_opinion import FlatPartition
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.view import Display
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.strips import Heat, Strip, leaves_on_pixels
from explorer.engine.summaries.tree_layout import TreeLayout, arranged

STRIP_COLUMNS = 128
MAP_COLUMNS = 400


@dataclass(frozen=True, eq=False)
class Leaves:
    strips: Sequence[Strip] = ()
    heat: Heat | None = None

    def paint(self, painter: Painter, at: Regions, cut: Partition, state: ViewState) -> None:
        layout = arranged(cut.analysis, state.display)
        flat = state.flat
        curves = has_room_for_curves(painter, at) and not state.display.heat_map
        self._bands(painter, at, layout, cut, flat)
        with painter.clipped(at.turn(at.rows)):
            runs = _roomy_runs(painter, at, layout, cut)
            _numbers(painter, at, runs, cut)
            _names(painter, at, layout, cut.analysis)
            if self.heat and curves:
                places = _places_in_view(at)
                labels = cut.leaf_labels[layout.order[places.start : places.stop]]
                paint_curves(painter, at, self.heat, places, colours_of(cut)[labels])
            elif self.heat:
                paint_heat(painter, at, self.heat)
            _gaps(painter, at, runs)
        if self.heat:
            paint_scales(painter, at, self.heat, keyed=not curves)
        key = token(self), "legend", flat and flat.label
        painter.cached(key, at.legend, lambda painter: self._legend(painter, at.legend, flat))

    def _bands(
        self, painter: Painter, at: Regions, layout: TreeLayout, cut: Partition, flat: FlatPartition | None
    ) -> None:
        theme = painter.theme
        last, first = at.tree.y_range
        places = leaves_on_pixels(first, last, round(at.clusters.height()), layout.count)
        rows = cut.analysis.leaf_rows[layout.order[places]]
        bands = [cluster_colours(theme, each)[each.labels[rows]] for each in (cut, flat) if each]
        bands += [strip_colours(theme, strip)[strip.codes[rows]] for strip in self.strips]
        for rect, colours in zip((at.clusters, *at.strips), bands, strict=False):
            painter.image(at.turn(rect), colours[None] if at.upright else colours[:, None])

    def _legend(self, painter: Painter, rect: QRectF, flat: FlatPartition | None) -> None:
        """A line for each strip, in their order: its heading, and as many of its colours as fit."""
        entries: list[tuple[str, list[tuple[str, QColor]]]] = []
        if flat:
            entries.append((f"Second opinion: {flat.label}", []))
        for strip in self.strips:
            colours = strip_colours(painter.theme, strip)[1:]
            shown = colours[[0, -1]] if strip.ramp else colours
            entries.append((strip.heading, list(zip(strip.kinds, map(QColor, shown.tolist()), strict=True))))
        line = QRectF(rect.left(), rect.top(), rect.width(), LEGEND_LINE * painter.em)
        for heading, swatches in entries[: int(rect.height() / line.height() + 0.1)]:
            width = min(painter.width(heading, SMALL, True), line.width() / (3 if swatches else 1))
            painter.text(
                QRectF(line.left(), line.top(), width, line.height()), heading, size=SMALL, bold=True
            )
            painter.legend(line.adjusted(width + 0.8 * painter.em, 0, 0, 0), swatches)
            line.translate(0, line.height())


def _roomy_runs(painter: Painter, at: Regions, layout: TreeLayout, cut: Partition) -> list[list[int]]:
    """The first pixel, last pixel and label of each stretch of a cluster that has room for its number."""
    runs = layout.runs(cut.leaf_labels)
    ends = np.clip(at.tree.y(runs[:, :2].astype(float)), at.clusters.top(), at.clusters.bottom())
    roomy = (ends[:, 1] - ends[:, 0] >= (1.1 if at.upright else 0.85) * painter.em) & (runs[:, 2] > 0)
    found: list[list[int]] = np.column_stack([np.rint(ends), runs[:, 2]])[roomy].astype(int).tolist()
    return found


def _numbers(painter: Painter, at: Regions, runs: list[list[int]], cut: Partition) -> None:
    for top, bottom, label in runs:
        colour = painter.on(painter.theme.cluster(colours_of(cut)[label]))
        box = at.turn(QRectF(at.clusters.left(), top, at.clusters.width(), bottom - top))
        size = SMALL if label < 100 else 8
        painter.text(box.adjusted(-20, 0, 20, 0), str(label), colour, CENTRE, size, bold=label < 1000)


def _gaps(painter: Painter, at: Regions, runs: list[list[int]]) -> None:
    """A line of the ground between clusters, through the bands and the heat."""
    edges = {edge for top, bottom, _ in runs for edge in (top, bottom)}
    edges -= {at.clusters.top(), at.clusters.bottom()}
    lines = np.array([(at.clusters.left(), y, at.heat.right(), y) for y in edges]).reshape(-1, 4)
    painter.segments(at.turn_rows(lines), painter.theme.panel, 2)


def _names(painter: Painter, at: Regions, layout: TreeLayout, analysis: Analysis) -> None:
    if at.names.width() > 0:
        size = min(12, max(9, math.floor(at.row_height / painter.theme.scale) - 1))
        for place in _places_in_view(at):
            box = QRectF(at.names.left(), at.tree.y(float(place)), at.names.width(), at.row_height)
            name = painter.abridged(layout.name_at(place, analysis.leaf_names), box.width(), size)
            at.write(painter, box, name, size=size)


def _places_in_view(at: Regions) -> range:
    last, first = at.tree.y_range
    return range(math.floor(first + 1e-6), math.ceil(last - 1e-6))


def leaves_for(analysis: Analysis, display: Display) -> Leaves:
    data = analysis.data
    strips = [
        Strip.of(heading, data.annotations[heading], may_ramp=heading != data.class_column)
        for heading in display.strips_of(data)
    ]
    if not display.heat or analysis.prepared.scaled is None:
        return Leaves(strips)
    columns = MAP_COLUMNS if display.heat_map else STRIP_COLUMNS
    channel = display.channel_of(analysis.prepared)
    return Leaves(strips, Heat(analysis, channel, columns, arranged(analysis, display).order))
