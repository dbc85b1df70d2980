"""How the dendrogram's rectangle is shared out.

Everything is laid out as if the root were on the left. With the root on top, x and y change places: see `turn`.
"""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.drawing.axes import Axes
from explorer.drawing.painter import LEFT, SMALL, Colour, Painter, text_width
from explorer.drawing.theme import Theme
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import one_line
from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.tree_layout import arranged, longest_names

NAME_ROW = 9.5
LINE_ROW = 13
"""The least height of a row, in pixels of ordinary type, at which names and sparklines are drawn."""
HEAT_STRIP = 0.14
HEAT_MAP = 0.7
"""Shares of the room from the root to the names."""
LONGEST_NAMES = 0.24
FEW_COLUMNS = 4
LEGEND_LINE = 1.3


@dataclass(frozen=True)
class Regions:
    upright: bool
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
    """As on screen, whichever way the tree stands."""

    @property
    def row_height(self) -> float:
        bottom, top = self.tree.y_range
        return self.tree.rect.height() / (bottom - top)

    @property
    def rows(self) -> QRectF:
        """From the root to the names."""
        return self.tree.rect.united(self.heat if self.names.isEmpty() else self.names)

    @property
    def screen_tree(self) -> Axes:
        tree = self.tree
        return Axes(self.turn(tree.rect), tree.y_range[::-1], tree.x_range[::-1]) if self.upright else tree

    def turn(self, rect: QRectF) -> QRectF:
        """From the layout to the screen, or back."""
        return _transposed(rect) if self.upright else rect

    def turn_point(self, point: QPointF) -> QPointF:
        return point.transposed() if self.upright else point

    def turn_rows(self, rows: Floats) -> Floats:
        """For the rows of four that `Painter.rects` and `Painter.segments` take."""
        return rows[:, [1, 0, 3, 2]] if self.upright else rows

    def write(
        self,
        painter: Painter,
        rect: QRectF,
        text: str,
        colour: Colour = "",
        align: Qt.AlignmentFlag = LEFT,
        size: float = SMALL,
    ) -> None:
        """Text that runs along the heights."""
        if self.upright:
            turned = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter if align == LEFT else align
            painter.upright(self.turn(rect), text, colour, turned, size)
        else:
            painter.text(rect, text, colour, align, size)


def _transposed(rect: QRectF) -> QRectF:
    return QRectF(rect.y(), rect.x(), rect.height(), rect.width())


def share_out(rect: QRectF, theme: Theme, analysis: Analysis, state: ViewState) -> Regions:
    em = 13 * theme.scale
    display = state.display
    layout = arranged(analysis, display)
    zoom = state.zoom
    strips = len(display.strips_of(analysis.data)) + bool(state.flat)
    inner = rect.adjusted(0.8 * em, 0.2 * em, -0.7 * em, -0.3 * em)
    legend = QRectF(inner)
    legend.setTop(inner.bottom() - min(strips * LEGEND_LINE * em, inner.height() / 5))
    inner.setBottom(legend.top())
    if display.upright:
        inner = _transposed(inner.adjusted(-0.4 * em, 0.4 * em, 0, -0.2 * em))
    handle_row, rows, quality, axis = _bands(inner, em, display.upright, _names_columns(analysis, state))
    leaves_in_view = layout.count * (zoom.bottom - zoom.top)
    named = rows.height() / leaves_in_view >= NAME_ROW * theme.scale
    heat_width, names_width = _series_widths(rows.width(), theme, analysis, state, named)

    def column(left: float, width: float, band: QRectF = rows) -> QRectF:
        return QRectF(round(left), band.top(), max(round(width), 0), band.height())

    band_width = 1.6 * em
    strip_width = 0.95 * em
    beside = 5 + band_width + 3 + strips * strip_width + heat_width + names_width
    tree = column(rows.left(), max(rows.width() - beside, 40))
    clusters = column(tree.right() + 5, band_width)
    lefts = [clusters.right() + 3 + index * strip_width for index in range(strips + 1)]
    span = layout.top - layout.floor
    return Regions(
        upright=display.upright,
        tree=Axes(
            tree,
            (layout.top - zoom.left * span, layout.top - zoom.right * span),
            (zoom.bottom * layout.count, zoom.top * layout.count),
        ),
        handle_row=handle_row,
        quality=column(tree.left(), tree.width(), quality),
        axis=column(tree.left(), tree.width(), axis),
        clusters=clusters,
        strips=tuple(column(left, strip_width - 2) for left in lefts[:-1]),
        heat=column(lefts[-1], heat_width),
        names=column(lefts[-1] + heat_width + 5, names_width - 5),
        legend=legend,
    )


def _names_columns(analysis: Analysis, state: ViewState) -> bool:
    """Whether the heat map has so many named columns that their names stand on end."""
    data = analysis.data
    many = data.kind == "features" and data.axis is not None and len(data.axis) > FEW_COLUMNS
    return many and state.display.heat and state.display.heat_map


def _bands(inner: QRectF, em: float, upright: bool, roomy: bool) -> tuple[QRectF, QRectF, QRectF, QRectF]:
    """The handle's, the leaves', the quality strip's and the axis's. A `roomy` strip has column names beside it."""

    def band(top: float, height: float) -> QRectF:
        return QRectF(inner.left(), round(top), inner.width(), max(round(height), 10))

    gap = 0.4 * em
    thickness = min((6.5 if roomy else 3.8) * em, inner.height() / 5)
    if upright:
        axis = band(inner.top(), 3.6 * em)
        wide = inner.height() > 40 * em
        quality = band(axis.bottom(), (3.4 if wide else 2.4) * em)
        margin = (5.8 if wide else 3.8) * em
        handle_row = band(inner.bottom() - margin, margin)
        rows = band(quality.bottom() + gap, handle_row.top() - quality.bottom() - 2 * gap)
    else:
        handle_row = band(inner.top(), 1.8 * em)
        axis = band(inner.bottom() - 1.5 * em, 1.5 * em)
        quality = band(axis.top() - round(thickness), thickness)
        rows = band(handle_row.bottom() + gap, quality.top() - handle_row.bottom() - 2 * gap)
    return handle_row, rows, quality, axis


def _series_widths(
    room: float, theme: Theme, analysis: Analysis, state: ViewState, named: bool
) -> tuple[float, float]:
    """Of the heat and of the names. Where there are no names, the heat takes their room."""
    names = min(_names_width(theme, analysis, state), LONGEST_NAMES * room) if named else 0
    if not state.display.heat or analysis.prepared.scaled is None:
        return 0, names
    if state.display.heat_map:
        return HEAT_MAP * room - names - 30 * theme.scale, names
    return max(HEAT_STRIP * room, LONGEST_NAMES * room - names), names


def _names_width(theme: Theme, analysis: Analysis, state: ViewState) -> float:
    wedges = [f"{analysis.tree.n:,} series"] if state.display.collapsed else []
    names = [*longest_names(analysis), *wedges]
    return 10 + max(text_width(one_line(name), round(12 * theme.scale)) for name in names)
