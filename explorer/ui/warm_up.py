"""Compiling the usual path before it is asked for."""

from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.pipeline import Pipeline
from explorer.engine.model.spec import resolve
from explorer.engine.summaries.clusters import ClusterSummaries


def warm_up(progress: Progress) -> None:
    """Run the samples, which compiles their kernels or loads them from an earlier run."""
    for key in ("cbf", "el_nino"):
        data = SAMPLES[key].data()
        analysis = Pipeline().run(data, resolve(data, SAMPLES[key].options), progress)
        ClusterSummaries(analysis, False, "medoid", False, True).get(analysis.cut(k=2), 1, 0, progress)
