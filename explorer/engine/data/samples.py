"""Data sets to start with. The synthetic ones come from seeded generators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.folders import resource
from explorer.engine.core.params import Keywords
from explorer.engine.core.registry import Method, registry
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.prepare.transforms import smooth

SYNTHETIC = "Synthetic data"


@dataclass(frozen=True, kw_only=True)
class Sample(Method):
    make: Callable[[], Dataset]
    k: int
    credit: str = SYNTHETIC
    settings: Keywords = field(default_factory=dict)

    def data(self) -> Dataset:
        return replace(self.make(), title=self.label, notes=(self.credit[0].lower() + self.credit[1:],))

    def preview(self) -> tuple[Floats, Ints]:
        """A few of the series, smoothed a little if they are long, and the kind of each."""
        data = self.make()
        assert data.series is not None
        kinds = np.unique(np.array(data.classes or [""] * len(data)), return_inverse=True)[1]
        count = 6 if data.classes else len(data)
        return smooth(data.series.block[:count], 1 + data.series.longest // 40)[:, :, 0], kinds[:count]


def labelled(values: Floats, kinds: Ints, kind_names: Sequence[str]) -> Dataset:
    """Generated series, each named after the kind that it was drawn from."""
    classes = [kind_names[kind] for kind in kinds]
    names = [f"{name} {row // len(kind_names) + 1}" for row, name in enumerate(classes)]
    return Dataset(names=names, series=Series.of(values), annotations={"kind": classes}, class_column="kind")


def cylinder_bell_funnel(n: int = 150, length: int = 128, seed: int = 0) -> Dataset:
    """Saito's (1994) three shapes, each with a random onset and duration."""
    rng = np.random.default_rng(seed)
    time = np.arange(length) / length
    kinds = np.arange(n) % 3
    onset = rng.uniform(1 / 8, 1 / 4, (n, 1))
    duration = rng.uniform(1 / 4, 3 / 4, (n, 1))
    through = (time - onset) / duration
    shapes = np.choose(kinds[:, None], [np.ones_like(through), through, 1 - through]) * (
        abs(through - 0.5) <= 0.5
    )
    values = rng.normal(6, 1, (n, 1)) * shapes + rng.normal(size=(n, length))
    return labelled(values, kinds, ("cylinder", "bell", "funnel"))


def control_charts(n: int = 120, length: int = 60, seed: int = 0) -> Dataset:
    """The six patterns of Alcock and Manolopoulos (1999)."""
    rng = np.random.default_rng(seed)
    time = np.arange(length)
    kinds = np.arange(n) % 6
    cycle = rng.uniform(10, 15, (n, 1)) * np.sin(2 * np.pi * time / rng.uniform(10, 15, (n, 1)))
    trend = rng.uniform(0.2, 0.5, (n, 1)) * time
    shift = rng.uniform(7.5, 20, (n, 1)) * (time > rng.uniform(length / 3, 2 * length / 3, (n, 1)))
    patterns = np.choose(kinds[:, None], [0 * trend, cycle, trend, -trend, shift, -shift])
    values = 30 + patterns + rng.uniform(-6, 6, (n, length))
    return labelled(values, kinds, ("steady", "cyclic", "rising", "falling", "step up", "step down"))


def shifted_peaks(n: int = 36, length: int = 100, seed: int = 0) -> Dataset:
    rng = np.random.default_rng(seed)
    kinds = np.arange(n) % 3
    time = np.arange(length) / length - rng.uniform(0.38, 0.62, (n, 1))

    def peak(at: float) -> Floats:
        return np.exp(-(((time - at) / 0.035) ** 2))

    shapes = np.choose(kinds[:, None], [peak(0), peak(-0.08) + peak(0.08), peak(-0.05) - peak(0.05)])
    return labelled(
        shapes + rng.normal(0, 0.03, (n, length)), kinds, ("one peak", "two peaks", "peak and dip")
    )


def el_nino() -> Dataset:
    header, *rows = (
        line.split(",") for line in resource("samples/elnino.csv").read_text("ascii").splitlines()
    )
    return Dataset(
        names=[row[0] for row in rows],
        series=Series.of(np.array([row[1:] for row in rows], float)),
        channels=("°C",),
        axis=Axis([month.strip('"').title() for month in header[1:]]),
    )


SAMPLES = registry(
    Sample(
        key="el_nino",
        label="El Niño years",
        summary="Monthly sea temperature off Peru, 1950 to 2010. Which years ran warm?",
        credit="Public-domain data from NOAA",
        make=el_nino,
        settings={"metric": "euclidean", "normalize": "none"},
        k=5,
    ),
    Sample(
        key="cbf",
        label="Cylinder, bell, funnel",
        summary="Three noisy shapes that start and end at different times.",
        make=cylinder_bell_funnel,
        settings={"metric": "dtw", "normalize": "none", "window": "40%"},
        k=3,
    ),
    Sample(
        key="control_charts",
        label="Control charts",
        summary="Six ways for a process to behave: steady, cycles, trends and steps.",
        make=control_charts,
        settings={"metric": "dtw", "window": "30%"},
        k=6,
    ),
    Sample(
        key="shifted_peaks",
        label="Shifted peaks",
        summary="The same events, early or late. Narrow the window and watch them mix.",
        make=shifted_peaks,
        settings={"metric": "dtw", "window": "25%"},
        k=3,
    ),
)
