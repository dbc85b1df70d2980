import pytest

from explorer.engine.readers import Pasted, load


def long_table(*names):
    """Four rows for each series, in the order of the years."""
    return Pasted(
        "store,year,sales\n" + "".join(f"{name},{2001 + row % 4},{row}.5\n" for row, name in enumerate(names))
    )


@pytest.mark.parametrize("typed", ["ZÜRICH", "Zürich.", "Zu\u0308rich", "Ｚürich"])
def test_a_name_typed_another_way_is_the_same_series(typed):
    data = load(long_table(typed, *["Zürich"] * 3, *["Bern"] * 4))
    assert data.names == ["Zürich", "Bern"]
    assert data.series[0].ravel().tolist() == [0.5, 1.5, 2.5, 3.5]
    assert "1 name respelled" in data.notes[0]


def test_names_that_differ_in_case_stay_apart_if_they_share_times():
    assert load(long_table(*["abc"] * 4, *["ABC"] * 4)).names == ["abc", "ABC"]
