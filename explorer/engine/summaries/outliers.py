"""The most unusual series, each with the series nearest to it."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.model.analysis import Analysis
from explorer.engine.summaries.preview import CurveSet

SHOWN = 12
NEIGHBOURS = 3


@dataclass(frozen=True, eq=False)
class Outlier:
    row: int
    name: str
    about: str
    curves: CurveSet | None
    """Its neighbours', and last its own."""


def outliers(analysis: Analysis, channel: int, progress: Progress) -> list[Outlier]:
    """The most unusual first. After that one, none that is less unusual than most."""
    unusual = analysis.unusual(progress)
    prepared = analysis.prepared
    found: list[Outlier] = []
    for place in np.argsort(-unusual.scores[prepared.rows], kind="stable")[:SHOWN].tolist():
        row = int(prepared.rows[place])
        if found and unusual.scores[row] <= 0:
            break
        near = unusual.nearest.rows[place, :NEIGHBOURS]
        about = f"{number(unusual.scores[row], 2)} sd"
        about += (
            ", among another class" if unusual.misfits[row] else f", nearest {analysis.data.names[near[0]]}"
        )
        scaled = prepared.scaled
        curves = CurveSet.of(scaled, prepared.series_of(np.append(near, row)), channel) if scaled else None
        found.append(Outlier(row, analysis.data.names[row], about, curves))
    return found
