"""Whether there are groups at all, and how that is put in words."""

from dataclasses import dataclass, field
from enum import Enum, auto

from explorer.engine.core.text import counted
from explorer.engine.validity.trials import Trial


class Finding(Enum):
    GROUPS = auto()
    COPIES = auto()
    CLOUD = auto()
    TOO_FEW = auto()
    IDENTICAL = auto()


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
    """The evidence: one for each sign of groups, if anything was tested."""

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
        cut = f" The recommended cut has {counted(self.k, 'cluster')}."
        return self.grounds + cut if self.groups else self.grounds

    @property
    def grounds(self) -> str:
        """The same without the recommended cut, for where that stands beside it."""
        return {
            Finding.GROUPS: "the series separate more clearly than similar data with no groups.",
            Finding.COPIES: f"the series are copies of {self.tested} different ones.",
            Finding.CLOUD: "the clusters are slices of one cloud.",
            Finding.TOO_FEW: f"with only {self.tested} different series, one cannot tell groups from chance.",
            Finding.IDENTICAL: "all the series are identical.",
        }[self.finding]

    def __str__(self) -> str:
        return f"{self.headline}: {self.explanation}"
