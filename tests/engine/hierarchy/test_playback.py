import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy import LINKAGES, order_leaves
from explorer.engine.hierarchy.explanation import LeafNames
from explorer.engine.hierarchy.playback import playback_step
from tests.engine.hierarchy.definitions import Plain, build, measure, plain_splinter, sample
from tests.reference import results, table

AGGLOMERATIVE = [key for key, linkage in LINKAGES.items() if linkage.clusters]


def name(leaf):
    return "".join(chr(ord("a") + int(digit)) for digit in str(leaf))


def play(points, key, merge_ties=False, names=None, steps=None):
    points = np.asarray(points, float).reshape(len(points), -1)
    distances, linkage = pdist(points), LINKAGES[key]
    tree = order_leaves(
        build(points, key, merge_ties=merge_ties), DistanceMatrix(distances), "similar", Progress()
    )
    names = LeafNames(names or [name(leaf) for leaf in range(tree.n)], np.arange(tree.n))
    given = tree, DistanceMatrix(distances), linkage, linkage.values({}), names
    extras = {"series": Series.of(points), "measure": measure("euclidean")}
    return tree, [playback_step(*given, step, Progress(), **extras) for step in steps or range(tree.n)]


def numbers(caption):
    found = re.findall(r"−?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?", caption.split(": ")[1])
    return [float(text.replace(",", "").replace("−", "-")) for text in found]


def quoted(plain, older, newer):
    """The numbers that a caption should give, in order."""
    a, b = plain.members[older], plain.members[newer]
    height, between = plain.apart(older, newer), sorted(plain.block(a, b).ravel())
    listed = between if len(between) <= 4 else [len(between)]
    halves = [plain.apart(older, part) for part in plain.parts.get(newer, [])]
    small = len(plain.points) <= 12
    match plain.key:
        case "average" | "versatile" | "weighted" | "flexible" if len(between) == 1:
            return [height]
        case "average":
            return [*listed, height]
        case "versatile":
            return [2, *listed, height]
        case "weighted" if small:
            return [*halves, height]
        case "flexible":
            return [*halves, plain.apart(*plain.parts[newer]), -0.25, height] if small else [-0.25, height]
        case "ward":
            rise = plain.ss(a + b) - plain.ss(a) - plain.ss(b)
            return [rise, 2, rise, height]
        case "energy":
            means = [plain.block(*pair).mean() for pair in ((a, b), (a, a), (b, b))]
            return [*means, len(a) * len(b) / len(a + b), 2, *means, height]
        case "hacam":
            return [plain.cost(a + b), plain.cost(a), plain.cost(b), height]
    return [height]


@pytest.mark.parametrize("n", [10, 25])
@pytest.mark.parametrize("key", AGGLOMERATIVE)
def test_captions_and_drawings_come_from_the_real_values(key, n):
    points = sample("plain", n, 0)
    (tree, steps), plain = play(points, key), Plain(points, key)
    assert sorted(steps[0].nodes) == list(range(n))
    for node, step in enumerate(steps[1:], n):
        pair = sorted(tree.children[node - n].tolist())
        height, a, b = plain.apart(*pair), *(plain.members[child] for child in pair)
        expected = [max(height, 0)] if key == "likelihood" else quoted(plain, *pair)
        assert sorted(numbers(step.caption)) == pytest.approx(sorted(expected), rel=6e-3)
        assert step.caption.startswith(f"{LINKAGES[key].label} linkage joins {{")
        assert ("inversion" in step.caption) == tree.inversions[node - n]
        assert step.pairs or step.centres
        if key in ("single", "complete", "minimax", "hausdorff", "medoid"):
            assert plain.d[step.pairs[0]] == pytest.approx(height)
            assert f" {name(step.pairs[0][0])}" in step.caption.split(":")[1]
        if key == "average" and len(a) * len(b) <= 100:
            assert np.mean([plain.d[drawn] for drawn in step.pairs]) == pytest.approx(height)
        if key in ("centroid", "median", "center", "medoid"):
            assert pdist(
                [centre.weights @ points[centre.leaves] for centre in step.centres]
            ) == pytest.approx(height)
        plain.join(node, pair)
        assert (step.node, set(step.nodes)) == (node, plain.live)
        assert (step.before is None) == (n > 12)


@pytest.mark.parametrize("key", AGGLOMERATIVE)
def test_the_matrix_shrinks_by_the_definition(key):
    points = sample("plain", 9, 1)
    (tree, steps), plain = play(points, key), Plain(points, key)
    for previous, step in pairwise(steps):
        before, after = step.before, step.after
        assert np.array_equal(before.values, previous.after.values)
        expected = [[plain.apart(a, b) if a != b else 0 for b in before.nodes] for a in before.nodes]
        np.testing.assert_allclose(before.values, expected)
        assert before.values[step.marked] == squareform(before.values).min()
        assert {before.nodes[row] for row in step.marked} == set(tree.children[step.node - 9])
        plain.join(step.node, tree.children[step.node - 9].tolist())
        assert after.nodes[step.new_row] == step.node
        assert set(after.nodes) == plain.live


def test_a_caption_in_full():
    _, steps = play([-20, 0, 1.2, 5.3], "average")
    assert steps[2].caption == "Average linkage joins {b, c} and {d}: the mean of 5.3 and 4.1 is 4.7."
    assert steps[2].after.labels == ["{a}", "{b, c, d}"]


def test_long_lists_and_names_are_shortened():
    names = [f"line\nbreak {leaf} " + "x" * 300 for leaf in range(200)]
    for key in LINKAGES:
        _, steps = play(sample("plain", 200, 0), key, names=names, steps=[1, 199])
        captions = "".join(step.caption for step in steps)
        assert " more}" in captions
        assert "\n" not in captions
        assert len(captions) < 800


def test_prototypes_match_the_reference():
    tree, steps = play(table("points"), "minimax")
    for step, prototype in zip(steps[1:], results("trees_points")["minimax"]["prototypes"], strict=True):
        assert prototype in (tree.leaves(step.node) if tree.sizes[step.node] == 2 else step.centres[0].leaves)


@pytest.mark.parametrize("key", [key for key in LINKAGES if LINKAGES[key].merges_ties])
def test_ties_merged_at_once_play_back(key):
    points = np.array([[0.0], [1], [2], [7], [30]])
    _, steps = play(points, key, merge_ties=True)
    assert all("a tie, in which 3 clusters join at once" in step.caption for step in steps[1:3])
    plain = Plain(points, key)
    plain.join(6, [0, 1, 2])
    assert steps[3].before.values[steps[3].marked] == pytest.approx(plain.apart(3, 6))
    if key == "median":
        assert max((centre.weights.tolist() for centre in steps[3].centres), key=len) == pytest.approx(
            [1 / 3] * 3
        )


@pytest.mark.parametrize("kind", ["plain", "ties"])
def test_diana_plays_from_the_top_down(kind):
    points = sample(kind, 20, 2)
    (tree, steps), d = play(points, "diana"), squareform(pdist(points))
    assert steps[0].nodes.tolist() == [tree.root]
    for previous, step in pairwise(steps):
        members, halves = sorted(tree.leaves(step.node)), tree.children[step.node - 20]
        assert set(step.nodes) == set(previous.nodes) - {step.node} | set(halves)
        assert step.splinter.tolist() == plain_splinter(d, members)
        assert set(step.splinter) in [set(tree.leaves(half)) for half in halves]
        width, mean = (
            d[np.ix_(members, members)].max(),
            d[step.splinter[0], members].sum() / (len(members) - 1),
        )
        assert numbers(step.caption)[:2] == pytest.approx([width, mean], rel=6e-3)
        assert d[step.pairs[0]] == width
        assert step.before is None if len(members) > 12 else step.before.values[step.marked] == width


def test_a_step_out_of_range_is_refused():
    with pytest.raises(InputError, match="steps 0 to 2, not 3"):
        play([0, 1, 5], "ward", steps=[3])
