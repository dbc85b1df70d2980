"""Whole jobs through the API, the command line and the window; each preparation step; each export."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np
from scipy.spatial.distance import pdist

import explorer
from benchmarks.driver import Driver
from benchmarks.harness import Row, timed, walks
from explorer.engine.core.progress import Progress
from explorer.engine.data.prepare import SCALINGS
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.keywords import parse_spec
from explorer.engine.model.stages import Stages
from explorer.engine.readers import as_dataset
from explorer.export import CONTENTS

FOR_OTHER_DATA = "moves", "calendar", "plane", "comparison", "steps", "worksheet"
STEPS = {"detrend": True, "difference": 1, "smooth": 7, "shorten": 31}


def run() -> Iterator[Row]:
    yield from array_to_tree()
    yield from preparation()
    driver = Driver()
    with tempfile.TemporaryDirectory() as folder:
        yield from three_ways(driver, Path(folder))
        yield from exports(driver, Path(folder))
    driver.close()


def array_to_tree() -> Iterator[Row]:
    ours = partial(explorer.cluster, metric="euclidean", normalize="none", threads=1)
    ours(walks(50, 128))
    for n, length in ((10_000, 128), (3001, 37), (301, 2003)):
        x = walks(n, length)
        seconds, analysis = timed(partial(ours, x), 4)
        theirs, linkage = timed(lambda x=x: fastcluster.linkage(pdist(x), "ward"), 4)
        assert np.allclose(analysis.tree.heights, linkage[:, 2])
        yield Row(
            f"Array to tree, Euclidean and Ward, {n:,} × {length:,}, one thread",
            seconds,
            "pdist + fastcluster",
            theirs,
            3,
        )


def preparation() -> Iterator[Row]:
    def prepare(data: explorer.Dataset, **options: object) -> object:
        return Stages(data, parse_spec(options), Progress()).prepared

    block = walks(10_000, 509) + 10
    even = as_dataset(block)
    for key in SCALINGS:
        yield Row(
            f"Scaling {key}, 10,000 × 509", timed(partial(prepare, even, normalize=key), 0.3)[0], goal=0.2
        )
    for key, value in STEPS.items():
        yield Row(
            f"{key.capitalize()} and z-score, 10,000 × 509",
            timed(partial(prepare, even, **{key: value}), 0.3)[0],
            goal=0.3,
        )
    ragged = as_dataset([row[: 20 + index % 489] for index, row in enumerate(block)])
    yield Row(
        "Stretch and z-score 10,000 unequal series",
        timed(partial(prepare, ragged, metric="euclidean"), 0.3)[0],
        goal=0.5,
    )
    block[np.random.default_rng(0).random(block.shape) < 0.05] = np.nan
    yield Row(
        "Fill 5% gaps and z-score, 10,000 × 509", timed(partial(prepare, as_dataset(block)), 0.3)[0], goal=0.5
    )


def three_ways(driver: Driver, folder: Path) -> Iterator[Row]:
    for n, length in ((97, 61), (3001, 173)):
        path, size = folder / f"{n}.csv", f"CSV to clusters, {n:,} × {length}"
        np.savetxt(path, walks(n, length), "%.5f", ",")
        yield Row(
            f"{size}: API",
            timed(lambda path=path: explorer.cluster(explorer.load(path)).cut().silhouettes, 4)[0],
        )
        command = [sys.executable, "-m", "explorer", "cluster", path]
        yield Row(
            f"{size}: command line",
            timed(partial(subprocess.run, command, capture_output=True, check=True), 4)[0],
        )
        yield Row(
            f"{size}: window, with every rule for k",
            min(driver.time(driver.window.files.open, [str(path)]) for _ in range(2)),
        )


def exports(driver: Driver, folder: Path) -> Iterator[Row]:
    driver.open(as_dataset(walks(10_000, 128)))
    driver.time(lambda: driver.document.cutting.cut_at(ByCount(6)))
    stalls = {}
    for key, content in CONTENTS.items():
        for suffix in content.suffixes[: 1 if key in ("newick", "distances") else None]:
            if (key, suffix) != ("tall", ".png") and key not in FOR_OTHER_DATA:  # Too tall for a PNG.
                path, taken = folder / f"{key}{suffix}", []
                stalls[path.name] = driver.stall(
                    lambda key=key, path=path, taken=taken: taken.append(
                        driver.time(driver.window.exports.save, key, path)
                    )
                )
                yield Row(
                    f"Export {key}{suffix}, 10,000 series ({path.stat().st_size / 1e6:,.1f} MB)", taken[0]
                )
    longest = max(stalls, key=stalls.get)
    yield Row(f"Longest stall during any export ({longest})", stalls[longest], goal=0.1)
    yield Row("Open that project", timed(partial(explorer.open_project, folder / "project.dendro"))[0])
