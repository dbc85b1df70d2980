"""Each linkage as its plain definition, and data that is hard on it."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy import LINKAGES, build_tree


def measure(metric):
    return lambda a, b: cdist(a.block[:, :, 0], b.block[:, :, 0], metric)


def build(points, key, metric="euclidean", merge_ties=False, **given):
    points = np.asarray(points, float).reshape(len(points), -1)
    extras = {"merge_ties": merge_ties, "series": Series.of(points), "measure": measure(metric)}
    return build_tree(
        DistanceMatrix(pdist(points, metric)),
        LINKAGES[key],
        LINKAGES[key].values(given),
        Progress(),
        **extras,
    )


def sample(kind, n, seed):
    random = np.random.default_rng(seed)
    if kind == "ties":
        return random.integers(0, 4, (n, 2)).astype(float)
    if kind == "duplicates":
        return random.normal(size=(n // 3 + 1, 3))[random.integers(0, n // 3 + 1, n)]
    if kind == "star":
        return np.diag(random.uniform(1, 5, n))
    return random.normal(size=(n, 3))


class Plain:
    """Clusters by node number, and the distance between two as the definition has it."""

    def __init__(self, points, key, metric="euclidean", **given):
        self.points, self.key, self.metric = points, key, metric
        self.values = LINKAGES[key].values(given)
        self.d = squareform(pdist(points, metric))
        self.members = {leaf: [leaf] for leaf in range(len(points))}
        self.parts = {}
        self.live = set(self.members)
        self.known = {}

    def join(self, node, parts):
        self.members[node] = sorted(leaf for part in parts for leaf in self.members[part])
        self.parts[node] = list(parts)
        self.live = self.live - set(parts) | {node}

    def loss(self, members):
        nearest = np.sort(self.d, axis=1)[:, 1]
        usual = np.median(nearest[nearest > 0]) if nearest.any() else self.d.max() / len(self.d)
        squares = (self.block(members, members) ** 2).sum() / 2 / len(members)
        return len(members) * np.log((squares + self.values["prior"] * usual**2) / len(members))

    def table(self):
        return {(a, b): self.apart(a, b) for a, b in combinations(sorted(self.live), 2)}

    def apart(self, a, b):
        pair = min(a, b), max(a, b)
        if pair not in self.known:
            self.known[pair] = self.define(*pair)
        return self.known[pair]

    def block(self, a, b):
        return self.d[np.ix_(a, b)]

    def ss(self, c):
        return (self.block(c, c) ** 2).sum() / 2 / len(c)

    def cost(self, c):
        return self.block(c, c).sum(axis=1).min()

    def medoid(self, c):
        return c[np.flatnonzero(self.block(c, c).sum(axis=1) <= self.cost(c) * (1 + 1e-12))[0]]

    def midpoint(self, node):
        if node not in self.parts:
            return self.points[node]
        return np.mean([self.midpoint(part) for part in self.parts[node]], axis=0)

    def define(self, older, newer):
        a, b = self.members[older], self.members[newer]
        both, between, ss = a + b, self.block(a, b), self.ss
        match self.key:
            case "single":
                return between.min()
            case "complete":
                return between.max()
            case "average":
                return between.mean()
            case "weighted" | "flexible" if newer not in self.parts:
                return between.item()
            case "weighted":
                return np.mean([self.apart(older, part) for part in self.parts[newer]])
            case "flexible":
                parts, beta = self.parts[newer], self.values["beta"]
                mean = sum(len(self.members[part]) * self.apart(older, part) for part in parts) / len(b)
                return (1 - beta) * mean + beta * self.apart(*parts)
            case "versatile":
                p = self.values["p"]
                with np.errstate(divide="ignore"):
                    return (between**p).mean() ** (1 / p) if p else np.exp(np.log(between).mean())
            case "ward":
                return np.sqrt(max(2 * (ss(both) - ss(a) - ss(b)), 0))
            case "centroid" | "center":
                return pdist([self.points[a].mean(axis=0), self.points[b].mean(axis=0)], self.metric).item()
            case "median":
                return np.linalg.norm(self.midpoint(older) - self.midpoint(newer))
            case "energy":
                inside = self.block(a, a).mean() + self.block(b, b).mean()
                return len(a) * len(b) / len(both) * (2 * between.mean() - inside)
            case "min_sum_squares":
                return ss(both)
            case "min_variance":
                return ss(both) / len(both)
            case "min_variance_increase":
                return (ss(both) - ss(a) - ss(b)) / len(both)
            case "minimax":
                return self.block(both, both).max(axis=1).min()
            case "hausdorff":
                return max(between.min(axis=0).max(), between.min(axis=1).max())
            case "medoid":
                return self.d[self.medoid(a), self.medoid(b)]
            case "likelihood":
                return self.loss(both) - self.loss(a) - self.loss(b)
            case "hacam":
                return self.cost(both) - self.cost(a) - self.cost(b)
        raise KeyError(self.key)


def plain_splinter(d, members):
    """The members that leave, in order."""
    rest, left = list(members), []
    while len(rest) > 1:
        gains = np.array(
            [d[i, rest].sum() / (len(rest) - 1) - (d[i, left].mean() if left else 0) for i in rest]
        )
        if left and gains.max() <= 1e-12 * d[np.ix_(members, members)].max():
            break
        left.append(rest.pop(np.flatnonzero(gains >= gains.max() * (1 - 1e-12))[0]))
    return left
