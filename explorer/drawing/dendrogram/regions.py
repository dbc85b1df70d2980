"""How the dendrogram's rectangle is shared out."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.painter import text_width
from explorer.drawing.theme import Theme
from explorer.engine.core.text import one_line
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.view import Zoom
from explorer.engine.summaries.tree_layout import layout_of, longest_names

NAME_ROW, LINE_ROW = 9.5, 13
"""The least height of a row, in pixels of ordinary type, at which names and sparklines are drawn."""


@dataclass(frozen=True)
class Regions:
    """Root on the left and leaves on the right; under the tree, the quality strip and the height axis."""

    tree: Axes
    """Heights across, leaf positions down."""
    handle_row: QRectF
    quality: QRectF
    axis: QRectF
    clusters: QRectF
    strips: tuple[QRectF, ...]
    heat: QRectF
    names: QRectF
    legend: QRectF

    @property
    def row_height(self) -> float:
        bottom, top = self.tree.y_range
        return self.tree.rect.height() / (bottom - top)

    @property
    def line_room(self) -> QRectF:
        """What the cut line crosses."""
        return self.tree.rect.united(self.quality).adjusted(0, -6, 0, 0)


def share_out(
    rect: QRectF, theme: Theme, analysis: Analysis, zoom: Zoom, strips: int, heat: bool, figure: bool
) -> Regions:
    em = 13 * theme.scale
    n = analysis.tree.n
    layout = layout_of(analysis)
    inner = rect.adjusted(0.8 * em, 0.2 * em, -0.6 * em, 0)
    quality_height = min(5.6 * em, inner.height() / 5)
    top = round(inner.top() + 2.2 * em)
    bottom = round(inner.bottom() - 2.1 * em - quality_height)
    bottom = max(bottom, top + 10)

    def column(left: float, width: float) -> QRectF:
        return QRectF(round(left), top, max(round(width), 0), bottom - top)

    longest = max(
        text_width(one_line(name), round(12 * theme.scale)) for name in longest_names(analysis)[figure]
    )
    names_width = min(longest + 10, (0.4 if figure else 0.2) * inner.width())
    heat_width = 0.11 * inner.width() if heat else 0
    names_width = max(names_width, 4.5 * em - heat_width)  # The legend stands under them.
    band_width = 1.7 * em
    strip_width = 0.95 * em
    beside = 5 + band_width + 3 + strips * strip_width + heat_width + names_width
    tree = column(inner.left(), max(inner.width() - beside, 40))
    clusters = column(tree.right() + 5, band_width)
    lefts = [clusters.right() + 3 + index * strip_width for index in range(strips + 1)]
    if (bottom - top) / (n * (zoom.bottom - zoom.top)) < NAME_ROW * theme.scale:
        # The heat strip takes their room.
        heat_width = heat_width + names_width if heat else 0
        names_width = 0
    span = layout.top - layout.floor
    quality = QRectF(tree.left(), bottom + 0.4 * em, tree.width(), quality_height)
    return Regions(
        tree=Axes(
            tree,
            (layout.top - zoom.left * span, layout.top - zoom.right * span),
            (zoom.bottom * n, zoom.top * n),
        ),
        handle_row=QRectF(inner.left(), inner.top(), inner.width(), 1.8 * em),
        quality=quality,
        axis=QRectF(tree.left(), quality.bottom(), tree.width(), inner.bottom() - quality.bottom()),
        clusters=clusters,
        strips=tuple(column(left, strip_width - 2) for left in lefts[:-1]),
        heat=column(lefts[-1], heat_width),
        names=column(lefts[-1] + heat_width + 5, names_width - 5),
        legend=QRectF(
            clusters.left() + 6, quality.top(), inner.right() - clusters.left() - 6, quality_height + 0.2 * em
        ),
    )
