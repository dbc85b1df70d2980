"""Synthetic data for the sandbox and for lessons.

Each kind of randomness has a stream of its own, so that one slider changes one thing and nothing jumps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.params import Keywords, Number
from explorer.engine.core.registry import Method, registry
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.samples import SYNTHETIC, labelled
from explorer.engine.teaching.plane import FIELD, letters, points

POINTS = "Points on a plane"
SERIES = "Series"
LONG = "One long series"
LENGTH = 60
MIDDLE = np.mean(FIELD, axis=1)
SEED = Number(
    "seed", "The seed", "Another seed gives other random draws.", default=0, low=0, high=10**6, whole=True
)


@dataclass(frozen=True, kw_only=True)
class Generator(Method):
    make: Callable[..., Dataset]
    """Takes the seed, and the parameters by key."""

    def data(self, given: Keywords) -> Dataset:
        made = self.make(int(SEED.parse(given.get(SEED.key, SEED.default))), **self.values(given))
        return replace(made, title=self.label, notes=(SYNTHETIC,))


def _groups(default: int, most: int) -> Number:
    return Number(
        "groups", "Groups", "How many kinds there truly are.", default=default, low=1, high=most, whole=True
    )


def _size(default: int) -> Number:
    return Number(
        "size", "Group size", "How many there are of each kind.", default=default, low=2, high=40, whole=True
    )


def _noise(default: float) -> Number:
    return Number("noise", "Noise", "How far members stray from their kind.", default=default, low=0, high=1)


def _shift(default: float, summary: str = "How much earlier or later each series may come.") -> Number:
    return Number("shift", "Shift", summary, default=default, low=0, high=1)


OUTLIERS = Number(
    "outliers", "Outliers", "How many belong to no group.", default=0, low=0, high=8, whole=True
)


def _stream(seed: int, use: int) -> np.random.Generator:
    return np.random.default_rng([seed, use])


def _scattered(seed: int, count: int) -> Floats:
    return np.asarray(MIDDLE * _stream(seed, 9).uniform(0.06, 1.94, (count, 2)))


def _on_plane(seed: int, places: Floats, kinds: Sequence[str], noise: float, outliers: int) -> Dataset:
    places = np.vstack(
        [places + noise * _stream(seed, 0).normal(size=places.shape), _scattered(seed, outliers)]
    )
    data = points(np.clip(places, *np.transpose(FIELD)))
    return replace(data, annotations={"kind": [*kinds, *["outlier"] * outliers]}, class_column="kind")


def _around(angles: ArrayLike) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def blobs(seed: int, groups: int, size: int, noise: float, shift: float, outliers: int) -> Dataset:
    kinds = np.arange(groups * size) % groups
    centres = MIDDLE + (groups > 1) * shift * _around(0.5 + 2 * np.pi * kinds / groups) * (6.0, 3.6)
    return _on_plane(seed, centres, ["ABCDEF"[kind] for kind in kinds], 2 * noise, outliers)


def bridged(seed: int, size: int, bridge: int, noise: float, outliers: int) -> Dataset:
    sides = np.arange(2 * size) % 2
    turn = np.arange(2 * size) // 2
    discs = 2.0 * _around(2.4 * turn) * np.sqrt((turn[:, None] + 0.5) / size)  # Even, as a sunflower's seeds.
    across = np.linspace(-2.4, 2.4, bridge + 2)[1:-1]
    places = MIDDLE + np.vstack([discs + np.outer(2 * sides - 1, (4.2, 0)), np.outer(across, (1, 0))])
    kinds = [("left", "right")[side] for side in sides] + ["bridge"] * bridge
    return _on_plane(seed, places, kinds, noise, outliers)


def rings(seed: int, size: int, noise: float, outliers: int) -> Dataset:
    circles = [
        reach * _around(2 * np.pi * np.arange(count) / count)
        for reach, count in ((1.2, size), (4.3, 3 * size))
    ]
    return _on_plane(
        seed, MIDDLE + np.vstack(circles), ["inner"] * size + ["outer"] * 3 * size, noise, outliers
    )


def _in_time(seed: int, clean: Floats, kinds: Ints, names: Sequence[str], noise: float) -> Dataset:
    return labelled(clean + noise * _stream(seed, 0).normal(size=clean.shape), kinds, names)


def _annotated(data: Dataset, heading: str, words: Sequence[str], codes: Ints) -> Dataset:
    return replace(data, annotations={**data.annotations, heading: [words[code] for code in codes]})


def _times(seed: int, count: int, shift: float) -> Floats:
    return np.linspace(0, 1, LENGTH) - 0.25 * shift * _stream(seed, 1).uniform(-1, 1, (count, 1))


def _bump(time: Floats, at: float | Floats, width: float = 0.06) -> Floats:
    return np.exp(-(((time - at) / width) ** 2))


def shapes(seed: int, groups: int, size: int, noise: float, shift: float, outliers: int) -> Dataset:
    kinds = np.arange(groups * size) % groups
    time = _times(seed, len(kinds), shift)
    forms = {
        "peak": 3 * _bump(time, 0.5, 0.08) - 1,
        "step": 1.5 * np.tanh(30 * (time - 0.5)),
        "wave": 1.5 * np.sin(6 * np.pi * time),
        "dip": 1 - 3 * _bump(time, 0.5, 0.08),
        "slide": np.clip(2 - 4 * time, -2, 2),
    }
    data = _in_time(
        seed, np.array(list(forms.values()))[kinds, np.arange(len(kinds))], kinds, list(forms)[:groups], noise
    )
    assert data.series and data.classes
    walks = 2 * np.sin(0.5 * _stream(seed, 2).normal(size=(outliers, LENGTH, 1)).cumsum(axis=1))
    return replace(
        data,
        names=[*data.names, *(f"outlier {number + 1}" for number in range(outliers))],
        series=Series.of(np.vstack([data.series.block, walks])),
        annotations={"kind": [*data.classes, *["outlier"] * outliers]},
    )


def shops(seed: int, size: int, noise: float) -> Dataset:
    kinds = np.arange(2 * size) % 2
    large = np.arange(2 * size) // 2 % 2
    season = np.outer(2.0 * kinds - 1, np.cos(np.linspace(0, 2 * np.pi, LENGTH)))
    data = _in_time(seed, 4 + season, kinds, ("summer", "winter"), noise)
    assert data.series
    factors = np.where(large, 25, 5) * _stream(seed, 1).uniform(0.9, 1.1, len(kinds))
    data = replace(data, series=Series.of(data.series.block * factors[:, None, None]))
    return _annotated(data, "shop", ("small", "large"), large)


def rush_hours(seed: int, size: int, noise: float, shift: float) -> Dataset:
    kinds = np.arange(3 * size) % 3
    clean = 3.5 * _bump(_times(seed, len(kinds), shift), 0.2 + 0.3 * kinds[:, None], 0.03) - 1
    return _in_time(seed, clean, kinds, ("morning", "noon", "evening"), noise)


def rhythms(seed: int, size: int, noise: float) -> Dataset:
    kinds = np.arange(2 * size) % 2
    late = np.arange(2 * size) // 2 % 2
    time = np.linspace(0, 1, 4 * LENGTH)
    phases = _stream(seed, 1).uniform(0, 2 * np.pi, (len(kinds), 1))
    ripple = 0.8 * np.sin(2 * np.pi * np.where(kinds, 48, 16)[:, None] * time + phases)
    data = _in_time(
        seed, ripple + 2 * _bump(time, 0.3 + 0.4 * late[:, None], 0.15), kinds, ("slow", "fast"), noise
    )
    return _annotated(data, "swell", ("early", "late"), late)


def stocks(seed: int, size: int, noise: float) -> Dataset:
    kinds = np.arange(3 * size) % 3
    days = 250
    news = _stream(seed, 1).normal(0, 0.01, (3, days))[kinds]
    drifts = _stream(seed, 2).normal(0, 0.002, (len(kinds), 1))
    returns = news + drifts + 0.02 * noise * _stream(seed, 0).normal(size=news.shape)
    dear = np.arange(len(kinds)) % 2
    data = labelled(
        np.where(dear, 150, 30)[:, None] * np.exp(returns.cumsum(axis=1)), kinds, ("bank", "oil", "tech")
    )
    return _annotated(data, "price", ("cheap", "dear"), dear)


def walks(seed: int, groups: int, size: int, noise: float) -> Dataset:
    """The walks of a group share part of their steps. With all noise, they share none."""
    kinds = np.arange(groups * size) % groups
    shared = _stream(seed, 1).normal(size=(groups, LENGTH))[kinds]
    own = _stream(seed, 0).normal(size=shared.shape)
    steps = np.sqrt(1 - noise**2) * shared + noise * own
    data = Dataset(
        names=[f"series {row + 1}" for row in range(len(kinds))], series=Series.of(steps.cumsum(axis=1))
    )
    if noise == 1:
        return data
    return replace(_annotated(data, "kind", "ABCDEF", kinds), class_column="kind")


def office(seed: int, weeks: int, noise: float) -> Dataset:
    """It is shut at weekends and on one Wednesday, and on one Friday the machines are left on."""
    hours = np.datetime64("2024-01-08T00:00") + np.arange(weeks * 7 * 24) * np.timedelta64(1, "h")
    day, hour = np.divmod(np.arange(len(hours)), 24)
    working = (day % 7 < 5) & (day != 16)
    load = 20 + 60 * working * np.exp(-(((hour - 12.5) / 5) ** 4))
    load[(day == 11) & (hour > 12)] = 80
    load += 10 * noise * _stream(seed, 0).normal(size=len(hours))
    labels = [str(each).replace("T", " ") for each in hours]
    axis = Axis(labels, hours.astype(np.int64) / (24 * 60))
    return Dataset(names=["office"], series=Series.of(load[None]), channels=("kW",), axis=axis)


def _first_sketches(_: int) -> Dataset:
    ramp = np.linspace(-1.5, 1.5, LENGTH)
    return Dataset(names=letters(2), series=Series.of(np.array([ramp, -ramp])))


GENERATORS = registry(
    Generator(
        key="blobs",
        label="Round groups",
        family=POINTS,
        summary="Clouds of points around a few centres.",
        params=(
            _groups(3, 6),
            _size(5),
            _noise(0.35),
            _shift(0.8, "How far apart the centres are."),
            OUTLIERS,
        ),
        make=blobs,
    ),
    Generator(
        key="bridge",
        label="Two groups and a bridge",
        family=POINTS,
        summary="A thin line of points leads from one group to the other.",
        params=(
            _size(12),
            Number(
                "bridge",
                "Bridge",
                "How many points lie between the groups.",
                default=7,
                low=0,
                high=12,
                whole=True,
            ),
            _noise(0.08),
            OUTLIERS,
        ),
        make=bridged,
    ),
    Generator(
        key="rings",
        label="Rings",
        family=POINTS,
        summary="One ring inside another. Which linkage tells them apart?",
        params=(_size(9), _noise(0.1), OUTLIERS),
        make=rings,
    ),
    Generator(
        key="scatter",
        label="No groups",
        family=POINTS,
        summary="Points thrown down at random.",
        params=(
            Number("count", "Points", "How many points there are.", default=40, low=3, high=200, whole=True),
        ),
        make=lambda seed, count: points(_scattered(seed, count)),
    ),
    Generator(
        key="own_points",
        label="Your own points",
        family=POINTS,
        summary="Two points to start from.",
        make=lambda _: points(np.array([[6.0, 5.0], [10.0, 5.0]])),
    ),
    Generator(
        key="shapes",
        label="Shapes",
        family=SERIES,
        summary="Peaks, steps, waves, dips and slides.",
        params=(_groups(3, 5), _size(3), _noise(0.1), _shift(0.15), OUTLIERS),
        make=shapes,
    ),
    Generator(
        key="rush_hours",
        label="Rush hours",
        family=SERIES,
        summary="One peak a day: in the morning, at noon or in the evening.",
        params=(_size(6), _noise(0.1), _shift(0.3)),
        make=rush_hours,
    ),
    Generator(
        key="rhythms",
        label="Swell and ripple",
        family=SERIES,
        summary="An early or late swell, with a slow or fast ripple on it.",
        params=(_size(8), _noise(0.1)),
        make=rhythms,
    ),
    Generator(
        key="shops",
        label="Shops",
        family=SERIES,
        summary="Small and large shops that sell most in summer or in winter.",
        params=(_size(8), _noise(0.15)),
        make=shops,
    ),
    Generator(
        key="stocks",
        label="Invented stocks",
        family=SERIES,
        summary="A year of made-up prices. The stocks of a sector share their daily news.",
        params=(_size(5), _noise(0.3)),
        make=stocks,
    ),
    Generator(
        key="walks",
        label="Random walks",
        family=SERIES,
        summary="Each value is the last plus a random step. With less noise, a group shares its steps.",
        params=(_groups(3, 6), _size(12), _noise(0.35)),
        make=walks,
    ),
    Generator(
        key="office",
        label="An invented office",
        family=LONG,
        summary="Hourly use of electricity, with a holiday and a night when the machines stayed on.",
        params=(
            Number("weeks", "Weeks", "How long it runs.", default=8, low=3, high=104, whole=True),
            _noise(0.2),
        ),
        make=office,
    ),
    Generator(
        key="own_series",
        label="Your own sketches",
        family=SERIES,
        summary="Two lines to start from.",
        make=_first_sketches,
    ),
)
