"""`python -m benchmarks.families FOLDER` scores the blend on families of sets that had no say in its settings.

FOLDER is as for `benchmarks.quality`. Each family in turn is left out, the best of a grid of the graph's settings is
chosen on the others, and that one is scored on the family. Scores are adjusted Rand indices at the true k.
"""

from itertools import product
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.metrics import adjusted_rand_score

import explorer
from benchmarks.quality import family, labelled_sets
from explorer.engine.metrics import blend, neighbours


class Setting(NamedTuple):
    reach: float
    """A multiple of the usual one."""
    agreement: float
    damping: float


GRID = [Setting(*values) for values in product((0.6, 1, 1.6), (1, 2, 3), (0.02, 0.05, 0.12))]


def scores(path: Path) -> list[float]:
    """For each setting. The lists of neighbours do not depend on them, and are found once."""
    with np.load(path) as arrays, patch.object(blend, "placed", wraps=neighbours.placed) as placing:
        analysis = explorer.cluster(arrays["X"], "blend")
        classes = arrays["y"][analysis.leaf_rows]
    usual_reach = neighbours.reach

    def score(setting: Setting) -> float:
        with patch.multiple(
            neighbours,
            reach=lambda n: setting.reach * usual_reach(n),
            AGREEMENT=setting.agreement,
            DAMPING=setting.damping,
        ):
            points = neighbours.placed(*placing.call_args.args)
        return adjusted_rand_score(classes, fcluster(ward(points), len(np.unique(classes)), "maxclust"))

    return [score(setting) for setting in GRID]


def main() -> None:
    table = pd.DataFrame.from_dict(
        {path.stem: scores(path) for path in labelled_sets(__doc__)}, orient="index"
    )
    families = table.groupby(family)
    held_out = pd.concat(sets[table.drop(sets.index).mean().idxmax()] for _, sets in families)
    quartiles = ", ".join(f"{score:.3f}" for score in table.mean().quantile([0.25, 0.5, 0.75]))
    print(f"{len(table)} sets in {len(families)} families")
    print(f"Mean, each family under the setting that is best on the others: {held_out.mean():.3f}")
    print(f"Quartiles of the means of the {len(GRID)} settings: {quartiles}")


if __name__ == "__main__":
    main()
