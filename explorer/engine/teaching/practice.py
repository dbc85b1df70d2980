"""Building a tree by hand: a dealt table of distances, and the arithmetic of each merge."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.progress import Progress
from explorer.engine.core.text import number
from explorer.engine.data.dataset import Dataset
from explorer.engine.hierarchy.playback import Matrix
from explorer.engine.model.criteria import ByCount
from explorer.engine.model.pipeline import run
from explorer.engine.model.spec import Spec
from explorer.engine.teaching.plane import letters
from explorer.engine.teaching.playing import Scene, scenes
from explorer.engine.teaching.questions import Mark, is_close, mark_pair, typed_number

FORMULAS = {
    "single": "min({a}, {b})",
    "complete": "max({a}, {b})",
    "average": "({in_a} × {a} + {in_b} × {b}) / {in_both}",
    "weighted": "({a} + {b}) / 2",
    "ward": "√(({with_a} × {a}² + {with_b} × {b}² − {in_other} × {apart}²) / {in_all})",
    "centroid": "√(({in_a} × {a}² + {in_b} × {b}²) / {in_both} − {in_a} × {in_b} × {apart}² / {in_both}²)",
    "median": "√(({a}² + {b}²) / 2 − {apart}² / 4)",
}
"""By linkage: the distance from the union of two clusters to another."""
MEMBERS = "|A| is the number of members of A."
RULES = {
    "single": "When A and B join, their distance to X is the smaller of AX and BX.",
    "complete": "When A and B join, their distance to X is the larger of AX and BX.",
    "average": "When A and B join, their distance to X is the mean of AX and BX, weighted by the sizes of A and B.",
    "weighted": "When A and B join, their distance to X is (AX + BX) / 2.",
    "ward": "When A and B join, their distance to X is\n"
    f"√(((|A| + |X|) AX² + (|B| + |X|) BX² − |X| AB²) / (|A| + |B| + |X|)). {MEMBERS}",
    "centroid": "When A and B join, their distance to X is\n"
    f"√((|A| AX² + |B| BX²) / (|A| + |B|) − |A| |B| AB² / (|A| + |B|)²). {MEMBERS}",
    "median": "When A and B join, their distance to X is √((AX² + BX²) / 2 − AB² / 4).",
}
SIZES = range(5, 9)
SIDE = 30
"""Dealt items lie in a square of this side, and their distances are rounded to whole numbers."""
CLEAR_LEAD = 0.5
"""By how much each smallest entry beats the next, so that a student's rounding never changes the tree."""


def working(scene: Scene, other: int) -> str:
    """How the new cluster's distance to a row of the table after the merge is found, or just what it is."""
    before = scene.step.before
    after = scene.step.after
    assert before is not None and after is not None
    analysis = scene.cut.analysis
    result = number(after.values[scene.new_rows[0], other])
    if analysis.spec.linkage not in FORMULAS or len(scene.joining) != 2:
        return result
    a, b = (before.nodes[row] for row in scene.marked[0])
    x = after.nodes[other]
    in_a, in_b, in_other = analysis.tree.sizes[[a, b, x]].tolist()
    formula = FORMULAS[analysis.spec.linkage].format(
        a=number(before.between(a, x)),
        b=number(before.between(b, x)),
        apart=number(before.between(a, b)),
        in_a=in_a,
        in_b=in_b,
        in_other=in_other,
        in_both=in_a + in_b,
        with_a=in_a + in_other,
        with_b=in_b + in_other,
        in_all=in_a + in_b + in_other,
    )
    return f"{formula} = {result}"


def lead(table: Matrix) -> float:
    """How far the smallest entry lies below the next."""
    entries = np.sort(table.values[np.triu_indices(len(table.nodes), 1)])
    return float(entries[1] - entries[0]) if len(entries) > 1 else np.inf


def deal(linkage: str, size: int, seed: int, progress: Progress) -> list[Scene]:
    """The merges of a random set of items with no ties."""
    random = np.random.default_rng([seed, size])
    first, second = np.triu_indices(size, 1)
    while True:
        places = random.uniform(0, SIDE, (size, 2))
        distances = np.ceil(np.linalg.norm(places[first] - places[second], axis=1))
        data = Dataset(names=letters(size), distances=distances, kind="distances", title=f"Set {seed}")
        cut = run(data, Spec(linkage=linkage, cut=ByCount(1)), progress)
        merges = scenes(cut.analysis, progress)
        if all(scene.step.before and lead(scene.step.before) >= CLEAR_LEAD for scene in merges):
            return merges


@dataclass
class Exercise:
    """A student's way through the merges: pick a pair, fill in its distances, and so on to the root."""

    merges: list[Scene]
    made: int = 0
    """How many pairs have been picked."""
    blanks: frozenset[int] = frozenset()
    """The rows of `table` whose distance to the new cluster is still to be filled in."""
    mistakes: int = 0

    @property
    def scene(self) -> Scene:
        """Of the last merge that was picked, or of the first to come."""
        return self.merges[max(self.made - 1, 0)]

    @property
    def table(self) -> Matrix:
        """The one to work on. Beside the finished tree, it is the first again."""
        under_way = self.made and not self.finished
        table = self.scene.step.after if under_way else self.merges[0].step.before
        assert table is not None
        return table

    @property
    def finished(self) -> bool:
        return self.made == len(self.merges)

    def blank_at(self, row: int, column: int) -> int | None:
        """Which of `blanks` a cell of the table is."""
        new = self.scene.new_rows[0]
        other = column if row == new else row
        return other if new in (row, column) and other in self.blanks else None

    def pick(self, first: int, second: int) -> Mark:
        mark = mark_pair(self.table, first, second)
        if not mark.right:
            self.mistakes += 1
            return mark
        self.made += 1
        if not self.finished:
            self.blanks = frozenset(range(len(self.table.nodes))) - set(self.scene.new_rows)
        return mark

    def fill(self, other: int, answer: str) -> Mark:
        """Right or wrong, the table then has the right number, so that one slip does not spoil the rest."""
        new = self.scene.new_rows[0]
        right = is_close(typed_number(answer), self.table.values[new, other])
        self.mistakes += not right
        self.blanks -= {other}
        return Mark(
            right, f"{self.table.labels[new]} to {self.table.labels[other]} is {working(self.scene, other)}."
        )
