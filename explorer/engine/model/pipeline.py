"""The one path from a source to a cut, for the window, the command line, the API, projects and lessons."""

from explorer.engine.core.cache import Cache
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.model.linked import StoredTree
from explorer.engine.model.spec import Spec
from explorer.engine.model.stages import Stages


def run(
    source: Dataset,
    spec: Spec,
    progress: Progress,
    *,
    cache: Cache | None = None,
    previous: Analysis | None = None,
    stored: StoredTree | None = None,
    clamp_k: bool = False,
) -> Partition:
    """Reshape, prepare, measure, link and cut.

    No stage is repeated that the `cache`, a `previous` analysis or a `stored` tree of the same source still
    holds. With `clamp_k`, a count above the number of leaves stands for all of them.
    """
    analysis = Analysis.of(Stages(source, spec, progress, cache).linked(previous, stored))
    return analysis.partition(spec.cut, progress, clamp_k=clamp_k)
