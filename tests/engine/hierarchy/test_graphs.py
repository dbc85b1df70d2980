from itertools import combinations

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from tests.engine.hierarchy.definitions import build, sample


def plain_graph(d, count):
    nearest = np.argsort(d + np.diag(np.full(len(d), np.inf)), axis=1, kind="stable")[:, :count]
    linked = np.zeros(d.shape, bool)
    np.put_along_axis(linked, nearest, True, axis=1)
    return linked * np.exp(-(d**2) / np.mean(d[linked] ** 2))


def graph_degree(w, a, b):
    there = w[np.ix_(a, b)]
    back = w[np.ix_(b, a)]
    return (there @ back).sum() / len(a) ** 2 + (back @ there).sum() / len(b) ** 2


def path_integral(w, a, b):
    p = w / w.sum(axis=1, keepdims=True)

    def s(part, whole):
        inside = np.isin(whole, part)
        return (
            inside
            @ np.linalg.inv(np.eye(len(whole)) - 0.01 * p[np.ix_(whole, whole)])
            @ inside
            / len(part) ** 2
        )

    return s(a, a + b) - s(a, a) + s(b, a + b) - s(b, b)


@pytest.mark.parametrize("links", [3, 20])
@pytest.mark.parametrize("kind", ["plain", "ties", "duplicates"])
@pytest.mark.parametrize("affinity", [graph_degree, path_integral])
def test_every_merge_follows_the_definition(affinity, kind, links):
    points = sample(kind, 36, links)
    points[:12] += 20
    d = squareform(pdist(points))
    w = plain_graph(d, links)
    tree = build(points, affinity.__name__, links=links)
    seeds, components = connected_components(plain_graph(d + 1, 1) > 0, connection="weak")

    def clusters(k):
        return [sorted(tree.leaves(node).tolist()) for node in tree.nodes_at(k)]

    def squares(members):
        return (d[np.ix_(members, members)] ** 2).sum() / 2 / len(members)

    def rise(a, b):
        return squares(a + b) - squares(a) - squares(b)

    assert sorted(clusters(seeds)) == sorted(np.flatnonzero(components == c).tolist() for c in range(seeds))
    for k in range(seeds, 1, -1):
        pairs = list(combinations(clusters(k), 2))
        joined = [tree.leaves(child).tolist() for child in tree.children[tree.n - k]]
        best = max(affinity(w, *pair) for pair in pairs)
        if best > 1e-14:
            assert affinity(w, *joined) == pytest.approx(best, rel=1e-8, abs=1e-14)
        else:
            assert rise(*joined) == pytest.approx(min(rise(*pair) for pair in pairs))
    totals = [sum(map(squares, clusters(k))) for k in range(tree.n - 1, 0, -1)]
    assert tree.heights == pytest.approx(np.sqrt(totals))


@pytest.mark.parametrize("key", ["graph_degree", "path_integral"])
def test_rings_are_told_apart(key):
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    outer = np.arange(300) % 3 > 0
    tree = build((1 + 3 * outer[:, None]) * np.column_stack([np.cos(angles), np.sin(angles)]), key)
    assert len(set(zip(tree.labels(tree.nodes_at(2)), outer, strict=True))) == 2
