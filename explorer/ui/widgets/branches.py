"""The lines of a tree, coloured by cluster."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from explorer.engine.arrays import Floats, Ints
from explorer.engine.cut import Cut
from explorer.engine.pictures.tree_layout import Links, TreeLayout, distinct, nearest_line
from explorer.ui.widgets.frame import Frame
from explorer.ui.widgets.ink import Colour, Ink, blend, faded

THINNEST = 3
"""A branch narrower than this many pixels is drawn as one line."""


@dataclass(frozen=True, eq=False)
class Branches:
    """The links in view, in pixels."""

    layout: TreeLayout
    frame: Frame
    links: Links
    pixels: Floats
    widths: Ints
    """Thick where there is room."""

    @classmethod
    def of(cls, layout: TreeLayout, frame: Frame, thin: bool = False) -> "Branches":
        return _branches(layout, frame.rect.getRect(), frame.x_range, frame.y_range, thin)

    def node_at(self, x: float, y: float) -> int | None:
        line = nearest_line(self.pixels, x, y, 6)
        return None if line is None else int(self.links.nodes[line])

    def paint(
        self, ink: Ink, leaf_labels: Ints, palette: Ints, cut: Cut | None = None, ghost: str = ""
    ) -> None:
        """`palette` is by label. With a `cut`, `ghost` fades the part "above" or "below" it, as not yet built."""
        theme, labels = ink.theme, self.layout.shared(self.links.nodes, leaf_labels)
        colours = np.where(labels > 0, palette[labels] % len(theme.clusters), -1)
        above = labels < 0
        pixels = np.column_stack([self.pixels, self.widths])
        if cut:  # A cluster's stem takes its colour from the cut line on.
            roots = self.links.stems & np.isin(self.links.nodes, cut.nodes)
            self._lines(ink, pixels[roots], theme.grid if ghost == "above" else theme.faint)
            if cut.height is not None and not ghost:
                pixels[roots, 0] = np.clip(self.frame.x(cut.height), pixels[roots, 0], pixels[roots, 2])
            elif ghost == "above":
                pixels[roots, 0] = np.maximum(pixels[roots, 0], pixels[roots, 2] - 8)
            elif ghost == "below":
                self._lines(ink, pixels[~above & ~roots], theme.grid)
                colours[~above & ~roots] = -1
        self._lines(ink, pixels[above], theme.grid if ghost == "above" else theme.faint)
        self._lines(ink, pixels[labels == 0], theme.outline)
        for colour in np.unique(colours[colours >= 0]).tolist():
            self._lines(ink, pixels[colours == colour], theme.cluster(colour))
        self._marks(ink)

    def highlight(self, ink: Ink, leaves: Ints, colour: Colour) -> None:
        """Draw over the branches all of whose leaves are marked with 1."""
        marked = self.layout.shared(self.links.nodes, leaves) == 1
        self._lines(ink, np.column_stack([self.pixels, self.widths])[marked], colour)

    def _lines(self, ink: Ink, pixels: Floats, colour: Colour) -> None:
        """Rows of two ends and a width."""
        for width in (1, 2):
            ink.segments(pixels[pixels[:, 4] == width, :4], colour, width)

    def _marks(self, ink: Ink) -> None:
        """Bands for ties merged at once, and a warning dot at each inversion."""
        tree, merges = self.layout.tree, self.links.nodes[~self.links.stems]
        bands = _to_pixels(self.frame, self.layout.bands(merges))
        ink.rects(np.column_stack([bands[:, :2], bands[:, 2:] - bands[:, :2]]), faded(ink.theme.faint, 0.3))
        inverted = merges[tree.inversions[merges - tree.n]]
        x, y = self.frame.x(tree.node_heights[inverted]), self.frame.y(self.layout.positions[inverted])
        ink.dots(x, y, blend(ink.theme.alarm, ink.theme.panel, 0.1), 3 + 2 * self.widths.min(initial=2))


@lru_cache(4)
def _branches(
    layout: TreeLayout,
    box: tuple[float, ...],
    heights: tuple[float, float],
    positions: tuple[float, float],
    thin: bool,
) -> Branches:
    """Kept, since a drag of the cut changes only their colours."""
    frame, (last, first) = Frame(QRectF(*box), heights, positions), positions
    row_height = max(frame.rect.height(), 1) / (last - first)
    links = layout.links(first, last, THINNEST / row_height)
    pixels = _to_pixels(frame, links.ends)
    if len(pixels) > 3000:  # A chain has far more links than the screen has pixels.
        kept = distinct(pixels)
        links, pixels = Links(links.ends[kept], links.nodes[kept], links.stems[kept]), pixels[kept]
    roomy = (layout.tree.sizes[links.nodes] * row_height >= 12) | (row_height >= 7)
    thick = not thin and (row_height >= 7 or np.count_nonzero(roomy) < frame.rect.height())
    return Branches(layout, frame, links, pixels, 1 + roomy * thick)


def _to_pixels(frame: Frame, ends: Floats) -> Floats:
    rect, pixels = frame.rect, np.empty_like(ends)
    pixels[:, ::2] = np.clip(frame.x(ends[:, ::2]), rect.left() - 7, rect.right() + 7)
    pixels[:, 1::2] = np.clip(frame.y(ends[:, 1::2]), rect.top() - 7, rect.bottom() + 7)
    return np.rint(pixels)
