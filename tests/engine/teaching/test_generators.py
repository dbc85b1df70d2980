import numpy as np
import pytest

import explorer
from explorer.engine.core.errors import InputError
from explorer.engine.teaching import plane
from explorer.engine.teaching.generators import GENERATORS, POINTS


@pytest.mark.parametrize("end", ["low", "default", "high"])
@pytest.mark.parametrize("generator", GENERATORS.values(), ids=GENERATORS)
def test_every_generator_clusters_at_both_ends_of_its_sliders(generator, end):
    data = generator.data({param.key: getattr(param, end) for param in generator.params})
    assert len(set(data.names)) == len(data.series) == len(data)
    assert all(len(cells) == len(data) for cells in data.annotations.values())
    assert plane.is_plane(data) == (generator.family == POINTS)
    assert not plane.is_plane(data) or plane.extent(data) == plane.FIELD
    assert explorer.cluster(data, split="day" if len(data) == 1 else None).cut(k=2).k == 2


@pytest.mark.parametrize("generator", GENERATORS.values(), ids=GENERATORS)
def test_every_slider_and_the_seed_change_the_data_and_nothing_else_does(generator):
    usual = plane.rows_of(generator.data({}))
    assert np.array_equal(usual, plane.rows_of(generator.data({})))
    for change in [{param.key: param.high, "seed": 0} for param in generator.params] + [{"seed": 1}]:
        assert np.array_equal(usual, plane.rows_of(generator.data(change))) == (not generator.params)


@pytest.mark.parametrize("key", ["blobs", "shapes"])
def test_outliers_leave_the_rest_where_it_was(key):
    before, after = (GENERATORS[key].data({"outliers": count}) for count in (0, 3))
    assert np.array_equal(plane.rows_of(before), plane.rows_of(after)[:-3])
    assert after.classes[-3:] == ["outlier"] * 3


def test_rows_are_added_moved_and_removed_under_stable_names():
    data = plane.points(np.array([[1.0, 1], [2, 2], [3, 3]]))
    edited = plane.with_row(plane.with_row(plane.without_row(data, 1), 2, (9, 9)), 0, (5, 6))
    assert (edited.names, plane.rows_of(edited).tolist()) == (["a", "c", "b"], [[5, 6], [3, 3], [9, 9]])
    assert plane.rows_of(data)[0].tolist() == [1, 1]
    with pytest.raises(InputError, match="at least two"):
        plane.without_row(plane.without_row(data, 0), 0)


def test_a_stroke_overwrites_where_it_doubles_back_and_is_level_beyond_its_ends():
    curve = plane.traced(plane.traced(None, 7, (1, 0), (5, 4)), 7, (5, 4), (3, 8))
    assert plane.finished(curve).tolist() == [0, 0, 1, 8, 6, 4, 4]
