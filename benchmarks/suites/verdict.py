"""How often the verdict is wrong, and how long it takes.

`EXPLORER_SEED` gives other invented sets, and `EXPLORER_ROUNDS` that many times as many.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import explorer
from benchmarks.harness import Row, timed, walks
from benchmarks.invented import WITH_GROUPS, WITHOUT_GROUPS, series
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Analysis

SIZES = (12, 20, 20, 40, 60, 60, 100, 150, 300)
REPEATS = 5


def _claimed(data: Dataset) -> bool:
    return explorer.cluster(data).verdict().groups


def _share(work: str, wrong: list[bool], goal: float | None = None) -> Row:
    return Row(f"{work} ({sum(wrong)} of {len(wrong)})", 100 * float(np.mean(wrong)), goal=goal, unit="%")


def _seconds(analysis: Analysis) -> float:
    return timed(analysis.verdict, budget=0)[0]


def run() -> Iterator[Row]:
    random = np.random.default_rng(int(os.environ.get("EXPLORER_SEED", "0")))
    rounds = int(os.environ.get("EXPLORER_ROUNDS", "1"))
    everywhere = []
    for name, family in WITHOUT_GROUPS.items():
        wrong = [_claimed(family(random, n)) for n in SIZES * rounds]
        everywhere += wrong
        yield _share(f"Groups claimed in {name}", wrong)
    yield _share("Groups claimed in all sets that have none", everywhere, goal=5)

    everywhere = []
    for name, planted in WITH_GROUPS.items():
        wrong = [not _claimed(planted(random)) for _ in range(REPEATS * rounds)]
        everywhere += wrong
        yield _share(f"Groups missed in {name}", wrong)
    yield _share("Groups missed in all planted sets", everywhere, goal=0.5)

    if corpus := os.environ.get("EXPLORER_CORPUS"):
        paths = sorted(Path(corpus, "labelled").glob("*.npz"))
        missed = {path.stem: not _claimed(series(np.load(path)["X"])) for path in paths}
        names = ", ".join(name for name, wrong in missed.items() if wrong) or "none"
        yield _share(f"Groups missed in labelled sets: {names}", list(missed.values()), goal=10)

    apart = walks(1000, 128) + np.outer(np.arange(1000) % 3, np.sin(np.arange(128))) * 2
    yield Row("Verdict on 1,000 × 128 with no groups", _seconds(explorer.cluster(walks(1000, 128))), goal=2)
    yield Row("Verdict on 1,000 × 128 with groups", _seconds(explorer.cluster(apart)), goal=2)
