"""What the steps of reshaping and of preparation have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from explorer.engine.core.params import Param, Values
from explorer.engine.core.registry import Method
from explorer.engine.data.dataset import Kind


@dataclass(frozen=True, kw_only=True)
class Step(Method):
    """A step runs if any of its parameters is set. Their keys are keywords of `explorer.cluster`."""

    phrase: Callable[[Values], str] = lambda values: ""
    """A word or two for headings, such as "smoothed over 3"."""
    sentence: Callable[[Values], str] = lambda values: ""
    """For the methods paragraph."""
    kinds: tuple[Kind, ...] = ("series",)
    """The kinds of data for which the window offers it."""
    always: bool = False
    """Whether it also runs on its defaults."""
    runs: Callable[[Values], object] | None = None
    """Whether the values given call for it, where some of its parameters only say how."""

    def is_set(self, given: Values) -> bool:
        return bool(self.runs(given)) if self.runs else any(param.key in given for param in self.params)


AnyStep = TypeVar("AnyStep", bound=Step)


def steps_to_run(steps: Mapping[str, AnyStep], given: Values) -> list[tuple[AnyStep, Values]]:
    """In the registry's order, each with all its values. `given` holds those that are not the default."""
    wanted = [step for step in steps.values() if step.always or step.is_set(given)]
    return [(step, step.values(given)) for step in wanted]


def params_of(steps: Mapping[str, Step]) -> dict[str, Param]:
    return {param.key: param for step in steps.values() for param in step.params}
