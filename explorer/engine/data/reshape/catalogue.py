"""Every step of reshaping, in the order in which they run."""

from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import registry
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.reshape.step import ReshapingStep
from explorer.engine.data.steps import steps_to_run

RESHAPING: dict[str, ReshapingStep] = registry()


def reshape(source: Dataset, given: Values, progress: Progress) -> Dataset:
    """The source itself, if no step is set."""
    data = source
    for step, values in steps_to_run(RESHAPING, given):
        progress.stage(step.label)
        data = step.apply(data, values, progress)
    return data
