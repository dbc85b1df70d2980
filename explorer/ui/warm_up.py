"""Compiling the usual path before it is asked for."""

from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.keywords import sample_spec
from explorer.engine.model.pipeline import run
from explorer.engine.model.view import Display
from explorer.engine.summaries.clusters import ClusterSummaries


def warm_up(progress: Progress) -> None:
    """Run the samples, which compiles their kernels or loads them from an earlier run."""
    for sample in (SAMPLES["cbf"], SAMPLES["el_nino"]):
        cut = run(sample.data(), sample_spec(sample), progress)
        ClusterSummaries(cut.analysis, Display()).get(cut, label=1, channel=0, progress=progress)
