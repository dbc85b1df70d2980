"""Whether objects fill one smooth range, whose chance gaps would pass for groups beside a round cloud."""

import math
from bisect import bisect

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.validity.references import euclidean
from explorer.engine.validity.separation import neighbour_graph, neighbour_ranks, slowest_modes

OUTLINE_SCALE = 1 / 12
"""The share of the objects over which the weights of neighbours fall, to see the outline of the whole."""
HARMONIC = 0.55
"""The least likeness of a curve's modes to pure harmonics."""
MUTUAL_SCALE = 2 / 3
"""To see whether neighbours are mutual, their weights fall over this many ranks, times the root of n."""
ONE_SIDED = 0.36
"""In a sheet, at most this share of those weights is not returned, over the fourth root of n."""
CHANCE_OF_GAPS = 0.05
"""Gaps that an even spread leaves less often than this are real."""
LINKS = range(3, 15)
"""The numbers of nearest neighbours at which gaps are sought."""
MUTUAL_LINKS = 18
FEWEST_APART = 4
"""This many objects are a rare group if mutual links to that many nearest neighbours leave them apart."""
FEW_LUMPS = 7
"""Up to this many parts may be groups one step apart, if links to 3 and to 6 neighbours leave the same."""
SHARP = 2.5
"""At a sharp edge, a series changes this many times as much as in the steps before and after together."""
OUTLINE_MODES = 6
ALONG = 0.96
"""Those modes of the outline account for at least this share of a split that only slices the range."""
ABRUPT = 0.98
"""One step accounts for more than this share of the slowest mode of two kinds, and for 0.81 of a range's."""
CHANGE_OVER = 1 / 16
"""Changes are taken over this share of the length, since those of single steps are mostly noise."""


def is_continuum(block: Floats, *, shaped: bool) -> bool:
    """Whether the rows fill a curve with no real gap. Series that are `shaped` may fill a sheet too.

    They are compared without warping, which breaks a range into lumps. Gaps are sought with their timing left out
    too, since groups whose timing varies within them stand apart only then.
    """
    square = euclidean(block)
    ranks = neighbour_ranks(square)
    thin = _is_curve(square) or (shaped and _is_sheet(ranks))
    if not thin or _has_gaps(ranks) or _has_rare_group(ranks):
        return False
    if not shaped:
        return True
    traits = _untimed(block)
    outline = _outline(square, min(OUTLINE_MODES, len(block) // 3))
    two_kinds = any(_splits_lengthwise(trait, outline) for trait in traits)
    return not (two_kinds or _has_gaps(_ranks_among(np.hstack(traits))))


def between_steps(block: Floats) -> Floats:
    """The series, each shifted and then widened or narrowed by up to half a step, if they have sharp edges.

    A sharp edge moves by whole steps, so that a smooth range of such shapes is recorded as a string of lumps.
    A few solid lumps are left as they are.
    """
    ranks = _ranks_among(block)
    if not _has_edges(block) or 1 < _parts(ranks, 6) == _parts(ranks, 3) <= FEW_LUMPS:
        return block
    shifts, widenings = np.random.default_rng(0).uniform(-0.5, 0.5, (2, len(block), 1, 1))
    before, _, after = _around(block)
    block = block + np.abs(shifts) * (np.where(shifts < 0, before, after) - block)
    around = _around(block)
    extremes = np.where(widenings < 0, around.min(axis=0), around.max(axis=0))
    return np.asarray(block + np.abs(widenings) * (extremes - block))


def _has_edges(block: Floats) -> bool:
    """Whether the largest change of most series is sharp."""
    around = _around(np.abs(np.diff(block, axis=1)))
    largest = around[1].argmax(axis=1)
    before, change, after = np.take_along_axis(around, largest[None, :, None], axis=2)
    return bool(np.mean(change > SHARP * (before + after)) > 0.5)


def _around(block: Floats) -> Floats:
    """The values one step earlier, the values themselves, and those one step later."""
    padded = np.pad(block, ((0, 0), (1, 1), (0, 0)), "edge")
    return np.stack([padded[:, :-2], block, padded[:, 2:]])


def own_dimensions(square: Floats, points: Floats) -> int:
    """The most leading coordinates, from 2, in which a cloud's neighbours are no more one-sided than the objects'.

    Classical scaling spends the others on bending the range that the objects fill.
    """
    cloud = np.random.default_rng(0).normal(size=points.shape) * points.std(axis=0)
    counts = range(3, points.shape[1] + 1)
    found = _one_sided(neighbour_ranks(square))
    return 2 + bisect(counts, found, key=lambda count: _one_sided(_ranks_among(cloud[:, :count])))


def _ranks_among(block: Floats) -> Ints:
    return neighbour_ranks(euclidean(block))


def _outline(square: Floats, modes: int) -> Floats:
    return slowest_modes(neighbour_graph(square, OUTLINE_SCALE * len(square)), modes)[1]


def _is_curve(square: Floats) -> bool:
    """The slowest modes of a curve's graph are the harmonics of a string or of a ring. Those of groups are steps."""
    modes = _outline(square, 4)
    along = np.pi * _places(modes[:, 0]) * (1, 2, 3)
    around = 2 * np.pi * _places(np.arctan2(modes[:, 0], modes[:, 1])) * (1, 2)
    as_string = _overlap(modes[:, :3], np.cos(along))
    as_ring = _overlap(modes, np.hstack([np.cos(around), np.sin(around)]))
    return max(as_string, as_ring) > HARMONIC


def _is_sheet(ranks: Ints) -> bool:
    """Neighbours are mutual in a sheet, however bent. Where objects vary in many ways, a few are neighbours of all."""
    return bool(_one_sided(ranks) < ONE_SIDED / len(ranks) ** 0.25)


def _one_sided(ranks: Ints) -> float:
    """The share of the weights of neighbours that is not returned. It grows with the number of dimensions."""
    weights = np.exp(-ranks / (MUTUAL_SCALE * math.sqrt(len(ranks))))
    np.fill_diagonal(weights, 0)
    return float(1 - (weights * weights.T).sum() / (weights**2).sum())


def _has_gaps(ranks: Ints) -> bool:
    """Whether links to the k nearest neighbours leave more parts than they would along an even curve.

    There, a gap is wider than the k before it together with a chance of 2⁻ᵏ. So about n 2⁻ᵏ gaps at most stay open,
    and their number follows Poisson's law. Ranks hold even where distances level off along a bend.
    """
    from scipy.special import gammainc

    open_gaps = {k: _parts(ranks, k) - 1 for k in LINKS}
    return any(gammainc(gaps, len(ranks) / 2**k) < CHANCE_OF_GAPS for k, gaps in open_gaps.items() if gaps)


def _parts(ranks: Ints, links: int) -> int:
    from scipy.sparse.csgraph import connected_components

    return int(connected_components(ranks <= links, directed=False)[0])


def _has_rare_group(ranks: Ints) -> bool:
    """A small group must seek neighbours across its gap, so only links that are returned count."""
    from scipy.sparse.csgraph import connected_components

    near = ranks <= MUTUAL_LINKS
    _, parts = connected_components(near & near.T, directed=False)
    return bool((np.bincount(parts) >= FEWEST_APART).sum() > 1)


def _splits_lengthwise(trait: Floats, outline: Floats) -> bool:
    """Whether the trait parts two kinds that run side by side: abruptly, and wherever they lie in the range."""
    split = _outline(euclidean(trait), 1)
    sides = np.sign(split - (split.min() + split.max()) / 2)
    return _overlap(split, sides) > ABRUPT and _overlap(split, outline) < ALONG


def _untimed(block: Floats) -> list[Floats]:
    """The sorted values, the sorted changes and the amplitude spectrum."""
    length = block.shape[1]
    lag = max(1, int(CHANGE_OVER * length))
    changes = block[:, lag:] - block[:, :-lag]
    padded = 2 * length  # Or spectra would bunch at whole numbers of cycles.
    amplitudes = np.abs(np.fft.rfft(block, padded, axis=1)) / math.sqrt(length)
    return [np.sort(block, axis=1), np.sort(changes, axis=1), amplitudes]


def _places(values: Floats) -> Floats:
    """A column of ranks, spread evenly between 0 and 1."""
    return (np.argsort(np.argsort(values))[:, None] + 0.5) / len(values)


def _overlap(first: Floats, second: Floats) -> float:
    """The least share of any mixture of the columns of `first` that those of `second` account for."""
    from scipy.linalg import subspace_angles

    return float(np.cos(subspace_angles(first - first.mean(axis=0), second).max()) ** 2)
