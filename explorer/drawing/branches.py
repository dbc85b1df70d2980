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
STUB = 8
"""In pixels: the stem of a cluster that has not yet been merged."""


@dataclass(frozen=True, eq=False)
class Branches:
    """The links in view, in pixels."""

    layout: TreeLayout
    axes: Axes
    links: Links
    pixels: Floats
    widths: Ints
    """Thick where there is room."""
    upright: bool = False

    @classmethod
    def of(cls, layout: TreeLayout, axes: Axes, thin: bool = False, upright: bool = False) -> "Branches":
        """The axes have the heights across, or with `upright` upwards. All else here has them across."""
        if upright:
            rect = axes.rect
            turned = QRectF(rect.topLeft().transposed(), rect.size().transposed())
            axes = Axes(turned, axes.y_range[::-1], axes.x_range[::-1])
        return _branches(layout, axes.rect.getRect(), axes.x_range, axes.y_range, thin, upright)

    def node_at(self, x: float, y: float) -> int | None:
        line = nearest_line(self.pixels, x, y, 6)
        if line is not None:
            return int(self.links.nodes[line])
        node = self.layout.collapsed_at(int(self.axes.y_at(y)))
        return node if node and self.axes.x_at(x) <= self.layout.tree.node_heights[node] else None

    def paint(
        self, painter: Painter, leaf_labels: Ints, palette: Ints, cut: Cut | None = None, unbuilt: str = ""
    ) -> None:
        """`palette` is by label. With a `cut`, the part "above" or "below" it can be `unbuilt`, and left out."""
        theme = painter.theme
        labels = self.layout.shared(self.links.nodes, leaf_labels)
        colours = np.where(labels > 0, palette[labels] % len(theme.clusters), -1)
        above = labels < 0
        pixels = np.column_stack([self.pixels, self.widths])
        if cut:
            roots = self.links.stems & np.isin(self.links.nodes, cut.nodes)
            if unbuilt == "above":
                pixels[roots, 0] = np.maximum(pixels[roots, 0], pixels[roots, 2] - STUB)
            elif unbuilt == "below":
                colours[~roots] = -1
            elif cut.height is not None:  # A cluster's stem takes its colour from the cut line on.
                self._lines(painter, pixels[roots], theme.faint)
                pixels[roots, 0] = np.clip(self.axes.x(cut.height), pixels[roots, 0], pixels[roots, 2])
        if unbuilt != "above":
            self._lines(painter, pixels[above], theme.faint)
        self._lines(painter, pixels[labels == 0], theme.outline)
        for colour in np.unique(colours[colours >= 0]).tolist():
            self._lines(painter, pixels[colours == colour], theme.cluster(colour))
        built = {"above": ~above, "below": above}.get(unbuilt, True)
        self._marks(painter, self.links.nodes[~self.links.stems & built])
        self._wedges(painter, leaf_labels, palette)

    def highlight(self, painter: Painter, leaves: Ints, colour: Colour) -> None:
        """Draw over the branches all of whose leaves are marked with 1."""
        marked = self.layout.shared(self.links.nodes, leaves) == 1
        self._lines(painter, np.column_stack([self.pixels, self.widths])[marked], colour)

    def _lines(self, painter: Painter, pixels: Floats, colour: Colour) -> None:
        """Rows of two ends and a width."""
        for width in (1, 2):
            painter.segments(self._turned(pixels[pixels[:, 4] == width, :4]), colour, width)

    def _turned(self, pixels: Floats) -> Floats:
        """Rows of x and y in turn, as they go on the screen."""
        return pixels[:, np.arange(pixels.shape[1]) ^ 1] if self.upright else pixels

    def _marks(self, painter: Painter, merges: Ints) -> None:
        """Bands for ties merged at once, and a warning dot at each inversion."""
        tree = self.layout.tree
        bands = self._turned(_to_pixels(self.axes, self.layout.bands(merges)))
        painter.rects(
            np.column_stack([bands[:, :2], bands[:, 2:] - bands[:, :2]]), faded(painter.theme.faint, 0.3)
        )
        inverted = merges[tree.inversions[merges - tree.n]]
        x, y = self._points(tree.node_heights[inverted], self.layout.positions[inverted])
        painter.dots(
            x, y, blend(painter.theme.alarm, painter.theme.panel, 0.1), 3 + 2 * self.widths.min(initial=2)
        )

    def _wedges(self, painter: Painter, leaf_labels: Ints, palette: Ints) -> None:
        """One for each collapsed branch."""
        layout = self.layout
        for node in layout.collapsed:
            label = layout.shared(np.array([node]), leaf_labels)[0]
            colour = painter.theme.cluster(palette[label] if label > 0 else -1)
            heights = np.array([layout.tree.node_heights[node], 0, 0])
            places = np.array([layout.positions[node], layout.starts[node] + 0.1, layout.ends[node] - 0.1])
            x, y = self._points(heights, places)
            painter.polygon(x, y, faded(colour, 0.75))

    def _points(self, heights: Floats, positions: Floats) -> Floats:
        return self._turned(np.column_stack([self.axes.x(heights), self.axes.y(positions)])).T


@lru_cache(4)
def _branches(
    layout: TreeLayout,
    box: tuple[float, ...],
    heights: tuple[float, float],
    positions: tuple[float, float],
    thin: bool,
    upright: bool,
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
    return Branches(layout, axes, links, pixels, 1 + roomy * thick, upright)


def _to_pixels(axes: Axes, ends: Floats) -> Floats:
    rect = axes.rect
    pixels = np.empty_like(ends)
    pixels[:, ::2] = np.clip(axes.x(ends[:, ::2]), rect.left() - 7, rect.right() + 7)
    pixels[:, 1::2] = np.clip(axes.y(ends[:, 1::2]), rect.top() - 7, rect.bottom() + 7)
    return np.rint(pixels)
