"""What a metric is: a registry entry that turns a list of series into a way to measure tiles of pairs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.cache import Cache
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method
from explorer.engine.data.dataset import Kind, Series

Measure = Callable[[slice, slice, Progress], Floats]
"""Gives the distances of some series (rows) to others (columns), as a new array.

Only the entries whose row comes before their column count. The others may hold any finite number.
"""

Pace = Callable[[Series, Values], float]
"""Roughly the seconds that one pair takes on one thread."""

Floor = Callable[[Series, float], Floats]
"""For each series, the distance up to which another differs only by a given share of rounding error."""

STRETCHED = "Series of unequal length are stretched to one length first."


class Request(NamedTuple):
    series: Series
    values: Values
    categories: Ints | None
    progress: Progress


def per_value(nanoseconds: float) -> Pace:
    return lambda series, values: (3 + nanoseconds * series.longest * series.channels) * 1e-9


ONE_PASS = per_value(0.065)


def in_units(series: Series, rounding: float) -> Floats:
    return rounding * series.magnitudes


def in_summed_units(series: Series, rounding: float) -> Floats:
    """For a distance that adds up the size of every difference."""
    return in_units(series, rounding) * np.sqrt(series.lengths * series.channels)


def unitless(series: Series, rounding: float) -> Floats:
    return np.full(len(series), rounding * series.longest)


def squared_angle(series: Series, rounding: float) -> Floats:
    return np.full(len(series), rounding**2)


@dataclass(frozen=True, kw_only=True)
class Metric(Method):
    prepare: Callable[[Request], Measure] | None = None
    transform: Callable[[Request], Floats] | None = None
    """In place of `prepare`: a row of numbers for each series. The distances are Euclidean between them."""
    coordinates: Callable[[Request, Cache], Floats] | None = None
    """Likewise, where finding them is most of the work, so that it is done once and shows its own stages.

    It may keep in the cache whatever serves other values of its parameters too.
    """
    plain: str = ""
    """If its distances follow ranks of neighbours: the key of the metric that measures one pair alone."""
    pace: Pace = ONE_PASS
    floor: Floor | None = None
    """Distances up to this are 0. A metric that rounding cannot move, as of ranks, has none."""
    notes: str = f"{STRETCHED} Channels are laid end to end."
    """How unequal lengths, several channels and special cases are handled."""
    euclidean: bool = False
    """Whether the distances are Euclidean in some space, as centroid and median linkage need."""
    elastic: bool = False
    """Whether it takes unequal lengths as they are. The others must be given series of one length."""
    separable: bool = True
    """Whether a pair's distance is the same whatever other series there are."""
    scaling: str = "zscore"
    """The `normalize` key that suits it."""
    kinds: tuple[Kind, ...] = ("series", "features")

    def through_neighbours(self) -> "Metric":
        """How its neighbour graph is named and may be used. `neighbour_coordinates` does the work."""
        return replace(
            self,
            label=f"{self.label} neighbours",
            formula=f"{self.formula}. Each series' nearest neighbours by this were ranked, the ranks made a "
            "weighted graph, and the distance was Euclidean between the series' places in its spectral embedding",
            plain=self.key,
            euclidean=True,
            separable=False,
        )

    def refusal(self, kind: Kind) -> str:
        """Why it cannot be used on such data, or "" if it can."""
        if kind == "distances":
            return "" if kind in self.kinds else "The data is already a table of distances."
        if "distances" in self.kinds:
            return "The data holds values, not distances."
        if kind not in self.kinds:
            if kind == "features":
                return "It needs values in time order, and this table's columns are not times."
            return "It is for tables whose columns are different variables, not for series."
        return ""
