"""Whether there are groups at all: the data set against reference sets that have none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import counted
from explorer.engine.validity.references import Cloud
from explorer.engine.validity.separation import isolation, partedness

REFERENCE_SETS = 19
LEVEL = 0.05
"""Groups are claimed below this p-value."""
FEWEST = 6
"""With fewer different series, nothing is tested."""
ENOUGH = 12
"""With fewer, only very clear groups show, so that finding none says little."""


class Finding(Enum):
    GROUPS = auto()
    COPIES = auto()
    CLOUD = auto()
    TOO_FEW = auto()
    IDENTICAL = auto()


@dataclass(frozen=True)
class Trial:
    """One measure of separation, in standard deviations from the mean of the reference sets."""

    label: str
    data: float
    references: tuple[float, ...]
    needed: float
    """What the data must pass to be said to have groups."""
    p_value: float


@dataclass(frozen=True)
class Verdict:
    """Whether the series fall into groups, as `Analysis.verdict` gives it. `str` puts it in words.

    Attributes
    ----------
    groups : bool
        Whether the data separates more clearly than data like it that has no groups.
    p_value : float
        Roughly how often data with no groups would separate as well. It is 1 where nothing was tested.
    k : int
        The number of clusters in the recommended cut if there are groups, and otherwise 1.

    Examples
    --------
    >>> verdict = explorer.cluster([[0], [1], [2], [3], [500], [501], [502], [503]]).verdict()
    >>> verdict.groups, verdict.k
    (True, 2)
    """

    finding: Finding
    recommended_k: int
    tested: int
    """How many different series were looked at."""
    p_value: float = 1.0
    trials: tuple[Trial, ...] = field(default=(), repr=False)
    sampled: bool = False

    @property
    def groups(self) -> bool:
        return self.finding in (Finding.GROUPS, Finding.COPIES)

    @property
    def k(self) -> int:
        return self.recommended_k if self.groups else 1

    @property
    def headline(self) -> str:
        """A few words."""
        if self.groups:
            return "Real groups"
        return "Cannot tell" if self.finding is Finding.TOO_FEW else "No groups found"

    @property
    def explanation(self) -> str:
        """What follows the headline."""
        cut = f"the recommended cut has {counted(self.k, 'cluster')}"
        return {
            Finding.GROUPS: f"the series separate more clearly than data with none, and {cut}.",
            Finding.COPIES: f"the series are copies of {self.tested} different ones, and {cut}.",
            Finding.CLOUD: "the clusters are slices of one cloud.",
            Finding.TOO_FEW: f"with only {self.tested} different series, the program cannot tell groups from chance.",
            Finding.IDENTICAL: "all the series are identical.",
        }[self.finding]

    def __str__(self) -> str:
        return f"{self.headline}: {self.explanation}"


def run_trials(
    block: Floats, cloud: Cloud, measure: Callable[[Floats], Floats], progress: Progress
) -> tuple[Trial, ...]:
    """`measure` gives the square table of distances among the objects of a block."""

    def separation(seed: int) -> tuple[Floats, Floats]:
        square = measure(cloud.draw(np.random.default_rng(seed)) if seed else block)
        return partedness(square), np.log(isolation(square) + 1e-3)

    parted, isolated = zip(*progress.map(separation, range(REFERENCE_SETS + 1)), strict=True)
    return _trial("Few links between parts", np.array(parted)), _trial(
        "Empty space around groups", np.array(isolated)
    )


def _trial(label: str, values: Floats) -> Trial:
    """`values` has a row for the data, then one for each reference set. Each row's best column counts."""
    from scipy.special import stdtr, stdtrit

    references = values[1:]
    spread = np.maximum(references.std(axis=0, ddof=1), 0.02)
    scores = ((values - references.mean(axis=0)) / spread).max(axis=1)
    looks = 2 * values.shape[1]
    freedom = REFERENCE_SETS - 1
    p_value = min(1.0, looks * float(stdtr(freedom, -scores[0])))
    needed = -float(stdtrit(freedom, LEVEL / looks))
    return Trial(label, float(scores[0]), tuple(scores[1:].tolist()), needed, p_value)
