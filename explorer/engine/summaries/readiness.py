"""What may be worked out on the thread that draws, and working out the rest beforehand."""

from explorer.engine.core.arrays import Floats
from explorer.engine.core.cache import memoised
from explorer.engine.core.progress import Progress
from explorer.engine.model.analysis import QUICK_LEAVES, Analysis, Partition
from explorer.engine.model.palette import node_colours
from explorer.engine.summaries.tree_layout import layout_of, longest_names

QUICK_VALUES = 200_000


def is_small(analysis: Analysis) -> bool:
    """Whether a pass over its distances or its series takes only a millisecond or so."""
    scaled = analysis.prepared.scaled
    return len(analysis.data) <= QUICK_LEAVES and (
        scaled is None or scaled.series.values.size <= QUICK_VALUES
    )


@memoised
def first_silhouettes(analysis: Analysis) -> Floats:
    """The mean silhouette by k, for the first few dozen."""
    return analysis.node_sums(Progress(1)).curve(Progress(1), 30)


def ready_to_draw(cut: Partition, progress: Progress) -> Partition:
    """The cut, with everything worked out that drawing would otherwise have to wait for."""
    analysis = cut.analysis
    analysis.node_sums(progress)
    cut.score(progress)
    node_colours(analysis.tree)
    layout_of(analysis)
    longest_names(analysis)
    if is_small(analysis):
        first_silhouettes(analysis)
    return cut
