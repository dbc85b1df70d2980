"""A small chart of a few curves over the data's time axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from explorer.engine.pictures.columns import time_ticks
from explorer.engine.pictures.preview import Sheaf
from explorer.ui.widgets.canvas import Drawing, Hit
from explorer.ui.widgets.frame import Frame, padded
from explorer.ui.widgets.ink import SMALL, Ink


@dataclass
class CurvesDrawing(Drawing):
    title: str
    sheaf: Sheaf
    colours: Sequence[int | None]
    """A place in the palette for each curve, or None for the colour of text."""
    caption: str = ""
    y_range: tuple[float, float] | None = None
    tip: str = ""

    def paint(self, ink: Ink, rect: QRectF) -> None:
        sheaf, theme = self.sheaf, ink.theme
        frame = Frame.within(
            ink, rect, (sheaf.x[0], sheaf.x[-1]), padded(*self.y_range or sheaf.y_range), self.title
        )
        if self.caption:
            ink.text(
                QRectF(rect.left() + 6, rect.top() + 1.6 * ink.em, rect.width() - 12, 1.2 * ink.em),
                self.caption,
                theme.muted,
                size=SMALL,
            )
            frame = Frame(frame.rect.adjusted(0, 1.1 * ink.em, 0, 0), frame.x_range, frame.y_range)
        frame.y_axis(ink)
        frame.x_axis(ink, time_ticks(sheaf.curves, frame.rect.width() / (3 * ink.em)), whole=True)
        for y, colour in zip(sheaf.y, self.colours, strict=True):
            width = 1.2 if colour is None or len(sheaf.y) > 2 else 2.2
            ink.curve(
                frame.x(sheaf.x), frame.y(y), theme.text if colour is None else theme.cluster(colour), width
            )

    def hit(self, point: QPointF) -> Hit | None:
        return Hit(self.tip)
