"""What a step of reshaping is."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.engine.core.notes import Note
from explorer.engine.core.params import Values
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.steps import Step


@dataclass(frozen=True)
class Reshaped:
    data: Dataset
    outcome: str
    """For the line of steps, such as "365 days"."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ReshapingStep(Step):
    apply: Callable[[Dataset, Values], Reshaped]
