"""All the typical curves on one chart, each named at its end."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Hit
from explorer.drawing.card_grid import CardGrid
from explorer.drawing.cards import CardsDrawing
from explorer.drawing.column_names import paint_column_axis, upright_height
from explorer.drawing.painter import SMALL, Painter, faded
from explorer.engine.model.palette import PALETTE
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.ticks import spread_out

MOST_BANDS = 4
"""The bands of more clusters would hide one another."""
BAND_REACH = 0.25
NAMES_SHARE = 0.3
REACH = 10
AXIS_EMS = 3
"""About the width of the axis of values."""


@dataclass
class OverlayDrawing(CardsDrawing):
    largest: int | None = PALETTE

    def grid(self, rect: QRectF, scale: float) -> CardGrid:
        return CardGrid.of(rect, len(self.cards), scale, scrolls=False)

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self._all_axes = {}
        self._curves = {
            label: self.pictures[label, c] for label, c in self.cards if (label, c) in self.pictures
        }
        if not (self._curves and self.summaries):
            return
        theme = painter.theme
        rect = self._below_note(painter, rect)
        titles = self._titles(painter, NAMES_SHARE * rect.width())
        widest = max(painter.width(title, SMALL) for title in titles.values())
        names_width = min(widest, NAMES_SHARE * rect.width()) + 2.2 * painter.em
        banded = len(self._curves) <= MOST_BANDS and painter.settings.shows("members")
        width = rect.width() - names_width - AXIS_EMS * painter.em
        foot = max(upright_height(self.summaries.curves, width) - painter.em, 0)
        self.axes = axes = Axes.within(
            painter,
            rect.adjusted(0, 0, -names_width, -foot),
            self.summaries.span,
            self._y_range(banded),
        )
        axes.y_axis(painter)
        paint_column_axis(painter, axes, self.summaries.curves, width)
        colours = {label: theme.cluster(colours_of(self.cut)[label]) for label in self._curves}
        with painter.clipped(axes.rect):
            for label, summary in self._curves.items() if banded else ():
                x, low, high = summary.band
                painter.band(axes.x(x), axes.y(low), axes.y(high), faded(colours[label], 0.12))
        marked = {*self.cut.labels[self.state.selection], *self.cut.labels[self.state.hover]}
        for label, summary in self._curves.items():
            x, y = summary.typical
            painter.curve(axes.x(x), axes.y(y), colours[label], 3.2 if label in marked else 1.8)
        self._name_ends(painter, rect.right(), colours, titles)

    def _y_range(self, banded: bool) -> tuple[float, float]:
        """All of the curves, and as much of the bands as does not flatten them."""
        curves = np.concatenate([each.typical[1] for each in self._curves.values()])
        bands = [edge for each in self._curves.values() for edge in each.band[1:] if banded]
        limits = padded(np.nanmin(curves), np.nanmax(curves), BAND_REACH)
        values = np.clip(np.concatenate([curves, *bands]), *limits)
        return padded(float(np.nanmin(values)), float(np.nanmax(values)))

    def _titles(self, painter: Painter, width: float) -> dict[int, str]:
        """Each cluster's name or medoid, with its size if all have room for that."""
        cut = self.cut
        names = {
            label: cut.cluster_names[label] or f"like {each.names[0]}" for label, each in self._curves.items()
        }
        sized = {label: f"{name} ({cut.sizes[label]:,})" for label, name in names.items()}
        if all(painter.width(title, SMALL) <= width for title in sized.values()):
            return sized
        return {label: cut.cluster_names[label] or each.names[0] for label, each in self._curves.items()}

    def _name_ends(
        self, painter: Painter, right: float, colours: dict[int, str], titles: dict[int, str]
    ) -> None:
        frame = self.axes.rect
        curves = [each.typical[1] for each in self._curves.values()]
        ends = self.axes.y(np.array([y[~np.isnan(y)][-1] for y in curves]))
        places = spread_out(ends, 1.45 * painter.em, frame.top(), frame.bottom())
        for label, end, y in zip(self._curves, ends.tolist(), places.tolist(), strict=True):
            centre = QPointF(frame.right() + 1.8 * painter.em, y)
            painter.line(
                frame.right() + 2, end, centre.x() - 0.7 * painter.em, y, faded(colours[label], 0.6), 0
            )
            left = painter.badge(centre, str(label), colours[label]).right() + 4
            box = QRectF(left, y - painter.em, right - left, 2 * painter.em)
            painter.text(box, titles[label], size=SMALL)

    def label_at(self, point: QPointF) -> int:
        if not self._curves:
            return 0
        time = self.axes.x_at(point.x())
        gaps = {
            label: abs(self.axes.y(float(np.interp(time, *each.typical))) - point.y())
            for label, each in self._curves.items()
        }
        near = [label for label, gap in gaps.items() if gap <= REACH]
        return min(near, key=gaps.__getitem__, default=0)

    def hit(self, point: QPointF) -> Hit | None:
        return self._cluster_hit(label) if (label := self.label_at(point)) else None
