import numpy as np
import pytest

from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy import LINKAGES
from explorer.engine.model.keywords import parse_spec
from explorer.engine.summaries.map import map_of
from explorer.engine.teaching.measures import Setup
from explorer.engine.teaching.plane import points
from explorer.engine.teaching.playing import clusters_at, next_beat, scene_at, step_of, stepped


def analysed(places, **options):
    return Setup(points(np.array(places, float)), parse_spec(options)).run(Progress()).analysis


@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_scene_is_the_cut_of_its_step_with_the_tables_for_it(linkage):
    analysis = analysed(np.random.default_rng(0).normal(size=(6, 2)), linkage=linkage)
    for step in range(6):
        scene, cut = scene_at(analysis, step, Progress()), analysis.cut(clusters_at(analysis, step))
        assert (scene.cut.labels == cut.labels).all()
        assert step_of(cut) == step
        assert (len(scene.joining), len(scene.marked)) == (
            (2, int(analysis.linkage.clusters is not None or analysis.linkage.divisive)) if step else (0, 0)
        )


def test_ties_merged_at_once_are_one_scene():
    analysis = analysed(
        [[0, 0], [3, 0], [6, 0], [20, 0], [23, 0], [50, 0]], linkage="average", merge_ties=True
    )
    assert [stepped(analysis, 0, 1), stepped(analysis, 3, 1), stepped(analysis, 3, -1)] == [3, 4, 0]
    scene = scene_at(analysis, 3, Progress())
    who = scene.step.caption.removeprefix("Average linkage joins ").removesuffix(" at once: they tie at 3.")
    assert sorted(sorted(part.replace(" and", ",").split(", ")) for part in who.split(", and also ")) == [
        ["{a}", "{b}", "{c}"],
        ["{d}", "{e}"],
    ]
    assert (scene.marked, scene.new_rows) == ([(0, 1), (1, 2), (3, 4)], [0, 1])
    assert (len(scene.step.before.nodes), len(scene.step.after.nodes)) == (6, 3)


@pytest.mark.parametrize("linkage", ["ward", "diana"])
def test_a_large_tree_plays_in_strides_but_its_top_step_by_step(linkage):
    analysis, steps = analysed(np.random.default_rng(0).normal(size=(900, 2)), linkage=linkage), [0]
    while steps[-1] < 899:
        steps.append(next_beat(analysis, steps[-1]))
    assert len(steps) < 80
    assert set(range(1, 13)) <= {clusters_at(analysis, step) for step in steps}


def test_points_are_their_own_map_only_under_euclidean_distance():
    places = [[1, 2], [5, 2], [3, 9]]
    assert map_of(analysed(places), Progress())[0].tolist() == places
    assert map_of(analysed(places, metric="manhattan"), Progress())[1].startswith("Map")
