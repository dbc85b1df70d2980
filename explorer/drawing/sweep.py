"""The scores of a sweep, by window or by metric and linkage."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes, padded
from explorer.drawing.base import Arranged, Drawing, Hit
from explorer.drawing.heat_table import HeatTable
from explorer.drawing.painter import Painter
from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import WINDOW, Keywords
from explorer.engine.core.text import number
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.insight.sweep import SCORE_TITLES, WINDOWS, Trial
from explorer.engine.insight.wording import by_label
from explorer.engine.metrics import METRICS
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.spec import Spec


def sweep_charts(changes: Sequence[Keywords], trials: Sequence[Trial], analysis: Analysis) -> Arranged:
    """One for each score, from the top down. The `trials` are of the first of the `changes`."""
    scores = np.full((len(changes), len(SCORE_TITLES)), np.nan)
    scores[: len(trials)] = np.reshape([trial.scores for trial in trials], (-1, len(SCORE_TITLES)))
    titles = SCORE_TITLES if analysis.data.classes else SCORE_TITLES[:-1]
    window = str(analysis.spec.metric_values.get(WINDOW.key))
    charts = [
        WindowChart(f"{title}, by window in %", values, trials, window)
        if WINDOW.key in changes[0]
        else _method_table(title, values, changes, trials, analysis.spec)
        for title, values in zip(titles, scores.T, strict=False)
    ]
    height = 1 / len(charts)
    return Arranged([(chart, QRectF(0, place * height, 1, height)) for place, chart in enumerate(charts)])


def _method_table(
    title: str, values: Floats, changes: Sequence[Keywords], trials: Sequence[Trial], spec: Spec
) -> HeatTable:
    metrics = [METRICS[key].label for key in dict.fromkeys(change["metric"] for change in changes)]
    linkages = [LINKAGES[key].label for key in dict.fromkeys(change["linkage"] for change in changes)]
    grid = values.reshape(len(metrics), len(linkages))
    current = {"metric": spec.metric, "linkage": spec.linkage}
    return HeatTable(
        title,
        metrics,
        linkages,
        np.nan_to_num(np.maximum(grid, 0.01)),
        lambda line, place: f"{grid[line, place]:.2f}",
        lambda line, place: trial_hit(
            trials, line * len(linkages) + place, f"{metrics[line]}, {linkages[place]}"
        ),
        divmod(changes.index(current), len(linkages)) if current in changes else None,
    )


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
