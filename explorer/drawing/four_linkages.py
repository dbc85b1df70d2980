"""One map of the series for each of the common linkages."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.base import Arranged, Hit
from explorer.drawing.painter import Painter
from explorer.drawing.scatter import Scatter
from explorer.drawing.view_state import ViewState
from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import rating
from explorer.engine.insight.second_opinion import FlatPartition

MOST_SIZES = 4
MOST_NAMED = 10


@dataclass
class LinkageMap(Scatter):
    linkage: str

    def paint(self, painter: Painter, rect: QRectF) -> None:
        inner = rect.adjusted(3, 3, -3, -3)
        in_use = self.linkage == self.cut.analysis.spec.linkage
        painter.outline(inner, painter.theme.accent if in_use else painter.theme.border)
        footer = QRectF(
            inner.left() + 6, inner.bottom() - 1.6 * painter.em, inner.width() - 12, 1.5 * painter.em
        )
        super().paint(painter, inner.adjusted(0, 0, 0, -footer.height()))
        sizes = sorted(self.cut.sizes[1:].tolist(), reverse=True)
        shown = " + ".join(map(str, sizes[:MOST_SIZES])) + " + …" * (len(sizes) > MOST_SIZES)
        painter.text(
            footer, f"{shown} · silhouette {rating(self.cut.scores.mean)}", painter.theme.muted, size=11
        )

    def _names(self, painter: Painter, rect: QRectF) -> None:
        if len(self.points) <= MOST_NAMED:
            super()._names(painter, rect)

    def hit(self, point: QPointF) -> Hit | None:
        return super().hit(point) or Hit(f"Click to use {self.title} linkage.", value=self.linkage)


def four_maps(state: ViewState, groupings: dict[str, FlatPartition], points: Floats) -> Arranged:
    maps = [LinkageMap(state, grouping, points, grouping.label, key) for key, grouping in groupings.items()]
    return Arranged(
        [(each, QRectF(index % 2 / 2, index // 2 / 2, 0.5, 0.5)) for index, each in enumerate(maps)]
    )
