"""`python -m benchmarks.quality FOLDER` prints how well the default settings find known classes, set by set.

FOLDER holds a `.npz` file for each set, with the series `X` and their classes `y`. If it has a `scores.csv`, with
a row for each `name`, the scores published there are shown too. All scores are adjusted Rand indices.
"""

import argparse
import logging
import re
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import explorer

PUBLISHED = ["RACER", "k-Shape", "KASBA"]
FAMILIES = (
    "Cricket",
    "GunPoint",
    "Lightning",
    "ToeSegmentation",
    "Worms",
    "Kitchen|Computers|Refrigeration|Screen",
)
"""Sets whose names match one of these come from the same recordings."""


def scores(path: Path) -> dict[str, float]:
    """The classes are used only to score, and to say the true k."""
    with np.load(path) as arrays:
        series = arrays["X"]
        classes = arrays["y"]
    analyses = explorer.suggest(series)
    k = len(np.unique(classes))
    at_true_k = [adjusted_rand_score(classes, analysis.cut(k=k).labels) for analysis in analyses]
    return {
        "True k": at_true_k[0],
        "First cut": adjusted_rand_score(classes, analyses[0].cut().labels),
        "Best suggestion": max(at_true_k),
    }


def family(name: str) -> str:
    return next((pattern for pattern in FAMILIES if re.search(pattern, name)), name)


def line(name: str, row: pd.Series) -> str:
    return " | ".join([f"| {name}", *("" if np.isnan(score) else f"{score:z.3f}" for score in row)]) + " |"


def labelled_sets(description: str | None) -> list[Path]:
    """In the folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    paths = sorted(folder.glob("*.npz"))
    if not paths:
        parser.error(f"{folder} holds no .npz file")
    logging.getLogger("explorer").setLevel(logging.ERROR)
    return paths


def main() -> None:
    paths = labelled_sets(__doc__)
    table = pd.DataFrame.from_dict({path.stem: scores(path) for path in paths}, orient="index")
    if (published := paths[0].parent / "scores.csv").exists():
        table = table.join(pd.read_csv(published, index_col="name").filter(PUBLISHED))
    print(f"| Set | {' | '.join(table.columns)} |\n|---|{'---|' * len(table.columns)}")
    for name, row in table.iterrows():
        print(line(str(name), row))
    print(line("**Mean**", table.mean()))
    print(line("Mean of the families' means", table.groupby(family).mean().mean()))


if __name__ == "__main__":
    main()
