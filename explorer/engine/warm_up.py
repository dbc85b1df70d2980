"""Compiling the usual path before it is asked for."""

from explorer.engine.pictures.portraits import Portraits
from explorer.engine.pipeline import Pipeline
from explorer.engine.progress import Progress
from explorer.engine.samples import SAMPLES
from explorer.engine.settings import resolve


def warm_up(progress: Progress) -> None:
    """Run the samples, which compiles their kernels or loads them from an earlier run."""
    for key in ("cbf", "el_nino"):
        data = SAMPLES[key].data()
        analysis = Pipeline().run(data, resolve(data, SAMPLES[key].options), progress)
        Portraits(analysis, False, "medoid", False, True).get(analysis.cut(k=2), 1, 0, progress)
