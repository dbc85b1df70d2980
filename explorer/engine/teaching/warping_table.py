"""DTW by hand: the table of least costs, filled cell by cell, and its path traced back."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.params import Window
from explorer.engine.core.text import joined, number
from explorer.engine.insight.pairing import pair_for
from explorer.engine.metrics.alignment import warping_path
from explorer.engine.metrics.warping import band_of
from explorer.engine.model.analysis import Analysis

LONGEST = 12
"""Longer series are averaged down to `SHORTENED` values, so that the numbers can be read."""
SHORTENED = 8
NO_LIMIT = Window(100, percent=True)
"""For a metric that has no window."""
Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class WarpingTable:
    """Step 0 is the empty table. Each step fills a cell, and then each takes the path one cell back."""

    names: tuple[str, str]
    a: Floats
    b: Floats
    radius: int
    totals: Floats
    """The least sum of squared differences on a way to each cell. Infinite outside the window's band."""
    cells: list[Cell]
    """Those of the band, in the order of filling."""
    path: list[Cell]
    """From the last cell back to the first."""
    note: str

    @classmethod
    def of(
        cls, names: tuple[str, str], a: Floats, b: Floats, window: Window, note: str = ""
    ) -> "WarpingTable":
        radius = window.radius(max(len(a), len(b)))
        band = band_of(len(a), len(b), radius)
        cells = [(i, j) for i in range(len(a)) for j in range(len(b)) if band.low <= j - i <= band.high]
        path = [(i, j) for i, j in warping_path(a[:, None], b[:, None], window)[::-1].tolist()]
        table = cls(names, a, b, radius, np.full((len(a), len(b)), np.inf), cells, path, note)
        for i, j in cells:
            cheapest = min((table.totals[cell] for cell in table.neighbours((i, j))), default=0)
            table.totals[i, j] = (a[i] - b[j]) ** 2 + cheapest
        return table

    @property
    def last_step(self) -> int:
        return len(self.cells) + len(self.path)

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells of the band from which a way can come."""
        i, j = cell
        before = (i - 1, j - 1), (i, j - 1), (i - 1, j)
        return [each for each in before if min(each) >= 0 and np.isfinite(self.totals[each])]

    def filling(self, step: int) -> Cell | None:
        return self.cells[step - 1] if 0 < step <= len(self.cells) else None

    def traced(self, step: int) -> list[Cell]:
        return self.path[: max(step - len(self.cells), 0)]

    def title(self, step: int) -> str:
        if traced := self.traced(step):
            return f"Path {len(traced)} of {len(self.path)}"
        return f"Cell {step} of {len(self.cells)}"

    def caption(self, step: int) -> str:
        if cell := self.filling(step):
            return self._sum(cell)
        traced = self.traced(step)
        total = self.totals[-1, -1]
        distance = f"DTW is √{number(total)} = {number(np.sqrt(total))}"
        if not traced:
            rule = (
                "Each cell matches two values. It holds their squared difference plus its cheapest neighbour."
            )
            if len(self.cells) == self.totals.size:
                return rule
            return f"{rule} The window allows a shift of {self.radius}, so only the band is filled."
        if len(traced) == 1:
            return f"The last cell holds the cost of the cheapest way through, so {distance}."
        if step == self.last_step:
            return f"The path is complete. Each of its cells is one match between the series, and {distance}."
        return f"The path goes back to the cheapest neighbour, {number(self.totals[traced[-1]])}."

    def _sum(self, cell: Cell) -> str:
        i, j = cell
        subtracted = f"({number(self.b[j])})" if self.b[j] < 0 else number(self.b[j])
        cost = f"({number(self.a[i])} − {subtracted})² = {number((self.a[i] - self.b[j]) ** 2)}"
        totals = [self.totals[each] for each in self.neighbours(cell)]
        if not totals:
            return f"The first values are always matched: {cost}."
        added = f"its one neighbour, {number(totals[0])},"
        if len(totals) > 1:
            added = f"the least of {joined([number(each) for each in totals])}"
        return f"{cost}, plus {added} makes {number(self.totals[cell])}."


def table_for(analysis: Analysis, selection: Ints, channel: int) -> WarpingTable:
    """For the two series that the selection stands for, as they are compared."""
    prepared = analysis.prepared
    assert prepared.scaled is not None
    window = analysis.spec.metric_values.get("window", NO_LIMIT)
    first, second, note = pair_for(analysis, np.intersect1d(selection, prepared.rows))
    pair = prepared.scaled.series.take(prepared.places(np.array([first, second])))
    a, b = (series[:, channel] for series in pair)
    if pair.channels > 1:
        note += ", in one channel"
    if pair.longest > LONGEST:
        note += f", averaged down to {SHORTENED} values"
        a, b = (_shortened(series) for series in (a, b))
        window = Window(math.ceil(window.radius(pair.longest) * SHORTENED / pair.longest), percent=False)
    return WarpingTable.of((analysis.data.names[first], analysis.data.names[second]), a, b, window, note)


def _shortened(series: Floats) -> Floats:
    """Rounded to two digits of the largest, as numbers to reckon with."""
    means = np.array([part.mean() for part in np.array_split(series, min(SHORTENED, len(series)))])
    return means.round(1 - int(np.floor(np.log10(np.abs(means).max() or 1))))
