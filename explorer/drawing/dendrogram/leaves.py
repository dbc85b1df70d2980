"""Everything beside the leaves: cluster numbers, colour strips, the heat strip and names."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from explorer.drawing.dendrogram.regions import LINE_ROW, Regions
from explorer.drawing.painter import CENTRE, RIGHT, SMALL, Painter, blend, gradient
from explorer.drawing.theme import Theme
from explorer.engine.insight.second_opinion import FlatPartition
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.view import Display
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.strips import Heat, Strip, leaves_on_pixels
from explorer.engine.summaries.tree_layout import layout_of


@dataclass(frozen=True)
class Leaves:
    strips: Sequence[Strip] = ()
    heat: Heat | None = None
    token: object = field(default_factory=object)

    def paint(self, painter: Painter, at: Regions, cut: Partition, flat: FlatPartition | None) -> None:
        analysis = cut.analysis
        (last, first) = at.tree.y_range
        pixels = round(at.clusters.height())
        rows = analysis.leaf_rows[analysis.tree.order[leaves_on_pixels(first, last, pixels, analysis.tree.n)]]
        columns = [_strip_colours(painter, strip)[strip.codes[rows]] for strip in self.strips]
        if flat:
            columns.insert(0, _cluster_colours(painter, flat)[flat.labels[rows]])
        for rect, colours in zip(at.strips, columns, strict=False):
            painter.image(rect, colours[:, None])
        painter.image(at.clusters, _cluster_colours(painter, cut)[cut.labels[rows]][:, None])
        with painter.clipped(at.clusters.united(at.heat).united(at.names)):
            self._numbers(painter, at, cut)
            self._series(painter, at, cut)
            self._names(painter, at, cut)
        key = self.token, "legend", flat and flat.label
        painter.cached(key, at.legend, lambda painter: self._legend(painter, at.legend, flat))
        if (
            self.heat
            and at.row_height < LINE_ROW * painter.theme.scale
            and at.heat.width() > 6.5 * painter.em
        ):
            self._scale(
                painter,
                QRectF(
                    at.heat.right() - 6.5 * painter.em, at.axis.top() + 3, 6.5 * painter.em, 1.1 * painter.em
                ),
            )

    @staticmethod
    def _scale(painter: Painter, rect: QRectF) -> None:
        painter.text(rect, "low", painter.theme.muted, size=SMALL)
        painter.text(rect, "high", painter.theme.muted, RIGHT, SMALL)
        ramp = rect.adjusted(1.9 * painter.em, 0.3 * painter.em, -2.3 * painter.em, -0.25 * painter.em)
        painter.image(ramp, gradient(painter.theme.ramp)[None], smooth=True)

    def _numbers(self, painter: Painter, at: Regions, cut: Partition) -> None:
        runs = layout_of(cut.analysis).runs(cut.leaf_labels)
        band = at.clusters
        ends = np.clip(at.tree.y(runs[:, :2].astype(float)), band.top(), band.bottom())
        roomy = (ends[:, 1] - ends[:, 0] >= 0.85 * painter.em) & (runs[:, 2] > 0)
        for (top, bottom), label in zip(ends[roomy].tolist(), runs[roomy, 2].tolist(), strict=True):
            colour = painter.on(painter.theme.cluster(colours_of(cut)[label]))
            box = QRectF(band.left() - 20, top, band.width() + 40, bottom - top)
            painter.text(box, str(label), colour, CENTRE, SMALL if label < 100 else 8, bold=label < 1000)
        painter.segments(
            [(band.left(), y, band.right(), y) for y in ends[roomy].ravel().tolist()], painter.theme.panel
        )

    def _series(self, painter: Painter, at: Regions, cut: Partition) -> None:
        if self.heat is None:
            return
        last, first = at.tree.y_range
        if at.row_height < LINE_ROW * painter.theme.scale:
            image = partial(self.heat.image, first, last, round(at.heat.height()))
            painter.cached(
                (self.token, first, last),
                at.heat,
                lambda painter: painter.image(at.heat, gradient(painter.theme.ramp)[image()]),
            )
            return
        places = _places_in_view(at)
        lines = self.heat.sparklines(places.start, places.stop)
        x = np.linspace(at.heat.left() + 3, at.heat.right(), lines.shape[1])
        for place, line in zip(places, lines, strict=True):
            colour = painter.theme.cluster(colours_of(cut)[cut.leaf_labels[cut.analysis.tree.order[place]]])
            painter.curve(
                x, at.tree.y(place + 0.5) - line * min(0.8 * at.row_height, 3 * painter.em), colour, 0
            )

    def _names(self, painter: Painter, at: Regions, cut: Partition) -> None:
        if at.names.width() > 0:
            size = min(12, max(9, math.floor(at.row_height / painter.theme.scale) - 1))
            for place in _places_in_view(at):
                box = QRectF(at.names.left(), at.tree.y(float(place)), at.names.width(), at.row_height)
                painter.text(box, cut.analysis.leaf_names[cut.analysis.tree.order[place]], size=size)

    def _legend(self, painter: Painter, rect: QRectF, flat: FlatPartition | None) -> None:
        """Each strip's heading, in the strips' order, with as many of its colours as fit."""
        line = 1.15 * painter.em
        side = 0.7 * painter.em
        x = rect.left()
        y = rect.top() - line
        entries: list[tuple[str, int | None]] = [(flat.label, None)] if flat else []
        spare = int(rect.height() / line) - len(entries) - len(self.strips)
        for strip in self.strips:
            colours = _strip_colours(painter, strip).tolist()
            shown = zip(strip.kinds, (colours[1], colours[-1]) if strip.ramp else colours[1:], strict=True)
            entries += [(strip.heading, None), *list(shown)[:30]]
        rows_left = 0
        for text, colour in entries:
            if colour is None:
                x = rect.right()
                y = y + line
                rows_left = max(spare // max(len(self.strips), 1), 0)
                if y + line <= rect.bottom() + 2:
                    painter.text(QRectF(rect.left(), y, rect.width(), line), text, size=SMALL, bold=True)
                continue
            width = min(painter.width(text, SMALL), rect.width() - side - 4)
            if x + side + 4 + width > rect.right():
                if rows_left <= 0:
                    painter.text(
                        QRectF(x - 4, y, painter.em, line), "…" if rows_left == 0 else "", size=SMALL
                    )
                    x = rect.right()
                    rows_left = -1
                    continue
                x = rect.left()
                y = y + line
                rows_left = rows_left - 1
            painter.fill(QRectF(x, y + (line - side) / 2, side, side), QColor(colour))
            painter.text(QRectF(x + side + 3, y, width, line), text, painter.theme.muted, size=SMALL)
            x += side + width + 0.8 * painter.em


def _places_in_view(at: Regions) -> range:
    last, first = at.tree.y_range
    return range(math.floor(first + 1e-6), math.ceil(last - 1e-6))


@cache
def _packed(colours: tuple[str, ...]) -> NDArray[np.uint32]:
    return np.array([QColor(colour).rgba() for colour in colours], np.uint32)


@cache
def _class_colours(theme: Theme) -> NDArray[np.uint32]:
    """The theme's, and then each again with the light ones darker and the dark ones lighter."""
    others = (
        blend(each, "black" if QColor(each).lightness() > 140 else "white", 0.42) for each in theme.classes
    )
    return _packed((*theme.classes, *(each.name() for each in others)))


def _cluster_colours(painter: Painter, cut: Partition) -> NDArray[np.uint32]:
    palette = _packed(painter.theme.clusters)
    return np.append(_packed((painter.theme.grid,)), palette[colours_of(cut)[1:] % len(palette)])


def _strip_colours(painter: Painter, strip: Strip) -> NDArray[np.uint32]:
    theme = painter.theme
    colours = gradient(theme.ramp) if strip.ramp else np.resize(_class_colours(theme), len(strip.kinds))
    return np.append(_packed((theme.panel,)), colours)


def leaves_for(analysis: Analysis, display: Display) -> Leaves:
    data = analysis.data
    strips = [
        Strip.of(heading, data.annotations[heading], may_ramp=heading != data.class_column)
        for heading in display.strips_of(data)
    ]
    shown = display.heat and analysis.prepared.scaled is not None
    return Leaves(strips, Heat(analysis, display.channel_of(analysis.prepared)) if shown else None)
