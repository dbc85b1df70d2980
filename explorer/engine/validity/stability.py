"""How often a cluster comes back when part of the data is clustered again."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.validity.gap import Recluster
from explorer.engine.validity.pairs import partings

RUNS = 50
SHARE = 0.8
LARGEST_SAMPLE = 1000

Subsamples = list[tuple[Ints, Tree]]
"""The objects of each subsample, and their tree."""


def subsample(distances: Distances, recluster: Recluster, progress: Progress) -> Subsamples:
    """Runs take turns through shuffles of the objects, so that even on large data each object is drawn."""
    progress.stage("Reclustering subsamples")
    n = distances.n
    rng = np.random.default_rng(0)
    size = min(max(2, int(SHARE * n)), LARGEST_SAMPLE)
    samples: list[Ints] = []
    while len(samples) < RUNS:
        shuffled = rng.permutation(n)
        samples += [np.sort(np.roll(shuffled, -first)[:size]) for first in range(0, n, size)]

    def run(kept: Ints) -> tuple[Ints, Tree]:
        return kept, recluster(distances.subset(kept, progress.quiet(1)), progress.quiet(1))

    return progress.map(run, samples[:RUNS])


def recovery(tree: Tree, subsamples: Subsamples, labels: Ints, progress: Progress) -> Floats:
    """For cluster 1, 2, …: its mean Jaccard similarity to the cluster most like it in each subsample.

    A subsample is cut into as many clusters as it has members of. Where `labels` are not one level of the
    tree, the match may come from any of the levels that they span.
    """
    ordered = labels[tree.order]
    borders = partings(tree)
    same = ordered[1:] == ordered[:-1]
    finest = borders[~same].max(initial=1)
    coarsest = borders[same & (ordered[1:] > 0)].min(initial=finest + 1) - 1
    span = [tree.labels(tree.nodes_at(k)) for k in (coarsest, finest)]
    totals, runs = np.zeros((2, labels.max() + 1))
    for kept, other in subsamples:
        progress.check()
        low, high = (len(np.unique(level[kept])) for level in span)
        nodes = np.append(other.nodes_at(high), np.arange(2 * other.n - high, 2 * other.n - low))
        present, members, sizes = np.unique(
            labels[kept][other.order], return_inverse=True, return_counts=True
        )
        running = np.zeros((other.n + 1, len(present)), np.int32)
        running[np.arange(1, other.n + 1), members] = 1
        running.cumsum(axis=0, out=running)
        shared = running[other.starts[nodes] + other.sizes[nodes]] - running[other.starts[nodes]]
        totals[present] += (shared / (sizes + other.sizes[nodes, None] - shared)).max(axis=0)
        runs[present] += 1
    return np.asarray(totals / np.where(runs > 0, runs, np.nan))[1:]
