"""Times Orange's cut with its silhouette and line plots attached. Run by peers.py, in Orange's Python.

Arguments: a .npy file of series, and the numbers of clusters to go through. It prints JSON.
"""

import json
import resource
import statistics
import sys
import time

BEGAN = time.perf_counter()


def main() -> None:
    import numpy as np
    from AnyQt.QtWidgets import QApplication
    from Orange.data import Table
    from Orange.distance import Euclidean
    from Orange.widgets.tests.base import WidgetTest
    from Orange.widgets.unsupervised.owhierarchicalclustering import OWHierarchicalClustering
    from Orange.widgets.visualize.owlineplot import OWLinePlot
    from Orange.widgets.visualize.owsilhouetteplot import OWSilhouettePlot

    def paint() -> None:
        for _ in range(3):
            QApplication.processEvents()

    WidgetTest.setUpClass()
    rig = WidgetTest()
    tree = rig.create_widget(OWHierarchicalClustering, {"selection_method": 1})
    followers = [rig.create_widget(kind) for kind in (OWSilhouettePlot, OWLinePlot)]
    for widget in (tree, *followers):
        widget.show()
    paint()
    start = time.perf_counter() - BEGAN
    rig.send_signal(
        tree.Inputs.distances, Euclidean(Table.from_numpy(None, np.load(sys.argv[1]))), widget=tree
    )
    moves = []
    for k in map(int, sys.argv[2:]):
        height = tree.linkmatrix[-k:, 2][:2].mean()
        began = time.perf_counter()
        tree.cut_line.setValue(tree.dendrogram.pos_at_height(height).x())
        clusters = rig.get_output(tree.Outputs.selected_data, widget=tree)
        for widget in followers:
            rig.send_signal(widget.Inputs.data, clusters, widget=widget)
        paint()
        moves.append(time.perf_counter() - began)
        followers[1].group_var = followers[1].data.domain["Cluster"]
        assert len(followers[0].cluster_var.values) == k
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print(json.dumps({"start": start, "move": statistics.median(moves[1:]), "memory": memory}))


if __name__ == "__main__":
    main()
