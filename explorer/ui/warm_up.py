"""Compiling the usual path while the user chooses what to open."""

from explorer.engine.core.progress import Progress
from explorer.engine.data.samples import SAMPLES
from explorer.engine.model.keywords import sample_spec
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.model.view import Display
from explorer.engine.summaries.clusters import ClusterSummaries
from explorer.ui.document import Document


def warm_up(document: Document) -> None:
    """It stops once something is opened, as kernels compile one at a time and that may need others."""
    queue = document.jobs.queue()
    queue.run(_run_samples, lambda _: None)
    document.changed.connect(lambda: queue.cancel() if document.state.revision else None)


def _run_samples(progress: Progress) -> None:
    """Their kernels are compiled, or loaded from an earlier run."""
    years = SAMPLES["el_nino"]
    shapes = SAMPLES["cbf"]
    for sample, spec in ((years, sample_spec(years)), (shapes, sample_spec(shapes)), (shapes, Spec())):
        cut = run(sample.data(), spec, progress)
        ClusterSummaries(cut.analysis, Display()).get(cut, label=1, channel=0, progress=progress)
