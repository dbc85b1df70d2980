import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from explorer.engine.validity.agreement import adjusted_rand, crosstab, matched


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40))
def test_adjusted_rand_is_scikit_learns_without_the_unassigned(rows):
    a, b = np.array(rows).T
    both = (a > 0) & (b > 0)
    expected = adjusted_rand_score(a[both], b[both]) if both.sum() > 1 else np.nan
    assert adjusted_rand(a, b) == pytest.approx(expected, nan_ok=True)


def test_crosstab_is_by_label():
    assert crosstab(np.array([1, 1, 2, 0]), np.array([1, 1, 0, 1])).tolist() == [[0, 1], [0, 2], [1, 0]]


@pytest.mark.parametrize(
    ("reference", "other", "expected"),
    [
        ([1, 1, 2, 2, 2, 2], [3, 3, 1, 1, 2, 0], [1, 1, 2, 2, 3, 0]),
        (
            [1, 1, 1, 2, 2, 1, 1],
            [1, 1, 1, 1, 1, 2, 2],
            [2, 2, 2, 2, 2, 1, 1],
        ),  # Greedy matching gets 3, not 4.
        ([1, 2, 3, 3], [0, 0, 1, 1], [0, 0, 3, 3]),
        ([1, 2], [0, 0], [0, 0]),
    ],
)
def test_matched_agrees_as_often_as_possible(reference, other, expected):
    assert matched(np.array(reference), np.array(other)).tolist() == expected
