"""A small chart of a few curves over the data's time axis."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import SMALL, Painter
from explorer.engine.summaries.preview import CurveSet


@dataclass
class CurvesDrawing(Drawing):
    title: str
    curve_set: CurveSet
    colours: Sequence[int | None]
    """A place in the palette for each curve, or None for the colour of text."""
    caption: str = ""
    y_range: tuple[float, float] | None = None
    tip: str = ""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        curve_set = self.curve_set
        theme = painter.theme
        axes = Axes.within(
            painter,
            rect,
            (curve_set.x[0], curve_set.x[-1]),
            padded(*self.y_range or curve_set.y_range),
            self.title,
        )
        if self.caption:
            painter.text(
                QRectF(rect.left() + 6, rect.top() + 1.6 * painter.em, rect.width() - 12, 1.2 * painter.em),
                self.caption,
                theme.muted,
                size=SMALL,
            )
            axes = Axes(axes.rect.adjusted(0, 1.1 * painter.em, 0, 0), axes.x_range, axes.y_range)
        axes.y_axis(painter)
        axes.time_axis(painter, curve_set.curves)
        for y, colour in zip(curve_set.y, self.colours, strict=True):
            width = 1.2 if colour is None or len(curve_set.y) > 2 else 2.2
            painter.curve(
                axes.x(curve_set.x), axes.y(y), theme.text if colour is None else theme.cluster(colour), width
            )

    def hit(self, point: QPointF) -> Hit | None:
        return Hit(self.tip)
