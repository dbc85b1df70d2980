"""The tree of a table's columns, where they are samples or features and so have no order of their own."""

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.params import NO_VALUES
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES, build_tree, order_leaves
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.model.analysis import Analysis

FEWEST_COLUMNS = 3
MOST_COLUMNS = 500
COLUMN_METHOD = "columns: Euclidean, Ward"


def column_tree(analysis: Analysis, channel: int, progress: Progress) -> Tree | None:
    """Of the values as compared. Times have none."""
    from scipy.spatial.distance import pdist

    curves = analysis.prepared.scaled
    unordered = analysis.data.unordered or analysis.data.kind == "features"
    if not (unordered and curves and curves.axis and curves.axis.times is None and curves.series.even):
        return None
    if not FEWEST_COLUMNS <= curves.series.longest <= MOST_COLUMNS:
        return None
    distances = DistanceMatrix(pdist(curves.series.block[:, :, channel].T.copy()))
    tree = build_tree(distances, LINKAGES["ward"], NO_VALUES, progress)
    return order_leaves(tree, distances, "optimal", progress)
