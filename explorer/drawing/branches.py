"""The lines of a tree, coloured by cluster."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.painter import Colour, Painter, blend, faded
from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.model.analysis import Cut
from explorer.engine.summaries.tree_layout import Links, TreeLayout, distinct, nearest_line

THINNEST = 3
"""A branch narrower than this many pixels is drawn as one line."""


@dataclass(frozen=True, eq=False)
class Branches:
    """The links in view, in pixels."""

    layout: TreeLayout
    axes: Axes
    links: Links
    pixels: Floats
    widths: Ints
    """Thick where there is room."""

    @classmethod
    def of(cls, layout: TreeLayout, axes: Axes, thin: bool = False) -> "Branches":
        return _branches(layout, axes.rect.getRect(), axes.x_range, axes.y_range, thin)

    def node_at(self, x: float, y: float) -> int | None:
        line = nearest_line(self.pixels, x, y, 6)
        return None if line is None else int(self.links.nodes[line])

    def paint(
        self, painter: Painter, leaf_labels: Ints, palette: Ints, cut: Cut | None = None, ghost: str = ""
    ) -> None:
        """`palette` is by label. With a `cut`, `ghost` fades the part "above" or "below" it, as not yet built."""
        theme = painter.theme
        labels = self.layout.shared(self.links.nodes, leaf_labels)
        colours = np.where(labels > 0, palette[labels] % len(theme.clusters), -1)
        above = labels < 0
        pixels = np.column_stack([self.pixels, self.widths])
        if cut:  # A cluster's stem takes its colour from the cut line on.
            roots = self.links.stems & np.isin(self.links.nodes, cut.nodes)
            self._lines(painter, pixels[roots], theme.grid if ghost == "above" else theme.faint)
            if cut.height is not None and not ghost:
                pixels[roots, 0] = np.clip(self.axes.x(cut.height), pixels[roots, 0], pixels[roots, 2])
            elif ghost == "above":
                pixels[roots, 0] = np.maximum(pixels[roots, 0], pixels[roots, 2] - 8)
            elif ghost == "below":
                self._lines(painter, pixels[~above & ~roots], theme.grid)
                colours[~above & ~roots] = -1
        self._lines(painter, pixels[above], theme.grid if ghost == "above" else theme.faint)
        self._lines(painter, pixels[labels == 0], theme.outline)
        for colour in np.unique(colours[colours >= 0]).tolist():
            self._lines(painter, pixels[colours == colour], theme.cluster(colour))
        self._marks(painter)

    def highlight(self, painter: Painter, leaves: Ints, colour: Colour) -> None:
        """Draw over the branches all of whose leaves are marked with 1."""
        marked = self.layout.shared(self.links.nodes, leaves) == 1
        self._lines(painter, np.column_stack([self.pixels, self.widths])[marked], colour)

    def _lines(self, painter: Painter, pixels: Floats, colour: Colour) -> None:
        """Rows of two ends and a width."""
        for width in (1, 2):
            painter.segments(pixels[pixels[:, 4] == width, :4], colour, width)

    def _marks(self, painter: Painter) -> None:
        """Bands for ties merged at once, and a warning dot at each inversion."""
        tree = self.layout.tree
        merges = self.links.nodes[~self.links.stems]
        bands = _to_pixels(self.axes, self.layout.bands(merges))
        painter.rects(
            np.column_stack([bands[:, :2], bands[:, 2:] - bands[:, :2]]), faded(painter.theme.faint, 0.3)
        )
        inverted = merges[tree.inversions[merges - tree.n]]
        x = self.axes.x(tree.node_heights[inverted])
        y = self.axes.y(self.layout.positions[inverted])
        painter.dots(
            x, y, blend(painter.theme.alarm, painter.theme.panel, 0.1), 3 + 2 * self.widths.min(initial=2)
        )


@lru_cache(4)
def _branches(
    layout: TreeLayout,
    box: tuple[float, ...],
    heights: tuple[float, float],
    positions: tuple[float, float],
    thin: bool,
) -> Branches:
    """Kept, since a drag of the cut changes only their colours."""
    axes = Axes(QRectF(*box), heights, positions)
    (last, first) = positions
    row_height = max(axes.rect.height(), 1) / (last - first)
    links = layout.links(first, last, THINNEST / row_height)
    pixels = _to_pixels(axes, links.ends)
    if len(pixels) > 3000:  # A chain has far more links than the screen has pixels.
        kept = distinct(pixels)
        links = Links(links.ends[kept], links.nodes[kept], links.stems[kept])
        pixels = pixels[kept]
    roomy = (layout.tree.sizes[links.nodes] * row_height >= 12) | (row_height >= 7)
    thick = not thin and (row_height >= 7 or np.count_nonzero(roomy) < axes.rect.height())
    return Branches(layout, axes, links, pixels, 1 + roomy * thick)


def _to_pixels(axes: Axes, ends: Floats) -> Floats:
    rect = axes.rect
    pixels = np.empty_like(ends)
    pixels[:, ::2] = np.clip(axes.x(ends[:, ::2]), rect.left() - 7, rect.right() + 7)
    pixels[:, 1::2] = np.clip(axes.y(ends[:, 1::2]), rect.top() - 7, rect.bottom() + 7)
    return np.rint(pixels)
