"""A few series before and after the steps."""

from PySide6.QtCore import QRectF

from explorer.drawing.base import Arranged, Drawing, Hint
from explorer.drawing.curves import CurvesDrawing
from explorer.drawing.view_state import ViewState
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import Prepared
from explorer.engine.summaries.preview import CurveSet, before_and_after


def preview(source: Dataset, data: Dataset, prepared: Prepared, state: ViewState) -> Drawing:
    """It takes a pass over the series shown, so it is made on a worker."""
    if prepared.scaled is None:
        return Hint("A distance matrix has no series to show.")
    before, after = before_and_after(source, data, prepared, state.selection, state.display.channel)
    first = _chart("As read", before, len(source))
    second = _chart("As compared", after, len(prepared.rows))
    return Arranged([(first, QRectF(0, 0, 1, 0.5)), (second, QRectF(0, 0.5, 1, 0.5))])


def _chart(stage: str, curves: CurveSet, total: int) -> Drawing:
    shown = len(curves.y)
    some = f"{shown} of " if shown < total else ""
    return CurvesDrawing(f"{stage}: {some}{total:,} series", curves, range(shown))
