"""A shape for each cluster's points, so that they can be told apart without colour."""

import numpy as np
from numpy.typing import ArrayLike

from explorer.drawing.painter import Colour, Painter

_SHAPES = (
    ((0, -0.72), (0.66, 0.44), (-0.66, 0.44)),
    ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)),
    ((0, -0.66), (0.6, 0), (0, 0.66), (-0.6, 0)),
    ((0, 0.72), (0.66, -0.44), (-0.66, -0.44)),
)
"""The corners of those that follow the circle, as shares of its width."""


def paint_markers(
    painter: Painter, x: ArrayLike, y: ArrayLike, colour: Colour, size: float, shape: int
) -> None:
    """Shape 0 is a circle. After the last, they repeat."""
    shape %= len(_SHAPES) + 1
    if not shape:
        painter.dots(x, y, colour, size)
        return
    for centre in np.column_stack([x, y]):
        across, down = (centre + size * np.array(_SHAPES[shape - 1])).T
        painter.polygon(across, down, colour)
