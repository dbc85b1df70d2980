"""The silhouette plot."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, LEFT, RIGHT, SMALL, Painter
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.text import rating
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.phrases import describe_series
from explorer.engine.summaries.silhouette_bars import SilhouetteBars
from explorer.engine.validity.silhouette import silhouette_band

NAME_EMS = 8
"""The least height of the plot at which bars are named."""
MEANING = (
    "A series' silhouette is near 1 when it sits well inside its cluster, near 0 on a border, "
    "and below 0 when another cluster is nearer."
)


def profile_of(cut: Partition) -> SilhouetteBars | None:
    return None if np.isnan(cut.scores.mean) else SilhouetteBars.of(cut)


@dataclass
class SilhouetteDrawing(Drawing):
    state: ViewState
    cut: Partition
    profile: SilhouetteBars | None
    banded: bool = False
    """Whether the title gives the conventional word for the mean. The verdict says more, where it stands beside."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        mean = self.cut.scores.mean
        profile = self.profile
        line = QRectF(rect.left() + 10, rect.top() + 5, rect.width() - 20, 1.6 * painter.em)
        title = "Silhouette: not defined" if profile is None else f"Silhouette {rating(mean)}"
        if profile and self.banded:
            title += f": {silhouette_band(mean)}"
        painter.text(line, title, bold=True)
        body = rect.adjusted(4, 2 * painter.em, 0, 0)
        if profile is None:
            painter.hint(body, "It needs two clusters, and one of several members.")
            return
        misplaced = f"{np.count_nonzero(profile.widths < 0):,} nearer to another cluster"
        if (
            profile.widths.min() < 0
            and painter.width(title, bold=True) + painter.width(misplaced, SMALL) + painter.em < line.width()
        ):
            painter.text(line, misplaced, theme.muted, RIGHT, SMALL)
        low = min(np.floor(profile.widths.min() * 10) / 10, 0)
        self._axes = axes = Axes.within(painter, body, (0, profile.length), (low, 1))
        axes.y_axis(painter)
        bars = profile.thinned(axes.rect.width())
        colours = colours_of(self.cut)[profile.labels[bars]] % len(theme.clusters)
        for colour in np.unique(colours).tolist():
            painter.rects(self._boxes(painter, profile, bars[colours == colour]), theme.cluster(colour))
        for rows, colour in ((self.state.selection, theme.text), (self.state.hover, theme.alarm)):
            if len(rows):
                self._mark(painter, profile, rows, colour)
        painter.line(axes.rect.left(), axes.y(mean), axes.rect.right(), axes.y(mean), theme.text, dashed=True)
        if painter.settings.shows("names"):
            self._name_bars(painter, profile)
        edges = axes.x(profile.edges)
        taken = -np.inf
        for index in np.flatnonzero(
            edges[:, 1] - edges[:, 0] > (0 if self.cut.k <= 30 else painter.em)
        ).tolist():
            middle = edges[index].mean()
            width = painter.width(str(index + 1), SMALL)
            if middle - width / 2 > taken + 3:
                box = QRectF(middle - 30, axes.rect.bottom() + 5, 60, painter.em)
                painter.text(box, str(index + 1), theme.muted, CENTRE, SMALL)
                taken = middle + width / 2

    def _name_bars(self, painter: Painter, profile: SilhouetteBars) -> None:
        """On each bar, or above a short one, if there is room."""
        axes = self._axes
        pitch = axes.rect.width() / profile.length
        if pitch < painter.em or axes.rect.height() < NAME_EMS * painter.em:
            return
        for row, left, width in zip(profile.rows.tolist(), profile.lefts, profile.widths, strict=True):
            name = self.cut.analysis.data.names[row]
            box = QRectF(
                QPointF(axes.x(left), axes.y(max(width, 0.0))), QPointF(axes.x(left + 1), axes.y(0.0) - 4)
            )
            if width > 0.5 or painter.width(name, SMALL) <= box.height():
                ink = painter.on(painter.theme.cluster(colours_of(self.cut)[self.cut.labels[row]]))
            else:
                ink = painter.theme.muted
                box.setBottom(box.top() - 4)
                box.setTop(axes.rect.top())
            painter.upright(box, name, ink, LEFT)

    def _boxes(self, painter: Painter, profile: SilhouetteBars, bars: Ints) -> Floats:
        axes = self._axes
        edges = axes.x(np.array([profile.lefts[bars], profile.lefts[bars] + 1]))
        lefts, rights = edges if painter.figure else np.floor(edges)
        pitch = axes.rect.width() / profile.length
        widths = np.maximum(rights - lefts - (pitch > 5), 1 if pitch >= 1 else 2)
        zero = round(axes.y(0.0))
        tops = np.rint(axes.y(profile.widths[bars]))
        return np.column_stack([lefts, np.minimum(tops, zero), widths, np.maximum(np.abs(zero - tops), 1)])

    def _mark(self, painter: Painter, profile: SilhouetteBars, rows: Ints, colour: str) -> None:
        """A few series get their bars drawn over; many get a rug under the plot."""
        bars = np.flatnonzero(np.isin(profile.rows, rows, kind="table"))
        boxes = self._boxes(painter, profile, bars)
        boxes = boxes[np.unique(boxes[:, 0], return_index=True)[1]]
        if len(bars) <= 10:
            painter.rects(boxes, colour)
        boxes[:, 1::2] = self._axes.rect.bottom() + 1, 3
        painter.rects(boxes, colour)

    def hit(self, point: QPointF) -> Hit | None:
        if self.profile is None or not self._axes.rect.contains(point):
            return Hit(MEANING)
        row = int(self.profile.rows[self.profile.bar_at(self._axes.x_at(point.x()))])
        return Hit(describe_series(self.cut, row), np.array([row]))
