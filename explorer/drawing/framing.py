"""What turns a drawing into a figure: a title and a caption, axis titles, a key, and lettered panels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from string import ascii_lowercase

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from explorer.drawing.base import Arranged, Drawing, Hint
from explorer.drawing.legend import cluster_swatches, paint_legend
from explorer.drawing.painter import CENTRE, SMALL, Painter
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.figure import FigureSettings

MARGIN = 6
TITLE_SIZE = 15
TITLE_LINE = 20
LINE = 15
MOST_LINES = 3
AXIS_TITLE = 12
WIDE = 1.3
"""From this ratio of width to height on, the first panel stands beside the others."""


def frame_height(settings: FigureSettings) -> float:
    """What `Framed` adds, with a line for each of its texts."""
    return 2 * MARGIN + TITLE_LINE * bool(settings.title) + LINE * settings.shows("caption")


@dataclass
class Framed(Drawing):
    """Under the user's title, and over a caption. That a result is approximate is always said."""

    drawing: Drawing
    analysis: Analysis
    note: str = ""
    """For the caption, on what the analysis' settings do not say."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        body = rect.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        words = painter.settings.title.split()
        for line in _wrapped(painter, words, body.width(), TITLE_SIZE + 2):
            box = QRectF(body.left(), body.top(), body.width(), TITLE_LINE)
            painter.text(box, line, size=TITLE_SIZE, bold=True)
            body.setTop(box.bottom())
        for line in reversed(_wrapped(painter, self._caption(painter).split(), body.width(), SMALL)):
            body.setBottom(body.bottom() - LINE)
            box = QRectF(body.left(), body.bottom() + 2, body.width(), LINE)
            painter.text(box, line, painter.theme.faint, size=SMALL)
        self.drawing.paint(painter, body)

    def _caption(self, painter: Painter) -> str:
        analysis = self.analysis
        parts = [f"Approximate: a tree of {analysis.tree.n:,} sampled series"] if analysis.approximate else []
        if painter.settings.shows("caption"):
            parts += [
                analysis.data.title,
                f"{len(analysis.prepared.rows):,} series",
                analysis.spec.summary,
                self.note,
            ]
        return " · ".join(filter(None, parts))


def _wrapped(painter: Painter, words: Sequence[str], width: float, size: float) -> list[str]:
    lines = [" ".join(line) for line in painter.lines(words, " ", width, size)]
    return (
        lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], " ".join(lines[MOST_LINES - 1 :])]
    )


def without_hints(drawing: Drawing | None) -> Drawing | None:
    """What a view draws, less the parts that only say what to do. The others take their room."""
    if not isinstance(drawing, Arranged):
        return None if isinstance(drawing, Hint) else drawing
    parts = [(part, share) for part, share in drawing.parts if not isinstance(part, Hint)]
    whole = reduce(QRectF.united, (share for _, share in parts), QRectF())
    stretch, _ = QTransform(whole.width(), 0, 0, whole.height(), whole.left(), whole.top()).inverted()
    return Arranged([(part, stretch.mapRect(share)) for part, share in parts]) if parts else None


@dataclass
class AxisTitled(Drawing):
    """With a title along each side that has one."""

    drawing: Drawing
    across: str
    upwards: str

    def paint(self, painter: Painter, rect: QRectF) -> None:
        body = rect.adjusted(LINE * bool(self.upwards), 0, 0, -LINE * bool(self.across))
        self.drawing.paint(painter, body)
        beneath = QRectF(body.left(), body.bottom() - 1, body.width(), LINE)
        painter.text(beneath, self.across, align=CENTRE, size=AXIS_TITLE)
        painter.upright(QRectF(rect.left(), body.top(), LINE, body.height()), self.upwards, size=AXIS_TITLE)


@dataclass
class Keyed(Drawing):
    """With a key to the clusters."""

    drawing: Drawing
    cut: Partition
    shaped: bool = False
    """Whether the clusters' points have markers."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        swatches = replace(cluster_swatches(painter.theme, self.cut), shaped=self.shaped)
        self.drawing.paint(painter, paint_legend(painter, rect, [swatches]))


@dataclass
class GreyKeyed(Drawing):
    """Under a line that says what its grey stands for."""

    drawing: Drawing
    meaning: str

    def paint(self, painter: Painter, rect: QRectF) -> None:
        line = QRectF(rect.left() + MARGIN, rect.top(), rect.width() - MARGIN, LINE)
        painter.legend(line, [(self.meaning, painter.theme.faint)])
        self.drawing.paint(painter, rect.adjusted(0, LINE * painter.settings.shows("key"), 0, 0))


@dataclass
class Panels(Drawing):
    """Lettered drawings, one under another, each as tall as its weight."""

    parts: Sequence[tuple[Drawing, float]]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        weights = [weight for _, weight in self.parts]
        if rect.width() > WIDE * rect.height():
            split = 0.52 * rect.width()
            places = [rect.adjusted(0, 0, split - rect.width() - MARGIN, 0)]
            places += _stacked(rect.adjusted(split, 0, 0, 0), weights[1:])
        else:
            places = _stacked(rect, weights)
        for letter, (drawing, _), place in zip(ascii_lowercase, self.parts, places, strict=False):
            painter.text(
                QRectF(place.left(), place.top(), LINE, TITLE_LINE), letter, size=TITLE_SIZE, bold=True
            )
            drawing.paint(painter, place.adjusted(LINE, 0, 0, -MARGIN))


def _stacked(rect: QRectF, weights: Sequence[float]) -> list[QRectF]:
    top = rect.top()
    places = []
    for weight in weights:
        places.append(QRectF(rect.left(), top, rect.width(), rect.height() * weight / sum(weights)))
        top = places[-1].bottom()
    return places
