"""The words of a worksheet, and what is too large to hand out."""

from explorer.engine.core.errors import InputError
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy import Linkage
from explorer.engine.hierarchy.playback import MATRIX_LIMIT
from explorer.engine.teaching.playing import Scene
from explorer.engine.teaching.practice import FORMULAS, RULES, lead, working

MOST_SLIDES = 100
FEWER = "Select a few series and cluster them alone."


def require_slides(leaves: int) -> None:
    if leaves > MOST_SLIDES:
        raise InputError(f"Slides are made for up to {MOST_SLIDES} series, and there are {leaves:,}. {FEWER}")


def require_worksheet(leaves: int, linkage: Linkage) -> None:
    if leaves > MATRIX_LIMIT:
        raise InputError(
            f"A worksheet is made for up to {MATRIX_LIMIT} series, and there are {leaves:,}. {FEWER}"
        )
    if linkage.clusters is None or linkage.needs_series:
        raise InputError(
            f"A worksheet merges clusters from the table alone, which {linkage.label} does not. "
            "Choose another linkage, such as Average."
        )


def instructions(merges: list[Scene]) -> str:
    analysis = merges[0].cut.analysis
    rule = RULES.get(
        analysis.spec.linkage, f"The distance between clusters A and B: {analysis.linkage.formula}"
    )
    task = "At each step, join the two closest clusters and fill in the next table."
    text = f"Use {analysis.linkage.label} linkage. {task}\n{rule}"
    if analysis.spec.merge_ties:
        return f"{text} Clusters that tie all join in one step."
    tables = [scene.step.before for scene in merges if scene.step.before]
    if any(lead(table) <= TIE * table.values.max() for table in tables):
        return f"{text} Where pairs tie, either may join first: the answers follow one choice."
    return text


def answer_of(scene: Scene) -> str:
    """The merge, then the arithmetic of each new distance."""
    after = scene.step.after
    assert after is not None
    lines = [scene.step.caption]
    if scene.cut.analysis.spec.linkage in FORMULAS and len(scene.joining) == 2:
        others = [row for row in range(len(after.nodes)) if row not in scene.new_rows]
        lines += [f"      To {after.labels[row]}: {working(scene, row)}" for row in others]
    return "\n".join(lines)
