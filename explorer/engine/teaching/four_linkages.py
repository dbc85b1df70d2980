"""The common linkages on the same distances, cut into as many clusters."""

from dataclasses import dataclass, field, replace

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES, build_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.insight.second_opinion import FlatPartition
from explorer.engine.model.analysis import Analysis, Partition
from explorer.engine.summaries.map import map_of

COMPARED = "single", "complete", "average", "ward"


@dataclass(frozen=True, eq=False)
class FourLinkages:
    analysis: Analysis
    trees: dict[str, Tree]
    places: Floats
    """Of each leaf, on a map."""
    map_title: str
    groupings: dict[str, FlatPartition] = field(default_factory=dict)
    """Scored, and matched to the cut so that like clusters have one colour."""

    @classmethod
    def of(cls, cut: Partition, earlier: "FourLinkages | None", progress: Progress) -> "FourLinkages":
        """The trees of an `earlier` comparison serve again if only the cut has moved."""
        analysis = cut.analysis
        if earlier is None or earlier.analysis is not analysis:
            distances = analysis.leaf_distances
            trees = {
                key: build_tree(distances, LINKAGES[key], LINKAGES[key].values({}), progress)
                for key in COMPARED
            }
            earlier = cls(analysis, trees, *map_of(analysis, progress))
        groupings = {key: _grouping(cut, key, tree, progress) for key, tree in earlier.trees.items()}
        return replace(earlier, groupings=groupings)


def _grouping(cut: Partition, linkage: str, tree: Tree, progress: Progress) -> FlatPartition:
    labels = tree.labels(tree.nodes_at(max(cut.k, 1)))
    return FlatPartition.against(cut, labels, LINKAGES[linkage].label, progress)
