"""Trying the data against reference sets that have no groups."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.data.prepare.blocks import Transform
from explorer.engine.validity.continuum import between_steps, is_continuum, own_dimensions
from explorer.engine.validity.references import Cloud, Lopsided, along_a_line, euclidean
from explorer.engine.validity.separation import clearance, isolation, partedness

REFERENCE_SETS = 19
"""Of each kind."""
LEVEL = 0.05
"""Groups are claimed below this p-value."""


@dataclass(frozen=True, eq=False)
class Reference:
    """One kind of reference set."""

    label: str
    draw: Callable[[np.random.Generator], Floats]
    """Gives the square table of distances within one set."""
    data: Floats
    """The data's distances that are set against those."""


@dataclass(frozen=True)
class Sign:
    """One sign of groups."""

    label: str
    about: str
    measure: Callable[[Floats], Floats]
    least_spread: float
    """Reference sets are never taken to be more alike than this."""
    allowance: float
    """Their spread is widened by this factor, since no real data follows its reference exactly."""


SIGNS = (
    Sign(
        "Neighbours keep to themselves",
        "How nearly the links between nearest neighbours fall into separate parts.",
        partedness,
        least_spread=0.05,
        allowance=1.4,
    ),
    Sign(
        "Empty space around a group",
        "How far the best isolated groups lie from the rest, for their own width. It finds small and rare groups.",
        isolation,
        least_spread=0.2,
        allowance=2.0,
    ),
    Sign(
        "Gaps wider than the groups",
        "How far the gaps between all the clusters of some cut exceed their width. It works on very few series.",
        clearance,
        least_spread=0.8,
        allowance=1.5,
    ),
)


@dataclass(frozen=True, eq=False)
class Specimen:
    """What is tested: the objects' distances, and what it takes to treat reference sets alike."""

    square: Floats
    block: Floats
    """A row for each object."""
    measure: Callable[[Floats], Floats]
    """From such a block to its square table of distances."""
    scale: Transform | None = None
    binary: bool = False
    shaped: bool = False
    """Whether the objects are series, long enough to have a shape and a spectrum."""
    embedded: bool = False
    """Whether `block` only holds the points of classical scaling."""


@dataclass(frozen=True)
class Trial:
    """One sign in the data and in one kind of reference set, in standard deviations above the mean of those."""

    sign: Sign
    against: str
    data: float
    references: tuple[float, ...]
    needed: float
    """What the data must pass to be said to have groups."""
    p_value: float

    @property
    def passed(self) -> bool:
        return self.p_value < LEVEL


def run_trials(specimen: Specimen, progress: Progress) -> tuple[Trial, ...]:
    """For each sign, the trial in which the data did worst. They stop once no sign is left standing."""
    worst: dict[Sign, Trial] = {}
    for reference in _references(specimen):
        progress.stage("Looking for groups")
        found = _signs(reference.data)
        drawn = progress.map(partial(_drawn_signs, reference), range(1, REFERENCE_SETS + 1))
        for sign, data, references in zip(SIGNS, found, zip(*drawn, strict=True), strict=True):
            trial = _trial(sign, reference.label, data, np.array(references))
            worst[sign] = min(worst.get(sign, trial), trial, key=lambda each: each.data)
        if not any(trial.passed for trial in worst.values()):
            break
    return tuple(worst.values())


def _references(specimen: Specimen) -> Iterator[Reference]:
    def like_data(trait: str, cloud: Cloud | Lopsided) -> Reference:
        label = f"one cloud with the data's {trait}"
        return Reference(label, lambda random: specimen.measure(cloud.draw(random)), specimen.square)

    block = specimen.block
    if not specimen.binary:
        yield like_data("spread", Cloud(block, specimen.scale))
    if specimen.embedded:
        yield like_data("dimensions", Cloud(block[:, : own_dimensions(specimen.square, block)]))
    smooth = between_steps(block) if specimen.shaped else block
    if is_continuum(smooth, shaped=specimen.shaped):
        data = specimen.square if smooth is block else euclidean(smooth)  # Warping would make lumps again.
        yield Reference("an even spread along a curve", partial(along_a_line, len(block)), data)
    yield like_data("skew and tails", Lopsided(block, specimen.scale))


def _signs(square: Floats) -> list[Floats]:
    return [sign.measure(square) for sign in SIGNS]


def _drawn_signs(reference: Reference, seed: int) -> list[Floats]:
    return _signs(reference.draw(np.random.default_rng(seed)))


def _trial(sign: Sign, against: str, data: Floats, references: Floats) -> Trial:
    """Each set's best column counts. The p-value is Student's, multiplied by the number of such looks."""
    from scipy.special import stdtr, stdtrit

    spread = np.maximum(references.std(axis=0, ddof=1), sign.least_spread)
    scores = ((np.vstack([data, references]) - references.mean(axis=0)) / spread).max(axis=1).tolist()
    looks = len(SIGNS) * len(data)
    freedom = len(references) - 1
    p_value = min(1.0, looks * float(stdtr(freedom, -scores[0] / sign.allowance)))
    needed = -sign.allowance * float(stdtrit(freedom, LEVEL / looks))
    return Trial(sign, against, scores[0], tuple(scores[1:]), needed, p_value)
