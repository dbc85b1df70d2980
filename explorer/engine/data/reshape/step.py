"""What a step of reshaping is."""

from collections.abc import Callable
from dataclasses import dataclass

from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.steps import Step


@dataclass(frozen=True, kw_only=True)
class ReshapingStep(Step):
    apply: Callable[[Dataset, Values, Progress], Dataset]
