"""A calendar with each day in the colour of its cluster."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, SMALL, Painter, blend
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.data.dataset import MONTHS, WEEKDAYS
from explorer.engine.model.analysis import Partition
from explorer.engine.summaries.calendar import CalendarYear, calendar_years
from explorer.engine.summaries.colours import colours_of

MONTH_ROWS = 6.4
"""Six weeks, and a gap."""
MOST_STRIPS = 8
"""Up to this many years each get a strip of weeks. More get a line each."""


@dataclass
class CalendarDrawing(Drawing):
    state: ViewState
    cut: Partition
    source: int | None = None
    """The long series whose days are shown. With None, each day has the cluster that most are in."""
    keyed: bool = True

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self._placed: list[tuple[CalendarYear, Floats]] = []
        pieces = self.cut.analysis.data.pieces
        if pieces is None:
            painter.hint(rect, "A calendar needs series that are split into days, weeks, months or years.")
            return
        years = calendar_years(pieces, self.cut.labels, self.source)
        em = painter.em
        rect = rect.adjusted(0.8 * em, 0.4 * em, -0.8 * em, -0.6 * em)
        if self.keyed:
            painter.legend(QRectF(rect.left(), rect.top(), rect.width(), 1.6 * em), self._key(painter))
            rect = rect.adjusted(0, 2 * em, 0, 0)
        fine = pieces.period in ("day", "week") and len(years) <= MOST_STRIPS
        lay_out = _lines if not fine else _months if len(years) == 1 else _strips
        self._placed = list(zip(years, lay_out(painter, rect, years), strict=True))
        for year, boxes in self._placed:
            self._paint_days(painter, year, boxes)

    def _key(self, painter: Painter) -> list[tuple[str, str]]:
        cut = self.cut
        return [
            (cut.cluster_names[label] or f"Cluster {label}", painter.theme.cluster(colours_of(cut)[label]))
            for label in range(1, cut.k + 1)
        ]

    def _paint_days(self, painter: Painter, year: CalendarYear, boxes: Floats) -> None:
        theme = painter.theme
        covered = year.rows >= 0
        places = colours_of(self.cut)[self.cut.labels[year.rows]]
        painter.rects(boxes[~covered], theme.grid)
        marked = np.isin(year.rows, self.state.selection) & (not painter.figure)
        pale = ~marked & marked.any()
        numbered = boxes[0, 2:].min() >= 1.15 * painter.em
        for place in np.unique(places[covered]).tolist():
            for faint, colour in (
                (False, theme.cluster(place)),
                (True, blend(theme.cluster(place), theme.panel, 0.65)),
            ):
                days = covered & (places == place) & (pale == faint)
                painter.rects(boxes[days], colour)
                for at in np.flatnonzero(days & numbered).tolist():
                    painter.text(QRectF(*boxes[at]), str(year.dates[at]), painter.on(colour), CENTRE, 9)
        for box in boxes[np.isin(year.rows, self.state.hover) & (not painter.figure)][:40]:
            painter.outline(QRectF(*box), theme.text, 1.5)

    def hit(self, point: QPointF) -> Hit | None:
        for year, boxes in self._placed:
            offsets = np.array([point.x(), point.y()]) - boxes[:, :2]
            for at in np.flatnonzero(((offsets >= 0) & (offsets <= boxes[:, 2:] + 1)).all(axis=1)).tolist():
                row = int(year.rows[at])
                if row < 0:
                    return Hit(f"{year.name(at)}\nNo complete readings")
                label = self.cut.labels[row]
                cluster = f"Cluster {label}  {self.cut.cluster_names[label]}" if label else "In no cluster"
                return Hit(f"{year.name(at)}\n{cluster}", self._same_day(row))
        return None

    def _same_day(self, row: int) -> Ints:
        pieces = self.cut.analysis.data.pieces
        assert pieces is not None
        return np.flatnonzero(pieces.firsts == pieces.firsts[row]) if self.source is None else np.array([row])


def _boxes(x: Floats, y: Floats, width: float, height: float, gap: float) -> Floats:
    """On whole pixels, so that the gaps are even."""
    left = np.round(x)
    top = np.round(y)
    return np.column_stack([left, top, np.round(x + width) - left - gap, np.round(y + height) - top - gap])


def _months(painter: Painter, rect: QRectF, years: Sequence[CalendarYear]) -> list[Floats]:
    """As on a wall: a block for each month, with the weekdays across."""
    (year,) = years
    em = painter.em
    heading = 2.5 * em

    months = np.unique(year.months).tolist()

    def side(across: int) -> float:
        down = math.ceil(len(months) / across)
        return min((rect.width() + em) / across / 7 - em / 7, (rect.height() / down - heading) / MONTH_ROWS)

    across = max((1, 2, 3, 4, 6), key=side)
    width = (rect.width() + em) / across
    height = rect.height() / math.ceil(len(months) / across)
    cell_width = (width - em) / 7
    cell_height = min((height - heading) / MONTH_ROWS, 1.2 * cell_width)
    lefts = rect.left() + np.arange(len(months)) % across * width
    tops = rect.top() + np.arange(len(months)) // across * height
    for month, left, top in zip(months, lefts.tolist(), tops.tolist(), strict=True):
        title = f"{MONTHS[month]} {year.year}" if month == months[0] else MONTHS[month]
        painter.text(QRectF(left, top, width - em, 1.4 * em), title, size=12, bold=True)
        for weekday, name in enumerate(WEEKDAYS):
            box = QRectF(left + weekday * cell_width, top + 1.4 * em, cell_width, em)
            painter.text(box, name[0], painter.theme.muted, CENTRE, 9)
    blocks = year.months - months[0]
    weeks = year.weeks - year.weeks[year.dates == 1][blocks]
    x = lefts[blocks] + year.weekdays * cell_width
    return [_boxes(x, tops[blocks] + heading + weeks * cell_height, cell_width, cell_height, 1)]


def _strips(painter: Painter, rect: QRectF, years: Sequence[CalendarYear]) -> list[Floats]:
    """A strip for each year, with a column for each week."""
    em = painter.em
    left = rect.left() + 3.2 * em
    width = (rect.right() - left) / 54
    height = min((rect.height() / len(years) - 1.7 * em) / 7, 1.6 * width)
    found = []
    for place, year in enumerate(years):
        top = rect.top() + place * (7 * height + 1.7 * em) + 1.3 * em
        x = left + year.weeks * width
        painter.text(
            QRectF(rect.left(), top - 1.3 * em, 3.2 * em, 1.3 * em), str(year.year), size=12, bold=True
        )
        _name_months(painter, year, x, top, 4 * width)
        for weekday in (0, 5) if height < em else range(7):
            box = QRectF(rect.left(), top + weekday * height, 3 * em, height)
            painter.text(box, WEEKDAYS[weekday][:3], painter.theme.muted, size=9)
        found.append(_boxes(x, top + year.weekdays * height, width, height, 1))
    return found


def _lines(painter: Painter, rect: QRectF, years: Sequence[CalendarYear]) -> list[Floats]:
    """A line for each year."""
    em = painter.em
    area = rect.adjusted(3.2 * em, 1.3 * em, 0, 0)
    height = min(area.height() / len(years), 3 * em)
    stride = int(1.1 * em / max(height, 0.1)) + 1
    found = []
    for place, year in enumerate(years):
        top = area.top() + place * height
        width = area.width() / len(year.days)
        x = area.left() + np.arange(len(year.days)) * width
        if place == 0:
            _name_months(painter, year, x, top, 30 * width)
        if place % stride == 0:
            painter.text(
                QRectF(rect.left(), top, 3.2 * em, height), str(year.year), painter.theme.muted, size=SMALL
            )
        boxes = _boxes(x, np.full(len(x), top), width, height, 0)
        boxes[:, 3] -= height > 5
        found.append(boxes)
    return found


def _name_months(painter: Painter, year: CalendarYear, lefts: Floats, foot: float, width: float) -> None:
    """`lefts` are those of the year's days."""
    for at in np.flatnonzero(year.dates == 1).tolist():
        name = MONTHS[year.months[at]]
        box = QRectF(lefts[at], foot - 1.3 * painter.em, width, 1.3 * painter.em)
        painter.text(box, name[: 3 if width > 2.2 * painter.em else 1], painter.theme.muted, size=SMALL)
