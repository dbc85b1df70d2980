"""The scores of a sweep, by window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import Painter
from explorer.engine.core.arrays import Floats
from explorer.engine.core.text import number
from explorer.engine.insight.sweep import WINDOWS, Trial
from explorer.engine.insight.wording import by_label

SCORE_TITLES = "Mean silhouette", "Cophenetic correlation", "Agreement with known classes"


def trial_hit(trials: Sequence[Trial], index: int, name: str) -> Hit:
    if index >= len(trials):
        return Hit("Not tried yet")
    if refusal := trials[index].refusal:
        return Hit(refusal.worded(by_label))
    scores = [
        f"{title}: {number(score)}"
        for title, score in zip(SCORE_TITLES, trials[index].scores, strict=True)
        if not np.isnan(score)
    ]
    return Hit("\n".join([name, *scores, "Click to use this setting"]), value=trials[index].changes)


@dataclass
class WindowChart(Drawing):
    title: str
    values: Floats
    trials: Sequence[Trial]
    current: str
    """The window in use, as it is written."""

    def paint(self, painter: Painter, rect: QRectF) -> None:
        known = np.isfinite(self.values)
        y_range = (
            padded(self.values[known].min(), self.values[known].max(), 0.12) if known.any() else (0.0, 1.0)
        )
        self._axes = axes = Axes.within(painter, rect, (-0.5, len(WINDOWS) - 0.5), y_range, self.title)
        labels = [f"{percent}%" for percent in WINDOWS]
        if self.current in labels:
            painter.fill(
                QRectF(
                    axes.x(labels.index(self.current) - 0.5),
                    axes.rect.top(),
                    axes.x(1.0) - axes.x(0.0),
                    axes.rect.height(),
                ),
                painter.theme.tint,
            )
        axes.y_axis(painter)
        axes.x_axis(painter, list(enumerate(map(str, WINDOWS))))
        x = axes.x(np.arange(len(self.values), dtype=float))
        y = axes.y(self.values)
        painter.curve(x, y, painter.theme.accent, 1.5)
        painter.dots(x[known], y[known], painter.theme.accent)

    def hit(self, point: QPointF) -> Hit | None:
        index = round(self._axes.x_at(point.x()))
        return (
            trial_hit(self.trials, index, f"Window {WINDOWS[index]}%") if 0 <= index < len(WINDOWS) else None
        )
