"""The ways to say where a tree is cut. Clusters of fewer than `min_size` leaves are left unassigned."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Keywords, Number
from explorer.engine.core.registry import find
from explorer.engine.validity import RULES

COUNT = Number("k", "The number of clusters", default=1, low=1, whole=True)
HEIGHT = Number("height", "The height", "Make the merges up to this height.")
NODES = Number("nodes", "A node of a cut", high=2**40, whole=True)
MIN_SIZE = Number(
    "min_size",
    "Smallest cluster",
    "Set smaller clusters aside as outliers.",
    default=1,
    low=1,
    high=10**6,
    whole=True,
)
DYNAMIC = Number(
    "dynamic",
    "Dynamic cut",
    "Cut each branch at its own height; 4 splits most finely.",
    default=1,
    high=4,
    whole=True,
)
NUMBERS = Number(
    "numbers", "A cluster's number", "The clusters' numbers in leaf order, as in 1,3,2.", low=1, whole=True
)
WAYS_TO_CUT = COUNT.key, HEIGHT.key, NODES.key, DYNAMIC.key
CUT_KEYWORDS = *WAYS_TO_CUT, MIN_SIZE.key


@dataclass(frozen=True, kw_only=True)
class _Criterion:
    min_size: int = 1


@dataclass(frozen=True)
class ByCount(_Criterion):
    k: int


@dataclass(frozen=True)
class ByRule(_Criterion):
    rule: str = ""
    """A key of `RULES`, or none for the suggested cut."""


@dataclass(frozen=True)
class ByHeight(_Criterion):
    height: float


@dataclass(frozen=True)
class ByNodes(_Criterion):
    nodes: tuple[int, ...]
    """Branches, numbered as in `Analysis.linkage_matrix`."""


@dataclass(frozen=True)
class Dynamic(_Criterion):
    """A `min_size` of 1 stands for one that suits the tree."""

    depth: int


Criterion = ByCount | ByRule | ByHeight | ByNodes | Dynamic
SUGGESTED = ByRule()


def parse_cut(keywords: Keywords, most: float = math.inf) -> Criterion:
    """From the keywords of `Analysis.cut`, for a tree of at `most` leaves."""
    given = {key: keywords[key] for key in CUT_KEYWORDS if keywords.get(key) is not None}
    if len(given.keys() & WAYS_TO_CUT) > 1:
        raise InputError("Give only one of k, height, nodes and dynamic.")
    least = int(MIN_SIZE.parse(given.get(MIN_SIZE.key, MIN_SIZE.default)))
    match given:
        case {"dynamic": depth}:
            return Dynamic(int(DYNAMIC.parse(depth)), min_size=least)
        case {"height": height}:
            return ByHeight(HEIGHT.parse(height), min_size=least)
        case {"nodes": nodes}:
            return ByNodes(tuple(int(NODES.parse(node)) for node in np.ravel(nodes).tolist()), min_size=least)
        case {"k": str(rule)} if rule[:1].isalpha():
            return ByRule(find(RULES, rule, "rule for k").key, min_size=least)
        case {"k": k}:
            return ByCount(int(replace(COUNT, high=most).parse(k)), min_size=least)
    return ByRule(min_size=least)


def cut_keywords(criterion: Criterion) -> dict[str, Any]:
    """Plain JSON values that `parse_cut` turns back into the criterion."""
    keywords: dict[str, Any] = {}
    match criterion:
        case ByCount(k):
            keywords["k"] = k
        case ByRule(rule) if rule:
            keywords["k"] = rule
        case ByHeight(height):
            keywords["height"] = height
        case ByNodes(nodes):
            keywords["nodes"] = list(nodes)
        case Dynamic(depth):
            keywords["dynamic"] = depth
    if criterion.min_size != MIN_SIZE.default:
        keywords[MIN_SIZE.key] = criterion.min_size
    return keywords
