"""What sets each cluster apart: a sentence, its curve against the rest's, and its labels' shares."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import RIGHT, SMALL, Painter, faded
from explorer.engine.data.dataset import Series
from explorer.engine.insight.explain import Departure, Finding
from explorer.engine.model.analysis import Partition
from explorer.engine.model.enrichment import Excess
from explorer.engine.summaries.colours import colours_of
from explorer.engine.summaries.columns import times_of, traces

ROW_EMS = 15
"""The height that a cluster needs."""
MOST_BARS = 5
TOP_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop


@dataclass
class FindingsDrawing(Drawing):
    cut: Partition
    findings: Sequence[Finding]

    def paint(self, painter: Painter, rect: QRectF) -> None:
        self._rows: list[tuple[Finding, QRectF]] = []
        em = painter.em
        height = min(rect.height() / max(len(self.findings), 1), 1.4 * ROW_EMS * em)
        if not painter.figure:
            height = max(height, ROW_EMS * em)
        in_view = painter.qt.clipBoundingRect() if painter.qt.hasClipping() else rect
        for place, finding in enumerate(self.findings):
            box = QRectF(rect.left(), rect.top() + place * height, rect.width(), height)
            self._rows.append((finding, box))
            if not box.intersects(in_view):
                continue
            if place:
                painter.line(box.left() + em, box.top(), box.right() - em, box.top(), painter.theme.border)
            self._paint_finding(painter, box.adjusted(0.8 * em, 0.5 * em, -0.8 * em, -0.3 * em), finding)

    def hit(self, point: QPointF) -> Hit | None:
        found = [finding for finding, box in self._rows if box.contains(point)]
        return Hit(_tests(found[0]), self.cut.members(found[0].label)) if found else None

    def _paint_finding(self, painter: Painter, rect: QRectF, finding: Finding) -> None:
        em = painter.em
        colour = painter.theme.cluster(colours_of(self.cut)[finding.label])
        badge = painter.badge(
            QPointF(rect.left() + 0.7 * em, rect.top() + 0.8 * em), str(finding.label), colour
        )
        name = self.cut.cluster_names[finding.label]
        line = QRectF(
            QPointF(badge.right() + 0.5 * em, rect.top()), QPointF(rect.right(), rect.top() + 1.6 * em)
        )
        painter.text(line, name, bold=True)
        line.setLeft(line.left() + (painter.width(name, bold=True) + 0.5 * em if name else 0))
        whole = painter.width(finding.who, 12) <= line.width()
        who = finding.who if whole else f"{self.cut.sizes[finding.label]:,} series"
        painter.text(line, who, painter.theme.muted, size=12)
        lines = int(1.1 * painter.width(finding.sentence) / max(rect.width(), 1)) + 1
        words = QRectF(rect.left(), rect.top() + 1.9 * em, rect.width(), 1.35 * em * lines)
        painter.text(words, finding.sentence, align=TOP_LEFT, wrap=True)
        charts = QRectF(words.bottomLeft(), rect.bottomRight())
        if charts.height() < 4 * em:
            return
        share = 0.5 if finding.departure and finding.excesses else float(finding.departure is not None)
        middle = share * charts.width()
        if finding.departure:
            self._paint_departure(
                painter, charts.adjusted(0, 0, middle - charts.width(), 0), finding.departure, colour
            )
        if finding.excesses:
            _paint_shares(
                painter, charts.adjusted(middle + em, 0.3 * em, 0, 0), finding.excesses[:MOST_BARS], colour
            )

    def _paint_departure(self, painter: Painter, rect: QRectF, departure: Departure, colour: str) -> None:
        curves = self.cut.analysis.prepared.scaled
        assert curves is not None
        x, (inside, outside) = traces(
            Series.of(np.array([departure.inside, departure.outside])), 0, times_of(curves)
        )
        both = np.concatenate([inside, outside])
        axes = Axes.within(painter, rect, (x[0], x[-1]), padded(np.nanmin(both), np.nanmax(both)))
        left, right = axes.x(departure.span(times_of(curves)))
        painter.fill(
            QRectF(left - 2, axes.rect.top(), right - left + 4, axes.rect.height()), faded(colour, 0.14)
        )
        axes.y_axis(painter, grid=False)
        axes.time_axis(painter, curves)
        painter.curve(axes.x(x), axes.y(outside), painter.theme.faint, 1.5)
        painter.curve(axes.x(x), axes.y(inside), colour, 2.2)


def _paint_shares(painter: Painter, rect: QRectF, excesses: Sequence[Excess], colour: str) -> None:
    """A bar for the share inside, over a grey one for the share elsewhere."""
    em = painter.em
    step = min((rect.height() - 1.3 * em) / len(excesses), 2.2 * em)
    names = 0.42 * rect.width()
    length = (rect.width() - names - 3 * em) / max(excess.share for excess in excesses)
    for place, excess in enumerate(excesses):
        top = rect.top() + place * step
        name = f"{excess.label} {excess.value}" if excess.medians else excess.value
        painter.text(QRectF(rect.left(), top, names - 6, 0.5 * step), name, align=RIGHT, size=SMALL)
        inside = QRectF(rect.left() + names, top, excess.share * length, 0.5 * step)
        painter.fill(inside, colour)
        painter.fill(
            QRectF(inside.left(), inside.bottom() + 1, max(excess.share_elsewhere * length, 1), 0.25 * step),
            painter.theme.faint,
        )
        painter.text(
            QRectF(inside.right() + 4, top, 3 * em, inside.height()), f"{excess.share:.0%}", size=SMALL
        )
    key = QRectF(rect.left(), rect.top() + len(excesses) * step, rect.width(), 1.3 * em)
    key.setLeft(max(key.left(), min(rect.left() + names, rect.right() - 16 * em)))
    painter.legend(key, [("this cluster", colour), ("the rest", painter.theme.faint)])


def _tests(finding: Finding) -> str:
    return "\n".join(
        f"{excess.label} {excess.value}: {excess.share:.0%} against {excess.share_elsewhere:.0%}, "
        f"corrected p = {excess.p_value:.1g}"
        for excess in finding.excesses[:12]
    )
