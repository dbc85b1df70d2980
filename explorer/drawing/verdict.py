"""The evidence behind the verdict: for each sign of groups, the data beside the reference sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from explorer.drawing.axes import Axes
from explorer.drawing.base import Drawing, Hit
from explorer.drawing.painter import CENTRE, RIGHT, SMALL, Painter, blend
from explorer.engine.core.text import number
from explorer.engine.validity.trials import Trial
from explorer.engine.validity.verdict import Verdict

REACH = (-0.9, 2.0)
"""Of each strip, in units of the score that is needed. Data beyond it is drawn at the edge, with an arrow."""
TALLEST = 10
"""A strip, in ems."""


@dataclass
class VerdictDrawing(Drawing):
    verdict: Verdict
    _placed: Sequence[tuple[Trial, QRectF]] = ()

    def paint(self, painter: Painter, rect: QRectF) -> None:
        trials = self.verdict.trials
        if not trials:
            painter.hint(rect, "There was nothing to test.")
            return
        theme = painter.theme
        inner = rect.adjusted(14, 2, -14, -2)
        key = QRectF(inner.left(), inner.top(), inner.width(), 1.5 * painter.em)
        painter.legend(key, [("This data", theme.accent), ("Similar data with no groups", theme.faint)])
        if inner.width() > 32 * painter.em:
            painter.text(key, "more separated →", theme.muted, RIGHT, SMALL)
        height = min((inner.bottom() - key.bottom()) / len(trials), TALLEST * painter.em)
        self._placed = [
            (trial, QRectF(inner.left(), key.bottom() + place * height, inner.width(), height))
            for place, trial in enumerate(trials)
        ]
        for trial, place in self._placed:
            _paint_trial(painter, place.adjusted(0, 0.08 * height, 0, -0.04 * height), trial)

    def hit(self, point: QPointF) -> Hit | None:
        return next((Hit(describe(trial)) for trial, place in self._placed if place.contains(point)), None)


def describe(trial: Trial) -> str:
    return (
        f"{trial.sign.about}\nThe data scores {number(trial.data, 2)} standard deviations from the mean of "
        f"{len(trial.references)} reference sets, each {trial.against}.\nGroups need {number(trial.needed, 2)}."
    )


def _paint_trial(painter: Painter, rect: QRectF, trial: Trial) -> None:
    theme = painter.theme
    heading = QRectF(rect.left(), rect.top(), rect.width(), 1.5 * painter.em)
    painter.text(heading, trial.sign.label, size=12, bold=True)
    answer = "yes" if trial.passed else "not beyond chance"
    painter.text(heading, answer, theme.accent if trial.passed else theme.muted, RIGHT, 12, trial.passed)

    strip = rect.adjusted(0, heading.height(), 0, 0)
    axes = Axes(strip.adjusted(painter.em, 0, -1.5 * painter.em, 0), REACH, (-1, 1))
    border = axes.x(1.0)
    beyond = QRectF(QPointF(border, strip.top()), strip.bottomRight())
    painter.fill(strip, blend(theme.panel, theme.faint, 0.1))
    painter.fill(beyond, theme.tint)
    painter.line(border, strip.top(), border, strip.bottom(), theme.muted, dashed=True)
    if strip.height() > 3.2 * painter.em:
        words = QRectF(border + 5, strip.top() + 2, beyond.width() - 5, 1.2 * painter.em)
        painter.text(words, "groups", theme.muted, size=SMALL)

    references = np.sort(trial.references) / trial.needed
    scatter = 0.6 * np.sin(2.4 * np.arange(len(references)))
    painter.dots(axes.x(np.clip(references, *REACH)), axes.y(scatter), theme.faint, 6)
    score = trial.data / trial.needed
    shown = min(max(score, REACH[0]), REACH[1])
    x = axes.x(shown)
    y = axes.y(0.0)
    painter.dots(x, y, theme.panel, 15)
    painter.dots(x, y, theme.accent, 11)
    if shown != score:
        beside = x + np.sign(score) * 0.8 * painter.em
        arrow = QRectF(beside - painter.em, y - painter.em - 1, 2 * painter.em, 2 * painter.em)
        painter.text(arrow, "›" if score > 0 else "‹", theme.accent, CENTRE, 15, True)
