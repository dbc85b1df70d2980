"""The membership table as a drawing, so that a row costs nothing until it is in view."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import LEFT, RIGHT, Painter
from explorer.drawing.view_state import ViewState
from explorer.engine.insight.members import Listing
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.phrases import describe_series

ROW = 22
"""In pixels of ordinary type."""
WEIGHTS = {"name": 2.2, "cluster": 0.8, "silhouette": 1.25, "nearest other": 1.2}


@dataclass
class TableDrawing(Drawing):
    state: ViewState
    listing: Listing
    first: int
    """The first row in view."""
    skipped: int
    """The number of columns after the name that are scrolled away."""
    sort: tuple[str, bool]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        theme = painter.theme
        listing = self.listing
        height = round(ROW * painter.theme.scale)
        name, *rest = listing.columns
        headings = [name, *rest[self.skipped :]]
        weights = [WEIGHTS.get(heading, 1.6) for heading in headings]
        unit = min(max((rect.width() - 16) / sum(weights), 6.5 * painter.em), 10 * painter.em)
        lefts = (rect.left() + 10 + unit * np.cumsum([0, *weights])).tolist()
        self._top = rect.top()
        self._height = height
        self._lefts = lefts
        self._headings = headings
        rows = listing.rows[self.first : self.first + math.ceil(rect.height() / height) - 1]
        selected = np.isin(rows, self.state.selection)
        hovered = np.isin(rows, self.state.hover)
        for line in np.flatnonzero(selected | hovered).tolist():
            band = QRectF(rect.left(), rect.top() + (line + 1) * height, rect.width(), height)
            painter.fill(band, theme.tint if selected[line] else theme.grid)
        for heading, left, right in zip(headings, lefts, lefts[1:], strict=False):
            if left < rect.right():
                cell = QRectF(left, rect.top(), right - left - painter.em, height)
                cell.adjust(0, 0, -1.2 * painter.em * (heading == "silhouette"), 0)
                arrow = (" ▾" if self.sort[1] else " ▴") if heading == self.sort[0] else ""
                title = heading.capitalize() if heading in WEIGHTS else heading
                painter.text(cell, title + arrow, theme.muted, RIGHT if heading == "silhouette" else LEFT, 12)
                for row in rows.tolist():
                    cell.translate(0, height)
                    self._cell(painter, cell, heading, listing.columns[heading][row])
        painter.line(
            rect.left(), rect.top() + height - 1, rect.right(), rect.top() + height - 1, theme.border
        )
        if not len(listing.rows):
            painter.hint(rect, "No series match.")

    def _cell(self, painter: Painter, cell: QRectF, heading: str, value: object) -> None:
        if isinstance(value, np.floating):
            text = "–" if np.isnan(value) else f"{value:.3f}".replace("-", "−")
            painter.text(cell, text, painter.theme.alarm if value < 0 else "", RIGHT, 12)
        elif isinstance(value, np.integer) and value:
            colour = painter.theme.cluster(colours_of(self.listing.cut)[value])
            painter.fill(
                QRectF(
                    cell.left(), cell.center().y() - 0.35 * painter.em, 0.7 * painter.em, 0.7 * painter.em
                ),
                colour,
            )
            painter.text(cell.adjusted(1.1 * painter.em, 0, 0, 0), str(value), size=12)
        else:
            painter.text(
                cell, value if isinstance(value, str) else "none" if heading == "cluster" else "–", size=12
            )

    def place_at(self, point: QPointF) -> int:
        """The place in the listing; −1 on the headings."""
        line = int((point.y() - self._top) // self._height)
        return self.first + line - 1 if line > 0 else -1

    def hit(self, point: QPointF) -> Hit | None:
        place = self.place_at(point)
        column = int(np.searchsorted(self._lefts, point.x())) - 1
        if place < 0:
            return (
                Hit("Click to sort", value=self._headings[column])
                if 0 <= column < len(self._headings)
                else None
            )
        if place >= len(self.listing.rows):
            return None
        rows = self.listing.rows[place : place + 1]
        return Hit(describe_series(self.listing.cut, int(rows[0])), rows)
