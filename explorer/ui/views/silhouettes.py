"""The silhouette plot, with its verdict in words."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.engine.arrays import Floats, Ints
from explorer.engine.cut import Partition
from explorer.engine.pictures.profile import Profile
from explorer.engine.validity.silhouette import verdict
from explorer.ui.document import Document
from explorer.ui.state import State
from explorer.ui.widgets.canvas import Canvas, Drawing, Hint, Hit
from explorer.ui.widgets.controls import column
from explorer.ui.widgets.frame import Frame, number, rating
from explorer.ui.widgets.ink import CENTRE, RIGHT, SMALL, Ink
from explorer.ui.widgets.view import View

MEANING = (
    "A series' silhouette is near 1 when it sits well inside its cluster, near 0 on a border, "
    "and below 0 when another cluster is nearer."
)


def profile_of(cut: Partition) -> Profile | None:
    return None if np.isnan(cut.scores.mean) else Profile.of(cut)


@dataclass
class SilhouetteDrawing(Drawing):
    state: State
    cut: Partition
    profile: Profile | None

    def paint(self, ink: Ink, rect: QRectF) -> None:
        theme, mean, profile = ink.theme, self.cut.scores.mean, self.profile
        line = QRectF(rect.left() + 10, rect.top() + 5, rect.width() - 20, 1.6 * ink.em)
        title = (
            "Silhouette: not defined" if profile is None else f"Silhouette {rating(mean)}: {verdict(mean)}"
        )
        ink.text(line, title, bold=True)
        body = rect.adjusted(4, 2 * ink.em, 0, 0)
        if profile is None:
            ink.hint(body, "It needs at least two clusters, and one with more than one member.")
            return
        misplaced = f"{np.count_nonzero(profile.widths < 0):,} nearer to another cluster"
        if (
            profile.widths.min() < 0
            and ink.width(title, bold=True) + ink.width(misplaced, SMALL) + ink.em < line.width()
        ):
            ink.text(line, misplaced, theme.muted, RIGHT, SMALL)
        low = min(np.floor(profile.widths.min() * 10) / 10, 0)
        self._frame = frame = Frame.within(ink, body, (0, profile.length), (low, 1))
        frame.y_axis(
            ink,
            [
                (value, number(value))
                for value in (-1, -0.5, 0, 0.5, 1)
                if value >= low and (frame.rect.height() > 5 * ink.em or value % 1 == 0)
            ],
        )
        bars = profile.thinned(frame.rect.width())
        colours = self.cut.colours[profile.labels[bars]] % len(theme.clusters)
        for colour in np.unique(colours).tolist():
            ink.rects(self._boxes(profile, bars[colours == colour]), theme.cluster(colour))
        for rows, colour in ((self.state.selection, theme.text), (self.state.hover, theme.alarm)):
            if len(rows):
                self._mark(ink, profile, rows, colour)
        ink.line(frame.rect.left(), frame.y(mean), frame.rect.right(), frame.y(mean), theme.text, dashed=True)
        edges = frame.x(profile.edges)
        taken = -np.inf
        for index in np.flatnonzero(edges[:, 1] - edges[:, 0] > (0 if self.cut.k <= 30 else ink.em)).tolist():
            middle, width = edges[index].mean(), ink.width(str(index + 1), SMALL)
            if middle - width / 2 > taken + 3:
                box = QRectF(middle - 30, frame.rect.bottom() + 5, 60, ink.em)
                ink.text(box, str(index + 1), theme.muted, CENTRE, SMALL)
                taken = middle + width / 2

    def _boxes(self, profile: Profile, bars: Ints) -> Floats:
        frame = self._frame
        lefts, rights = np.floor(frame.x(profile.lefts[bars])), np.floor(frame.x(profile.lefts[bars] + 1))
        pitch = frame.rect.width() / profile.length
        widths = np.maximum(rights - lefts - (pitch > 5), 1 if pitch >= 1 else 2)
        zero, tops = round(frame.y(0.0)), np.rint(frame.y(profile.widths[bars]))
        return np.column_stack([lefts, np.minimum(tops, zero), widths, np.maximum(np.abs(zero - tops), 1)])

    def _mark(self, ink: Ink, profile: Profile, rows: Ints, colour: str) -> None:
        """A few series get their bars drawn over; many get a rug under the plot."""
        bars = np.flatnonzero(np.isin(profile.rows, rows, kind="table"))
        boxes = self._boxes(profile, bars)
        boxes = boxes[np.unique(boxes[:, 0], return_index=True)[1]]
        if len(bars) <= 10:
            ink.rects(boxes, colour)
        boxes[:, 1::2] = self._frame.rect.bottom() + 1, 3
        ink.rects(boxes, colour)

    def hit(self, point: QPointF) -> Hit | None:
        if self.profile is None or not self._frame.rect.contains(point):
            return Hit(MEANING)
        row = int(self.profile.rows[self.profile.bar_at(self._frame.x_at(point.x()))])
        return Hit(self.state.describe(row), np.array([row]))


class Silhouettes(View):
    watches = ("scored", "names", "theme", "selection", "hover")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.canvas = Canvas(document)
        self.setLayout(column(self.canvas))
        self.setMinimumHeight(96)

    def draw(self, state: State) -> None:
        shown, cut = self.canvas.drawing, state.scored
        if cut is None:
            self.canvas.display(Hint())
        elif isinstance(shown, SilhouetteDrawing) and shown.cut is cut:
            self.canvas.display(replace(shown, state=state))
        else:
            self.canvas.display(SilhouetteDrawing(state, cut, profile_of(cut)))
