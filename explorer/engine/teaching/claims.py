"""What a lesson says about its data, in a form that can be checked by running it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.teaching.measures import MEASURES, Case, Measurement, Setup


class Written(float):
    """A number that remembers its last written place: 0.80 stands for 0.795 to 0.805."""

    def __init__(self, text: str) -> None:
        place = Decimal(text).as_tuple().exponent
        self.slack = float(f"0.5000001e{place}") if isinstance(place, int) else 0.0


@dataclass(frozen=True)
class Claim:
    says: str
    """The words of the step that make the claim."""
    setup: Setup
    measure: str
    of: Sequence[str]
    equals: Any = None
    above: float | None = None
    below: float | None = None

    def find(self, progress: Progress) -> Measurement:
        return MEASURES[self.measure].take(Case(self.setup, self.setup.run(progress), self.of, progress))

    def accepts(self, found: Any) -> bool:
        if not isinstance(found, int | float | np.number):
            return found is not None and bool(found == self.equals)
        return bool(
            (self.equals is None or _matches(float(found), self.equals))
            and (self.above is None or found > self.above)
            and (self.below is None or found < self.below)
        )

    def fault(self, progress: Progress) -> str:
        """What is found instead, or nothing if the claim holds."""
        try:
            found = self.find(progress).value
        except InputError as error:
            return f"that cannot be checked. {error}"
        shown = f"{found:.4g}" if isinstance(found, float) else found
        return "" if self.accepts(found) else f'the measure "{self.measure}" gives {shown}.'


def _matches(found: float, written: object) -> bool:
    slack = written.slack if isinstance(written, Written) else 1e-9
    return isinstance(written, int | float) and abs(found - written) <= slack
